package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/report/format"
)

// maxListedCases is enough failures to show a pattern.
const maxListedCases = 10

// NewBacktestView returns the view of a backtest: its four rates, their breakdown, and the wrong verdicts.
func NewBacktestView(r *backtest.Result) *View {
	if r.Runs == 0 {
		return NewMessageView("No runs to replay. Ingest some, or give an earlier --since.")
	}
	view := NewMessageView(fmt.Sprintf("Replayed %s from %s to %s: %s, of which %s went away, %s lasted and %s had no clear outcome.",
		format.Count(r.Runs, "run"), format.Date(r.Period.Start), format.Date(r.Period.End), format.Count(r.Failures, "failure"),
		format.Number(r.Flakes), format.Number(r.Lasting), format.Number(r.Failures-r.Flakes-r.Lasting)))
	steps, rules := newScoreTable("Step"), newScoreTable("Rule")
	for _, step := range r.Steps {
		steps.Rows = append(steps.Rows, newScoreRow(string(step.Basis), step.Score))
	}
	for _, rule := range r.Rules {
		rules.Rows = append(rules.Rows, newScoreRow(rule.Rule, rule.Score))
	}
	if r.Failures > 0 {
		view.Add("the rates", 0, newRateTable(r))
	}
	view.Add("the steps", 1, steps)
	view.Add("the rules", 1, rules)
	view.Add("the calibration", 1, newCalibrationTable(r.Calibration))
	if len(r.Mistakes) > 0 {
		view.Add("the wrong verdicts", 1, NewHeading("Excused, but lasted:"),
			NewList(r.Mistakes, maxListedCases, func(c backtest.Case) Item { return describeCase(c, c.Reason) }))
	}
	if r.Draft != nil {
		addDraftSections(view, r.Draft)
	}
	return view
}

func newRateTable(r *backtest.Result) Table {
	var table Table
	for _, rate := range []struct {
		name, meaning string
		getFraction   func(backtest.Score) (count, total int)
	}{
		{"Caught", "flakes called flake", func(s backtest.Score) (int, int) { return s.Caught, s.Flakes }},
		{"Excused", "lasting failures called flake", func(s backtest.Score) (int, int) { return s.Excused, s.Lasting }},
		{"Named", "lasting failures called regression or broken", func(s backtest.Score) (int, int) { return s.Named, s.Lasting }},
		{"Blamed", "flakes called regression or broken", func(s backtest.Score) (int, int) { return s.Blamed, s.Flakes }},
	} {
		count, total := rate.getFraction(r.Score)
		row := Cells(Bold(rate.name), Plain(formatPercent(count, total)))
		if r.Draft != nil {
			row = append(row, Text{Plain("(was " + formatPercent(rate.getFraction(r.Draft.Before)) + ")")})
		}
		table.Rows = append(table.Rows, append(row, Text{Plainf("%s of %s %s", format.Number(count), format.Number(total), rate.meaning)}))
	}
	return table
}

func newScoreTable(subject string) Table {
	return Table{Header: []string{subject, "Decided", "Caught", "Excused", "Named", "Blamed", "Called flake, failed again"}}
}

func newScoreRow(name string, s backtest.Score) []Text {
	row := Cells(Plain(shortenName(name)))
	for _, count := range []int{s.Failures, s.Caught, s.Excused, s.Named, s.Blamed} {
		row = append(row, Text{Plain(format.Number(count))})
	}
	if s.CalledFlake == 0 {
		return append(row, Text{Plain("-")})
	}
	return append(row, Text{Plainf("%d of %d", s.FailedAgain, s.CalledFlake)})
}

func newCalibrationTable(bins []backtest.CalibrationBin) Table {
	table := Table{Header: []string{"Flake probability", "Failures", "Predicted flakes", "Actual flakes"}}
	for _, bin := range bins {
		table.Rows = append(table.Rows, Cells(Plainf("%.0f%% to %.0f%%", 100*bin.From, 100*bin.To), Plain(format.Number(bin.FailureCount)),
			Plainf("%.1f%%", 100*bin.MeanProbability), Plain(formatPercent(bin.FlakeCount, bin.FailureCount))))
	}
	return table
}

func addDraftSections(view *View, draft *backtest.Draft) {
	title := "The draft would have changed no verdict."
	if len(draft.Changes) > 0 {
		title = "The draft would have changed " + format.Count(len(draft.Changes), "verdict") + ":"
	}
	outcomes := map[history.Outcome]string{history.Recovered: "it went away", history.Persisted: "it lasted", history.Unclear: "what happened next is unclear"}
	view.Add("the draft's changes", 0, NewHeading(title), NewList(draft.Changes, maxListedCases, func(c backtest.Change) Item {
		return describeCase(c.Case, fmt.Sprintf("From %s to %s by %s; %s.",
			c.Was, c.Verdict, cmp.Or(strings.Join(c.Rules, ", "), string(c.Basis)), outcomes[c.Outcome]))
	}))
	if len(draft.Untried) > 0 {
		view.Add("the untried rules", 0, Paragraph{Plainf(`Not tried, since history keeps no logs, events or containers: %s. Try them with "flakesift classify --rules".`,
			format.List(draft.Untried, maxListedCases))})
	}
}

func describeCase(c backtest.Case, note string) Item {
	return Item{
		Text:   Text{Plain(format.Date(c.Started) + " " + shortenName(c.Job) + ": "), Code(shortenName(cmp.Or(c.Test, jobLevelName)))},
		Blocks: []Block{Paragraph{Code(shortenError(c.Headline, maxHeadlineLength))}, Paragraph{Plain(note)}, Paragraph{Link("", c.URL)}},
	}
}

func formatPercent(count, total int) string {
	if total == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(total))
}
