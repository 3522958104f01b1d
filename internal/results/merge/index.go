package merge

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/pytest"
)

// A name that more tests share than this, such as "test_init", is matched by its exact class or not at all.
const maxTestsPerName = 64

// unknownHash stands for a hash that has not been computed. If a hash has this value, it is only computed again.
const unknownHash = 0

// testIndex finds the test that a record describes. It is built by the first lookup.
type testIndex struct {
	// byName is keyed by normalizeName of the name.
	byID, byName results.HashIndex
	// byFullName is keyed by normalizeName of the class and the name.
	byFullName map[string][]int
	// failedByPrefix holds each failed test under its class, and under its name up to any parameters.
	failedByPrefix map[string][]int
	// nameHashes has an entry for each test in byID, and byName holds the first nameCount of them.
	nameHashes []uint32
	nameCount  int
	// lastHashes are those of the last record that was looked up.
	lastHashes struct{ id, name uint32 }
	// junitCount tests came from JUnit, and fileCount from any result file. They come first.
	junitCount, fileCount int
	// precedingCount is the number of tests that preceded report or, in a log, suite.
	precedingCount int
	report         *results.Report
	suite          *results.Suite
	candidates     []int
	scratch        []byte
}

func (x *testIndex) isBuilt() bool { return x.byFullName != nil }

func (x *testIndex) build(tests []ci.Test) {
	x.byID.Grow(cap(tests))
	x.byFullName, x.failedByPrefix = map[string][]int{}, map[string][]int{}
	x.nameHashes = make([]uint32, len(tests), cap(tests))
	for i := range tests {
		x.byID.Add(results.HashID(tests[i].TestID), i)
	}
}

// addLastRecord enters the record that find last received as the next test.
func (x *testIndex) addLastRecord() {
	if x.isBuilt() {
		x.byID.Add(x.lastHashes.id, len(x.nameHashes))
		x.nameHashes = append(x.nameHashes, x.lastHashes.name)
	}
}

// find matches IDs exactly, and then approximately for the formats that may spell
// a class or name differently from JUnit.
func (x *testIndex) find(tests []ci.Test, test *ci.Test, run *suiteRun) (index int, found bool) {
	if !x.isBuilt() {
		x.build(tests)
	}
	// A result file spells its own tests one way, whereas a log may hold several runners' spellings.
	if x.report != run.report || run.Kind == results.ConsoleSource && x.suite != run.Suite {
		x.report, x.suite, x.precedingCount = run.report, run.Suite, len(tests)
	}
	x.lastHashes.id, x.lastHashes.name = results.HashID(test.TestID), unknownHash
	if index, found = x.byID.FindTest(x.lastHashes.id, test.TestID, tests); found || run.Kind == results.JUnitSource || x.precedingCount == 0 {
		return index, found
	}
	return x.findApproximately(tests, test, run)
}

func (x *testIndex) findApproximately(tests []ci.Test, test *ci.Test, run *suiteRun) (index int, found bool) {
	if x.nameCount == 0 {
		x.byName.Grow(cap(tests))
	}
	for ; x.nameCount < x.precedingCount; x.nameCount++ {
		x.addNames(&tests[x.nameCount], x.nameCount)
	}
	x.lastHashes.name = x.hashName(test.Name)
	hasSameClass := func(i int) bool {
		return run.UnrelatedClasses && i < x.junitCount || isSameClass(tests[i].Class, test.Class)
	}
	if index, found = selectCandidate(tests, x.findByName(tests, test.Name, run), test, hasSameClass); found {
		return index, true
	}
	if x.fileCount == 0 && test.FailureDetail == nil {
		return 0, false
	}
	// Reporters divide one title between class and name in different ways.
	title := test.Class + " " + test.Name
	name, fullName := normalizeName(test.Name), normalizeName(title)
	for _, candidates := range [][]int{x.byFullName[name], x.byFullName[fullName], x.listNamesakes(tests, title, x.hashName(title))} {
		if index, found = selectCandidate(tests, candidates, test, func(int) bool { return test.Class != "" || strings.Contains(name, " ") }); found {
			return index, true
		}
	}
	if test.FailureDetail == nil || run.Kind != results.ConsoleSource {
		return 0, false
	}
	function, _, _ := strings.Cut(test.Name, "[")
	return selectCandidate(tests, x.failedByPrefix[normalizeName(function)], test, func(i int) bool {
		// Without pytest's summary, a failure has only the name in its header, which a hook that rewrites node ids leaves alone.
		if run.Name == pytest.SuiteName {
			return test.RunnerName == "" && pytest.ExtendsName(tests[i].Name, test.Name) && hasSameClass(i)
		}
		// kuttl and Chainsaw write a JUnit case for each step, with the test's name as its class.
		return i < x.junitCount && normalizeName(tests[i].Class) == name
	})
}

