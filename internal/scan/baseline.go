package scan

import (
	"sync"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// ComputeLineID returns an ID that is equal for error lines that differ only in times, ids and addresses.
func ComputeLineID(message string) string { return fingerprint.Compute(message).ID() }

// Baseline is the error lines of a green run. Its methods serve as Options.Unusual:
// Learn while the green run is read, and Lacks for the red one.
type Baseline struct{ lineIDs sync.Map }

// Learn adds an error line, which is then not unusual.
func (b *Baseline) Learn(rec *ci.Record) bool {
	b.lineIDs.LoadOrStore(ComputeLineID(rec.Message), true)
	return false
}

// Lacks reports whether the green run had no such line.
func (b *Baseline) Lacks(rec *ci.Record) bool {
	_, known := b.lineIDs.Load(ComputeLineID(rec.Message))
	return !known
}
