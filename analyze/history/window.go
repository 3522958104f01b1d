package history

import (
	"iter"
	"slices"
)

// runWindow is the comparable earlier runs of a view's job, as sets. A run's index in
// them is its age less firstAge, so that all views of the job can share a test's resultWords.
type runWindow struct {
	// jobRuns is all stored runs of the job, oldest first.
	jobRuns []*Run
	// firstAge is a multiple of wordBits.
	firstAge int
	// all is the union of base, otherChanges and own. The other sets are subsets of it.
	all, base, otherChanges, own RunSet
	// large has the runs with at least largeRunFailures.
	sameCode, untrusted, withFailures, large RunSet

	// latestOfChanges is the result of the last call of selectLatestOfChanges, and changes its argument.
	changes, latestOfChanges RunSet
}

func (v *View) findEarlierRuns() *runWindow {
	w := &runWindow{jobRuns: v.index.byJob[v.key.Job]}
	candidates := v.sliceLookback(w.jobRuns)
	if len(candidates) == 0 {
		return w
	}
	w.firstAge = candidates[len(candidates)-1].age / wordBits * wordBits
	sets := []*RunSet{&w.all, &w.base, &w.otherChanges, &w.own, &w.sameCode, &w.untrusted, &w.withFailures, &w.large}
	allocateSets(new([]uint64), w.getIndex(candidates[0])/wordBits+1, sets...)
	byRelation := [...]RunSet{baseBranch: w.base, otherChange: w.otherChanges, ownChange: w.own}
	var counts [len(byRelation)]int
	wordCount := 0
	for _, run := range slices.Backward(candidates) {
		// Once the base branch's share is full, older runs of changes add little.
		if counts[baseBranch] == maxRuns {
			break
		}
		if kind := v.getRelation(run); kind != notComparable && counts[kind] < maxRuns {
			index := w.getIndex(run)
			counts[kind], wordCount = counts[kind]+1, index/wordBits+1
			byRelation[kind].Add(index)
			w.addRun(run, index)
		}
	}
	for _, set := range sets {
		*set = (*set)[:wordCount]
	}
	for _, run := range v.earlierSameCode {
		if w.contains(w.all, run) {
			w.sameCode.Add(w.getIndex(run))
		}
	}
	return w
}

// allocateSets makes each of sets an empty set of wordCount words, in an array that it keeps in *buffer.
func allocateSets(buffer *[]uint64, wordCount int, sets ...*RunSet) {
	words := reuse(buffer, len(sets)*wordCount)[:len(sets)*wordCount]
	clear(words)
	for i, set := range sets {
		*set = words[i*wordCount : (i+1)*wordCount]
	}
}

func (w *runWindow) addRun(run *Run, index int) {
	w.all.Add(index)
	if !run.IsTrusted {
		w.untrusted.Add(index)
	}
	if run.failureCount > 0 {
		w.withFailures.Add(index)
	}
	if run.failureCount >= largeRunFailures {
		w.large.Add(index)
	}
}

func (w *runWindow) getIndex(run *Run) int { return run.age - w.firstAge }
func (w *runWindow) getRun(index int) *Run { return w.jobRuns[len(w.jobRuns)-1-w.firstAge-index] }

// contains reports whether run, which must be one of the job's, is in set.
func (w *runWindow) contains(set RunSet, run *Run) bool {
	index := w.getIndex(run)
	return index >= 0 && index < len(set)*wordBits && set.Contains(index)
}

// listRuns yields the runs, newest first.
func (w *runWindow) listRuns() iter.Seq[*Run] {
	return func(yield func(*Run) bool) {
		for index := range newRunList(w.all).list(w.all) {
			if !yield(w.getRun(index)) {
				return
			}
		}
	}
}

// selectLatestOfChanges returns the latest of each series' runs in changes. The result
// is valid until the next call. Most tests ran in the same runs, so they share one.
func (w *runWindow) selectLatestOfChanges(changes RunSet) RunSet {
	if slices.Equal(changes, w.changes) {
		return w.latestOfChanges
	}
	w.changes, w.latestOfChanges = slices.Clone(changes), make(RunSet, len(changes))
	for index := range newRunList(changes).list(changes) {
		if !w.containsLaterRun(changes, w.getRun(index)) {
			w.latestOfChanges.Add(index)
		}
	}
	return w.latestOfChanges
}

// containsLaterRun reports whether set has a run of run's series that started after it.
func (w *runWindow) containsLaterRun(set RunSet, run *Run) bool {
	for _, later := range run.Series.Runs[run.Position+1:] {
		if isInSet := w.contains(set, later); isInSet || later.age < w.firstAge {
			return isInSet
		}
	}
	return false
}
