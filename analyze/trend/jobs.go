package trend

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// MinComparisonRuns is the fewest runs of the previous period that a figure is compared with.
const MinComparisonRuns = 10

// Job is how one job did in the period, and in one as long before it.
type Job struct {
	Name     string `json:"name"`
	Workflow string `json:"workflow,omitempty"`
	RunCounts
	Previous RunCounts   `json:"before"`
	Series   []RunCounts `json:"series"`
	Grid     Grid        `json:"-"`
}

// HasPrevious reports whether the previous period has enough runs to compare with.
func (j Job) HasPrevious() bool { return j.Previous.Runs >= MinComparisonRuns }

// RunCounts counts runs of jobs. Each attempt is a run, unless it was cancelled
// before anything failed.
type RunCounts struct {
	Runs int `json:"runs"`
	// FirstAttempts is the first attempts that passed.
	FirstAttempts history.Rate `json:"first_try"`
	// These count the runs that did not pass, by their verdict in hindsight.
	Flake      int `json:"flake"`
	Broken     int `json:"broken"`
	Unknown    int `json:"unknown"`
	Regression int `json:"regression"`
	// HoursLost is the duration of the runs that only flakes failed.
	HoursLost float64 `json:"hours_lost"`
}

// CountFailed returns how many runs did not pass.
func (c RunCounts) CountFailed() int { return c.Flake + c.Broken + c.Unknown + c.Regression }

func (c *RunCounts) add(r *run) {
	c.Runs++
	passCount := 0
	switch r.getVerdict() {
	case ci.Pass:
		passCount = 1
	case ci.Flake:
		c.Flake++
		c.HoursLost = history.Round(c.HoursLost + r.getHours())
	case ci.Broken:
		c.Broken++
	case ci.Unknown:
		c.Unknown++
	case ci.Regression:
		c.Regression++
	}
	if r.Job.Attempt <= 1 {
		c.FirstAttempts = history.NewRate(c.FirstAttempts.Count+passCount, c.FirstAttempts.Total+1)
	}
}

func (a *aggregator) addJobs(r *Report) {
	r.Total, r.Jobs = a.countRuns(a.runs), []Job{}
	for _, j := range a.jobs {
		if summary := a.countRuns(j.runs); summary.Runs > 0 {
			summary.Name, summary.Workflow = j.name, j.key.Workflow
			summary.Grid = buildGrid(j.runs[len(j.runs)-min(summary.Runs, maxGridColumns):])
			r.Jobs = append(r.Jobs, summary)
		}
	}
	slices.SortFunc(r.Jobs, func(x, y Job) int {
		return cmp.Or(cmp.Compare(y.CountFailed(), x.CountFailed()), cmp.Compare(x.Name, y.Name))
	})
}

func (a *aggregator) countRuns(runs []*run) Job {
	summary := Job{Series: make([]RunCounts, len(a.slots))}
	for _, r := range runs {
		switch {
		case r.isAborted():
		case r.Order >= a.periodStart:
			summary.add(r)
			summary.Series[a.getSlot(r)].add(r)
		case r.Order >= a.previousStart:
			summary.Previous.add(r)
		}
	}
	return summary
}
