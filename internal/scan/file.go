package scan

import (
	"cmp"
	"hash/fnv"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/rules"
)

// fileScan is what one file holds.
type fileScan struct {
	name      string
	seed      uint64
	source    *sourceScan
	manifest  *ci.Job
	report    *results.Report
	inventory kube.Inventory
	problems  []ci.Problem

	// mu guards what the scans of a log's chunks share.
	mu sync.Mutex
	// matchCounts holds the number of matching records, by rule index.
	matchCounts map[int]int
	milestones  map[milestone]*ci.Window
	// droppedVeto is set if a limit dropped a record that could prevent a flake verdict.
	droppedVeto atomic.Bool
}

func newFileScan(name string, source *sourceScan) *fileScan {
	// The base name is the same however the job is packed.
	hash := fnv.New64a()
	hash.Write([]byte(path.Base(name)))
	return &fileScan{name: name, seed: hash.Sum64(), source: source}
}

// milestone is a state that an object was seen in, by a clock.
type milestone struct {
	state             rules.State
	namespace, object string
	clock             ci.Clock
}

// maxMilestones is far above the number of objects that one file of a job names.
const maxMilestones = 100_000

// addProblem records an error, if there is one.
func (f *fileScan) addProblem(err error, lost bool) {
	if err != nil {
		f.problems = append(f.problems, ci.Problem{File: cmp.Or(f.name, "the artifact"), Message: err.Error(), Lost: lost})
	}
}

func (f *fileScan) addMatches(ruleIndex, count int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.matchCounts == nil {
		f.matchCounts = map[int]int{}
	}
	f.matchCounts[ruleIndex] += count
}

func (f *fileScan) addMilestone(state rules.State, rec *ci.Record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.milestones == nil {
		f.milestones = map[milestone]*ci.Window{}
	}
	key := milestone{state, rec.Namespace, rec.Object, rec.Clock}
	window := f.milestones[key]
	switch {
	case window == nil && len(f.milestones) >= maxMilestones:
		f.droppedVeto.Store(true)
		return
	case window == nil:
		// The names may share the memory of a chunk.
		key.namespace, key.object, window = strings.Clone(key.namespace), strings.Clone(key.object), new(ci.Window)
		f.milestones[key] = window
	}
	*window = window.Including(cmp.Or(rec.First, rec.Time))
}

// hashPosition returns a uniform, reproducible hash of a position in the file. It
// runs for each match, so it is a multiplicative mix and not hash/fnv.
func (f *fileScan) hashPosition(chunkLine, offset int) uint64 {
	x := (f.seed + uint64(chunkLine)<<24 + uint64(offset)) * 0x9E3779B97F4A7C15
	x = (x ^ x>>32) * 0xD6E8FEB86659FD93
	return x ^ x>>32
}
