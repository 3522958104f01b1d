package pipeline

import (
	"cmp"
	"context"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/report"
)

// EvidenceOptions are the options of PrintEvidence.
type EvidenceOptions struct {
	Project ProjectOptions
	Source  SourceOptions
}

// PrintEvidence streams the sources' records to standard output as JSON lines.
func (p *Pipeline) PrintEvidence(ctx context.Context, o EvidenceOptions) error {
	cfg, err := o.Project.loadConfig()
	if err != nil {
		return err
	}
	sources, err := p.resolveSources(ctx, o.Source, cfg.Fetch, true)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	out := report.NewRecordWriter(p.Stdout, p.Redactor)
	for _, source := range sources {
		problems := scan.Records(ctx, source, func(record *ci.Record) {
			if err := out.Write(*record); err != nil {
				cancel(err)
			}
		})
		if err := cmp.Or(out.Flush(), context.Cause(ctx)); err != nil {
			return err
		}
		for _, problem := range problems {
			p.Log.Warnf("%s: %s", problem.File, problem.Message)
		}
	}
	return nil
}
