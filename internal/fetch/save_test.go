package fetch_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/local"
)

func newFile(name, content string, then error) ci.File {
	return ci.File{Name: name, Open: func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(content), iotest.ErrReader(then))), nil
	}}
}

func newSource(job ci.Job, files ...ci.File) ci.Source {
	return ci.Source{Job: job, Files: slices.Values(files)}
}

// saveAndLoad returns the jobs as a later command finds them, and each one's files.
func saveAndLoad(t *testing.T, dir string, sources ...ci.Source) (jobs []ci.Job, files []map[string]string) {
	t.Helper()
	if _, err := fetch.Save(t.Context(), sources, dir); err != nil {
		t.Fatal(err)
	}
	found, err := local.FindSources([]string{dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range found {
		contents := map[string]string{}
		for f := range s.Files {
			r, err := f.Open(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			data, _ := io.ReadAll(r)
			r.Close()
			contents[f.Name] = string(data)
		}
		jobs, files = append(jobs, s.Job), append(files, contents)
	}
	return jobs, files
}

func TestSaveKeepsEveryFileInsideItsJob(t *testing.T) {
	job := ci.Job{Name: "../e2e (raw)", Conclusion: ci.Failure, PR: 12, Log: "job\nlog"}
	long := strings.Repeat("n", 300) + ".xml"
	expected := map[string]string{
		"escaped": "../../escaped", "rooted": "/rooted", "job_log": "job\nlog", "_.git/config": ".git/config", long[64:]: long,
		"_flakesift.job.json": ci.ManifestName, "sub/_FLAKESIFT.job.json": "sub/FLAKESIFT.job.json", "a": "a", "renamed-4/b": "a/b",
	}
	var files []ci.File
	for _, name := range expected {
		files = append(files, newFile(name, name, io.EOF))
	}
	jobs, actual := saveAndLoad(t, t.TempDir(), newSource(job, files...))
	job.Log = "job_log"
	if diff := cmp.Diff([]ci.Job{job}, jobs) + cmp.Diff([]map[string]string{expected}, actual); diff != "" {
		t.Error(diff)
	}
}

func TestSaveRecordsDownloadErrors(t *testing.T) {
	gone := ci.File{Name: "gone", Open: func(context.Context) (io.ReadCloser, error) { return nil, errors.New("410") }}
	jobs, files := saveAndLoad(t, t.TempDir(), newSource(ci.Job{Name: "e2e"}, gone, newFile("junit.xml", "<test", errors.New("reset"))))
	expected := []ci.Problem{{File: "gone", Message: "410", Lost: true}, {File: "junit.xml", Message: "reset", Lost: true}}
	if diff := cmp.Diff(expected, jobs[0].Problems); diff != "" || files[0]["junit.xml"] != "<test" {
		t.Error(diff, files)
	}
}

func TestSaveSplitsTasks(t *testing.T) {
	var layer bytes.Buffer
	w := tar.NewWriter(&layer)
	for _, name := range []string{"raw/junit.xml", "graph/pods/api.log", "graph/" + ci.ManifestName} {
		if err := w.WriteHeader(&tar.Header{Name: name}); err != nil {
			t.Fatal(err)
		}
	}
	w.Close()
	s := newSource(ci.Job{Run: "7"}, newFile("", layer.String(), errors.New("wrong digest")))
	s.Tasks = func(names []string) (tasks []string) {
		for _, name := range names {
			task, _, _ := strings.Cut(name, "/")
			tasks = append(tasks, task)
		}
		return tasks
	}
	jobs, files := saveAndLoad(t, t.TempDir(), s)
	lost := []ci.Problem{{File: "the artifact", Message: "wrong digest", Lost: true}}
	if diff := cmp.Diff([]ci.Job{{Name: "graph", Run: "7", Problems: lost}, {Name: "raw", Run: "7", Problems: lost}}, jobs) +
		cmp.Diff([]map[string]string{{"pods/api.log": "", "_flakesift.job.json": ""}, {"junit.xml": ""}}, files); diff != "" {
		t.Error(diff)
	}
}

func TestSaveReplacesOnlyTheSameJob(t *testing.T) {
	dir := t.TempDir()
	first, second := ci.Job{Name: "e2e", Attempt: 1}, ci.Job{Name: "e2e", Attempt: 2}
	saveAndLoad(t, dir, newSource(first, newFile("log", "old", io.EOF)), newSource(second, newFile("log", "other", io.EOF)))
	jobs, files := saveAndLoad(t, dir, newSource(first, newFile("log", "new", io.EOF)))
	for index, job := range jobs {
		if expected := map[int]string{1: "new", 2: "other"}[job.Attempt]; files[index]["log"] != expected || len(jobs) != 2 {
			t.Errorf("attempt %d of %d has %v, expected the log %q", job.Attempt, len(jobs), files[index], expected)
		}
	}
}

func TestSaveKeepsFilesThatCannotBeFetchedAgain(t *testing.T) {
	complete := ci.Job{Name: "e2e", Log: "job.log", FailedSteps: []ci.Step{{Name: "Test", Line: 7}}}
	log, results := newFile("job.log", "log", io.EOF), newFile("artifacts/results.zip", "results", io.EOF)
	withLost := func(job ci.Job, name string) ci.Job {
		job.Problems = []ci.Problem{{File: name, Message: "expired", Lost: true}}
		return job
	}
	for name, second := range map[string]ci.Source{
		"an artifact expired":        newSource(withLost(complete, results.Name), log),
		"an artifact is not listed":  newSource(complete, log),
		"the artifact listing fails": newSource(withLost(complete, "artifacts"), log),
		"a download is truncated":    newSource(complete, log, newFile(results.Name, "res", errors.New("reset"))),
		"the log expired":            newSource(withLost(ci.Job{Name: "e2e"}, log.Name), results),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			expectedJobs, expectedFiles := saveAndLoad(t, dir, newSource(complete, log, results))
			jobs, files := saveAndLoad(t, dir, second)
			if diff := cmp.Diff(expectedJobs, jobs) + cmp.Diff(expectedFiles, files); diff != "" {
				t.Error(diff)
			}
		})
	}
	t.Run("a file that was never complete stays lost", func(t *testing.T) {
		dir := t.TempDir()
		saveAndLoad(t, dir, newSource(complete, log, newFile(results.Name, "res", errors.New("reset"))))
		jobs, files := saveAndLoad(t, dir, newSource(withLost(complete, results.Name), log))
		if len(jobs[0].Problems) != 1 || files[0][results.Name] != "res" {
			t.Errorf("problems %v, files %v; expected one problem and the truncated file", jobs[0].Problems, files[0])
		}
	})
}

func TestInterruptedSaveLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := ci.File{Name: "b", Open: func(context.Context) (io.ReadCloser, error) { cancel(); return nil, ctx.Err() }}
	dir := filepath.Join(t.TempDir(), "out")
	_, err := fetch.Save(ctx, []ci.Source{newSource(ci.Job{}, newFile("a", "text", io.EOF), interrupt)}, dir)
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("%v, leaving %v", err, left)
	}
}

func TestSavePreservesTruncation(t *testing.T) {
	var archives bytes.Buffer
	w := gzip.NewWriter(&archives)
	_, _ = io.WriteString(w, "--- PASS: TestFirst\n")
	w.Flush()
	s := newSource(ci.Job{}, newFile("test.log.gz", archives.String(), io.EOF))
	s.Tasks = func(names []string) []string { return make([]string, len(names)) }
	_, files := saveAndLoad(t, t.TempDir(), s)
	r, err := gzip.NewReader(strings.NewReader(files[0]["test.log.gz"]))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(r); string(text) != "--- PASS: TestFirst\n" || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the copy holds %q, then %v", text, err)
	}
}
