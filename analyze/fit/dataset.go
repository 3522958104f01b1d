package fit

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// neighbourCount executions on each side of a change's failure show whether it was inherited.
	neighbourCount = 5
	// An inherited failure fails at least minInheritedShare of them, and a change's own at most maxOwnShare.
	minInheritedShare, maxOwnShare = 0.8, 0.1
)

// Dataset is a history whose failures are labelled.
type Dataset struct {
	Index *history.Index
	// Labels holds ci.Flake, ci.Regression or ci.Broken. Failures without a label are only context.
	Labels map[*ci.ObservedFailure]ci.Verdict
}

// labelledFailure is a failure with its label and the number of labelled failures in its incident.
type labelledFailure struct {
	// index is the failure's index in run.Failures.
	index        int
	label        ci.Verdict
	incidentSize int
}

// labelledRun is a run that has labelled failures.
type labelledRun struct {
	*history.Run
	failures []labelledFailure
}

// incident groups failures that are not independent: those of one label in one
// job on one change, in one streak of a base branch, or in one run.
type incident struct {
	series *history.Series
	label  ci.Verdict
	// first is the first run of a base branch's streak, or nil on a change.
	first *history.Run
}

// listLabelledRuns returns the runs that started in period, either end of which may be zero.
func (d Dataset) listLabelledRuns(period ci.Window) []labelledRun {
	var runs []labelledRun
	var incidents []incident
	sizes := map[incident]int{}
	for _, run := range d.Index.Runs() {
		if !isWithin(run.Job.Started, period) {
			continue
		}
		labelled := labelledRun{Run: run}
		for i := range run.Failures {
			if label := d.Labels[&run.Failures[i]]; label != "" && !run.Failures[i].Retried {
				key := findIncident(run, run.Failures[i].Test, label)
				labelled.failures, incidents = append(labelled.failures, labelledFailure{index: i, label: label}), append(incidents, key)
				sizes[key]++
			}
		}
		if len(labelled.failures) > 0 {
			runs = append(runs, labelled)
		}
	}
	for _, run := range runs {
		for i := range run.failures {
			run.failures[i].incidentSize, incidents = sizes[incidents[0]], incidents[1:]
		}
	}
	return runs
}

func isWithin(t time.Time, period ci.Window) bool {
	return !t.Before(period.Start) && (period.End.IsZero() || t.Before(period.End))
}

func findIncident(run *history.Run, test ci.TestID, label ci.Verdict) incident {
	key := incident{series: run.Series, label: label}
	if !run.Series.IsBaseBranch {
		return key
	}
	key.first = run
	for _, earlier := range slices.Backward(run.Series.Runs[:run.Position]) {
		result := history.GetResult(earlier.Observation, test)
		if label == ci.Flake || result != ci.Failed && result != ci.Absent {
			break
		}
		if result == ci.Failed {
			key.first = earlier
		}
	}
	return key
}

// CollectExamples returns the labelled failures of period, as the model saw them
// at the time. An incident of n failures has a total weight of weight × √n: its
// failures are not independent, but those of a mass failure must be named too.
func (d Dataset) CollectExamples(period ci.Window, weight float64) []Example {
	var examples []Example
	for _, run := range d.listLabelledRuns(period) {
		view := d.Index.NewReplayView(run.Run)
		for _, f := range run.failures {
			if assessment := view.Assess(&run.Failures[f.index], nil); assessment.Probabilities != nil {
				examples = append(examples, Example{assessment.Input, f.label, weight / math.Sqrt(float64(f.incidentSize))})
			}
		}
	}
	return examples
}

// LabelByHindsight labels failures by what happened next: flake if the outcome is
// history.Recovered; broken if the job's neighbouring runs on other code failed
// the test too; regression if it persisted on a base branch, or on a change alone.
func LabelByHindsight(index *history.Index) Dataset {
	d := Dataset{index, map[*ci.ObservedFailure]ci.Verdict{}}
	runsByJob := map[history.JobKey][]*history.Run{}
	for _, run := range index.Runs() {
		runsByJob[run.Series.Job] = append(runsByJob[run.Series.Job], run)
	}
	for _, runs := range runsByJob {
		for position, run := range runs {
			view := index.NewReplayView(run)
			for i := range run.Failures {
				failure := &run.Failures[i]
				if failure.Retried {
					continue
				}
				outcome, share := view.Assess(failure, nil).FindHindsight().Outcome, 0.0
				if !run.Series.IsBaseBranch {
					share = computeNeighbourFailureShare(runs, position, failure.Test)
				}
				switch {
				case share >= minInheritedShare:
					d.Labels[failure] = ci.Broken
				case outcome == history.Recovered:
					d.Labels[failure] = ci.Flake
				case outcome == history.Persisted && share <= maxOwnShare:
					d.Labels[failure] = ci.Regression
				}
			}
		}
	}
	return d
}

// computeNeighbourFailureShare returns the share of failures among the test's
// nearest executions before and after runs[position], one for each other source.
func computeNeighbourFailureShare(runs []*history.Run, position int, test ci.TestID) float64 {
	failureCount, total := 0, 0
	for _, step := range []int{-1, 1} {
		seen := []history.Source{runs[position].Source()}
		for i := position + step; i >= 0 && i < len(runs) && len(seen) <= neighbourCount; i += step {
			if result := history.GetResult(runs[i].Observation, test); result != ci.Absent && !slices.Contains(seen, runs[i].Source()) {
				if seen, total = append(seen, runs[i].Source()), total+1; result == ci.Failed {
					failureCount++
				}
			}
		}
	}
	return float64(failureCount) / float64(max(total, neighbourCount))
}

// Label is one line of a label file.
type Label struct {
	Job   string `json:"job"`
	Run   string `json:"run"`
	Class string `json:"class"`
	Test  string `json:"test"`
	// Attempt may be 0 for a first attempt.
	Attempt int        `json:"attempt,omitzero"`
	Verdict ci.Verdict `json:"verdict"`
}

// ApplyLabels returns a dataset with the given labels. Each must name a stored failure.
func ApplyLabels(index *history.Index, labels []Label) (Dataset, error) {
	failures := map[Label]*ci.ObservedFailure{}
	for _, run := range index.Runs() {
		for i, f := range run.Failures {
			failures[Label{Job: run.Job.Name, Run: run.Job.Run, Class: f.Test.Class, Test: f.Test.Name, Attempt: max(run.Job.Attempt, 1)}] = &run.Failures[i]
		}
	}
	d := Dataset{index, map[*ci.ObservedFailure]ci.Verdict{}}
	for i, label := range labels {
		verdict := label.Verdict
		label.Attempt, label.Verdict = max(label.Attempt, 1), ""
		switch {
		case !slices.Contains([]ci.Verdict{ci.Flake, ci.Regression, ci.Broken}, verdict):
			return Dataset{}, fmt.Errorf("label %d has verdict=%q; expected flake, regression or broken", i+1, verdict)
		case failures[label] == nil:
			return Dataset{}, fmt.Errorf("label %d matches no stored failure: job=%q run=%q class=%q test=%q", i+1, label.Job, label.Run, label.Class, label.Test)
		}
		d.Labels[failures[label]] = verdict
	}
	return d, nil
}
