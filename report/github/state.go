package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pattern"
)

// state is GitHub's data about a run. Each part has its own error, so that an output fails only if
// a part that it needs is missing.
type state struct {
	pull    *gh.PullRequest
	pullErr error
	// comments are the PR's marked comments that this token's account wrote, oldest first.
	comments    []comment
	commentsErr error
	// latestAttempt is the run's latest attempt. unclassifiedJobs are its unsuccessful jobs that the
	// report lacks.
	latestAttempt    *gh.WorkflowRun
	unclassifiedJobs []string
	latestAttemptErr error
	// failedChecks are the checks that a /retest would rerun.
	failedChecks    []externalCheck
	failedChecksErr error
	// check is the latest check run that was published for the workflow.
	check    *gh.CheckRun
	checkErr error
}

// externalCheck is the status or check run of a Prow or Konflux job.
type externalCheck struct{ name, url string }

func (p *Publisher) readState(ctx context.Context, c *ghclient.Client, r *run) *state {
	s := &state{}
	owner, repo := r.splitRepo()
	rerun := p.Rerun && r.Verdict == ci.Flake
	if r.pr != 0 && (p.Comment || rerun) {
		pull, _, err := c.PullRequests.Get(ctx, owner, repo, r.pr)
		s.pull, s.pullErr = pull, c.Explain(err, ghclient.WritePulls)
		if p.Comment || r.system != ci.Actions {
			s.comments, s.commentsErr = listOwnComments(ctx, c, r)
		}
	}
	if r.getActionsID() != 0 && (p.Comment || p.CheckRun || rerun) {
		s.latestAttemptErr = c.Explain(s.readRun(ctx, c, r, p.Getenv("RUNNER_NAME")), ghclient.WriteActions)
	}
	if rerun && r.system != ci.Actions && r.commit != "" && p.Config.RerunCommand(r.system) == config.Retest {
		s.failedChecks, s.failedChecksErr = listFailedChecks(ctx, c, r)
	}
	if p.CheckRun && s.getCommit(r) != "" {
		found, _, err := c.Checks.ListCheckRunsForRef(ctx, owner, repo, s.getCommit(r), &gh.ListCheckRunsOptions{CheckName: new(getCheckName(r, s))})
		if s.checkErr = c.Explain(err, ghclient.WriteChecks); err == nil && len(found.CheckRuns) > 0 {
			s.check = found.CheckRuns[0]
		}
	}
	return s
}

func (s *state) readRun(ctx context.Context, c *ghclient.Client, r *run, runner string) error {
	owner, repo := r.splitRepo()
	latest, _, err := c.Actions.GetWorkflowRunByID(ctx, owner, repo, r.getActionsID())
	if err != nil {
		return err
	}
	jobs, err := c.ListJobs(ctx, owner, repo, r.getActionsID(), r.attempt)
	if err != nil {
		return err
	}
	// A final job that only classifies the others is not part of the run's result.
	jobs = slices.DeleteFunc(jobs, func(job *gh.WorkflowJob) bool {
		return job.GetStatus() == "in_progress" && runner != "" && job.GetRunnerName() == runner &&
			r.Jobs[0].ID != "" && !slices.Contains(r.listJobNames(), job.GetName())
	})
	s.latestAttempt, s.unclassifiedJobs = latest, findUnclassifiedJobs(jobs, r.Jobs)
	return nil
}

// duplicateNameSuffix is what the fetcher appends to distinguish jobs with the same name.
var duplicateNameSuffix = pattern.Lazy(` #\d+$`)

