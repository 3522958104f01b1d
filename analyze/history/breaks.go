package history

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// A streak of minBreakLength failures is a break, unless the test's other
	// failures make it likely. From certainBreakLength, no rerun is worth the wait.
	minBreakLength, certainBreakLength = 3, 6
	// minExpectedStreaks is how many streaks of a length flakiness alone must be
	// expected to produce before one is attributed to it.
	minExpectedStreaks = 0.1
	// removedTestRuns is how many runs with results must omit a test before it counts as removed.
	removedTestRuns = 10
	// A series is retired when other series have run without it for longer than
	// minRetirementGap, a long weekend, and than retirementGapFactor times its own longest gap.
	minRetirementGap, retirementGapFactor = 4 * 24 * time.Hour, 2
)

// Streak is consecutive failed executions of one test.
type Streak struct {
	// Runs are those in which the test failed, oldest first.
	Runs []*Run
	// LastGood is the pass before the streak and FirstFixed the pass after it. Either may be nil.
	LastGood, FirstFixed *Run
}

// Contains reports whether run is one of the streak's.
func (s *Streak) Contains(run *Run) bool {
	_, found := slices.BinarySearchFunc(s.Runs, run.Order, func(r *Run, order int) int { return cmp.Compare(r.Order, order) })
	return found
}

// FindStreaks returns the streaks of test in runs, oldest first, and how often it passed.
func FindStreaks(test ci.TestID, runs []*Run) (streaks []Streak, passCount int) {
	var lastGood *Run
	isFailing := false
	for e := range Executions(normalizeTestID(test), runs) {
		if e.HasFailed() && !isFailing {
			streaks = append(streaks, Streak{LastGood: lastGood})
		}
		switch {
		case e.HasFailed():
			streaks[len(streaks)-1].Runs = append(streaks[len(streaks)-1].Runs, e.Run)
		case isFailing:
			streaks[len(streaks)-1].FirstFixed = e.Run
		}
		if isFailing = e.HasFailed(); !isFailing {
			lastGood, passCount = e.Run, passCount+1
		}
	}
	return streaks, passCount
}

// Break is a streak on a base branch that flakiness does not account for.
type Break struct {
	Streak
	Series *Series
	// Open is set if no pass has followed, and both the test and its job still run.
	Open bool
}

// Breaks returns the breaks of test in every series, ordered by their first runs.
func (ix *Index) Breaks(test ci.TestID) []*Break {
	var breaks []*Break
	visited := map[*Series]bool{}
	history := ix.getTest(test)
	for _, order := range history.orders {
		if series := ix.runs[order].Series; !visited[series] {
			visited[series], breaks = true, append(breaks, ix.getSeriesBreaks(series, history)...)
		}
	}
	slices.SortFunc(breaks, func(a, b *Break) int { return cmp.Compare(a.Runs[0].Order, b.Runs[0].Order) })
	return breaks
}

// FindBreak returns the break that the failure of test in run belongs to, or nil.
func (ix *Index) FindBreak(run *Run, test ci.TestID) *Break {
	return ix.findBreak(run, ix.getTest(test))
}

func (ix *Index) findBreak(run *Run, test *testHistory) *Break {
	if reader := test.newReader(); !run.isBaseBranch || reader.isInShortStreak(run) {
		return nil
	}
	breaks := ix.getSeriesBreaks(run.Series, test)
	if i := sort.Search(len(breaks), func(i int) bool { return breaks[i].Runs[0].Order > run.Order }); i > 0 && breaks[i-1].Contains(run) {
		return breaks[i-1]
	}
	return nil
}

// isInShortStreak reports whether passes enclose run and fewer than minBreakLength
// failures. That is true of most failures, and is known without reading the whole series.
func (r *resultReader) isInShortStreak(run *Run) bool {
	length := 1
	for _, step := range [...]int{-1, 1} {
		for x := r.findAdjacent(run, step); !x.HasPassed(); x = r.findAdjacent(x.Run, step) {
			if length++; x.Run == nil || length == minBreakLength {
				return false
			}
		}
	}
	return true
}

func (ix *Index) getSeriesBreaks(series *Series, test *testHistory) []*Break {
	if !series.IsBaseBranch || len(test.occurrences) < minBreakLength {
		return nil
	}
	if cached, found := test.breaks.Load(series); found {
		return cached.([]*Break)
	}
	var breaks []*Break
	streaks, passCount := FindStreaks(test.id, series.Runs)
	for _, streak := range streaks {
		if isBreak(streak, len(streaks)-1, passCount) {
			isOpen := streak.FirstFixed == nil && ix.IsCurrent(streak.Runs[len(streak.Runs)-1])
			breaks = append(breaks, &Break{streak, series, isOpen})
		}
	}
	cached, _ := test.breaks.LoadOrStore(series, breaks)
	return cached.([]*Break)
}

func isBreak(streak Streak, otherStreakCount, passCount int) bool {
	length := len(streak.Runs)
	switch {
	case length < minBreakLength:
		return false
	case length >= certainBreakLength, streak.FirstFixed == nil:
		return true
	}
	rate := float64(otherStreakCount) / float64(passCount+otherStreakCount)
	return float64(passCount)*math.Pow(rate, float64(length)) < minExpectedStreaks
}

// IsCurrent reports whether last, a test's latest execution in its series, still
// describes the test: its job has not been retired, nor gone on without the test.
func (ix *Index) IsCurrent(last *Run) bool {
	runs, laterCount := last.Series.Runs, 0
	for _, run := range runs[last.Position+1:] {
		if run.Job.Conclusion == ci.Success || slices.Contains(run.Outcomes, ci.Passed) {
			if laterCount++; laterCount == removedTestRuns {
				return false
			}
		}
	}
	idle := ix.runs[len(ix.runs)-1].Job.Started.Sub(runs[len(runs)-1].Job.Started)
	if idle <= minRetirementGap {
		return true
	}
	for i := 1; i < len(runs); i++ {
		if idle <= retirementGapFactor*runs[i].Job.Started.Sub(runs[i-1].Job.Started) {
			return true
		}
	}
	return false
}
