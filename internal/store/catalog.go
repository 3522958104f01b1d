package store

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// nameCost is the memory that a test takes in a list of tests, in bytes. An outcome takes 1.
	nameCost = 32
	// maxDenseOutcomes is the size of a runs-by-tests matrix that is faster to fill than to partition.
	maxDenseOutcomes = 8 << 20
)

// catalog maps some test IDs to their names.
type catalog struct {
	// ids is sorted, and ranks has the index in names of each one's name.
	ids   []int64
	ranks []int32
	// spanEnds has, for each index in ids, the index at which the ranks stop being consecutive.
	spanEnds []int
	// names is sorted and distinct. Redaction can give several IDs one name.
	names []ci.TestID
}

// newCatalog takes sorted IDs and their names.
func newCatalog(ids []int64, names []ci.TestID) *catalog {
	order := make([]int32, len(ids))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return names[a].Compare(names[b]) })
	c := &catalog{ids: ids, ranks: make([]int32, len(ids)), names: make([]ci.TestID, 0, len(ids))}
	for _, i := range order {
		if len(c.names) == 0 || c.names[len(c.names)-1] != names[i] {
			c.names = append(c.names, names[i])
		}
		c.ranks[i] = int32(len(c.names) - 1)
	}
	c.spanEnds = make([]int, len(ids))
	for i := range slices.Backward(ids) {
		if c.spanEnds[i] = i + 1; i+1 < len(ids) && c.ranks[i+1] == c.ranks[i]+1 {
			c.spanEnds[i] = c.spanEnds[i+1]
		}
	}
	return c
}

// findRanks yields the ranks of the tests that are in the catalog, in spans of consecutive
// ranks with one outcome. A suite is stored in the order of its names, so most spans are long.
func (c *catalog) findRanks(outcomes packedOutcomes) iter.Seq2[[]int32, outcomeCode] {
	return func(yield func([]int32, outcomeCode) bool) {
		start := 0
		for r := range outcomes.ranges() {
			start += countBelow(c.ids[start:], r.start)
			for end := start + countBelow(c.ids[start:], r.end); start < end; {
				spanEnd := min(c.spanEnds[start], end)
				if !yield(c.ranks[start:spanEnd], r.code) {
					return
				}
				start = spanEnd
			}
		}
	}
}

// countBelow counts the sorted, distinct ids that are less than limit.
func countBelow(ids []int64, limit int64) int {
	if len(ids) == 0 || ids[0] >= limit {
		return 0
	}
	count, _ := slices.BinarySearch(ids[:min(int64(len(ids)), limit-ids[0])], limit)
	return count
}

// buildObservations returns the rows' observations, oldest first, with the
// outcomes of the catalog's tests. It sorts rows.
func (c *catalog) buildObservations(rows []*observationRow) []*ci.Observation {
	slices.SortFunc(rows, func(a, b *observationRow) int {
		if order := a.Job.Started.Compare(b.Job.Started); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Job.Repo, b.Job.Repo), strings.Compare(a.Job.Run, b.Job.Run), cmp.Compare(a.Job.Attempt, b.Job.Attempt),
			strings.Compare(a.Job.Name, b.Job.Name), strings.Compare(a.Job.Workflow, b.Job.Workflow), strings.Compare(a.contentKey, b.contentKey))
	})
	list := newSharedTestList(c)
	if len(rows)*len(c.names) <= maxDenseOutcomes {
		list.rows = rows
		for rank := range c.names {
			list.ranks = append(list.ranks, int32(rank))
		}
		list.flush()
	} else {
		type jobKey struct{ repo, workflow, name string }
		byJob := map[jobKey][]*observationRow{}
		for _, row := range rows {
			key := jobKey{row.Job.Repo, row.Job.Workflow, row.Job.Name}
			byJob[key] = append(byJob[key], row)
		}
		for _, jobRows := range byJob {
			for _, row := range jobRows {
				list.add(row)
			}
			list.flush()
		}
	}
	observations := make([]*ci.Observation, len(rows))
	for i, row := range rows {
		observations[i] = &row.Observation
	}
	return observations
}

// sharedTestList gives consecutive rows one list of tests, for as long as
// sharing it saves memory. Tests are added and removed, so rows differ.
type sharedTestList struct {
	catalog *catalog
	// ranks lists the catalog's names that are in the list. By rank, isListed is 1 for those, and flush sets their positions.
	ranks, positions []int32
	isListed         []byte
	rows             []*observationRow
}

func newSharedTestList(c *catalog) *sharedTestList {
	return &sharedTestList{catalog: c, positions: make([]int32, len(c.names)), isListed: make([]byte, len(c.names))}
}

func (l *sharedTestList) add(row *observationRow) {
	testCount, newCount := 0, 0
	for ranks := range l.catalog.findRanks(row.outcomes) {
		testCount += len(ranks)
		newCount += bytes.Count(l.isListed[ranks[0]:][:len(ranks)], []byte{0})
	}
	if testCount == 0 {
		return
	}
	if newCount > 0 {
		// Start a new list if this row would increase the memory per row.
		size, rowCount := len(l.ranks), len(l.rows)
		if (size+newCount)*(nameCost+rowCount+1)*rowCount > size*(nameCost+rowCount)*(rowCount+1) {
			l.flush()
		}
		for ranks := range l.catalog.findRanks(row.outcomes) {
			for _, rank := range ranks {
				if l.isListed[rank] == 0 {
					l.isListed[rank], l.ranks = 1, append(l.ranks, rank)
				}
			}
		}
	}
	l.rows = append(l.rows, row)
}

// flush sets the rows' Tests and Outcomes, and empties the list.
func (l *sharedTestList) flush() {
	slices.Sort(l.ranks)
	tests := make([]ci.TestID, len(l.ranks))
	for position, rank := range l.ranks {
		tests[position], l.positions[rank] = l.catalog.names[rank], int32(position)
	}
	for _, row := range l.rows {
		outcomes := make([]ci.Outcome, len(tests))
		for ranks, code := range l.catalog.findRanks(row.outcomes) {
			l.catalog.setOutcomes(outcomes[l.positions[ranks[0]]:][:len(ranks)], code)
		}
		row.Tests, row.Outcomes = tests, outcomes
	}
	for _, rank := range l.ranks {
		l.isListed[rank] = 0
	}
	l.ranks, l.rows = l.ranks[:0], nil
}

// setOutcomes keeps the more severe outcome where several IDs have one name.
func (c *catalog) setOutcomes(outcomes []ci.Outcome, code outcomeCode) {
	if len(c.names) == len(c.ids) {
		outcomes[0] = outcomeByCode[code]
		for count := 1; count < len(outcomes); count *= 2 {
			copy(outcomes[count:], outcomes[:count])
		}
		return
	}
	for i, outcome := range outcomes {
		if outcome == ci.Absent || encodeOutcome(outcome) < code {
			outcomes[i] = outcomeByCode[code]
		}
	}
}
