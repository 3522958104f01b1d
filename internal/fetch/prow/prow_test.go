package prow

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/sirupsen/logrus/hooks/test"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/bucket/buckettest"
)

func newFetcher(env map[string]string) *Fetcher {
	log, _ := test.NewNullLogger()
	return New(fetch.Options{Log: log, Getenv: func(name string) string { return env[name] }})
}

func startBucket(t *testing.T, objects map[string]string) *Fetcher {
	return newFetcher(map[string]string{"STORAGE_EMULATOR_HOST": buckettest.GCS{Objects: objects, PageSize: 3}.Start(t)})
}

func fetchOne(t *testing.T, f *Fetcher, ref string) ci.Source {
	t.Helper()
	fetched, err := f.Fetch(t.Context(), ref)
	if err != nil || len(fetched.Sources) != 1 {
		t.Fatalf("%s: %d sources, %v", ref, len(fetched.Sources), err)
	}
	return fetched.Sources[0]
}

func readFiles(t *testing.T, source ci.Source) map[string]string {
	t.Helper()
	files := map[string]string{}
	for file := range source.Files {
		body, err := file.Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(body)
		body.Close()
		if err != nil {
			t.Fatal(err)
		}
		files[file.Name] = string(data)
	}
	return files
}

func listLostFiles(job ci.Job) (files []string) {
	for _, problem := range job.Problems {
		if problem.Lost {
			files = append(files, problem.File)
		}
	}
	return files
}

// addBuild adds a presubmit that started as many hours into 1970 as its number says.
func addBuild(objects map[string]string, number, pr int, head, result string) string {
	root := fmt.Sprintf("pr-logs/pull/acme_shop/%d/e2e/%d", pr, number)
	objects[root+"/started.json"] = fmt.Sprintf(`{"timestamp": %d, "repos": {"acme/shop": "main:b1,%d:%s"}}`, number*3600, pr, head)
	if result != "" {
		objects[root+"/finished.json"] = fmt.Sprintf(`{"result": %q}`, result)
	}
	objects[fmt.Sprintf("pr-logs/directory/e2e/%d.txt", number)] = "gs://ci/" + root + "\n"
	objects["pr-logs/directory/e2e/latest-build.txt"] = fmt.Sprint(number)
	return root
}

func TestFetchSelectsFiles(t *testing.T) {
	const log, results, big, podLog, metrics = "test-build-log.txt", "artifacts/metrics/e2e kube:admin#1.xml", "artifacts/big.xml", "artifacts/pods/api.log", "artifacts/metrics/prometheus.tar"
	for name, c := range map[string]struct {
		result         string
		options        fetch.Options
		expected, lost []string
		ignored        int
		listed         bool
	}{
		"red":                {result: "FAILURE", listed: true, options: fetch.Options{Green: true}, expected: []string{log, results, big, podLog}, ignored: 1},
		"green":              {result: "SUCCESS", options: fetch.Options{Green: true}, expected: []string{log, results, big, podLog}, ignored: 1},
		"green, for history": {result: "SUCCESS", options: fetch.Options{Green: true}, listed: true, expected: []string{results, big}},
		"configured": {result: "FAILURE", options: fetch.Options{Config: config.Fetch{Include: []string{"prom*"}, Exclude: []string{"**/pods/**"}, MaxArtifactMB: 1}},
			expected: []string{log, results, metrics}, lost: []string{big}, ignored: 1},
	} {
		t.Run(name, func(t *testing.T) {
			objects := map[string]string{presubmit + "1/build-log.txt": "another build's"}
			root := addBuild(objects, 70, 12, "h1", c.result)
			for _, file := range []string{log, results, podLog, metrics} {
				objects[root+"/"+file] = "text of " + file
			}
			objects[root+"/"+big] = strings.Repeat("x", 1e6+1)
			f := startBucket(t, objects)
			f.options.Green, f.options.Config = c.options.Green, c.options.Config
			if c.listed {
				listAll(t, f, "gs://ci/"+root, 0)
			}
			source := fetchOne(t, f, "https://deck.example/job-history/gs/ci/pr-logs/directory/e2e")
			expected := map[string]string{}
			for _, file := range c.expected {
				expected[file] = objects[root+"/"+file]
			}
			if actual := readFiles(t, source); !maps.Equal(actual, expected) {
				t.Errorf("got %v, expected %v", slices.Collect(maps.Keys(actual)), c.expected)
			}
			if job := source.Job; job.Log != log || !slices.Equal(listLostFiles(job), c.lost) || len(job.Ignored) != c.ignored {
				t.Errorf("got %+v", job)
			}
		})
	}
}

