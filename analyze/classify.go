package analyze

import (
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// Input is everything that verdicts are reached from.
type Input struct {
	Jobs  []*scan.Job
	Rules *rules.Set
	Tests config.Tests
	// Past is nil without history.
	Past *ci.Past
	// Baseline is a green run. Findings that it shows too are routine.
	Baseline []*scan.Job
	// Now is the start time of a job that has none.
	Now time.Time
}

// Classify gives a verdict on every failure, on every job and on the whole.
func Classify(in Input) *Report {
	report := &Report{Schema: Schema, Jobs: make([]Job, len(in.Jobs)), ExpiredRules: []ExpiredRule{}}
	index := in.newIndex()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, job := range in.Jobs {
		group.Go(func() error {
			report.Jobs[i] = in.newJobClassifier(job, index).classify()
			return nil
		})
	}
	_ = group.Wait() // No task returns an error.
	markUnexplainedPipelines(report.Jobs)
	for _, rule := range in.Rules.Rules {
		if rule.Expired {
			report.ExpiredRules = append(report.ExpiredRules, ExpiredRule{Rule: rule.ID, File: rule.File, Expired: string(rule.Expires), Owner: rule.Owner})
		}
	}
	report.aggregate()
	return report
}

func (in *Input) newIndex() *history.Index {
	current := make([]*ci.Job, len(in.Jobs))
	for i, job := range in.Jobs {
		current[i] = &job.Facts
	}
	return history.NewIndex(in.Past, current...)
}

// WithJobs returns the report on some of its jobs.
func (r *Report) WithJobs(jobs []Job) *Report {
	part := &Report{Schema: r.Schema, Jobs: append([]Job{}, jobs...), ExpiredRules: r.ExpiredRules}
	part.aggregate()
	return part
}

// aggregate derives the verdict, the causes and the summary from the jobs that are not allowed to fail.
func (r *Report) aggregate() {
	r.Verdict = ci.Pass
	if len(r.Jobs) == 0 {
		r.Verdict = ci.Unknown
	}
	for i := range r.Jobs {
		if !r.Jobs[i].AllowFailure {
			r.Verdict = r.Verdict.MaxSeverity(r.Jobs[i].Verdict)
		}
	}
	r.Causes = listCauses(r)
	r.Summary = summarize(r)
}

// markUnexplainedPipelines keeps a pipeline's jobs from passing, or being
// flakes, if more of its tasks failed than show a failure.
func markUnexplainedPipelines(jobs []Job) {
	failedCounts := map[string]int{}
	for i := range jobs {
		failedCounts[jobs[i].Run] += min(len(jobs[i].Failures), 1)
	}
	for i := range jobs {
		job := &jobs[i]
		switch count := failedCounts[job.Run]; {
		case !job.Pipeline.IsFailure() || job.Verdict.Compare(ci.Flake) > 0:
		case count == 0:
			job.Verdict, job.Reason = ci.Unknown, "The pipeline failed, and no task's files say why"
		case count < job.FailedTasks:
			job.Verdict, job.Reason = ci.Unknown, fmt.Sprintf("%d tasks of the pipeline failed, and the files of only %d say why", job.FailedTasks, count)
		}
	}
}
