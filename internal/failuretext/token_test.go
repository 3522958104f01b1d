package failuretext_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/failuretext"
)

func TestTokenize(t *testing.T) {
	// In expected, * is a variable and brackets enclose a value.
	for name, c := range map[string]struct{ line, expected string }{
		"timestamp":       {"since 2026-01-08T05:23:05Z, reason Evicted", "since *, reason Evicted"},
		"calendar date":   {"Jul  8 05:23:05.120: stalled", "*  * *: stalled"},
		"pod and address": {"ledger-7d9f8b6c4-x2k9p moved to 10.0.3.7:9000 after 1.5s", "ledger-* moved to * after *"},
		"asserted values": {"assert 409 == 200", "assert [409] == [200]"},
		"status code":     {"GET https://shop.example returned 503 after 500 ms", "GET https://shop.example returned [503] after * ms"},
		"source position": {"cart_test.go:404: exit status 2", "cart_test.go:*: exit status [2]"},
		"temporary path":  {"open /tmp/go-build12/a.out: text file busy", "open *: text file busy"},
	} {
		t.Run(name, func(t *testing.T) {
			var actual strings.Builder
			for _, token := range failuretext.Tokenize(c.line) {
				switch token.Kind {
				case failuretext.TokenVariable:
					actual.WriteString("*")
				case failuretext.TokenValue:
					actual.WriteString("[" + token.Text + "]")
				default:
					actual.WriteString(token.Text)
				}
			}
			if actual.String() != c.expected {
				t.Errorf("got %q, expected %q", actual.String(), c.expected)
			}
		})
	}
}

func FuzzTokenize(f *testing.F) {
	f.Add("pod a-5f6d-x2v9q at 10.0.0.1:80 /tmp/x é\t1.2-3")
	f.Fuzz(func(t *testing.T, line string) {
		var joined strings.Builder
		for _, token := range failuretext.Tokenize(line) {
			joined.WriteString(token.Text)
		}
		if joined.String() != line {
			t.Errorf("tokens concatenate to %q, expected %q", joined.String(), line)
		}
	})
}
