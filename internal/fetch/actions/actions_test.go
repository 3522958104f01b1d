package actions

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/sirupsen/logrus/hooks/test"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

type fakeJob = ghfake.Job

func newFetcher(t testing.TB, hub *ghfake.Hub, changes ...func(*fetch.Options)) *Fetcher {
	log, _ := test.NewNullLogger()
	dir := t.TempDir()
	options := fetch.Options{Getenv: hub.Getenv, Log: log, TempDir: func() (string, error) { return dir, nil }}
	for _, change := range changes {
		change(&options)
	}
	return New(options)
}

// withEnv adds variables, given as NAME=value.
func withEnv(pairs ...string) func(*fetch.Options) {
	return func(o *fetch.Options) {
		under := o.Getenv
		o.Getenv = func(name string) string {
			for _, pair := range pairs {
				if value, ok := strings.CutPrefix(pair, name+"="); ok {
					return value
				}
			}
			return under(name)
		}
	}
}

func mustFetch(t *testing.T, f *Fetcher, ref string) fetch.Fetched {
	t.Helper()
	fetched, err := f.Fetch(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	return fetched
}

func newFailedJob(name string, uploads ...string) fakeJob {
	j := fakeJob{Name: name, Conclusion: "failure"}
	for _, upload := range uploads {
		j.Uploads = append(j.Uploads, ghfake.Artifact{Name: upload})
	}
	return j
}

// formatFetched returns a line for each job: its name, attempt and conclusion, then its files,
// with "!" before a lost file, "?" before another problem, "-" before a skipped file and "+"
// before a folded job.
func formatFetched(fetched fetch.Fetched) []string {
	var lines []string
	for _, s := range fetched.Sources {
		line := []string{fmt.Sprintf("%s/%d %s:", s.Job.Name, s.Job.Attempt, s.Job.Conclusion)}
		for file := range s.Files {
			line = append(line, file.Name)
		}
		for _, p := range s.Job.Problems {
			line = append(line, map[bool]string{true: "!", false: "?"}[p.Lost]+p.File)
		}
		for _, p := range s.Job.Ignored {
			line = append(line, "-"+p.File)
		}
		for _, name := range s.Job.Folded {
			line = append(line, "+"+name)
		}
		lines = append(lines, strings.ReplaceAll(strings.Join(line, " "), "artifacts/", ""))
	}
	for _, link := range fetched.Links {
		lines = append(lines, fmt.Sprintf("-> %s %s", link.Ref, link.Facts.Conclusion))
	}
	return lines
}

func assertEqual[T any](t *testing.T, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual)\n%s", diff)
	}
}

func readFile(t *testing.T, s ci.Source, name string) (string, error) {
	t.Helper()
	for file := range s.Files {
		if file.Name != name {
			continue
		}
		r, err := file.Open(t.Context())
		if err != nil {
			return "", err
		}
		defer r.Close()
		data, err := io.ReadAll(r)
		return string(data), err
	}
	t.Fatalf("%s has no file %s", s.Job.Name, name)
	return "", nil
}

func TestParseURL(t *testing.T) {
	const repoURL = "https://git.example/acme/shop"
	for rest, expected := range map[string]target{
		"":                                    {},
		".git":                                {},
		"/actions?query=is%3Afailure":         {},
		"/actions/workflows/e2e.yml":          {kind: workflowPage, workflow: "e2e.yml"},
		"/actions/runs/8841/":                 {kind: runPage, run: 8841},
		"/actions/runs/8841/workflow":         {kind: runPage, run: 8841},
		"/actions/runs/8841/attempts/2?pr=12": {kind: runPage, run: 8841, attempt: 2},
		"/actions/runs/8841/job/77#step:4:19": {kind: jobPage, run: 8841, job: 77},
		"/runs/77?check_suite_focus=true":     {kind: jobPage, job: 77},
		"/pull/12#issuecomment-5":             {kind: pullPage, pull: 12},
		"/pull/12/checks?check_run_id=77":     {kind: pullPage, pull: 12},
		"/commit/" + strings.Repeat("a", 40):  {kind: commitPage, commit: strings.Repeat("a", 40)},
	} {
		t.Run(rest, func(t *testing.T) {
			expected.repoURL, expected.owner, expected.repo = repoURL, "acme", "shop"
			if actual, ok := parseURL(repoURL + rest); !ok || actual != expected {
				t.Errorf("%s: %+v", rest, actual)
			}
		})
	}
	f := New(fetch.Options{Getenv: func(string) string { return "" }})
	for ref, expected := range map[string]bool{
		"https://github.com/acme/shop":           true,
		repoURL + "/pull/12":                     true,
		repoURL:                                  false,
		"https://github.com/acme/shop/issues/12": false,
		"https://github.com/acme/../pull/12":     false,
		"https://storage.example/results/pr-logs/pull/12/pull-e2e/1900": false,
		"https://prow.example/view/gs/results/logs/e2e/1900":            false,
		"gs://results/pr-logs/pull/12":                                  false,
	} {
		t.Run(ref, func(t *testing.T) {
			if f.Supports(ref) != expected {
				t.Errorf("Supports(%s) is not %t", ref, expected)
			}
		})
	}
}
