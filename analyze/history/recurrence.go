package history

import (
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// minForkAuthors must show the same result before untrusted forks' runs count for others.
	minForkAuthors = 3
	// maxGap is how many runs in a row may omit a test between two executions that count as adjacent.
	maxGap = 20
	// maxTracedSources bounds the sources whose outcome is looked up.
	maxTracedSources = 20
)

// occurrenceOutcome is what became of an earlier occurrence. Later constants take precedence within one source.
type occurrenceOutcome uint8

const (
	// undetermined includes a PR's failure that its next commit ended, and all but the last failure of a streak.
	undetermined occurrenceOutcome = iota
	// ongoing is the latest execution of a base branch, after another failure.
	ongoing
	// persisted ended a break of a base branch, or failed a change twice in a row.
	persisted
	// isolated was followed by a pass on a base branch, and was not part of a break.
	isolated
	// confirmed passed on a retry, or in another run of the same code.
	confirmed
)

// recurrence summarises the occurrences of a failure outside the job's own change.
type recurrence struct {
	// All counts are of independent sources, except authorCount.
	sourceCount, authorCount int
	byOutcome                [confirmed + 1]int
	// untrustedCount is the sources that were left out because too few authors show the failure.
	untrustedCount int
	// largestRecovered is the most failures of a run in which it occurred and did not persist.
	largestRecovered int
	oldest           *Run
}

func (r *recurrence) countRecoveries() int { return r.byOutcome[confirmed] + r.byOutcome[isolated] }

// computeUnrecoveredRate returns the share of the sources that are not known to have recovered, with a prior of one that did.
func (r *recurrence) computeUnrecoveredRate() float64 {
	return float64(r.sourceCount-r.countRecoveries()) / float64(r.sourceCount+1)
}

// authorSet counts distinct authors. All runs of the base branch count as one.
type authorSet []int32

// baseBranchAuthor is not the number of any name, stored or not.
const baseBranchAuthor = -2

func (s *authorSet) add(run *Run) {
	author := run.authorNumber
	if run.isBaseBranch {
		author = baseBranchAuthor
	}
	// Forks with no known author could all be one person's.
	if !slices.Contains(*s, author) && (author != emptyName || run.IsTrusted) {
		*s = append(*s, author)
	}
}

func (s authorSet) trustsForks() bool { return len(s) >= minForkAuthors }

// summarize summarises occurrences, which are comparable and ordered newest first.
func (v *View) summarize(occurrences []*occurrence) recurrence {
	var r recurrence
	var authors authorSet
	var previous *Series
	for _, o := range occurrences {
		// A series has one author.
		if o.run.Series != previous && v.getRelation(o.run) != ownChange {
			authors.add(o.run)
			previous = o.run.Series
		}
	}
	authorCount := len(authors)
	if author := v.authorNumber; !slices.Contains(authors, author) && author != emptyName && !v.onBaseBranch {
		// The job itself shows the failure too.
		authors = append(authors, author)
	}
	var outcomes [maxTracedSources]occurrenceOutcome
	sources, untrusted := make([]int32, 0, maxTracedSources), []int32{}
	for _, o := range occurrences {
		if len(sources) == maxTracedSources {
			break
		}
		switch source := o.run.sourceNumber; {
		case v.getRelation(o.run) == ownChange:
		case !o.run.IsTrusted && !authors.trustsForks():
			if !slices.Contains(untrusted, source) {
				untrusted = append(untrusted, source)
			}
		default:
			i, outcome := slices.Index(sources, source), v.findOutcome(o)
			if i < 0 {
				i, sources = len(sources), append(sources, source)
			}
			if outcomes[i], r.oldest = max(outcomes[i], outcome), o.run; outcome >= isolated {
				r.largestRecovered = max(r.largestRecovered, o.run.failureCount)
			}
		}
	}
	for _, outcome := range outcomes[:len(sources)] {
		r.byOutcome[outcome]++
	}
	if r.sourceCount, r.untrustedCount = len(sources), len(untrusted); r.sourceCount > 0 {
		r.authorCount = authorCount
	}
	return r
}

