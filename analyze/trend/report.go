// Package trend aggregates a period of history into the flake report: how each
// job did, and which causes had the most impact. Verdicts come from analyze and
// breaks from analyze/history. It does no I/O and reads no clock.
package trend

import (
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// Report is the document that every format of the flake report shows. Its text
// is redacted, but untrusted. Its lists are never nil.
type Report struct {
	Schema int       `json:"schema"`
	Repo   string    `json:"repo,omitempty"`
	Period ci.Window `json:"period"`
	// OwnerFilter is set if the causes, tests and rules are those of one owner.
	OwnerFilter string `json:"owner_filter,omitempty"`
	// Total is all jobs together. It has no name.
	Total Job `json:"total"`
	// Jobs are those that ran in the period, with the most failed runs first.
	Jobs []Job `json:"jobs"`
	// Slots are the starts of the equal intervals that every series counts in.
	Slots []time.Time `json:"slots"`
	// FixFirst are the fingerprints of the most urgent causes.
	FixFirst []string `json:"fix_first"`
	// Causes are those seen in the period, by rank.
	Causes []*Cause `json:"causes"`
	// Fixed are the causes that have stopped, some of them before the period.
	Fixed []*Cause `json:"fixed"`
	// Tests are those that failed in the period, with the most failures first.
	Tests []*Test `json:"tests"`
	// Owners groups Causes, with the most impact first. It is empty if no cause has an owner.
	Owners       []Owner          `json:"owners"`
	RuleProblems []RuleProblem    `json:"rule_health"`
	Accuracy     *backtest.Result `json:"record"`
	Unread       []Unread         `json:"unread"`
	Quarantine   Quarantine       `json:"quarantine"`
}

// ListFixFirst returns the causes that FixFirst names.
func (r *Report) ListFixFirst() []*Cause {
	var causes []*Cause
	for _, fingerprint := range r.FixFirst {
		causes = append(causes, r.FindCause(fingerprint))
	}
	return causes
}

// FindCause returns the period's cause that has this fingerprint or alias, or nil.
func (r *Report) FindCause(fingerprint string) *Cause {
	if i := slices.IndexFunc(r.Causes, func(c *Cause) bool { return slices.Contains(c.Aliases, fingerprint) }); i >= 0 {
		return r.Causes[i]
	}
	return nil
}

// FilterCauses returns the period's causes that keep accepts, by rank.
func (r *Report) FilterCauses(keep func(*Cause) bool) []*Cause {
	return slices.DeleteFunc(slices.Clone(r.Causes), func(c *Cause) bool { return !keep(c) })
}

// State is the status of a cause at the end of the period.
type State string

// The states.
const (
	Failing    State = "failing"  // its tests have not passed since
	Active     State = "active"   // it may recur
	Ended      State = "ended"    // it was a break, and its tests have since passed or been removed
	Fixed      State = "fixed"    // its tests have passed too often since for chance
	ChangeOnly State = "confined" // only unmerged changes show it, and seem to cause it
)

// Cause is the failures that have similar text, that one rule explains, or that occur together.
type Cause struct {
	// Rank is its position in Report.Causes, from 1, or 0 if it is not among them.
	Rank        int    `json:"rank"`
	Fingerprint string `json:"fingerprint"`
	// Aliases are the fingerprints of its most frequent variants, which identify it in another report.
	Aliases []string   `json:"aliases"`
	Verdict ci.Verdict `json:"verdict"`
	State   State      `json:"state"`
	// Reason is one sentence, with the counts behind the verdict and the state.
	Reason   string `json:"reason"`
	Headline string `json:"headline"`
	// IsGeneric is set if unrelated causes would have the same message, as with a plain timeout.
	IsGeneric bool   `json:"generic"`
	Excerpt   string `json:"excerpt"`
	// Tests and Jobs are those that it affected, the most frequent first. A job's own failure has no test.
	Tests []string `json:"tests"`
	Jobs  []string `json:"jobs"`
	// FailureCount includes RetriedCount, the failures that passed on a retry within their job.
	FailureCount int `json:"failures"`
	RetriedCount int `json:"retried"`
	// Rate is its failures out of its tests' executions in Jobs.
	Rate history.Rate `json:"rate"`
	// Runs is the runs that it affected, out of those that executed its most
	// affected test. PreviousRuns is the same for the period before.
	Runs         history.Rate `json:"runs"`
	PreviousRuns history.Rate `json:"runs_before"`
	// JobRunCount is all runs of Jobs in the period.
	JobRunCount int `json:"job_runs"`
	PRCount     int `json:"prs"`
	// Impact is the runs that it failed, each divided among its causes, and Hours their duration.
	Impact float64 `json:"harm"`
	Hours  float64 `json:"hours"`
	// FirstSeen may be before the period.
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
	IsNew     bool      `json:"new"`
	// Trend compares the halves of Series, which is the runs that it affected in each slot.
	Trend  history.Direction `json:"trend"`
	Series []int             `json:"series"`
	// Breaks are where it is failing now, the longest first. FailsEverywhere is
	// set if no job that runs the longest one's test has passed it since.
	Breaks          []Break `json:"breaks"`
	FailsEverywhere bool    `json:"everywhere"`
	// PassCount is the passes since LastSeen, and PassProbability how likely that
	// many are at its earlier rate.
	PassCount       int     `json:"silence"`
	PassProbability float64 `json:"chance"`

	// Rule matches at least half of its failures. The next four fields are that rule's.
	Rule        string `json:"rule,omitempty"`
	RuleSummary string `json:"explanation,omitempty"`
	RuleOwner   string `json:"owner,omitempty"`
	Advice      string `json:"advice,omitempty"`
	Issue       string `json:"issue,omitempty"`
	// Owners is RuleOwner or, without one, the code owners of its tests.
	Owners []string `json:"owners"`
	// Draft is a rule file, for the largest causes that no rule explains. It is
	// built from redacted text, and a second redaction could corrupt its patterns.
	Draft        string        `json:"draft,omitempty" redact:"-"`
	DraftMatches *DraftMatches `json:"draft_matches,omitempty"`
	// Examples are the latest runs that it affected, newest first.
	Examples []Run `json:"examples"`
}

// IsUnresolved reports whether there is still something to fix.
func (c *Cause) IsUnresolved() bool { return c.State == Failing || c.State == Active }

// Break is a job in which a cause is failing now.
type Break struct {
	Job string `json:"job"`
	// Branch is empty if only PRs show it.
	Branch string `json:"branch,omitempty"`
	// RunCount is the consecutive failures, of which First is the earliest.
	RunCount int `json:"runs"`
	First    Run `json:"first"`
	// HasEarlierPass is set if history holds a pass before First. If not, the break may be older.
	HasEarlierPass bool `json:"ever_passed"`
	// LastGood and FirstBad are set if the commit changed between the last pass and First.
	LastGood string `json:"last_good,omitempty"`
	FirstBad string `json:"first_bad,omitempty"`
}

// Run identifies one run of a job.
type Run struct {
	Job     string    `json:"job"`
	Run     string    `json:"run,omitempty"`
	PR      int       `json:"pr,omitempty"`
	Started time.Time `json:"started"`
	URL     string    `json:"url,omitempty"`
}

// Unread is a run that history lacks, in whole or in part.
type Unread struct {
	Run
	Problem string `json:"problem"`
}
