package trend

import (
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

// Input is what a report is built from.
type Input struct {
	Repo   string
	Period ci.Window
	// Past is one repository's history from GetHistoryStart(Period) to the period's end.
	Past  *ci.Past
	Rules *rules.Set
	// Unread are the period's runs that could not be fetched.
	Unread []Unread
	// FindOwners, if set, returns the code owners of a file, whose path may be partial or absolute.
	FindOwners func(path string) []string
	// OwnerFilter, if set, limits the causes, tests and rules to those of one owner.
	OwnerFilter string
	// DraftFingerprint, if set, names the one cause to draft a rule for, whatever its rank and state.
	DraftFingerprint string
	// Now and Redact are as in author.DraftOptions.
	Now    time.Time
	Redact func(string) string
}

// GetHistoryStart returns how far back a report on period reads.
func GetHistoryStart(period ci.Window) time.Time {
	return period.Start.Add(-max(period.End.Sub(period.Start), history.Lookback))
}

// Build aggregates the report.
func Build(in Input) *Report {
	a := newAggregator(in)
	r := &Report{
		Schema: analyze.Schema, Repo: in.Repo, Period: ci.Window{Start: in.Period.Start.UTC(), End: in.Period.End.UTC()},
		OwnerFilter: in.OwnerFilter, Slots: a.slots, Unread: a.listUnread(),
	}
	r.Accuracy = a.replayRuns()
	clusters := a.clusterFailures()
	a.assignImpact()
	a.addCauses(r, clusters)
	a.addDrafts(r, clusters)
	a.addJobs(r)
	r.Tests, r.Owners = a.listTests(), groupByOwner(r.Causes)
	r.Quarantine, r.RuleProblems = a.buildQuarantine(), a.findRuleProblems(r.Accuracy)
	return r
}

// listUnread adds the stored runs whose results were lost to those that were never fetched.
func (a *aggregator) listUnread() []Unread {
	unread, isListed := append([]Unread{}, a.Unread...), map[string]bool{}
	for _, u := range unread {
		isListed[u.Run.Run] = true
	}
	for _, r := range a.getPeriodRuns() {
		if r.Lost && (r.Job.Run == "" || !isListed[r.Job.Run]) {
			unread = append(unread, Unread{r.describe(), "Some of its test results were truncated, expired or unreadable."})
		}
	}
	slices.SortStableFunc(unread, func(x, y Unread) int { return y.Started.Compare(x.Started) })
	return unread
}
