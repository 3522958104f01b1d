package store

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

var epoch = time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)

const month = 30 * 24 * time.Hour

func getHour(n int) time.Time { return epoch.Add(time.Duration(n) * time.Hour) }

// observe returns run n of a job, n hours after the epoch. Results read like "cart=p login=f".
func newObservation(n int, results string, changes ...func(*ci.Observation)) *ci.Observation {
	o := &ci.Observation{Job: ci.Job{
		Repo: "acme/shop", Name: "e2e", Run: strconv.Itoa(n), Attempt: 1, Branch: "main", Commit: fmt.Sprintf("%040d", n), Started: getHour(n),
	}}
	for _, result := range slices.Sorted(strings.FieldsSeq(results)) {
		name, letter, _ := strings.Cut(result, "=")
		test, outcome := ci.TestID{Class: "suite", Name: name}, ci.Outcome(letter[0])
		o.Tests, o.Outcomes = append(o.Tests, test), append(o.Outcomes, outcome)
		if encodeOutcome(outcome).isFailure() {
			o.Failures = append(o.Failures, ci.ObservedFailure{Test: test, Excerpt: name + " timed out", Retried: outcome == ci.Flaky})
		}
	}
	for _, change := range changes {
		change(o)
	}
	return o
}

func withRepo(repo string) func(*ci.Observation) {
	return func(o *ci.Observation) { o.Job.Repo = repo }
}
func withName(name string) func(*ci.Observation) {
	return func(o *ci.Observation) { o.Job.Name = name }
}
func withLostResults(o *ci.Observation) { o.Lost = true }

func newMark(test string, at time.Time, as ci.Verdict) ci.Mark {
	return ci.Mark{Repo: "acme/shop", Test: ci.TestID{Class: "suite", Name: test}, Excerpt: test + " timed out", As: as, By: "maintainer", At: at, Expires: at.Add(month)}
}

// ignoreAbsent omits the tests that are in the shared list but absent from the observation.
var ignoreAbsent = cmp.Transformer("ignoreAbsent", func(o *ci.Observation) (plain struct {
	Rest    ci.Observation
	Results map[ci.TestID]string
}) {
	plain.Rest, plain.Results = *o, map[ci.TestID]string{}
	plain.Rest.Tests, plain.Rest.Outcomes = nil, nil
	for _, test := range o.Tests {
		plain.Results[test] = string(o.Outcome(test))
	}
	maps.DeleteFunc(plain.Results, func(_ ci.TestID, outcome string) bool { return outcome == string(ci.Absent) })
	return plain
})

func assertEqual[T any](t testing.TB, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual, ignoreAbsent); diff != "" {
		t.Fatalf("(-expected +actual):\n%s", diff)
	}
}

func assertNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertErrorContains(t testing.TB, err error, substring string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), substring) {
		t.Fatalf("got error %v, expected one that contains %q", err, substring)
	}
}

func newSQLiteDSN(t testing.TB) string { return filepath.Join(t.TempDir(), "history.db") }

func mustOpen(t testing.TB, dsn string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dsn)
	assertNoError(t, err)
	s.Now = func() time.Time { return getHour(100) }
	t.Cleanup(func() { assertNoError(t, s.Close()) })
	return s
}

func mustAdd(t testing.TB, s *Store, observations ...*ci.Observation) int {
	t.Helper()
	added, err := s.Add(t.Context(), observations...)
	assertNoError(t, err)
	return added
}

func mustLoad(t testing.TB, s *Store, q Query) []*ci.Observation {
	t.Helper()
	past, err := s.Load(t.Context(), q)
	assertNoError(t, err)
	return past.Observations
}

func mustLoadRelated(t testing.TB, s *Store, lookback time.Duration, jobs ...*ci.Observation) *ci.Past {
	t.Helper()
	past, err := s.LoadRelated(t.Context(), jobs, lookback)
	assertNoError(t, err)
	return past
}

func mustExport(t testing.TB, s *Store) string {
	t.Helper()
	var out strings.Builder
	assertNoError(t, s.Export(t.Context(), "", &out))
	return out.String()
}

func mustImport(t testing.TB, s *Store, lines string) Counts {
	t.Helper()
	added, err := s.Import(t.Context(), "export.jsonl", strings.NewReader(lines))
	assertNoError(t, err)
	return added
}

func joinRunIDs(observations []*ci.Observation) string {
	var runs []string
	for _, o := range observations {
		runs = append(runs, o.Job.Run)
	}
	return strings.Join(runs, " ")
}

func listStoredNames(t testing.TB, s *Store) (names []string) {
	t.Helper()
	assertNoError(t, s.read(t.Context(), func(tx transaction) error {
		return scanNames(tx, func() ([]int64, error) { return listNameBlocks(tx) }, func(_ int64, test ci.TestID) { names = append(names, test.Name) })
	}))
	return names
}

func mustOpenReadOnly(t testing.TB, dsn string) *Store {
	t.Helper()
	s, err := OpenReadOnly(t.Context(), dsn)
	assertNoError(t, err)
	t.Cleanup(func() { assertNoError(t, s.Close()) })
	return s
}
