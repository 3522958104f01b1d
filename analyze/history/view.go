package history

import (
	"slices"
	"sort"
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// maxRuns bounds the base branch's runs, and separately all other runs, that
	// a view reads, so that a busier repository takes no longer.
	maxRuns = 200
	// maxSameCodeRuns bounds, in each direction, the runs of a commit that a schedule has tested for months.
	maxSameCodeRuns = 25
	// A finding is routine if more than one, and a fifth, of the last 50 green runs show it.
	routineRuns, routineDivisor = 50, 5
)

// View is the history of one job. It is not safe for concurrent use.
type View struct {
	index *Index
	job   *ci.Observation
	key   seriesKey
	// onBaseBranch is false for a job that names no branch, which may hold any change.
	onBaseBranch bool
	// hidesConcurrentRuns hides the runs that ended after the job did.
	hidesConcurrentRuns bool
	// stored is the job's own row, if the view was made for one.
	stored *Run

	// runNumbers are -1 where no stored run has the job's fact. sourceNumber stands for key.Change.
	runNumbers
	// The runs with an Order in [firstOrder, endOrder) started within the look-back.
	firstOrder, endOrder int
	// relations caches the relations of the latest of those runs, newest first.
	relations []relation

	texts  map[string]*failureText // by excerpt
	window func() *runWindow
	// reruns are the later runs of the same code, oldest first.
	reruns []*Run
	// earlierSameCode holds the earlier runs of the same code.
	earlierSameCode   []*Run
	diff              func() diff
	groups            func() *failureGroups
	sample            func() []*Run
	hasSearchedSample bool
}

// relation is how an earlier run relates to the job that is being classified.
type relation uint8

const (
	notComputed relation = iota
	notComparable
	baseBranch
	otherChange
	ownChange
)

// NewView returns the history of job: the runs that started before it, and later runs of the same code.
func (ix *Index) NewView(job *ci.Observation) *View { return ix.newView(job, nil) }

// NewReplayView returns the history of a stored run as it was when that run ended.
func (ix *Index) NewReplayView(run *Run) *View { return ix.newView(run.Observation, run) }

func (ix *Index) newView(job *ci.Observation, stored *Run) *View {
	v := &View{index: ix, job: job, texts: map[string]*failureText{}, key: ix.getSeriesKey(&job.Job, len(ix.runs)), stored: stored, hidesConcurrentRuns: stored != nil}
	if stored != nil {
		v.key = stored.Series.seriesKey
	}
	if v.jobNumber = -1; len(ix.byJob[v.key.Job]) > 0 {
		v.jobNumber = ix.byJob[v.key.Job][0].jobNumber
	}
	v.sourceNumber = ix.sources.find(v.key.Change)
	v.setNames(ix, &v.key, &job.Job, ix.names.find)
	end := job.Job.Started
	v.firstOrder = sort.Search(len(ix.runs), func(i int) bool { return !ix.runs[i].Job.Started.Before(end.Add(-Lookback)) })
	v.endOrder = sort.Search(len(ix.runs), func(i int) bool { return ix.runs[i].Job.Started.After(end) })
	v.relations = make([]relation, min(v.endOrder-v.firstOrder, maxSampledRuns))
	v.onBaseBranch = v.key.IsBaseBranch && job.Job.Branch != ""
	v.window, v.groups, v.sample = sync.OnceValue(v.findEarlierRuns), sync.OnceValue(v.groupFailures), sync.OnceValue(v.sampleRuns)
	v.diff = sync.OnceValue(func() diff { return newDiff(job.Job.Changed) })
	if series := ix.bySeriesKey[v.key]; series != nil {
		at := sort.Search(len(series.Runs), func(i int) bool { return series.Runs[i].Job.Started.After(job.Job.Started) })
		for _, run := range series.Runs[max(0, at-maxSameCodeRuns):min(len(series.Runs), at+maxSameCodeRuns)] {
			switch {
			case !v.hasSameCode(run) || v.isSelf(run):
			case v.isVisible(run):
				v.earlierSameCode = append(v.earlierSameCode, run)
			default:
				v.reruns = append(v.reruns, run)
			}
		}
	}
	return v
}

// sliceLookback returns the latest maxSampledRuns of the runs that started within the look-back. Both lists are oldest first.
func (v *View) sliceLookback(runs []*Run) []*Run {
	start := sort.Search(len(runs), func(i int) bool { return runs[i].Order >= v.firstOrder })
	end := sort.Search(len(runs), func(i int) bool { return runs[i].Order >= v.endOrder })
	return runs[max(start, end-maxSampledRuns):end]
}

