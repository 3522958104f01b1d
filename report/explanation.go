package report

import (
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
)

// NewExplanationsView returns the view of how each failure got its verdict.
func NewExplanationsView(explanations []analyze.Explanation) *View {
	view := &View{}
	for i := range explanations {
		e, f := &explanations[i], &explanations[i].Failure
		view.Add("some failures", i, Status{Verdict: f.Verdict, Summary: FormatFailureName(f) + " in " + e.Job},
			NewField("error", Code(f.Headline)),
			NewField("why", Plain(f.Reason)),
			Field{Label: "stuck", Text: describeChain(f.Diagnosis)},
			Field{Label: "outage", Text: describeOutage(f.Diagnosis)},
			NewField("model", Plain(formatProbabilities(f.Probabilities))),
			NewField("objects", Plain(strings.Join(slices.Concat(e.Namespaces, e.Objects), ", "))),
			NewField("history", Plain(e.History)),
			newOccurrencesField(f.History))
		add := func(count int, title string, block Block) {
			if count > 0 {
				view.Add("some failures", i, NewHeading(title), block)
			}
		}
		add(len(e.Steps), "Steps", listSteps(e.Steps))
		add(len(e.Features), "Model features (log-odds against a flake)", newFeatureTable(e.Features))
		add(len(e.Vetoes), "Verdicts ruled out", NewList(e.Vetoes, len(e.Vetoes), func(v history.Veto) Item {
			return Item{Text: Text{Verdict(v.Verdict, string(v.Verdict)), Plain(": " + v.Reason)}}
		}))
		add(len(e.Matched), "Rules that match", listRuleNotes(e.Matched))
		add(len(e.Missed), "Near misses", listRuleNotes(e.Missed))
		add(len(e.Timeline), "Timeline (UTC)", newTimeline(e))
	}
	return view
}

func listSteps(steps []analyze.Step) List {
	list := List{Numbered: true}
	for _, step := range steps {
		item := Item{Text: Text{Plain(step.Question + " "), Dim("no")}}
		if step.Answer != nil {
			item.Text[1], item.Blocks = Plain("yes, but an earlier step decided"), []Block{Paragraph{Plain(step.Answer.Reason)}}
		}
		if step.Decided {
			item.Text[1] = Verdict(step.Answer.Verdict, "yes: "+string(step.Answer.Verdict))
		}
		list.Items = append(list.Items, item)
	}
	return list
}

func newFeatureTable(features []history.Contribution) Table {
	table := Table{Header: []string{"Value", "Regression", "Broken", "Feature"}}
	for _, f := range features {
		table.Rows = append(table.Rows, Cells(Plainf("%.2f", f.Value),
			Plainf("%+.2f", f.Value*f.RegressionWeight), Plainf("%+.2f", f.Value*f.BrokenWeight), Plain(f.Description)))
	}
	return table
}

func listRuleNotes(notes []analyze.RuleNote) List {
	return NewList(notes, len(notes), func(note analyze.RuleNote) Item {
		return Item{Text: Text{Code(note.Rule), Plainf(" (%s): %s", note.Verdict, note.Summary)}, Blocks: []Block{Paragraph{Plain(note.Why)}}}
	})
}

// newTimeline merges the test's start and end into the evidence.
func newTimeline(e *analyze.Explanation) List {
	events := slices.Clone(e.Timeline)
	if window := e.Failure.Window; window.IsKnown() {
		events = append(events, analyze.Evidence{Time: window.Start, Text: "the test starts"}, analyze.Evidence{Time: window.End, Text: "the test fails"})
		slices.SortStableFunc(events, func(a, b analyze.Evidence) int { return a.Time.Compare(b.Time) })
	}
	return NewList(events, len(events), func(event analyze.Evidence) Item {
		clock := Plain(event.Time.UTC().Format(time.TimeOnly) + " ")
		if event.File == "" {
			return Item{Text: Text{clock, Bold(event.Text)}}
		}
		return Item{Text: Text{clock, Plain(event.Rule + " "), Location(event.Location)}, Blocks: []Block{quoteEvidence(event)}}
	})
}
