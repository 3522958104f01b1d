package results

import "github.com/flakesift/flakesift/internal/ci"

// The limits of one file. Each is well above the largest real report, and
// together they keep a file within 256 MiB of memory.
const (
	MaxTests     = 400_000
	MaxFailures  = 30_000
	MaxTextBytes = 64 << 20
)

// Usage counts what a reader holds in memory. Every attempt of a test counts.
type Usage struct{ Tests, Failures, TextBytes int }

// Charge adds to the report's usage, and records a loss when that first exceeds a limit.
func (r *Report) Charge(usage Usage) {
	r.usage.Tests += usage.Tests
	r.usage.Failures += usage.Failures
	r.usage.TextBytes += usage.TextBytes
	if !r.full && (r.usage.Tests > MaxTests || r.usage.Failures > MaxFailures || r.usage.TextBytes > MaxTextBytes) {
		r.full = true
		r.RecordLoss("holds more than %d tests, %d failures or %d MiB of their text; the rest is not read", MaxTests, MaxFailures, MaxTextBytes>>20)
	}
}

// ChargeTest charges for one record of a test.
func (r *Report) ChargeTest(test ci.Test) {
	usage := Usage{Tests: 1, TextBytes: len(test.Name)}
	if test.FailureDetail != nil {
		usage.Failures = 1
		usage.TextBytes += len(test.FailureDetail.Message) + len(test.FailureDetail.Output)
	}
	r.Charge(usage)
}

// Usage returns the total that has been charged.
func (r *Report) Usage() Usage { return r.usage }

// IsFull reports whether the file has exceeded a limit. Readers then stop.
func (r *Report) IsFull() bool { return r.full }
