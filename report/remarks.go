package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/rules"
)

// remark is one line about a file, a test or a rule.
type remark struct {
	// job is empty in a report of one job.
	job, subject string
	message      Span
}

func (r remark) toItem() Item {
	r.message.Text = shortenError(r.message.Text, maxSentenceLength)
	return Item{Text: Join(Plain(": "), Plain(shortenName(r.job)), Code(shortenError(r.subject, maxHeadlineLength)), r.message)}
}

// uncorrelatedFinding is what one rule matched, in all jobs, without explaining a failure.
type uncorrelatedFinding struct {
	// Finding and job are those of the first match.
	*analyze.Finding
	job         *analyze.Job
	recordCount int
}

// remarks is everything that a classification says beside its causes.
type remarks struct {
	// warnings say why the list of causes may be incomplete.
	warnings, newFlakyTests             []remark
	problems, retried, ignored, expired []remark
	findings                            []*uncorrelatedFinding
	// routineCount counts records.
	routineCount int
}

func collectRemarks(r *analyze.Report) *remarks {
	all := &remarks{}
	var minorProblems []remark
	findingOfRule := map[string]*uncorrelatedFinding{}
	for i := range r.Jobs {
		job, name := &r.Jobs[i], ""
		if len(r.Jobs) > 1 {
			name = FormatJobName(job)
		}
		if job.Reason != "" && (name != "" || !strings.Contains(r.Summary, job.Reason)) && job.Verdict != ci.Pass {
			all.warnings = append(all.warnings, remark{job: name, message: Plain(job.Reason)})
		}
		if job.Tests.NotRun > 0 {
			all.warnings = append(all.warnings, remark{job: name, message: Plain(format.Count(job.Tests.NotRun, "test") + " did not run.")})
		}
		for _, p := range job.Problems {
			if p.Lost {
				all.problems = append(all.problems, remark{name, p.File, Plain(p.Message + " (results may be missing)")})
			} else {
				minorProblems = append(minorProblems, remark{name, p.File, Plain(p.Message)})
			}
		}
		for _, test := range job.Retried {
			if test.NewTest {
				all.newFlakyTests = append(all.newFlakyTests, remark{name, test.Test, Code(test.Headline)})
			} else {
				all.retried = append(all.retried, remark{name, test.Test, Code(test.Headline)})
			}
		}
		for _, p := range job.Ignored {
			// Each job of a run lists the artifacts of the whole run, so these omit the job.
			all.ignored = append(all.ignored, remark{subject: p.File, message: Plain(p.Message)})
		}
		if job.Verdict != ci.Pass || r.Verdict == ci.Pass {
			all.addFindings(job, findingOfRule)
		}
	}
	all.problems = append(all.problems, minorProblems...)
	slices.SortFunc(all.ignored, func(a, b remark) int {
		return cmp.Or(cmp.Compare(a.subject, b.subject), cmp.Compare(a.message.Text, b.message.Text))
	})
	all.ignored = slices.Compact(all.ignored)
	order := []rules.Verdict{rules.Regression, rules.Flake, rules.Note}
	slices.SortStableFunc(all.findings, func(a, b *uncorrelatedFinding) int {
		return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
	})
	for _, e := range r.ExpiredRules {
		message := "expired on " + e.Expired + " and excuses nothing; renew or remove it in " + e.File
		if e.Owner != "" {
			message += " (owner " + e.Owner + ")"
		}
		all.expired = append(all.expired, remark{subject: e.Rule, message: Plain(message)})
	}
	return all
}

func (all *remarks) addFindings(job *analyze.Job, findingOfRule map[string]*uncorrelatedFinding) {
	isCorrelated := map[string]bool{}
	for i := range job.Failures {
		for _, rule := range job.Failures[i].Rules {
			isCorrelated[rule] = true
		}
		for _, e := range job.Failures[i].Evidence {
			isCorrelated[e.Rule] = true
		}
	}
	for i := range job.Findings {
		switch f := &job.Findings[i]; {
		case f.Routine || f.Verdict == rules.Noise:
			all.routineCount += f.Count
		case isCorrelated[f.Rule]:
		case findingOfRule[f.Rule] != nil:
			findingOfRule[f.Rule].recordCount += f.Count
		default:
			findingOfRule[f.Rule] = &uncorrelatedFinding{f, job, f.Count}
			all.findings = append(all.findings, findingOfRule[f.Rule])
		}
	}
}

func listRemarks(list []remark) List { return NewList(list, maxListedNotes, remark.toItem) }

