package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/report/nightly"
)

// runNightly is the only writer of history. It ingests, prunes and reports, each
// even if the previous one failed.
func (a *action) runNightly(ctx context.Context) error {
	if a.history == pipeline.NoHistory {
		return errors.New("the input history is none, but the mode nightly needs one: leave it empty, or give a postgres:// URL")
	}
	// Continuing without the saved history would replace it with a shorter one.
	if _, err := a.restoreHistory(ctx); err != nil {
		return fmt.Errorf("restoring the saved history: %w", err)
	}
	a.project.History = cmp.Or(a.history, a.getSavedHistoryPath())
	if len(a.sources) == 0 {
		a.sources = []string{a.event.Home}
	}
	_, err := a.pipeline.Ingest(ctx, pipeline.IngestOptions{
		Project: a.project, Source: pipeline.SourceOptions{Refs: a.sources}, Since: a.backfill, MaxRequests: uint(a.maxRequests),
	})
	errs := []error{err, a.pipeline.PruneHistory(ctx, pipeline.PruneOptions{Project: a.project, Keep: a.keep, Repo: a.event.Repo})}
	if _, err := os.Stat(a.getSavedHistoryPath()); err == nil && a.history == "" && !a.isDryRun {
		errs = append(errs, a.step.SetOutput("save", "true"))
	}
	options := pipeline.ReportOptions{
		Project: a.project, Outputs: a.newOutputs("json", "junit", "markdown", "html"),
		Since: a.since, Repo: a.event.Repo, GroupBy: a.groupBy, Issue: a.issue, ExtraMarks: a.listMarks,
	}
	if a.issue {
		options.Tracking.Causes, options.Tracking.DryRun = a.causeIssues, a.isDryRun
	}
	if options.CodeownersPath, err = a.fetchCodeowners(ctx); err != nil {
		a.step.Warn("The report names no owners: " + err.Error())
	}
	result, err := a.pipeline.Report(ctx, options)
	if result != nil {
		errs = append(errs, a.step.WriteSummary(nightly.NewView(result, nightly.ViewOptions{GroupByOwner: a.groupBy != ""})))
	}
	return errors.Join(append(errs, err, a.setPathOutputs(options.Outputs))...)
}
