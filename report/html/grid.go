package html

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/nightly"
)

const (
	// colorCount is as many colours as can be told apart at a glance.
	colorCount = 6
	// A cell is cellUnits wide in the drawing's coordinates, and cellPixels wide on a phone.
	cellUnits, cellPixels = 10, 18
	// minTickColumns leaves room for a date between two ticks.
	minTickColumns = 8
	// maxRowCauses is how many causes are linked beside a test's name.
	maxRowCauses = 3
)

// gridView is a job's tests by its runs. A cell's shape is the outcome, and its colour the cause.
type gridView struct {
	trend.Grid
	UnitWidth, PixelWidth int
	Ticks                 []tick
	Runs                  []gridRun
	RowViews              []gridRow
	// Legend is the causes that have their own colour.
	Legend []coloredCause
}

type gridRun struct {
	trend.Column
	X int
}

// coloredCause has a nil Cause for the causes that the page does not list.
type coloredCause struct {
	Cause *causeView
	Class string
}

type gridRow struct {
	Test                      link
	FailedCount, RetriedCount int
	PassPath                  string
	// Cells is for the script: the outcome's letter and the cause's rank of each column.
	Cells string
	// Paths has one entry for each cause, the most frequent first.
	Paths  []gridPath
	Causes []coloredCause
}

type gridPath struct {
	coloredCause
	Path      string
	cellCount int
}

func (v *nightlyView) newGridView(grid trend.Grid) *gridView {
	view := &gridView{Grid: grid, UnitWidth: cellUnits * len(grid.Columns), PixelWidth: cellPixels * len(grid.Columns), Ticks: newDateTicks(grid.Columns)}
	for i, column := range grid.Columns {
		view.Runs = append(view.Runs, gridRun{column, cellUnits * i})
	}
	colors := map[*trend.Cause]coloredCause{}
	for i, cause := range v.sortGridCauses(grid) {
		if colors[cause.Cause] = (coloredCause{Cause: cause}); i < colorCount {
			colors[cause.Cause] = coloredCause{cause, fmt.Sprint("color", i)}
			view.Legend = append(view.Legend, colors[cause.Cause])
		}
	}
	for _, row := range grid.Rows {
		rowView := newGridRow(row, colors)
		if anchor := v.testAnchors[row.Test]; anchor != "" {
			rowView.Test.URL = "#" + anchor
		}
		view.RowViews = append(view.RowViews, rowView)
	}
	return view
}

// newDateTicks labels the first run, and each run that starts a day or, within two days, an hour.
func newDateTicks(columns []trend.Column) []tick {
	const shortSpanHours = 48
	layout := "Jan 2"
	if columns[len(columns)-1].Started.Sub(columns[0].Started).Hours() < shortSpanHours {
		layout = "Jan 2 15h"
	}
	ticks, last := []tick{{0, columns[0].Started.Format(layout)}}, 0
	for i := minTickColumns; i < len(columns)-minTickColumns/2; i++ {
		if label := columns[i].Started.Format(layout); i-last >= minTickColumns && label != columns[i-1].Started.Format(layout) {
			ticks, last = append(ticks, tick{toPercent(i, len(columns)), label}), i
		}
	}
	return ticks
}

// sortGridCauses returns the grid's listed causes by their failed cells, and then by their retried cells.
func (v *nightlyView) sortGridCauses(grid trend.Grid) []*causeView {
	var causes []*causeView
	weights := map[*causeView]int{}
	for _, row := range grid.Rows {
		for _, cell := range row.Cells {
			cause := v.causeViews[cell.Cause]
			if cause == nil || cause.Anchor == "" {
				continue
			}
			if weights[cause]++; weights[cause] == 1 {
				causes = append(causes, cause)
			}
			if cell.Outcome == ci.Failed {
				weights[cause] += len(grid.Rows) * len(row.Cells)
			}
		}
	}
	slices.SortFunc(causes, func(a, b *causeView) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a.Rank, b.Rank))
	})
	return causes
}

func newGridRow(row trend.Row, colors map[*trend.Cause]coloredCause) gridRow {
	view := gridRow{Test: link{Text: formatLine(nightly.FormatTestName(row.Test.Name))}}
	cells := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		cause, shape := colors[cell.Cause], ""
		if cells[i] = string(rune(cmp.Or(cell.Outcome, '-'))); cause.Cause != nil {
			cells[i] += fmt.Sprint(cause.Cause.Rank)
		}
		switch cell.Outcome {
		case ci.Passed:
			view.PassPath += fmt.Sprintf("M%d 9h8", cellUnits*i)
			continue
		case ci.Failed:
			view.FailedCount, shape = view.FailedCount+1, "M%d 0h8v10h-8z"
		case ci.Flaky:
			view.RetriedCount, shape = view.RetriedCount+1, "M%d 10l4-7 4 7z"
		default:
			continue
		}
		index := slices.IndexFunc(view.Paths, func(p gridPath) bool { return p.coloredCause == cause })
		if index < 0 {
			index, view.Paths = len(view.Paths), append(view.Paths, gridPath{coloredCause: cause})
		}
		view.Paths[index].Path += fmt.Sprintf(shape, cellUnits*i)
		view.Paths[index].cellCount++
	}
	view.Cells = strings.Join(cells, " ")
	slices.SortStableFunc(view.Paths, func(a, b gridPath) int { return cmp.Compare(b.cellCount, a.cellCount) })
	for _, path := range view.Paths {
		if path.Cause != nil && len(view.Causes) < maxRowCauses {
			view.Causes = append(view.Causes, path.coloredCause)
		}
	}
	return view
}
