package pipeline

import (
	"context"
	"errors"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/report/github"
)

// validatePublishOptions refuses combinations in which an option has no effect.
func validatePublishOptions(o github.Options) error {
	switch {
	case o.Wait && !o.Rerun:
		return errors.New("--wait follows a rerun: add --rerun")
	case o.Labels && !o.Comment:
		return errors.New("--labels reads the other workflows' verdicts from their comments: add --comment")
	case o.DryRun && !o.Comment && !o.Rerun && !o.CheckRun:
		return errors.New("--dry-run has nothing to plan: add --comment, --rerun or --check-run")
	}
	return nil
}

// publish returns the final report, which with Publish.Wait is that of the last rerun.
func (p *Pipeline) publish(ctx context.Context, project *project, o ClassifyOptions, result *analyze.Report) (*analyze.Report, error) {
	publisher := github.Publisher{
		Options: o.Publish, Config: project.config.Publish, Sources: o.Source.Refs, Reproduce: p.newReproduceCommand(o.Source.Refs),
		Getenv: p.Getenv, Stderr: p.Stderr, Log: p.Log, Redactor: p.Redactor, Sleep: httpclient.Sleep,
		Again: func(ctx context.Context, ref string) (*analyze.Report, error) {
			// Source.Facts describe the earlier attempt.
			rerun := o.InputOptions
			rerun.Source = SourceOptions{Refs: []string{ref}, Fetch: o.Source.Fetch}
			return p.classifyInput(ctx, project, rerun)
		},
	}
	return publisher.Publish(ctx, result)
}

// newReproduceCommand returns the command that classifies refs, without the credentials in them.
func (p *Pipeline) newReproduceCommand(refs []string) []string {
	words := []string{"flakesift", "classify"}
	for _, ref := range (SourceOptions{Refs: refs}).SanitizeRefs() {
		words = append(words, p.Redactor.Text(ref))
	}
	return words
}
