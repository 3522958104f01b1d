package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

func testLoadSelectsTests(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, newObservation(1, "a=p cart=f old=p pay=k"), newObservation(2, "a=p cart=p new=p pay=p"))
	assertEqual(t, []*ci.Observation{newObservation(1, "a=p cart=f pay=k"), newObservation(2, "a=p cart=p new=p pay=p")}, mustLoad(t, s, Query{FailedTestsOnly: true}))
	assertEqual(t, []*ci.Observation{newObservation(1, "a=p cart=f"), newObservation(2, "a=p cart=p")},
		mustLoad(t, s, Query{SelectTest: func(test ci.TestID) bool { return test.Name == "cart" }}))

	past, err := s.LoadFailures(t.Context(), Query{}, func(f *ci.ObservedFailure) bool { return f.Retried })
	assertNoError(t, err)
	assertEqual(t, newObservation(1, "pay=k").Failures, past.Observations[0].Failures)

	// A class that fails as a whole has its other tests as its record.
	related := mustLoadRelated(t, s, month, newObservation(3, "suite=f"))
	assertEqual(t, ci.Passed, related.Observations[0].Outcome(ci.TestID{Class: "suite", Name: "old"}))
}

func testLoadRelatedSelectsByWorkflowAndPR(t *testing.T, newDSN dsnFactory) {
	all := []*ci.Observation{newObservation(0, "cart=p", withName("lint")), newObservation(1, "cart=p", withName("lint"), withPR(7)), newObservation(2, "cart=p", withWorkflow("nightly"))}
	for len(all) < maxSameJobs+10 {
		all = append(all, newObservation(len(all), "cart=p", withWorkflow("unit")))
	}
	for range maxRepoJobs {
		all = append(all, newObservation(len(all), "cart=p", withName("lint")))
	}
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, all...)
	past := mustLoadRelated(t, s, 12*month, newObservation(len(all), "cart=f", withWorkflow("nightly"), withPR(7)))
	assertEqual(t, "1 2", joinRunIDs(past.Observations[:2]))
}

func testReadRedactsStoredText(t *testing.T, newDSN dsnFactory) {
	// A secret that only the reader knows stands for one that an earlier release did not recognise.
	s := mustOpen(t, newDSN(t))
	current := newObservation(1, "login[tangerine]=f login[clementine]=p")
	_, err := s.AddWithVisits(t.Context(), []Visit{{Ref: "r", Started: getHour(1), Problem: "tangerine was rejected"}}, current)
	assertNoError(t, err)
	_, err = s.AddMarks(t.Context(), newMark("tangerine", getHour(1), ci.Flake))
	assertNoError(t, err)
	s.Redactor = redact.New([]string{"A_PASSWORD=tangerine", "B_PASSWORD=clementine"})

	expected := []*ci.Observation{newObservation(1, "login["+redact.Mask+"]=f")}
	assertEqual(t, expected, mustLoad(t, s, Query{}))
	assertEqual(t, expected[0].Failures, mustLoadRelated(t, s, month, current).Observations[0].Failures)
	if export := mustExport(t, s); strings.Contains(export, "tangerine") || strings.Count(export, "\n") != 3 {
		t.Fatalf("expected three lines without the secret, got:\n%s", export)
	}
}

func TestBuildObservations_SharesTestListsWhenTestsChange(t *testing.T) {
	const jobCount, commonCount, ownCount = 1000, 200, 10
	var ids []int64
	var names []ci.TestID
	for id := range commonCount + jobCount*ownCount {
		// Names sort in the reverse order of their IDs.
		ids, names = append(ids, int64(id)), append(names, ci.TestID{Name: fmt.Sprint(999_999 - id)})
	}
	var rows []*observationRow
	for n := range jobCount {
		var results []testResult
		for id := range commonCount {
			results = append(results, newTestResult(int64(id), passedCode))
		}
		for i := range ownCount {
			results = append(results, newTestResult(int64(commonCount+n*ownCount+i), failedCode))
		}
		rows = append(rows, &observationRow{Observation: *newObservation(n, ""), outcomes: packOutcomes(results)})
	}

	byteCount, lists := 0, map[*ci.TestID]bool{}
	for n, o := range newCatalog(ids, slices.Clone(names)).buildObservations(rows) {
		actual := []ci.Outcome{o.Outcome(names[0]), o.Outcome(names[commonCount+n*ownCount]), o.Outcome(names[commonCount+(n+1)%jobCount*ownCount])}
		assertEqual(t, []ci.Outcome{ci.Passed, ci.Failed, ci.Absent}, actual)
		if byteCount += len(o.Outcomes); !lists[&o.Tests[0]] {
			lists[&o.Tests[0]], byteCount = true, byteCount+nameCost*len(o.Tests)
		}
	}
	if unshared := jobCount * (commonCount + ownCount) * (nameCost + 1); byteCount > unshared/5 {
		t.Fatalf("the lists take %d bytes, expected under a fifth of the %d that unshared ones take", byteCount, unshared)
	}
}
