package report

import (
	"bufio"
	"bytes"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/flakesift/flakesift/report/escape"
)

// WriteJSON writes a document, such as an *analyze.Report, as indented JSON. It
// loses nothing, and escapes what a terminal or a CI runner would act on.
func WriteJSON(w io.Writer, document any) error {
	return json.MarshalEncode(jsontext.NewEncoder(escapingWriter{w}, newJSONOptions(), jsontext.WithIndent("  ")), document)
}

// newJSONOptions gives omitempty the meaning that the documents' tags assume: a false or a zero is omitted too.
func newJSONOptions() json.Options {
	return json.JoinOptions(jsonv1.OmitEmptyWithLegacySemantics(true), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
}

// escapingWriter takes whole values. What it escapes can only occur inside their strings.
type escapingWriter struct{ w io.Writer }

func (j escapingWriter) Write(text []byte) (int, error) {
	out, written := bufio.NewWriter(j.w), 0
	for at := 0; at < len(text); {
		if c := text[at]; c != '#' && c <= '~' {
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if escape.IsHidden(r) || bytes.HasPrefix(text[at:], []byte("##")) {
			_, _ = out.Write(text[written:at]) // Flush reports the error
			fmt.Fprintf(out, `\u%04x`, r)
			written = at + size
		}
		at += size
	}
	_, _ = out.Write(text[written:])
	return len(text), out.Flush()
}
