package store

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// unknownID marks a test that has no ID in the database.
const unknownID = -1

func sanitizeTestID(test ci.TestID) ci.TestID {
	return ci.TestID{Class: sanitizeText(test.Class), Name: sanitizeText(test.Name)}
}

// scanNames visits, in ID order, at least the names in the blocks that listBlocks returns.
func scanNames(tx transaction, listBlocks func() ([]int64, error), visit func(id int64, test ci.TestID)) error {
	if tx.schemaVersion == 1 {
		return scanFormat1Names(tx, visit)
	}
	indexes, err := listBlocks()
	if err != nil {
		return err
	}
	var block nameBlock
	for _, index := range indexes {
		if err := block.load(tx, index); err != nil {
			return err
		}
		for offset, name := range block.names {
			if name.isUsed {
				visit(block.getID(offset), name.TestID)
			}
		}
	}
	return nil
}

// scanNamesByID visits the names of the tests in ids, in ID order.
func scanNamesByID(tx transaction, ids idSet, visit func(id int64, test ci.TestID)) error {
	missingCount := ids.count()
	err := scanNames(tx, func() (indexes []int64, _ error) {
		for id := range ids.all() {
			if index := id / nameBlockSize; len(indexes) == 0 || indexes[len(indexes)-1] != index {
				indexes = append(indexes, index)
			}
		}
		return indexes, nil
	}, func(id int64, test ci.TestID) {
		if ids.contains(id) {
			missingCount--
			visit(id, test)
		}
	})
	if err == nil && missingCount != 0 {
		return newCorruptionError("%d tests have no name", missingCount)
	}
	return err
}

// loadCatalog returns the redacted names of the tests in ids.
func loadCatalog(tx transaction, ids idSet) (*catalog, error) {
	redactor := newCachingRedactor(tx.redactor)
	var names []ci.TestID
	err := scanNamesByID(tx, ids, func(_ int64, test ci.TestID) {
		// A copy does not keep the whole block in memory.
		names = append(names, ci.TestID{Class: redactor.redactText(strings.Clone(test.Class)), Name: tx.redactor.Text(strings.Clone(test.Name))})
	})
	if err != nil {
		return nil, err
	}
	return newCatalog(slices.Collect(ids.all()), names), nil
}

// testLookup is a list of distinct, sanitized test names, and their IDs once those are resolved.
type testLookup struct {
	// ids is parallel to tests, and has unknownID for a test that is not stored.
	tests   []ci.TestID
	ids     []int64
	indexes map[ci.TestID]int
}

func newTestLookup() *testLookup { return &testLookup{indexes: map[ci.TestID]int{}} }

// reset empties the list, and keeps its memory.
func (l *testLookup) reset() {
	clear(l.indexes)
	l.tests, l.ids = l.tests[:0], l.ids[:0]
}

// add returns the index of test in the list.
func (l *testLookup) add(test ci.TestID) int {
	index, isListed := l.indexes[test]
	if !isListed {
		index = len(l.tests)
		l.indexes[test], l.tests, l.ids = index, append(l.tests, test), append(l.ids, unknownID)
	}
	return index
}

// findIDs sets the IDs of the tests that are stored.
func (l *testLookup) findIDs(tx transaction) error {
	if len(l.tests) == 0 {
		return nil
	}
	return scanNames(tx, func() ([]int64, error) { return findNameBlocks(tx, l.tests) }, func(id int64, test ci.TestID) {
		if index, isListed := l.indexes[test]; isListed {
			l.ids[index] = id
		}
	})
}

// assignIDs stores the tests that have no ID, in order, which gives a suite consecutive IDs.
func (l *testLookup) assignIDs(tx transaction) error {
	if !slices.Contains(l.ids, unknownID) {
		return nil
	}
	var lastIndex int64
	if err := tx.queryRow(`SELECT COALESCE(MAX(block), 0) FROM flakesift_test_names`).Scan(&lastIndex); err != nil {
		return err
	}
	var block nameBlock
	if err := block.load(tx, lastIndex); err != nil {
		return err
	}
	for i, test := range l.tests {
		if l.ids[i] != unknownID {
			continue
		}
		if len(block.names) == nameBlockSize {
			if err := block.save(tx); err != nil {
				return err
			}
			block.index, block.names = block.index+1, block.names[:0]
		}
		l.ids[i] = block.getID(len(block.names))
		block.set(l.ids[i], test)
	}
	return block.save(tx)
}

// resolveResults replaces each result's index in the list with its test's ID, and stores the
// new test names. The IDs are valid only in this transaction, because a prune frees IDs.
func (l *testLookup) resolveResults(tx transaction, jobs []jobResults) error {
	if err := l.findIDs(tx); err != nil {
		return err
	}
	if err := l.assignIDs(tx); err != nil {
		return err
	}
	for n := range jobs {
		results := jobs[n].results
		for i, r := range results {
			results[i] = newTestResult(l.ids[r.getID()], r.getCode())
		}
		jobs[n].results = normalizeResults(results)
	}
	return nil
}
