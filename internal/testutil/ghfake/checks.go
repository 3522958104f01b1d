package ghfake

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"
)

// CheckRun is a check on a commit. Those of Actions jobs are not kept here.
type CheckRun struct {
	ID           int64
	Name, Commit string
	// App is the slug of the app that made it: "github-actions" by default.
	App string
	// Conclusion is empty while it runs.
	Conclusion             string
	DetailsURL, ExternalID string
	Title, Summary, Text   string
	Annotations            []*github.CheckRunAnnotation
	Started, Finished      time.Time
}

// Status is a commit status. The last one of a context is the current one.
type Status struct{ Commit, Context, State, Description, TargetURL string }

// AddCheckRun adds a check, and gives it its id.
func (h *Hub) AddCheckRun(check CheckRun) *CheckRun {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.addCheckRun(check)
}

func (h *Hub) addCheckRun(check CheckRun) *CheckRun {
	check.ID, check.App = h.nextID(), cmp.Or(check.App, "github-actions")
	h.CheckRuns = append(h.CheckRuns, &check)
	return &check
}

func (h *Hub) findCheckRun(call Call) *CheckRun {
	return find(h.CheckRuns, func(c *CheckRun) bool { return c.ID == call.ID("check_run_id") })
}

func (h *Hub) routeChecks() {
	const read, write = "checks: read", "checks: write"
	h.handle("GET", "/commits/{ref}/status", "statuses: read", h.combinedStatus)
	h.handle("GET", "/commits/{ref}/check-runs", read, h.listCheckRuns)
	h.handle("GET", "/check-runs/{check_run_id}/annotations", read, h.listAnnotations)
	h.handle("POST", "/check-runs", write, func(call Call) Reply {
		if h.User != "" {
			return Refuse(http.StatusForbidden, "You must authenticate via a GitHub App.")
		}
		var check CheckRun
		if !check.edit(call) {
			return invalid()
		}
		return created(h.toAPICheckRun(h.addCheckRun(check)))
	})
	h.handle("PATCH", "/check-runs/{check_run_id}", write, func(call Call) Reply {
		check := h.findCheckRun(call)
		if check == nil {
			return notFound()
		}
		edited := *check
		if !edited.edit(call) {
			return invalid()
		}
		*check = edited
		return ok(h.toAPICheckRun(check))
	})
}

// edit applies a request, and reports whether it was valid. Annotations are
// appended, never replaced.
func (c *CheckRun) edit(call Call) bool {
	const maxTextLength, maxAnnotations, maxTitleLength = 65535, 50, 255
	var request github.CreateCheckRunOptions
	if !call.Decode(&request) {
		return false
	}
	c.Name, c.Commit = cmp.Or(request.Name, c.Name), cmp.Or(request.HeadSHA, c.Commit)
	assign(&c.Conclusion, request.Conclusion)
	assign(&c.DetailsURL, request.DetailsURL)
	assign(&c.ExternalID, request.ExternalID)
	if out := request.Output; out != nil {
		c.Title, c.Summary, c.Text = out.GetTitle(), out.GetSummary(), out.GetText()
		c.Annotations = slices.Concat(c.Annotations, out.Annotations)
		if len(out.Annotations) > maxAnnotations {
			return false
		}
	}
	return c.Name != "" && c.Commit != "" && max(utf8.RuneCountInString(c.Summary), utf8.RuneCountInString(c.Text)) <= maxTextLength &&
		!slices.ContainsFunc(c.Annotations, func(a *github.CheckRunAnnotation) bool {
			return a.GetPath() == "" || a.GetStartLine() == 0 || a.GetEndLine() == 0 || utf8.RuneCountInString(a.GetTitle()) > maxTitleLength
		})
}

func (h *Hub) listCheckRuns(call Call) Reply {
	all := slices.Clone(h.CheckRuns)
	for _, run := range h.Runs {
		for _, job := range run.listAttemptJobs(run.Attempt()) {
			all = append(all, &CheckRun{ID: job.ID, Name: job.Name, Commit: run.Commit, App: "github-actions", Conclusion: job.toAPI().GetConclusion(), DetailsURL: job.URL()})
		}
	}
	var checks []*github.CheckRun
	seen := map[[2]string]bool{}
	for _, check := range slices.Backward(all) {
		key := [2]string{check.App, check.Name}
		if check.Commit == call.Param("ref") && matchesFilter(call, "check_name", check.Name) && (!seen[key] || call.URL.Query().Get("filter") == "all") {
			checks, seen[key] = append(checks, h.toAPICheckRun(check)), true
		}
	}
	return Page(call, checks, func(total int, page []*github.CheckRun) any {
		return github.ListCheckRunsResults{Total: &total, CheckRuns: page}
	})
}

func (h *Hub) listAnnotations(call Call) Reply {
	if check := h.findCheckRun(call); check != nil {
		return Page(call, check.Annotations, nil)
	}
	job := h.findJob(call.ID("check_run_id"))
	if job == nil {
		return notFound()
	}
	var annotations []*github.CheckRunAnnotation
	for _, message := range job.Annotations {
		annotations = append(annotations, &github.CheckRunAnnotation{
			Path: new(".github"), StartLine: new(1), EndLine: new(1), AnnotationLevel: new("failure"), Message: &message,
		})
	}
	return Page(call, annotations, nil)
}

func (h *Hub) combinedStatus(call Call) Reply {
	var statuses []*github.RepoStatus
	for _, s := range slices.Backward(h.Statuses) {
		if s.Commit == call.Param("ref") && find(statuses, func(later *github.RepoStatus) bool { return later.GetContext() == s.Context }) == nil {
			statuses = append(statuses, &github.RepoStatus{Context: &s.Context, State: &s.State, Description: nilIfEmpty(s.Description), TargetURL: nilIfEmpty(s.TargetURL)})
		}
	}
	return Page(call, statuses, func(total int, page []*github.RepoStatus) any {
		return github.CombinedStatus{SHA: new(call.Param("ref")), TotalCount: &total, Statuses: page}
	})
}

func (h *Hub) toAPICheckRun(c *CheckRun) *github.CheckRun {
	status := "completed"
	if c.Conclusion == "" {
		status = "in_progress"
	}
	return &github.CheckRun{
		ID: &c.ID, Name: &c.Name, HeadSHA: &c.Commit, Status: &status, Conclusion: nilIfEmpty(c.Conclusion), App: &github.App{Slug: &c.App},
		DetailsURL: nilIfEmpty(c.DetailsURL), ExternalID: nilIfEmpty(c.ExternalID), HTMLURL: new(fmt.Sprintf("%s/runs/%d", h.RepoURL(), c.ID)),
		StartedAt: newTimestamp(c.Started), CompletedAt: newTimestamp(c.Finished),
		Output: &github.CheckRunOutput{Title: &c.Title, Summary: &c.Summary, Text: nilIfEmpty(c.Text), AnnotationsCount: new(len(c.Annotations))},
	}
}
