package actions

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/oci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pattern"
)

// check is a status or a check run from a system other than Actions.
type check struct {
	// system is empty for one that has no fetcher.
	system            ci.System
	name, url, text   string
	conclusion        ci.Conclusion
	started, finished time.Time
	// run is the Prow build or the PipelineRun, where the check names it.
	run string
	// artifactRef is the URL of the artifacts, or empty.
	artifactRef string
}

var (
	prowBuild   = pattern.Lazy(`https?://[^\s/]+/(?:view/(?:gs|gcs|s3)|gcs)/[^\s)"'<>?#]+/\d+\b`)
	orasPull    = pattern.Lazy(`(?:oras pull +|oci://)(\w[\w.:-]*/[\w./-]+:(\w[\w.-]*\w))`)
	pipelineRun = pattern.Lazy(`(?i)pipelineruns?/([a-z0-9][a-z0-9.-]*)`)
	tektonName  = pattern.Lazy(`(?i)konflux|pipelines.as.code|tekton`)
	// failedTask is a row of the tables that Pipelines as Code and Konflux's integration service write.
	failedTask = pattern.Lazy(`(?m)^\s*<td>[^<]*Failed[^<]*</td>|^\|.*\| :(?:x|heavy_exclamation_mark): `)
)

// listExternalChecks returns the current statuses and check runs of a commit, with
// the links that the PR's comments add.
func (r *repo) listExternalChecks(ctx context.Context, h head) ([]*check, error) {
	statuses, err := r.client.Collect(r.client.Repositories.ListCombinedStatusIter(ctx, r.owner, r.name, h.commit, ghclient.FullPages()), ghclient.ReadStatuses)
	// The repository is known to be readable, so a 404 means that the commit has none.
	if err != nil && ghclient.Status(err) != http.StatusNotFound {
		return nil, err
	}
	runs, err := r.client.Collect(r.client.Checks.ListCheckRunsForRefIter(ctx, r.owner, r.name, h.commit, &github.ListCheckRunsOptions{PerPage: ghclient.PageSize}), ghclient.ReadChecks)
	if err != nil && ghclient.Status(err) != http.StatusNotFound {
		return nil, err
	}

	var checks []*check
	for _, s := range statuses {
		c := &check{name: s.GetContext(), url: s.GetTargetURL(), text: s.GetDescription(), conclusion: parseConclusion(s.GetState())}
		if c.conclusion != "" {
			c.finished = s.GetUpdatedAt().Time
		}
		checks = append(checks, c.detectSystem(""))
	}
	for _, run := range filter(runs, func(c *github.CheckRun) bool { return c.GetApp().GetSlug() != "github-actions" }) {
		out := run.GetOutput()
		c := &check{
			name: run.GetName(), url: cmp.Or(run.GetDetailsURL(), run.GetHTMLURL()), conclusion: parseConclusion(run.GetConclusion()),
			text:    strings.TrimSpace(out.GetTitle() + "\n" + out.GetSummary() + "\n" + out.GetText()),
			started: run.GetStartedAt().Time, finished: run.GetCompletedAt().Time,
		}
		checks = append(checks, c.detectSystem(run.GetApp().GetSlug()))
	}
	if h.pull == nil {
		return checks, nil
	}
	return r.addChecksFromComments(ctx, h, checks)
}

// detectSystem sets system, run and artifactRef from the check's URL, name and app.
func (c *check) detectSystem(app string) *check {
	if build := prowBuild().FindString(c.url); build != "" {
		c.system, c.artifactRef, c.run = ci.Prow, build, path.Base(build)
		return c
	}
	if m := pipelineRun().FindStringSubmatch(c.url); m != nil {
		c.run = m[1]
	}
	if m := orasPull().FindStringSubmatch(c.url + " " + c.text); m != nil {
		c.artifactRef = "oci://" + m[1]
	}
	if c.run != "" || c.artifactRef != "" || tektonName().MatchString(app+" "+c.name) {
		c.system = ci.Konflux
	}
	return c
}

func (c *check) toJob(job ci.Job) ci.Job {
	job.System, job.Name, job.Conclusion, job.URL = c.system, c.name, c.conclusion, c.url
	job.Started, job.Finished = c.started, c.finished
	job.FailedTasks = len(failedTask().FindAllStringIndex(c.text, -1))
	return job
}

// toSource returns a check that has no artifacts as a job. If a pipeline fails before any task has
// pushed one, the check's text is the only evidence.
func (c *check) toSource(facts ci.Job) ci.Source {
	const name = "check.log"
	job := c.toJob(facts)
	// These are the names that the system's own fetcher would give.
	job.Workflow, job.Run = oci.GetPipelineName(c.run), c.run
	if c.system == ci.Prow {
		job.Name = path.Base(path.Dir(c.artifactRef))
		job.Workflow, job.Run = "", job.Name+"/"+c.run
	}
	switch {
	case c.conclusion == "":
		job.Problems = []ci.Problem{{File: name, Message: "the job has not finished", Lost: true}}
	case c.conclusion.IsFailure():
		job.Log = name
		// Tests may have run and failed, so the text can prove a regression but not a flake.
		job.Problems = []ci.Problem{{File: "artifacts", Message: "the check points to none, so only its own text was read", Lost: true}}
		return newSource(job, fetch.NewTextFile(name, c.text))
	}
	return newSource(job)
}

func filterBySystem(checks []*check, system ci.System) []*check {
	return filter(checks, func(c *check) bool { return c.system == system })
}
