package pipeline

import (
	"context"
	"fmt"

	"github.com/flakesift/flakesift/analyze/compare"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/report"
)

// CompareOptions are the options of Compare.
type CompareOptions struct {
	Project ProjectOptions
	// Refs are two sources, the earlier first, or one that holds several attempts of a run.
	Refs    []string
	Outputs Outputs
}

// Compare reports what changed between two runs or attempts.
func (p *Pipeline) Compare(ctx context.Context, o CompareOptions) (*compare.Comparison, error) {
	if len(o.Refs) != 1 && len(o.Refs) != 2 {
		return nil, fmt.Errorf("got %d sources: expected two sources to compare, the earlier first, or the URL of a run that was rerun", len(o.Refs))
	}
	if err := p.checkOutputs(o.Outputs, o.Project, o.Refs...); err != nil {
		return nil, err
	}
	project, err := p.loadProject(o.Project)
	if err != nil {
		return nil, err
	}
	result, err := p.compareSources(ctx, project, o.Refs)
	if err != nil {
		return nil, err
	}
	return p.write(o.Outputs, result, report.NewComparisonView)
}

func (p *Pipeline) compareSources(ctx context.Context, project *project, refs []string) (_ *compare.Comparison, err error) {
	sides := make([][]*ci.Observation, len(refs))
	for i, ref := range refs {
		if len(refs) == 1 && fetch.IsRemote(ref) {
			reader := p.newRunReader(project, project.config.Fetch, nil)
			sides[i], err = reader.ReadLastAttempts(ctx, ref)
		} else {
			sides[i], err = p.readObservations(ctx, project, SourceOptions{Refs: []string{ref}, ignoreEnvironment: true}, true)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(sides) == 2 {
		return compare.Jobs(sides[0], sides[1]), nil
	}
	result, err := compare.LastAttempt(sides[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", httpclient.SanitizeURL(refs[0]), err)
	}
	return result, nil
}
