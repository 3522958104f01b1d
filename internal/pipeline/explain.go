package pipeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/report"
)

// ExplainOptions are the options of Explain.
type ExplainOptions struct {
	InputOptions
	Outputs Outputs
	// Test is a test's name or a substring of it. Empty selects every failure.
	Test string
}

// Explain shows how the selected failures got their verdicts.
func (p *Pipeline) Explain(ctx context.Context, o ExplainOptions) ([]analyze.Explanation, error) {
	if err := p.checkInputOutputs(o.Outputs, o.InputOptions); err != nil {
		return nil, err
	}
	in, err := p.LoadInput(ctx, o.InputOptions)
	if err != nil {
		return nil, err
	}
	explanations := analyze.Explain(in, o.Test)
	switch {
	case len(explanations) == 0 && o.Test == "":
		return nil, errors.New("found no failure to explain; `flakesift classify` gives the verdict on the job")
	case len(explanations) == 0:
		return nil, fmt.Errorf("no failed test matches --test=%q; `flakesift classify` lists the failures", o.Test)
	}
	return p.write(o.Outputs, explanations, report.NewExplanationsView)
}
