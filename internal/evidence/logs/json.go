package logs

import (
	"bytes"
	"encoding/json/jsontext"
	"strings"
	"sync"
)

// memberDecoder is a JSON decoder with its input buffer, reused across entries.
type memberDecoder struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
}

var memberDecoders = sync.Pool{New: func() any { return new(memberDecoder) }}

// visitMembers calls visit for each member of a JSON object, up to the first
// syntax error. It unquotes strings, passes numbers and collections as they are
// written, and skips null and booleans. A string that is cut off by the end of
// object is passed too, since log pipelines truncate long lines.
func visitMembers(object string, visit func(key, value string)) {
	d := memberDecoders.Get().(*memberDecoder)
	defer memberDecoders.Put(d)
	d.input.Reset()
	d.input.WriteString(object)
	d.decoder.Reset(&d.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// readValue returns a substring of object, which avoids a copy.
	readValue := func() (string, error) {
		start := int(d.decoder.InputOffset())
		raw, err := d.decoder.ReadValue()
		if err != nil {
			return strings.TrimLeft(object[start:], ",: "), err
		}
		end := int(d.decoder.InputOffset())
		return object[end-len(raw) : end], nil
	}
	if _, err := d.decoder.ReadToken(); err != nil {
		return
	}
	for d.decoder.PeekKind() == '"' {
		key, err := readValue()
		if err != nil {
			return
		}
		value, err := readValue()
		if err != nil {
			if strings.HasPrefix(value, `"`) {
				visit(unquoteJSON(key), value[1:findClosingQuote(value, 0)])
			}
			return
		}
		if value != "null" && value != "true" && value != "false" {
			visit(unquoteJSON(key), unquoteJSON(value))
		}
	}
}

// unquoteJSON returns a valid JSON value unchanged unless it is a string.
func unquoteJSON(value string) string {
	switch {
	case value[0] != '"':
		return value
	case !strings.Contains(value, `\`):
		return value[1 : len(value)-1]
	}
	// The only possible error is invalid UTF-8, which is replaced.
	unquoted, _ := jsontext.AppendUnquote(nil, value)
	return string(unquoted)
}
