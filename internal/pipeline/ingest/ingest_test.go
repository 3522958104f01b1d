package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/store"
)

func assertEqual[T any](t *testing.T, expected, got T) {
	t.Helper()
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Fatalf("(-expected +got):\n%s", diff)
	}
}

func runBackfill(t *testing.T, s *fakeCI, db *store.Store, requests int) Stats {
	t.Helper()
	in := Ingester{Reader: s.newReader(requests), Store: db}
	assertEqual(t, nil, in.Backfill(t.Context(), "ci://workflow", epoch))
	return in.Stats
}

func formatJobs(observations []*ci.Observation) string {
	var jobs []string
	for _, o := range observations {
		job := fmt.Sprintf("%s@%s.%d", o.Job.Name, o.Job.Run, o.Job.Attempt)
		if o.Lost {
			job += "(lost)"
		}
		jobs = append(jobs, job)
	}
	return strings.Join(jobs, " ")
}

func formatStoredJobs(t *testing.T, db *store.Store) string {
	past, err := db.Load(t.Context(), store.Query{})
	assertEqual(t, nil, err)
	return formatJobs(past.Observations)
}

func TestBackfill_ResumesAndFetchesNewAttempts(t *testing.T) {
	s, db := newFakeCI(3), newStore(t)
	// The budget ends between the two jobs of the second run.
	assertEqual(t, Stats{AddedJobs: 2, Stopped: true}, runBackfill(t, s, db, 5))
	assertEqual(t, "e2e@3.1 lint@3.1", formatStoredJobs(t, db))
	assertEqual(t, Stats{AddedJobs: 4, SkippedRuns: 1}, runBackfill(t, s, db, 6))

	s.runs = append(s.runs, newRun(1, 2))
	assertEqual(t, Stats{AddedJobs: 2, SkippedRuns: 3}, runBackfill(t, s, db, 0))
	assertEqual(t, []string{"1.2"}, s.fetched)
}

func TestBackfill_RetriesIncompleteRunsLast(t *testing.T) {
	s, db := newFakeCI(3), newStore(t)
	s.unavailable["ci://3.1"], s.truncated["ci://2.1"] = true, true
	assertEqual(t, Stats{AddedJobs: 4, IncompleteRuns: 2}, runBackfill(t, s, db, 0))
	unread, err := db.ListIncompleteVisits(t.Context(), store.Query{})
	assertEqual(t, nil, err)
	assertEqual(t, "e2e: results.zip: the download was cut", unread[0].Problem)
	if all := unread[1].Problem + s.log.String(); !strings.HasPrefix(all, "502") || strings.Contains(all, "hunter2") {
		t.Fatal(all)
	}

	s.unavailable, s.truncated, s.runs = nil, nil, append(s.runs, newRun(1, 2))
	assertEqual(t, Stats{AddedJobs: 6, SkippedRuns: 1}, runBackfill(t, s, db, 100))
	assertEqual(t, []string{"1.2", "3.1", "2.1"}, s.fetched)
	assertEqual(t, "e2e@1.1 lint@1.1 e2e@1.2 lint@1.2 e2e@2.1 lint@2.1 e2e@3.1 lint@3.1", formatStoredJobs(t, db))
	unread, err = db.ListIncompleteVisits(t.Context(), store.Query{})
	assertEqual(t, nil, err)
	assertEqual(t, 0, len(unread))
}

func TestBackfill_StopsAfterConsecutiveErrors(t *testing.T) {
	s, db := newFakeCI(maxConsecutiveErrors+2), newStore(t)
	for _, r := range s.runs[:maxConsecutiveErrors] {
		s.unavailable[r.Ref] = true
	}
	in := Ingester{Reader: s.newReader(0), Store: db}
	if err := in.Backfill(t.Context(), "ci://workflow", epoch); err == nil || len(s.fetched) != maxConsecutiveErrors || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got %v after %v", err, s.fetched)
	}
	assertEqual(t, Stats{AddedJobs: 4, IncompleteRuns: maxConsecutiveErrors}, runBackfill(t, s, db, 0))
}

func TestIngestRun_StoresOtherAttempts(t *testing.T) {
	s, db := newFakeCI(2), newStore(t)
	s.runs = append(s.runs, newRun(1, 2))
	db.Now = func() time.Time { return epoch.Add(time.Hour) }
	in := Ingester{Reader: s.newReader(0), Store: db}
	assertEqual(t, nil, in.IngestRun(t.Context(), "ci://1.2"))
	assertEqual(t, "e2e@1.1 lint@1.1 e2e@1.2 lint@1.2", formatStoredJobs(t, db))
}

func TestIngestLocal_ContinuesAfterAnInvalidJob(t *testing.T) {
	var sources []ci.Source
	add := func(job ci.Job) { sources = append(sources, ci.Source{Job: job, Files: slices.Values([]ci.File{})}) }
	add(ci.Job{Name: strings.Repeat("n", 1000), Conclusion: ci.Success})
	add(ci.Job{Name: "skipped", Conclusion: ci.NotRun})
	add(ci.Job{Name: "running"})
	for n := range 2 * maxBatchJobs {
		add(ci.Job{Run: fmt.Sprint(n / 2), Conclusion: ci.Success})
	}
	in := Ingester{Reader: newFakeCI(0).newReader(0), Store: newStore(t)}
	if err := in.IngestLocal(t.Context(), sources); err == nil || !strings.Contains(err.Error(), "was not stored") {
		t.Fatal(err)
	}
	assertEqual(t, Stats{AddedJobs: maxBatchJobs, DuplicateJobs: maxBatchJobs, EmptyJobs: 2}, in.Stats)
}

func TestAddRelatedRuns(t *testing.T) {
	observed := func(r fetch.Run, failures ...ci.ObservedFailure) *ci.Observation {
		return &ci.Observation{Job: ci.Job{Name: "e2e", Run: r.ID, Attempt: r.Attempt, Started: r.Started}, Failures: failures}
	}
	red := observed(newRun(9, 2), ci.ObservedFailure{})
	stored := []*ci.Observation{observed(newRun(4, 1)), observed(newRun(5, 1)), observed(newRun(6, 1)), observed(newRun(7, 1))}
	for _, test := range []struct {
		name                      string
		job                       *ci.Observation
		known                     []*ci.Observation
		requests                  int
		expected, expectedFetches string
	}{
		{"no history", red, nil, 99, "e2e@4.1 e2e@5.1 e2e@6.1 e2e@8.1 e2e@9.1", "9.1 8.1 7.1 6.1 5.1 4.1"},
		{"a small budget", red, nil, 3, "e2e@9.1", "9.1 8.1"},
		{"history lacks the latest", red, stored, 99, "e2e@4.1 e2e@5.1 e2e@6.1 e2e@7.1 e2e@8.1 e2e@9.1", "9.1 8.1"},
		{"nothing failed", observed(newRun(9, 2)), nil, 99, "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newFakeCI(9)
			s.runs, s.unavailable["ci://7.1"] = append(s.runs, newRun(9, 2)), true
			reader := s.newReader(test.requests)
			past := reader.AddRelatedRuns(t.Context(), []string{"ci://9.2"}, []*ci.Observation{test.job}, &ci.Past{Observations: test.known})
			assertEqual(t, test.expected, formatJobs(past.Observations))
			assertEqual(t, test.expectedFetches, strings.Join(s.fetched, " "))
		})
	}
}
