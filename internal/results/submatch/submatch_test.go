package submatch

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func compareWithRegexp(t interface{ Fatalf(string, ...any) }, source string, texts ...string) {
	reference, err := regexp.Compile(source)
	if err != nil {
		return
	}
	expression := New(source)
	for _, text := range texts {
		if actual, expected := expression.Find(text), reference.FindStringSubmatch(text); !slices.Equal(actual, expected) || (actual == nil) != (expected == nil) {
			t.Fatalf("`%s` in %q: got %q, expected %q", source, text, actual, expected)
		}
	}
}

func drawSource(t *rapid.T, depth int) string {
	atoms := []string{"a", "b", "ab", " ", "›", ".", "(?s:.)", `\S`, `\w`, "[^a›]", `\pL`, "(?i:k)", "(?i:ab)", `\x{FFFD}`, "^", "$", `\b`, `\B`, "(?m:^)", "(?m:$)", ""}
	var source strings.Builder
	for range rapid.IntRange(1, 3).Draw(t, "termCount") {
		switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
		case depth > 0 && kind == 0:
			source.WriteString("(" + drawSource(t, depth-1) + ")")
		case depth > 0 && kind == 1:
			source.WriteString("(?:" + drawSource(t, depth-1) + "|" + drawSource(t, depth-1) + ")")
		default:
			source.WriteString("(?:" + rapid.SampledFrom(atoms).Draw(t, "atom") + ")")
		}
		source.WriteString(rapid.SampledFrom([]string{"", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}?"}).Draw(t, "repetition"))
	}
	return source.String()
}

func TestFindAgreesWithRegexp(t *testing.T) {
	characters := rapid.SampledFrom([]string{"a", "b", "A", " ", "\n", "›", "é", "k", "\u212A", "\xff", "\xe2\x80", "\xba"})
	texts := rapid.Map(rapid.SliceOfN(characters, 0, 10), func(parts []string) string { return strings.Join(parts, "") })
	seeded.Check(t, func(r *rapid.T) {
		for range 20 {
			compareWithRegexp(r, drawSource(r, 2), rapid.SliceOfN(texts, 10, 10).Draw(r, "texts")...)
		}
	})
}

func TestFindFallsBackToRegexp(t *testing.T) {
	for name, c := range map[string]struct{ source, text string }{
		"exponential backtracking": {`^(?:(a+)+b|(a*)c)`, strings.Repeat("a", 200) + "c"},
		"deep recursion":           {`^((?:\\.|[^\\])*?)$`, strings.Repeat("a", 4*maxSteps)},
		"loop that matches empty":  {`(a*)*b`, "aab"},
		"many groups":              {strings.Repeat("(.)", maxGroupCount), "abcdefghijk"},
	} {
		t.Run(name, func(t *testing.T) { compareWithRegexp(t, c.source, c.text) })
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`^Tests run: \d+, .*Time elapsed: .*?(?: -+ in (.+))?$`, "Tests run: 1, Time elapsed: 1 s -- in shop.Cart")
	f.Add(`(?:\[(.+?)\] › )?([^›]+?):(\d+)`, "[mobile] › cart.spec.js:12")
	f.Add(`(?i)\b(skip|todo)\b|(x{2,3})`, "ok # SKIP \xff")
	f.Fuzz(func(t *testing.T, source, text string) { compareWithRegexp(t, source, text) })
}
