package merge_test

import (
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results/resultstest"
)

func TestMergeMarksRetries(t *testing.T) {
	const early, late = `timestamp="2026-03-01T12:00:00"`, `timestamp="2026-03-01T12:30:00"`
	first := resultstest.JUnit(early, "a=no", "b")
	resultstest.RunCases(t, map[string]resultstest.Case{
		"another configuration": {Job: resultstest.FailedJob, Files: resultstest.Files{"1.xml": first, "2.xml": resultstest.JUnit(late, "a", "b")}, Expected: []string{"f e2e|a: no", "p e2e|b"}},
		"only failures rerun":   {Files: resultstest.Files{"2.xml": first, "1.xml": resultstest.JUnit(late, "a")}, Expected: []string{"k e2e|a: no", "p e2e|b"}},
		"an earlier pass":       {Files: resultstest.Files{"1.xml": resultstest.JUnit(late, "a=no", "b"), "2.xml": resultstest.JUnit(early, "a")}, Expected: []string{"f e2e|a: no", "p e2e|b"}},
		"order unknown":         {Job: resultstest.PassedJob, Files: resultstest.Files{"1.xml": resultstest.JUnit("", "a=no", "b"), "2.xml": resultstest.JUnit("", "a")}, Expected: []string{"f e2e|a: no", "p e2e|b"}},
		"all rerun, and green":  {Job: resultstest.PassedJob, Files: resultstest.Files{"1.xml": first, "2.xml": resultstest.JUnit(late, "a", "b")}, Expected: []string{"k e2e|a: no", "p e2e|b"}},
		"two ways to fail":      {Files: resultstest.Files{"1.xml": resultstest.JUnit("", "a=one"), "2.xml": resultstest.JUnit("", "a=two")}, Expected: []string{"f e2e|a: one" + ci.FailureSeparator + "two"}},
		"an overwritten report": {Files: resultstest.Files{"job.log": "FAILED e2e.py::test_a - no\n", "r.xml": resultstest.JUnit("", "test_a")}, Expected: []string{"f e2e|test_a: no"}},
		"a quiet retry":         {Job: resultstest.PassedJob, Files: resultstest.Log("--- FAIL: TestA (0.00s)", "FAIL\tshop\t1s", "ok  \tshop\t1s"), Expected: []string{"k shop|TestA: "}},
	})
}

func TestMergeCombinesMessages(t *testing.T) {
	newFiles := func(reason string) resultstest.Files {
		return resultstest.Files{"r.xml": resultstest.JUnit("", "test_a=OSError: the disk is full"), "job.log": "FAILED e2e.py::test_a - " + reason + "\n"}
	}
	resultstest.RunCases(t, map[string]resultstest.Case{
		"one failure in two formats": {Files: newFiles("OSError: the disk is f..."), Expected: []string{"f e2e|test_a: OSError: the disk is full"}},
		"two failures":               {Files: newFiles("KeyError: total"), Expected: []string{"f e2e|test_a: OSError: the disk is full" + ci.FailureSeparator + "KeyError: total"}},
	})
}
