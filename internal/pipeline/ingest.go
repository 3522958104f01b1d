package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/pipeline/ingest"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/format"
)

// IngestOptions are the options of Ingest.
type IngestOptions struct {
	Project ProjectOptions
	Source  SourceOptions
	// Since makes a URL stand for every run of its workflow or job since then.
	Since TimeSpec
	// MaxRequests limits the requests to GitHub's API. 0 is no limit.
	MaxRequests uint
}

// Ingest stores the sources' jobs in the history, green ones too. The statistics
// are valid even with an error.
func (p *Pipeline) Ingest(ctx context.Context, o IngestOptions) (ingest.Stats, error) {
	var ingester ingest.Ingester
	switch {
	case len(o.Source.Refs) == 0:
		return ingester.Stats, errors.New("missing SOURCE: expected job directories, or the URL of a run or workflow")
	case len(o.Source.listRemoteRefs()) == 0 && !o.Since.IsZero():
		return ingester.Stats, errors.New("--since requires the URL of a workflow or job; files are ingested whatever their age")
	}
	project, err := p.loadProject(o.Project)
	if err != nil {
		return ingester.Stats, err
	}
	localSources, err := p.resolveSources(ctx, o.Source.withRefs(o.Source.listLocalRefs()...), project.config.Fetch, true)
	if err != nil {
		return ingester.Stats, err
	}
	if err := checkSingleRun(ctx, localSources, o.Source); err != nil {
		return ingester.Stats, err
	}
	var budget *httpclient.Budget
	if o.MaxRequests > 0 {
		budget = httpclient.NewBudget(int(o.MaxRequests))
	}
	cfg, err := o.Source.mergeFetchConfig(project.config.Fetch)
	if err != nil {
		return ingester.Stats, err
	}
	err = p.withHistory(ctx, store.Open, o.Project.getHistoryDSN(), func(db *store.Store) error {
		ingester = ingest.Ingester{Reader: p.newRunReader(project, cfg, budget), Store: db, RemoveDownloads: p.clearTempDir}
		ingester.FactOverrides = o.Source.Facts
		errs := []error{ingester.IngestLocal(ctx, localSources)}
		for _, ref := range o.Source.listRemoteRefs() {
			switch {
			case ingester.Stats.Stopped || ctx.Err() != nil:
			case o.Since.IsZero():
				errs = append(errs, ingester.IngestRun(ctx, ref))
			default:
				errs = append(errs, ingester.Backfill(ctx, ref, o.Since.Before(p.Now())))
			}
		}
		return errors.Join(append(errs, p.printIngestStats(ingester.Stats, store.DisplayName(o.Project.getHistoryDSN())))...)
	})
	return ingester.Stats, err
}

func (p *Pipeline) printIngestStats(stats ingest.Stats, historyName string) error {
	lines := []string{"Added " + format.Count(stats.AddedJobs, "job") + " to " + historyName + "."}
	addCount := func(count int, noun, template string) {
		if count > 0 {
			lines = append(lines, fmt.Sprintf(template, format.Count(count, noun)))
		}
	}
	addCount(stats.DuplicateJobs, "job", "It already held %s.")
	addCount(stats.SkippedRuns, "run", "Skipped %s fetched before.")
	addCount(stats.EmptyJobs, "job", "Left out %s with no results and no sign of having run.")
	addCount(stats.IncompleteRuns, "run", "Could not read %s whole; the next ingest tries again.")
	if stats.Stopped {
		lines = append(lines, "Stopped with no requests left; the next ingest resumes from here.")
	}
	if stats.Stopped && stats.AddedJobs+stats.DuplicateJobs+stats.EmptyJobs+stats.IncompleteRuns == 0 {
		p.Log.Warn("the requests ran out before any run was fetched; raise --max-requests, or shorten --since")
	}
	return p.print(report.NewMessageView(lines...))
}
