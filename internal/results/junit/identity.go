package junit

import (
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// addSuites adds the suites to the report, with each test once and under a unique ID.
func addSuites(report *results.Report, suites []*suiteElement) {
	countByStart, caseCount := map[time.Time]int{}, 0
	for _, s := range suites {
		countByStart[s.Start]++
		caseCount += len(s.Tests)
	}
	index := idIndex{suites: suites, latest: make([]position, 0, caseCount), shared: map[ci.TestID][]position{}}
	index.byID.Grow(caseCount)
	for i, s := range suites {
		// Playwright gives every suite the start of the whole run.
		if countByStart[s.Start] > 1 {
			for _, detail := range s.estimated {
				detail.Window = ci.Window{}
			}
		}
		index.mergeAttempts(i)
		report.Suites = append(report.Suites, &s.Suite)
	}
	index.qualifyClasses()
}

// position holds the indexes of a suite and of a test in it.
type position struct{ suite, test int32 }

// idIndex distinguishes the attempts of one test from other tests with the same ID.
type idIndex struct {
	suites []*suiteElement
	// latest holds the last position of each ID, at the index that byID gives.
	latest []position
	byID   results.HashIndex
	// shared lists the positions of each ID that several suites use.
	shared map[ci.TestID][]position
}

// findLatest returns the index in latest of the ID with the given hash.
func (x *idIndex) findLatest(hash uint32, id ci.TestID) (index int, found bool) {
	for index := range x.byID.LookUp(hash) {
		if p := x.latest[index]; x.suites[p.suite].Tests[p.test].TestID == id {
			return index, true
		}
	}
	return 0, false
}

// mergeAttempts leaves one record of each test in the suite with the given index.
func (x *idIndex) mergeAttempts(suiteIndex int) {
	s := x.suites[suiteIndex]
	isRerun := x.isRerun(s)
	attempts := s.Tests
	s.Tests = s.Tests[:0]
	for i := range attempts {
		test, current := &attempts[i], position{int32(suiteIndex), int32(len(s.Tests))}
		hash := results.HashID(test.TestID)
		if index, seen := x.findLatest(hash, test.TestID); !seen {
			x.byID.Add(hash, len(x.latest))
			x.latest = append(x.latest, current)
		} else if earlier := x.latest[index]; isRerun || earlier.suite == current.suite {
			x.suites[earlier.suite].addAttempt(int(earlier.test), *test, isRerun)
			continue
		} else {
			if x.shared[test.TestID] == nil {
				x.shared[test.TestID] = []position{earlier}
			}
			x.shared[test.TestID], x.latest[index] = append(x.shared[test.TestID], current), current
		}
		// A test moves only if an earlier one was merged.
		if s.Tests = s.Tests[:current.test+1]; int(current.test) < i {
			s.Tests[current.test] = *test
		}
	}
}

// isRerun reports whether s repeats only the failed tests of a larger suite with the same name and host.
func (x *idIndex) isRerun(s *suiteElement) bool {
	for _, test := range s.Tests {
		index, seen := x.findLatest(results.HashID(test.TestID), test.TestID)
		if !seen {
			return false
		}
		earlier := x.latest[index]
		first := x.suites[earlier.suite]
		if first.Name != s.Name || first.host != s.host || len(first.Tests) <= len(s.Tests) || first.Tests[earlier.test].Outcome != ci.Failed {
			return false
		}
	}
	return true
}

// addAttempt merges a later case into the test with the same ID at index.
func (s *suiteElement) addAttempt(index int, later ci.Test, isRerun bool) {
	test := &s.Tests[index]
	// openshift-tests reports a flake as a failure and a pass, in either order.
	if strings.HasPrefix(s.Name, "openshift-tests") && later.Outcome == ci.Failed && (test.Outcome == ci.Passed || test.Outcome == ci.Flaky) {
		later.Outcome = ci.Flaky
	}
	isRetry := isRerun
	if test.Outcome == ci.Failed && later.Outcome == ci.Passed && !isRerun {
		if isRetry = !s.allowsDuplicateNames && !hasDisplayName(test); !isRetry {
			s.PossibleRetries = append(s.PossibleRetries, index)
		}
	}
	results.MergeAttempt(test, later, isRetry)
}

var (
	// JUnit 5 names an invocation by its index and arguments, or by its repetition, without the method.
	invocationName = pattern.Lazy(`^\[\d+\]|^repetition \d+ of \d+$`)
	// These are the stack frames of the JVM, .NET, JavaScript and Ruby, whose frameworks let two tests share a display name.
	displayNameFrame = pattern.Lazy(`(?m)^\s+at \S.*[:(]|\.rb:\d+`)
)

// hasDisplayName reports whether a failed test's name is free text, and not the identifier of its function.
func hasDisplayName(test *ci.Test) bool {
	if invocationName().MatchString(test.Name) {
		return true
	}
	method, _, _ := strings.Cut(test.Name, "[")
	method, _, hasSignature := strings.Cut(method, "(")
	message := test.FailureDetail.Message
	isMethod := hasSignature && !strings.Contains(method, " ") || strings.HasSuffix(test.Name, "()") || strings.Contains(message, "."+method+"(")
	return !isMethod && displayNameFrame().MatchString(message)
}

// qualifyClasses makes the IDs that several suites share unique. It adds to the
// class the suite's name, or its host (Playwright's project), or else an ordinal.
func (x *idIndex) qualifyClasses() {
	for id, positions := range x.shared {
		var namesDiffer, hostsDiffer bool
		for _, p := range positions {
			first, s := x.suites[positions[0].suite], x.suites[p.suite]
			namesDiffer, hostsDiffer = namesDiffer || s.Name != first.Name, hostsDiffer || s.host != first.host
		}
		counter := results.IDCounter{}
		for _, p := range positions {
			s, class := x.suites[p.suite], id.Class
			if namesDiffer {
				class += " [" + s.Name + "]"
			} else if hostsDiffer {
				class += " [" + s.host + "]"
			}
			s.Tests[p.test].TestID = counter.MakeUnique(ci.TestID{Class: class, Name: id.Name})
		}
	}
}
