package html

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/rules"
)

const (
	// maxFailures keeps the page quick to open when a whole suite fails, and
	// maxCauseFailures keeps one cause from taking all of it.
	maxFailures, maxCauseFailures = 200, 10
	// maxJobItems bounds a job's findings, problems and retried tests.
	maxJobItems = 50
)

type classificationView struct {
	*analyze.Report
	Title      string
	CauseViews limited[classifiedCause]
	JobViews   []classifiedJob
}

type classifiedCause struct {
	*analyze.Cause
	FailureViews limited[failureView]
	AdviceSpans  []spanView
}

type classifiedJob struct {
	*analyze.Job
	Timeline                      *timeline
	FindingViews, RoutineFindings limited[findingView]
	ProblemList                   limited[ci.Problem]
	RetriedList                   limited[analyze.Retried]
}

type findingView struct {
	*analyze.Finding
	Anchor    string
	Citations []citation
	// isCited is set if a failure's evidence cites the finding.
	isCited bool
}

// WriteClassification writes the verdicts on a run's jobs, with a timeline for each.
func WriteClassification(w io.Writer, r *analyze.Report) error {
	v := classificationView{Report: r, Title: report.FormatTitle(r)}
	anchors, causes := map[*analyze.Failure]string{}, limit(r.Causes, maxFailures)
	v.CauseViews.OmittedCount = causes.OmittedCount
	for i := range causes.Items {
		cause := &causes.Items[i]
		// Each later cause keeps room for one failure.
		positions := limit(cause.Failures, min(maxCauseFailures, maxFailures-len(anchors)-(len(causes.Items)-i-1)))
		causeView := classifiedCause{cause, limited[failureView]{OmittedCount: positions.OmittedCount}, splitCodeSpans(cause.Advice)}
		for _, position := range positions.Items {
			job, f := r.At(position)
			anchors[f] = fmt.Sprintf("failure-%d-%d", position.Job, position.Failure)
			view := newFailureView(&job.Job, f, anchors[f])
			if len(r.Jobs) > 1 {
				view.JobName = job.Name
			}
			causeView.FailureViews.Items = append(causeView.FailureViews.Items, view)
		}
		v.CauseViews.Items = append(v.CauseViews.Items, causeView)
	}
	for i := range r.Jobs {
		v.JobViews = append(v.JobViews, newClassifiedJob(&r.Jobs[i], i, anchors))
	}
	return getTemplates().ExecuteTemplate(w, "classification.html", v)
}

// splitCodeSpans finds the commands that advice encloses in backticks.
func splitCodeSpans(text string) []spanView {
	var spans []spanView
	for i, part := range strings.Split(text, "`") {
		spans = append(spans, spanView{report.Plain(part), i%2 == 1})
	}
	return spans
}

func newClassifiedJob(job *analyze.Job, jobIndex int, anchors map[*analyze.Failure]string) classifiedJob {
	isCited := map[string]bool{}
	for _, f := range job.Failures {
		for _, e := range f.Evidence {
			isCited[e.Rule] = true
		}
	}
	// The cited findings come first, so that the limit never omits them.
	var cited, uncited, routine []findingView
	for i := range job.Findings {
		f := &job.Findings[i]
		view := findingView{f, fmt.Sprintf("finding-%d-%d", jobIndex, i), newCitations(&job.Job, f.Evidence, ""), isCited[f.Rule]}
		switch {
		case f.Routine || f.Verdict == rules.Noise:
			routine = append(routine, view)
		case view.isCited:
			cited = append(cited, view)
		default:
			uncited = append(uncited, view)
		}
	}
	view := classifiedJob{
		Job: job, FindingViews: limit(slices.Concat(cited, uncited), maxJobItems), RoutineFindings: limit(routine, maxJobItems),
		ProblemList: limit(job.Problems, maxJobItems), RetriedList: limit(job.Retried, maxJobItems),
	}
	view.Timeline = newTimeline(job, anchors, view.FindingViews.Items)
	return view
}
