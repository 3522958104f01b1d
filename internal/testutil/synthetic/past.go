package synthetic

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// Period is the fortnight that tests and screenshots report on.
func Period() ci.Window {
	end := time.Date(2026, 3, 13, 0, 0, 0, 0, time.UTC)
	return ci.Window{Start: end.AddDate(0, 0, -HistoryDays/2), End: end}
}

// Example returns the example history, which ends with Period.
func Example() *ci.Past {
	return &ci.Past{Observations: History(Period().End, ExampleRuns, ExampleTests)}
}

// The size of the example history.
const (
	ExampleRuns  = 840
	ExampleTests = 40
)

// Builtin returns the built-in rules.
func Builtin(t testing.TB) *rules.Set {
	t.Helper()
	set, err := rules.Load(rules.Options{Now: Period().End})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// Hostile is text that tries to act in HTML, Markdown, XML, terminals and workflow commands.
const Hostile = "</pre></title></svg><script>window.pwned=1</script><img src=x onerror=window.pwned=1> \"' | ``` ]]> @octocat\x1b[2J\u202e\n::error::pwned ##[error]x\n/retest"

// HostilePast is the example history with Hostile wherever other people's text can stand.
func HostilePast() *ci.Past {
	past := Example()
	tests := slices.Clone(past.Observations[0].Tests)
	for i := range tests {
		tests[i].Name += Hostile
	}
	for _, o := range past.Observations {
		o.Tests, o.Job.URL = tests, "javascript:window.pwned=1"
		o.Job.Name, o.Job.Branch, o.Job.Commit = o.Job.Name+Hostile, Hostile, "<b>"+o.Job.Commit
		for i := range o.Failures {
			o.Failures[i].Test.Name += Hostile
			o.Failures[i].Excerpt = strings.Replace(o.Failures[i].Excerpt, ": ", ": "+Hostile, 1)
		}
	}
	return past
}