func TestFetchOfLocationsOtherThanBuilds(t *testing.T) {
	objects := map[string]string{"out/junit.xml": "results", "pr-logs/directory/e2e/9.txt": "s3://elsewhere/logs/e2e/9"}
	addBuild(objects, 70, 12, "h1", "FAILURE")
	f := startBucket(t, objects)
	for _, ref := range []string{"gs://ci/out", "gs://ci/out/junit.xml"} {
		if source := fetchOne(t, f, ref); readFiles(t, source)["junit.xml"] != "results" || len(source.Job.Problems) > 0 {
			t.Errorf("%s: got %+v", ref, source.Job)
		}
	}
	for ref, expected := range map[string]string{
		"gs://ci/pr-logs/pull/acme_shop/12": "name one, such as gs://ci/" + presubmit,
		"gs://ci/logs/e2e/404":              "gs://ci/logs/e2e/404: 404 Not Found: check the URL; if it is private, it needs",
	} {
		t.Run(ref, func(t *testing.T) {
			if _, err := f.Fetch(t.Context(), ref); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: got %v", ref, err)
			}
		})
	}
	fetched, err := f.Fetch(t.Context(), "gs://ci/pr-logs/directory/e2e/9.txt")
	if diff := cmp.Diff(fetch.Fetched{Links: []fetch.Link{{Ref: "s3://elsewhere/logs/e2e/9"}}}, fetched); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestBucketThatRefusesListing(t *testing.T) {
	objects := map[string]string{presubmit + "/build-log.txt": "log"}
	addBuild(objects, 70, 12, "h1", "FAILURE")
	host := buckettest.GCS{Objects: objects, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		listing := r.URL.Query().Has("prefix")
		if listing {
			w.WriteHeader(http.StatusForbidden)
		}
		return listing
	}}.Start(t)
	source := fetchOne(t, newFetcher(map[string]string{"STORAGE_EMULATOR_HOST": host}), "gs://ci/"+presubmit)
	if readFiles(t, source)[buildLog] != "log" || len(listLostFiles(source.Job)) != 1 {
		t.Errorf("got %+v", source.Job)
	}
}

func formatRunIDs(runs []fetch.Run) (actual string) {
	for _, run := range runs {
		actual += strings.TrimPrefix(run.ID, "e2e/") + " "
	}
	return strings.TrimSpace(actual)
}

func listAll(t *testing.T, f *Fetcher, ref string, sinceHour int64) (runs []fetch.Run) {
	t.Helper()
	for run, err := range f.List(t.Context(), ref, time.Unix(sinceHour*3600, 0)) {
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	return runs
}

func TestListAndRelated(t *testing.T) {
	objects := map[string]string{"pr-logs/directory/e2e/104.txt": "s3://elsewhere/logs/e2e/104", "pr-logs/directory/e2e/105.txt": "gs://ci/logs/expired/105"}
	for number := 60; number < 98; number++ {
		addBuild(objects, number, number, "other", "SUCCESS")
	}
	addBuild(objects, 98, 12, "h0", "FAILURE")
	ref := "gs://ci/" + addBuild(objects, 99, 12, "h1", "FAILURE")
	addBuild(objects, 100, 12, "h1", "SUCCESS")
	addBuild(objects, 101, 13, "h2", "SUCCESS")
	addBuild(objects, 102, 14, "h3", "")
	f := startBucket(t, objects)

	runs := listAll(t, f, ref, 97)
	if actual := formatRunIDs(runs); actual != "101 100 99 98 97" {
		t.Fatalf("listed %s", actual)
	}
	job := fetchOne(t, f, runs[0].Ref).Job
	if expected := (fetch.Run{Ref: runs[0].Ref, Repo: job.Repo, ID: job.Run, Attempt: job.Attempt, Started: job.Started}); runs[0] != expected {
		t.Errorf("listed %+v, fetched %+v", runs[0], expected)
	}
	if actual := len(listAll(t, f, ref, 0)); actual != 42 {
		t.Errorf("listed %d builds in all", actual)
	}
	if related, err := f.ListRelated(t.Context(), ref, 3); formatRunIDs(related) != "100 101 98 97" || err != nil {
		t.Errorf("related: %s, %v", formatRunIDs(related), err)
	}
}

func TestDecompressionIsLimited(t *testing.T) {
	host := buckettest.GCS{Objects: map[string]string{"out/bomb": "small"}, PageSize: 1, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "bomb") {
			return false
		}
		w.Header().Set("Content-Encoding", "gzip")
		endless, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		for zeros, err := make([]byte, 1<<20), error(nil); err == nil; {
			_, err = endless.Write(zeros)
		}
		return true
	}}.Start(t)
	bomb := slices.Collect(fetchOne(t, newFetcher(map[string]string{"STORAGE_EMULATOR_HOST": host}), "gs://ci/out").Files)[0]
	body, err := bomb.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	if _, err := io.Copy(io.Discard, body); err == nil || !strings.Contains(err.Error(), "times its size") {
		t.Errorf("got %v", err)
	}
}
