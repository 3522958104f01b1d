package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flakesift/flakesift/analyze/compare"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
)

// maxListedChanges bounds the failures of one kind in one job.
const maxListedChanges = 20

// NewComparisonView returns the view of what a rerun changed: the answer, and then each job's failures by their change.
func NewComparisonView(c *compare.Comparison) *View {
	status := map[compare.Rerun]Status{
		compare.Needless:  {Verdict: ci.Pass, Label: "No rerun needed"},
		compare.Worth:     {Verdict: ci.Flake, Label: "Rerun"},
		compare.Pointless: {Verdict: ci.Regression, Label: "Do not rerun"},
		compare.Unclear:   {Verdict: ci.Unknown, Label: "Look first"},
	}[c.Rerun]
	status.Summary = c.Summary
	view := NewView(status)
	for i := range c.Jobs {
		job := &c.Jobs[i]
		title := Text{Plain(shortenName(job.Name) + ": "), describeExecution(job, job.Before, "first"), Plain(" → "), describeExecution(job, job.After, "second")}
		blocks := append([]Block{Heading{Text: title}}, groupChanges(job)...)
		view.Add("some jobs", 1, append(blocks, listComparisonWarnings(job)...)...)
	}
	return view
}

// groupChanges returns a title and a list for each run of failures with the same change.
func groupChanges(job *compare.Job) []Block {
	titles := map[compare.Change]string{
		compare.Same: "Failed the same way", compare.Different: "Failed differently", compare.New: "New", compare.NotRun: "Did not run again",
		compare.Passed: map[compare.Code]string{
			compare.SameCode:    "Passed this time: a confirmed flake",
			compare.UnknownCode: "Passed this time: a flake, if the code was the same",
			compare.OtherCode:   "Passed this time, on other code",
		}[job.Code],
	}
	var blocks []Block
	for failures := job.Failures; len(failures) > 0; {
		count := 1
		for count < len(failures) && failures[count].Change == failures[0].Change {
			count++
		}
		title := Paragraph{Bold(titles[failures[0].Change]), Plain(" (" + format.Number(count) + ")")}
		blocks, failures = append(blocks, title, NewList(failures[:count], maxListedChanges, describeChange)), failures[count:]
	}
	return blocks
}

func describeChange(f compare.Failure) Item {
	headline := func(label, text string) Item {
		return Item{Text: Text{Plain(label), Code(shortenError(text, maxHeadlineLength))}}
	}
	headlines := []Item{headline("", cmp.Or(f.After, f.Before, noMessage))}
	if f.Change == compare.Different {
		headlines = []Item{headline("was: ", f.Before), headline("now: ", cmp.Or(f.After, "(no message of its own)"))}
	}
	return Item{Text: Text{Code(shortenError(cmp.Or(f.Test, jobLevelName), maxHeadlineLength))}, Blocks: []Block{List{Items: headlines}}}
}

// describeExecution names one of a job's two executions by what tells them apart, or else by fallback.
func describeExecution(job *compare.Job, e *compare.Execution, fallback string) Span {
	if e == nil {
		return Plain("not run")
	}
	isSameRun := job.Before != nil && job.After != nil && job.Before.Run == job.After.Run
	var words []string
	if e.Run != "" && !isSameRun {
		words = append(words, "run "+e.Run)
	}
	if e.Attempt > 1 || e.Attempt == 1 && isSameRun {
		words = append(words, fmt.Sprint("attempt ", e.Attempt))
	}
	if e.Commit != "" && job.Code == compare.OtherCode {
		words = append(words, "at "+format.Commit(e.Commit))
	}
	return Plain(shortenName(cmp.Or(strings.Join(words, " "), fallback))).WithURL(e.URL)
}

func listComparisonWarnings(job *compare.Job) []Block {
	var blocks []Block
	warn := func(condition bool, text string) {
		if condition {
			blocks = append(blocks, Paragraph{Warning(text)})
		}
	}
	last := cmp.Or(job.After, job.Before)
	warn(job.Missing > 0, format.Count(job.Missing, "test")+" passed the first time and did not run the second.")
	warn(job.Before != nil && job.Before.Lost, "Some results of the first time could not be read.")
	warn(job.After != nil && job.After.Lost, "Some results of the second time could not be read.")
	warn(last.Conclusion == ci.Cancelled, "The job was cancelled.")
	warn(last.Conclusion == "" && last.Tests == 0, "No test results were found, and nothing says how the job ended.")
	return blocks
}
