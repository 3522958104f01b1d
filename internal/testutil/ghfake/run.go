package ghfake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Run is a workflow run. Every field is optional.
type Run struct {
	// Workflow is "E2E" and File "e2e.yml" by default.
	Workflow, File string
	// RunName is the value of run-name, which replaces the workflow's name in the run.
	RunName string
	// Pull makes it a pull_request run of the PR's present head. Otherwise it is
	// a push to Branch, which is the default branch unless set.
	Pull                  *Pull
	Event, Branch, Commit string
	Actor                 string
	Started               time.Time
	// Running is set while the latest attempt is unfinished.
	Running bool
	// Conclusion overrides what the latest attempt's jobs imply.
	Conclusion string
	// Next holds, for each rerun that a client asks for, the jobs that then run.
	// Without an entry the new attempt stays unfinished.
	Next [][]Job
	// Polls is how often a requested rerun is seen unfinished before it ends.
	Polls int

	// The Hub sets these.
	ID        int64
	Jobs      []*Job // of all attempts
	Artifacts []*Artifact

	hub    *Hub
	starts []time.Time // of each attempt
	polls  int
}

// Job is one job of an attempt. Only Name is needed.
type Job struct {
	Name string
	// Conclusion is "success" by default. Running leaves the job unfinished.
	Conclusion string
	Running    bool
	// Log is the output of the job's one step, "Run make e2e", unless Steps is set.
	Log   string
	Steps []Step
	// Uploads are added to the run when the job ends, and reported in its log.
	Uploads []Artifact
	// Annotations are the runner's failure messages.
	Annotations []string
	// NoLog is a job whose runner was lost. LogExpired answers 410.
	NoLog, LogExpired bool
	// ContinueOnError keeps the job's failure from failing the run.
	ContinueOnError bool
	Started         time.Time
	Duration        time.Duration

	// The Hub sets these.
	ID      int64
	Attempt int

	run             *Run
	loggedArtifacts []*Artifact
}

// Step is one step of a job. Conclusion is "success" by default.
type Step struct {
	Name, Conclusion, Log string
	// Background makes the step run until the end of the next step.
	Background bool
	// Wait makes it a wait step for the previous step. It has no header in the log.
	Wait bool
}

const (
	queueTime   = 5 * time.Second
	jobDuration = 30 * time.Minute
)

// AddRun adds a run with no jobs yet.
func (h *Hub) AddRun(run Run) *Run {
	h.mu.Lock()
	defer h.mu.Unlock()
	run.hub, run.ID = h, h.nextID()
	run.Workflow = cmp.Or(run.Workflow, "E2E")
	run.File = cmp.Or(run.File, strings.ReplaceAll(strings.ToLower(run.Workflow), " ", "-")+".yml")
	if pull := run.Pull; pull != nil {
		run.Event, run.Branch = cmp.Or(run.Event, "pull_request"), cmp.Or(run.Branch, pull.Branch)
		run.Commit, run.Actor = cmp.Or(run.Commit, pull.Head), cmp.Or(run.Actor, pull.Author)
	}
	run.Event, run.Branch = cmp.Or(run.Event, "push"), cmp.Or(run.Branch, DefaultBranch)
	run.Commit, run.Actor = cmp.Or(run.Commit, newCommitSHA(run.ID)), cmp.Or(run.Actor, "maintainer")
	if run.Started.IsZero() {
		run.Started = h.epoch.Add(time.Duration(len(h.Runs)) * queueTime)
	}
	run.starts = []time.Time{run.Started}
	h.Runs = append(h.Runs, &run)
	return &run
}

func newCommitSHA(id int64) string { return strings.Repeat(fmt.Sprintf("%05x", id), 8) }

// URL returns the run's page.
func (r *Run) URL() string { return fmt.Sprintf("%s/actions/runs/%d", r.hub.RepoURL(), r.ID) }

// Attempt returns the number of the latest attempt.
func (r *Run) Attempt() int { return len(r.starts) }

// URL returns the job's page.
func (j *Job) URL() string { return fmt.Sprintf("%s/job/%d", j.run.URL(), j.ID) }

// AddJob adds a job to the latest attempt.
func (r *Run) AddJob(job Job) *Job {
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	return r.addJob(job)
}

func (r *Run) addJob(job Job) *Job {
	job.run, job.ID, job.Attempt = r, r.hub.nextID(), r.Attempt()
	job.Conclusion, job.Duration = cmp.Or(job.Conclusion, "success"), cmp.Or(job.Duration, jobDuration)
	if job.Started.IsZero() {
		job.Started = r.starts[job.Attempt-1].Add(queueTime)
	}
	if job.Steps == nil && job.Conclusion != "skipped" {
		job.Steps = []Step{{Name: "Run make e2e", Conclusion: job.Conclusion, Log: job.Log}}
	}
	for _, upload := range job.Uploads {
		if upload.Created.IsZero() {
			upload.Created = job.getEndTime().Add(-time.Second)
		}
		job.loggedArtifacts = append(job.loggedArtifacts, r.addArtifact(upload))
	}
	r.Jobs = append(r.Jobs, &job)
	return &job
}

