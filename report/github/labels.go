package github

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// labelPlan results in the label of the PR's most severe verdict, or in no label.
type labelPlan struct{ add, remove []string }

func (plan labelPlan) String() string {
	var steps []string
	for _, label := range plan.add {
		steps = append(steps, `add the label "`+label+`"`)
	}
	for _, label := range plan.remove {
		steps = append(steps, `remove the label "`+label+`"`)
	}
	if len(steps) == 0 {
		return "leave the labels as they are"
	}
	return strings.Join(steps, ", ")
}

// planLabels reads the other workflows' verdicts from their comments, so that a passed workflow
// does not remove a failed one's label.
func planLabels(r *run, verdict ci.Verdict, s *state, settings config.Publish) labelPlan {
	for _, c := range s.comments {
		for _, b := range c.blocks {
			if !b.isRerunRequest && !c.isForWorkflow(r, s) && b.commit == s.pull.GetHead().GetSHA() {
				verdict = verdict.MaxSeverity(b.verdict)
			}
		}
	}
	var plan labelPlan
	for _, v := range []ci.Verdict{ci.Regression, ci.Unknown, ci.Broken, ci.Flake} {
		label := settings.Label(v)
		switch has := slices.ContainsFunc(s.pull.Labels, func(l *gh.Label) bool { return strings.EqualFold(l.GetName(), label) }); {
		case v == verdict && !has:
			plan.add = append(plan.add, label)
		case v != verdict && has:
			plan.remove = append(plan.remove, label)
		}
	}
	return plan
}

func writeLabels(ctx context.Context, c *ghclient.Client, r *run, plan labelPlan) error {
	owner, repo := r.splitRepo()
	if len(plan.add) > 0 {
		if _, _, err := c.Issues.AddLabelsToIssue(ctx, owner, repo, r.pr, plan.add); err != nil {
			return c.Explain(err, ghclient.WritePulls)
		}
	}
	for _, label := range plan.remove {
		// go-github puts the name into the path as it is.
		if _, err := c.Issues.RemoveLabelForIssue(ctx, owner, repo, r.pr, url.PathEscape(label)); ignoreNotFound(err) != nil {
			return c.Explain(err, ghclient.WritePulls)
		}
	}
	return nil
}

// ignoreNotFound makes a deletion idempotent.
func ignoreNotFound(err error) error {
	if ghclient.Status(err) == http.StatusNotFound {
		return nil
	}
	return err
}
