package pytest

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// pytest prints sections and statuses in the same order, so a section's test is at
// most this far from the previous section's among the unmatched tests.
const maxMatchDistance = 256

// matchSections gives each section to its failed test, and returns the sections
// that have none, grouped by title. A hook may have rewritten the node ids, and
// left the titles as they were.
func matchSections(tests []*testRecord, sections []*section) (unmatched [][]*section) {
	var failed []*testRecord
	countByTitle := map[string]int{}
	for _, test := range tests {
		if test.outcome == ci.Failed {
			failed = append(failed, test)
			countByTitle[getTitle(test.nodeID)]++
		}
	}
	slices.SortStableFunc(failed, func(a, b *testRecord) int { return cmp.Compare(a.line, b.line) })
	byTitle := map[string][]*section{}
	for _, section := range sections {
		byTitle[section.title] = append(byTitle[section.title], section)
	}
	for _, test := range failed {
		title := getTitle(test.nodeID)
		test.sections = byTitle[title]
		// Tests in different files may share a title, and their sections come in their order.
		if countByTitle[title]--; countByTitle[title] > 0 {
			test.sections = test.sections[:min(max(1, test.summaryFailures), len(test.sections))]
		}
		byTitle[title] = byTitle[title][len(test.sections):]
	}
	for _, section := range sections {
		if group := byTitle[section.title]; len(group) > 0 {
			unmatched, byTitle[section.title] = append(unmatched, group), nil
		}
	}
	return matchRewrittenIDs(slices.DeleteFunc(failed, hasSections), unmatched, tests)
}

func hasSections(test *testRecord) bool { return len(test.sections) > 0 }

// matchRewrittenIDs gives groups of sections to the failed tests that have none yet, and returns the remaining groups.
func matchRewrittenIDs(failed []*testRecord, groups [][]*section, all []*testRecord) [][]*section {
	next := 0
	groups = slices.DeleteFunc(groups, func(group []*section) bool {
		for distance := range min(len(failed), maxMatchDistance) {
			index := (next + distance) % len(failed)
			if test := failed[index]; !hasSections(test) && ExtendsName(getTitle(test.nodeID), group[0].title) {
				test.sections, next = group, index+1
				return true
			}
		}
		return false
	})
	// Names that have nothing in common are paired by order, if the counts agree.
	if failed = slices.DeleteFunc(failed, hasSections); len(failed) == len(groups) {
		for i, test := range failed {
			test.sections = groups[i]
		}
		return nil
	}
	return failParentsOfSubtests(groups, all)
}

// failParentsOfSubtests gives groups to the tests that passed under the same title. pytest
// prints PASSED for a unittest case whose subtest failed, and only the summary says otherwise.
func failParentsOfSubtests(groups [][]*section, all []*testRecord) [][]*section {
	if len(groups) == 0 {
		return nil
	}
	byTitle := map[string]*testRecord{}
	for _, test := range all {
		title := getTitle(test.nodeID)
		if _, isDuplicate := byTitle[title]; isDuplicate || test.outcome != ci.Passed || test.rerun {
			test = nil
		}
		byTitle[title] = test
	}
	return slices.DeleteFunc(groups, func(group []*section) bool {
		test := byTitle[group[0].title]
		if test != nil {
			test.outcome, test.getFailure().sections = ci.Failed, group
		}
		return test != nil
	})
}
