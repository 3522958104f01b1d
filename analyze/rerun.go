package analyze

import (
	"fmt"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// CheckRerun returns nil if a rerun is expected to pass: every failure is a
// flake and no results are missing. Otherwise the error gives the reason.
func CheckRerun(report *Report) error {
	for i := range report.Jobs {
		if problem := findLostResults(report.Jobs[i].Problems); problem != nil && !report.Jobs[i].AllowFailure {
			return fmt.Errorf("results are missing from %s", problem.File)
		}
	}
	if report.Verdict != ci.Flake {
		return fmt.Errorf("the verdict is %s, and only a run whose every failure is a flake is rerun", report.Verdict)
	}
	return nil
}

// CheckAttemptLimit returns an error if nextAttempt exceeds limit.
func CheckAttemptLimit(nextAttempt, limit int) error {
	if nextAttempt > limit {
		return fmt.Errorf("this was attempt %d, and the limit is %d", nextAttempt-1, limit)
	}
	return nil
}

// ConfirmsFlakes reports whether rerun proves that the failures of an earlier
// job were flakes: it passed, it tested the same code, and it skipped none of
// failedTests. displayName maps a test's name to the form that failedTests has.
func ConfirmsFlakes(failed *ci.Job, failedTests []string, rerun *Report, displayName func(string) string) bool {
	skipsFailedTest := func(test ci.Test) bool {
		return test.Outcome == ci.Skipped && slices.Contains(failedTests, displayName(test.Name))
	}
	return rerun.Verdict == ci.Pass && !slices.ContainsFunc(rerun.Jobs, func(job Job) bool {
		return !history.SameCode(failed, &job.Job) || slices.ContainsFunc(job.Results, skipsFailedTest)
	})
}
