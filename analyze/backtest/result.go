package backtest

import (
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// Result is how the verdicts of a period turned out. Its lists are never nil.
type Result struct {
	Schema int `json:"schema"`
	// Period runs from the first replayed job's start to the last one's.
	Period ci.Window `json:"period,omitzero"`
	Runs   int       `json:"runs"`
	Score
	// Steps are in the order in which they are tried, and Rules busiest first.
	// Only those that gave a verdict are listed.
	Steps []Step `json:"steps"`
	Rules []Rule `json:"rules"`
	// Calibration compares the model's flake probability with the outcomes, in ascending order.
	Calibration []CalibrationBin `json:"calibration"`
	// Mistakes are the failures that were excused and then lasted, newest first.
	Mistakes []Case `json:"mistakes"`
	// Draft is set when two sets of rules were compared.
	Draft *Draft `json:"draft,omitempty"`
}

// Score counts verdicts against what happened next. Flakes and Lasting leave
// out the failures whose outcome was unclear.
type Score struct {
	Failures int `json:"failures"`
	// Of the Flakes, Caught were called flake and Blamed regression or broken.
	Flakes int `json:"flakes"`
	Caught int `json:"caught"`
	Blamed int `json:"blamed"`
	// Of the Lasting, Excused were called flake and Named regression or broken.
	Lasting int `json:"lasting"`
	Excused int `json:"excused"`
	Named   int `json:"named"`
	// CalledFlake counts every verdict of flake, and FailedAgain those after
	// which the test's next execution failed too.
	CalledFlake int `json:"called_flake"`
	FailedAgain int `json:"failed_again"`
}

// CalibrationBin holds the failures with a known outcome whose flake
// probability was at least From and below To.
type CalibrationBin struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// MeanProbability is the share of flakes that the model predicted.
	MeanProbability float64 `json:"mean_probability"`
	FailureCount    int     `json:"failure_count"`
	FlakeCount      int     `json:"flake_count"`
}

// Step is the score of the verdicts that one step gave.
type Step struct {
	Basis ci.Basis `json:"basis"`
	Score
}

// Rule is the score of the verdicts that one rule gave.
type Rule struct {
	Rule string `json:"rule"`
	Score
}

// Case is one replayed failure.
type Case struct {
	Job     string    `json:"job"`
	Run     string    `json:"run,omitempty"`
	Started time.Time `json:"started"`
	URL     string    `json:"url,omitempty"`
	// Test is empty for a job's own failure.
	Test     string `json:"test"`
	Headline string `json:"headline"`
	ci.Decision
	Rules   []string        `json:"rules"`
	Outcome history.Outcome `json:"sequel"`
}

// Draft is what new rules would have changed. The rest of the Result is with them.
type Draft struct {
	Before Score `json:"before"`
	// Changes are newest first.
	Changes []Change `json:"changes"`
	// Untried are new rules that match only logs, events or containers, which history does not keep.
	Untried []string `json:"untried"`
}

// Change is a failure that new rules give another verdict.
type Change struct {
	Case
	Was ci.Verdict `json:"was"`
}

func (s *Score) add(verdict ci.Verdict, outcome history.Outcome, failedAgain bool) {
	asFlake, asBreak := 0, 0
	switch verdict {
	case ci.Flake:
		asFlake = 1
	case ci.Regression, ci.Broken:
		asBreak = 1
	}
	s.Failures++
	s.CalledFlake += asFlake
	if failedAgain {
		s.FailedAgain += asFlake
	}
	switch outcome {
	case history.Recovered:
		s.Flakes, s.Caught, s.Blamed = s.Flakes+1, s.Caught+asFlake, s.Blamed+asBreak
	case history.Persisted:
		s.Lasting, s.Excused, s.Named = s.Lasting+1, s.Excused+asFlake, s.Named+asBreak
	}
}
