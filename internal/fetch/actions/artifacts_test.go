package actions

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

type fakeArtifact = ghfake.Artifact

func TestArtifactAttribution(t *testing.T) {
	const unattributed = unattributedJobName + "/1 skipped: "
	passed := func(name, upload string) fakeJob { return fakeJob{Name: name, Uploads: []fakeArtifact{{Name: upload}}} }
	for name, test := range map[string]struct {
		green    bool
		build    func(*ghfake.Run)
		expected []string
	}{
		"the log outranks the name": {false, func(r *ghfake.Run) {
			r.AddJob(newFailedJob("raw", "results-graph"))
			r.AddJob(newFailedJob("graph", "results-raw", "events"))
			r.AddJob(fakeJob{Name: "unit", Uploads: []fakeArtifact{{Name: "coverage"}}, Steps: []ghfake.Step{{Name: "Upload coverage"}}})
		}, []string{"raw/1 failure: job.log results-graph.zip", "graph/1 failure: job.log results-raw.zip events.zip", "unit/1 success:"}},
		"the only job": {false, func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a"))
			r.AddArtifact(fakeArtifact{Name: "results"})
		}, []string{"a/1 failure: job.log results.zip"}},
		"unannounced": {false, func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a"))
			r.AddJob(newFailedJob("b"))
			r.AddArtifact(fakeArtifact{Name: "results-a"})
			r.AddArtifact(fakeArtifact{Name: "server-image", Size: 9e9})
		}, []string{"a/1 failure: job.log -server-image.zip", "b/1 failure: job.log", unattributed + "results-a.zip"}},
		"a green job's, though named like the red one": {false, func(r *ghfake.Run) {
			r.AddJob(newFailedJob("e2e"))
			r.AddJob(passed("upgrade", "e2e-results"))
		}, []string{"e2e/1 failure: job.log -e2e-results.zip", "upgrade/1 success:"}},
		"an uploader that logs nothing": {false, func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "failure", Log: "##[group]Run actions/upload-artifact@v99\n##[endgroup]"})
			r.AddJob(fakeJob{Name: "b"})
			r.AddArtifact(fakeArtifact{Name: "results"})
		}, []string{"a/1 failure: job.log", "b/1 success:", unattributed + "results.zip"}},
		"claimed twice": {false, func(r *ghfake.Run) {
			r.AddJob(newFailedJob("a", "results"))
			r.AddJob(fakeJob{Name: "b", Conclusion: "failure", Log: fmt.Sprint("Artifact results successfully finalized. Artifact ID ", r.Artifacts[0].ID)})
		}, []string{"a/1 failure: job.log", "b/1 failure: job.log", unattributed + "results.zip"}},
		"v3, which has no ids and shows artifacts late": {false, func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "failure", Log: "Artifact results has been successfully uploaded!"})
			r.AddJob(newFailedJob("b"))
			r.AddArtifact(fakeArtifact{Name: "results", Created: r.Started.Add(40 * time.Minute)})
		}, []string{"a/1 failure: job.log results.zip", "b/1 failure: job.log"}},
		"expired, deleted and too large": {false, func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Conclusion: "failure", Uploads: []fakeArtifact{
				{Name: "deleted"}, {Name: "old", Expired: true}, {Name: "test-results", Size: 9e8}, {Name: "must-gather", Size: 9e8}, {Name: "app-image", Size: 2e7, Expired: true},
			}})
			r.Artifacts = r.Artifacts[1:]
		}, []string{"a/1 failure: job.log !old.zip !test-results.zip !deleted.zip -must-gather.zip -app-image.zip"}},
		"green by time": {true, func(r *ghfake.Run) {
			r.AddJob(passed("a", "one"))
			later := passed("b", "two")
			later.Started = r.Started.Add(time.Hour)
			r.AddJob(later)
		}, []string{"a/1 success: one.zip", "b/1 success: two.zip"}},
		"green by upload step": {true, func(r *ghfake.Run) {
			r.AddJob(fakeJob{Name: "a", Duration: time.Hour})
			r.AddJob(fakeJob{Name: "b", Uploads: []fakeArtifact{{Name: "one"}}, Steps: []ghfake.Step{{Name: "Test"}, {Name: "Upload results"}}})
		}, []string{"a/1 success:", "b/1 success: one.zip"}},
		"green by name": {true, func(r *ghfake.Run) {
			r.AddJob(passed("test-raw (helm)", "test-results-raw-helm"))
			r.AddJob(passed("test-raw (helm, istio)", "test-results-raw-istio-helm"))
			r.AddJob(fakeJob{Name: "test"})
		}, []string{"test-raw (helm)/1 success: test-results-raw-helm.zip",
			"test-raw (helm, istio)/1 success: test-results-raw-istio-helm.zip", "test/1 success:"}},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(ghfake.Run{})
			test.build(run)
			assertEqual(t, formatFetched(mustFetch(t, newFetcher(t, hub, func(o *fetch.Options) { o.Green = test.green }), run.URL())), test.expected)
			if hub.Count("GET", "/zip") > 0 || test.green && hub.Count("GET", "/logs") > 0 {
				t.Errorf("needless requests: %v", hub.Requests())
			}
		})
	}
}