// finalOutcome is an occurrence's outcome given next, the test's next execution, which may be nil.
type finalOutcome struct {
	next *Run
	// passedRerun is the next run of the same code, if it passed. Other code may have run in between.
	passedRerun *Run
	outcome     occurrenceOutcome
}

func (v *View) findOutcome(o *occurrence) occurrenceOutcome {
	if o.isRetried {
		return confirmed
	}
	final := &o.final
	o.finalOnce.Do(func() {
		reader := o.test.newReader()
		next := reader.findAdjacent(o.run, 1)
		*final = finalOutcome{next.Run, reader.findPassedRerun(o.run), v.index.computeOutcome(o, &reader, next)}
	})
	// Both runs are in the occurrence's series, so they are comparable if they are visible.
	if final.outcome != persisted && final.passedRerun != nil && v.getRelation(final.passedRerun) != notComparable {
		return confirmed
	}
	if final.next == nil || v.getRelation(final.next) != notComparable {
		return final.outcome
	}
	return v.index.computeOutcome(o, new(o.test.newReader()), Execution{})
}

func (ix *Index) computeOutcome(o *occurrence, reader *resultReader, next Execution) occurrenceOutcome {
	previous := reader.findAdjacent(o.run, -1)
	passedSameCode := func(e Execution) bool { return e.HasPassed() && e.hasSameCode(o.run) }
	isBaseBranch := o.run.isBaseBranch
	switch {
	case next.HasPassed() && isBaseBranch && previous.HasFailed() && reader.findAdjacent(previous.Run, -1).HasFailed():
		// A pass of the same code after an outage does not make the outage a flake.
		return persisted
	case passedSameCode(next), passedSameCode(previous) && !next.HasFailed():
		return confirmed
	case !isBaseBranch && previous.HasFailed():
		return persisted
	case !isBaseBranch && next.Run == nil && ix.repo.mergedPRs[o.run.Job.PR]:
		// The PR was merged with this failure, so no commit of it was the fix.
		return isolated
	case isBaseBranch && next.Run == nil && previous.HasFailed():
		return ongoing
	case isBaseBranch && next.HasPassed() && !previous.HasFailed():
		return isolated
	}
	return undetermined
}

func (r *resultReader) findPassedRerun(run *Run) *Run {
	for _, rerun := range run.getReruns() {
		if result := r.read(rerun.Observation); result == ci.Failed {
			return nil
		} else if result != ci.Absent {
			return rerun
		}
	}
	return nil
}

// getReruns returns the runs of the same code among the next maxSameCodeRuns of its series.
func (r *Run) getReruns() []*Run {
	r.rerunsOnce.Do(func() {
		later := r.Series.Runs[r.Position+1:]
		for _, run := range later[:min(len(later), maxSameCodeRuns)] {
			if run.hasSameCode(r) {
				r.reruns = append(r.reruns, run)
			}
		}
	})
	return r.reruns
}

func (r *Run) hasSameCode(other *Run) bool {
	return r.mayHaveSameCode(&other.runNumbers) && SameCode(&r.Job, &other.Job)
}

// findAdjacent returns the test's nearest execution in run's series, before it
// for a step of -1 and after it for 1. The zero Execution means none.
func (r *resultReader) findAdjacent(run *Run, step int) Execution {
	runs := run.Series.Runs
	for i, gap := run.Position+step, 0; i >= 0 && i < len(runs) && gap < maxGap; i, gap = i+step, gap+1 {
		if result := r.read(runs[i].Observation); result != ci.Absent {
			return Execution{runs[i], result}
		}
	}
	return Execution{}
}

func (r *resultReader) isBetweenPasses(run *Run) bool {
	return r.findAdjacent(run, -1).HasPassed() && r.findAdjacent(run, 1).HasPassed()
}
