package prow

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestBuildCommitAndBranch(t *testing.T) {
	const repo = `"org": "acme", "repo": "shop", "base_ref": "main", "base_sha": "b1"`
	for name, c := range map[string]struct {
		root, file, content string
		expected            ci.Job
	}{
		"presubmit": {presubmit, prowJobFile, `{"spec": {"type": "presubmit", "refs": {` + repo + `, "pulls": [{"number": 12, "author": "dev", "sha": "h1"}]}}}`,
			ci.Job{Repo: "acme/shop", Branch: "main", Base: "b1", Commit: "h1", PR: 12, Author: "dev", Fork: true, Event: ci.TriggerPullRequest}},
		"batch": {"pr-logs/pull/batch/e2e/70", prowJobFile, `{"spec": {"type": "batch", "refs": {` + repo + `, "pulls": [{"number": 12, "sha": "h1"}, {"number": 13, "sha": "h2"}]}}}`,
			ci.Job{Repo: "acme/shop", Branch: "main", Base: "b1", Commit: "h1+h2", PR: 12, Fork: true, Event: ci.TriggerMergeGroup}},
		"postsubmit": {"logs/e2e/70", prowJobFile, `{"spec": {"type": "postsubmit", "refs": {` + repo + `}}}`,
			ci.Job{Repo: "acme/shop", Branch: "main", Commit: "b1", Event: ci.TriggerPush}},
		"periodic": {"logs/e2e/70", prowJobFile, `{"spec": {"type": "periodic", "extra_refs": [{` + repo + `}]}}`,
			ci.Job{Repo: "acme/shop", Branch: "main", Event: ci.TriggerSchedule}},
		"started.json alone": {presubmit, startedFile, `{"repo-commit": "merge", "repos": {"acme/infra": "main", "acme/shop": "main:b1,12:h1:refs/pull/12/head"}}`,
			ci.Job{Repo: "acme/shop", Branch: "main", Base: "b1", Commit: "h1", PR: 12, Fork: true}},
		"path alone": {presubmit, buildLog, "", ci.Job{PR: 12, Fork: true}},
	} {
		t.Run(name, func(t *testing.T) {
			actual := fetchOne(t, startBucket(t, map[string]string{c.root + "/" + c.file: c.content}), "gs://ci/"+c.root).Job
			expected := c.expected.WithDefaults(ci.Job{System: ci.Prow, Name: "e2e", Run: "e2e/70", Attempt: 1})
			if diff := cmp.Diff(expected, actual, cmpopts.IgnoreFields(ci.Job{}, "ID", "Log", "Problems")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestConclusion(t *testing.T) {
	for _, c := range []struct {
		finished, status string
		expected         ci.Conclusion
	}{
		{`{"result": "SUCCESS"}`, `{"state": "pending"}`, ci.Success},
		{`{"passed": false}`, `{}`, ci.Failure},
		{`{"result": "error", "passed": null}`, `{}`, ci.Failure},
		{`{"result": "SUCCESS"}`, `{"state": "failure"}`, ci.Failure},
		{`{"result": "ABORTED", "passed": false}`, `{"state": "aborted"}`, ci.Cancelled},
		{`{"result": "ABORTED"}`, `{"state": "aborted", "description": "Pod running timeout."}`, ci.TimedOut},
		{`{"resu`, `{"state": "failure"}`, ci.Failure},
		{`{}`, `{"state": "pending"}`, ""},
	} {
		t.Run(c.finished, func(t *testing.T) {
			job := fetchOne(t, startBucket(t, map[string]string{
				"logs/e2e/7/finished.json":                c.finished,
				"logs/e2e/7/prowjob.json":                 `{"status": ` + c.status + `}`,
				"logs/e2e/7/artifacts/step/finished.json": `{"result": "SUCCESS"}`,
			}), "gs://ci/logs/e2e/7").Job
			if job.Conclusion != c.expected || (len(listLostFiles(job)) > 0) != (c.expected == "") {
				t.Errorf("%s and %s: got %q with %v", c.finished, c.status, job.Conclusion, job.Problems)
			}
		})
	}
}

func TestStatusDescriptionIsPartOfTheLog(t *testing.T) {
	const evicted = "Job pod was evicted by the cluster."
	for name, test := range map[string]struct{ state, description, log, expected string }{
		"no log":            {"error", evicted, "", "error: " + evicted + "\n"},
		"a truncated log":   {"error", evicted, "running", "running\nerror: " + evicted + "\n"},
		"an ordinary error": {"failure", "Job failed.", "FAIL\n", "FAIL\n"},
	} {
		t.Run(name, func(t *testing.T) {
			objects := map[string]string{"logs/e2e/7/prowjob.json": `{"status": {"state": "` + test.state + `", "description": "` + test.description + `"}}`}
			if test.log != "" {
				objects["logs/e2e/7/"+buildLog] = test.log
			}
			source := fetchOne(t, startBucket(t, objects), "gs://ci/logs/e2e/7")
			if actual := readFiles(t, source)[source.Job.Log]; actual != test.expected {
				t.Errorf("the log is %q, expected %q", actual, test.expected)
			}
		})
	}
}