// newWarningBlocks are the remarks that Markdown must not collapse.
func (all *remarks) newWarningBlocks() []Block {
	var blocks []Block
	for _, item := range listRemarks(all.warnings).Items {
		blocks = append(blocks, append(Paragraph{Plain("⚠️ ")}, item.Text...))
	}
	if len(all.newFlakyTests) > 0 {
		blocks = append(blocks, Paragraph{Plain("⚠️ "), Bold(newFlakyTestsTitle + ":")}, listRemarks(all.newFlakyTests))
	}
	return blocks
}

const newFlakyTestsTitle = "New in this PR, and passed only on a retry"

// addSections gives a terminal a section for each kind of remark. In Markdown
// those that decide nothing share one collapsed block, to keep a comment short.
func (all *remarks) addSections(view *View, r *analyze.Report) {
	var topics []string
	var collapsed []Block
	add := func(count int, title, topic string, blocks ...Block) {
		if count == 0 {
			return
		}
		blocks = append([]Block{NewHeading(title)}, blocks...)
		view.Add("", priorityNotes, TerminalOnly(blocks...))
		if topic != "" {
			topics, collapsed = append(topics, topic), append(collapsed, blocks...)
		}
	}
	if failed := listFailedJobs(r); len(r.Jobs) > 1 {
		topic := ""
		if len(failed) > 0 {
			topic = format.Count(len(r.Jobs), "job")
		}
		add(len(r.Jobs), "Jobs", topic, newJobTable(failed, len(r.Jobs)-len(failed)))
	}
	add(len(all.warnings), "Incomplete", "", listRemarks(all.warnings))
	add(len(all.problems), "Problems", "", listRemarks(all.problems))
	add(len(all.newFlakyTests), newFlakyTestsTitle, "", listRemarks(all.newFlakyTests))
	add(len(all.retried), "Passed on retry", format.Number(len(all.retried))+" passed on retry", listRemarks(all.retried))
	add(len(all.findings), "Also seen, tied to no failure", format.Count(len(all.findings), "other finding"),
		NewList(all.findings, maxListedNotes, func(f *uncorrelatedFinding) Item { return f.toItem(len(r.Jobs) > 1) }))
	add(len(all.expired), "Expired rules", format.Count(len(all.expired), "expired rule"), listRemarks(all.expired))
	add(len(all.ignored), "Artifacts not read", format.Count(len(all.ignored), "artifact")+" not read", listRemarks(all.ignored))
	if len(all.problems) > 0 {
		summary := "⚠️ " + format.Count(len(all.problems), "problem") + " with the artifacts"
		view.Add("the problems", priorityCauses, MarkdownOnly(Details{Summary: summary, Blocks: []Block{listRemarks(all.problems)}}))
	}
	if len(topics) > 0 {
		view.Add("notes", priorityNotes, MarkdownOnly(Details{Summary: "More: " + strings.Join(topics, ", "), Blocks: collapsed}))
	}
}

func (f *uncorrelatedFinding) toItem(multipleJobs bool) Item {
	item := Item{Text: Text{Plain(shortenError(f.Summary+" ("+f.Rule+", "+format.Count(f.recordCount, "record")+")", maxSentenceLength))}}
	for _, e := range takeFirst(f.Evidence, 1) {
		location := Paragraph{linkLocation(f.job, e)}
		if multipleJobs {
			location = append(location, Plain(" in "), linkJob(f.job))
		}
		item.Blocks = []Block{location, MarkdownOnly(quoteEvidence(e))}
	}
	return item
}

func linkJob(job *analyze.Job) Span { return Plain(shortenName(FormatJobName(job))).WithURL(job.URL) }

func newJobTable(failed []*analyze.Job, passedCount int) Table {
	table := Table{Header: []string{"Verdict", "Job", "Results"}}
	for _, job := range takeFirst(failed, maxListedJobs) {
		table.Rows = append(table.Rows, Cells(Verdict(job.Verdict, string(job.Verdict)), linkJob(job), Plain(formatTestCounts(job.Tests))))
	}
	if len(failed) > maxListedJobs {
		table.Rows = append(table.Rows, Cells(Span{}, Dim("and "+format.Count(len(failed)-maxListedJobs, "more job")+" that did not pass"), Span{}))
	}
	if passedCount > 0 {
		table.Rows = append(table.Rows, Cells(Verdict(ci.Pass, string(ci.Pass)), Plain(format.Count(passedCount, "job")), Span{}))
	}
	return table
}
