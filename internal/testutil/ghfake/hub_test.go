package ghfake

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// send makes a request under the repository, and follows no redirect.
func send(t *testing.T, hub *Hub, request, body string) (int, string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, hub.URL+apiRoot+"/repos/"+Repo+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+Token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(data)
}

// TestEveryRoute is also what checks each route against the OpenAPI description.
func TestEveryRoute(t *testing.T) {
	hub := New(t)
	pull := hub.AddPull(Pull{Number: 12, Head: "abc", Files: []string{"cart.go"}})
	hub.AddPull(Pull{Number: 13, Head: "def", Fork: true})
	run := hub.AddRun(Run{Pull: pull, Polls: 1, Next: [][]Job{{{Name: "e2e"}}, {}}})
	job := run.AddJob(Job{Name: "e2e", Conclusion: "failure", Uploads: []Artifact{{Name: "results"}}, Annotations: []string{"runner lost"}})
	run.AddJob(Job{Name: "unit"})
	other := hub.AddRun(Run{Workflow: "Lint"})
	otherJob := other.AddJob(Job{Name: "lint", Conclusion: "failure"})
	comment, check := hub.AddComment(12, "helper[bot]", "first"), hub.AddCheckRun(CheckRun{Name: "scan", Commit: "abc"})
	hub.Statuses = []Status{{Commit: "abc", Context: "e2e", State: "pending"}, {Commit: "abc", Context: "e2e", State: "failure"}}
	hub.Roles["lead"] = "maintain"
	hub.Pushes = []Push{{Commit: "abc", Time: hub.epoch}}
	hub.AddFile("rules/net/dns.yaml", "x")
	ids := strings.NewReplacer("RUN", fmt.Sprint(run.ID), "OTHER", fmt.Sprint(otherJob.ID), "JOB", fmt.Sprint(job.ID),
		"ZIP", fmt.Sprint(run.Artifacts[0].ID), "COMMENT", fmt.Sprint(comment.ID), "CHECK", fmt.Sprint(check.ID))
	const note = `{"name":"sift","output":{"title":"t","summary":"s","annotations":[{"path":"a","start_line":1,"end_line":1,"annotation_level":"failure","message":"m"}]}}`
	for _, step := range []struct {
		request, body string
		status        int
		expected      string
	}{
		{"GET ", "", 200, `"default_branch":"main"`},
		{"GET /collaborators/lead/permission", "", 200, `"permission":"write"`},
		{"GET /activity?ref=main", "", 200, `"after":"abc"`},
		{"GET /actions/workflows", "", 200, `"name":"Lint"`},
		{"GET /contents/rules", "", 200, `"type":"dir"`},
		{"GET /contents/rules/net/dns.yaml?ref=main", "", 200, `"content":"eA=="`},
		{"GET /actions/runs?status=failure&created=>=2001-01-01T00:00:00Z", "", 200, `"total_count":2`},
		{"GET /actions/workflows/e2e.yml/runs?head_sha=abc", "", 200, `"number":12`},
		{"GET /actions/runs/RUN/artifacts", "", 200, `"digest":"sha256:`},
		{"GET /actions/artifacts?name=other", "", 200, `"total_count":0`},
		{"GET /actions/artifacts/ZIP/zip", "", 302, ""},
		{"GET /actions/jobs/JOB", "", 200, `"name":"Run make e2e"`},
		{"GET /actions/jobs/JOB/logs", "", 302, ""},
		{"GET /check-runs/JOB/annotations", "", 200, "runner lost"},
		{"POST /actions/runs/RUN/rerun-failed-jobs", "", 201, ""},
		{"POST /actions/runs/RUN/rerun-failed-jobs", "", 403, "already running"},
		{"GET /actions/runs/RUN", "", 200, `"in_progress"`},
		{"GET /actions/runs/RUN", "", 200, `"conclusion":"success"`},
		{"GET /actions/runs/RUN/attempts/1", "", 200, `"conclusion":"failure"`},
		{"GET /actions/runs/RUN/attempts/2/jobs", "", 200, `"name":"unit"`},
		{"GET /actions/runs/RUN/jobs?filter=all", "", 200, `"total_count":4`},
		{"POST /actions/jobs/JOB/rerun", "", 403, "current attempt"},
		{"POST /actions/jobs/OTHER/rerun", "", 201, ""},
		{"POST /actions/runs/RUN/rerun", "", 201, ""},
		{"GET /actions/artifacts/ZIP/zip", "", 404, ""},
		{"GET /pulls?head=contributor:change-13", "", 200, `"number":13`},
		{"GET /commits/abc/pulls", "", 200, `"number":12`},
		{"GET /commits/def/pulls", "", 200, `[]`},
		{"GET /pulls/12", "", 200, `"sha":"abc"`},
		{"GET /pulls/12/files", "", 200, "cart.go"},
		{"GET /commits/abc/status", "", 200, `"total_count":1`},
		{"GET /commits/abc/check-runs", "", 200, `"name":"scan"`},
		{"POST /check-runs", `{"name":"sift","head_sha":"abc","status":"completed","conclusion":"neutral"}`, 201, `"completed"`},
		{"PATCH /check-runs/CHECK", note, 200, `"annotations_count":1`},
		{"PATCH /check-runs/CHECK", note, 200, `"annotations_count":2`},
		{"POST /issues/12/comments", `{"body":"second"}`, 201, Bot},
		{"POST /issues/12/comments", `{"body":"` + strings.Repeat("x", maxBodyLength+1) + `"}`, 422, ""},
		{"PATCH /issues/comments/COMMENT", `{"body":"edited"}`, 200, "edited"},
		{"GET /issues/comments/COMMENT", "", 200, `"type":"Bot"`},
		{"POST /issues/comments/COMMENT/reactions", `{"content":"eyes"}`, 201, "eyes"},
		{"DELETE /issues/comments/COMMENT", "", 204, ""},
		{"GET /issues/12/comments?per_page=1", "", 200, "second"},
		{"POST /issues/12/labels", `["ci/flake"]`, 200, "ci/flake"},
		{"GET /issues/12/labels", "", 200, "ci/flake"},
		{"GET /issues?labels=ci/flake", "", 200, `"pull_request"`},
		{"DELETE /issues/12/labels/ci%2Fflake", "", 200, "[]"},
		{"POST /issues", `{"title":"Flakes","labels":["report"]}`, 201, `"number":14`},
		{"PATCH /issues/14", `{"state":"closed","state_reason":"completed"}`, 200, `"closed"`},
		{"GET /issues/14", "", 200, "report"},
	} {
		if status, body := send(t, hub, ids.Replace(step.request), step.body); status != step.status || !strings.Contains(body, step.expected) {
			t.Errorf("%s: %d %.300s, expected %d with %s", step.request, status, body, step.status, step.expected)
		}
	}
}

func TestAppliedFaultDropsOnlyTheResponse(t *testing.T) {
	hub := New(t)
	hub.AddPull(Pull{Number: 12})
	hub.Fail(Fault{Method: "POST", Status: http.StatusBadGateway, Applied: true})
	if status, _ := send(t, hub, "POST /issues/12/comments", `{"body":"x"}`); status != http.StatusBadGateway || len(hub.Comments(12)) != 1 {
		t.Errorf("status %d, %d comments", status, len(hub.Comments(12)))
	}
	hub.Granted = []string{"issues: write"}
	if status, _ := send(t, hub, "POST /issues/12/comments", `{"body":"x"}`); status != http.StatusForbidden {
		t.Errorf("a PR comment without pull-requests: write gave %d", status)
	}
}
