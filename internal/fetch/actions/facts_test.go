package actions

import (
	"fmt"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func fetchFirstJob(t *testing.T, hub *ghfake.Hub, ref string) ci.Job {
	t.Helper()
	return mustFetch(t, newFetcher(t, hub), ref).Sources[0].Job
}

func TestWorkflowNameIsConstantAndUnique(t *testing.T) {
	hub := ghfake.New(t)
	var names []string
	for _, run := range []ghfake.Run{{RunName: "Fix the cart total"}, {RunName: "Add coupons"}, {File: "e2e-gpu.yml"}, {}} {
		added := hub.AddRun(run)
		added.AddJob(fakeJob{Name: "e2e"})
		names = append(names, fetchFirstJob(t, hub, added.URL()).Workflow)
	}
	assertEqual(t, names, []string{"E2E", "E2E", "E2E (e2e-gpu.yml)", "E2E"})
}

func TestAuthorAccessAndMergeState(t *testing.T) {
	hub := ghfake.New(t)
	hub.Roles["maintainer"] = "write"
	for expected, pull := range map[string]ghfake.Pull{
		"access false, merged false": {Fork: true},
		"access true, merged false":  {Fork: true, Author: "maintainer"},
		"access false, merged true":  {Fork: true, Closed: true, Merged: time.Now()},
	} {
		t.Run(expected, func(t *testing.T) {
			run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(pull)})
			run.AddJob(fakeJob{Name: "e2e"})
			job := fetchFirstJob(t, hub, run.URL())
			assertEqual(t, fmt.Sprintf("access %t, merged %t", job.AuthorHasWriteAccess, job.Merged), expected)
		})
	}
}

func TestAllowFailure(t *testing.T) {
	for _, continueOnError := range []bool{false, true} {
		t.Run(fmt.Sprint("continue-on-error ", continueOnError), func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(ghfake.Run{})
			run.AddJob(fakeJob{Name: "preview", Conclusion: "failure", ContinueOnError: continueOnError})
			assertEqual(t, fetchFirstJob(t, hub, run.URL()).AllowFailure, continueOnError)
		})
	}
}

func TestBaseMerge(t *testing.T) {
	const merge = "Run git merge --no-edit origin/main"
	for name, test := range map[string]struct {
		step ghfake.Step
		// pushes are the times, relative to the run's start, of commits "c0", "c1" and so on.
		pushes []time.Duration
		// expected has MergesBase and Base of the failed attempt, then of the passed one.
		expected string
	}{
		"no merge":                    {ghfake.Step{Name: "Run git merge-base HEAD origin/main"}, []time.Duration{-time.Hour}, "false: false: "},
		"the base did not move":       {ghfake.Step{Name: merge}, []time.Duration{-time.Hour, 2 * time.Hour}, "true:c0 true:c0 "},
		"the base moved":              {ghfake.Step{Name: merge}, []time.Duration{-time.Hour, 20 * time.Minute}, "true:c0 true:c1 "},
		"a push during the merge":     {ghfake.Step{Name: merge}, []time.Duration{-time.Hour, time.Minute}, "true: true:c1 "},
		"a script merges":             {ghfake.Step{Name: "Run ./sync.sh", Log: "Merge made by the 'ort' strategy."}, nil, "true: true: "},
		"only the log names the base": {ghfake.Step{Name: merge, Log: "   0f3c9d1..5a1b2c3  main       -> origin/main"}, nil, "true:5a1b2c3 true:5a1b2c3 "},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{})})
			for index, offset := range test.pushes {
				hub.Pushes = append(hub.Pushes, ghfake.Push{Commit: fmt.Sprint("c", index), Time: run.Started.Add(offset)})
			}
			run.AddJob(fakeJob{Name: "e2e", Conclusion: "failure", Steps: []ghfake.Step{test.step, {Name: "Test", Conclusion: "failure"}}})
			run.Rerun(fakeJob{Name: "e2e", Steps: []ghfake.Step{test.step, {Name: "Test"}}})
			actual := ""
			for _, attempt := range []string{"/attempts/1", "/attempts/2"} {
				job := fetchFirstJob(t, hub, run.URL()+attempt)
				actual += fmt.Sprintf("%t:%s ", job.MergesBase, job.Base)
			}
			assertEqual(t, actual, test.expected)
		})
	}
}

func TestFailedSteps(t *testing.T) {
	background := ghfake.Step{Name: "Run make e2e", Conclusion: "failure", Background: true}
	wait := ghfake.Step{Name: "Wait", Conclusion: "failure", Wait: true}
	for name, test := range map[string]struct {
		job      fakeJob
		expected []string
	}{
		"a wait step repeats its background step's failure": {
			fakeJob{Conclusion: "failure", Steps: []ghfake.Step{background, wait, {Name: "Scan", Conclusion: "failure"}}}, []string{"Run make e2e", "Scan"},
		},
		"a timeout after a background step was cancelled on purpose": {
			fakeJob{Conclusion: "cancelled", Annotations: []string{timeoutAnnotation}, Steps: []ghfake.Step{
				{Name: "Serve", Conclusion: "cancelled", Background: true}, {Name: "Probe"}, {Name: "Test", Conclusion: "cancelled"},
			}}, []string{"Test"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			hub := ghfake.New(t)
			run := hub.AddRun(ghfake.Run{})
			run.AddJob(test.job)
			var actual []string
			for _, step := range fetchFirstJob(t, hub, run.URL()).FailedSteps {
				actual = append(actual, step.Name)
			}
			assertEqual(t, actual, test.expected)
		})
	}
}