func (j *Job) getEndTime() time.Time { return j.Started.Add(j.Duration) }

// Rerun adds an attempt in which these jobs run again, a minute after the last
// attempt ended. The other jobs are carried over: they reappear under the new
// attempt, with new ids and their old times.
func (r *Run) Rerun(jobs ...Job) { r.RerunAt(time.Time{}, jobs...) }

// RerunAt is Rerun at a given time.
func (r *Run) RerunAt(location time.Time, jobs ...Job) {
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	r.rerun(location, jobs)
}

func (r *Run) rerun(location time.Time, jobs []Job) {
	earlier := r.listAttemptJobs(r.Attempt())
	if location.IsZero() {
		location = r.getEndTime(r.Attempt()).Add(time.Minute)
	}
	r.starts = append(r.starts, location)
	for _, old := range earlier {
		if !slices.ContainsFunc(jobs, func(j Job) bool { return j.Name == old.Name }) {
			carried := *old
			carried.ID, carried.Attempt = r.hub.nextID(), r.Attempt()
			r.Jobs = append(r.Jobs, &carried)
		}
	}
	for _, job := range jobs {
		r.addJob(job)
	}
}

func (r *Run) listAttemptJobs(attempt int) []*Job {
	return slices.DeleteFunc(slices.Clone(r.Jobs), func(j *Job) bool { return j.Attempt != attempt })
}

func (r *Run) getEndTime(attempt int) time.Time {
	end := r.starts[attempt-1]
	for _, job := range r.listAttemptJobs(attempt) {
		if job.getEndTime().After(end) {
			end = job.getEndTime()
		}
	}
	return end
}

// getStatus returns an attempt's status and conclusion.
func (r *Run) getStatus(attempt int) (status, conclusion string) {
	if attempt == r.Attempt() && r.Running {
		return "in_progress", ""
	}
	if attempt == r.Attempt() && r.Conclusion != "" {
		return "completed", r.Conclusion
	}
	conclusion = "success"
	for _, job := range r.listAttemptJobs(attempt) {
		switch job.Conclusion {
		case "failure", "timed_out":
			if !job.ContinueOnError {
				return "completed", "failure"
			}
		case "cancelled":
			conclusion = "cancelled"
		}
	}
	return "completed", conclusion
}

func (r *Run) isFromFork() bool { return r.Pull != nil && r.Pull.Fork }

// getStepTimes shares the job's time equally among its steps.
func (j *Job) getStepTimes(i int) (start, end time.Time) {
	share := j.Duration / time.Duration(len(j.Steps))
	start = j.Started.Add(time.Duration(i) * share)
	if j.Steps[i].Background {
		share *= 2
	}
	return start, start.Add(share)
}

// renderLog returns the job's log as the runner writes it.
func (j *Job) renderLog() []byte {
	log := []byte("\ufeff")
	write := func(location time.Time, text string) {
		for line := range strings.Lines(text) {
			log = fmt.Appendf(log, "%s %s\n", location.UTC().Format("2006-01-02T15:04:05.0000000Z"), strings.TrimSuffix(line, "\n"))
		}
	}
	for i, step := range j.Steps {
		start, end := j.getStepTimes(i)
		if step.Wait {
			awaited := j.Steps[i-1]
			result := map[string]string{"failure": "Failed", "cancelled": "Canceled"}[awaited.Conclusion]
			write(start, "Waiting for background step(s) to complete: "+awaited.Name)
			write(end, "Finished waiting for background step(s).\n  "+awaited.Name+": "+cmp.Or(result, "Succeeded"))
			continue
		}
		command := strings.TrimPrefix(step.Name, "Run ")
		write(start, fmt.Sprintf("##[group]Run %s\n\x1b[36;1m%s\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]", command, command))
		write(start.Add(end.Sub(start)/2), step.Log)
		switch step.Conclusion {
		case "failure":
			write(end, "##[error]Process completed with exit code 1.")
		case "cancelled", "timed_out":
			write(end, "##[error]The operation was canceled.")
		}
	}
	for _, artifact := range j.loggedArtifacts {
		write(j.getEndTime(), fmt.Sprintf("##[group]Run actions/upload-artifact@v4\nwith:\n  name: %s\n##[endgroup]", artifact.Name))
		write(j.getEndTime(), fmt.Sprintf("Artifact %s has been successfully uploaded! Final size is %d bytes. Artifact ID is %d", artifact.Name, artifact.Size, artifact.ID))
	}
	return log
}
