package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// TestSelector selects tests and runs.
type TestSelector struct {
	// Name is the text for NewTestFilter.
	Name string
	// JobName is empty for every job.
	JobName string
}

// testRecord is one test with its failures, oldest first, and the runs to read its executions from.
type testRecord struct {
	ci.TestID
	index    *history.Index
	runs     []*history.Run
	failures []storedFailure
	// results is parallel to runs, once readResults has set it.
	results []ci.Outcome
}

// findTests returns the selected tests, those with the most failures first.
func findTests(index *history.Index, selector TestSelector) []*testRecord {
	runs, accepts := selectRuns(index, selector.JobName), NewTestFilter(selector.Name)
	var records []*testRecord
	byID := map[ci.TestID]*testRecord{}
	getRecord := func(test ci.TestID) *testRecord {
		if byID[test] == nil {
			byID[test] = &testRecord{TestID: test, index: index, runs: runs}
			records = append(records, byID[test])
		}
		return byID[test]
	}
	// Runs share their lists of tests. unseen has, for each list, the indexes of the matches that no run has mentioned yet.
	unseen := map[*ci.TestID][]int{}
	for _, run := range runs {
		for i := range run.Failures {
			if f := &run.Failures[i]; f.Test.Name != "" && accepts(f.Test) {
				record := getRecord(f.Test)
				record.failures = append(record.failures, storedFailure{run, f})
			}
		}
		if len(run.Tests) == 0 {
			continue
		}
		indexes, isKnown := unseen[&run.Tests[0]]
		for i := 0; !isKnown && i < len(run.Tests); i++ {
			if accepts(run.Tests[i]) {
				indexes = append(indexes, i)
			}
		}
		unseen[&run.Tests[0]] = slices.DeleteFunc(indexes, func(i int) bool { return run.Outcomes[i] != ci.Absent && getRecord(run.Tests[i]) != nil })
	}
	slices.SortFunc(records, func(a, b *testRecord) int {
		return cmp.Or(cmp.Compare(len(b.failures), len(a.failures)), a.Compare(b.TestID))
	})
	return records
}

// findOneTest returns the test that selector identifies: the only match, the
// only exact match, or the only one of those that has failed.
func findOneTest(index *history.Index, selector TestSelector) (*testRecord, error) {
	const maxListedNames = 5
	records := findTests(index, selector)
	for _, isPreferred := range []func(*testRecord) bool{
		func(r *testRecord) bool { return r.Name == selector.Name || formatTest(r.TestID) == selector.Name },
		func(r *testRecord) bool { return len(r.failures) > 0 },
	} {
		if slices.ContainsFunc(records, isPreferred) {
			records = slices.DeleteFunc(records, func(r *testRecord) bool { return !isPreferred(r) })
		}
	}
	switch len(records) {
	case 0:
		return nil, fmt.Errorf("no stored test's name contains NAME %q", selector.Name)
	case 1:
		return records[0], nil
	}
	var names []string
	for _, r := range records[:min(len(records), maxListedNames)] {
		names = append(names, fmt.Sprintf("%q", formatTest(r.TestID)))
	}
	return nil, fmt.Errorf("NAME %q matches %d tests; expected one, such as %s", selector.Name, len(records), strings.Join(names, ", "))
}

// readResults sets the results of records, which have the same runs.
func readResults(records []*testRecord) {
	if len(records) == 0 {
		return
	}
	tests := make([]ci.TestID, len(records))
	for i, r := range records {
		tests[i] = r.TestID
	}
	for i, results := range history.GetResults(tests, records[0].runs) {
		records[i].results = results
	}
}

func (r *testRecord) listExecutions() []history.Execution {
	if r.results == nil {
		readResults([]*testRecord{r})
	}
	executions := make([]history.Execution, 0, len(r.runs))
	for i, result := range r.results {
		if result != ci.Absent {
			executions = append(executions, history.Execution{Run: r.runs[i], Result: result})
		}
	}
	return executions
}

// listFailures returns the test's failures in run.
func (r *testRecord) listFailures(run *history.Run) []storedFailure {
	start, _ := slices.BinarySearchFunc(r.failures, run.Order, func(f storedFailure, order int) int { return cmp.Compare(f.run.Order, order) })
	end := start
	for end < len(r.failures) && r.failures[end].run == run {
		end++
	}
	return r.failures[start:end]
}

// isFailure counts an execution that passed on a retry as a failure too.
func isFailure(e history.Execution) bool { return e.Result != ci.Passed }

func computeFailureRate(executions []history.Execution) history.Rate {
	count := 0
	for _, e := range executions {
		if isFailure(e) {
			count++
		}
	}
	return history.NewRate(count, len(executions))
}
