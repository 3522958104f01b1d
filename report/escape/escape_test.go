package escape

import (
	"testing"
)

func TestEscapeFunctions(t *testing.T) {
	line := func(s string) string { return Line(s, 8) }
	for _, c := range []struct {
		name         string
		escape       func(string) string
		in, expected string
	}{
		{"colours", Terminal, "\x1b[31mred\x1b[0m\x1b]0;title\x07", "red"},
		{"controls", Terminal, "a\x00\b\x7f\u009b\u202eb\tc\r\nd\re", "ab\tc\nd\ne"},
		{"bad UTF-8", Terminal, "caf\xe9", "caf\ufffd"},
		{"commands", Terminal, "a ##[error]x\n \u00a0::add-mask::y\nb::c", "a ## [error]x\n \u00a0: :add-mask::y\nb::c"},
		{"a command that stripping would complete", Terminal, "#\x00#[x]\n:\x1b[0m:y::", "## [x]\n: :y::"},
		{"one line", line, " a\n\tb ", "a b"},
		{"truncated", line, "abcdefghi", "abcdefg…"},
		{"truncated by characters", line, "日本語日本語日本語", "日本語日本語日…"},
		{"address", URL, "https://ci.example/a (b)?x=<y>#step:1:2", "https://ci.example/a%20%28b%29?x=%3Cy%3E#step:1:2"},
		{"script", URL, "javascript:alert(1)", ""},
		{"address with a login", URL, "https://ada:pw@ci.example/", ""},
		{"command data", CommandData, "100%\r\n::x", "100%25%0A::x"},
		{"command property", CommandProperty, "a:b,c", "a%3Ab%2Cc"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.escape(c.in); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

func TestShell(t *testing.T) {
	const expected = `run '' 'a b' 'it'\''s' x=1`
	if got := Shell("run", "", "a b", "it's", "x=1"); got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