func TestGetSkipReason(t *testing.T) {
	r := &repo{Config: config.Fetch{Include: []string{"golden-*"}, Exclude: []string{"videos"}}}
	const downloaded, ignored, lost = "downloaded", "ignored", "lost"
	for _, test := range []struct {
		name     string
		size     int64
		expected string
	}{
		{"controller-image", 2e7, ignored}, {"e2e-test-images.tar.gz", 9e9, ignored}, {"acme~shop~X1.dockerbuild", 1, ignored}, {"linux_binaries", 2e7, ignored},
		{"docker-cache", 2e7, ignored}, {"videos", 1, ignored}, {"must-gather", 6e8, ignored}, {"anything", 6e8, lost}, {"test-results", 6e8, lost},
		{"e2e-image", 1e5, downloaded}, {"docker-logs", 2e7, downloaded}, {"junit-image", 2e7, downloaded}, {"cabin", 2e7, downloaded}, {"golden-image", 9e9, downloaded},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual := downloaded
			if skip := r.getSkipReason(test.name, test.size, r.isBuildOutput(test.name, test.size)); skip != nil {
				actual = map[bool]string{false: ignored, true: lost}[skip.Lost]
			}
			assertEqual(t, actual, test.expected)
		})
	}
}

// buildLargeZip returns a zip of more than SmallArtifactBytes, whose first entry is padded.
func buildLargeZip(t *testing.T, namesAndContents ...string) []byte {
	t.Helper()
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	namesAndContents[1] += strings.Repeat("\x00", fetch.SmallArtifactBytes)
	for pair := range slices.Chunk(namesAndContents, 2) {
		entry, err := writer.CreateHeader(&zip.FileHeader{Name: pair[0], Method: zip.Store})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(entry, pair[1])
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestLargeImageArtifactOfFailedJobIsReadIfItListsResults(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{})
	run.AddJob(fakeJob{Name: "e2e", Conclusion: "failure", Uploads: []fakeArtifact{
		{Name: "server-image", Raw: buildLargeZip(t, "server.tar", "blobs/")},
		{Name: "e2e-image", Raw: buildLargeZip(t, "server.tar", "blobs/", "junit.xml", "<testsuite/>")},
	}})
	assertEqual(t, formatFetched(mustFetch(t, newFetcher(t, hub), run.URL())), []string{"e2e/1 failure: job.log e2e-image.zip -server-image.zip"})
}

func TestImageOfPassedJobIsRecognizedByContent(t *testing.T) {
	hub := ghfake.New(t)
	f := newFetcher(t, hub, func(o *fetch.Options) { o.Green = true })
	image, results := buildLargeZip(t, "controller", "blobs/sha256/"), buildLargeZip(t, "controller", "blobs/sha256/", "out.txt", "--- PASS")
	fetchRun := func(commit string) fetch.Fetched {
		run := hub.AddRun(ghfake.Run{})
		run.AddJob(fakeJob{Name: "build", Uploads: []fakeArtifact{{Name: "base-" + commit, Raw: image}, {Name: "output", Raw: results}}})
		return mustFetch(t, f, run.URL())
	}
	source := fetchRun("1111111a").Sources[0]
	for name, expectedSize := range map[string]int{"artifacts/base-1111111a.zip": len(emptyZip), "artifacts/output.zip": len(results)} {
		t.Run(name, func(t *testing.T) {
			if content, err := readFile(t, source, name); len(content) != expectedSize || err != nil {
				t.Errorf("%s: read %d bytes, error %v; expected %d bytes", name, len(content), err, expectedSize)
			}
		})
	}
	assertEqual(t, formatFetched(fetchRun("2222222b")), []string{"build/1 success: output.zip -base-2222222b.zip"})
}

func TestPassedJobsLogIdentifiesItsArtifact(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{})
	run.AddJob(fakeJob{Name: "e2e (raw)", Uploads: []fakeArtifact{{Name: "results-1"}}})
	run.AddJob(fakeJob{Name: "e2e (graph)", Uploads: []fakeArtifact{{Name: "results-2"}}})
	fetched := mustFetch(t, newFetcher(t, hub, func(o *fetch.Options) { o.Green = true }), run.URL())
	assertEqual(t, hub.Count("GET", "/logs"), 0)
	for range 2 {
		assertEqual(t, formatFetched(fetched), []string{"e2e (raw)/1 success: results-1.zip", "e2e (graph)/1 success: results-2.zip"})
	}
	assertEqual(t, hub.Count("GET", "/logs"), 2)
}

