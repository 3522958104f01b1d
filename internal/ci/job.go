// Package ci defines the types that all other packages share: jobs, tests, evidence records and
// stored observations.
package ci

import (
	"strings"
	"time"
)

// ManifestName is the file that makes a directory one job.
const ManifestName = "flakesift.job.json"

// Conclusion is how the CI system says a job ended. It is empty when unknown.
type Conclusion string

// The conclusions, spelled as GitHub Actions spells them.
const (
	Success   Conclusion = "success"
	Failure   Conclusion = "failure"
	TimedOut  Conclusion = "timed_out"
	Cancelled Conclusion = "cancelled"
	NotRun    Conclusion = "skipped"
)

// IsFailure reports whether the job failed. A cancelled or skipped job did not.
func (c Conclusion) IsFailure() bool { return c == Failure || c == TimedOut }

// System names the CI system that ran a job. It is empty when unknown.
type System string

// The systems that have a fetcher.
const (
	Actions System = "actions"
	Prow    System = "prow"
	Konflux System = "konflux"
)

// Trigger is the event that started a run, spelled as GitHub Actions spells it. It is empty
// when unknown, and may have other values than the constants, such as "issue_comment".
type Trigger string

// The events that other CI systems' triggers are mapped to.
const (
	TriggerPush        Trigger = "push"
	TriggerSchedule    Trigger = "schedule"
	TriggerManual      Trigger = "workflow_dispatch"
	TriggerPullRequest Trigger = "pull_request"
	TriggerMergeGroup  Trigger = "merge_group"
)

// IsPullRequest reports whether the event's runs test the head of a PR.
func (e Trigger) IsPullRequest() bool {
	return strings.HasPrefix(string(e), string(TriggerPullRequest))
}

// IsIndirect reports whether the CI system files the event's runs under the
// default branch's tip, whichever commit they then check out.
func (e Trigger) IsIndirect() bool {
	switch e {
	case "workflow_run", "issue_comment", "repository_dispatch", "check_run", "check_suite", "status":
		return true
	}
	return false
}

// Job is one execution of one CI job, and the content of its manifest.
// Every field is optional.
type Job struct {
	Repo       string     `json:"repo,omitempty"`
	Name       string     `json:"name"`
	Run        string     `json:"run,omitempty"` // attempts of one run tested the same code
	Attempt    int        `json:"attempt,omitzero"`
	Conclusion Conclusion `json:"conclusion,omitempty"`
	Commit     string     `json:"commit,omitempty"`
	Base       string     `json:"base,omitempty"`   // the target's commit, on a PR
	Branch     string     `json:"branch,omitempty"` // the PR's target, or the branch that ran
	PR         int        `json:"pr,omitzero"`
	Author     string     `json:"author,omitempty"`
	Started    time.Time  `json:"started,omitzero"`
	Finished   time.Time  `json:"finished,omitzero"`
	URL        string     `json:"url,omitempty"`

	System System `json:"system,omitempty"`
	// Workflow and Name together identify a job. Workflow is constant across
	// runs and unique within the repository.
	Workflow string `json:"workflow,omitempty"`
	// Event is the trigger of the run.
	Event Trigger `json:"event,omitempty"`
	// DefaultBranch is the repository's default branch.
	DefaultBranch string `json:"default_branch,omitempty"`
	// AuthorHasWriteAccess is set when the PR's author is known to be an owner,
	// member or collaborator of the repository.
	AuthorHasWriteAccess bool `json:"author_has_write_access,omitzero"`
	// Merged is set when the PR had been merged by the time the job was fetched.
	Merged bool `json:"merged,omitzero"`
	// MergesBase is set when the job itself merges or rebases onto the base
	// branch's current tip. Such a job tested the same code as another job, even
	// another attempt of its run, only if both have the same non-empty Base.
	MergesBase bool `json:"merges_base,omitzero"`
	// AllowFailure is set when the job failed without failing its run, as with
	// continue-on-error. Its failures do not count towards the run's verdict.
	AllowFailure bool `json:"allow_failure,omitzero"`
	// Pipeline is how the whole run ended, where the job's own conclusion is unknown.
	Pipeline Conclusion `json:"pipeline,omitempty"`
	// FailedTasks is how many of the run's tasks failed, if the pipeline says.
	FailedTasks int `json:"failed_tasks,omitzero"`
	// ID is the CI system's own identifier of the job.
	ID string `json:"id,omitempty"`
	// Fork is set when the code came from a fork, whose results anyone can forge.
	Fork bool `json:"fork,omitzero"`
	// Changed lists the files that the PR changes.
	Changed []string `json:"changed,omitempty"`
	// Log names the job's console log among its files.
	Log string `json:"log,omitempty"`
	// FailedSteps are the steps that the CI system says failed, in order.
	FailedSteps []Step `json:"failed_steps,omitempty"`
	// Folded names the run's other unsuccessful jobs that are consequences of this one's failure:
	// aggregator jobs, and jobs that it cancelled.
	Folded []string `json:"folded,omitempty"`
	// Problems are the files that could not be fetched.
	Problems []Problem `json:"problems,omitempty"`
	// Ignored are the files that were skipped on purpose, such as images.
	Ignored []Problem `json:"ignored,omitempty"`
}

// Window is the time during which the job ran, as far as it is known.
func (j Job) Window() Window { return Window{Start: j.Started, End: j.Finished} }

// Step is one step of a job.
type Step struct {
	Name     string    `json:"name"`
	Number   int       `json:"number,omitzero"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	// Line is the line of the job's log on which the step starts, or 0.
	Line int `json:"line,omitzero"`
}

// Problem is a file that could not be read completely.
type Problem struct {
	File    string `json:"file"`
	Message string `json:"message"`
	// Lost is set when test results may be missing, which keeps the job from
	// being called passed or a flake.
	Lost bool `json:"lost,omitzero"`
}

// Location is a line of a file. A file inside an archive is named through the
// archive, as in "gather.tar.gz/pods/api.log". Lines start at 1.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Window is a span of time, ends included.
type Window struct {
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
}

// IsKnown reports whether both ends are set.
func (w Window) IsKnown() bool { return !w.Start.IsZero() && !w.End.IsZero() }

// Overlaps reports whether both windows are known and share an instant.
func (w Window) Overlaps(other Window) bool {
	return w.IsKnown() && other.IsKnown() && !w.Start.After(other.End) && !other.Start.After(w.End)
}

// Including returns the window grown to hold t. A zero t changes nothing.
func (w Window) Including(t time.Time) Window {
	if t.IsZero() {
		return w
	}
	if w.Start.IsZero() || t.Before(w.Start) {
		w.Start = t
	}
	if t.After(w.End) {
		w.End = t
	}
	return w
}

// Widen returns a known window with time added at each end.
func (w Window) Widen(before, after time.Duration) Window {
	if !w.IsKnown() {
		return w
	}
	return Window{Start: w.Start.Add(-before), End: w.End.Add(after)}
}
