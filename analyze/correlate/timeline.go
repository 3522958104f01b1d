package correlate

import (
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
)

// maxContinuousGap is the longest mean interval at which a repeated event counts
// as continuous. Rarer repeats are known only at their first and last time.
const maxContinuousGap = 2 * time.Minute

// getOccurrenceWindows returns the windows in which a record was observed.
func getOccurrenceWindows(rec *ci.Record) []ci.Window {
	w := rec.Window()
	switch {
	case !w.IsKnown():
		return nil
	case w.End.Sub(w.Start) <= maxContinuousGap*time.Duration(max(rec.Count-1, 1)):
		return []ci.Window{w}
	}
	return []ci.Window{{Start: w.Start, End: w.Start}, {Start: w.End, End: w.End}}
}

// interval is one window of a record.
type interval struct {
	ci.Window
	record *scan.MatchedRecord
	// maxEnd is the latest end of this interval and of those that start before it.
	maxEnd time.Time
}

// Timeline orders records by time, so that those of a window are found by binary search.
type Timeline struct {
	records   []*scan.MatchedRecord
	intervals []interval
	isSorted  bool
}

// NewTimeline returns the timeline of records.
func NewTimeline(records []*scan.MatchedRecord) *Timeline {
	var t Timeline
	for _, rec := range records {
		t.add(rec, getOccurrenceWindows(&rec.Record))
	}
	t.sort()
	return &t
}

func (t *Timeline) add(rec *scan.MatchedRecord, windows []ci.Window) {
	t.records = append(t.records, rec)
	for _, w := range windows {
		t.intervals = append(t.intervals, interval{Window: w, record: rec})
	}
}

func (t *Timeline) sort() {
	slices.SortStableFunc(t.intervals, func(a, b interval) int { return a.Start.Compare(b.Start) })
	var all ci.Window
	for i := range t.intervals {
		all = all.Including(t.intervals[i].End)
		t.intervals[i].maxEnd = all.End
	}
	t.isSorted = true
}

// findOverlapping returns the earliest accepted record that overlaps w, or nil.
func (t *Timeline) findOverlapping(w ci.Window, accept func(*scan.MatchedRecord) bool) *scan.MatchedRecord {
	if !w.IsKnown() {
		return nil
	}
	if !t.isSorted {
		t.sort()
	}
	first := sort.Search(len(t.intervals), func(i int) bool { return !t.intervals[i].maxEnd.Before(w.Start) })
	for _, candidate := range t.intervals[first:] {
		if candidate.Start.After(w.End) {
			break
		}
		if candidate.Overlaps(w) && accept(candidate.record) {
			return candidate.record
		}
	}
	return nil
}

// findFirst returns the first accepted record in the order of addition, or nil.
func (t *Timeline) findFirst(accept func(*scan.MatchedRecord) bool) *scan.MatchedRecord {
	if i := slices.IndexFunc(t.records, accept); i >= 0 {
		return t.records[i]
	}
	return nil
}

// GetEpisodes returns the records' windows, merged where they are close together.
func (t *Timeline) GetEpisodes() []ci.Window {
	var episodes []ci.Window
	for _, next := range t.intervals {
		if last := len(episodes) - 1; last >= 0 && next.Start.Sub(episodes[last].End) <= maxContinuousGap {
			episodes[last] = episodes[last].Including(next.End)
		} else {
			episodes = append(episodes, next.Window)
		}
	}
	return episodes
}

// Backward yields the records that start within w, the latest first.
func (t *Timeline) Backward(w ci.Window) iter.Seq[*scan.MatchedRecord] {
	return func(yield func(*scan.MatchedRecord) bool) {
		i := sort.Search(len(t.intervals), func(i int) bool { return t.intervals[i].Start.After(w.End) }) - 1
		for i >= 0 && t.intervals[i].Overlaps(w) && yield(t.intervals[i].record) {
			i--
		}
	}
}
