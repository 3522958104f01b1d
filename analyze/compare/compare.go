// Package compare says what a rerun changed: which failures went, which stayed,
// and whether another rerun is worth it. It does no I/O and reads no clock.
package compare

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// Schema is the version of the JSON form of a Comparison.
const Schema = 1

// Comparison is the one document that the reporters format. Its text is
// redacted, and still other people's. Its lists are never nil.
type Comparison struct {
	Schema int   `json:"schema"`
	Rerun  Rerun `json:"rerun"`
	// Summary is the answer in a sentence or two.
	Summary string `json:"summary"`
	// Jobs are those of which there is something to say.
	Jobs []Job `json:"jobs"`
}

// Job is one job's two executions.
type Job struct {
	Name string `json:"name"`
	// Before or After is nil if the job ran only once.
	Before   *Execution `json:"before"`
	After    *Execution `json:"after"`
	Code     Code       `json:"code"`
	Failures []Failure  `json:"failures"`
	// Missing counts the tests that passed the first time and did not run the second.
	Missing int `json:"missing"`

	workflow string
}

// Execution says which run of a job was compared.
type Execution struct {
	Run        string        `json:"run,omitempty"`
	Attempt    int           `json:"attempt,omitempty"`
	Commit     string        `json:"commit,omitempty"`
	Conclusion ci.Conclusion `json:"conclusion,omitempty"`
	URL        string        `json:"url,omitempty"`
	// Tests counts those that ran.
	Tests int `json:"tests"`
	// Lost is set when some of its results could not be read.
	Lost bool `json:"lost,omitempty"`
}

// Code says whether two executions tested the same code.
type Code string

// The answers.
const (
	SameCode    Code = "same"
	OtherCode   Code = "different"
	UnknownCode Code = "unknown"
)

// Change is what became of a failure.
type Change string

// The changes.
const (
	Same      Change = "same"      // it failed the same way again
	Different Change = "different" // it failed again, in another way
	New       Change = "new"       // it failed only the second time
	NotRun    Change = "not_run"   // it failed, and has no result the second time
	Passed    Change = "passed"    // it failed, and then passed
)

// Changes lists them in the order in which they need attention.
var Changes = []Change{Same, Different, New, NotRun, Passed}

// Failure is a test, or with no name the job itself, that failed in either execution.
type Failure struct {
	Test   string `json:"test"`
	Class  string `json:"class,omitempty"`
	Change Change `json:"change"`
	// Verdict is flake for a failure that passed, unless the code changed in between.
	Verdict    ci.Verdict    `json:"verdict,omitempty"`
	Confidence ci.Confidence `json:"confidence,omitempty"`
	// Before and After are the headlines of the failures.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// PassedBefore is set for a new failure of a test that passed the first time.
	PassedBefore bool `json:"passed_before,omitempty"`
}

// Jobs compares each job before with the same job after. Where each side
// has only one job, and not both name a run, their names are only their
// directories' and may differ.
func Jobs(before, after []*ci.Observation) *Comparison {
	index := history.NewIndex(&ci.Past{Observations: slices.Concat(before, after)})
	earlier, later := indexLatestByJob(index, before), indexLatestByJob(index, after)
	if len(before) == 1 && len(after) == 1 && (before[0].Job.Run == "" || after[0].Job.Run == "") {
		earlier = map[history.JobKey]*ci.Observation{index.JobKey(&after[0].Job): before[0]}
	}
	c := &Comparison{Schema: Schema, Jobs: []Job{}}
	for key, a := range earlier {
		b := later[key]
		// A job that was not run again is listed under the later attempt too.
		if b != nil && a.Job.Run != "" && a.Job.Name == b.Job.Name && getAttempt(a) == getAttempt(b) {
			b = nil
		}
		c.addJob(key, a, b)
	}
	for key, b := range later {
		if earlier[key] == nil {
			c.addJob(key, nil, b)
		}
	}
	slices.SortStableFunc(c.Jobs, func(a, b Job) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.workflow, b.workflow)) })
	c.advise()
	return c
}

