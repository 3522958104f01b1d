package redact

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzSkipTextSkipsNoTrigger(f *testing.F) {
	var literals []string
	for _, bucket := range getTriggerTable().buckets {
		for i, trigger := range bucket {
			literals = append(literals, regexp.QuoteMeta(trigger.text))
			f.Add(strings.Repeat("x", (len(literals)+i)%20) + strings.ToUpper(trigger.text) + strings.Repeat("x", len(literals)%7))
		}
	}
	anyTrigger := regexp.MustCompile("(?i)" + strings.Join(literals, "|"))
	f.Fuzz(func(t *testing.T, text string) {
		// Triggers are ASCII, whereas package regexp folds the Kelvin sign and the long s too.
		text = strings.NewReplacer("\u212A", "k", "\u017F", "s").Replace(text)
		if match, length := anyTrigger.FindStringIndex(text), getTriggerTable().skipText(text); match != nil && length > match[0] {
			t.Errorf("skipText(%q) = %d, expected at most %d", text, length, match[0])
		}
	})
}

func FuzzIntroducerFinder(f *testing.F) {
	f.Add("a\\n%20&&\x1b[0m %")
	f.Fuzz(func(t *testing.T, text string) {
		finder := introducerFinder{text: text}
		for from := 0; from <= len(text); from++ {
			expected := from + strings.IndexAny(text[from:]+"%", escapeIntroducers)
			if actual := finder.findNext(from); actual != expected {
				t.Fatalf("findNext(%d) in %q = %d, expected %d", from, text, actual, expected)
			}
		}
	})
}
