package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

// maxSuggestedRules is as many rules as anyone reviews at once.
const maxSuggestedRules = 20

// ErrNothingToDraft is wrapped by the errors of SuggestRules that are not about its input.
var ErrNothingToDraft = errors.New("no rule was drafted")

// SuggestOptions are the options of SuggestRules.
type SuggestOptions struct {
	Input InputOptions
	// Test is a test's name or a part of one. Without it, the unknown failures get a rule.
	Test    string
	Verdict rules.Verdict
}

// SuggestRules prints a rule file with a draft for each selected failure, which is
// generalised from that failure's earlier occurrences in history.
func (p *Pipeline) SuggestRules(ctx context.Context, o SuggestOptions) error {
	if !slices.Contains([]rules.Verdict{rules.Flake, rules.Regression, rules.Note}, o.Verdict) {
		return fmt.Errorf("--verdict is %q: expected flake, regression or note", o.Verdict)
	}
	in, err := p.LoadInput(ctx, o.Input)
	if err != nil {
		return err
	}
	failures := selectDraftFailures(analyze.Classify(in), o.Test)
	switch {
	case len(failures) == 0 && o.Test != "":
		return fmt.Errorf("%w: no failure matches --test=%q; `flakesift classify` lists the failures", ErrNothingToDraft, o.Test)
	case len(failures) == 0:
		return fmt.Errorf("%w: no failure is unknown; --test selects one of any verdict", ErrNothingToDraft)
	case len(failures) > maxSuggestedRules:
		p.Log.Warnf("drafting for the first %d of %d failures; select others with --test", maxSuggestedRules, len(failures))
		failures = failures[:maxSuggestedRules]
	}
	causes := make([][]rules.Failure, len(failures))
	for i, failure := range failures {
		causes[i] = append([]rules.Failure{failure}, findStoredOccurrences(in.Past, failure)...)
	}
	draft, err := author.Draft(author.DraftOptions{Verdict: o.Verdict, Now: p.Now(), Redact: p.Redactor.Text}, causes...)
	if errors.Is(err, author.ErrNothingToMatch) {
		return fmt.Errorf("%w: %w", ErrNothingToDraft, err)
	}
	if err == nil {
		_, err = p.Stdout.Write(draft)
	}
	return err
}

// selectDraftFailures prefers the failures whose name is test to those that only contain it.
func selectDraftFailures(r *analyze.Report, test string) []rules.Failure {
	var exact, partial []rules.Failure
	for _, job := range r.Jobs {
		for _, f := range job.Failures {
			switch failure := (rules.Failure{Test: f.Test, Text: f.Message}); {
			case test != "" && f.Test == test:
				exact = append(exact, failure)
			case test != "" && strings.Contains(f.Test, test), test == "" && f.Verdict == ci.Unknown:
				partial = append(partial, failure)
			}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return partial
}

// findStoredOccurrences returns the same test's similar failures in past, which may be nil, newest first.
func findStoredOccurrences(past *ci.Past, failure rules.Failure) []rules.Failure {
	if past == nil {
		return nil
	}
	var occurrences []rules.Failure
	target := fingerprint.Compute(failure.Text)
	for _, o := range slices.Backward(past.Observations) {
		for _, f := range o.Failures {
			if f.Test.Name == failure.Test && target.IsNear(new(fingerprint.Compute(f.Excerpt))) {
				occurrences = append(occurrences, rules.Failure{Test: failure.Test, Text: f.Excerpt})
			}
		}
	}
	return occurrences
}