func (c *Comparison) addJob(key history.JobKey, a, b *ci.Observation) {
	job := Job{Name: key.Name, workflow: key.Workflow, Before: newExecution(a), After: newExecution(b), Code: compareCode(a, b), Failures: []Failure{}}
	if a != nil && b != nil {
		for i, test := range a.Tests {
			if hasPassed(a.Outcomes[i]) && history.GetResult(b, test) == ci.Absent {
				job.Missing++
			}
		}
	}
	a, b = cmp.Or(a, &ci.Observation{}), cmp.Or(b, &ci.Observation{})
	earlier, later := collectExcerpts(a), collectExcerpts(b)
	for test, texts := range earlier {
		job.Failures = append(job.Failures, pairFailures(test, texts, later[test], a, b)...)
	}
	for test, texts := range later {
		if earlier[test] == nil {
			job.Failures = append(job.Failures, pairFailures(test, nil, texts, a, b)...)
		}
	}
	decisions := decideByRerun(a, b, job.Code)
	for i := range job.Failures {
		f := &job.Failures[i]
		decision := decisions[ci.TestID{Class: f.Class, Name: f.Test}]
		f.Verdict, f.Confidence = decision.Verdict, decision.Confidence
	}
	slices.SortStableFunc(job.Failures, func(x, y Failure) int {
		return cmp.Or(slices.Index(Changes, x.Change)-slices.Index(Changes, y.Change), cmp.Compare(x.Class, y.Class), cmp.Compare(x.Test, y.Test))
	})
	if len(job.Failures) > 0 || job.mayHideFailure() {
		c.Jobs = append(c.Jobs, job)
	}
}

// mayHideFailure reports whether the job's last execution may hide a failure.
func (j *Job) mayHideFailure() bool {
	last := cmp.Or(j.After, j.Before)
	return j.Missing > 0 || last.Lost || last.Conclusion == "" && last.Tests == 0 || last.Conclusion == ci.Cancelled || last.Conclusion.IsFailure() && len(j.Failures) == 0
}

// collectExcerpts returns the excerpts of the failures that did not pass on a retry, by test. Only the job itself has several.
func collectExcerpts(o *ci.Observation) map[ci.TestID][]string {
	texts := map[ci.TestID][]string{}
	for _, f := range o.Failures {
		if !f.Retried {
			texts[f.Test] = append(texts[f.Test], f.Excerpt)
		}
	}
	return texts
}

// pairFailures pairs one test's failures in a with its failures in b.
func pairFailures(test ci.TestID, earlier, later []string, a, b *ci.Observation) []Failure {
	var failures []Failure
	add := func(change Change, before, after string) {
		failures = append(failures, Failure{Test: test.Name, Class: test.Class, Change: change,
			Before: failuretext.Parse(before).Headline(), After: failuretext.Parse(after).Headline(), PassedBefore: change == New && hasPassed(history.GetResult(a, test))})
	}
	var unrepeated []string
	unmatched, fingerprints := slices.Clone(later), make([]fingerprint.Fingerprint, len(later))
	for i, text := range later {
		fingerprints[i] = fingerprint.Compute(text)
	}
	for _, text := range earlier {
		// Two failures that state no cause count as the same.
		was := fingerprint.Compute(text)
		if i := slices.IndexFunc(fingerprints, func(now fingerprint.Fingerprint) bool { return now.Repeats(was) || was.IsEmpty() && now.IsEmpty() }); i >= 0 {
			add(Same, text, unmatched[i])
			unmatched, fingerprints = slices.Delete(unmatched, i, i+1), slices.Delete(fingerprints, i, i+1)
		} else {
			unrepeated = append(unrepeated, text)
		}
	}
	for _, text := range unrepeated {
		switch now := history.GetResult(b, test); {
		case len(unmatched) > 0:
			add(Different, text, unmatched[0])
			unmatched = unmatched[1:]
		case now == ci.Failed && test.Name != "":
			add(Different, text, "")
		case hasPassed(now):
			add(Passed, text, "")
		default:
			add(NotRun, text, "")
		}
	}
	for _, text := range unmatched {
		add(New, "", text)
	}
	return failures
}

func hasPassed(result ci.Outcome) bool { return result == ci.Passed || result == ci.Flaky }

func newExecution(o *ci.Observation) *Execution {
	if o == nil {
		return nil
	}
	e := &Execution{Run: o.Job.Run, Attempt: o.Job.Attempt, Commit: o.Job.Commit, Conclusion: o.Job.Conclusion, URL: o.Job.URL, Lost: o.Lost}
	for _, outcome := range o.Outcomes {
		if hasPassed(outcome) || outcome == ci.Failed {
			e.Tests++
		}
	}
	return e
}

func compareCode(before, after *ci.Observation) Code {
	if before == nil || after == nil {
		return UnknownCode
	}
	switch a, b := &before.Job, &after.Job; {
	case history.SameCode(a, b):
		return SameCode
	case a.Commit != "" && b.Commit != "", a.Base != "" && b.Base != "" && a.Base != b.Base, a.MergesBase, b.MergesBase:
		return OtherCode
	}
	return UnknownCode
}
