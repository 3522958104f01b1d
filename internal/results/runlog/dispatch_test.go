package runlog

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/results"
)

var expressions = []string{`^  (\d+) failing$`, `^ *(?:not )?ok\b`, `^( +)[✖×] (.+)`, `^(.*?) +<<< `, `forked VM`, `^\s+FAILED|^Pending:`, `^(?:a|)`, `(?:x|›) *$`, `y$|z`}

func newTestTable() *results.LineKinds {
	table := &results.LineKinds{}
	for i, expression := range expressions {
		addRule(table, i, expression)
	}
	return table
}

func TestLookUpExcludesRules(t *testing.T) {
	const firstThreeRules = 0b111
	for text, expected := range map[string]ruleSet{"  3 failing": 0b001, "\tnot ok": 0b010, "  ✖ adds": 0b100, "[INFO]": 0, "  3 passed": 0} {
		t.Run(text, func(t *testing.T) {
			if actual := newTestTable().LookUp(text) & firstThreeRules; actual != expected {
				t.Errorf("got rules %03b, expected %03b", actual, expected)
			}
		})
	}
}

func FuzzLookUpKeepsMatchingRules(f *testing.F) {
	for _, text := range []string{"  3 failing", "ok", " × adds", "x <<< y", "The forked VM", "\tFAILED", "Pending:", "a › "} {
		f.Add(text)
	}
	table := newTestTable()
	f.Fuzz(func(t *testing.T, text string) {
		for i, expression := range expressions {
			if strings.Trim(text, " \t") != "" && regexp.MustCompile(expression).MatchString(text) && table.LookUp(text)&(1<<i) == 0 {
				t.Errorf("%q matches %s, which the table excludes", text, expression)
			}
		}
	})
}

func TestParseDuration(t *testing.T) {
	for text, expected := range map[string]time.Duration{
		"1.5s": 1500 * time.Millisecond, "0,25 sec": 250 * time.Millisecond, "< 1 ms": time.Millisecond, "1 m 3 s": 63 * time.Second, "soon": 0, "-1s": 0,
	} {
		t.Run(text, func(t *testing.T) {
			if actual := ParseDuration(text); actual != expected {
				t.Errorf("got %v, expected %v", actual, expected)
			}
		})
	}
}

func FuzzCutSeparator(f *testing.F) {
	for _, text := range []string{"", "a > b > c", "> a", " > ", "a->b > c", "a >"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, after, found := CutSeparator(text, " > ")
		if expectedBefore, expectedAfter, expectedFound := strings.Cut(text, " > "); before != expectedBefore || after != expectedAfter || found != expectedFound {
			t.Errorf("%q is cut into %q and %q, expected %q and %q", text, before, after, expectedBefore, expectedAfter)
		}
	})
}
