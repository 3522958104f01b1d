package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

func withWorkflow(name string) func(*ci.Observation) {
	return func(o *ci.Observation) { o.Job.Workflow = name }
}

func withPR(number int) func(*ci.Observation) { return func(o *ci.Observation) { o.Job.PR = number } }

func withJobFailure(excerpt string) func(*ci.Observation) {
	return func(o *ci.Observation) { o.Failures = append(o.Failures, ci.ObservedFailure{Excerpt: excerpt}) }
}

func testAddMergesSameKey(t *testing.T, newDSN dsnFactory) {
	fromActions := func(o *ci.Observation) { o.Job.System = ci.Actions }
	red := func(o *ci.Observation) { o.Job.Conclusion = ci.Failure }
	green := func(o *ci.Observation) { o.Job.Conclusion = ci.Success }
	otherCommit := func(o *ci.Observation) { o.Job.Commit = "71ab" }
	s := mustOpen(t, newDSN(t))
	for _, c := range []struct {
		name          string
		first, second *ci.Observation
		// expected is nil if the second is a conflict.
		expected *ci.Observation
	}{
		{"same results", newObservation(1, "cart=f"), newObservation(1, "cart=f"), newObservation(1, "cart=f")},
		{"subset", newObservation(1, "cart=f pay=p"), newObservation(1, "pay=p"), newObservation(1, "cart=f pay=p")},
		{"shards", newObservation(1, "cart=p", green), newObservation(1, "pay=f", red), newObservation(1, "cart=p pay=f", red)},
		{"shards that skip each other's tests", newObservation(1, "cart=f pay=s"), newObservation(1, "cart=s pay=k"), newObservation(1, "cart=f pay=k")},
		{"a shard with lost results", newObservation(1, "cart=f", withLostResults), newObservation(1, "pay=p web=p"), newObservation(1, "cart=f pay=p web=p", withLostResults)},
		{
			"shards with job failures", newObservation(1, "", withJobFailure("a")), newObservation(1, "", withJobFailure("b")),
			newObservation(1, "", withJobFailure("a"), withJobFailure("b")),
		},
		{"other outcome from one CI job", newObservation(1, "cart=p", fromActions), newObservation(1, "cart=f", fromActions), newObservation(1, "cart=f", fromActions)},
		{"other outcome", newObservation(1, "cart=f"), newObservation(1, "cart=p"), nil},
		{"other commit", newObservation(1, "cart=f"), newObservation(1, "pay=p", otherCommit), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			for i, pair := range [][]*ci.Observation{{c.first, c.second}, {c.second, c.first}} {
				repo, other, expected := fmt.Sprint(c.name, i), newObservation(2, "cart=p"), c.expected
				if expected == nil {
					expected = pair[0]
				}
				for _, o := range []*ci.Observation{c.first, c.second, expected, other} {
					o.Job.Repo = repo
				}
				mustAdd(t, s, pair[0])
				_, err := s.Add(t.Context(), pair[1], other)
				if c.expected != nil {
					assertNoError(t, err)
				} else if !errors.Is(err, ErrConflict) || !strings.Contains(err.Error(), "--attempt") {
					t.Fatalf("Add returned %v, expected ErrConflict with the flag to set", err)
				}
				assertEqual(t, []*ci.Observation{expected, other}, mustLoad(t, s, Query{Repo: repo}))
			}
		})
	}
}

func testAddSeparatesWorkflows(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	nightly, unit := newObservation(1, "cart=f", withWorkflow("nightly")), newObservation(1, "cart=p", withWorkflow("unit"))
	rerun := newObservation(1, "cart=p", withWorkflow("nightly"), func(o *ci.Observation) { o.Job.Attempt = 2 })
	unknown := newObservation(2, "cart=p")
	assertEqual(t, 4, mustAdd(t, s, unit, nightly, rerun, unknown))
	assertEqual(t, 0, mustAdd(t, s, nightly, unit, newObservation(2, "cart=p", withWorkflow("unit"))))
	assertEqual(t, []*ci.Observation{nightly, unit, rerun, unknown}, mustLoad(t, s, Query{}))
}

func testSetMerged(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	listMerged := func(s *Store) string {
		return joinRunIDs(slices.DeleteFunc(mustLoad(t, s, Query{}), func(o *ci.Observation) bool { return !o.Job.Merged }))
	}
	mustAdd(t, s, newObservation(1, "a=p", withPR(7)), newObservation(2, "a=p", withPR(8)), newObservation(3, "a=p", withPR(7), withRepo("acme/web")),
		newObservation(4, "a=p", withPR(8)), newObservation(5, "a=p"))
	assertNoError(t, s.SetMerged(t.Context(), "Acme/Shop", []int{7, 7, 0, 99}))
	assertEqual(t, "1", listMerged(s))
	mustAdd(t, s, newObservation(2, "a=p", withPR(8), func(o *ci.Observation) { o.Job.Merged = true }))
	assertEqual(t, "1 2 4", listMerged(s))
	copied := mustOpen(t, newDSN(t))
	mustImport(t, copied, mustExport(t, s))
	assertEqual(t, "1 2 4", listMerged(copied))
}

func testNamesSpanBlocks(t *testing.T, newDSN dsnFactory) {
	newRun := func(n, first, count int) *ci.Observation {
		var results []string
		for i := range count {
			results = append(results, fmt.Sprintf("t%05d=p", first+i))
		}
		return newObservation(n, strings.Join(results, " "))
	}
	s := mustOpen(t, newDSN(t))
	runs := []*ci.Observation{newRun(1, 0, 2*nameBlockSize), newRun(2, nameBlockSize+5, nameBlockSize), newRun(3, 2*nameBlockSize, 10)}
	for _, o := range runs[:2] {
		mustAdd(t, s, o)
	}
	assertEqual(t, 2*nameBlockSize+5, len(listStoredNames(t, s)))
	_, err := s.Prune(t.Context(), "", getHour(2))
	assertNoError(t, err)
	mustAdd(t, s, runs[2])
	assertEqual(t, nameBlockSize+5, len(listStoredNames(t, s)))
	assertEqual(t, runs[1:], mustLoad(t, s, Query{}))
}
