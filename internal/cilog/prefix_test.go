package cilog_test

import (
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/cilog"
)

func TestUnframeRemovesPrefixes(t *testing.T) {
	at := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		prefix       string
		expectedTime time.Time
	}{
		"none":                {},
		"Actions":             {"\ufeff2026-03-01T09:00:00.0000000Z ", at},
		"gh":                  {"e2e\tRun tests\t2026-03-01T09:00:00Z ", at},
		"CRI":                 {"2026-03-01T10:00:00+01:00 stderr F ", at},
		"GitLab":              {"2026-03-01T09:00:00.000000Z 01O ", at},
		"Jenkins":             {"[2026-03-01T09:00:00.000Z] ", at},
		"Jenkins, time only":  {prefix: "09:00:00  "},
		"Tekton":              {"[step-e2e] 2026-03-01T09:00:00Z ", at},
		"kubectl":             {"[pod/cart-0/app] 2026-03-01T09:00:00Z ", at},
		"tkn":                 {prefix: "[e2e : run-tests] "},
		"TeamCity":            {prefix: "[09:00:00]W:\t [Step 1/2] "},
		"ts":                  {prefix: "Mar 01 09:00:00 "},
		"ts, custom format":   {prefix: "[2026-03-01 09:00:00.123] "},
		"docker compose":      {prefix: "e2e-1  | "},
		"compose, one space":  {prefix: "shop_e2e_1 | "},
		"BuildKit":            {prefix: "#12 3.456 "},
		"Turborepo":           {prefix: "@shop/cart:test:unit: "},
		"Lerna":               {prefix: "@shop/cart: "},
		"pnpm":                {prefix: "packages/cart test: "},
		"compose in Actions":  {"2026-03-01T09:00:00.0000000Z e2e-1  | ", at},
		"time inside compose": {"e2e-1  | 2026-03-01T09:00:00Z ", at},
	} {
		t.Run(name, func(t *testing.T) {
			rest, timestamp := cilog.Unframe([]byte(c.prefix + "  text\r\n"))
			if string(rest) != "  text" || !cilog.Time(timestamp).Equal(c.expectedTime) {
				t.Errorf("got %q at %v", rest, cilog.Time(timestamp))
			}
		})
	}
}

func TestUnframeKeepsProgramOutput(t *testing.T) {
	for _, line := range []string{
		"[ERROR] 3 tests failed", "cart.go  | 12 ++--", "total | 80", "#12 ERROR: no space", "cart.go:12: total", "make: *** [e2e] Error 1",
		"Mar 01 09:00:00.123: INFO: waiting", "2026-03-01 09:00:00,123 INFO waiting", "@shop/cart@1.0.0: not found",
	} {
		t.Run(line, func(t *testing.T) {
			if rest, _ := cilog.Unframe([]byte(line)); string(rest) != line {
				t.Errorf("got %q", rest)
			}
		})
	}
}

func TestPlain(t *testing.T) {
	for name, c := range map[string]struct{ text, expected string }{
		"colours and CRLF":     {"\x1b[31;1mred\x1b[0m\x1b(B\r\nnext", "red\nnext"},
		"unterminated":         {"\x1b]never closed\nnext\x1b[", "\nnext"},
		"hyperlink":            {"\x1b]8;;https://a.example\x1b\\link\x1b]8;;\x1b\\", "link"},
		"Buildkite timestamp":  {"\x1b_bk;t=1700000000000\aFAIL", "FAIL"},
		"Jenkins annotation":   {"\x1b[8mha:////4Kx9==\x1b[0m[Pipeline] sh", "[Pipeline] sh"},
		"caret notation":       {"^[[31mred^[[0m^[[K", "red"},
		"a regular expression": {`^[a-z]+ ^[[:alpha:]]`, `^[a-z]+ ^[[:alpha:]]`},
	} {
		t.Run(name, func(t *testing.T) {
			if got := cilog.Plain(c.text); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

func FuzzUnframe(f *testing.F) {
	f.Add("[step-a] 2026-03-01T09:00:00Z stdout F e2e-1  | #1 0.1 \x1b[1mx^[[0m\n\x1b]")
	f.Fuzz(func(t *testing.T, text string) {
		if plain := cilog.StripColors([]byte(text)); strings.Count(string(plain), "\n") != strings.Count(text, "\n") {
			t.Errorf("%q has another line count than %q", plain, text)
		}
		if rest, _ := cilog.Unframe([]byte(text)); !strings.Contains(text, string(rest)) {
			t.Errorf("%q is not a part of %q", rest, text)
		}
	})
}
