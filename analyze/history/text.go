package history

import (
	"sync"

	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// failureText caches what depends only on an excerpt, each part from its first
// use. Equal excerpts share one. It is safe for concurrent use.
type failureText struct {
	// Most comparisons end after the first cache line of these two fields.
	fingerprintOnce sync.Once
	fingerprint     fingerprint.Fingerprint

	traitsOnce sync.Once
	traits     textTraits
	excerpt    string
	// document is the parse of excerpt if a view was given that, or else nil.
	document *failuretext.Document
}

// textTraits are needed only of a failure that is assessed, not of those that it is compared with.
type textTraits struct {
	hasSymptom, hasProgrammingError bool
}

func (t *failureText) parse() *failuretext.Document {
	if t.document != nil {
		return t.document
	}
	return failuretext.Parse(t.excerpt)
}

func (t *failureText) getFingerprint() *fingerprint.Fingerprint {
	t.fingerprintOnce.Do(func() { t.fingerprint = fingerprint.ComputeParsed(t.parse()) })
	return &t.fingerprint
}

func (t *failureText) getTraits() textTraits {
	t.traitsOnce.Do(func() {
		document := t.parse()
		t.traits = textTraits{len(document.Symptoms()) > 0, document.HasProgrammingError()}
	})
	return t.traits
}

// internText must not be called once NewIndex has returned.
func (ix *Index) internText(excerpt string) *failureText {
	text := ix.getText(excerpt)
	ix.texts[excerpt] = text
	return text
}

func (ix *Index) getText(excerpt string) *failureText {
	if text := ix.texts[excerpt]; text != nil {
		return text
	}
	return &failureText{excerpt: excerpt}
}

// getText is Index.getText, and also caches the texts of the job's own failures.
func (v *View) getText(excerpt string) *failureText {
	if v.texts[excerpt] == nil {
		v.texts[excerpt] = v.index.getText(excerpt)
	}
	return v.texts[excerpt]
}

// UseParse saves parsing the excerpt of one of the job's failures, if document, which the excerpt is from, can stand for that.
func (v *View) UseParse(excerpt string, document *failuretext.Document) {
	if v.index.texts[excerpt] == nil && document.EqualsParse(excerpt) {
		v.getText(excerpt).document = document
	}
}

// Fingerprint returns the fingerprint of excerpt. Those of stored excerpts are cached, so the caller must not modify it.
func (ix *Index) Fingerprint(excerpt string) *fingerprint.Fingerprint {
	return ix.getText(excerpt).getFingerprint()
}
