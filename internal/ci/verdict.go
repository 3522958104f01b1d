package ci

import (
	"cmp"
	"slices"
)

// Verdict says whether a rerun will fix a failure, a job or a run.
type Verdict string

// The verdicts.
const (
	Regression Verdict = "regression" // this change broke it
	Unknown    Verdict = "unknown"    // not enough to say
	Broken     Verdict = "broken"     // it fails the same way without this change
	Flake      Verdict = "flake"      // a rerun should pass
	Pass       Verdict = "passed"     // jobs and runs only
)

// Compare orders verdicts from the least to the most severe.
func (v Verdict) Compare(other Verdict) int {
	order := []Verdict{Pass, Flake, Broken, Unknown, Regression}
	return cmp.Compare(slices.Index(order, v), slices.Index(order, other))
}

// MaxSeverity returns the verdict that a whole takes from these two parts.
func (v Verdict) MaxSeverity(other Verdict) Verdict {
	if v.Compare(other) < 0 {
		return other
	}
	return v
}

// Confidence says how a verdict was reached.
type Confidence string

// The confidences.
const (
	Confirmed Confidence = "confirmed" // a rerun of the same code, or a person, settled it
	Likely    Confidence = "likely"
)

// Basis names the kind of evidence that gave a verdict.
type Basis string

// The bases.
const (
	ByRerun               Basis = "rerun"
	ByMark                Basis = "mark"
	ByBaseBranch          Basis = "failing-elsewhere"
	ByAttempts            Basis = "repeated-attempts"
	ByRegressionSignature Basis = "regression-signature"
	ByFlakeSignature      Basis = "flake-signature"
	ByKnownFlake          Basis = "known-flake"
	ByIncident            Basis = "incident"
	ByCleanRecord         Basis = "clean-record"
	ByNothing             Basis = "undecided"
)

// Decision is a verdict on one failure, with its basis and reason.
type Decision struct {
	Verdict    Verdict    `json:"verdict"`
	Confidence Confidence `json:"confidence"`
	Basis      Basis      `json:"basis"`
	// Reason is one sentence, with counts or with a file and line.
	Reason string `json:"reason"`
	// Issue links to where the failure is tracked.
	Issue string `json:"issue,omitempty"`
	// LastGood and FirstBad are commits of the base branch around a break.
	LastGood string `json:"last_good,omitempty"`
	FirstBad string `json:"first_bad,omitempty"`
}
