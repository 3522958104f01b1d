package pattern_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func TestBest(t *testing.T) {
	for expr, expected := range map[string][]string{
		`lease lost`:                     {"lease lost"},
		`(?i)Lease LOST`:                 {"lease lost"},
		`SIG(HUP|KILL)`:                  {"SIGHUP", "SIGKILL"},
		`dial \S+: connection timed out`: {": connection timed out"},
		`secret "\w+" not found`:         {`secret "`},
		`colou?r`:                        {"color", "colour"},
		`status 50[23]`:                  {"status 502", "status 503"},
		`push denied.*x|pull denied.*y`:  {"pull denied", "push denied"},
		`^\d+$`:                          nil,
		`lease lost|\d+`:                 nil,
	} {
		t.Run(expr, func(t *testing.T) {
			var actual []string
			for _, l := range pattern.Best(pattern.New(expr).Required()) {
				actual = append(actual, l.Text)
			}
			slices.Sort(actual)
			if diff := cmp.Diff(expected, actual); diff != "" {
				t.Errorf("literals (-expected +actual):\n%s", diff)
			}
		})
	}
}

func TestErrNamesInvalidExpression(t *testing.T) {
	p := pattern.New("a(b")
	if err := p.Err(); err == nil || !strings.Contains(err.Error(), "a(b") || p.Match("a(b") {
		t.Errorf("Err() = %v, Match = %v", err, p.Match("a(b"))
	}
}

var words = []string{"pull", "Pull", "PULLED", "image", " ", ": ", "é", "É", "50", "3", "\n", "_", "@", "\xff"}

func generateExpression(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		atoms := append(slices.Clone(words[:len(words)-1]), ".", `\d`, `[0-4]`, `[pP]`, `\b`, `\S`, "\ufffd")
		if depth == 0 {
			return rapid.SampledFrom(atoms).Draw(t, "atom")
		}
		parts := rapid.SliceOfN(generateExpression(depth-1), 1, 3).Draw(t, "parts")
		group := "(" + strings.Join(parts, rapid.SampledFrom([]string{"", "", "|"}).Draw(t, "joint")) + ")"
		form := rapid.SampledFrom([]string{"X", "X", "X", "X?", "X*", "X+", "X{2,3}", "X{0,2}", "(?i:X)", "^X", "X$"}).Draw(t, "form")
		return strings.Replace(form, "X", group, 1)
	})
}

// checkAgainstRegexp fails unless the pattern, and a filter on its best literals, agree with package regexp.
func checkAgainstRegexp(t interface{ Fatalf(string, ...any) }, expr, text string) {
	plain, err := regexp.Compile("(?m)" + expr)
	p := pattern.New(expr)
	if err != nil || p.Err() != nil || strings.ContainsAny(text, "\u212a\u017f") {
		return
	}
	expected := plain.MatchString(text)
	// A pattern that is used often changes to its automaton.
	for use := range 70 {
		if actual := p.Match(text); actual != expected {
			t.Fatalf("%q on %q, use %d: Match = %v, regexp says %v", expr, text, use, actual, expected)
		}
	}
	if actual := p.MatchNear(text, len(text)); actual != expected {
		t.Fatalf("%q on %q: MatchNear = %v, regexp says %v", expr, text, actual, expected)
	}
	if actual, expected := p.FindSubmatch(text), plain.FindStringSubmatch(text); !slices.Equal(actual, expected) {
		t.Fatalf("%q on %q: FindSubmatch = %q, regexp says %q", expr, text, actual, expected)
	}
	if actual, expected := p.Find(text), plain.FindStringIndex(text); !slices.Equal(actual, expected) {
		t.Fatalf("%q on %q: Find = %v, regexp says %v", expr, text, actual, expected)
	}
	if best := pattern.Best(p.Required()); expected && pattern.Shortest(best) >= pattern.MinLiteral {
		if len(pattern.NewFilter(best).Scan([]byte(text), nil)) == 0 {
			t.Fatalf("%q matches %q, which the filter for %v passes over", expr, text, best)
		}
	}
}

func TestFindKeepsTheStartOfTheText(t *testing.T) {
	for _, expr := range []string{`\Apull|pull\d`, `(?-m)^pull|pull\d`, `(?-sm)^pull|pull\d`} {
		checkAgainstRegexp(t, expr, "image\npull\npull3")
	}
}

func TestLowerASCIIChangesOnlyLetters(t *testing.T) {
	var text, expected []byte
	for character := range 256 {
		text, expected = append(text, byte(character)), append(expected, byte(character))
		if 'A' <= character && character <= 'Z' {
			expected[character] += 'a' - 'A'
		}
	}
	for start := range text {
		if actual := pattern.LowerASCII(string(text[start:])); actual != string(expected[start:]) {
			t.Fatalf("from byte %d: got %q, expected %q", start, actual, expected[start:])
		}
	}
}

