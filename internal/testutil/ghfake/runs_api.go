package ghfake

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

// maxFilteredRuns is where a filtered listing of runs stops.
const maxFilteredRuns = 1000

func (h *Hub) routeRuns() {
	const read, write = "actions: read", "actions: write"
	h.handle("GET", "/actions/runs", read, h.listRuns)
	h.handle("GET", "/actions/workflows", read, h.listWorkflows)
	h.handle("GET", "/actions/workflows/{workflow_id}/runs", read, h.listRuns)
	h.handle("GET", "/actions/runs/{run_id}", read, h.withRun(h.getRun))
	h.handle("GET", "/actions/runs/{run_id}/attempts/{attempt_number}", read, h.withRun(h.getRun))
	h.handle("GET", "/actions/runs/{run_id}/jobs", read, h.withRun(h.listJobs))
	h.handle("GET", "/actions/runs/{run_id}/attempts/{attempt_number}/jobs", read, h.withRun(h.listJobs))
	h.handle("GET", "/actions/jobs/{job_id}", read, h.withJob(func(_ Call, job *Job) Reply { return ok(job.toAPI()) }))
	h.handle("POST", "/actions/runs/{run_id}/rerun-failed-jobs", write, h.withRun(h.grantRerun))
	h.handle("POST", "/actions/runs/{run_id}/rerun", write, h.withRun(func(call Call, run *Run) Reply {
		if !run.Running {
			run.Artifacts = nil // "re-run all jobs" loses them
		}
		return h.grantRerun(call, run)
	}))
	h.handle("POST", "/actions/jobs/{job_id}/rerun", write, h.withJob(func(call Call, job *Job) Reply {
		if job.Attempt != job.run.Attempt() {
			return Refuse(http.StatusForbidden, "Only jobs from the current attempt can be re-run")
		}
		return h.grantRerun(call, job.run)
	}))
}

func (h *Hub) withRun(handle func(Call, *Run) Reply) func(Call) Reply {
	return func(call Call) Reply {
		run := find(h.Runs, func(r *Run) bool { return r.ID == call.ID("run_id") })
		if run == nil || int(call.ID("attempt_number")) > run.Attempt() {
			return notFound()
		}
		return handle(call, run)
	}
}

func (h *Hub) findJob(id int64) *Job {
	for _, run := range h.Runs {
		if job := find(run.Jobs, func(j *Job) bool { return j.ID == id }); job != nil {
			return job
		}
	}
	return nil
}

func (h *Hub) withJob(handle func(Call, *Job) Reply) func(Call) Reply {
	return func(call Call) Reply {
		job := h.findJob(call.ID("job_id"))
		if job == nil {
			return notFound()
		}
		return handle(call, job)
	}
}

func (h *Hub) getRun(call Call, run *Run) Reply {
	reply := ok(run.toAPI(cmp.Or(int(call.ID("attempt_number")), run.Attempt())))
	if run.polls > 0 {
		run.polls--
		run.Running = run.polls > 0
	}
	return reply
}

func (h *Hub) grantRerun(call Call, run *Run) Reply {
	if run.Running {
		return Refuse(http.StatusForbidden, "This workflow is already running")
	}
	_, path, _ := strings.Cut(call.URL.Path, "/actions/")
	h.Reruns = append(h.Reruns, path)
	var jobs []Job
	run.Running, run.Conclusion = true, ""
	if len(run.Next) > 0 {
		jobs, run.Next = run.Next[0], run.Next[1:]
		run.polls, run.Running = run.Polls, run.Polls > 0
	}
	run.rerun(time.Time{}, jobs)
	return created(struct{}{})
}

// listRuns orders runs by their creation, which a rerun does not change.
func (h *Hub) listRuns(call Call) Reply {
	workflow := call.Param("workflow_id")
	runs, known := []*github.WorkflowRun{}, workflow == ""
	for _, run := range slices.Backward(h.Runs) {
		if workflow != "" && workflow != run.File && workflow != strconv.FormatInt(run.getWorkflowID(), 10) {
			continue
		}
		known = true
		status, conclusion := run.getStatus(run.Attempt())
		if matchesFilter(call, "branch", run.Branch) && matchesFilter(call, "event", run.Event) && matchesFilter(call, "head_sha", run.Commit) &&
			(matchesFilter(call, "status", status) || matchesFilter(call, "status", conclusion)) && matchesDateFilter(call.URL.Query().Get("created"), run.Started) {
			runs = append(runs, run.toAPI(run.Attempt()))
		}
	}
	if !known {
		return notFound()
	}
	slices.SortStableFunc(runs, func(a, b *github.WorkflowRun) int { return b.CreatedAt.Compare(a.CreatedAt.Time) })
	total := len(runs)
	if slices.ContainsFunc([]string{"branch", "event", "head_sha", "status", "created"}, call.URL.Query().Has) {
		runs = runs[:min(total, maxFilteredRuns)]
	}
	return Page(call, runs, func(_ int, page []*github.WorkflowRun) any {
		return struct {
			Total int                   `json:"total_count"`
			Runs  []*github.WorkflowRun `json:"workflow_runs"`
		}{total, page}
	})
}

