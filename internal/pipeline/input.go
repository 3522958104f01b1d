package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/pipeline/ingest"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/store"
)

// InputOptions name everything that a verdict is computed from.
type InputOptions struct {
	Project ProjectOptions
	Source  SourceOptions
	// BaselineRefs name green runs. What they show too is routine.
	BaselineRefs []string
	// ExtraMarks, if set, returns marks that are kept outside the history. It is
	// called only if a test or a job failed, and its error is logged as a warning.
	ExtraMarks func(context.Context) ([]ci.Mark, error)

	// omitsPassedTests is set if no output lists every test.
	omitsPassedTests bool
}

// LoadInput loads the project, and reads the baseline, the jobs and their history.
func (p *Pipeline) LoadInput(ctx context.Context, o InputOptions) (analyze.Input, error) {
	project, err := p.loadProject(o.Project)
	if err != nil {
		return analyze.Input{}, err
	}
	return p.readInput(ctx, project, o)
}

func (p *Pipeline) readInput(ctx context.Context, project *project, o InputOptions) (analyze.Input, error) {
	in := analyze.Input{Rules: project.rules, Tests: project.config.Tests, Now: p.Now()}
	options := scan.Options{Rules: project.rules}
	if len(o.BaselineRefs) > 0 {
		sources, err := p.resolveSources(ctx, SourceOptions{Refs: o.BaselineRefs, Fetch: o.Source.Fetch, ignoreEnvironment: true}, project.config.Fetch, true)
		if err != nil {
			return in, err
		}
		var baseline scan.Baseline
		if in.Baseline, err = p.scanSources(ctx, sources, scan.Options{Rules: project.rules, Unusual: baseline.Learn}); err != nil {
			return in, err
		}
		options.Unusual = baseline.Lacks
	}
	sources, err := p.resolveSources(ctx, o.Source, project.config.Fetch, false)
	if err != nil {
		return in, err
	}
	usesHistory := project.historyDSN != "" || len(o.Source.listRemoteRefs()) > 0 || o.ExtraMarks != nil
	if o.omitsPassedTests && !usesHistory {
		options.SelectTests = selectReportedTests
	}
	if in.Jobs, err = p.scanSources(ctx, sources, options); err != nil || !usesHistory {
		return in, err
	}
	observations := project.observeJobs(in.Jobs)
	if in.Past, err = p.loadRelatedHistory(ctx, project, o.Source, observations); err != nil {
		return in, err
	}
	if slices.ContainsFunc(observations, func(o *ci.Observation) bool { return len(o.Failures) > 0 }) {
		p.addExtraMarks(ctx, in.Past, o.ExtraMarks)
	}
	return in, nil
}

// addExtraMarks appends the marks that load returns. load may be nil.
func (p *Pipeline) addExtraMarks(ctx context.Context, stored *ci.Past, load func(context.Context) ([]ci.Mark, error)) {
	if load == nil {
		return
	}
	marks, err := load(ctx)
	if err != nil {
		p.Log.Warn(err)
	}
	stored.Marks = append(stored.Marks, marks...)
}

// loadRelatedHistory returns the stored history around the jobs, and the runs
// related to the remote references that it lacks. The result is never nil.
func (p *Pipeline) loadRelatedHistory(ctx context.Context, project *project, o SourceOptions, jobs []*ci.Observation) (*ci.Past, error) {
	stored := &ci.Past{}
	if project.historyDSN != "" {
		err := p.withHistory(ctx, store.OpenReadOnly, project.historyDSN, func(db *store.Store) (err error) {
			stored, err = db.LoadRelated(ctx, jobs, history.Lookback)
			return err
		})
		if errors.Is(err, store.ErrNoHistory) {
			p.Log.Warn(err)
		} else if err != nil {
			return nil, err
		}
	}
	refs := o.listRemoteRefs()
	if len(refs) == 0 {
		return stored, nil
	}
	// Related runs are fetched with the same artifact filters as the jobs.
	cfg, err := o.mergeFetchConfig(project.config.Fetch)
	if err != nil {
		return nil, err
	}
	reader := p.newRunReader(project, cfg, httpclient.NewBudget(ingest.RelatedRequestLimit))
	return reader.AddRelatedRuns(ctx, refs, jobs, stored), ctx.Err()
}

// readObservations resolves, scans and observes the sources.
func (p *Pipeline) readObservations(ctx context.Context, project *project, o SourceOptions, includeGreen bool) ([]*ci.Observation, error) {
	sources, err := p.resolveSources(ctx, o, project.config.Fetch, includeGreen)
	if err != nil {
		return nil, err
	}
	jobs, err := p.scanSources(ctx, sources, scan.Options{Rules: project.rules})
	return project.observeJobs(jobs), err
}

// newRunReader returns a reader that fetches and observes jobs, green ones too.
func (p *Pipeline) newRunReader(project *project, cfg config.Fetch, budget *httpclient.Budget) ingest.Reader {
	return ingest.Reader{Router: p.newRouter(cfg, true, budget), Log: p.Log,
		Observe: func(ctx context.Context, sources []ci.Source) ([]*ci.Observation, error) {
			jobs, err := scan.Run(ctx, sources, scan.Options{Rules: project.rules})
			return project.observeJobs(jobs), err
		}}
}

// observeJobs passes no clock: the store dates a job that has no time after it
// has computed the job's key, which must not depend on when the job is read.
func (p *project) observeJobs(jobs []*scan.Job) []*ci.Observation {
	observations := make([]*ci.Observation, len(jobs))
	for i, job := range jobs {
		observations[i] = analyze.Observe(job, analyze.Input{Rules: p.rules, Tests: p.config.Tests})
		observations[i].Job.Problems = job.Problems
	}
	return observations
}
