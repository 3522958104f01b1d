package report

import (
	"cmp"

	"github.com/flakesift/flakesift/analyze"
)

// Placeholders for a failure that has no test or no text.
const (
	jobLevelName = "(the job itself)"
	noMessage    = "(no message)"
)

// FormatFailureName returns a failure's test, or else the step or job that failed.
func FormatFailureName(f *analyze.Failure) string {
	switch {
	case f.Test != "":
		return f.Test
	case f.Step != "":
		return "step: " + f.Step
	}
	return "the job itself"
}

// FormatTitle returns the name of a report's only job, or else of its jobs' workflow.
func FormatTitle(r *analyze.Report) string {
	return cmp.Or(findCommonFact(r, func(j *analyze.Job) string { return j.Name }), findCommonFact(r, func(j *analyze.Job) string { return j.Workflow }))
}
