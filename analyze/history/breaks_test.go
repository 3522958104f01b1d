package history

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// newBreakObservations returns hourly runs of main. In results, "." is a pass of test, "f" a failure and " " a run without it.
func newBreakObservations(job string, test ci.TestID, results string, start time.Time) (observations []*ci.Observation) {
	for i, letter := range results {
		o := &ci.Observation{
			Job:   ci.Job{Name: job, Run: fmt.Sprint(i), Branch: "main", Conclusion: ci.Success, Started: start.Add(time.Duration(i) * time.Hour)},
			Tests: []ci.TestID{test}, Outcomes: []ci.Outcome{map[rune]ci.Outcome{'.': ci.Passed, 'f': ci.Failed}[letter]},
		}
		if letter == 'f' {
			o.Job.Conclusion, o.Failures = ci.Failure, []ci.ObservedFailure{{Test: test}}
		}
		observations = append(observations, o)
	}
	return observations
}

func TestBreaks(t *testing.T) {
	test, start := ci.TestID{Name: "TestCart"}, time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		results string
		// otherJobDelay is when another job last ran.
		otherJobDelay time.Duration
		expected      string
	}{
		"ended":                            {"....fff..", 0, "good 3, bad 4, fixed 7"},
		"open":                             {"....fff", 0, "good 3, bad 4, open"},
		"never passed":                     {"fff", 0, "bad 0, open"},
		"two failures":                     {"....ff..", 0, ""},
		"skipped runs within":              {".f f f.", 0, "good 0, bad 1, fixed 6"},
		"short streak of a frequent flake": {".f.f..f.fff.f..f.", 0, ""},
		"long streak of a frequent flake":  {".f.f.ffffff.f.", 0, "good 4, bad 5, fixed 11"},
		"removed test":                     {".fff" + strings.Repeat(" ", removedTestRuns), 0, "good 0, bad 1"},
		"retired job":                      {".fff", 9 * 24 * time.Hour, "good 0, bad 1"},
	} {
		t.Run(name, func(t *testing.T) {
			observations := append(newBreakObservations("e2e", test, c.results, start), newBreakObservations("unit", test, ".", start.Add(c.otherJobDelay))...)
			index := NewIndex(&ci.Past{Observations: observations})
			var parts []string
			for _, b := range index.Breaks(test) {
				if b.LastGood != nil {
					parts = append(parts, "good "+b.LastGood.Job.Run)
				}
				parts = append(parts, "bad "+b.Runs[0].Job.Run)
				if b.FirstFixed != nil {
					parts = append(parts, "fixed "+b.FirstFixed.Job.Run)
				}
				if b.Open {
					parts = append(parts, "open")
				}
				if index.FindBreak(b.Runs[1], test) != b {
					t.Error("FindBreak does not return the break of its second run")
				}
			}
			if actual := strings.Join(parts, ", "); actual != c.expected {
				t.Errorf("got %q, expected %q", actual, c.expected)
			}
		})
	}
}
