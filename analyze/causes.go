package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// CauseKey is what GroupCauses compares of a failure.
type CauseKey struct {
	// Rule, if set, is the cause, whatever the fingerprint.
	Rule        string
	Fingerprint *fingerprint.Fingerprint
	// Fallback groups the failures that have neither a rule nor a stated cause.
	Fallback string
}

// GroupCauses returns a cause number for each failure, counting from 0 in order of first appearance.
func GroupCauses(keys []CauseKey) []int {
	fingerprints := slices.Repeat([]*fingerprint.Fingerprint{{}}, len(keys))
	for i := range keys {
		if keys[i].Rule == "" {
			fingerprints[i] = keys[i].Fingerprint
		}
	}
	type identity struct {
		rule, fallback string
		cluster        int
	}
	causes, numbers := fingerprint.Group(fingerprints), map[identity]int{}
	for i, key := range keys {
		id := identity{cluster: causes[i] + 1}
		if key.Rule != "" {
			id = identity{rule: key.Rule}
		} else if key.Fingerprint.IsEmpty() {
			id = identity{fallback: key.Fallback}
		}
		if _, found := numbers[id]; !found {
			numbers[id] = len(numbers)
		}
		causes[i] = numbers[id]
	}
	return causes
}

// listCauses groups the failures that have one cause, verdict and basis, the most severe first.
func listCauses(report *Report) []Cause {
	var positions []Position
	var keys []CauseKey
	for j := range report.Jobs {
		for i := range report.Jobs[j].Failures {
			if f := &report.Jobs[j].Failures[i]; !report.Jobs[j].AllowFailure {
				key := CauseKey{Fingerprint: &f.fingerprint, Fallback: f.Fingerprint}
				if len(f.Rules) > 0 && (f.Verdict == ci.Flake || f.Diagnosis != nil) {
					key.Rule = f.Rules[0]
				}
				positions, keys = append(positions, Position{j, i}), append(keys, key)
			}
		}
	}
	type identity struct {
		verdict     ci.Verdict
		basis       ci.Basis
		number      int
		stuckReason string
	}
	causes, indexes := []Cause{}, map[identity]int{}
	for i, number := range GroupCauses(keys) {
		_, f := report.At(positions[i])
		id := identity{f.Verdict, f.Basis, number, getStuckReason(f)}
		if _, found := indexes[id]; !found {
			indexes[id], causes = len(causes), append(causes, newCause(f))
		}
		causes[indexes[id]].Failures = append(causes[indexes[id]].Failures, positions[i])
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Or(b.Verdict.Compare(a.Verdict), len(b.Failures)-len(a.Failures)) })
	return causes
}

// getStuckReason tells apart equal timeouts whose objects are stuck for different reasons, where no rule does.
func getStuckReason(f *Failure) string {
	if f.Diagnosis == nil || len(f.Rules) > 0 {
		return ""
	}
	stuck := f.Diagnosis.Chain[len(f.Diagnosis.Chain)-1]
	reason, _, _ := strings.Cut(stuck.Status, ":")
	return stuck.Kind + " " + reason
}

func newCause(f *Failure) Cause {
	cause := Cause{Decision: f.Decision, Fingerprint: f.Fingerprint, Headline: f.Headline, Rules: f.Rules, Needs: f.Needs, Advice: getDefaultAdvice(f)}
	if rule := f.rule; rule != nil {
		cause.Advice, cause.Category, cause.Owner = cmp.Or(rule.Advice, cause.Advice), rule.Category, rule.Owner
	}
	return cause
}

func getDefaultAdvice(f *Failure) string {
	switch {
	case f.Verdict == ci.Regression:
		return "Fix it: a rerun will fail the same way."
	case f.Verdict == ci.Broken:
		return "Do not rerun yet: wait for the base branch to be fixed, then rebase."
	case f.Verdict == ci.Flake:
		return "Rerun the job."
	case slices.Contains(f.Needs, NeedsRerun):
		return "Look at the failure, or rerun once to find out."
	}
	return "Look at the failure: this code has already been rerun."
}

// summarize says whether to rerun or to fix.
func summarize(report *Report) string {
	count, needsRerun := 0, false
	for _, cause := range report.Causes {
		if cause.Verdict == report.Verdict {
			count, needsRerun = count+len(cause.Failures), needsRerun || slices.Contains(cause.Needs, NeedsRerun)
		}
	}
	retriedCount, allowedCount, reason := 0, 0, "No job was found"
	for _, job := range slices.Backward(report.Jobs) {
		if retriedCount += len(job.Retried); !job.AllowFailure {
			reason = cmp.Or(job.Reason, reason)
		} else if job.Verdict != ci.Pass {
			allowedCount++
		}
	}
	switch unexplained := english.Plural(count, "failure is", "failures are") + " unexplained. Look at " + english.PluralWord(count, "it", "them"); {
	case report.Verdict == ci.Regression:
		return english.Plural(count, "failure looks", "failures look") + " like this change. A rerun will not fix " + english.PluralWord(count, "it.", "them.")
	case report.Verdict == ci.Broken:
		return english.Plural(count, "failure happens", "failures happen") + " without this change too. A rerun will not help; wait or rebase."
	case report.Verdict == ci.Flake:
		return english.PluralWord(count, "The failure is a flake.", fmt.Sprintf("All %d failures are flakes.", count)) + " A rerun should pass."
	case report.Verdict == ci.Unknown && needsRerun:
		return unexplained + ", or rerun once to find out."
	case report.Verdict == ci.Unknown && count > 0:
		return unexplained + ": this code has already been rerun."
	case report.Verdict == ci.Unknown:
		return "There is not enough to say. " + reason + "."
	case allowedCount > 0:
		return "Everything passed, except " + english.Plural(allowedCount, "job that is", "jobs that are") + " allowed to fail."
	case retriedCount > 0:
		return "Everything passed, " + english.Plural(retriedCount, "test", "tests") + " only on a retry."
	}
	return "Everything passed."
}
