package history

import (
	"cmp"
	_ "embed"
	"encoding/json/v2"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
)

//go:embed parameters.json
var defaultParameters []byte

// Parameters is the model: a multinomial logistic regression over Features.
type Parameters struct {
	// Change is for PRs, feature branches and jobs that name no branch.
	Change Regression `json:"change"`
	// BaseBranch has no broken class, since a lasting failure there is a regression.
	BaseBranch Regression `json:"base_branch"`
}

// Regression holds the parameters for one kind of run.
type Regression struct {
	// Thresholds are the probabilities at which each verdict is given.
	Thresholds Probabilities `json:"thresholds"`
	// Weights is keyed by Feature.Name. A missing feature has weights of 0.
	Weights map[string]Weight `json:"weights"`
}

// Weight is a feature's coefficients in the log-odds of two classes against a flake.
type Weight struct {
	Regression float64 `json:"regression,omitzero"`
	Broken     float64 `json:"broken,omitzero"`
}

// DefaultParameters returns the parameters that are built in. The caller must not modify them.
var DefaultParameters = sync.OnceValue(func() *Parameters {
	var parameters Parameters
	if err := json.Unmarshal(defaultParameters, &parameters, json.RejectUnknownMembers(true)); err != nil {
		panic(fmt.Sprintf("history: embedded parameters.json is invalid: %v", err))
	}
	return &parameters
})

func (p *Parameters) getRegression(onBaseBranch bool) *Regression {
	if onBaseBranch {
		return &p.BaseBranch
	}
	return &p.Change
}

// Input is all that the model reads of one failure.
type Input struct {
	OnBaseBranch bool
	Features     FeatureVector
	Vetoes       []Veto
}

// Predict returns the probabilities of the three classes.
func (p *Parameters) Predict(input *Input) Probabilities {
	weights := p.getRegression(input.OnBaseBranch).Weights
	var logOdds Weight
	for i, value := range input.Features {
		if value != 0 {
			weight := weights[Features[i].Name]
			logOdds.Regression += value * weight.Regression
			logOdds.Broken += value * weight.Broken
		}
	}
	return Softmax(logOdds, input.OnBaseBranch)
}

// Softmax converts log-odds against a flake to probabilities.
func Softmax(logOdds Weight, onBaseBranch bool) Probabilities {
	if onBaseBranch {
		logOdds.Broken = math.Inf(-1)
	}
	largest := max(0, logOdds.Regression, logOdds.Broken)
	flake, regression, broken := math.Exp(-largest), math.Exp(logOdds.Regression-largest), math.Exp(logOdds.Broken-largest)
	total := flake + regression + broken
	return Probabilities{flake / total, regression / total, broken / total}
}

// GetVerdict returns the verdict whose probability reaches its threshold and
// that has no veto, or ci.Unknown.
func (p *Parameters) GetVerdict(input *Input, probabilities Probabilities) ci.Verdict {
	thresholds := p.getRegression(input.OnBaseBranch).Thresholds
	verdict := ci.Unknown
	switch {
	case probabilities.Flake >= thresholds.Flake:
		verdict = ci.Flake
	case probabilities.Regression >= thresholds.Regression:
		verdict = ci.Regression
	case !input.OnBaseBranch && probabilities.Broken >= thresholds.Broken:
		verdict = ci.Broken
	}
	if input.findVeto(verdict) != nil {
		return ci.Unknown
	}
	return verdict
}

func (input *Input) findVeto(verdict ci.Verdict) *Veto {
	if i := slices.IndexFunc(input.Vetoes, func(veto Veto) bool { return veto.Verdict == verdict }); i >= 0 {
		return &input.Vetoes[i]
	}
	return nil
}

// Explain lists the features that have a value and a weight, by descending influence.
func (p *Parameters) Explain(input *Input) []Contribution {
	contributions := []Contribution{}
	for i, value := range input.Features {
		feature := &Features[i]
		if weight := p.getRegression(input.OnBaseBranch).Weights[feature.Name]; value != 0 && weight != (Weight{}) {
			contributions = append(contributions, Contribution{feature.Name, feature.Description, Round(value), weight.Regression, weight.Broken})
		}
	}
	getInfluence := func(c Contribution) float64 {
		return c.Value * max(math.Abs(c.RegressionWeight), math.Abs(c.BrokenWeight))
	}
	slices.SortStableFunc(contributions, func(a, b Contribution) int { return cmp.Compare(getInfluence(b), getInfluence(a)) })
	return contributions
}
