package merge

import (
	"fmt"
	"math"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// The clocks of a CI system and of its runners differ by less than this.
const maxClockSkew = 2 * time.Minute

// validateWindow returns the window, or an unknown one if it lies outside the job's.
func (m *merger) validateWindow(window ci.Window) ci.Window {
	tooEarly := !m.job.Started.IsZero() && window.Start.Before(m.job.Started.Add(-maxClockSkew))
	tooLate := !m.job.Finished.IsZero() && window.End.After(m.job.Finished.Add(maxClockSkew))
	if !window.IsKnown() || window.End.Before(window.Start) || tooEarly || tooLate {
		return ci.Window{}
	}
	return window
}

func shiftWindow(window ci.Window, offset time.Duration) ci.Window {
	if !window.IsKnown() {
		return window
	}
	return ci.Window{Start: window.Start.Add(offset), End: window.End.Add(offset)}
}

// exceedsJob reports whether a run's tests, one after another, would have ended after the job.
func (m *merger) exceedsJob(run *suiteRun) bool {
	if run.Start.IsZero() || m.job.Finished.IsZero() || run.zoneOffset == unknownZoneOffset {
		return false
	}
	// The CI system and the runner round their times to seconds.
	const rounding = 2 * time.Second
	end := run.Start.Add(-run.zoneOffset)
	for i := range run.Tests {
		end = end.Add(run.Tests[i].Duration)
	}
	return end.After(m.job.Finished.Add(rounding))
}

// getWindow returns the UTC window of one of the run's failed tests, given its duration from any record.
func (run *suiteRun) getWindow(test ci.Test, duration time.Duration) ci.Window {
	if run.zoneOffset == unknownZoneOffset || run.isParallel && test.FailureDetail.IsWindowEstimated {
		return ci.Window{}
	}
	hint, found := run.TimeHints[test.TestID]
	if !found || duration == 0 {
		return shiftWindow(test.FailureDetail.Window, -run.zoneOffset)
	}
	// The margin allows for delays in the pipe between the runner and the CI system.
	minGap := duration * 9 / 10
	window := ci.Window{Start: hint.Line, End: hint.Line}
	if hint.Line.Sub(hint.Previous) >= minGap {
		window.Start = hint.Line.Add(-duration)
	}
	if hint.Next.Sub(hint.Line) >= minGap {
		window.End = hint.Line.Add(duration)
	}
	if window.Start.Equal(window.End) {
		return ci.Window{}
	}
	return window
}

// inferZoneOffsets finds the time zone of the suites whose times have none, from
// the job's window. A job's files are assumed to share one zone.
func (m *merger) inferZoneOffsets() {
	var (
		span        ci.Window
		firstFailed *suiteRun
	)
	for _, run := range m.runs {
		span = span.Including(run.LocalTimeSpan.Start).Including(run.LocalTimeSpan.End)
		if firstFailed == nil && run.LocalTimeSpan.IsKnown() && results.CountFailed(run.Tests) > 0 {
			firstFailed = run
		}
	}
	if firstFailed == nil || m.validateWindow(span).IsKnown() {
		return
	}
	offsets := m.findFittingOffsets(span, time.Hour)
	if len(offsets) == 0 {
		offsets = m.findFittingOffsets(span, 15*time.Minute)
	}
	if len(offsets) != 1 {
		m.problems = append(m.problems, ci.Problem{File: firstFailed.report.File, Message: fmt.Sprintf(
			"timestamp %s has no time zone, and as UTC the suites lie outside the job, so their times do not correlate evidence; run the tests with TZ=UTC",
			firstFailed.LocalTimeSpan.Start.Format("2006-01-02T15:04:05"))})
		// The times are known to be wrong, even those that fall inside the job's window.
		offsets = []time.Duration{unknownZoneOffset}
	}
	for _, run := range m.runs {
		if run.LocalTimeSpan.IsKnown() {
			run.zoneOffset = offsets[0]
		}
	}
}

// unknownZoneOffset is the zoneOffset of a suite whose times cannot be converted to UTC.
const unknownZoneOffset = time.Duration(math.MaxInt64)

// findFittingOffsets returns the zone offsets, in multiples of step, that move span into the job's window.
func (m *merger) findFittingOffsets(span ci.Window, step time.Duration) []time.Duration {
	const westernmost, easternmost = -12 * time.Hour, 14 * time.Hour
	var offsets []time.Duration
	for offset := westernmost; offset <= easternmost; offset += step {
		if m.validateWindow(shiftWindow(span, -offset)).IsKnown() {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}