// findUnclassifiedJobs matches by name, because a job that was carried over to a later attempt has
// a new id there. A job without an id did not come from the API and may be incomplete.
func findUnclassifiedJobs(all []*gh.WorkflowJob, classified []analyze.Job) []string {
	withoutSuffix := func(name string) string { return duplicateNameSuffix().ReplaceAllString(name, "") }
	seen, folded := map[string]int{}, map[string]bool{}
	for i := range classified {
		if job := &classified[i]; job.ID != "" && job.Conclusion != ci.Success {
			seen[withoutSuffix(job.Name)]++
			for _, name := range job.Folded {
				folded[name] = true
			}
		}
	}
	var unseen []string
	for _, job := range all {
		if !isFailedOrRunning(job) || folded[job.GetName()] {
			continue
		}
		if seen[withoutSuffix(job.GetName())]--; seen[withoutSuffix(job.GetName())] < 0 || job.GetStatus() != "completed" {
			unseen = append(unseen, job.GetName())
		}
	}
	return unseen
}

// isFailedOrRunning reports whether a job failed or is unfinished. A job that was cancelled before
// any step failed is a consequence of another's failure.
func isFailedOrRunning(job *gh.WorkflowJob) bool {
	switch job.GetConclusion() {
	case "success", "skipped", "neutral":
		return false
	case "cancelled":
		return slices.ContainsFunc(job.Steps, func(step *gh.TaskStep) bool { return step.GetConclusion() == "failure" })
	}
	return true
}

func listFailedChecks(ctx context.Context, c *ghclient.Client, r *run) ([]externalCheck, error) {
	owner, repo := r.splitRepo()
	var failing []externalCheck
	if r.system == ci.Prow {
		statuses, err := c.Collect(c.Repositories.ListCombinedStatusIter(ctx, owner, repo, r.commit, ghclient.FullPages()), ghclient.ReadStatuses)
		for _, s := range statuses {
			if (s.GetState() == "failure" || s.GetState() == "error") && strings.Contains(s.GetTargetURL(), "/pr-logs/") {
				failing = append(failing, externalCheck{s.GetContext(), s.GetTargetURL()})
			}
		}
		return failing, err
	}
	checks, err := c.Collect(c.Checks.ListCheckRunsForRefIter(ctx, owner, repo, r.commit, &gh.ListCheckRunsOptions{PerPage: ghclient.PageSize}), ghclient.ReadChecks)
	for _, check := range checks {
		isOwn := check.GetApp().GetSlug() == "github-actions" || strings.HasPrefix(check.GetName(), checkPrefix)
		if ci.Conclusion(check.GetConclusion()).IsFailure() && !isOwn {
			failing = append(failing, externalCheck{check.GetName(), check.GetDetailsURL()})
		}
	}
	return failing, err
}

// getCommit returns the head commit that the run tested. A step inside a PR's job may know only
// the merge commit.
func (s *state) getCommit(r *run) string {
	if s.latestAttempt != nil && s.pull != nil && s.latestAttempt.GetEvent() == "pull_request" {
		return s.latestAttempt.GetHeadSHA()
	}
	return r.commit
}

// coversWholeRun reports whether the report is known to hold every failure of its run.
func (s *state) coversWholeRun(r *run) bool {
	return r.system == ci.Prow || r.system == ci.Konflux || s.latestAttempt != nil && len(s.unclassifiedJobs) == 0
}

// declinedError is a reason to do nothing, as opposed to a failed request.
type declinedError string

func (d declinedError) Error() string { return string(d) }

func decline(format string, args ...any) error { return declinedError(fmt.Sprintf(format, args...)) }

func isDeclined(err error) bool {
	_, is := errors.AsType[declinedError](err)
	return is
}

// checkIsCurrent returns an error unless the run tested the current head of a PR.
func (s *state) checkIsCurrent(r *run) error {
	const minCommitLength = 7
	switch commit, head := s.getCommit(r), s.pull.GetHead().GetSHA(); {
	case r.pr == 0:
		return decline("the run belongs to no PR")
	case s.pullErr != nil:
		return s.pullErr
	case r.event == ci.TriggerMergeGroup && r.system == ci.Actions:
		// The queue's commit is never the PR's head.
	case commit != "" && commit != head && (len(commit) < minCommitLength || !strings.HasPrefix(head, commit)):
		return decline("the run tested %.7s, and the PR has moved on to %.7s", commit, head)
	}
	return nil
}
