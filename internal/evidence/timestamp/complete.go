package timestamp

import (
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// Day is the duration of a day in UTC.
	Day = 24 * time.Hour
	// defaultJobDuration is assumed for a job with only one known end. It is
	// the maximum that GitHub's runners allow.
	defaultJobDuration = 6 * time.Hour
)

// Complete gives a partial time the year or date that puts it nearest to the
// job. The result is zero if that cannot be known.
func Complete(t time.Time, clock ci.Clock, job ci.Window) time.Time {
	if t.IsZero() || clock != ci.NoYear && clock != ci.NoDate {
		return t
	}
	switch {
	case job.Start.IsZero() && job.End.IsZero():
		return time.Time{}
	case job.Start.IsZero():
		job.Start = job.End.Add(-defaultJobDuration)
	case job.End.IsZero():
		job.End = job.Start.Add(defaultJobDuration)
	}
	var best time.Time
	var minDistance time.Duration
	timeOfDay := t.Sub(WithoutYear(t.Month(), t.Day(), 0))
	year, month, date := job.End.UTC().Date()
	for step := 1; step >= -1; step-- {
		candidate := time.Date(year, month, date+step, 0, 0, 0, 0, time.UTC)
		if clock == ci.NoYear {
			if candidate = time.Date(year+step, t.Month(), t.Day(), 0, 0, 0, 0, time.UTC); candidate.Day() != t.Day() {
				continue // the 29th of February
			}
		}
		candidate = candidate.Add(timeOfDay)
		if distance := max(job.Start.Sub(candidate), candidate.Sub(job.End), 0); best.IsZero() || distance < minDistance {
			best, minDistance = candidate, distance
		}
	}
	return best
}

// CompleteRecord completes the times of rec, keeping First at or before Time.
func CompleteRecord(rec *ci.Record, job ci.Window) {
	if rec.Clock != ci.NoYear && rec.Clock != ci.NoDate {
		return
	}
	rec.Time, rec.First = Complete(rec.Time, rec.Clock, job), Complete(rec.First, rec.Clock, job)
	switch {
	case !rec.First.After(rec.Time):
	case rec.Time.IsZero():
		rec.First = time.Time{}
	case rec.Clock == ci.NoDate:
		rec.First = rec.First.Add(-rec.First.Sub(rec.Time).Truncate(Day) - Day)
	default:
		rec.First = rec.First.AddDate(-1, 0, 0)
	}
	rec.Clock = ci.Exact
}
