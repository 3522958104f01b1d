package results

// MaxFailedSteps bounds the failed steps of one file. A job has tens of steps,
// and stops at the first few that fail.
const MaxFailedSteps = 50

// StepLog is what one file records about the CI system's steps.
type StepLog struct {
	// Steps holds the failed steps, in order.
	Steps []Step
	// PassedPods are the ci-operator steps that passed.
	PassedPods []string
	// HasSteps is set for a log whose every line belongs to a known step.
	HasSteps bool

	failedStepCount int
}

// Step is a step that failed, as a log or ci-operator records it.
type Step struct {
	JobFailure
	// FirstLine and LastLine are set if the step is part of a log.
	FirstLine, LastLine int
	// Trailer is the CI system's line that ended the step, and TrailerLine its number.
	Trailer     string
	TrailerLine int
	// Text is the end of the step's output.
	Text string
	// Defects are the lines of the output that report a defect, which a failed test explains only by quoting it.
	Defects []string
	// Pod is set for a step of ci-operator.
	Pod         string
	RunsNoTests bool
	// IsReporter is set for an action that publishes results or artifacts, and fails if they hold a failure or were never written.
	IsReporter bool
	// HasOtherCause is set if the step continued after its tests, and failed at something else.
	HasOtherCause bool
	// IsAborted is set if the step was stopped, as by a timeout, and no unfinished test records that.
	IsAborted bool
	// IsIgnored is set if the CI system let the job continue as though the step had passed.
	IsIgnored bool
	// IsExplained is set once other failures account for it.
	IsExplained bool
}

// ChargeFailedStep counts a failed step, and reports whether it is within the limit.
func (r *Report) ChargeFailedStep() bool {
	if r.failedStepCount++; r.failedStepCount == MaxFailedSteps+1 {
		r.RecordLoss("has more than %d failed steps; the later ones are not read", MaxFailedSteps)
	}
	return r.failedStepCount <= MaxFailedSteps
}
