package xmlscan

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

// outline writes tags as "(name attribute" and ")", around the text.
func outline(r io.Reader) (string, error) {
	var out strings.Builder
	for s := New(r); ; {
		kind, err := s.Next()
		switch {
		case errors.Is(err, io.EOF):
			return out.String(), nil
		case err != nil:
			return out.String(), err
		case kind == Start:
			fmt.Fprintf(&out, "(%s %s|", s.Name(), s.Attr("v"))
		case kind == End:
			out.WriteString(")")
		default:
			out.Write(s.Text())
		}
	}
}

func TestTokens(t *testing.T) {
	for document, want := range map[string]string{
		`<?xml version="1.0"?><!DOCTYPE a><!-- <b> --><n:a w="1" v = '>"'/>`: `(a >"|)`,
		`<a v="<<x>>">&lt;&#65;&#x42;&nbsp;&#-1; & &amp</a>`:                 "(a <<x>>|<AB&nbsp;&#-1; & &amp)",
		`<a><![CDATA[<b>&lt;]]]>1 < 2 <x <c></a>`:                            "(a |<b>&lt;]1 < 2 <x (c |)",
	} {
		if got, err := outline(strings.NewReader(document)); got != want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", document, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, cut := range []string{"<", "<a", `<a v="1`, "<a><![CDATA[x", "<!-- x -"} {
		if _, err := outline(strings.NewReader(cut)); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s gives %v", cut, err)
		}
	}
	if _, err := outline(strings.NewReader(`<a v="` + strings.Repeat("x", maxTag))); !errors.Is(err, errLongTag) {
		t.Errorf("an endless tag gives %v", err)
	}
	if got, err := outline(io.MultiReader(strings.NewReader("<a>x"), iotest.ErrReader(io.ErrClosedPipe))); got != "(a |x" || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gives %q and %v", got, err)
	}
}

func TestLine(t *testing.T) {
	s := New(strings.NewReader(strings.Repeat("\n", 3*bufferSize) + "<a\n/>"))
	for kind := Text; kind == Text; {
		kind, _ = s.Next()
	}
	if got := s.Line(); got != 3*bufferSize+1 {
		t.Errorf("the tag is on line %d", got)
	}
}

func TestReadsWhatEncodingXMLWritesAcrossTheBuffersEnd(t *testing.T) {
	text := rapid.StringOf(rapid.SampledFrom([]rune("a é<>&\"']\n;#")))
	seeded.Check(t, func(t *rapid.T) {
		element := struct {
			XMLName xml.Name `xml:"a"`
			V       string   `xml:"v,attr"`
			Text    string   `xml:"b"`
			Data    string   `xml:",cdata"`
		}{V: text.Draw(t, "v"), Text: text.Draw(t, "text"), Data: text.Draw(t, "data")}
		document, err := xml.Marshal(element)
		if err != nil {
			t.Fatal(err)
		}
		padding := strings.Repeat(" ", bufferSize-rapid.IntRange(0, len(document)).Draw(t, "split"))
		got, err := outline(iotest.HalfReader(strings.NewReader(padding + string(document))))
		want := fmt.Sprintf("(a %s|(b |%s)%s)", element.V, element.Text, element.Data)
		if got = strings.TrimPrefix(got, padding); got != want || err != nil {
			t.Fatalf("%s gives %q and %v", document, got, err)
		}
	})
}

func FuzzScanner(f *testing.F) {
	f.Add([]byte(`<?xml?><a v="&lt;"><![CDATA[x]]><!-- y --><b/>&#65;</a>`), uint8(9))
	f.Fuzz(func(t *testing.T, document []byte, split uint8) {
		want, wantErr := outline(bytes.NewReader(document))
		padding := strings.Repeat(" ", bufferSize-int(split))
		got, err := outline(strings.NewReader(padding + string(document)))
		if got != padding+want || !errors.Is(err, wantErr) {
			t.Errorf("across the buffer's end it gives %q and %v, want %q and %v", strings.TrimPrefix(got, padding), err, want, wantErr)
		}
	})
}
