package prow

import (
	"strings"
	"testing"
)

const presubmit = "pr-logs/pull/acme_shop/12/e2e/70"

func TestLocate(t *testing.T) {
	for ref, expected := range map[string]string{
		"gs://ci/" + presubmit + "/": "gs://ci/" + presubmit,
		"https://deck.example/view/gs/ci/" + presubmit + "#1:build-log.txt%3A9": "gs://ci/" + presubmit,
		"https://deck.example/view/s3/ci/logs/nightly/7?x=1":                    "s3://ci/logs/nightly/7",
		"https://web.example/gcs/ci/" + presubmit + "/artifacts/logs/a/1/":      "gs://ci/" + presubmit,
		"https://storage.googleapis.com/ci/logs/nightly/7/build-log.txt":        "gs://ci/logs/nightly/7",
		"https://deck.example/job-history/gs/ci/pr-logs/directory/e2e":          "gs://ci/pr-logs/directory/e2e",
		"gs://ci/team/pr-logs/pull/12/e2e/70/artifacts":                         "gs://ci/team/pr-logs/pull/12/e2e/70",
		"gs://ci/pr-logs/pull/batch/e2e/70/artifacts":                           "gs://ci/pr-logs/pull/batch/e2e/70",
		"gs://ci/logs/nightly/latest-build.txt":                                 "gs://ci/logs/nightly",
		"gs://ci/logs/app/today.log":                                            "gs://ci/logs/app/today.log",
		"gs://ci/a/../../other/b":                                               "gs://ci/other/b",
		"https://deck.example/view/gs/../x":                                     "",
		"https://deck.example/?job=e2e":                                         "",
		"gs://me@ci/x":                                                          "",
	} {
		t.Run(ref, func(t *testing.T) {
			var f Fetcher
			if f.Supports(ref) != (expected != "") || expected != "" && f.Locate(ref) != expected {
				t.Errorf("%s: claimed %t as %s, expected %q", ref, f.Supports(ref), f.Locate(ref), expected)
			}
		})
	}
}

func FuzzLocate(f *testing.F) {
	f.Add("gs://ci/" + presubmit + "/artifacts")
	f.Add("https://deck.example/view/gs/ci/pr-logs/directory/e2e/7.txt")
	f.Fuzz(func(t *testing.T, ref string) {
		target, ok := parseLocation(ref)
		if l, known := parseLayout(target); ok && known && !strings.HasPrefix(target.String(), l.root().String()) {
			t.Errorf("%s lies outside its build %s", target, l.root())
		}
	})
}
