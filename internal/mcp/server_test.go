package mcp

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

const (
	deployToken = "w8Qz4LmN2xKp7RvT"
	cartFailure = "KeyError: currency is missing from the order"
)

// newServer returns a server for a new working directory, which holds the
// failed job "job" and a history with one run of it.
func newServer(t *testing.T, getenv func(string) string) *Server {
	t.Chdir(t.TempDir())
	log := logrus.New()
	log.SetOutput(t.Output())
	s := &Server{Version: "test", Dirs: []string{"."}, Getenv: getenv, Now: time.Now, Log: log, Redactor: redact.New([]string{"DEPLOY_TOKEN=" + deployToken})}
	writeJob(t, "job", synthetic.Case{Name: "test_cart", Failure: cartFailure + " " + deployToken}, synthetic.Case{Name: "test_login"})
	p := &pipeline.Pipeline{Stdout: io.Discard, Stderr: io.Discard, Getenv: getNoEnv, Now: func() time.Time { return time.Now().Add(-time.Hour) }, Log: log}
	if _, err := p.Ingest(t.Context(), pipeline.IngestOptions{Source: pipeline.SourceOptions{Refs: []string{"job"}}}); err != nil {
		t.Fatal(err)
	}
	return s
}

func getNoEnv(string) string { return "" }

func writeJob(t *testing.T, dir string, cases ...synthetic.Case) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "junit.xml"), []byte(synthetic.JUnit(time.Time{}, cases...)), 0o600); err != nil {
		t.Fatal(err)
	}
}

// connect connects the SDK's client to the server through pipes.
func connect(t *testing.T, s *Server) *sdk.ClientSession {
	t.Helper()
	requests, requestWriter := io.Pipe()
	replies, replyWriter := io.Pipe()
	done := make(chan error)
	go func() {
		err := s.Serve(context.Background(), requests, replyWriter)
		replyWriter.Close()
		done <- err
	}()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: replies, Writer: requestWriter}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = session.Close()
		if err := <-done; err != nil {
			t.Errorf("Serve returned %v when its input ended, expected nil", err)
		}
	})
	return session
}

// callTool returns the structured content as JSON, or the text of an error.
func callTool(t *testing.T, session *sdk.ClientSession, name, arguments string) (reply string, isError bool) {
	t.Helper()
	var decoded map[string]any
	if err := json.Unmarshal([]byte(arguments), &decoded); err != nil {
		t.Fatal(err)
	}
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: decoded})
	if err != nil {
		t.Fatal(err)
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if !result.IsError && result.StructuredContent == nil {
		t.Fatalf("got no structured content with the text %s", text)
	}
	return text, result.IsError
}

func TestServer_ToolsAreReadOnly(t *testing.T) {
	var names []string
	for tool, err := range connect(t, newServer(t, getNoEnv)).Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatalf("got %+v, %v", tool, err)
		}
		names = append(names, tool.Name)
	}
	if expected := []string{"classify", "explain", "get_flake_report", "get_test_history", "search_history"}; !slices.Equal(names, expected) {
		t.Errorf("got %q, expected %q", names, expected)
	}
}

func TestServer_CallTool(t *testing.T) {
	s, outside := newServer(t, getNoEnv), t.TempDir()
	writeJob(t, outside, synthetic.Case{Name: "test_other"})
	if err := os.Symlink(outside, "link"); err != nil {
		t.Fatal(err)
	}
	session := connect(t, s)
	for _, test := range []struct {
		name, tool, arguments, expected string
		isError                         bool
	}{
		{"classify", "classify", `{"sources": ["job"]}`, `"test":"test_cart"`, false},
		{"explain", "explain", `{"sources": ["job"], "test": "cart"}`, `{"explanations":[{"job":"job"`, false},
		{"report", "get_flake_report", `{"since": "7d"}`, cartFailure, false},
		{"search", "search_history", `{"text": "CURRENCY IS MISSING"}`, `"occurrence_count":1`, false},
		{"invalid pattern", "search_history", `{"text": "a(b", "regex": true}`, "a(b", true},
		{"test history", "get_test_history", `{"name": "cart"}`, `"failure_count":1`, false},
		{"invalid age", "get_flake_report", `{"since": "soon"}`, `since is "soon": expected an age`, true},
		{"no such test", "explain", `{"sources": ["job"], "test": "` + deployToken + `"}`, "no failed test matches", true},
		{"no sources", "classify", `{"sources": []}`, "sources is empty", true},
		{"standard input", "classify", `{"sources": ["-"]}`, "carries the protocol", true},
		{"path outside the directory", "classify", fmt.Sprintf(`{"sources": [%q]}`, outside), "--dir", true},
		{"link out of the directory", "classify", `{"sources": ["link"]}`, "--dir", true},
		{"unknown argument", "classify", `{"sources": ["job"], "rerun": true}`, "rerun", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			reply, isError := callTool(t, session, test.tool, test.arguments)
			if isError != test.isError || !strings.Contains(reply, test.expected) || strings.Contains(reply, deployToken) {
				t.Errorf("got isError=%t and %s\nexpected %t and %s, without the token", isError, reply, test.isError, test.expected)
			}
		})
	}
}

