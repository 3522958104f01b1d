package mcp

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/truncate"
)

const (
	// maxReplyBytes is about 15,000 tokens, below the limits at which clients cut a tool's output.
	maxReplyBytes = 48 << 10
	// maxStringLength applies to errors, and to the strings of a reply that exceeds maxReplyBytes.
	maxStringLength = 2000
	// maxOmissions bounds the list that describes a shortened reply.
	maxOmissions = 10
)

// omission describes an array that was shortened.
type omission struct {
	// Path is the array's JSON Pointer.
	Path  string `json:"path"`
	Count int    `json:"count"`
}

// limitSize returns a JSON object in compact form and in at most maxBytes. If it
// is larger, its strings are truncated, its arrays keep their first elements,
// and a member "omitted" lists the arrays that lost the most.
func limitSize(object jsontext.Value, maxBytes int) (jsontext.Value, error) {
	if err := object.Compact(); err != nil || len(object) <= maxBytes {
		return object, err
	}
	for _, limits := range [][2]int{{100, maxStringLength}, {50, 1000}, {20, 1000}, {10, 500}, {5, 500}, {3, 300}, {1, 200}} {
		var out bytes.Buffer
		s := shortener{
			in: jsontext.NewDecoder(bytes.NewReader(object)), out: jsontext.NewEncoder(&out),
			maxElements: limits[0], maxLength: limits[1], omissions: []omission{},
		}
		if err := s.copyValue(); err != nil {
			return nil, err
		}
		if out.Len() <= maxBytes {
			return bytes.TrimSpace(out.Bytes()), nil
		}
	}
	return nil, fmt.Errorf("the reply has %d bytes, and cannot be shortened to the limit of %d", len(object), maxBytes)
}

// shortener copies JSON tokens, within its limits.
type shortener struct {
	in                     *jsontext.Decoder
	out                    *jsontext.Encoder
	maxElements, maxLength int
	omissions              []omission
}

func (s *shortener) copyValue() error {
	token, err := s.in.ReadToken()
	if err != nil {
		return err
	}
	kind := token.Kind()
	if kind == '"' {
		token = jsontext.String(truncate.Text(token.String(), s.maxLength, truncate.KeepEnd))
	}
	if err := s.out.WriteToken(token); err != nil || kind != '[' && kind != '{' {
		return err
	}
	count := 0
	for ; s.in.PeekKind() != ']' && s.in.PeekKind() != '}'; count++ {
		if kind == '[' && count >= s.maxElements {
			err = s.in.SkipValue()
		} else {
			err = s.copyValue()
		}
		if err != nil {
			return err
		}
	}
	if s.in.StackDepth() == 1 {
		if err := s.writeOmissions(); err != nil {
			return err
		}
	}
	if token, err = s.in.ReadToken(); err != nil {
		return err
	}
	if kind == '[' && count > s.maxElements {
		s.omissions = append(s.omissions, omission{string(s.in.StackPointer()), count - s.maxElements})
	}
	return s.out.WriteToken(token)
}

// writeOmissions lists the outermost arrays first, because their elements are the largest.
func (s *shortener) writeOmissions() error {
	depth := func(o omission) int { return strings.Count(o.Path, "/") }
	slices.SortStableFunc(s.omissions, func(a, b omission) int { return cmp.Or(depth(a)-depth(b), b.Count-a.Count) })
	if err := s.out.WriteToken(jsontext.String("omitted")); err != nil {
		return err
	}
	return json.MarshalEncode(s.out, s.omissions[:min(len(s.omissions), maxOmissions)])
}
