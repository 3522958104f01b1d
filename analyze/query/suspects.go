package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// Relevance says what a commit changes that relates to a failure.
type Relevance string

// The relevances, in the order in which suspects are listed.
const (
	ChangesTest          Relevance = "test"
	ChangesStackTrace    Relevance = "stack_trace"
	ChangesOtherCode     Relevance = "other"
	ChangesDocumentation Relevance = "documentation"
)

// Suspect is a commit that may have caused a regression.
type Suspect struct {
	ci.Commit
	Relevance Relevance `json:"relevance"`
	// File is the changed file that holds the test or is in its stack trace.
	File string `json:"file,omitempty"`
}

// SuspectReport lists the commits that may have caused a test's regression.
type SuspectReport struct {
	Name  string `json:"name"`
	Class string `json:"class,omitempty"`
	// Regression is nil if the test has none. OtherRegressions are those in other commit ranges, newest first.
	Regression       *Regression  `json:"regression"`
	OtherRegressions []Regression `json:"other_regressions"`
	// CommitCount is the size of the range, and can exceed the length of Suspects.
	CommitCount int       `json:"commit_count"`
	CompareURL  string    `json:"compare_url,omitempty"`
	Suspects    []Suspect `json:"suspects"`

	failures []storedFailure
}

// FindRegression returns a report, without suspects, on the selected test's latest
// regression or, if firstBad is not empty, on the one with that first bad commit.
func FindRegression(index *history.Index, selector TestSelector, firstBad string) (*SuspectReport, error) {
	// Failures after the first few add no files to the stack trace.
	const maxFailureCount = 3
	record, err := findOneTest(index, selector)
	if err != nil {
		return nil, err
	}
	regressions := slices.Concat(record.findRegressions(record.listExecutions()))
	slices.SortStableFunc(regressions, func(a, b Regression) int { return b.Started.Compare(a.Started) })
	report := &SuspectReport{Name: record.Name, Class: record.Class}
	selected := slices.IndexFunc(regressions, func(r Regression) bool { return strings.HasPrefix(r.FirstBad, strings.ToLower(firstBad)) })
	if selected < 0 && firstBad != "" {
		return nil, fmt.Errorf("test %q has no break or rate increase that starts at --first-bad %s; flakesift history test lists them", record.Name, firstBad)
	}
	if selected < 0 {
		return report, nil
	}
	regression := regressions[selected]
	report.Regression = &regression
	report.OtherRegressions = slices.DeleteFunc(regressions, func(r Regression) bool { return r.LastGood == regression.LastGood && r.FirstBad == regression.FirstBad })
	for _, run := range regression.failedRuns[:min(len(regression.failedRuns), maxFailureCount)] {
		report.failures = append(report.failures, record.listFailures(run)...)
	}
	return report, nil
}

// HasCommitRange reports whether the regression lies between two different, known commits.
func (r *SuspectReport) HasCommitRange() bool {
	return r.Regression != nil && r.Regression.LastGood != "" && r.Regression.FirstBad != "" && r.Regression.LastGood != r.Regression.FirstBad
}

// AddSuspects ranks the commits of the regression's range. Equally relevant ones keep their order.
func (r *SuspectReport) AddSuspects(commits *ci.CommitRange) {
	order := []Relevance{ChangesTest, ChangesStackTrace, ChangesOtherCode, ChangesDocumentation}
	compare := func(a, b Suspect) int {
		return cmp.Compare(slices.Index(order, a.Relevance), slices.Index(order, b.Relevance))
	}
	r.CommitCount, r.CompareURL = commits.TotalCount, commits.URL
	for _, commit := range commits.Commits {
		best := Suspect{Commit: commit, Relevance: ChangesOtherCode}
		for i, f := range r.failures {
			if suspect := newSuspect(commit, f.ObservedFailure); i == 0 || compare(suspect, best) < 0 {
				best = suspect
			}
		}
		r.Suspects = append(r.Suspects, best)
	}
	slices.SortStableFunc(r.Suspects, compare)
}

func newSuspect(commit ci.Commit, failure *ci.ObservedFailure) Suspect {
	switch match := history.MatchDiff(commit.Files, failure); {
	case match.TestFile != "":
		return Suspect{commit, ChangesTest, match.TestFile}
	case match.StackFile != "":
		return Suspect{commit, ChangesStackTrace, match.StackFile}
	case match.IsDocumentationOnly:
		return Suspect{commit, ChangesDocumentation, ""}
	}
	return Suspect{commit, ChangesOtherCode, ""}
}