func TestOpenArtifact(t *testing.T) {
	hub := ghfake.New(t)
	run := hub.AddRun(ghfake.Run{})
	run.AddJob(fakeJob{Name: "a", Conclusion: "failure", Uploads: []fakeArtifact{
		{Name: "flakesift.job.json", Raw: []byte("{}")}, {Name: "../altered", Digest: "sha256:00"}, {Name: "late"},
	}})
	s := mustFetch(t, newFetcher(t, hub), run.URL()).Sources[0]
	if text, err := readFile(t, s, "artifacts/flakesift.job.json"); text != "{}" || err != nil {
		t.Errorf("a raw artifact gave %q, %v", text, err)
	}
	if _, err := readFile(t, s, "artifacts/.._altered.zip"); err == nil || !strings.Contains(err.Error(), "digest") {
		t.Errorf("an altered artifact gave %v", err)
	}
	run.Artifacts[2].Expired = true
	if _, err := readFile(t, s, "artifacts/late.zip"); err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("an artifact that expired meanwhile gave %v", err)
	}
}

func TestOpenScheduledArtifactTrustsOnlyScheduledRuns(t *testing.T) {
	hub := ghfake.New(t)
	add := func(run ghfake.Run, content string) *fakeArtifact {
		return hub.AddRun(run).AddArtifact(fakeArtifact{Name: "state", Raw: []byte(content)})
	}
	own := add(ghfake.Run{Event: "schedule"}, "own")
	add(ghfake.Run{Event: "schedule"}, "expired").Expired = true
	add(ghfake.Run{Branch: "topic"}, "pushed")
	for range 2 * maxRunLookups {
		add(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{Fork: true, Branch: "main"})}, "forged")
	}
	body, err := newFetcher(t, hub).OpenScheduledArtifact(t.Context(), hub.RepoURL(), "state")
	if err != nil {
		t.Fatal(err)
	}
	defer body.Close()
	if data, err := io.ReadAll(body); string(data) != "own" {
		t.Errorf("read %q, %v", data, err)
	}
	own.Expired = true
	if _, err := newFetcher(t, hub).OpenScheduledArtifact(t.Context(), hub.RepoURL(), "state"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}
