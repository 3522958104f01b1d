package html

import (
	"io"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/nightly"
)

// These keep the page under 5 MB and quick to open. The JSON has everything.
const (
	maxCauses, maxTests, maxJobs = 500, 500, 200
	maxGrids, maxTableRows       = 16, 15
	// maxNames is how many tests, jobs or breaks of a cause are listed, and how many causes of a test.
	maxNames = 20
)

type nightlyView struct {
	*trend.Report
	Title, Dates, Summary  string
	ImpactNote, DraftsNote string
	Cards, Drafts          []*causeView
	Tiles                  []tile
	Charts                 []chart
	CauseViews             limited[*causeView]
	TestViews              limited[*testView]
	JobViews               limited[jobView]
	Tables                 []tableView
	// Statuses are those of CauseViews, to filter by.
	Statuses []string
	// SearchNames are the names that a cause's list omits, and that the search must find all the same.
	SearchNames []string

	causeViews        map[*trend.Cause]*causeView
	testAnchors       map[ci.TestID]string
	searchNameIndexes map[string]int
}

type jobView struct {
	trend.Job
	// Anchor is empty without a GridView.
	Anchor                         string
	Bar, PreviousBar               []box
	FlakeShare, PreviousFlakeShare history.Rate
	Change                         string
	GridView                       *gridView
}

type tableView struct {
	nightly.Table
	RowViews []rowView
}

type rowView struct {
	Cause *causeView
	Cells []spanView
}

type spanView struct {
	report.Span
	IsCode bool
}

// tile is a headline figure. Change is "better" or "worse" if it is significant.
type tile struct{ Label, Value, Previous, Change string }

// WriteNightly writes the flake report.
func WriteNightly(w io.Writer, r *trend.Report) error {
	v := &nightlyView{
		Report: r, Title: nightly.FormatTitle(r), Dates: nightly.FormatPeriod(r), Summary: nightly.FormatSummary(r),
		ImpactNote: nightly.ImpactNote, DraftsNote: nightly.DraftsNote,
		causeViews: map[*trend.Cause]*causeView{}, testAnchors: map[ci.TestID]string{}, searchNameIndexes: map[string]int{},
	}
	if r.Total.Runs > 0 {
		v.Tiles, v.Charts = newTiles(r.Total), []chart{newRunsChart(r.Slots, r.Total.Series), newPassRateChart(r.Slots, r.Total)}
	}
	v.addTables()
	v.addCauses(v.addTests())
	v.addJobs()
	return getTemplates().ExecuteTemplate(w, "nightly.html", v)
}

func (v *nightlyView) addTables() {
	for _, table := range nightly.NewTables(v.Report) {
		view := tableView{Table: table.LimitRows(maxTableRows)}
		for _, row := range view.Rows {
			var cells []spanView
			for _, span := range row.Cells {
				cells = append(cells, spanView{span, span.Style == report.StyleCode})
			}
			view.RowViews = append(view.RowViews, rowView{v.getCauseView(row.Cause), cells})
		}
		v.Tables = append(v.Tables, view)
	}
}

func (v *nightlyView) addJobs() {
	jobs := limit(v.Jobs, maxJobs)
	v.JobViews.OmittedCount = jobs.OmittedCount
	maxFailed := 0
	for _, job := range jobs.Items {
		if maxFailed = max(maxFailed, job.CountFailed()); job.HasPrevious() {
			maxFailed = max(maxFailed, job.Previous.CountFailed())
		}
	}
	for i, job := range jobs.Items {
		view := jobView{
			Job: job, Bar: newFailedRunsBar(job.RunCounts, maxFailed), PreviousBar: newFailedRunsBar(job.Previous, maxFailed),
			FlakeShare: getFlakeShare(job.RunCounts), PreviousFlakeShare: getFlakeShare(job.Previous), Change: formatChange(job),
		}
		if i < maxGrids && len(job.Grid.Rows) > 0 {
			view.Anchor, view.GridView = newAnchor("job", job.Name), v.newGridView(job.Grid)
		}
		v.JobViews.Items = append(v.JobViews.Items, view)
	}
}

func getFlakeShare(counts trend.RunCounts) history.Rate {
	return history.NewRate(counts.Flake, counts.CountFailed())
}

// formatChange compares a job's first-attempt pass rate with that of the previous period.
func formatChange(job trend.Job) string {
	if !job.HasPrevious() {
		return ""
	}
	return map[history.Direction]string{history.Rising: "better", history.Falling: "worse"}[history.CompareRates(job.Previous.FirstAttempts, job.FirstAttempts)]
}

func newTiles(total trend.Job) []tile {
	formatCounts := func(c trend.RunCounts) []string {
		return []string{
			nightly.FormatRate(c.FirstAttempts), format.Number(c.CountFailed()) + " of " + format.Number(c.Runs),
			nightly.FormatRate(getFlakeShare(c)), nightly.FormatHours(c.HoursLost),
		}
	}
	tiles := []tile{{Label: "Passed on the first attempt", Change: formatChange(total)}, {Label: "Failed runs"}, {Label: "Failed only by flakes"}, {Label: "Lost to flakes"}}
	for i := range tiles {
		if tiles[i].Value = formatCounts(total.RunCounts)[i]; total.HasPrevious() && formatCounts(total.Previous)[i] != "-" {
			tiles[i].Previous = formatCounts(total.Previous)[i]
		}
	}
	return slices.DeleteFunc(tiles, func(t tile) bool { return t.Value == "-" })
}
