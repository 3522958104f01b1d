package rules

import (
	"slices"
	"sync"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Index finds, in raw text, the offsets at which any of many selectors may match.
// It is safe for concurrent use.
type Index struct {
	filter *pattern.Filter
	// entriesByLiteral lists the entries that each literal belongs to.
	entriesByLiteral [][]int
	// Always lists the entries with no literal, which may match anywhere.
	Always []int
	// dependencies has an entry for each selector.
	dependencies []func() Dependency
}

// NewIndex has an entry for each selector, and after those one for each set of markers.
func NewIndex(selectors []*Selector, markers ...[]pattern.Literal) *Index {
	entries := make([][]pattern.Literal, len(selectors))
	runInParallel(len(selectors), func(i int) { entries[i] = selectors[i].Literals() })
	var (
		index          Index
		literals       []pattern.Literal
		indexByLiteral = map[pattern.Literal]int{}
	)
	for entry, set := range append(entries, markers...) {
		if set == nil {
			index.Always = append(index.Always, entry)
		}
		for _, l := range set {
			id, ok := indexByLiteral[l]
			if !ok {
				id, indexByLiteral[l] = len(literals), len(literals)
				literals, index.entriesByLiteral = append(literals, l), append(index.entriesByLiteral, nil)
			}
			index.entriesByLiteral[id] = slices.Compact(append(index.entriesByLiteral[id], entry))
		}
	}
	for _, selector := range selectors {
		index.dependencies = append(index.dependencies, sync.OnceValue(selector.findDependency))
	}
	index.filter = pattern.NewFilter(literals)
	return &index
}

// Scan returns the occurrences of all literals in buf, in order. It reuses the memory of hits.
func (ix *Index) Scan(buf []byte, hits []pattern.Hit) []pattern.Hit { return ix.filter.Scan(buf, hits) }

// Candidates returns the entries that have one of the hits or have no
// literal, sorted and distinct. It reuses the memory of entries.
func (ix *Index) Candidates(hits []pattern.Hit, entries []int) []int {
	entries = append(entries[:0], ix.Always...)
	for _, hit := range hits {
		entries = append(entries, ix.entriesByLiteral[hit.Literal]...)
	}
	if len(ix.Always) == 0 && len(hits) == 1 {
		return entries
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// GetEntries returns the entries that a hit's literal belongs to, in ascending order.
func (ix *Index) GetEntries(hit pattern.Hit) []int { return ix.entriesByLiteral[hit.Literal] }

// GetDependency returns how much of a log entry the selector with this index needs.
func (ix *Index) GetDependency(entry int) Dependency { return ix.dependencies[entry]() }
