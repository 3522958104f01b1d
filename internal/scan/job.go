// Package scan makes one parallel pass over jobs' files, and returns their
// test results, the rules' findings in their evidence, and what could not be read.
package scan

import (
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results/merge"
	"github.com/flakesift/flakesift/rules"
)

// Job is what one job's files hold. Its text is not yet redacted.
type Job struct {
	Facts ci.Job
	// Summary's Problems are all of the job's, including the fetcher's.
	merge.Summary
	// OmittedPassCount is the number of passed tests that Options.SelectTests removed from Tests.
	OmittedPassCount int
	// Findings are in the order of the rules.
	Findings []Finding
	// Objects are the Kubernetes objects in the job's files. They are never sampled.
	Objects []*ci.Object
	// Unusual is a sample of the error lines that the baseline lacks.
	Unusual []*MatchedRecord
}

// Finding is what one rule matched.
type Finding struct {
	Rule *rules.Rule
	// Count is the number of matching records. MatchedRecords holds them, or a
	// sample if there are many, by file and line.
	Count          int
	MatchedRecords []*MatchedRecord
}

// MatchedRecord is one matching record.
type MatchedRecord struct {
	ci.Record
	// Kinds are the kinds of object that the controller which wrote it reconciles.
	Kinds []string
	// Before and After are the lines around a log entry. Before includes the lines
	// that redact.Window needs and does not return.
	Before, After []string

	// capture is set until a sampled log entry has been parsed.
	capture *capture
	// hiddenBy are the noise rules that matched too, and that hide it if their conditions hold.
	hiddenBy []*rules.Rule
	// sampleHash decides whether it stays in a uniform sample.
	sampleHash uint64
	// omittedCount is the number of dropped records that it represents in a threshold.
	omittedCount int
	// isExtra is set if it is not in the uniform sample.
	isExtra bool
}
