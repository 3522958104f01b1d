package html

import (
	"cmp"
	"slices"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
)

// A timeline is about a screen high, and has no more boxes than a row has room for.
const maxTimelineTests, maxTimelineFindings, maxTrackBoxes = 25, 12, 60

// timeline has the tests' windows above the cluster's incidents, on one axis.
type timeline struct {
	Ticks           []tick
	Tests, Findings limited[track]
	// Highlights extend the incidents that bear on a failure across the tests.
	Highlights []box
	// UntimedCount is how many failures have no window.
	UntimedCount int
}

// track is one row of a timeline. Badge is a verdict, or the state of a component.
type track struct {
	Label, Anchor, Badge string
	Boxes                []box

	windows       []ci.Window
	isHighlighted bool
}

// newTimeline returns nil if nothing has a time.
func newTimeline(job *analyze.Job, anchors map[*analyze.Failure]string, findings []findingView) *timeline {
	t := &timeline{}
	var tests, incidents []track
	for i := range job.Failures {
		if f := &job.Failures[i]; f.Window.IsKnown() {
			tests = append(tests, track{Label: report.FormatFailureName(f), Anchor: anchors[f], Badge: string(f.Verdict), windows: []ci.Window{f.Window}})
		} else {
			t.UntimedCount++
		}
	}
	for _, r := range job.Retried {
		if r.Window.IsKnown() {
			tests = append(tests, track{Label: r.Test, Badge: "retried", windows: []ci.Window{r.Window}})
		}
	}
	for _, f := range findings {
		if episodes := slices.DeleteFunc(slices.Clone(f.Episodes), func(w ci.Window) bool { return !w.IsKnown() }); len(episodes) > 0 {
			incidents = append(incidents, track{Label: f.Summary, Anchor: f.Anchor, Badge: string(f.Verdict), windows: episodes, isHighlighted: f.isCited})
		}
	}
	if len(tests)+len(incidents) == 0 {
		return nil
	}
	t.Tests, t.Findings = limit(tests, maxTimelineTests), limit(incidents, maxTimelineFindings)
	slices.SortStableFunc(t.Tests.Items, func(a, b track) int { return a.windows[0].Start.Compare(b.windows[0].Start) })
	t.layOut(computeAxis(job.Window(), t.Tests.Items, t.Findings.Items))
	return t
}

// newOutageTimeline draws the outage that a test's object waited for under the test. It returns nil without one.
func newOutageTimeline(f *analyze.Failure) *timeline {
	if f.Diagnosis == nil || f.Diagnosis.Outage == nil {
		return nil
	}
	outage, stuck := f.Diagnosis.Outage, f.Diagnosis.Chain[len(f.Diagnosis.Chain)-1]
	t := &timeline{}
	if f.Window.IsKnown() {
		t.Tests.Items = append(t.Tests.Items, track{Label: report.FormatFailureName(f), Badge: string(f.Verdict), windows: []ci.Window{f.Window}})
	}
	if outage.Wait.IsKnown() {
		t.Tests.Items = append(t.Tests.Items, track{Label: stuck.Kind + " " + stuck.Name, Badge: "waiting", windows: []ci.Window{outage.Wait}})
	}
	down := track{Label: outage.Component, Badge: "down", windows: []ci.Window{ci.Window{}.Including(outage.Start).Including(outage.End)}, isHighlighted: true}
	t.Findings.Items = []track{down}
	axis := computeAxis(ci.Window{}, t.Tests.Items, t.Findings.Items)
	if outage.End.IsZero() {
		t.Findings.Items[0].Label += " (not seen again)"
	}
	down.windows[0].End = cmp.Or(outage.End, axis.End)
	t.layOut(axis)
	return t
}

func (t *timeline) layOut(axis ci.Window) {
	t.Ticks = newClockTicks(axis)
	for _, tracks := range [][]track{t.Tests.Items, t.Findings.Items} {
		for i := range tracks {
			if tracks[i].addBoxes(axis); tracks[i].isHighlighted {
				t.Highlights = append(t.Highlights, tracks[i].Boxes...)
			}
		}
	}
	t.Highlights = limit(t.Highlights, maxTrackBoxes).Items
}

// computeAxis spans the tests and the incidents during the job. A cluster's logs
// may go back for days, which would make the tests too narrow to see.
func computeAxis(job ci.Window, tests, incidents []track) ci.Window {
	var axis ci.Window
	for _, t := range tests {
		axis = axis.Including(t.windows[0].Start).Including(t.windows[0].End)
	}
	bounds := job
	if axis.IsKnown() && !axis.Overlaps(job) {
		bounds = axis.Widen(time.Hour, time.Hour)
	}
	var allIncidents ci.Window
	for _, t := range incidents {
		for _, w := range t.windows {
			for _, instant := range []time.Time{w.Start, w.End} {
				if allIncidents = allIncidents.Including(instant); bounds.Overlaps(ci.Window{Start: instant, End: instant}) {
					axis = axis.Including(instant)
				}
			}
		}
	}
	if !axis.IsKnown() {
		axis = allIncidents
	}
	margin := max(axis.End.Sub(axis.Start)/20, 10*time.Second)
	return axis.Widen(margin, margin)
}

func (t *track) addBoxes(axis ci.Window) {
	// minWidth keeps an instant visible.
	const minWidth = 0.6
	length := axis.End.Sub(axis.Start)
	for _, w := range t.windows {
		if !w.Overlaps(axis) || len(t.Boxes) == maxTrackBoxes {
			continue
		}
		left, right := max(0, toPercent(w.Start.Sub(axis.Start), length)), min(100, toPercent(w.End.Sub(axis.Start), length))
		title := w.Start.UTC().Format(time.TimeOnly)
		switch end := w.End.UTC().Format(time.TimeOnly); {
		case w.End.Equal(axis.End):
			title = "from " + title
		case end != title:
			title += " to " + end
		}
		t.Boxes = append(t.Boxes, box{X: left, Width: max(right-left, minWidth), Height: 100, Class: t.Badge, Title: title})
	}
}

// newClockTicks labels round times, few enough for a phone.
func newClockTicks(axis ci.Window) []tick {
	const maxTicks, day, marginPercent = 6, 24 * time.Hour, 4
	length := axis.End.Sub(axis.Start)
	step, layout := (length/maxTicks/day+1)*day, "Jan 2"
	for _, shorter := range []time.Duration{
		12 * time.Hour, 3 * time.Hour, time.Hour, 30 * time.Minute, 15 * time.Minute, 10 * time.Minute,
		5 * time.Minute, 2 * time.Minute, time.Minute, 30 * time.Second, 10 * time.Second,
	} {
		if length <= maxTicks*shorter {
			step, layout = shorter, "15:04"
		}
	}
	if step < time.Minute {
		layout = time.TimeOnly
	}
	var ticks []tick
	for instant := axis.Start.Truncate(step); instant.Before(axis.End) && len(ticks) <= maxTicks; instant = instant.Add(step) {
		if x := toPercent(instant.Sub(axis.Start), length); x > marginPercent && x < 100-marginPercent {
			ticks = append(ticks, tick{x, instant.UTC().Format(layout)})
		}
	}
	return ticks
}
