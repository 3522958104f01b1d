package truncate

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func TestText(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz"
	for _, test := range []struct {
		name, text      string
		maxLength, keep int
		expected        string
	}{
		{"short text", "abc", 3, KeepEnd, "abc"},
		{"no limit", alphabet, 0, KeepStart, alphabet},
		{"keep start", alphabet, 12, KeepStart, "abcdefghijk…"},
		{"keep end", alphabet, 12, KeepEnd, "abc … uvwxyz"},
		{"keep offset", alphabet, 12, 12, "abc … klmno…"},
		{"offset near the start", alphabet, 12, 4, "abcdefghijk…"},
		{"length counts characters", "äöüäöü", 6, KeepStart, "äöüäöü"},
		{"limit too small for a middle cut", alphabet, 3, KeepEnd, "ab…"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if actual := Text(test.text, test.maxLength, test.keep); actual != test.expected {
				t.Errorf("got %q, expected %q", actual, test.expected)
			}
		})
	}
}

func TestText_KeepsTheOffsetWithinTheLimit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		padding := rapid.StringOfN(rapid.RuneFrom([]rune("a é漢😀")), 0, 200, -1)
		before, after := padding.Draw(t, "before"), padding.Draw(t, "after")
		maxLength := rapid.IntRange(12, 120).Draw(t, "maxLength")
		actual := Text(before+"X"+after, maxLength, len(before))
		if !utf8.ValidString(actual) || utf8.RuneCountInString(actual) > maxLength || !strings.Contains(actual, "X") {
			t.Fatalf("got %q", actual)
		}
	})
}
