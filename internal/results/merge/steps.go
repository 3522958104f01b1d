package merge

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/joblog"
)

// A shorter name, such as "adds", occurs in any log.
const minMentionedNameLength = 6

func containsLocation(s *results.Step, at ci.Location) bool {
	if s.Pod != "" {
		return s.Pod == joblog.GetPodName(at.File)
	}
	return at.File == s.At.File && s.FirstLine <= at.Line && at.Line <= s.LastLine
}

// findFailedSteps returns the steps that the files and the CI system say failed, each once.
func (m *merger) findFailedSteps(tails []joblog.Tail) []results.Step {
	var steps []results.Step
	seen := map[[2]string]*results.Report{}
	for _, report := range m.reports {
		for _, s := range report.Steps {
			// A download of a job's logs has each step twice: alone, and in the whole.
			key := [2]string{s.Step, s.Message}
			if from := seen[key]; from == nil || from == report {
				seen[key], steps = report, append(steps, s)
			}
		}
	}
	if len(steps) == 0 && !m.wasStopped() {
		// No file delimits a failed step, so the end of the job's log stands for it.
		steps = joblog.FindFinalSteps(m.job, tails, m.reports)
	}
	return matchListedSteps(steps, m.job.FailedSteps)
}

// matchListedSteps gives the logs' steps the names that the CI system lists. A step
// that it does not list was ignored, and one that no log shows is added.
func matchListedSteps(steps []results.Step, listed []ci.Step) []results.Step {
	if len(listed) == 0 {
		return steps
	}
	listed, matched := slices.Clone(listed), make([]bool, len(steps))
	for _, same := range []func(ci.Step, *results.Step) bool{hasSameFirstLine, hasSameName, hasSameTime, func(ci.Step, *results.Step) bool { return true }} {
		listed = slices.DeleteFunc(listed, func(known ci.Step) bool {
			for i := range slices.Backward(steps) {
				if !matched[i] && same(known, &steps[i]) {
					matched[i], steps[i].Step = true, known.Name
					return true
				}
			}
			return false
		})
	}
	for i := range steps {
		steps[i].IsIgnored = !matched[i] && steps[i].LastLine > 0
	}
	for _, known := range listed {
		steps = append(steps, results.Step{Step: known.Name, Window: ci.Window{Start: known.Started, End: known.Finished}})
	}
	return steps
}

func hasSameFirstLine(known ci.Step, s *results.Step) bool {
	return known.Line > 0 && known.Line == s.FirstLine
}

func hasSameName(known ci.Step, s *results.Step) bool {
	return known.Name == s.Step || known.Name == s.Pod
}

// hasSameTime allows for the API giving whole seconds.
func hasSameTime(known ci.Step, s *results.Step) bool {
	return ci.Window{Start: known.Started, End: known.Finished}.Widen(0, time.Second).Overlaps(results.WindowEndingAt(s.Window.End, 0))
}

// explainSteps marks the steps that failed because their tests or packages
// did, and reports whether any of those can be what ended the job.
func (m *merger) explainSteps(steps []results.Step) (hasFailedTests bool) {
	// unlocated holds, by file, the failures that are not known to belong to any step.
	unlocated := map[string][]ci.Test{}
	for _, at := range slices.Sorted(maps.Keys(m.failureRecords)) {
		test := m.tests[at]
		if test.Outcome != ci.Failed {
			continue
		}
		if slices.ContainsFunc(m.failureRecords[at], func(s failureRecord) bool { return m.passedAfterLine(s.run.report, s.run.Name, s.line) }) {
			continue
		}
		hasFailedTests = true
		isLocated := false
		for _, seen := range m.failureRecords[at] {
			s, known := m.locateStep(steps, seen.run.report, seen.line)
			isLocated = isLocated || known
			if s != nil && seen.unfinished {
				test.FailureDetail.Message = results.JoinMessages(test.FailureDetail.Message, s.Trailer)
				s.IsAborted = false
			}
		}
		if !isLocated {
			unlocated[test.FailureDetail.At.File] = append(unlocated[test.FailureDetail.At.File], test)
		}
	}
	for _, report := range m.reports {
		for _, o := range report.JobFailures {
			if m.passedAfterLine(report, o.Step, o.At.Line) {
				continue
			}
			hasFailedTests = true
			if _, isLocated := m.locateStep(steps, report, o.At.Line); !isLocated {
				unlocated[report.File] = append(unlocated[report.File], ci.Test{Name: o.Step, FailureDetail: &o.FailureDetail})
			}
		}
	}
	for _, tests := range unlocated {
		if i := slices.IndexFunc(steps, func(s results.Step) bool { return hasRunTests(&s, tests) }); i >= 0 {
			steps[i].IsExplained = true
		}
	}
	if len(unlocated) > 0 {
		presumeTestStep(steps)
	}
	hasEarlierFailure := false
	for i := range steps {
		// A step that reports, gathers or cleans up after a failure misses what the failed step would have left.
		s := &steps[i]
		s.IsExplained = s.IsExplained || s.IsReporter && (hasFailedTests || hasEarlierFailure) ||
			hasEarlierFailure && s.Pod == "" && s.Message != "" && failuretext.IsTeardownFailure(s.Step, s.Message)
		hasEarlierFailure = hasEarlierFailure || !s.IsIgnored
	}
	return hasFailedTests
}

// locateStep marks the failed step that contains a line as explained. A failure is also located if its step passed.
func (m *merger) locateStep(steps []results.Step, report *results.Report, line int) (failed *results.Step, isLocated bool) {
	for i := range steps {
		if containsLocation(&steps[i], report.Location(line)) {
			steps[i].IsExplained = true
			return &steps[i], true
		}
	}
	if pod := joblog.GetPodName(report.File); pod != "" {
		return nil, slices.ContainsFunc(m.reports, func(r *results.Report) bool { return slices.Contains(r.PassedPods, pod) })
	}
	return nil, report.HasSteps && len(report.Steps) > 0 && slices.ContainsFunc(steps, func(s results.Step) bool { return s.At.File == report.File })
}

// hasRunTests reports whether the step names one of a file's failed tests, or was running throughout one.
func hasRunTests(s *results.Step, tests []ci.Test) bool {
	return !s.IsReporter && slices.ContainsFunc(tests, func(test ci.Test) bool {
		w := test.FailureDetail.Window
		return len(test.Name) >= minMentionedNameLength && strings.Contains(s.Text, test.Name) ||
			w.IsKnown() && s.Window.IsKnown() && w.Start.After(s.Window.Start) && w.End.Before(s.Window.End)
	})
}

// presumeTestStep lets failed tests of unknown origin explain one step, if they explain no other.
func presumeTestStep(steps []results.Step) {
	if slices.ContainsFunc(steps, func(s results.Step) bool { return s.IsExplained }) {
		return
	}
	mayRunTests := func(s results.Step) bool {
		return !s.RunsNoTests && !s.IsReporter && !failuretext.NamesOtherCheck(s.Step)
	}
	at := slices.IndexFunc(steps, func(s results.Step) bool { return mayRunTests(s) && failuretext.NamesTests(cmp.Or(s.Pod, s.Step)) })
	if at < 0 {
		at = slices.IndexFunc(steps, mayRunTests)
	}
	if at >= 0 {
		steps[at].IsExplained = true
	}
}
