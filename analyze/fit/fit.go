// Package fit estimates the parameters of the history model from labelled
// failures. It does no I/O.
package fit

import (
	"math"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// DefaultPenalty is the strength of the L2 regularisation, in units of one incident.
	DefaultPenalty = 0.5
	// interceptPenalty only keeps the intercept finite when a class has no example.
	interceptPenalty = 0.01
	// ratePenaltyFactor offsets the range of a proportion, a third of that of a count's logarithm.
	ratePenaltyFactor = 0.1
	maxSweeps         = 3000
	// tolerance ends the descent once no weight moves further in a sweep.
	tolerance = 1e-4
	// maxStep bounds a Newton step, whose curvature vanishes where classes are separable.
	maxStep = 1.0
)

// Example is a labelled failure.
type Example struct {
	history.Input
	// Label is ci.Flake, ci.Regression or ci.Broken.
	Label ci.Verdict
	// Weight is the example's share of its incident.
	Weight float64
}

// Fit returns the parameters that minimise the weighted, L2-regularised log
// loss under each feature's sign constraints. It keeps the thresholds of
// previous, and its weights for a kind of run that has no example.
func Fit(examples []Example, previous *history.Parameters, penalty float64) *history.Parameters {
	var onChanges, onBaseBranches []*Example
	for i := range examples {
		if examples[i].OnBaseBranch {
			onBaseBranches = append(onBaseBranches, &examples[i])
		} else {
			onChanges = append(onChanges, &examples[i])
		}
	}
	parameters := *previous
	if len(onChanges) > 0 {
		parameters.Change.Weights = fitWeights(onChanges, false, penalty)
	}
	if len(onBaseBranches) > 0 {
		parameters.BaseBranch.Weights = fitWeights(onBaseBranches, true, penalty)
	}
	return &parameters
}

// class is one of the two classes that have weights.
type class int

const (
	regression class = iota
	broken
)

// solver minimises the loss by projected coordinate descent. Features are
// centred, which makes the intercept independent of the other weights.
type solver struct {
	examples []*Example
	// columns holds each feature's centred values, and means what was subtracted.
	columns [len(history.Features)][]float64
	means   history.FeatureVector
	weights [len(history.Features)][2]float64
	// odds holds each example's odds of each class against a flake.
	odds [][2]float64
}

func fitWeights(examples []*Example, onBaseBranch bool, penalty float64) map[string]history.Weight {
	s := newSolver(examples, onBaseBranch)
	for range maxSweeps {
		largestStep := 0.0
		for i, feature := range history.Features {
			signs, strength := [2]history.Sign{feature.Regression, feature.Broken}, penalty
			if onBaseBranch {
				signs = [2]history.Sign{feature.OnBaseBranch, history.Unused}
			}
			if i == 0 {
				strength = interceptPenalty
			} else if strings.HasSuffix(feature.Name, "_rate") {
				strength *= ratePenaltyFactor
			}
			largestStep = max(largestStep, s.step(i, regression, signs[regression], strength), s.step(i, broken, signs[broken], strength))
		}
		if largestStep < tolerance {
			break
		}
	}
	return s.getWeights()
}

func newSolver(examples []*Example, onBaseBranch bool) *solver {
	s := &solver{examples: examples, odds: make([][2]float64, len(examples))}
	totalWeight := 0.0
	for n, example := range examples {
		totalWeight += example.Weight
		if s.odds[n] = [2]float64{1, 1}; onBaseBranch {
			s.odds[n][broken] = 0
		}
	}
	for i := range s.columns {
		for _, example := range examples {
			if i > 0 {
				s.means[i] += example.Weight * example.Features[i] / totalWeight
			}
		}
		for _, example := range examples {
			s.columns[i] = append(s.columns[i], example.Features[i]-s.means[i])
		}
	}
	return s
}

// step takes a Newton step in one weight, and returns its size.
func (s *solver) step(feature int, c class, sign history.Sign, penalty float64) float64 {
	if sign == history.Unused || feature > 0 && s.means[feature] == 0 {
		return 0
	}
	label, weight := [...]ci.Verdict{ci.Regression, ci.Broken}[c], s.weights[feature][c]
	gradient, curvature := penalty*weight, penalty
	for n, value := range s.columns[feature] {
		probability := s.odds[n][c] / (1 + s.odds[n][regression] + s.odds[n][broken])
		residual := probability
		if s.examples[n].Label == label {
			residual--
		}
		gradient += s.examples[n].Weight * value * residual
		curvature += s.examples[n].Weight * value * value * probability * (1 - probability)
	}
	updated := weight - max(-maxStep, min(maxStep, gradient/curvature))
	if sign == history.Positive && updated < 0 || sign == history.Negative && updated > 0 {
		updated = 0
	}
	if updated != weight {
		for n, value := range s.columns[feature] {
			s.odds[n][c] *= math.Exp((updated - weight) * value)
		}
	}
	s.weights[feature][c] = updated
	return math.Abs(updated - weight)
}

// getWeights undoes the centring, and rounds to two decimals.
func (s *solver) getWeights() map[string]history.Weight {
	round := func(value float64) float64 { return math.Round(value*100) / 100 }
	weights, intercept := map[string]history.Weight{}, s.weights[0]
	for i := 1; i < len(s.weights); i++ {
		weight := history.Weight{Regression: round(s.weights[i][regression]), Broken: round(s.weights[i][broken])}
		intercept[regression] -= weight.Regression * s.means[i]
		intercept[broken] -= weight.Broken * s.means[i]
		if weight != (history.Weight{}) {
			weights[history.Features[i].Name] = weight
		}
	}
	weights[history.Features[0].Name] = history.Weight{Regression: round(intercept[regression]), Broken: round(intercept[broken])}
	return weights
}
