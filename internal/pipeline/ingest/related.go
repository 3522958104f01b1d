package ingest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	// RelatedRequestLimit is the budget for AddRelatedRuns' router: enough for a few
	// runs, and a fortieth of what GitHub allows a workflow's token in an hour.
	RelatedRequestLimit = 25
	// recentRunCount is how many runs of the base branch show whether it is failing now.
	recentRunCount = 5
	// relatedRunsTimeout bounds the delay that related runs add to a verdict.
	relatedRunsTimeout = time.Minute
)

// AddRelatedRuns returns stored, plus the references' other attempts and their
// base branch's latest runs that it lacks. Without those, last night's history
// would excuse a known flake that broke permanently today. Runs that exceed the
// timeout or the router's budget are omitted.
func (r *Reader) AddRelatedRuns(ctx context.Context, refs []string, jobs []*ci.Observation, stored *ci.Past) *ci.Past {
	merged := *stored
	merged.Observations = slices.Clone(stored.Observations)
	loader := relatedRunLoader{Reader: r, history: &merged, failedJobs: map[jobKey]bool{}, loaded: map[executionKey]bool{}}
	for _, o := range jobs {
		if slices.ContainsFunc(o.Failures, func(f ci.ObservedFailure) bool { return !f.Retried }) {
			loader.failedJobs[newJobKey(o.Job)] = true
		}
	}
	if len(loader.failedJobs) == 0 {
		return &merged
	}
	ctx, cancel := context.WithTimeout(ctx, relatedRunsTimeout)
	defer cancel()
	for _, o := range slices.Concat(jobs, merged.Observations) {
		loader.loaded[newExecutionKey(o.Job)] = true
	}
	for _, ref := range refs {
		if err := loader.load(ctx, ref); err != nil {
			r.Log.Warnf("the verdict goes without some runs related to %s: %s", httpclient.SanitizeURL(ref), formatProblem(err.Error()))
		}
	}
	slices.SortStableFunc(merged.Observations, func(a, b *ci.Observation) int { return a.Job.Started.Compare(b.Job.Started) })
	return &merged
}

// relatedRunLoader appends other executions of failedJobs to history.
type relatedRunLoader struct {
	*Reader
	history    *ci.Past
	failedJobs map[jobKey]bool
	loaded     map[executionKey]bool
}

func (l *relatedRunLoader) load(ctx context.Context, ref string) error {
	budget := l.Router.Options.Budget
	runs, err := l.listRelatedRuns(ctx, ref, recentRunCount)
	for _, run := range runs {
		if !l.needsRun(run) {
			continue
		}
		result := l.readRun(ctx, run, func(s ci.Source) bool {
			return s.Tasks != nil || l.failedJobs[newJobKey(s.Job)] && !l.loaded[newExecutionKey(s.Job)]
		})
		if budget.Exceeded() || ctx.Err() != nil {
			break
		}
		err = cmp.Or(err, result.err)
		for _, o := range result.observations {
			if key := newExecutionKey(o.Job); !l.loaded[key] && !isEmpty(o) {
				l.loaded[key], l.history.Observations = true, append(l.history.Observations, o)
			}
		}
	}
	if budget.Exceeded() {
		l.Log.Debugf("the request budget ended the search for runs related to %s", httpclient.SanitizeURL(ref))
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}

// needsRun reports whether a run may hold an execution of a failed job that is not yet loaded.
func (l *relatedRunLoader) needsRun(run fetch.Run) bool {
	for job := range l.failedJobs {
		if !l.loaded[newExecutionKey(ci.Job{Name: job.name, Run: run.ID, Attempt: run.Attempt})] {
			return true
		}
	}
	return false
}
