package kube

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

func isFlatYAML(head []byte) bool {
	return findAfterTitle(head, func(text []byte) bool {
		text = bytes.TrimLeft(text, "- ")
		if len(text) == 0 || !lex.IsLower(text[0]) {
			return false
		}
		line := text[:lex.LineEnd(text, 0)]
		key, _, _ := cutKey(line)
		return resourceFields()[string(key)] != nil && lex.ContainsOneOf(line, "apiVersion: ") &&
			lex.ContainsOneOf(line, " involvedObject: ", " regarding: ")
	}) >= 0
}

// flatReader reads events from YAML whose line breaks were lost. With the
// indentation gone, only the event's schema can say where a mapping ends.
type flatReader struct {
	*source
	out Output

	ahead []flatWord // read and not yet taken

	item          resource
	itemKeys      []string
	section       string // the top-level key whose mapping is open
	sectionKeys   []string
	inList, ended bool
}

type flatWord struct {
	text string
	line int
}

// The keys of an object reference, and those that can open an event's metadata.
var (
	referenceKeys = []string{"apiVersion", "fieldPath", "kind", "name", "namespace", "resourceVersion", "uid"}
	metadataKeys  = []string{"annotations", "creationTimestamp", "generateName", "labels", "managedFields", "name", "namespace"}
)

func readFlatYAML(r io.Reader, out Output) error {
	f := &flatReader{source: newSource(r), out: out}
	for f.peekWord(0) != "" {
		boundary := f.isAtBoundary()
		word := f.readWord()
		if key, ok := strings.CutSuffix(word.text, ":"); ok {
			f.readKey(key, word.line)
		} else if boundary {
			f.finish()
		}
	}
	f.finish()
	if f.inList && !f.ended {
		return f.getError(newTruncationError(f.line(), "a list"))
	}
	return f.getError(nil)
}

// peekWord returns the nth word ahead, or "" at the end.
func (f *flatReader) peekWord(n int) string {
	for len(f.ahead) <= n {
		for len(f.peek(1)) > 0 && f.buf[f.pos] <= ' ' {
			f.pos++
		}
		size := 0
		for len(f.peek(size+1)) > size && f.buf[f.pos+size] > ' ' {
			size++
		}
		if size == 0 {
			return ""
		}
		f.ahead = append(f.ahead, flatWord{string(f.buf[f.pos : f.pos+size]), f.line()})
		f.pos += size
	}
	return f.ahead[n].text
}

func (f *flatReader) readWord() flatWord {
	word := f.ahead[0]
	f.ahead = slices.Delete(f.ahead, 0, 1)
	return word
}

func (f *flatReader) isKey(n int) bool { return strings.HasSuffix(f.peekWord(n), ":") }

func (f *flatReader) keyAt(n int) string {
	if !f.isKey(n) {
		return ""
	}
	return strings.TrimSuffix(f.peekWord(n), ":")
}

// isAtBoundary reports whether another event starts at the next word. A dash
// within metadata starts one of its managed fields or owners instead.
func (f *flatReader) isAtBoundary() bool {
	word := f.peekWord(0)
	return (word == "---" || word == "-" && f.section != "metadata") && resourceFields()[f.keyAt(1)] != nil &&
		// A message may end in a dash, and then its metadata follows.
		(len(f.itemKeys) == 0 || !slices.Contains([]string{"metadata", "reason"}, f.keyAt(1)))
}

func (f *flatReader) finish() {
	f.ended = f.ended || strings.HasSuffix(f.item.kind, "List")
	f.item.emit(f.out)
	f.item, f.itemKeys, f.section = resource{}, f.itemKeys[:0], ""
}

