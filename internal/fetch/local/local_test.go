package local_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/fetch/local"
)

func chdirToTree(t *testing.T, files map[string]string) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
}

func TestFindSources(t *testing.T) {
	chdirToTree(t, map[string]string{
		"run/a/flakesift.job.json": `{"name": "e2e"}`, "run/a/logs/x.log": "",
		"run/b/flakesift.job.json": `{}`, "run/b/r.xml": "",
		"plain/r.xml": "", "plain/.git/HEAD": "", "other/r.xml": "",
	})
	for paths, expected := range map[string]map[string][]string{
		"run":               {"e2e": {"logs/x.log"}, "b": {"r.xml"}},
		"run run/b":         {"e2e": {"logs/x.log"}, "b": {"r.xml"}},
		"plain":             {"plain": {"r.xml"}},
		"plain/r.xml":       {"r.xml": {"r.xml"}},
		"plain other/r.xml": {"plain": {"plain/r.xml", "other/r.xml"}},
		"-":                 {"stdin": {"stdin"}},
	} {
		t.Run(paths, func(t *testing.T) {
			sources, err := local.FindSources(strings.Fields(paths), nil)
			if err != nil {
				t.Fatal(err)
			}
			actual := map[string][]string{}
			for _, source := range sources {
				for file := range source.Files {
					actual[source.Job.Name] = append(actual[source.Job.Name], file.Name)
				}
			}
			if diff := cmp.Diff(expected, actual); diff != "" {
				t.Errorf("%s: %s", paths, diff)
			}
		})
	}
}

func TestFindSourcesErrors(t *testing.T) {
	chdirToTree(t, map[string]string{"job/flakesift.job.json": `{"pr": "twelve"}`})
	for path, expected := range map[string]string{
		"job": `pr is "twelve"`, "gone": "cannot read the source gone", "": "SOURCE is an empty string",
		"github.com/acme/shop/pull/1": "a URL needs its scheme",
	} {
		t.Run(path, func(t *testing.T) {
			if _, err := local.FindSources([]string{path}, nil); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: %v, expected %s", path, err, expected)
			}
		})
	}
}

func TestSymlinksAreNotFollowed(t *testing.T) {
	chdirToTree(t, map[string]string{"job/r.xml": "", "private.xml": ""})
	for link, target := range map[string]string{"job/inside.xml": "r.xml", "job/outside.xml": "../private.xml"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("no links here:", err)
		}
	}
	sources, err := local.FindSources([]string{"job"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for file := range sources[0].Files {
		if file.Name != "r.xml" {
			t.Errorf("%s is read", file.Name)
		}
	}
	if problems := sources[0].Job.Problems; len(problems) != 1 || problems[0].File != "outside.xml" || !problems[0].Lost {
		t.Errorf("problems = %v", problems)
	}
}
