package history_test

import (
	"maps"
	"math"
	"testing"

	"github.com/flakesift/flakesift/analyze/history"
)

func TestDefaultParametersObeyFeatureConstraints(t *testing.T) {
	isAllowed := func(sign history.Sign, weight float64) bool {
		return weight == 0 || sign == history.AnySign || sign == history.Positive && weight > 0 || sign == history.Negative && weight < 0
	}
	parameters := history.DefaultParameters()
	change, baseBranch := maps.Clone(parameters.Change.Weights), maps.Clone(parameters.BaseBranch.Weights)
	for _, f := range history.Features {
		if !isAllowed(f.Regression, change[f.Name].Regression) || !isAllowed(f.Broken, change[f.Name].Broken) || !isAllowed(f.OnBaseBranch, baseBranch[f.Name].Regression) {
			t.Errorf("weights of %s violate its constraints: %v, %v", f.Name, change[f.Name], baseBranch[f.Name])
		}
		delete(change, f.Name)
		delete(baseBranch, f.Name)
	}
	if len(change)+len(baseBranch) > 0 {
		t.Errorf("parameters.json has weights for unknown features: %v, %v", change, baseBranch)
	}
}

func TestExplainSumsToPrediction(t *testing.T) {
	var s scenario
	s.addRuns(intermittent + "t")
	assessment := s.assess(s.addRuns("t", onPR(1)))
	var logOdds history.Weight
	for _, c := range history.DefaultParameters().Explain(&assessment.Input) {
		logOdds.Regression += c.Value * c.RegressionWeight
		logOdds.Broken += c.Value * c.BrokenWeight
	}
	got, expected := history.Softmax(logOdds, false), assessment.Probabilities
	if math.Abs(got.Flake-expected.Flake)+math.Abs(got.Broken-expected.Broken) > 0.01 {
		t.Errorf("the listed features give %+v, expected %+v", got, *expected)
	}
}