func TestMatchAfterAutomatonOverflow(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		text.WriteString(strconv.FormatInt(int64(i), 2))
	}
	checkAgainstRegexp(t, `1[01]{12}x`, text.String()+"0000000000000x")
	checkAgainstRegexp(t, `1[01]{12}x`, text.String()+"1000000000000x")
}

func TestPatternAgreesWithRegexp(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		for range 20 {
			expr := generateExpression(3).Draw(t, "expr")
			noise := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 8).Draw(t, "noise"), "")
			checkAgainstRegexp(t, expr, noise)
			if !strings.ContainsAny(expr, "^$") && !strings.Contains(expr, `\b`) {
				checkAgainstRegexp(t, expr, noise+rapid.StringMatching(expr).Draw(t, "match"))
			}
		}
	})
}

func FuzzPatternAgreesWithRegexp(f *testing.F) {
	f.Add(`(?i)lease (lost|expired): \d+`, "the Lease LOST: 4")
	f.Add(`^panic: .*nil|SIG(BUS|SEGV)`, "x\nSIGBUS")
	f.Fuzz(func(t *testing.T, expr, text string) { checkAgainstRegexp(t, expr, text) })
}

func findOccurrences(literals []pattern.Literal, text string) (hits []pattern.Hit) {
	for at := range len(text) {
		for i, l := range literals {
			if at+len(l.Text) <= len(text) && l.In(text[at:at+len(l.Text)]) {
				hits = append(hits, pattern.Hit{At: at, Literal: i})
			}
		}
	}
	return hits
}

func TestFilterFindsEveryOccurrence(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		literals := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) pattern.Literal {
			return pattern.Literal{Text: rapid.StringMatching(`[ab@ ]{5,12}`).Draw(t, "text"), Fold: rapid.Bool().Draw(t, "fold")}
		}), 1, 8).Draw(t, "literals")
		var text strings.Builder
		for range rapid.IntRange(0, 60).Draw(t, "pieces") {
			text.WriteString(rapid.StringMatching("[abAB@` \\x00]{0,5}").Draw(t, "gap"))
			piece := rapid.SampledFrom(literals).Draw(t, "piece").Text
			if rapid.Bool().Draw(t, "upper") {
				piece = strings.ToUpper(piece)
			}
			text.WriteString(piece)
		}
		actual := pattern.NewFilter(literals).Scan([]byte(text.String()), nil)
		if diff := cmp.Diff(findOccurrences(literals, text.String()), actual); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestScanIsUnchangedByTuning(t *testing.T) {
	literals := []pattern.Literal{{Text: "lease renewal failed"}, {Text: "disk check failed", Fold: true}}
	text := strings.Repeat("the probe check failed; a renewal failed\n", 30_000) + "Disk Check failed, lease renewal failed"
	filter, expected := pattern.NewFilter(literals), findOccurrences(literals, text)
	for scan := range 2 {
		if diff := cmp.Diff(expected, filter.Scan([]byte(text), nil)); diff != "" || len(expected) != 2 {
			t.Errorf("scan %d: %s", scan, diff)
		}
	}
}

func TestMatchResumesAtEachStart(t *testing.T) {
	for _, count := range []int{1, 8, 20} {
		t.Run(strconv.Itoa(count), func(t *testing.T) {
			failedStarts := strings.Repeat("exit code é, ", count)
			checkAgainstRegexp(t, `exit code \d+$`, failedStarts)
			checkAgainstRegexp(t, `exit code \d+$`, failedStarts+"exit code 137")
			checkAgainstRegexp(t, `\bexit code \d`, failedStarts+"reexit code 1")
		})
	}
}

func TestMatchOfManyLiteralsChangesToAutomaton(t *testing.T) {
	for _, expr := range []string{`(?i)error|fail|fatal|panic|denied|refused|killed|timeout`, `^(?:make|npm|pip|go|cargo|mvn|yarn): .*(?:error|fail|fatal|panic|denied|refused|killed)$`} {
		t.Run(expr, func(t *testing.T) {
			p, reference := pattern.New(expr), regexp.MustCompile("(?m)"+expr)
			texts := []string{"", "all is well", "make: Fatal", "make: no error", "ok\nnpm: killed\nok", "remake: fail", "go: ok\n"}
			for i := range 2000 {
				if text := texts[i%len(texts)]; p.Match(text) != reference.MatchString(text) {
					t.Fatalf("use %d: Match(%q) = %v", i, text, p.Match(text))
				}
			}
		})
	}
}
