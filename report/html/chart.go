package html

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/nightly"
)

// percent is a length in a drawing. Drawings are laid out in percentages of
// their box, so that they fit any screen while their text keeps its size.
type percent float64

func (p percent) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) + "%" }

func toPercent[N int | time.Duration](part, whole N) percent {
	return percent(100 * float64(part) / float64(max(whole, 1)))
}

// box is a rectangle, with its tooltip.
type box struct {
	X, Y, Width, Height percent
	Class, Title        string
}

// tick is a label on an axis.
type tick struct {
	Position percent
	Label    string
}

// segment is a straight line.
type segment struct {
	X1, Y1, X2, Y2 percent
	Class          string
}

type chart struct {
	Title    string
	Boxes    []box
	Segments []segment
	// Points use only X, Y and Title.
	Points         []box
	XTicks, YTicks []tick
}

func getBarBounds(slot, slotCount int) (x, width percent) {
	const filledFraction = 0.76
	width = toPercent(1, slotCount)
	return width * (percent(slot) + (1-filledFraction)/2), width * filledFraction
}

func formatSlot(slots []time.Time, index int) string {
	if len(slots) > 1 && slots[1].Sub(slots[0]) < 24*time.Hour {
		return slots[index].Format("Jan 2 15:04")
	}
	return slots[index].Format("Jan 2")
}

func newSlotTicks(slots []time.Time) []tick {
	const labelCount = 4
	var ticks []tick
	step := (len(slots) + labelCount - 1) / labelCount
	for i := step / 2; i < len(slots); i += step {
		x, width := getBarBounds(i, len(slots))
		ticks = append(ticks, tick{x + width/2, formatSlot(slots, i)})
	}
	return ticks
}

type verdictCount struct {
	verdict ci.Verdict
	count   int
}

func listFailedCounts(c trend.RunCounts) []verdictCount {
	return []verdictCount{{ci.Regression, c.Regression}, {ci.Broken, c.Broken}, {ci.Unknown, c.Unknown}, {ci.Flake, c.Flake}}
}

// newRunsChart stacks each slot's runs by verdict.
func newRunsChart(slots []time.Time, series []trend.RunCounts) chart {
	maxRuns := 1
	for _, counts := range series {
		maxRuns = max(maxRuns, counts.Runs)
	}
	// The axis ends on an even number with one or two significant digits.
	unit := 2
	for unit*10 < maxRuns {
		unit *= 10
	}
	axisEnd := (maxRuns + unit - 1) / unit * unit
	c := chart{Title: "Runs by verdict", XTicks: newSlotTicks(slots), YTicks: []tick{{0, format.Number(axisEnd)}, {50, format.Number(axisEnd / 2)}, {100, "0"}}}
	for i, counts := range series {
		x, width := getBarBounds(i, len(series))
		y := percent(100)
		for _, part := range append(listFailedCounts(counts), verdictCount{ci.Pass, counts.Runs - counts.CountFailed()}) {
			if height := toPercent(part.count, axisEnd); part.count > 0 {
				y -= height
				title := fmt.Sprintf("%s: %d of %d %s", formatSlot(slots, i), part.count, counts.Runs, part.verdict)
				c.Boxes = append(c.Boxes, box{x, y, width, height, string(part.verdict), title})
			}
		}
	}
	return c
}

// newPassRateChart draws each slot's first-attempt pass rate with its interval, over that of the previous period.
func newPassRateChart(slots []time.Time, total trend.Job) chart {
	c := chart{Title: "Passed on the first attempt", XTicks: newSlotTicks(slots), YTicks: []tick{{0, "100%"}, {50, "50%"}, {100, "0"}}}
	toY := func(proportion float64) percent { return percent(100 - 100*proportion) }
	if y := toY(total.Previous.FirstAttempts.Proportion()); total.HasPrevious() {
		c.Segments = append(c.Segments, segment{0, y, 100, y, "previous"})
	}
	for i, counts := range total.Series {
		rate := counts.FirstAttempts
		if rate.Total == 0 {
			continue
		}
		x, width := getBarBounds(i, len(slots))
		title := fmt.Sprintf("%s: %s, %d of %d", formatSlot(slots, i), nightly.FormatRate(rate), rate.Count, rate.Total)
		point := box{X: x + width/2, Y: toY(rate.Proportion()), Title: title}
		c.Segments = append(c.Segments, segment{point.X, toY(rate.Low), point.X, toY(rate.High), "interval"})
		if n := len(c.Points); n > 0 {
			c.Segments = append(c.Segments, segment{c.Points[n-1].X, c.Points[n-1].Y, point.X, point.Y, "line"})
		}
		c.Points = append(c.Points, point)
	}
	return c
}

// newFailedRunsBar divides one bar by verdict. Its full width is maxCount runs.
func newFailedRunsBar(counts trend.RunCounts, maxCount int) []box {
	var (
		boxes []box
		x     percent
	)
	for _, part := range listFailedCounts(counts) {
		if width := toPercent(part.count, maxCount); part.count > 0 {
			boxes = append(boxes, box{x, 0, width, 100, string(part.verdict), fmt.Sprintf("%s: %d of %d", part.verdict, part.count, counts.CountFailed())})
			x += width
		}
	}
	return boxes
}

// sparkline is a bar chart as one path, 10 units high and 10 units wide for each slot.
type sparkline struct {
	Width, MaxCount int
	// TotalPath is empty unless the counts are drawn in front of their totals.
	Path, TotalPath string
}

func newSparkline(counts, totals []int) sparkline {
	s := sparkline{Width: 10 * len(counts), MaxCount: slices.Max(slices.Concat(counts, totals))}
	drawBars := func(values []int) (path string) {
		for i, value := range values {
			if value > 0 {
				path += fmt.Sprintf("M%d 10h8v-%.1fh-8z", 10*i+1, max(0.6, 10*float64(value)/float64(s.MaxCount)))
			}
		}
		return path
	}
	s.Path, s.TotalPath = drawBars(counts), drawBars(totals)
	return s
}