// matchesDateFilter applies a filter of the form ">=T", "<=T" or "T..T".
func matchesDateFilter(filter string, t time.Time) bool {
	from, to, ranged := strings.Cut(filter, "..")
	if !ranged {
		from = strings.TrimPrefix(filter, ">=")
		to = strings.TrimPrefix(filter, "<=")
	}
	t = t.Truncate(time.Second)
	if start, err := time.Parse(time.RFC3339, from); err == nil && t.Before(start) {
		return false
	}
	end, err := time.Parse(time.RFC3339, to)
	return err != nil || !t.After(end)
}

func (h *Hub) listWorkflows(call Call) Reply {
	var workflows []*github.Workflow
	for _, run := range h.Runs {
		if id := run.getWorkflowID(); find(workflows, func(w *github.Workflow) bool { return w.GetID() == id }) == nil {
			workflows = append(workflows, &github.Workflow{ID: &id, Name: &run.Workflow, Path: new(".github/workflows/" + run.File)})
		}
	}
	return Page(call, workflows, func(total int, page []*github.Workflow) any {
		return github.Workflows{TotalCount: &total, Workflows: page}
	})
}

func (h *Hub) listJobs(call Call, run *Run) Reply {
	if pageSize, _ := strconv.Atoi(call.URL.Query().Get("per_page")); h.MaxJobsPerPage > 0 && pageSize > h.MaxJobsPerPage {
		return Refuse(http.StatusBadGateway, "Server Error")
	}
	jobs := run.listAttemptJobs(cmp.Or(int(call.ID("attempt_number")), run.Attempt()))
	if call.URL.Query().Get("filter") == "all" {
		jobs = run.Jobs
	}
	var converted []*github.WorkflowJob
	for _, job := range jobs {
		converted = append(converted, job.toAPI())
	}
	return Page(call, converted, func(total int, page []*github.WorkflowJob) any {
		return github.Jobs{TotalCount: &total, Jobs: page}
	})
}

func (r *Run) getWorkflowID() int64 {
	return find(r.hub.Runs, func(other *Run) bool { return other.File == r.File }).ID + 1_000_000
}

func (r *Run) toAPI(attempt int) *github.WorkflowRun {
	status, conclusion := r.getStatus(attempt)
	run := &github.WorkflowRun{
		ID: &r.ID, Name: new(cmp.Or(r.RunName, r.Workflow)), WorkflowID: new(r.getWorkflowID()), RunAttempt: &attempt, Event: &r.Event, Path: new(".github/workflows/" + r.File),
		Status: &status, Conclusion: nilIfEmpty(conclusion), HeadSHA: &r.Commit, HeadBranch: &r.Branch,
		HTMLURL: new(r.URL()), Actor: newUser(r.Actor), Repository: newRepository(""), HeadRepository: newRepository(""),
		CreatedAt: newTimestamp(r.Started), RunStartedAt: newTimestamp(r.starts[attempt-1]), UpdatedAt: newTimestamp(r.getEndTime(attempt)),
	}
	if r.isFromFork() {
		run.HeadRepository = newRepository(r.Pull.Author)
	}
	// These are the open PRs of the branch as they are now, whatever started the run. A fork's are missing.
	for _, pull := range r.hub.Pulls {
		if !r.isFromFork() && !pull.Fork && !pull.Closed && pull.Branch == r.Branch {
			run.PullRequests = append(run.PullRequests, &github.PullRequest{
				Number: &pull.Number,
				Head:   &github.PullRequestBranch{Ref: &pull.Branch, SHA: &pull.Head, Repo: &github.Repository{ID: run.Repository.ID}},
				Base:   &github.PullRequestBranch{Ref: &pull.Target, SHA: &pull.Base, Repo: &github.Repository{ID: run.Repository.ID}},
			})
		}
	}
	return run
}

func (j *Job) toAPI() *github.WorkflowJob {
	job := &github.WorkflowJob{
		ID: &j.ID, RunID: &j.run.ID, RunAttempt: new(int64(j.Attempt)), Name: &j.Name, WorkflowName: new(cmp.Or(j.run.RunName, j.run.Workflow)),
		HeadSHA: &j.run.Commit, HTMLURL: new(j.URL()), RunnerName: new("runner for " + j.Name),
		CheckRunURL: new(fmt.Sprintf("%s%s/repos/%s/check-runs/%d", j.run.hub.URL, apiRoot, Repo, j.ID)),
		Status:      new("completed"), Conclusion: &j.Conclusion, StartedAt: newTimestamp(j.Started), CompletedAt: newTimestamp(j.getEndTime()),
	}
	if j.Running {
		job.Status, job.Conclusion, job.CompletedAt = new("in_progress"), nil, nil
	}
	for i, step := range j.Steps {
		start, end := j.getStepTimes(i)
		job.Steps = append(job.Steps, &github.TaskStep{
			Name: &step.Name, Number: new(int64(i + 1)), Status: new("completed"), Conclusion: new(cmp.Or(step.Conclusion, "success")),
			StartedAt: newTimestamp(start), CompletedAt: newTimestamp(end),
		})
	}
	return job
}
