package actions

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// ErrNoEvent is returned outside a GitHub Actions workflow.
var ErrNoEvent = errors.New("this is not a GitHub Actions workflow")

// Event is the workflow run that this process is part of, and what started it.
type Event struct {
	Name string `json:"-"`
	// Home is the URL of the repository, and Repo its owner and name.
	Home, Repo string `json:"-"`

	WorkflowRun *github.WorkflowRun  `json:"workflow_run"`
	PullRequest *github.PullRequest  `json:"pull_request"`
	CheckRun    *github.CheckRun     `json:"check_run"`
	CheckSuite  *github.CheckSuite   `json:"check_suite"`
	Issue       *github.Issue        `json:"issue"`
	Comment     *github.IssueComment `json:"comment"`
	Repository  *github.Repository   `json:"repository"`
	// SHA is the commit of a status.
	SHA string `json:"sha"`
}

// ReadEvent reads the event that the runner describes in the environment.
func ReadEvent(getenv func(string) string) (*Event, error) {
	event := &Event{Name: getenv("GITHUB_EVENT_NAME"), Repo: getenv("GITHUB_REPOSITORY")}
	if event.Name == "" && getenv("GITHUB_RUN_ID") == "" {
		return nil, ErrNoEvent
	}
	if path := getenv("GITHUB_EVENT_PATH"); path != "" {
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, event)
		}
		if err != nil {
			return nil, fmt.Errorf("the event in GITHUB_EVENT_PATH: %w", err)
		}
	}
	if event.Repo = cmp.Or(event.Repo, event.WorkflowRun.GetRepository().GetFullName()); event.Repo == "" {
		return nil, errors.New("GITHUB_REPOSITORY is not set, so the event's repository is unknown")
	}
	host, err := ghclient.Configured(getenv)
	event.Home = host.Server + "/" + event.Repo
	return event, err
}

// GetEventSource returns the URL of the event's subject: the completed run, the commit of a check or
// status, the PR of a comment, or else the current run.
func GetEventSource(getenv func(string) string) (string, error) {
	event, err := ReadEvent(getenv)
	if err != nil {
		return "", err
	}
	switch commit := cmp.Or(event.CheckRun.GetHeadSHA(), event.CheckSuite.GetHeadSHA(), event.SHA); {
	case event.WorkflowRun != nil:
		return buildAttemptURL(event.Home, event.WorkflowRun.GetID(), event.WorkflowRun.GetRunAttempt()), nil
	case commit != "":
		return event.Home + "/commit/" + commit, nil
	case event.Issue != nil && event.Issue.IsPullRequest():
		return fmt.Sprintf("%s/pull/%d", event.Home, event.Issue.GetNumber()), nil
	case event.Issue != nil:
		return "", fmt.Errorf("#%d is an issue, which has no runs: give a source", event.Issue.GetNumber())
	}
	return buildAttemptURL(event.Home, parseInteger(getenv("GITHUB_RUN_ID")), 0), nil
}

// buildAttemptURL names the latest attempt for 0.
func buildAttemptURL(repoURL string, run int64, attempt int) string {
	if attempt == 0 {
		return fmt.Sprintf("%s/actions/runs/%d", repoURL, run)
	}
	return fmt.Sprintf("%s/actions/runs/%d/attempts/%d", repoURL, run, attempt)
}

// GetEventFacts returns, without any request, the facts for local files that are classified inside a
// workflow: the current job's, or on workflow_run those of the triggering run. Fetcher.GetCurrentJob adds
// those that need the API.
func GetEventFacts(getenv func(string) string) (ci.Job, error) {
	event, err := ReadEvent(getenv)
	if err != nil {
		return ci.Job{}, err
	}
	if triggeringRun := event.WorkflowRun; triggeringRun != nil {
		job := newRunFacts(triggeringRun)
		job.Repo, job.URL = event.Repo, buildAttemptURL(event.Home, triggeringRun.GetID(), 0)
		job.DefaultBranch = cmp.Or(job.DefaultBranch, event.Repository.GetDefaultBranch())
		// After a successful run, such as a build, the files may be results of tests that ran in this job.
		if conclusion := parseConclusion(triggeringRun.GetConclusion()); conclusion.IsFailure() {
			job.Conclusion = conclusion
		}
		return job, nil
	}
	id := parseInteger(getenv("GITHUB_RUN_ID"))
	job := newRunFacts(&github.WorkflowRun{
		ID: &id, RunAttempt: new(int(parseInteger(getenv("GITHUB_RUN_ATTEMPT")))), Event: &event.Name, Name: new(getenv("GITHUB_WORKFLOW")),
		HeadSHA: new(getenv("GITHUB_SHA")), HeadBranch: new(getenv("GITHUB_REF_NAME")), HTMLURL: new(buildAttemptURL(event.Home, id, 0)),
		Actor: &github.User{Login: new(getenv("GITHUB_ACTOR"))}, Repository: &github.Repository{FullName: &event.Repo, DefaultBranch: new(event.Repository.GetDefaultBranch())},
	})
	job.Name = getenv("GITHUB_JOB")
	if pull := event.PullRequest; pull != nil {
		// GITHUB_SHA is the merge commit, which no run records.
		job = withPull(job, pull)
		job.Commit, job.Fork = pull.GetHead().GetSHA(), isFromFork(pull)
	}
	return job, nil
}

// GetCurrentJob returns GetEventFacts plus the facts that only the API has about the job that this process
// runs in: its display name, start time and failed steps, and the PR's files. With an error, it
// returns the facts found so far.
func (f *Fetcher) GetCurrentJob(ctx context.Context) (ci.Job, error) {
	job, err := GetEventFacts(f.options.Getenv)
	if err != nil {
		return job, err
	}
	r, t, err := f.openRepo(job.URL)
	if err != nil {
		return job, err
	}
	if job.Run != f.options.Getenv("GITHUB_RUN_ID") {
		return r.getTriggeringRunFacts(ctx, job, attemptID{t.run, job.Attempt})
	}
	all, _, err := r.listExecutions(ctx, &run{ID: &t.run})
	if err != nil {
		return job, err
	}
	// GITHUB_WORKFLOW_REF is OWNER/REPO/PATH@REF.
	if err := r.addRepositoryFacts(ctx, &job, strings.TrimPrefix(f.options.Getenv("GITHUB_WORKFLOW_REF"), job.Repo+"/")); err != nil {
		return job, err
	}
	if job.PR != 0 {
		job.Changed, err = r.listChangedFiles(ctx, &github.PullRequest{Number: &job.PR})
	}
	if selfIndex := slices.IndexFunc(all, func(e *execution) bool { return r.isSelf(e.WorkflowJob) }); selfIndex >= 0 {
		job = all[selfIndex].toJob(job)
	}
	return job, err
}

// getTriggeringRunFacts adds the PR, which the event of a fork's run lacks.
func (r *repo) getTriggeringRunFacts(ctx context.Context, job ci.Job, id attemptID) (ci.Job, error) {
	triggeringRun, err := r.getRun(ctx, id)
	if err != nil {
		return job, err
	}
	facts, err := r.getRunFacts(ctx, triggeringRun, nil, true)
	facts.Conclusion = job.Conclusion
	return facts, err
}
