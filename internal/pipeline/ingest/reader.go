package ingest

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/truncate"
)

// maxProblemLength bounds a stored or logged error message.
const maxProblemLength = 500

// Reader fetches jobs and observes them.
type Reader struct {
	// Router must fetch the results of green jobs too.
	Router *fetch.Router
	// Observe reads the sources' files, and sets each observation's Job.Problems.
	// It may be called from several goroutines.
	Observe func(context.Context, []ci.Source) ([]*ci.Observation, error)
	// FactOverrides replace the facts of every fetched job.
	FactOverrides ci.Job
	Log           logrus.FieldLogger
}

// jobKey identifies a job across runs.
type jobKey struct{ workflow, name string }

func newJobKey(job ci.Job) jobKey { return jobKey{job.Workflow, job.Name} }

// executionKey identifies one job in one attempt. A run belongs to one workflow.
type executionKey struct {
	name, run string
	attempt   int
}

func newExecutionKey(job ci.Job) executionKey {
	return executionKey{job.Name, job.Run, max(job.Attempt, 1)}
}

// runResult is the result of fetching one run.
type runResult struct {
	observations []*ci.Observation
	err          error
}

// describeProblem returns why the run is incomplete, or "" if it is complete.
func (r runResult) describeProblem() string {
	if r.err != nil {
		return formatProblem(r.err.Error())
	}
	for _, o := range r.observations {
		if o.Lost {
			return formatProblem(o.Job.Name + ": " + describeLostResults(o))
		}
	}
	return ""
}

func describeLostResults(o *ci.Observation) string {
	for _, p := range o.Job.Problems {
		if p.Lost {
			return formatProblem(p.File + ": " + p.Message)
		}
	}
	return "results are lost"
}

// formatProblem redacts first, because a truncated credential may not be recognised.
func formatProblem(message string) string {
	return truncate.Text(strings.Join(strings.Fields(redact.Text(message)), " "), maxProblemLength, truncate.KeepEnd)
}

// readRun observes the jobs of a run that filter accepts, or all of them if filter is nil.
func (r *Reader) readRun(ctx context.Context, run fetch.Run, filter func(ci.Source) bool) runResult {
	sources, err := r.Router.Fetch(ctx, run.Ref)
	if err != nil {
		return runResult{err: err}
	}
	ci.MergeFacts(sources, ci.Job{}, r.FactOverrides)
	if filter != nil {
		sources = slices.DeleteFunc(sources, func(s ci.Source) bool { return !filter(s) })
	}
	observations, err := r.Observe(ctx, sources)
	for _, o := range observations {
		if o.Job.Started.IsZero() {
			o.Job.Started = run.Started
		}
		err = errors.Join(err, store.Validate(o))
	}
	if err != nil {
		return runResult{err: err}
	}
	return runResult{observations: observations}
}

// listRelatedRuns returns a run's other attempts and then up to recentCount
// runs of its base branch, if its fetcher can list them.
func (r *Reader) listRelatedRuns(ctx context.Context, ref string, recentCount int) ([]fetch.Run, error) {
	fetcher, err := r.Router.FindFetcher(ref)
	if relater, ok := fetcher.(fetch.RelatedLister); ok {
		return relater.ListRelated(ctx, ref, recentCount)
	}
	return nil, err
}
