package compare

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

// ErrOneAttempt says that there is nothing to compare a run with.
var ErrOneAttempt = errors.New("it has only one attempt; rerun it, or give two runs to compare")

type attempt struct {
	run    string
	number int
}

func getAttempt(o *ci.Observation) attempt { return attempt{o.Job.Run, max(o.Job.Attempt, 1)} }

// compareAge orders the attempts of one run by number, and other jobs by start.
func compareAge(a, b *ci.Observation) int {
	if a.Job.Run == b.Job.Run && a.Job.Attempt != b.Job.Attempt {
		return cmp.Compare(a.Job.Attempt, b.Job.Attempt)
	}
	return a.Job.Started.Compare(b.Job.Started)
}

func indexLatestByJob(index *history.Index, jobs []*ci.Observation) map[history.JobKey]*ci.Observation {
	latest := map[history.JobKey]*ci.Observation{}
	for _, o := range jobs {
		key := index.JobKey(&o.Job)
		if other := latest[key]; other == nil || compareAge(other, o) < 0 {
			latest[key] = o
		}
	}
	return latest
}

// LastAttempt compares the jobs of the latest attempt with their executions before it.
func LastAttempt(jobs []*ci.Observation) (*Comparison, error) {
	if len(jobs) == 0 {
		return nil, ErrOneAttempt
	}
	last := getAttempt(slices.MaxFunc(jobs, compareAge))
	var before, after []*ci.Observation
	for _, o := range jobs {
		if getAttempt(o) == last {
			after = append(after, o)
		} else {
			before = append(before, o)
		}
	}
	if len(before) == 0 {
		return nil, ErrOneAttempt
	}
	return Jobs(before, after), nil
}
