package pipeline

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sirupsen/logrus"
)

func TestReadGitHubFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RequestURI() != "/repos/acme/pipelines/contents/ci/e2e.yaml?ref=main" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"type": "file", "encoding": "base64", "content": "a2luZDogUGlwZWxpbmU="}`)
	}))
	defer server.Close()
	log := logrus.New()
	log.Out = io.Discard
	p := &Pipeline{Log: log, Getenv: func(name string) string { return map[string]string{"GITHUB_API_URL": server.URL}[name] }}
	for name, c := range map[string]struct{ repositoryURL, file, expected string }{
		"existing file":  {server.URL + "/acme/pipelines.git", "ci/e2e.yaml", "kind: Pipeline"},
		"missing file":   {server.URL + "/acme/pipelines", "absent.yaml", "404"},
		"another server": {"http://127.0.0.1:1/acme/pipelines", "ci/e2e.yaml", "is not a repository on " + server.URL},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := p.readGitHubFile(t.Context(), c.repositoryURL, "main", c.file)
			if actual := fmt.Sprint(string(text), err); !strings.Contains(actual, c.expected) {
				t.Errorf("got %q, expected it to contain %q", actual, c.expected)
			}
		})
	}
}
