package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// A view is bounded, so that a thousand failures stay readable. JSON and JUnit hold everything.
const (
	maxDetailedCauses = 10
	maxListedCauses   = 25
	maxListedJobs     = 15
	maxListedNotes    = 8 // of each kind: problems, retries, findings
	maxTitleNames     = 3
	maxCitations      = 4
	maxOccurrences    = 3

	// maxCellNameLength keeps a name without spaces from pushing a table off the page.
	maxCellNameLength = 60
	maxNameLength     = 120
	maxHeadlineLength = 240
	maxSentenceLength = 600
)

// MaxFullNameLength is the length up to which a view never shortens a test's
// name. Of a job's Results it reads only the longer names.
const MaxFullNameLength = maxCellNameLength

// The priorities of a classification's sections.
const (
	priorityStatus = iota
	priorityCauses
	priorityCommands
	priorityEvidence
	priorityNotes
	priorityFailureList
)

// ClassificationOptions add what only the caller knows. Every field is optional.
type ClassificationOptions struct {
	// Title names the run. The default is Title of the report.
	Title string
	// URL is the run's page. The default is the page of the only job.
	URL string
	// Notes follow the table of causes, and say for example how to rerun.
	Notes []Block
	// Reproduce is the command that gives the same verdict locally.
	Reproduce []string
	// MarkCommand is the PR comment that marks a failure, such as "/flakesift mark". It replaces the shell command in next steps.
	MarkCommand string
}

// listSources returns the arguments that follow "flakesift classify" in Reproduce, up to its first flag.
func (o ClassificationOptions) listSources() []string {
	arguments := o.Reproduce[min(len(o.Reproduce), 2):]
	if i := slices.IndexFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "--") }); i >= 0 {
		return arguments[:i]
	}
	return arguments
}

// NewClassificationView returns the view of a report: the answer, each cause with its
// evidence and next step, and then whatever else was found.
func NewClassificationView(r *analyze.Report, options ClassificationOptions) *View {
	view, remarks := &View{}, collectRemarks(r)
	causes := make([]causeView, min(len(r.Causes), maxListedCauses))
	for i := range causes {
		causes[i] = newCauseView(r, &r.Causes[i], nextStepOptions{options.listSources(), options.MarkCommand})
	}
	view.Add("the answer", priorityStatus, newStatus(r, options))
	view.Add("the table of causes", priorityCauses, MarkdownOnly(newCauseTable(causes), countUnlistedCauses(r, "")))
	view.Add("what is incomplete", priorityCauses, MarkdownOnly(remarks.newWarningBlocks()...))
	view.Add("notes", priorityCommands, options.Notes...)
	if len(r.Jobs) == 1 && lacksOutcome(&r.Jobs[0]) {
		view.Add("", priorityCommands, TerminalOnly(NewField("next",
			Plain("Add the job's test results or console log as a SOURCE. If this is the log of a failed job, pass --conclusion failure."))))
	}
	var summaries Table
	for i, c := range causes {
		if i < maxDetailedCauses {
			view.Add("some evidence", priorityEvidence, c.toDetails())
		} else {
			summaries.Rows = append(summaries.Rows, Cells(Verdict(c.Verdict, string(c.Verdict)),
				Plain(c.formatTitle(1, maxCellNameLength)+": "+shortenError(c.Headline, maxNameLength))))
		}
	}
	view.Add("", priorityNotes, TerminalOnly(summaries, countUnlistedCauses(r, " --json lists them all.")))
	remarks.addSections(view, r)
	if len(r.Causes) > maxListedCauses {
		view.Add("the list of all failures", priorityFailureList, MarkdownOnly(Details{Summary: "All failures", Blocks: []Block{listAllFailures(r)}}))
	}
	if len(options.Reproduce) > 0 {
		command := CodeBlock{Language: "sh", Text: escape.Shell(options.Reproduce...)}
		view.Add("how to reproduce", priorityCommands, MarkdownOnly(Details{Summary: "Reproduce locally", Blocks: []Block{command}}))
	}
	if remarks.routineCount > 0 {
		view.Add("notes", priorityNotes, Paragraph{Dim(format.Count(remarks.routineCount, "routine warning") + " ignored.")})
	}
	return view
}

// lacksOutcome reports whether local files were read completely, and show neither a test nor how the job ended.
func lacksOutcome(job *analyze.Job) bool {
	return job.Verdict == ci.Unknown && job.System == "" && job.Conclusion == "" && job.Tests.Total+len(job.Failures)+len(job.Problems) == 0
}

func newStatus(r *analyze.Report, options ClassificationOptions) Status {
	status := Status{Verdict: r.Verdict, Subject: shortenName(cmp.Or(options.Title, FormatTitle(r))), Summary: shortenError(r.Summary, maxSentenceLength)}
	status.Facts = []Span{Plain(findCommonFact(r, func(j *analyze.Job) string { return format.Commit(j.Commit) }))}
	var total analyze.Counts
	attempt := 0
	for i := range r.Jobs {
		counts := r.Jobs[i].Tests
		total.Total, total.Passed, total.Failed = total.Total+counts.Total, total.Passed+counts.Passed, total.Failed+counts.Failed
		total.Flaky, total.Skipped = total.Flaky+counts.Flaky, total.Skipped+counts.Skipped
		attempt = max(attempt, r.Jobs[i].Attempt)
	}
	if attempt > 1 {
		status.Facts = append(status.Facts, Plainf("attempt %d", attempt))
	}
	// The results of a green job are not downloaded, so their absence is not worth a remark.
	if total.Total > 0 || r.Verdict != ci.Pass {
		status.Facts = append(status.Facts, Plain(formatTestCounts(total)))
	}
	if url := escape.URL(cmp.Or(options.URL, findCommonFact(r, func(j *analyze.Job) string { return j.URL }))); url != "" {
		status.Facts = append(status.Facts, Plain("logs").WithURL(url))
	}
	return status
}