// getFailure returns the text and the test of the job's failure at index.
func (v *View) getFailure(index int) (*failureText, *testHistory) {
	if v.stored != nil {
		o := v.stored.occurrences[index]
		return o.failureText, o.test
	}
	failure := &v.job.Failures[index]
	return v.getText(failure.Excerpt), v.index.getTest(failure.Test)
}

// hasSameCode reports whether run is known to have tested the job's code.
func (v *View) hasSameCode(run *Run) bool {
	return v.mayHaveSameCode(&run.runNumbers) && SameCode(&run.Job, &v.job.Job)
}

// getRelation classifies a run of any job. A run outside the look-back is not comparable.
func (v *View) getRelation(run *Run) relation {
	i := v.endOrder - 1 - run.Order
	if i < 0 || i >= len(v.relations) {
		return v.computeRelation(run)
	}
	if v.relations[i] == notComputed {
		v.relations[i] = v.computeRelation(run)
	}
	return v.relations[i]
}

func (v *View) computeRelation(run *Run) relation {
	switch {
	case run.Order < v.firstOrder || run.repoNumber != v.repoNumber || !v.isVisible(run) || run.Order >= v.endOrder:
		return notComparable
	case run.isBaseBranch && run.baseBranchNumber != v.baseBranchNumber:
		return notComparable
	case run.isBaseBranch && v.key.IsBaseBranch && !v.onBaseBranch && v.hasSameCode(run):
		return ownChange
	case run.isBaseBranch:
		return baseBranch
	case run.sourceNumber == v.sourceNumber, !v.key.IsBaseBranch && run.commitNumber != emptyName && run.commitNumber == v.commitNumber && !run.Job.Event.IsIndirect():
		return ownChange
	case !run.isPROrBranch, run.baseBranchNumber != v.baseBranchNumber:
		// A run that a comment started may have tested any code.
		return notComparable
	}
	return otherChange
}

// getBaseBranch returns the branch that the series is on, or that its change is to be merged into.
func (key *seriesKey) getBaseBranch(ix *Index) string {
	if key.Change.Branch != "" {
		return ix.repo.defaultBranch
	}
	return key.Branch
}

// isVisible reports whether run is another job that precedes this one.
func (v *View) isVisible(run *Run) bool {
	job := &v.job.Job
	if job.Run != "" && run.runIDNumber == v.runIDNumber && run.jobNumber == v.jobNumber {
		return max(run.Job.Attempt, 1) < max(job.Attempt, 1)
	}
	return !v.isSelf(run) && run.Order < v.endOrder && (!v.hidesConcurrentRuns || job.Finished.IsZero() || !run.finished.After(job.Finished))
}

// isSelf reports whether run is the stored copy of the job.
func (v *View) isSelf(run *Run) bool {
	if run.runIDNumber != v.runIDNumber || run.jobNumber != v.jobNumber {
		return false
	}
	job, other := &v.job.Job, &run.Job
	return max(job.Attempt, 1) == max(other.Attempt, 1) && (job.Run != "" || job.Commit == other.Commit && job.Started.Equal(other.Started))
}

// IsRoutine reports whether green runs of this job commonly show the rule's finding too.
func (v *View) IsRoutine(ruleID string) bool {
	greenCount, findingCount := 0, 0
	for run := range v.window().listRuns() {
		if run.Job.Conclusion != ci.Success {
			continue
		}
		if slices.ContainsFunc(run.Findings, func(f ci.ObservedFinding) bool { return f.Rule == ruleID }) {
			findingCount++
		}
		if greenCount++; greenCount == routineRuns {
			break
		}
	}
	return findingCount > 1 && findingCount*routineDivisor >= greenCount
}

// minRunsWithoutTest runs that executed other tests, but not this one, show that a test is new.
const minRunsWithoutTest = 3

// IsNewTest reports whether only the job's own change has test: neither the
// base branch nor another change lists it, not even as skipped.
func (v *View) IsNewTest(test ci.TestID) bool {
	if v.onBaseBranch || test.Name == "" {
		return false
	}
	runCount, reader := 0, resultReader{test: test}
	for run := range v.window().listRuns() {
		if v.getRelation(run) == ownChange {
			continue
		}
		if reader.read(run.Observation) != ci.Absent || reader.isListed(run.Observation) {
			return false
		}
		if run.Job.Conclusion == ci.Success || slices.Contains(run.Outcomes, ci.Passed) {
			runCount++
		}
	}
	return runCount >= minRunsWithoutTest
}