func (x *testIndex) addNames(test *ci.Test, index int) {
	add := func(indexes map[string][]int, name string) {
		key := normalizeName(name)
		indexes[key] = append(indexes[key], index)
	}
	hash := x.nameHashes[index]
	if hash == unknownHash {
		hash = x.hashName(test.Name)
	}
	x.byName.Add(hash, index)
	if test.Class != "" && (index < x.fileCount || test.FailureDetail != nil) {
		add(x.byFullName, test.Class+" "+test.Name)
	}
	if test.FailureDetail != nil {
		add(x.failedByPrefix, test.Class)
		if function, _, ok := strings.Cut(test.Name, "["); ok {
			add(x.failedByPrefix, function)
		}
	}
}

// findByName returns the indexes of the tests whose name is another spelling of the last record's.
func (x *testIndex) findByName(tests []ci.Test, name string, run *suiteRun) []int {
	candidates := x.listNamesakes(tests, name, x.lastHashes.name)
	// A suite may omit labels and version constraints from its JUnit, as Kubernetes does.
	const maxSuffixCount = 8
	for i := 0; len(candidates) == 0 && run.Ginkgo && i < maxSuffixCount && strings.HasSuffix(name, "]"); i++ {
		name, _, _ = strings.CutLast(name, " [")
		candidates = x.listNamesakes(tests, name, x.hashName(name))
	}
	return candidates
}

// listNamesakes returns, in order, the indexes of the tests whose name is a spelling of name,
// which has the given hash. It stops once they exceed maxTestsPerName. The result is valid until the next call.
func (x *testIndex) listNamesakes(tests []ci.Test, name string, hash uint32) []int {
	x.candidates = x.candidates[:0]
	for index := range x.byName.LookUp(hash) {
		if len(x.candidates) > maxTestsPerName {
			break
		}
		if other := tests[index].Name; other == name || normalizeName(other) == normalizeName(name) {
			x.candidates = append(x.candidates, index)
		}
	}
	slices.Reverse(x.candidates)
	return x.candidates
}

// hashName returns the hash of normalizeName(name).
func (x *testIndex) hashName(name string) uint32 {
	x.scratch = appendNormalizedName(x.scratch[:0], name)
	return results.HashBytes(x.scratch)
}

// selectCandidate returns the candidate that fits. Of several, it takes one
// with the same outcome, so that a failure is never attributed to a test that passed.
func selectCandidate(tests []ci.Test, candidates []int, test *ci.Test, fits func(index int) bool) (index int, found bool) {
	if len(candidates) > maxTestsPerName {
		return 0, false
	}
	fitCount := 0
	for _, i := range candidates {
		if !fits(i) {
			continue
		}
		if tests[i].Outcome == test.Outcome || tests[i].FailureDetail != nil && test.FailureDetail != nil {
			return i, true
		}
		index, fitCount = i, fitCount+1
	}
	return index, fitCount == 1
}

// isSameClass reports whether one class may be the other, given relative to another directory or not at all.
// A qualifier, as in "cart.spec.js [mobile]", is compared only if both have one.
func isSameClass(a, b string) bool {
	a, qualifierA, hasA := strings.Cut(a, " [")
	b, qualifierB, hasB := strings.Cut(b, " [")
	if hasA && hasB && qualifierA != qualifierB {
		return false
	}
	if len(a) < len(b) {
		a, b = b, a
	}
	prefix, ok := strings.CutSuffix(a, b)
	return ok && (b == "" || prefix == "" || strings.HasSuffix(prefix, "/") || strings.HasSuffix(prefix, "."))
}
