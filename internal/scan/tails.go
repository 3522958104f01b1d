package scan

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/flakesift/flakesift/internal/results/joblog"
)

// A job's own failure is searched for in the ends of its highest-ranked logs.
const (
	maxTailsPerDirectory = 6
	maxTails             = 64
)

// tails keeps the ends of the highest-ranked job logs, in order of rank.
type tails struct {
	mu   sync.Mutex
	kept []*joblog.Tail
}

// offer keeps a log's last two chunks if it ranks high enough.
func (t *tails) offer(name string, rank int, last *chunk) {
	t.mu.Lock()
	defer t.mu.Unlock()
	tail := &joblog.Tail{File: name, Rank: rank}
	index, _ := slices.BinarySearchFunc(t.kept, tail, func(a, b *joblog.Tail) int {
		return cmp.Or(b.Rank-a.Rank, strings.Compare(a.File, b.File))
	})
	countInDirectory := 0
	t.kept = slices.DeleteFunc(slices.Insert(t.kept, index, tail), func(other *joblog.Tail) bool {
		if path.Dir(other.File) != path.Dir(name) {
			return false
		}
		countInDirectory++
		return countInDirectory > maxTailsPerDirectory
	})
	t.kept = t.kept[:min(len(t.kept), maxTails)]
	if !slices.Contains(t.kept, tail) {
		return
	}
	tail.FirstLine, tail.Lines = last.firstLine, slices.Clone(last.lines)
	if before := last.previous; before != nil {
		tail.FirstLine, tail.Lines = before.firstLine, slices.Concat(before.lines, last.lines)
	}
}
