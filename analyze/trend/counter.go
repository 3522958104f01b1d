package trend

import (
	"cmp"
	"slices"
)

// counter counts items, and keeps the order in which they were first added.
type counter[T comparable] struct {
	counts map[T]int
	items  []T
}

func (c *counter[T]) add(item T) {
	if c.counts == nil {
		c.counts = map[T]int{}
	}
	if c.counts[item]++; c.counts[item] == 1 {
		c.items = append(c.items, item)
	}
}

// sortByCount returns every item, the most frequent first. It never returns nil.
func (c *counter[T]) sortByCount() []T {
	items := append([]T{}, c.items...)
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(c.counts[b], c.counts[a]) })
	return items
}

// getMostFrequent returns the zero value if the counter is empty.
func (c *counter[T]) getMostFrequent() (item T) {
	if len(c.items) == 0 {
		return item
	}
	return slices.MaxFunc(c.items, func(a, b T) int { return cmp.Compare(c.counts[a], c.counts[b]) })
}

func takeFirst[T any](items []T, count int) []T { return items[:min(len(items), count)] }

// compareTrueFirst orders true before false.
func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
