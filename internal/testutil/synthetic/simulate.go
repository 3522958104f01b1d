package synthetic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// Project configures a simulated project.
type Project struct {
	Name string
	Days int
	// BaseRunsPerDay may be 0, for a project that tests only PRs.
	BaseRunsPerDay, PRsPerDay int
	// ForkShare is the share of PRs that come from forks by authors without write access.
	ForkShare float64
	// RetriesFlakes makes the job retry a flaky failure once.
	RetriesFlakes bool
}

// Projects returns configurations that cover the usual set-ups.
func Projects() []Project {
	return []Project{
		{Name: "tested on every merge", Days: 40, BaseRunsPerDay: 5, PRsPerDay: 4, ForkShare: 0.2},
		{Name: "tested nightly", Days: 40, BaseRunsPerDay: 1, PRsPerDay: 4, ForkShare: 0.5},
		{Name: "forks only", Days: 40, PRsPerDay: 6, ForkShare: 1},
		{Name: "retries in the job", Days: 40, BaseRunsPerDay: 5, PRsPerDay: 1, RetriesFlakes: true},
	}
}

// Simulation is a history whose every failure has a known cause.
type Simulation struct {
	Past *ci.Past
	// Truths holds the right verdict on each failure.
	Truths map[*ci.ObservedFailure]ci.Verdict
}

const (
	day            = 24 * time.Hour
	simulatedTests = 60
	authorCount    = 12
	// badPRShare of PRs have a bug, and rerunShare of red runs are rerun.
	badPRShare, rerunShare = 0.2, 0.5
	// rareFlakeRate is how often any test times out once, in a way of its own.
	rareFlakeRate = 0.0002
	// The mean days between two breaks of the base branch, and between two outages.
	daysPerBreak, daysPerOutage = 6, 15
)

// flakeRates are those of the first tests.
var flakeRates = []float64{0.01, 0.02, 0.02, 0.04, 0.04, 0.08, 0.15}

// defect fails some tests with one message while it lasts.
type defect struct {
	tests  []int
	text   string
	window ci.Window
}

type simulator struct {
	Project
	random          *rand.Rand
	start           time.Time
	tests           []ci.TestID
	breaks, outages []defect
	runCount        int
	Simulation
}

// Simulate returns a project's history, which is the same for the same
// arguments: flakes of several rates, bad PRs, breaks of the base branch and
// their reverts, outages, forks, reruns and retries.
func Simulate(project Project, seed uint64) Simulation {
	s := simulator{Project: project, random: rand.New(rand.NewPCG(seed, 1)), start: Period().End.AddDate(0, 0, -project.Days),
		Past: &ci.Past{}, Truths: map[*ci.ObservedFailure]ci.Verdict{}}
	for i := range simulatedTests {
		s.tests = append(s.tests, ci.TestID{Class: fmt.Sprintf("e2e.test_suite%02d", i/3), Name: fmt.Sprintf("test_case%02d", i)})
	}
	for range project.Days / daysPerBreak {
		bug := s.newBug()
		bug.window = s.newWindow(3*time.Hour, 48*time.Hour)
		s.breaks = append(s.breaks, bug)
	}
	for range project.Days / daysPerOutage {
		s.outages = append(s.outages, defect{s.random.Perm(simulatedTests)[:12],
			"ConnectionError: the cluster gateway closed the stream: connection reset by peer", s.newWindow(time.Hour, 2*time.Hour)})
	}
	for i := range project.Days * project.BaseRunsPerDay {
		s.runJob(ci.Job{Commit: formatCommit(-i), Event: ci.TriggerPush, Started: s.start.Add(time.Duration(i) * day / time.Duration(project.BaseRunsPerDay))}, defect{})
	}
	for i := range project.Days * project.PRsPerDay {
		s.runPR(i + 1)
	}
	slices.SortStableFunc(s.Past.Observations, func(a, b *ci.Observation) int { return a.Job.Started.Compare(b.Job.Started) })
	return s.Simulation
}

func (s *simulator) newDuration(shortest, longest time.Duration) time.Duration {
	return shortest + time.Duration(s.random.Int64N(int64(longest-shortest))).Truncate(time.Second)
}

func (s *simulator) newWindow(shortest, longest time.Duration) ci.Window {
	start := s.start.Add(s.newDuration(0, time.Duration(s.Days)*day))
	return ci.Window{Start: start, End: start.Add(s.newDuration(shortest, longest))}
}

