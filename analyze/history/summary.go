package history

import (
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// Probabilities is the model's estimate for one failure. The three sum to 1.
type Probabilities struct {
	Flake      float64 `json:"flake"`
	Regression float64 `json:"regression"`
	Broken     float64 `json:"broken"`
}

// Summary counts a test's earlier executions in comparable runs.
type Summary struct {
	ExecutionCount int `json:"execution_count"`
	// FailureCount includes failures that passed on a retry, and
	// MatchingFailureCount is those of them that are this failure.
	FailureCount         int `json:"failure_count"`
	MatchingFailureCount int `json:"matching_failure_count"`
	// Occurrences are the latest occurrences of this failure, newest first.
	Occurrences []Occurrence `json:"occurrences"`
}

// Occurrence is a stored failure, as reports show it.
type Occurrence struct {
	Test     string    `json:"test"`
	Job      string    `json:"job"`
	Run      string    `json:"run"`
	Commit   string    `json:"commit"`
	Started  time.Time `json:"started"`
	Headline string    `json:"headline"`
	PR       int       `json:"pr,omitzero"`
	URL      string    `json:"url,omitempty"`
}

// Contribution is one feature's part in an estimate. A class's log-odds against
// a flake are the sum, over all features, of Value times that class's weight.
type Contribution struct {
	Feature     string  `json:"feature"`
	Description string  `json:"description"`
	Value       float64 `json:"value"`
	// RegressionWeight and BrokenWeight are negative where the feature indicates a flake.
	RegressionWeight float64 `json:"regression_weight"`
	BrokenWeight     float64 `json:"broken_weight"`
}

// Veto rules out a verdict, whatever its probability.
type Veto struct {
	Verdict ci.Verdict `json:"verdict"`
	// Reason is a clause without a full stop.
	Reason string `json:"reason"`
}
