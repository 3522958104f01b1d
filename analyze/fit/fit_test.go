package fit_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/analyze/fit"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
	"github.com/flakesift/flakesift/rules"
)

// heldOutSeed is not among the seeds that the built-in parameters are fitted to.
const heldOutSeed = 1000

func simulate(project synthetic.Project, seed uint64) fit.Dataset {
	simulation := synthetic.Simulate(project, seed)
	return fit.Dataset{Index: history.NewIndex(simulation.Past), Labels: simulation.Truths}
}

// TestPredictOnSimulatedProjects guards the accuracy of the built-in parameters, with each incident weighing 1.
func TestPredictOnSimulatedProjects(t *testing.T) {
	for _, project := range synthetic.Projects() {
		t.Run(project.Name, func(t *testing.T) {
			var predictions []fit.Prediction
			for seed := range uint64(2) {
				predictions = append(predictions, simulate(project, heldOutSeed+seed).Predict(ci.Window{}, rules.NewSet(nil, nil))...)
			}
			for _, bound := range []struct {
				label, verdict ci.Verdict
				low, high      float64
			}{
				{ci.Flake, ci.Flake, 0.6, 1},
				{ci.Flake, ci.Regression, 0, 0.03},
				{ci.Regression, ci.Flake, 0, 0.01},
				{ci.Regression, ci.Regression, 0.6, 1},
				{ci.Broken, ci.Flake, 0, 0.01},
				{ci.Broken, ci.Broken, 0.55, 1},
			} {
				share := fit.ComputeShare(predictions, bound.label, bound.verdict)
				t.Logf("%s called %s: %+v", bound.label, bound.verdict, share)
				if share.Total == 0 || share.ByIncident < bound.low || share.ByIncident > bound.high {
					t.Errorf("%s called %s in %.1f%% of %.0f incidents, expected %v to %v", bound.label, bound.verdict, 100*share.ByIncident, share.IncidentCount, bound.low, bound.high)
				}
			}
		})
	}
}

func newExample(feature string, label ci.Verdict, weight float64) fit.Example {
	example := fit.Example{Label: label, Weight: weight}
	example.Features[0] = 1
	example.Features[slices.IndexFunc(history.Features[:], func(f history.Feature) bool { return f.Name == feature })] = 1
	return example
}

func TestFitRecoversFrequencies(t *testing.T) {
	examples := []fit.Example{
		newExample("intercept", ci.Flake, 800), newExample("intercept", ci.Regression, 100), newExample("intercept", ci.Broken, 100),
		newExample("own_streak", ci.Flake, 100), newExample("own_streak", ci.Regression, 700), newExample("own_streak", ci.Broken, 200),
	}
	parameters := fit.Fit(examples, history.DefaultParameters(), fit.DefaultPenalty)
	for i, expected := range map[int]history.Probabilities{0: {Flake: 0.8, Regression: 0.1}, 3: {Flake: 0.1, Regression: 0.7}} {
		if got := parameters.Predict(&examples[i].Input); math.Abs(got.Flake-expected.Flake) > 0.01 || math.Abs(got.Regression-expected.Regression) > 0.01 {
			t.Errorf("example %d: got %+v, expected %+v", i, got, expected)
		}
	}
	if len(parameters.BaseBranch.Weights) != len(history.DefaultParameters().BaseBranch.Weights) {
		t.Error("the base branch's weights changed, though it has no example")
	}
}

func TestFitObeysSignConstraints(t *testing.T) {
	// The data say that a changed test file indicates a flake, which the model must not learn.
	parameters := fit.Fit([]fit.Example{
		newExample("intercept", ci.Flake, 50), newExample("intercept", ci.Regression, 50), newExample("changed_test_file", ci.Flake, 100),
	}, history.DefaultParameters(), fit.DefaultPenalty)
	if weight := parameters.Change.Weights["changed_test_file"]; weight.Regression != 0 {
		t.Errorf("got weight %v, expected 0", weight)
	}
}

func TestLabelByHindsightMostlyAgreesWithTruth(t *testing.T) {
	truth := simulate(synthetic.Projects()[0], heldOutSeed)
	labelled, agreeing := map[ci.Verdict]int{}, map[ci.Verdict]int{}
	for failure, label := range fit.LabelByHindsight(truth.Index).Labels {
		if labelled[label]++; truth.Labels[failure] == label {
			agreeing[label]++
		}
	}
	for _, label := range []ci.Verdict{ci.Flake, ci.Regression, ci.Broken} {
		t.Logf("%s: %d of %d", label, agreeing[label], labelled[label])
		if 2*agreeing[label] <= labelled[label] {
			t.Errorf("%d of %d labels %q are right, expected most", agreeing[label], labelled[label], label)
		}
	}
}

func TestApplyLabels(t *testing.T) {
	test := ci.TestID{Class: "e2e", Name: "test_pay"}
	index := history.NewIndex(&ci.Past{Observations: []*ci.Observation{{Job: ci.Job{Name: "e2e", Run: "1"}, Failures: []ci.ObservedFailure{{Test: test}}}}})
	for _, c := range []struct {
		name, run     string
		verdict       ci.Verdict
		expectedError string
	}{
		{"valid", "1", ci.Flake, ""},
		{"unknown run", "2", ci.Flake, `label 1 matches no stored failure: job="e2e" run="2"`},
		{"invalid verdict", "1", ci.Unknown, `label 1 has verdict="unknown"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, err := fit.ApplyLabels(index, []fit.Label{{Job: "e2e", Run: c.run, Class: test.Class, Test: test.Name, Verdict: c.verdict}})
			if c.expectedError == "" && (err != nil || d.Labels[&index.Runs()[0].Failures[0]] != c.verdict) ||
				c.expectedError != "" && (err == nil || !strings.HasPrefix(err.Error(), c.expectedError)) {
				t.Errorf("got %v, %v; expected error %q", d.Labels, err, c.expectedError)
			}
		})
	}
}