// newBug returns a defect of the code. Most break one test, which may be a flaky one.
func (s *simulator) newBug() defect {
	count := []int{1, 1, 1, 1, 1, 2, 2, 3, 6, 30}[s.random.IntN(10)]
	bug := defect{tests: s.random.Perm(simulatedTests)[:count]}
	switch n := s.random.IntN(400); s.random.IntN(10) {
	case 0, 1:
		bug.text = formatTimeout(n + simulatedTests)
	case 2, 3, 4, 5:
		bug.text = formatUniqueFailure(n)
	default:
		bug.text = fmt.Sprintf("AssertionError: wrong %s count\nassert %d == 2", nouns[n%len(nouns)], 3+n%90)
	}
	return bug
}

func formatTimeout(n int) string {
	return fmt.Sprintf("TimeoutError: timed out waiting for %s-%s to %s", nouns[n%len(nouns)], nouns[n/len(nouns)%len(nouns)], verbs[n*7%len(verbs)])
}

// runPR runs one to three pushes. A bug is fixed by a later push, or never.
func (s *simulator) runPR(number int) {
	job := ci.Job{PR: number, Event: ci.TriggerPullRequest, Author: fmt.Sprint("author", s.random.IntN(authorCount)), Fork: s.random.Float64() < s.ForkShare,
		Base: formatCommit(0), Started: s.newWindow(0, day).Start, Changed: []string{"shop/orders.py"}}
	var bug defect
	pushCount := 1 + s.random.IntN(3)
	fixedAt, changedTest, changeShare := 1+s.random.IntN(pushCount), s.random.IntN(simulatedTests), 0.2
	if s.random.Float64() < badPRShare {
		bug = s.newBug()
		changedTest, changeShare = bug.tests[0], 0.4
	}
	if s.random.Float64() < changeShare {
		job.Changed = append(job.Changed, fmt.Sprintf("e2e/test_suite%02d.py", changedTest/3))
	}
	for push := range pushCount {
		if push == fixedAt {
			bug = defect{}
		}
		job.Commit = formatCommit(number*10 + push)
		s.runJob(job, bug)
		job.Started = job.Started.Add(s.newDuration(5*time.Hour, day))
	}
}

// runJob runs a job, and reruns it up to twice while it is red.
func (s *simulator) runJob(job ci.Job, bug defect) {
	s.runCount++
	job.Repo, job.Name, job.Branch, job.Run = "acme/shop", "e2e", "main", fmt.Sprint(s.runCount)
	// A rerun tests the same merge, so it inherits the same break.
	defects := slices.DeleteFunc(slices.Clone(s.breaks), func(d defect) bool { return !d.isActive(job.Started) })
	for job.Attempt = 1; job.Attempt <= 3; job.Attempt++ {
		if s.runAttempt(job, bug, defects) || s.random.Float64() >= rerunShare {
			return
		}
		job.Started = job.Started.Add(2 * time.Hour)
	}
}

func (d *defect) isActive(at time.Time) bool { return d.window.Overlaps(ci.Window{Start: at, End: at}) }

// runAttempt records one attempt, and reports whether it was green.
func (s *simulator) runAttempt(job ci.Job, bug defect, breaks []defect) bool {
	job.Finished, job.Conclusion = job.Started.Add(30*time.Minute), ci.Success
	o := &ci.Observation{Job: job, Tests: s.tests, Outcomes: slices.Repeat([]ci.Outcome{ci.Passed}, len(s.tests))}
	var truths []ci.Verdict
	apply := func(d defect, verdict ci.Verdict, isRetried bool) {
		for _, test := range d.tests {
			if o.Outcomes[test] == ci.Passed {
				addFailure(o, ci.ObservedFailure{Test: s.tests[test], Excerpt: d.text, Retried: isRetried})
				truths = append(truths, verdict)
			}
		}
	}
	apply(bug, ci.Regression, false)
	for _, d := range breaks {
		if job.PR == 0 {
			apply(d, ci.Regression, false)
		} else {
			apply(d, ci.Broken, false)
		}
	}
	for _, d := range s.outages {
		if d.isActive(job.Started) {
			apply(d, ci.Flake, false)
		}
	}
	for test := range s.tests {
		rate, text := rareFlakeRate, formatTimeout(test)
		if test < len(flakeRates) {
			rate = flakeRates[test]
		}
		if test == 3 {
			text = "AssertionError: two buyers reserved the last item\nassert -1 == 0"
		}
		if s.random.Float64() < rate {
			apply(defect{tests: []int{test}, text: text}, ci.Flake, s.RetriesFlakes && s.random.IntN(2) == 0)
		}
	}
	for i, truth := range truths {
		s.Truths[&o.Failures[i]] = truth
	}
	s.Past.Observations = append(s.Past.Observations, o)
	return o.Job.Conclusion == ci.Success
}
