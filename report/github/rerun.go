package github

import (
	"context"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// rerunPlan requests a rerun, through the Actions API or with a comment.
type rerunPlan struct {
	attempt int // the one that will run
	command string
	body    string
}

func (plan rerunPlan) String() string {
	if plan.command != "" {
		return fmt.Sprintf("ask for attempt %d with the comment %s", plan.attempt, plan.command)
	}
	return fmt.Sprintf("rerun the failed jobs as attempt %d", plan.attempt)
}

// planRerun applies analyze's rerun policy, then checks that GitHub's state permits the rerun.
// peers are all runs of the report, r included.
func planRerun(r *run, peers []*run, s *state, settings config.Publish) (rerunPlan, error) {
	if err := analyze.CheckRerun(r.Report); err != nil {
		return rerunPlan{}, decline("%s", err)
	}
	if err := s.checkIsCurrent(r); err != nil {
		return rerunPlan{}, err
	}
	var plan rerunPlan
	var err error
	switch {
	case s.getCommit(r) == "":
		err = decline("the job does not say which commit it tested")
	case s.pull.GetState() != "open":
		err = decline("the PR is closed")
	case r.event == ci.TriggerMergeGroup:
		err = decline("a rerun does not return the PR to the merge queue")
	case r.getActionsID() != 0:
		plan, err = planActionsRerun(r, s)
	case s.pull.GetLocked():
		err = errLocked
	case r.system == ci.Prow || r.system == ci.Konflux:
		plan, err = planCommand(r, peers, s, settings.RerunCommand(r.system))
	default:
		err = decline("the job is not a run of GitHub Actions, Prow or Konflux")
	}
	if limitErr := analyze.CheckAttemptLimit(plan.attempt, settings.Attempts()); err == nil && limitErr != nil {
		err = decline("%s", limitErr)
	}
	return plan, err
}

func planActionsRerun(r *run, s *state) (rerunPlan, error) {
	const maxListedJobs = 3
	var err error
	switch latest := s.latestAttempt; {
	case s.latestAttemptErr != nil:
		err = s.latestAttemptErr
	case latest.GetRunAttempt() != r.attempt:
		err = decline("the run is already at attempt %d", latest.GetRunAttempt())
	case latest.GetStatus() != "completed":
		err = decline("the run has not finished, and GitHub reruns only one that has: classify it from a workflow_run workflow")
	// A job's timeout concludes the run as cancelled. Any other cancellation was deliberate.
	case !ci.Conclusion(latest.GetConclusion()).IsFailure() && !r.hasConclusion(func(c ci.Conclusion) bool { return c == ci.TimedOut }):
		err = decline("the run's conclusion is %s", latest.GetConclusion())
	case len(s.unclassifiedJobs) > 0:
		err = decline("%s did not pass either, or was not read in full: classify the whole run by its URL", format.List(s.unclassifiedJobs, maxListedJobs))
	}
	return rerunPlan{attempt: r.attempt + 1}, err
}

// planCommand counts attempts by its own earlier requests, because to Prow and
// Konflux every rerun is a new run.
func planCommand(r *run, peers []*run, s *state, command string) (rerunPlan, error) {
	plan := rerunPlan{attempt: r.attempt + 1, command: expandCommand(command, r)}
	if s.commentsErr != nil {
		return plan, s.commentsErr
	}
	if isRerunRequested(r, s) {
		return plan, decline("a rerun of it was already requested")
	}
	var requests []string
	var covered []*run
	for _, peer := range peers {
		if peer.system != r.system || peer.repo != r.repo || peer.pr != r.pr || peer.commit != r.commit ||
			peer.Verdict == ci.Pass || expandCommand(command, peer) != plan.command {
			continue
		}
		if analyze.CheckRerun(peer.Report) != nil {
			return plan, decline("%s would also rerun %s, whose verdict is %s", plan.command, peer.getName(), peer.Verdict)
		}
		covered = append(covered, peer)
		requests = append(requests, marker{isRerunRequest: true, workflow: peer.workflow, commit: peer.commit, run: peer.id}.format())
		plan.attempt = max(plan.attempt, len(listRerunRequests(peer, s))+2)
	}
	plan.body = plan.command + "\n\n" + strings.Join(requests, "\n\n")
	if command == config.Retest {
		return plan, checkRetestScope(r, covered, s)
	}
	return plan, nil
}

// checkRetestScope guards /retest, which reruns every failed job of the PR.
func checkRetestScope(r *run, covered []*run, s *state) error {
	if s.failedChecksErr != nil {
		return s.failedChecksErr
	}
	for _, check := range s.failedChecks {
		if !slices.ContainsFunc(covered, check.linksTo) {
			return decline("%s would also rerun %s, which was not classified: classify the PR by its URL", config.Retest, check.name)
		}
	}
	if !slices.ContainsFunc(s.failedChecks, func(check externalCheck) bool { return check.linksTo(r) }) {
		return decline("the PR no longer shows this run as failed")
	}
	return nil
}

// linksTo reports whether a check links to a run. Both systems put the id of the run into the link.
func (c externalCheck) linksTo(r *run) bool {
	return r.id != "" && strings.Contains(c.url+"/", "/"+r.id+"/")
}

func listRerunRequests(r *run, s *state) []marker {
	var requests []marker
	for _, c := range s.comments {
		for _, b := range c.blocks {
			if b.isRerunRequest && b.workflow == r.workflow && b.commit == r.commit {
				requests = append(requests, b.marker)
			}
		}
	}
	return requests
}

func isRerunRequested(r *run, s *state) bool {
	return slices.ContainsFunc(listRerunRequests(r, s), func(request marker) bool { return request.run == r.id })
}

// expandCommand puts the name of the workflow, or of a Prow job, into a command.
func expandCommand(command string, r *run) string {
	return strings.ReplaceAll(command, "{workflow}", escape.Line(r.workflow, 0))
}

// requestRerun never repeats its request. If the response is lost, it checks whether the request
// took effect.
func requestRerun(ctx context.Context, c *ghclient.Client, r *run, plan rerunPlan) error {
	owner, repo := r.splitRepo()
	if plan.command != "" {
		_, _, err := c.Issues.CreateComment(ctx, owner, repo, r.pr, gh.IssueCommentRequest{Body: plan.body})
		if mayHaveSucceeded(err) {
			if comments, _ := listOwnComments(ctx, c, r); isRerunRequested(r, &state{comments: comments}) {
				return nil
			}
		}
		return c.Explain(err, ghclient.WritePulls)
	}
	_, err := c.Actions.RerunFailedJobsByID(ctx, owner, repo, r.getActionsID())
	if err != nil {
		// GitHub also answers 403 if another client has already started the rerun.
		if latest, _, _ := c.Actions.GetWorkflowRunByID(ctx, owner, repo, r.getActionsID()); latest.GetRunAttempt() >= plan.attempt {
			return nil
		}
	}
	return c.Explain(err, ghclient.WriteActions)
}

// mayHaveSucceeded reports whether a failed write may have taken effect.
func mayHaveSucceeded(err error) bool {
	const serverError = 500
	return err != nil && (ghclient.Status(err) == 0 || ghclient.Status(err) >= serverError)
}
