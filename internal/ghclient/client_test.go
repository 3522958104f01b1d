package ghclient

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func newTestClient(t *testing.T, options Options) *Client {
	t.Helper()
	c, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestHostAndToken(t *testing.T) {
	const server, api = "GITHUB_SERVER_URL", "GITHUB_API_URL"
	public, enterprise := Host{"https://github.com", "https://api.github.com"}, Host{"https://git.example", "https://git.example/api/v3"}
	for index, test := range []struct {
		env   env
		url   string
		host  Host
		token bool
	}{
		{env{}, "", public, true},
		{env{}, "http://WWW.github.com/acme/shop/pull/1", public, true},
		{env{server: public.Server, api: public.API}, "https://github.com:443/acme/shop", public, true},
		{env{server: "https://git.example/"}, "", enterprise, true},
		{env{api: enterprise.API + "/"}, "https://git.example/acme/shop", enterprise, true},
		{env{server: "https://acme.ghe.com"}, "", Host{"https://acme.ghe.com", "https://api.acme.ghe.com"}, true},
		{env{}, "https://git.example/acme/shop", enterprise, false},
		{env{server: enterprise.Server}, "https://github.com/acme/shop", public, false},
		{env{server: enterprise.Server}, "http://git.example/acme/shop", Host{"http://git.example", "http://git.example/api/v3"}, false},
		{env{}, "https://github.com.example/acme/shop", Host{"https://github.com.example", "https://github.com.example/api/v3"}, false},
		{env{}, "https://github.com@git.example/acme/shop", enterprise, false},
	} {
		t.Run(fmt.Sprint(index), func(t *testing.T) {
			test.env["GH_TOKEN"] = "secret\n"
			c := newTestClient(t, Options{Getenv: test.env.get, URL: test.url})
			if c.Host != test.host || (c.token == "secret") != test.token {
				t.Errorf("%v, %q: host %v, token %q", test.env, test.url, c.Host, c.token)
			}
		})
	}
	if _, err := New(Options{Getenv: env{api: "git.example"}.get}); err == nil || !strings.Contains(err.Error(), api) {
		t.Errorf("an address without a scheme gave %v", err)
	}
}

func TestExplainNamesThePermission(t *testing.T) {
	for name, test := range map[string]struct {
		arrange  func(*ghfake.Hub, env, *Options)
		expected string
	}{
		"no token":    {func(_ *ghfake.Hub, e env, _ *Options) { delete(e, "GITHUB_TOKEN") }, "GITHUB_TOKEN or GH_TOKEN set to"},
		"wrong token": {func(_ *ghfake.Hub, e env, _ *Options) { e["GITHUB_TOKEN"] = "stale" }, "unexpired"},
		"denied":      {func(h *ghfake.Hub, _ env, _ *Options) { h.Denied = []string{"actions: read"} }, "not accessible"},
		"absent":      {func(*ghfake.Hub, env, *Options) {}, "check the URL"},
		"pasted host": {func(h *ghfake.Hub, e env, o *Options) {
			e["GITHUB_SERVER_URL"], o.URL = "https://git.example", h.RepoURL()
		}, "only if GITHUB_SERVER_URL is"},
		"echoed token": {func(h *ghfake.Hub, _ env, _ *Options) {
			h.Fail(ghfake.Fault{Status: http.StatusForbidden, Message: "no " + ghfake.Token})
		}, "no [token]"},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			e := env{"GITHUB_TOKEN": ghfake.Token, "GITHUB_SERVER_URL": hub.URL}
			options := Options{Getenv: e.get}
			test.arrange(hub, e, &options)
			c := newTestClient(t, options)
			_, _, err := c.Actions.GetWorkflowRunByID(t.Context(), "acme", "shop", 7)
			text := c.Explain(err, "actions: read").Error()
			for _, expected := range []string{test.expected, hub.URL + "/api/v3/repos/acme/shop/actions/runs/7", `"actions: read"`} {
				if !strings.Contains(text, expected) {
					t.Errorf("%q lacks %q", text, expected)
				}
			}
			if Status(err) < 401 || Status(err) != Status(c.Explain(err, "")) {
				t.Errorf("status %d", Status(err))
			}
			if options.URL != "" && hub.Requests()[0].Authorized {
				t.Error("the token went to a host that was only pasted")
			}
		})
	}
}

func TestSameHostRedirectHasNoToken(t *testing.T) {
	hub := ghfake.New(t)
	hub.Fail(ghfake.Fault{Status: http.StatusMovedPermanently, Header: http.Header{"Location": {"/api/v3/repos/acme/shop"}}})
	c := newTestClient(t, Options{Getenv: hub.Getenv})
	_, _, err := c.Repositories.Get(t.Context(), "acme", "old-name")
	if seen := hub.Requests(); len(seen) != 2 || !seen[0].Authorized || seen[1].Authorized {
		t.Errorf("requests: %+v", seen)
	}
	if text := c.Explain(err, "").Error(); !strings.Contains(text, "old-name") || !strings.Contains(text, "has moved") {
		t.Error(text)
	}
}

