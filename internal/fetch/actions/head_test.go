package actions

import (
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

const (
	deck     = "https://prow.example/view/gs/results/pr-logs/pull/acme_shop/12/"
	registry = "registry.example/acme/artifacts:"
)

func buildKonfluxComment(outcome, tag string) string {
	return "@contributor: The following test has " + outcome + ":\n```\noras pull " + registry + tag + "\n```"
}

func TestFetchPull(t *testing.T) {
	status := func(h *ghfake.Hub, p *ghfake.Pull, context, state, url string) {
		h.Statuses = append(h.Statuses, ghfake.Status{Commit: p.Head, Context: context, State: state, TargetURL: url})
	}
	konflux := func(h *ghfake.Hub, p *ghfake.Pull, conclusion, url string) {
		h.AddCheckRun(ghfake.CheckRun{Commit: p.Head, App: "red-hat-konflux", Name: "Red Hat Konflux / group-test", Conclusion: conclusion,
			DetailsURL: url, Title: "Failed", Started: time.Now().Add(-time.Hour)})
	}
	const console = "https://konflux.example/ns/acme/pipelinerun/group-test-ngjk6"
	const traceOnly = "Red Hat Konflux / group-test/0 failure: check.log !artifacts"
	for name, test := range map[string]struct {
		build    func(*ghfake.Hub, *ghfake.Pull)
		expected []string
	}{
		"each workflow's latest failed run on the head": {func(h *ghfake.Hub, p *ghfake.Pull) {
			h.AddRun(ghfake.Run{Pull: p, Workflow: "Old", Commit: "old"}).AddJob(newFailedJob("old commit"))
			h.AddRun(ghfake.Run{Pull: p}).AddJob(newFailedJob("superseded"))
			h.AddRun(ghfake.Run{Pull: p}).AddJob(newFailedJob("e2e"))
			h.AddRun(ghfake.Run{Pull: p, Workflow: "Lint"}).AddJob(fakeJob{Name: "lint"})
			h.AddRun(ghfake.Run{Pull: p, Workflow: "Docs"}).AddJob(fakeJob{Name: "docs", Conclusion: "cancelled"})
			h.AddRun(ghfake.Run{Pull: p, Workflow: "Soak"}).AddJob(fakeJob{Name: "soak", Conclusion: "cancelled", Annotations: []string{timeoutAnnotation}})
			status(h, p, "coverage", "failure", "https://coverage.example/1")
		}, []string{"soak/1 timed_out: job.log", "e2e/1 failure: job.log"}},
		"nothing failed": {func(h *ghfake.Hub, p *ghfake.Pull) {
			h.AddRun(ghfake.Run{Pull: p}).AddJob(fakeJob{Name: "e2e"})
			h.AddRun(ghfake.Run{Pull: p, Workflow: "GPU", Conclusion: "action_required"})
			status(h, p, "tide", "pending", "https://prow.example/pr")
			status(h, p, "ci/prow/e2e", "pending", deck+"pull-e2e/1900")
		}, []string{"GPU/1 : !.github/workflows/gpu.yml", "e2e/1 success:", "pull-e2e/0 : !check.log"}},
		"only an unknown system failed": {func(h *ghfake.Hub, p *ghfake.Pull) {
			h.AddRun(ghfake.Run{Pull: p}).AddJob(fakeJob{Name: "e2e"})
			status(h, p, "jenkins", "error", "https://jenkins.example/1")
		}, []string{"e2e/1 success:", "jenkins/0 failure: check.log !artifacts"}},
		"Prow's statuses": {func(h *ghfake.Hub, p *ghfake.Pull) {
			status(h, p, "ci/prow/e2e", "failure", deck+"pull-e2e/1900")
			status(h, p, "ci/prow/unit", "failure", deck+"pull-unit/1901")
			status(h, p, "ci/prow/unit", "success", deck+"pull-unit/1902")
			h.AddComment(12, "prow[bot]", "ci/prow/unit | "+p.Head+" | [link]("+deck+"pull-unit/1901)")
		}, []string{"pull-unit/0 success:", "-> " + deck + "pull-e2e/1900 failure"}},
		"Prow's comment": {func(h *ghfake.Hub, p *ghfake.Pull) {
			h.AddComment(12, "prow[bot]", "e2e | "+p.Head+" | [link]("+deck+"pull-e2e/1900)\nunit | 0ld | [link]("+deck+"pull-unit/1800)")
			h.AddComment(12, "passer-by", "scan | "+p.Head+" | [link]("+deck+"pull-scan/1)")
		}, []string{"-> " + deck + "pull-e2e/1900 failure"}},
		"Konflux's check and comment": {func(h *ghfake.Hub, p *ghfake.Pull) {
			konflux(h, p, "failure", console)
			h.AddComment(12, "ci-account", buildKonfluxComment("Failed", "group-test-ngjk6"))
			h.AddComment(12, "ci-account", buildKonfluxComment("Failed", "group-test-older"))
		}, []string{"-> oci://" + registry + "group-test-ngjk6 failure"}},
		"a check that names no PipelineRun": {func(h *ghfake.Hub, p *ghfake.Pull) {
			konflux(h, p, "failure", "")
			h.AddComment(12, "ci[bot]", buildKonfluxComment("Failed", "group-test-ngjk6"))
			h.AddComment(12, "ci[bot]", buildKonfluxComment("Failed", "group-test-older")).Created = time.Now().Add(-2 * time.Hour)
		}, []string{"-> oci://" + registry + "group-test-ngjk6 failure"}},
		"the author cannot choose the artifact": {func(h *ghfake.Hub, p *ghfake.Pull) {
			konflux(h, p, "failure", console)
			h.AddComment(12, p.Author, buildKonfluxComment("Failed", "group-test-ngjk6"))
			h.AddComment(12, ghfake.Bot, buildKonfluxComment("Failed", "group-test-ngjk6"))
		}, []string{traceOnly}},
		"Konflux's comment alone": {func(h *ghfake.Hub, p *ghfake.Pull) {
			h.AddRun(ghfake.Run{Pull: p}).AddJob(fakeJob{Name: "unit"})
			h.AddComment(12, "ci[bot]", buildKonfluxComment("Failed", "old-commit-aaaaa")).Created = time.Now().Add(-48 * time.Hour)
			h.AddComment(12, "ci[bot]", buildKonfluxComment("Failed", "group-test-first"))
			h.AddComment(12, "ci[bot]", buildKonfluxComment("Completed", "group-test-ngjk6"))
		}, []string{"-> oci://" + registry + "group-test-ngjk6 failure"}},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			pull := hub.AddPull(ghfake.Pull{Number: 12, Fork: true, Files: []string{"cart.go"}})
			test.build(hub, pull)
			for _, ref := range []string{pull.URL(), hub.RepoURL() + "/commit/" + pull.Head} {
				fetched := mustFetch(t, newFetcher(t, hub), ref)
				assertEqual(t, formatFetched(fetched), test.expected)
				for _, link := range fetched.Links {
					if f := link.Facts; f.PR != 12 || f.Commit != pull.Head || !f.Fork || f.Branch != "main" || f.Base != "" || len(f.Changed) != 1 {
						t.Errorf("facts: %+v", f)
					}
				}
			}
		})
	}
}

func TestFetchPullErrors(t *testing.T) {
	hub := ghfake.New(t)
	pull := hub.AddPull(ghfake.Pull{})
	for _, denied := range []string{"", ghclient.ReadStatuses, ghclient.ReadChecks} {
		hub.Denied = []string{denied}
		if _, err := newFetcher(t, hub).Fetch(t.Context(), pull.URL()); err == nil || !strings.Contains(err.Error(), denied) {
			t.Errorf("without %q: %v", denied, err)
		}
	}
}
