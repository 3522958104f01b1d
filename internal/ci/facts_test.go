package ci_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

// newPopulatedJob returns a Job in which no field has its zero value.
func newPopulatedJob() ci.Job {
	job := ci.Job{Started: time.Unix(1, 0), Finished: time.Unix(2, 0)}
	for _, field := range reflect.ValueOf(&job).Elem().Fields() {
		switch field.Kind() {
		case reflect.String:
			field.SetString("x")
		case reflect.Int:
			field.SetInt(1)
		case reflect.Bool:
			field.SetBool(true)
		case reflect.Slice:
			field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		default:
		}
	}
	return job
}

// A field that is added to Job and not to facts.go fails this test.
func TestWithOverridesKeepsEveryField(t *testing.T) {
	job := newPopulatedJob()
	if diff := cmp.Diff(job, job.WithOverrides(ci.Job{})); diff != "" {
		t.Errorf("(-expected +actual)\n%s", diff)
	}
}

func newSource(job ci.Job, isLoose bool, fileNames ...string) ci.Source {
	var files []ci.File
	for _, name := range fileNames {
		files = append(files, ci.File{Name: name})
	}
	return ci.Source{Job: job, Loose: isLoose, Files: slices.Values(files)}
}

func newPipelineSource(job ci.Job) ci.Source {
	return ci.Source{Job: job, Tasks: func(names []string) []string { return names }}
}

func TestMergeFacts(t *testing.T) {
	problems := []ci.Problem{{File: "junit.xml", Lost: true}}
	for name, test := range map[string]struct {
		sources                []ci.Source
		environment, overrides ci.Job
		expected               []ci.Job
	}{
		"overrides outrank the environment, which outranks the directory name": {
			sources:     []ci.Source{newSource(ci.Job{Name: "artifacts", Problems: problems}, true)},
			environment: ci.Job{Name: "e2e", ID: "77", Run: "1", PR: 12}, overrides: ci.Job{Run: "2"},
			expected: []ci.Job{{Name: "e2e", ID: "77", Run: "2", PR: 12, Problems: problems}},
		},
		"a manifest takes nothing from the environment": {
			sources:     []ci.Source{newSource(ci.Job{Name: "saved", Run: "5"}, false)},
			environment: ci.Job{Name: "e2e", Run: "1", PR: 12}, overrides: ci.Job{Commit: "abc"},
			expected: []ci.Job{{Name: "saved", Run: "5", Commit: "abc"}},
		},
		"several jobs keep their names": {
			sources:   []ci.Source{newSource(ci.Job{Name: "a"}, false), newSource(ci.Job{Name: "b"}, false)},
			overrides: ci.Job{Name: "e2e", PR: 12},
			expected:  []ci.Job{{Name: "a", PR: 12}, {Name: "b", PR: 12}},
		},
		"the only file of a failed job is its log": {
			sources:   []ci.Source{newSource(ci.Job{}, true, "out.txt")},
			overrides: ci.Job{Conclusion: ci.Failure},
			expected:  []ci.Job{{Conclusion: ci.Failure, Log: "out.txt"}},
		},
		"a failure applies to the pipeline and not to each task": {
			sources:   []ci.Source{newPipelineSource(ci.Job{Name: "group-test"})},
			overrides: ci.Job{Name: "e2e", PR: 12, Conclusion: ci.Failure},
			expected:  []ci.Job{{Name: "group-test", PR: 12, Fork: true, Pipeline: ci.Failure}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			ci.MergeFacts(test.sources, test.environment, test.overrides)
			var actual []ci.Job
			for _, source := range test.sources {
				actual = append(actual, source.Job)
			}
			if diff := cmp.Diff(test.expected, actual); diff != "" {
				t.Errorf("(-expected +actual)\n%s", diff)
			}
		})
	}
}

func TestApplyLinkFacts(t *testing.T) {
	link := ci.Job{Commit: "abc", Base: "tip", PR: 12, Conclusion: ci.Failure, AuthorHasWriteAccess: true}
	for name, test := range map[string]struct {
		source   ci.Source
		expected ci.Job
	}{
		"the link knows whether the PR is from a fork": {
			newSource(ci.Job{Commit: "abc", PR: 12, Fork: true}, false),
			ci.Job{Commit: "abc", PR: 12, Conclusion: ci.Failure, AuthorHasWriteAccess: true},
		},
		"a build of another commit takes nothing": {
			newSource(ci.Job{Commit: "def", Fork: true}, false),
			ci.Job{Commit: "def", Fork: true},
		},
		"a pipeline's failure is not its tasks' conclusion": {
			newPipelineSource(ci.Job{}),
			ci.Job{Commit: "abc", PR: 12, Pipeline: ci.Failure, AuthorHasWriteAccess: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.source.ApplyLinkFacts(link)
			if diff := cmp.Diff(test.expected, test.source.Job); diff != "" {
				t.Errorf("(-expected +actual)\n%s", diff)
			}
		})
	}
}
