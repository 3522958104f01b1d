package github

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/markdown"
)

const (
	checkPrefix = "flakesift"
	// GitHub takes 50 annotations in a request, and a title of 255 characters.
	maxCheckAnnotations = 50
	maxTitleLength      = 200
)

// checkPlan creates a check run, which hides the last one of its name. An
// update would keep the old annotations beside the new.
type checkPlan struct{ gh.CreateCheckRunOptions }

func (plan checkPlan) String() string {
	return fmt.Sprintf("create the check run %q as %s, with %s", plan.Name, plan.GetConclusion(), format.Count(len(plan.Output.Annotations), "annotation"))
}

func getCheckName(r *run, s *state) string {
	parts := []string{checkPrefix, escape.Line(r.workflow, maxNameLength), escape.Line(newMarker(r, s).partialJobs, maxNameLength)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " / ")
}

func (p *Publisher) planCheck(r *run, s *state) (checkPlan, error) {
	if s.getCommit(r) == "" {
		return checkPlan{}, decline("the job does not say which commit it tested")
	}
	if err := cmp.Or(s.checkErr, checkNotSuperseded(r, s)); err != nil {
		return checkPlan{}, err
	}
	summary := markdown.Render(report.NewClassificationView(r.Report, report.ClassificationOptions{URL: r.url, Reproduce: p.getReproduceCommand(r)}), markdown.CommentLimit)
	full := newMarker(r, s)
	st := marker{run: full.run, attempt: full.attempt, started: full.started}
	conclusion := p.Config.CheckConclusion(r.Verdict)
	if r.Verdict == ci.Flake && analyze.CheckRerun(r.Report) != nil {
		conclusion = p.Config.CheckConclusion(ci.Unknown)
	}
	id := fmt.Sprintf("%s&text=%.8x", st.encode(), sha256.Sum256([]byte(conclusion+summary)))
	switch old := s.check.GetExternalID(); {
	case old == id:
		return checkPlan{}, decline("it is up to date")
	case decodeMarker(old).isNewerThan(st):
		return checkPlan{}, decline("it is about a later attempt")
	}
	plan := checkPlan{gh.CreateCheckRunOptions{
		Name: getCheckName(r, s), HeadSHA: s.getCommit(r), ExternalID: &id, Status: new("completed"), Conclusion: &conclusion,
		Output: &gh.CheckRunOutput{Title: new(escape.Line(r.Summary, maxTitleLength)), Summary: &summary},
	}}
	if url := escape.URL(r.url); url != "" {
		plan.DetailsURL = &url
	}
	for _, a := range listAnnotations(r.Report, maxCheckAnnotations) {
		level := "warning"
		if a.isError {
			level = "failure"
		}
		plan.Output.Annotations = append(plan.Output.Annotations, &gh.CheckRunAnnotation{
			Path: &a.File, StartLine: &a.Line, EndLine: &a.Line, AnnotationLevel: &level, Title: &a.title, Message: &a.message})
	}
	return plan, nil
}

func writeCheck(ctx context.Context, c *ghclient.Client, r *run, plan checkPlan) error {
	owner, repo := r.splitRepo()
	_, _, err := c.Checks.CreateCheckRun(ctx, owner, repo, plan.CreateCheckRunOptions)
	return c.Explain(err, ghclient.WriteChecks)
}