func TestServer_ContactsOnlyAllowedHosts(t *testing.T) {
	allowed, other := ghfake.New(t), ghfake.New(t)
	urls := map[*ghfake.Hub]string{}
	for _, hub := range []*ghfake.Hub{allowed, other} {
		run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{})})
		run.AddJob(ghfake.Job{Name: "lint"})
		results := synthetic.JUnit(time.Time{}, synthetic.Case{Name: "test_cart", Failure: cartFailure})
		run.AddJob(ghfake.Job{Name: "e2e", Conclusion: "failure", Uploads: []ghfake.Artifact{{Name: "results", Files: map[string]string{"junit.xml": results}}}})
		urls[hub] = run.URL()
	}
	summaryPath := filepath.Join(t.TempDir(), "summary.md")
	session := connect(t, newServer(t, func(name string) string {
		if value, found := map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": summaryPath}[name]; found {
			return value
		}
		return allowed.Getenv(name)
	}))

	reply, isError := callTool(t, session, "classify", fmt.Sprintf(`{"sources": [%q]}`, urls[allowed]))
	var result analyze.Report
	if err := json.Unmarshal([]byte(reply), &result); isError || err != nil {
		t.Fatalf("%v in %s", err, reply)
	}
	if job, failure := result.At(result.Causes[0].Failures[0]); job != &result.Jobs[0] || job.Verdict == ci.Pass || failure.Test != "test_cart" {
		t.Errorf("expected the failed job first, got %s", reply)
	}
	if _, err := os.Stat(summaryPath); err == nil || len(allowed.Writes()) > 0 {
		t.Errorf("expected no step summary and no write request, got %v and %q", err, allowed.Writes())
	}

	reply, isError = callTool(t, session, "classify", fmt.Sprintf(`{"sources": [%q]}`, urls[other]))
	if !isError || !strings.Contains(reply, "fetch.hosts") || len(other.Requests()) > 0 {
		t.Errorf("got %s after %d requests, expected a refusal and none", reply, len(other.Requests()))
	}
}

func TestServer_BoundsALargeReply(t *testing.T) {
	session := connect(t, newServer(t, getNoEnv))
	cases := make([]synthetic.Case, 300)
	for i := range cases {
		cases[i] = synthetic.Case{Name: fmt.Sprint("test_", i), Failure: strings.Repeat("in a frame\n", 40) + cartFailure}
	}
	writeJob(t, "large", cases...)
	reply, _ := callTool(t, session, "classify", `{"sources": ["large"]}`)
	var result struct {
		Jobs    []analyze.Job `json:"jobs"`
		Omitted []omission    `json:"omitted"`
	}
	if err := json.Unmarshal([]byte(reply), &result); err != nil || len(reply) > maxReplyBytes {
		t.Fatalf("got %d bytes and %v", len(reply), err)
	}
	expected := omission{"/jobs/0/failures", len(cases) - len(result.Jobs[0].Failures)}
	if !slices.Contains(result.Omitted, expected) || result.Jobs[0].Tests.Failed != len(cases) {
		t.Errorf("got %+v and %+v, expected %+v", result.Omitted, result.Jobs[0].Tests, expected)
	}
}
