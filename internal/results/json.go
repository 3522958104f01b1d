package results

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// JSONHeadBytes is the prefix of a JSON report that identifies its format.
const JSONHeadBytes = 4 << 10

// JSONHead returns the start of head if its first token is opener, and otherwise "".
func JSONHead(head []byte, opener byte) string {
	head = bytes.TrimLeft(head[:min(len(head), JSONHeadBytes)], " \t\r\n")
	if len(head) == 0 || head[0] != opener {
		return ""
	}
	return string(head)
}

// LenientJSON returns options that accept the invalid UTF-8 and duplicate names that runners write.
func LenientJSON() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// JSONWalker reads a document incrementally, so that a truncated one keeps its
// start and a large one is never held whole.
type JSONWalker struct {
	decoder *jsontext.Decoder
	source  lineCounter
	report  *Report
	// element is the value that DecodeEach is passing to its callback, and elementLine its first line.
	element     jsontext.Value
	elementLine int
}

// WalkJSON calls walk on each document in r, records any error as a loss, and returns report.
func WalkJSON(report *Report, r io.Reader, walk func(*JSONWalker) error) *Report {
	w := &JSONWalker{report: report, source: lineCounter{r: r}}
	w.decoder = jsontext.NewDecoder(&w.source, LenientJSON())
	err := walk(w)
	for err == nil && !report.full && w.decoder.PeekKind() != 0 {
		err = walk(w)
	}
	if report.full {
		return report
	}
	if err == nil {
		_, err = w.decoder.ReadToken()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		report.RecordLoss("line %d: unexpected end of JSON; later tests are lost", w.source.lineBreakCount+1)
	} else if !errors.Is(err, io.EOF) {
		report.RecordLoss("line %d: %v; later tests are lost", w.Line(), err)
	}
	return report
}

// Line returns the line of the next value.
func (w *JSONWalker) Line() int {
	w.decoder.PeekKind()
	unread := bytes.TrimLeft(w.decoder.UnreadBuffer(), ",: \t\r\n")
	return 1 + w.source.lineBreakCount - bytes.Count(unread, []byte("\n"))
}

// Decode reads the next value into target.
func (w *JSONWalker) Decode(target any) error { return json.UnmarshalDecode(w.decoder, target) }

// PeekKind returns the kind of the next value.
func (w *JSONWalker) PeekKind() jsontext.Kind { return w.decoder.PeekKind() }

// SkipValue discards the next value.
func (w *JSONWalker) SkipValue() error { return w.decoder.SkipValue() }

// WalkObject calls visit for each member of an object or null. It must consume the value.
func (w *JSONWalker) WalkObject(visit func(name string) error) error {
	return w.walkMembers('{', '}', func() error {
		name, err := w.decoder.ReadToken()
		if err != nil {
			return err
		}
		return visit(name.String())
	})
}

// WalkArray calls visit for each element of an array or null. It must consume the element.
func (w *JSONWalker) WalkArray(visit func() error) error { return w.walkMembers('[', ']', visit) }

func (w *JSONWalker) walkMembers(opener, closer jsontext.Kind, visit func() error) error {
	token, err := w.decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != opener {
		return fmt.Errorf("found %v, expected %v", token.Kind(), opener)
	}
	for w.decoder.PeekKind() != closer {
		if w.report.full {
			return io.EOF
		}
		if err := visit(); err != nil {
			return err
		}
	}
	_, err = w.decoder.ReadToken()
	return err
}

// DecodeEach decodes an array's elements one at a time, and calls visit with each and its line.
func DecodeEach[T any](w *JSONWalker, visit func(element *T, line int)) error {
	options := LenientJSON()
	return w.WalkArray(func() (err error) {
		w.elementLine = w.Line()
		if w.element, err = w.decoder.ReadValue(); err != nil {
			return err
		}
		var element T
		if err := json.Unmarshal(w.element, &element, options); err != nil {
			return err
		}
		visit(&element, w.elementLine)
		return nil
	})
}

// AttachPassages makes a finished message citable, by finding its text among the
// strings of the element that DecodeEach is visiting. detail may be nil.
func (w *JSONWalker) AttachPassages(detail *ci.FailureDetail) {
	// An element with more matching strings repeats them, or has a string for each line.
	const maxPassages = 256
	if detail == nil || detail.Message == "" {
		return
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(w.element), LenientJSON())
	line, counted := w.elementLine, 0
	for token, err := decoder.ReadToken(); err == nil && len(detail.Passages) < maxPassages; token, err = decoder.ReadToken() {
		if container, length := decoder.StackIndex(decoder.StackDepth()); token.Kind() != '"' || container == '{' && length%2 == 1 {
			continue
		}
		text := CleanText(token.String())
		// A reader may drop a string's first line, so its last line is tested.
		lastLine := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
		if lastLine == "" || !strings.Contains(detail.Message, lastLine) ||
			slices.ContainsFunc(detail.Passages, func(p ci.Passage) bool { return p.Text == text }) {
			continue
		}
		if text == detail.Message {
			text = detail.Message // shares its memory
		}
		offset := int(decoder.InputOffset())
		line, counted = line+bytes.Count(w.element[counted:offset], []byte("\n")), offset
		detail.Passages = append(detail.Passages, ci.Passage{File: w.report.File, Text: text, Lines: []int32{int32(line)}})
	}
}

type lineCounter struct {
	r              io.Reader
	lineBreakCount int
}

// Read returns small blocks, which bounds what JSONWalker.Line must count for each test.
func (c *lineCounter) Read(p []byte) (int, error) {
	const maxReadBytes = 16 << 10
	n, err := c.r.Read(p[:min(len(p), maxReadBytes)])
	c.lineBreakCount += bytes.Count(p[:n], []byte("\n"))
	return n, err
}