func TestDownload(t *testing.T) {
	hub := ghfake.New(t)
	artifact := hub.AddRun(ghfake.Run{}).AddArtifact(ghfake.Artifact{Name: "notes.txt", Raw: []byte("content")})
	path := "repos/acme/shop/actions/artifacts/" + strconv.FormatInt(artifact.ID, 10) + "/zip"
	c := newTestClient(t, Options{Getenv: hub.Getenv, Budget: httpclient.NewBudget(2)})

	hub.Fail(ghfake.Fault{Blob: true, Status: http.StatusForbidden})
	_, err := c.Download(t.Context(), path)
	if text := c.Explain(err, "actions: read").Error(); !strings.Contains(text, path) || strings.Contains(text, ghfake.Signature) || strings.Contains(text, "TOKEN") {
		t.Error(text)
	}

	body, err := c.Download(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	if data, err := io.ReadAll(body); string(data) != "content" {
		t.Errorf("read %q, %v", data, err)
	}
}

func TestExhaustedRateLimitDoesNotBlockLocally(t *testing.T) {
	hub := ghfake.New(t)
	hub.Fail(ghfake.Fault{Status: http.StatusOK, Header: http.Header{
		"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(time.Now().Add(time.Minute).Unix(), 10)},
	}})
	c := newTestClient(t, Options{Getenv: hub.Getenv})
	for range 2 {
		if _, _, err := c.Repositories.Get(t.Context(), "acme", "shop"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCollectReadsFullPages(t *testing.T) {
	hub := ghfake.New(t)
	pull := hub.AddPull(ghfake.Pull{Files: strings.Fields(strings.Repeat("file ", 250))})
	c := newTestClient(t, Options{Getenv: hub.Getenv})
	files, err := c.Collect(c.PullRequests.ListFilesIter(t.Context(), "acme", "shop", pull.Number, FullPages()), "pull-requests: read")
	if len(files) != 250 || err != nil || hub.Count("GET", "files") != 3 {
		t.Errorf("%d files in %d requests, %v", len(files), hub.Count("GET", "files"), err)
	}
}

func TestListJobsFallsBackToSmallPages(t *testing.T) {
	hub := ghfake.New(t)
	hub.MaxJobsPerPage = 50
	run := hub.AddRun(ghfake.Run{})
	for index := range 61 {
		run.AddJob(ghfake.Job{Name: strconv.Itoa(index)})
	}
	c := newTestClient(t, Options{Getenv: hub.Getenv, Sleep: func(context.Context, time.Duration) error { return nil }})
	for _, attempt := range []int{0, 1} {
		if jobs, err := c.ListJobs(t.Context(), "acme", "shop", run.ID, attempt); len(jobs) != 61 || err != nil {
			t.Errorf("attempt %d: %d jobs, error %v; expected 61", attempt, len(jobs), err)
		}
	}
	// Five failed attempts at the large size, once, and three small pages for each listing.
	if count := hub.Count("GET", "jobs"); count != 11 {
		t.Errorf("request count is %d, expected 11", count)
	}
}

func TestRangeReaderMakesOneAPIRequest(t *testing.T) {
	hub := ghfake.New(t)
	content := "head" + strings.Repeat("-", 3*rangeBlockBytes) + "tail"
	artifact := hub.AddRun(ghfake.Run{}).AddArtifact(ghfake.Artifact{Name: "notes.txt", Raw: []byte(content)})
	c := newTestClient(t, Options{Getenv: hub.Getenv, Budget: httpclient.NewBudget(1)})
	reader, err := c.NewRangeReader(t.Context(), "repos/acme/shop/actions/artifacts/"+strconv.FormatInt(artifact.ID, 10)+"/zip")
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range []int{len(content) - 4, 0, 2} {
		buffer := make([]byte, 4)
		if _, err := reader.ReadAt(buffer, int64(offset)); err != nil || string(buffer) != content[offset:offset+4] {
			t.Errorf("offset %d: read %q, error %v", offset, buffer, err)
		}
	}
}

func TestCheckReadPermissions(t *testing.T) {
	hub := ghfake.New(t)
	hub.Granted = []string{ReadActions, ReadContents, WritePulls}
	var missing []string
	for _, permission := range newTestClient(t, Options{Getenv: hub.Getenv}).CheckReadPermissions(t.Context(), "acme", "shop") {
		if permission.Err != nil {
			missing = append(missing, permission.Name)
		}
	}
	if expected := []string{ReadChecks, ReadIssues, ReadStatuses}; !slices.Equal(missing, expected) {
		t.Errorf("missing permissions are %q, expected %q", missing, expected)
	}
}
