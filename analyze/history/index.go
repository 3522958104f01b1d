package history

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// Lookback is how far before a job's start history counts. A flake that has
// been absent for longer was probably fixed.
const Lookback = 30 * 24 * time.Hour

// Index holds stored jobs, arranged for look-up. It is safe for concurrent use.
type Index struct {
	// Parameters is the model that assesses failures. If nil, it is DefaultParameters().
	Parameters *Parameters

	repo repository
	// Every list is ordered oldest first.
	runs        []*Run
	series      []*Series
	byJob       map[JobKey][]*Run
	byTest      map[ci.TestID]*testHistory
	bySeriesKey map[seriesKey]*Series
	marks       map[ci.TestID][]mark
	texts       map[string]*failureText // by excerpt

	// names numbers the repositories, branches, commits, run IDs and authors.
	names        numbering[string]
	sources      numbering[Source]
	fingerprints fingerprintTable
}

// Run is a stored job.
type Run struct {
	*ci.Observation
	// Order is the run's index in Index.Runs, and Position its index in Series.Runs.
	Order, Position int
	Series          *Series
	// IsTrusted is false for a fork's run, whose results anyone can forge,
	// unless its PR was merged or its author has write access.
	IsTrusted bool

	// The next fields repeat facts of Job and Series, so that loops over runs read adjacent memory.
	isBaseBranch, isPROrBranch bool
	runNumbers
	finished time.Time

	// age is the number of later runs of its job.
	age int
	// failureCount counts the failures that did not pass on a retry, and sample has at most maxSampledPerRun of those.
	failureCount int
	sample       []sampledFailure
	// occurrences is parallel to Failures.
	occurrences []*occurrence
	// reruns caches the result of getReruns.
	rerunsOnce sync.Once
	reruns     []*Run
}

// GetJobNumber returns a number that two runs share if and only if their Series.Job is equal.
func (r *Run) GetJobNumber() int { return r.jobNumber }

// GetFingerprint is Index.Fingerprint for the excerpt of Failures[index].
func (r *Run) GetFingerprint(index int) *fingerprint.Fingerprint {
	return r.occurrences[index].getFingerprint()
}

// Series is the runs of one job on one base branch or on one unmerged change, oldest first.
type Series struct {
	seriesKey
	Runs []*Run
}

type seriesKey struct {
	Job JobKey
	// Branch is the branch that ran, or the target of a PR.
	Branch       string
	IsBaseBranch bool
	// Change is zero on a base branch.
	Change Source
}

// Source identifies independent evidence: one PR or one feature branch, however
// many runs it has, or one run of anything else.
type Source struct {
	PR     int
	Branch string
	Run    string
	// order tells apart runs that have no ID.
	order int
}

// Source returns the independent source that the run belongs to.
func (r *Run) Source() Source {
	switch {
	case !r.Series.IsBaseBranch:
		return r.Series.Change
	case r.Job.Run == "":
		return Source{order: r.Order + 1}
	}
	return Source{Run: r.Job.Run}
}

type mark struct {
	ci.Mark
	*failureText
}

// NewIndex indexes past, which may be nil. The current jobs are those that will
// be classified without being stored: they only add facts, such as the branch
// that a PR targets. Fingerprints are computed on first use.
func NewIndex(past *ci.Past, current ...*ci.Job) *Index {
	past = cmp.Or(past, &ci.Past{})
	observations := slices.Clone(past.Observations)
	slices.SortStableFunc(observations, func(a, b *ci.Observation) int {
		return cmp.Or(a.Job.Started.Compare(b.Job.Started), cmp.Compare(a.Job.Attempt, b.Job.Attempt))
	})
	jobs := make([]*ci.Job, 0, len(observations)+len(current))
	for _, o := range observations {
		jobs = append(jobs, &o.Job)
	}
	ix := &Index{
		repo: newRepository(append(jobs, current...)), byJob: map[JobKey][]*Run{}, byTest: map[ci.TestID]*testHistory{},
		bySeriesKey: map[seriesKey]*Series{}, marks: map[ci.TestID][]mark{}, texts: map[string]*failureText{},
	}
	ix.names, ix.sources = numbering[string]{"": emptyName}, numbering[Source]{}
	runs := make([]Run, len(observations))
	for i, o := range observations {
		ix.addRun(&runs[i], o)
	}
	for _, jobRuns := range ix.byJob {
		for i, run := range jobRuns {
			run.age = len(jobRuns) - 1 - i
		}
	}
	ix.addOccurrences()
	for _, m := range past.Marks {
		test := normalizeTestID(m.Test)
		ix.marks[test] = append(ix.marks[test], mark{m, ix.internText(m.Excerpt)})
	}
	return ix
}

