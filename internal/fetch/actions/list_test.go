package actions

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

func subtractDays(days float64) time.Time {
	return time.Now().Add(-time.Duration(days * 24 * float64(time.Hour))).Truncate(time.Second)
}

func listAll(t *testing.T, f *Fetcher, ref string, since time.Time) (runs []fetch.Run) {
	t.Helper()
	for run, err := range f.List(t.Context(), ref, since) {
		if err != nil {
			t.Fatal(err)
		}
		runs = append(runs, run)
	}
	return runs
}

func formatRunIDs(runs []fetch.Run) (names []string) {
	for _, run := range runs {
		names = append(names, fmt.Sprint(run.ID, "/", run.Attempt))
	}
	return names
}

func formatRunID(run *ghfake.Run, attempt int) string { return fmt.Sprint(run.ID, "/", attempt) }

func TestList(t *testing.T) {
	hub := ghfake.New(t)
	hub.AddRun(ghfake.Run{Started: subtractDays(21)})
	revived := hub.AddRun(ghfake.Run{Started: subtractDays(20)})
	revived.RerunAt(subtractDays(19))
	revived.RerunAt(subtractDays(5))
	revived.RerunAt(subtractDays(1))
	recent := hub.AddRun(ghfake.Run{Started: subtractDays(3)})
	recent.AddJob(fakeJob{Name: "e2e"})
	rerunning := hub.AddRun(ghfake.Run{Started: subtractDays(2), Running: true})
	rerunning.Rerun()
	lint := hub.AddRun(ghfake.Run{Workflow: "Lint", Started: subtractDays(4)})
	hub.AddRun(ghfake.Run{Conclusion: "action_required"})
	hub.AddRun(ghfake.Run{Workflow: "flakesift nightly"})

	f, since := newFetcher(t, hub), subtractDays(14)
	// Attempt 2 is older than since, but only an upper bound of its start is known.
	expected := []string{formatRunID(rerunning, 1), formatRunID(recent, 1), formatRunID(revived, 4), formatRunID(revived, 3), formatRunID(revived, 2)}
	assertEqual(t, formatRunIDs(listAll(t, f, recent.URL(), since)), expected)
	assertEqual(t, formatRunIDs(listAll(t, f, hub.RepoURL(), since)), slices.Insert(slices.Clone(expected), 2, formatRunID(lint, 1)))
	runs := listAll(t, f, hub.RepoURL()+"/actions/workflows/e2e.yml", since)
	assertEqual(t, formatRunIDs(runs), expected)

	before := hub.Count("", "")
	j := mustFetch(t, f, runs[1].Ref).Sources[0].Job
	assertEqual(t, fetch.Run{Ref: runs[1].Ref, Repo: j.Repo, ID: j.Run, Attempt: j.Attempt, Started: recent.Started}, runs[1])
	assertEqual(t, hub.Count("", "")-before, 3) // the jobs, and once per repository its workflows and default branch
}

func TestListContinuesPastTheListingLimit(t *testing.T) {
	hub := ghfake.New(t)
	for range maxListedRuns + 50 {
		hub.AddRun(ghfake.Run{})
	}
	assertEqual(t, len(listAll(t, newFetcher(t, hub), hub.RepoURL(), subtractDays(1))), maxListedRuns+50)
}

func TestListRelated(t *testing.T) {
	hub := ghfake.New(t)
	hub.AddRun(ghfake.Run{Started: subtractDays(9)})
	older, newer := hub.AddRun(ghfake.Run{Started: subtractDays(8)}), hub.AddRun(ghfake.Run{Started: subtractDays(7), Event: "schedule"})
	hub.AddRun(ghfake.Run{Started: subtractDays(6), Conclusion: "cancelled"})
	hub.AddRun(ghfake.Run{Started: subtractDays(5), Pull: hub.AddPull(ghfake.Pull{Fork: true, Branch: "main"})})
	hub.AddRun(ghfake.Run{Started: subtractDays(4), Workflow: "Lint"})
	pull := hub.AddPull(ghfake.Pull{})
	run := hub.AddRun(ghfake.Run{Started: subtractDays(3), Pull: pull})
	run.AddJob(newFailedJob("e2e"))
	run.Rerun(newFailedJob("e2e"))
	hub.AddRun(ghfake.Run{Started: subtractDays(1)})
	for ref, other := range map[string]int{run.URL(): 1, pull.URL(): 1, run.URL() + "/attempts/1": 2, run.Jobs[0].URL(): 2} {
		t.Run(ref, func(t *testing.T) {
			related, err := newFetcher(t, hub).ListRelated(t.Context(), ref, 2)
			if err != nil {
				t.Fatal(err)
			}
			assertEqual(t, formatRunIDs(related), []string{formatRunID(run, other), formatRunID(newer, 1), formatRunID(older, 1)})
		})
	}
}

func TestListYieldsRunsBeforeTheBudgetIsSpent(t *testing.T) {
	hub := ghfake.New(t)
	for range 250 {
		hub.AddRun(ghfake.Run{})
	}
	runCount := 0
	for _, err := range newFetcher(t, hub, func(o *fetch.Options) { o.Budget = httpclient.NewBudget(1) }).List(t.Context(), hub.RepoURL(), subtractDays(1)) {
		if err == nil {
			runCount++
		}
	}
	assertEqual(t, runCount, 100)
}

func TestListMergedPulls(t *testing.T) {
	hub := ghfake.New(t)
	hub.AddPull(ghfake.Pull{Number: 1, Closed: true, Merged: subtractDays(20)})
	hub.AddPull(ghfake.Pull{Number: 2, Closed: true, Merged: subtractDays(2)})
	hub.AddPull(ghfake.Pull{Number: 3, Closed: true})
	hub.AddPull(ghfake.Pull{Number: 4})
	repo, numbers, err := newFetcher(t, hub).ListMergedPulls(t.Context(), hub.RepoURL(), subtractDays(14))
	assertEqual(t, fmt.Sprint(repo, numbers, err), "acme/shop[2] <nil>")
}
