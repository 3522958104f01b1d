package kube

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// lookaheadBytes is enough to hold the first keys of a document.
const lookaheadBytes = 4 << 10

func getLenientOptions() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

func startsJSON(text []byte) bool {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return false
	}
	text = bytes.TrimLeft(text, "[ \t\r\n")
	// An audit log's lines call themselves events too.
	if !bytes.HasPrefix(text, []byte("{")) || lex.ContainsOneOf(text[:min(len(text), 100)], `"audit.k8s.io/`) {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), getLenientOptions()...)
	for _, err := decoder.ReadToken(); err == nil; err = decoder.SkipValue() {
		key, err := decoder.ReadToken()
		if err != nil {
			break
		}
		if isResource, mayBeResource := classifyKey(key.String(), text); isResource || !mayBeResource {
			return isResource
		}
	}
	return false
}

func isPureJSON(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), getLenientOptions()...)
	for {
		if err := decoder.SkipValue(); err != nil {
			return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}

type jsonReader struct {
	*source
	decoder *jsontext.Decoder
	out     Output
}

// readJSON reads documents one after another, and any text between them.
func readJSON(r io.Reader, out Output) error {
	j := &jsonReader{source: newSource(r), decoder: new(jsontext.Decoder), out: out}
	other := newEmbeddedLog(out)
	var firstError error
	for len(j.peek(lookaheadBytes)) > 0 {
		next := j.buf[j.pos:]
		opens := next[0] == '{' && !other.hasLines() || startsJSON(next[:min(len(next), lookaheadBytes)])
		if !opens {
			line := j.peekLine()
			// What is left of a damaged document is not a log.
			if firstError == nil && (other.hasLines() || len(bytes.TrimSpace(line)) > 0) {
				other.add(line, j.line())
			}
			j.pos += len(line)
			continue
		}
		other.flush()
		if err := j.readDocument(); firstError == nil {
			firstError = err
		}
	}
	other.close()
	return j.getError(firstError)
}

// readDocument reads one value, and always advances.
func (j *jsonReader) readDocument() error {
	j.decoder.Reset(j.source, getLenientOptions()...)
	err := j.readValue(resourceFields()["items"], nil)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return newTruncationError(j.line(), "a JSON document")
	}
	j.pos = j.getPosition()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntax.Err
		j.pos = min(j.pos+int(max(syntax.ByteOffset-j.decoder.InputOffset(), 0)), len(j.buf))
	}
	if err != nil {
		return fmt.Errorf("line %d: malformed JSON: %w", j.line(), err)
	}
	return nil
}

// getPosition is the decoder's position in the source's buffer.
func (j *jsonReader) getPosition() int { return max(j.counted, j.pos-len(j.decoder.UnreadBuffer())) }

func (j *jsonReader) readValue(f *field, r *resource) error {
	kind := j.decoder.PeekKind()
	switch {
	case f == nil:
	case f.set != nil && (kind == '"' || kind == '0'):
		token, err := j.decoder.ReadToken()
		if err == nil {
			f.set(r, token.String())
		}
		return err
	case kind == '[' && (f.items || f.keys != nil):
		return j.readMembers(']', func() error { return j.readValue(f, r) }, nil)
	case kind == '{' && f.items:
		var item resource
		// The API server omits the kind of a list's items.
		if r != nil && r.kind != "List" {
			item.kind = strings.TrimSuffix(r.kind, "List")
		}
		err := j.readObject(resourceFields(), &item, func(r *resource, line int) { r.line = line })
		item.emit(j.out)
		return err
	case kind == '{' && f.setEntry != nil:
		return j.readMembers('}', func() error {
			key, err := j.decoder.ReadToken()
			if err != nil {
				return err
			}
			return j.readValue(f.getEntryField(key.String()), r)
		}, nil)
	case kind == '{' && f.keys != nil:
		return j.readObject(f.keys, r, f.enter)
	}
	return j.decoder.SkipValue()
}

func (j *jsonReader) readObject(keys fields, r *resource, enter func(*resource, int)) error {
	member := func() error {
		key, err := j.decoder.ReadValue()
		if err != nil {
			return err
		}
		return j.readValue(keys[string(key[1:len(key)-1])], r)
	}
	return j.readMembers('}', member, func() {
		if enter != nil {
			enter(r, j.lineAt(j.getPosition()))
		}
	})
}

func (j *jsonReader) readMembers(closer jsontext.Kind, member func() error, opened func()) error {
	_, err := j.decoder.ReadToken()
	if err == nil && opened != nil {
		opened()
	}
	for err == nil && j.decoder.PeekKind() != closer {
		err = member()
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	return err
}
