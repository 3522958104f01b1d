package history

import (
	"iter"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// Execution is a run in which a test ran.
type Execution struct {
	*Run
	// Result is ci.Passed, ci.Flaky or ci.Failed.
	Result ci.Outcome
}

// HasFailed reports whether the test failed without passing on a retry.
func (e Execution) HasFailed() bool { return e.Result == ci.Failed }

// HasPassed reports whether the test passed, if only on a retry.
func (e Execution) HasPassed() bool { return e.Result == ci.Passed || e.Result == ci.Flaky }

// Executions yields the runs in which test ran, in their order. The zero test
// stands for the job itself.
func Executions(test ci.TestID, runs []*Run) iter.Seq[Execution] {
	return func(yield func(Execution) bool) {
		reader := resultReader{test: test}
		for _, run := range runs {
			if result := reader.read(run.Observation); result != ci.Absent && !yield(Execution{run, result}) {
				return
			}
		}
	}
}

// GetResult returns ci.Passed, ci.Flaky or ci.Failed, or ci.Absent if test did
// not run in o. The job itself passes only when it is green, and a class's
// set-up passes when one of the class's tests ran.
func GetResult(o *ci.Observation, test ci.TestID) ci.Outcome {
	return (&resultReader{test: test}).read(o)
}

// GetResults returns, for each test, its GetResult in each run. It reads each
// run once, which for many tests is faster than Executions for each.
func GetResults(tests []ci.TestID, runs []*Run) [][]ci.Outcome {
	results, readers := make([][]ci.Outcome, len(tests)), make([]resultReader, len(tests))
	for i, test := range tests {
		results[i], readers[i].test = make([]ci.Outcome, len(runs)), test
	}
	for n, run := range runs {
		for i := range readers {
			results[i][n] = readers[i].read(run.Observation)
		}
	}
	return results
}

// resultReader reads one test's result from many runs. Most runs share their
// list of tests, so it caches the test's index in the last list.
type resultReader struct {
	test  ci.TestID
	tests []ci.TestID
	index int
	found bool
}

func (r *resultReader) read(o *ci.Observation) ci.Outcome {
	if r.test.Name == "" {
		return getJobResult(o)
	}
	if len(o.Tests) == 0 {
		return ci.Absent
	}
	if !isSameList(o.Tests, r.tests) {
		r.tests = o.Tests
		if r.found = r.index < len(o.Tests) && o.Tests[r.index] == r.test; !r.found {
			r.index, r.found = slices.BinarySearchFunc(o.Tests, r.test, ci.TestID.Compare)
		}
	}
	switch {
	case r.found && isExecuted(o.Outcomes[r.index]):
		return o.Outcomes[r.index]
	case r.test.Name == r.test.Class && hasExecutedClass(o, r.test.Class):
		// Surefire lists a class's set-up, under the class's name, only when it fails.
		return ci.Passed
	}
	return ci.Absent
}

// isListed reports whether o, which was read last, mentions the test, if only as skipped.
func (r *resultReader) isListed(o *ci.Observation) bool {
	return len(o.Tests) > 0 && r.found && o.Outcomes[r.index] != ci.Absent
}

// isSameList reports whether a and b are one slice that is not empty.
func isSameList(a, b []ci.TestID) bool { return len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] }

func getJobResult(o *ci.Observation) ci.Outcome {
	switch {
	case slices.ContainsFunc(o.Failures, func(f ci.ObservedFailure) bool { return f.Test.Name == "" && !f.Retried }):
		return ci.Failed
	case o.Job.Conclusion == ci.Success:
		return ci.Passed
	}
	return ci.Absent
}

func isExecuted(outcome ci.Outcome) bool { return outcome != ci.Absent && outcome != ci.Skipped }

func hasExecutedClass(o *ci.Observation, class string) bool {
	i, _ := slices.BinarySearchFunc(o.Tests, ci.TestID{Class: class}, ci.TestID.Compare)
	for ; i < len(o.Tests) && o.Tests[i].Class == class; i++ {
		if isExecuted(o.Outcomes[i]) {
			return true
		}
	}
	return false
}