func (ix *Index) addRun(run *Run, o *ci.Observation) {
	job := &o.Job
	key := ix.getSeriesKey(job, len(ix.runs))
	series := ix.bySeriesKey[key]
	if series == nil {
		series = &Series{seriesKey: key}
		ix.bySeriesKey[key], ix.series = series, append(ix.series, series)
	}
	*run = Run{Observation: o, Order: len(ix.runs), Position: len(series.Runs), Series: series,
		isBaseBranch: key.IsBaseBranch, isPROrBranch: key.Change.PR != 0 || key.Change.Branch != "", finished: job.Finished,
		IsTrusted: !job.Fork || job.AuthorHasWriteAccess || ix.repo.mergedPRs[job.PR]}
	ix.runs, series.Runs, ix.byJob[key.Job] = append(ix.runs, run), append(series.Runs, run), append(ix.byJob[key.Job], run)
	run.jobNumber, run.sourceNumber = ix.byJob[key.Job][0].Order, ix.sources.add(run.Source())
	run.setNames(ix, &key, job, ix.names.add)
}

// addOccurrences stores each test's occurrences in one block of memory, since they are read together.
func (ix *Index) addOccurrences() {
	var tests []*testHistory // of each failure
	for _, run := range ix.runs {
		for i := range run.Failures {
			test := ix.getTest(run.Failures[i].Test)
			if len(test.orders) == 0 {
				ix.byTest[test.id] = test
			}
			tests, test.orders = append(tests, test), append(test.orders, run.Order)
		}
	}
	occurrences := make([]*occurrence, len(tests))
	for _, run := range ix.runs {
		count := len(run.Failures)
		for i, test := range tests[:count] {
			failure := &run.Failures[i]
			test.occurrences = append(slices.Grow(test.occurrences, len(test.orders)-len(test.occurrences)),
				occurrence{run: run, test: test, ObservedFailure: failure, failureText: ix.internText(failure.Excerpt), isRetried: failure.Retried})
			test.hasSeveralJobs = test.hasSeveralJobs || run.jobNumber != ix.runs[test.orders[0]].jobNumber
			occurrences[i] = &test.occurrences[len(test.occurrences)-1]
		}
		run.occurrences, occurrences, tests = occurrences[:count], occurrences[count:], tests[count:]
		run.sampleFailures()
	}
}

func (ix *Index) getSeriesKey(job *ci.Job, order int) seriesKey {
	key := seriesKey{Job: ix.JobKey(job), Branch: cmp.Or(job.Branch, ix.repo.defaultBranch), IsBaseBranch: ix.IsBaseBranch(job)}
	switch {
	case key.IsBaseBranch:
	case job.PR != 0:
		key.Change.PR = job.PR
	case isBranchRun(job):
		key.Change.Branch = job.Branch
	case job.Run != "":
		key.Change.Run = job.Run
	default:
		key.Change.order = order + 1
	}
	return key
}

// Runs returns every stored job, oldest first. The caller must not modify the slice.
func (ix *Index) Runs() []*Run { return ix.runs }

// Series returns every series, in the order of their first runs. The caller must not modify the slice.
func (ix *Index) Series() []*Series { return ix.series }

// normalizeTestID maps every failure of the job itself to the zero TestID.
func normalizeTestID(test ci.TestID) ci.TestID {
	if test.Name == "" {
		return ci.TestID{}
	}
	return test
}