func newCauseTable(causes []causeView) Table {
	table := Table{Header: []string{"Verdict", "Tests", "Why"}}
	for _, c := range causes {
		verdict := Text{Verdict(c.Verdict, string(c.Verdict))}
		if c.Confidence == ci.Confirmed {
			verdict = append(verdict, LineBreak(), Dim("confirmed"))
		}
		tests := Text{Code(c.shortenTestName(c.tests[0], maxCellNameLength))}
		if c.failure.Test == "" && len(c.tests) == 1 {
			tests = Text{Plain(shortenName(c.tests[0]))}
		}
		if len(c.tests) > 1 {
			tests = append(tests, Plain(" and "+format.Number(len(c.tests)-1)+" more"))
		}
		if c.failure.NewTest {
			tests = append(tests, LineBreak(), Dim("new in this PR"))
		}
		if c.multipleJobs {
			tests = append(tests, LineBreak(), Dim("in "+shortenName(format.List(c.jobs, 2))))
		}
		why := Join(LineBreak(), Code(shortenError(c.Headline, maxNameLength)), Plain(shortenError(c.Reason, maxSentenceLength)))
		// For an unknown verdict, the state of the cluster is the best lead, so it is not collapsed.
		for _, line := range []Text{describeChain(c.failure.Diagnosis), describeOutage(c.failure.Diagnosis)} {
			if c.Verdict == ci.Unknown && line != nil {
				why = append(append(why, LineBreak()), line...)
			}
		}
		table.Rows = append(table.Rows, []Text{verdict, tests, why})
	}
	return table
}

// countUnlistedCauses counts, by verdict, the causes after maxListedCauses.
func countUnlistedCauses(r *analyze.Report, suffix string) Paragraph {
	if len(r.Causes) <= maxListedCauses {
		return nil
	}
	unlisted, counts := r.Causes[maxListedCauses:], map[ci.Verdict]int{}
	for i := range unlisted {
		counts[unlisted[i].Verdict]++
	}
	var parts []string
	for _, verdict := range []ci.Verdict{ci.Regression, ci.Unknown, ci.Broken, ci.Flake} {
		if counts[verdict] > 0 {
			parts = append(parts, format.Number(counts[verdict])+" "+string(verdict))
		}
	}
	return Paragraph{Plain("And " + format.Count(len(unlisted), "more cause") + ": " + strings.Join(parts, ", ") + "." + suffix)}
}

func listAllFailures(r *analyze.Report) CodeBlock {
	var out strings.Builder
	for i := range r.Causes {
		for _, position := range r.Causes[i].Failures {
			_, f := r.At(position)
			fmt.Fprintf(&out, "%-*s  %s\n", len(ci.Regression), f.Verdict, shortenName(FormatFailureName(f)))
		}
	}
	return CodeBlock{Text: out.String()}
}

// findCommonFact returns a fact if every job has the same value, and otherwise "".
func findCommonFact(r *analyze.Report, getFact func(*analyze.Job) string) string {
	fact := ""
	for i := range r.Jobs {
		if i > 0 && getFact(&r.Jobs[i]) != fact {
			return ""
		}
		fact = getFact(&r.Jobs[i])
	}
	return fact
}

func formatTestCounts(c analyze.Counts) string {
	if c.Total == 0 {
		return "no test results"
	}
	var parts []string
	for i, count := range []int{c.Failed, c.Passed, c.Flaky, c.Skipped} {
		if count > 0 {
			parts = append(parts, format.Number(count)+" "+[]string{"failed", "passed", "passed on retry", "skipped"}[i])
		}
	}
	return format.Count(c.Total, "test") + ": " + strings.Join(parts, ", ")
}

// listFailedJobs returns the jobs that did not pass, the most severe first.
func listFailedJobs(r *analyze.Report) []*analyze.Job {
	var jobs []*analyze.Job
	for i := range r.Jobs {
		if r.Jobs[i].Verdict != ci.Pass {
			jobs = append(jobs, &r.Jobs[i])
		}
	}
	slices.SortStableFunc(jobs, func(a, b *analyze.Job) int { return b.Verdict.Compare(a.Verdict) })
	return jobs
}

// FormatJobName returns a job's name, or "job" if it has none.
func FormatJobName(job *analyze.Job) string { return cmp.Or(job.Name, "job") }

// shortenError returns one line that keeps the end of text, where an error's reason is.
func shortenError(text string, maxLength int) string {
	return truncate.Text(escape.Line(text, 0), maxLength, truncate.KeepEnd)
}

func shortenName(name string) string { return shortenError(name, maxNameLength) }
