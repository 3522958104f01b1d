package pipeline

import (
	"context"
	"fmt"

	"github.com/flakesift/flakesift/internal/fetch"
)

// FetchOptions are the options of Fetch.
type FetchOptions struct {
	Project   ProjectOptions
	Source    SourceOptions
	OutputDir string
	// IncludeGreen also saves the test results of a GitHub run's green jobs.
	IncludeGreen bool
}

// Fetch saves each remote job in a directory below OutputDir, and prints the directories.
func (p *Pipeline) Fetch(ctx context.Context, o FetchOptions) ([]fetch.Saved, error) {
	if paths := o.Source.listLocalRefs(); len(paths) > 0 {
		return nil, fmt.Errorf("SOURCE %s is not a URL: classify reads local files directly", paths[0])
	}
	cfg, err := o.Project.loadConfig()
	if err != nil {
		return nil, err
	}
	sources, err := p.resolveSources(ctx, o.Source, cfg.Fetch, o.IncludeGreen)
	if err != nil {
		return nil, err
	}
	saved, err := fetch.Save(ctx, sources, o.OutputDir)
	if err != nil {
		return nil, err
	}
	if len(saved) == 0 {
		p.Log.Warn("there are no jobs to save")
	}
	for _, job := range saved {
		for _, problem := range job.Job.Problems {
			p.Log.Warnf("%s: %s: %s", job.Job.Name, problem.File, problem.Message)
		}
		if _, err := fmt.Fprintln(p.Stdout, job.Dir); err != nil {
			return saved, err
		}
	}
	return saved, nil
}
