package actions

import (
	"slices"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
)

// findInterruptedStep returns the index of the step that was running when the job
// was cancelled or timed out, or -1. A background step is cancelled on purpose once
// it is no longer needed, so it counts only if no foreground step was cancelled.
func (e *execution) findInterruptedStep() int {
	lastBackground := -1
	for index, step := range e.Steps {
		if step.GetConclusion() != "cancelled" {
			continue
		}
		isBackground := slices.ContainsFunc(e.Steps[index+1:], func(later *github.TaskStep) bool {
			return later.GetConclusion() != "skipped" && later.StartedAt != nil && later.StartedAt.Before(step.GetCompletedAt().Time)
		})
		if !isBackground {
			return index
		}
		if e.GetConclusion() == "cancelled" && e.getWindow().End.Sub(step.GetCompletedAt().Time) <= cancelSpread {
			lastBackground = index
		}
	}
	return lastBackground
}

// hasFailedBeforeInterruption reports whether a step failed on its own, rather than
// as a cleanup step of a cancelled job.
func (e *execution) hasFailedBeforeInterruption() bool {
	failed := slices.IndexFunc(e.Steps, func(step *github.TaskStep) bool { return step.GetConclusion() == "failure" })
	interrupted := e.findInterruptedStep()
	return failed >= 0 && (interrupted < 0 || failed < interrupted)
}

// listFailedSteps returns the steps that failed, and the one that a timeout interrupted.
func (e *execution) listFailedSteps() []ci.Step {
	var steps []ci.Step
	interrupted := e.findInterruptedStep()
	for index, step := range e.Steps {
		if e.isFailed() && parseConclusion(step.GetConclusion()).IsFailure() || e.conclusion == ci.TimedOut && index == interrupted {
			steps = append(steps, ci.Step{
				Name: step.GetName(), Number: int(step.GetNumber()), Line: e.findStepLine(index),
				Started: step.GetStartedAt().Time, Finished: step.GetCompletedAt().Time,
			})
		}
	}
	if e.log != nil {
		for _, wait := range e.log.waits {
			steps = removeWaitStep(steps, wait)
		}
	}
	return steps
}

// removeWaitStep removes the step that failed only because it waited for a failed
// background step. The API does not show a step's type, so it is identified as the
// first step after that background step that ran during the whole wait.
func removeWaitStep(steps []ci.Step, wait backgroundWait) []ci.Step {
	isAwaited := func(step ci.Step) bool { return slices.Contains(wait.failedSteps, step.Name) }
	awaited := slices.IndexFunc(steps, isAwaited)
	for index := awaited + 1; awaited >= 0 && index < len(steps); index++ {
		window := ci.Window{Start: steps[index].Started, End: steps[index].Finished}
		if !isAwaited(steps[index]) && containsTime(window, wait.window.Start) && containsTime(window, wait.window.End) {
			return slices.Delete(steps, index, index+1)
		}
	}
	return steps
}

// findStepLine returns the log line on which a step starts, or 0. A header shows
// the step's command and not its name, so a named step is found by its start time.
func (e *execution) findStepLine(index int) int {
	if e.log == nil {
		return 0
	}
	step := e.Steps[index]
	start := step.GetStartedAt().Time
	headers := filter(e.log.headers, func(h stepHeaderLine) bool {
		return !h.time.Before(start) && h.time.Before(step.GetCompletedAt().Add(time.Second))
	})
	if titled := filter(headers, func(h stepHeaderLine) bool { return h.title == step.GetName() }); len(titled) > 0 {
		return titled[0].line
	}
	// Times are truncated to seconds, so earlier short steps may have the same start.
	sameStartCount := 0
	for _, earlier := range e.Steps[:index] {
		if earlier.GetConclusion() != "skipped" && earlier.GetName() != "Set up job" && earlier.GetStartedAt().Time.Equal(start) {
			sameStartCount++
		}
	}
	if sameStartCount >= len(headers) {
		return 0
	}
	return headers[sameStartCount].line
}
