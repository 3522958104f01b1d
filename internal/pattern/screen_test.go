package pattern_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func scanCandidates(screen *pattern.Screen, text string) (all pattern.Candidates) {
	screen.Scan(text, func(_ int, candidates pattern.Candidates) { all |= candidates })
	return all
}

func TestScreenKeepsEveryMatch(t *testing.T) {
	var screen pattern.Screen
	var patterns []pattern.Screened
	for _, expr := range []string{`pull`, `(?i)image: `, `PULLED image|503`, `é_@`, `^Pull\b.*50`, `@`, `image (pull|3)`} {
		patterns = append(patterns, screen.Add(expr))
	}
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 200).Draw(t, "words"), "")
		candidates := scanCandidates(&screen, text)
		for _, p := range patterns {
			if actual, expected := p.MatchIf(candidates, text), p.Regexp().MatchString(text); actual != expected {
				t.Fatalf("%q on %q: MatchIf = %v, regexp says %v", p, text, actual, expected)
			}
			if actual, expected := p.FindSubmatchIndexIf(candidates, text), p.Regexp().FindStringSubmatchIndex(text); !slices.Equal(actual, expected) {
				t.Fatalf("%q on %q: FindSubmatchIndexIf = %v, regexp says %v", p, text, actual, expected)
			}
		}
	})
}

func TestScreenReportsOffsetsOfLiterals(t *testing.T) {
	var screen pattern.Screen
	short, long := screen.Add(`eof`), screen.Add(`lease lost`)
	const text = "nothing\nLease LOST\nEOF"
	var offsets []int
	screen.Scan(text, func(offset int, _ pattern.Candidates) { offsets = append(offsets, offset) })
	if expected := []int{strings.Index(text, "Lease"), len(text) - 1}; !slices.Equal(offsets, expected) {
		t.Errorf("offsets = %v, expected %v", offsets, expected)
	}
	if none := scanCandidates(&screen, "lease kept"); short.MatchIf(none, "eof") || long.MatchIf(none, "lease lost") {
		t.Error("a pattern was tested although the text lacks its literals")
	}
}