func (f *flatReader) readKey(key string, line int) {
	top := resourceFields()
	if f.inSection(key) {
		value := f.readValue(key)
		if nested := top[f.section].keys[key]; nested != nil && nested.set != nil && !slices.Contains(f.sectionKeys, key) {
			nested.set(&f.item, value)
		}
		if !slices.Contains(f.sectionKeys, key) && len(f.sectionKeys) < maxSectionKeys {
			f.sectionKeys = append(f.sectionKeys, key)
		}
		return
	}
	known := top[key]
	if known == nil {
		f.readValue(key)
		return
	}
	if slices.Contains(f.itemKeys, key) {
		f.finish()
	}
	if len(f.itemKeys) == 0 {
		f.item.line = line
	}
	f.itemKeys, f.section = append(f.itemKeys, key), ""
	switch value := f.readValue(key); {
	case known.set != nil:
		known.set(&f.item, value)
	case known.items:
		f.inList, f.ended = true, false
	case value == "" && key != "status":
		f.section, f.sectionKeys = key, f.sectionKeys[:0]
		if known.enter != nil {
			known.enter(&f.item, line)
		}
	}
}

// maxSectionKeys is far more than the distinct keys of an event's metadata.
const maxSectionKeys = 200

// inSection reports whether key belongs to the open mapping.
func (f *flatReader) inSection(key string) bool {
	top := resourceFields()
	switch f.section {
	case "":
		return false
	case "metadata":
		// Managed fields and owners repeat apiVersion and kind, and only inside a list.
		nested := slices.Contains(f.sectionKeys, "managedFields") || slices.Contains(f.sectionKeys, "ownerReferences")
		return top[key] == nil || nested && (key == "apiVersion" || key == "kind")
	case "involvedObject", "regarding", "related":
		// A reference may lack its kind, and then the event's own comes next.
		return slices.Contains(referenceKeys, key) && !slices.Contains(f.sectionKeys, key) && (key != "kind" || f.peekWord(0) != "Event")
	}
	return top[f.section].keys[key] != nil && !slices.Contains(f.sectionKeys, key)
}

// readValue reads the scalar after key, which is empty if a mapping follows.
func (f *flatReader) readValue(key string) string {
	first := f.peekWord(0)
	// A plain scalar cannot hold ": ", so it runs up to the next key.
	ends := func() bool { return f.isKey(0) || f.isAtBoundary() }
	block := first != "" && len(first) <= len("|2-") && (first[0] == '|' || first[0] == '>')
	var value []byte
	switch {
	case block:
		f.readWord()
		ends = func() bool { return f.endsBlock(key) }
	case first != "" && (first[0] == '"' || first[0] == '\''):
		ends = func() bool { return closesQuote(value) }
	}
	for f.peekWord(0) != "" && !ends() && len(value) < maxLineBytes {
		value = appendWord(value, f.readWord().text)
	}
	if block {
		return string(value)
	}
	// A malformed value is kept as it stands.
	decoded, _ := decodeScalar(string(value))
	return decoded
}

// endsBlock reports whether the block scalar of key ends here. It may hold
// anything, so only the key that sorts next, followed by its expected value, ends it.
func (f *flatReader) endsBlock(key string) bool {
	switch key {
	case "message":
		return f.peekWord(0) == "metadata:" && slices.Contains(metadataKeys, f.keyAt(1))
	case "note":
		return f.peekWord(0) == "reason:" && f.keyAt(2) == "regarding"
	}
	return slices.Contains(metadataKeys, f.keyAt(0))
}

// closesQuote reports whether the last byte of value closes the quote that
// its first byte opens.
func closesQuote(value []byte) bool {
	if len(value) < 2 || value[len(value)-1] != value[0] {
		return false
	}
	escape := `\`
	if value[0] == '\'' {
		escape = "'"
	}
	inner := value[1 : len(value)-1]
	return (len(inner)-len(bytes.TrimRight(inner, escape)))%2 == 0
}

func appendWord(text []byte, word string) []byte {
	if len(text) > 0 {
		text = append(text, ' ')
	}
	return append(text, word...)
}
