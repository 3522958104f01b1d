package results_test

import (
	"strconv"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

func TestHashIndexFindsEachTestAsItGrows(t *testing.T) {
	var index results.HashIndex
	var tests []ci.Test
	for i := range 1000 {
		// Each ID has a mirror image, and one ID has a class that equals its name.
		id := ci.TestID{Class: strconv.Itoa(i / 32), Name: strconv.Itoa(i % 32)}
		if at, found := index.FindTest(results.HashID(id), id, tests); found {
			t.Fatalf("found %v at index %d before it was added", id, at)
		}
		index.Add(results.HashID(id), i)
		tests = append(tests, ci.Test{TestID: id})
	}
	for expected, test := range tests {
		if at, found := index.FindTest(results.HashID(test.TestID), test.TestID, tests); !found || at != expected {
			t.Errorf("%v: got index %d and found=%t, expected index %d", test.TestID, at, found, expected)
		}
	}
	former := tests[0].TestID
	tests[0].Name = "renamed"
	if _, found := index.FindTest(results.HashID(former), former, tests); found {
		t.Errorf("found %v after its test was renamed", former)
	}
}
