package report

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/truncate"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
)

// An excerpt keeps the first and last lines of a failure's text, where runners put the cause.
const (
	excerptHeadLines = 8
	excerptTailLines = 12
)

// causeView is a cause with the failure that represents it.
type causeView struct {
	*analyze.Cause
	// tests and jobs are distinct names.
	tests, jobs []string
	failure     *analyze.Failure
	job         *analyze.Job
	// multipleJobs is set if the report has several jobs, so that names and files need their job.
	multipleJobs    bool
	nextStepOptions nextStepOptions
}

func newCauseView(r *analyze.Report, cause *analyze.Cause, options nextStepOptions) causeView {
	c := causeView{Cause: cause, multipleJobs: len(r.Jobs) > 1, nextStepOptions: options}
	seenTests, seenJobs := map[string]bool{}, map[string]bool{}
	for _, position := range cause.Failures {
		job, f := r.At(position)
		// The cause's reason cites the evidence of one failure, so prefer that failure.
		if c.failure == nil || c.failure.Reason != cause.Reason && f.Reason == cause.Reason {
			c.failure, c.job = f, job
		}
		if name := FormatFailureName(f); !seenTests[name] {
			c.tests, seenTests[name] = append(c.tests, name), true
		}
		if name := FormatJobName(job); !seenJobs[name] {
			c.jobs, seenJobs[name] = append(c.jobs, name), true
		}
	}
	return c
}

// shortenTestName shortens name to maxLength characters, or to a multiple of
// that if another test of the job would otherwise look the same.
func (c causeView) shortenTestName(name string, maxLength int) string {
	for ; ; maxLength *= 2 {
		short := truncate.Text(name, maxLength, truncate.KeepEnd)
		isAmbiguous := short != name && maxLength < maxSentenceLength && slices.ContainsFunc(c.job.Results, func(other ci.Test) bool {
			return len(other.Name) > maxLength && other.Name != name && truncate.Text(other.Name, maxLength, truncate.KeepEnd) == short
		})
		if !isAmbiguous {
			return short
		}
	}
}

// formatTitle names the first maxNames tests, and counts the others.
func (c causeView) formatTitle(maxNames, maxLength int) string {
	names := slices.Clone(c.tests)
	for i, name := range takeFirst(names, maxNames) {
		names[i] = c.shortenTestName(name, maxLength)
	}
	return format.List(names, maxNames)
}

// details omits from Markdown what the table of causes shows.
func (c causeView) toDetails() Details {
	f, title, reason, jobs := c.failure, c.formatTitle(maxTitleNames, maxNameLength), c.Reason, ""
	var tests Text
	if len(c.tests) > 1 {
		title = format.Count(len(c.tests), "test") + ": " + title
	}
	if len(c.tests) > maxTitleNames {
		tests = newCodeList(c.tests, maxListedCauses)
	}
	if c.Confidence == ci.Confirmed {
		reason = "Confirmed. " + reason
	}
	if f.NewTest {
		reason += " The test is new in this PR."
	}
	var jobLink Span
	if c.multipleJobs {
		jobLink = linkJob(c.job)
		jobs = shortenError(format.List(c.jobs, maxTitleNames), maxSentenceLength)
	}
	message := newExcerpt(f.Message)
	return Details{Verdict: c.Verdict, Summary: title, Blocks: []Block{
		TerminalOnly(NewField("in", Plain(jobs)), NewField("error", Code(shortenError(c.Headline, maxHeadlineLength)))),
		MarkdownOnly(CodeBlock{Text: message}, NewField("in", jobLink)),
		NewField("at", Location(f.Source)),
		TerminalOnly(NewField("why", Plain(shortenError(reason, maxSentenceLength)))),
		Field{Label: "stuck", Text: describeChain(f.Diagnosis)},
		Field{Label: "outage", Text: describeOutage(f.Diagnosis)},
		NewField("model", Plain(formatProbabilities(f.Probabilities))),
		NewField("from", Plain(shortenError(c.formatOrigin(), maxSentenceLength))),
		// As code, the URL of an issue leaves no cross-reference in that issue's timeline.
		NewField("issue", Code(shortenError(c.Issue, maxHeadlineLength))),
		Field{Label: "evidence", Blocks: []Block{c.citeEvidence(f.Evidence, message)}},
		Field{Label: "unusual", Blocks: []Block{c.citeEvidence(f.Unusual, "")}},
		newOccurrencesField(f.History),
		MarkdownOnly(Field{Label: "tests", Text: tests}),
		c.newNextStepsField(),
	}}
}

// formatOrigin names the rules, the owner and the commits behind a verdict.
func (c causeView) formatOrigin() string {
	var parts []string
	for _, part := range [][2]string{
		{"rule", format.List(c.Rules, maxTitleNames)}, {"owner", c.Owner},
		{"last good commit", format.Commit(c.LastGood)}, {"first bad commit", format.Commit(c.FirstBad)},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return strings.Join(parts, "; ")
}

func (c causeView) newNextStepsField() Field {
	steps := listNextSteps(c.job, c.failure, c.nextStepOptions)
	if len(steps) == 0 {
		return NewField("next", Plain(shortenError(c.Advice, maxSentenceLength)))
	}
	return Field{Label: "next", Blocks: []Block{NewList(steps, len(steps), func(step analyze.NextStep) Item {
		if strings.HasPrefix(step.Command, "/") {
			// At the start of a line, even in a code block, a bot would obey the command.
			return Item{Text: Text{Plain(step.Description + " "), Code(step.Command)}}
		}
		return Item{Text: Text{Plain(step.Description)}, Blocks: []Block{CodeBlock{Language: "sh", Text: step.Command}}}
	})}}
}

// citeEvidence quotes each record, unless the headline or the excerpt already shows it.
func (c causeView) citeEvidence(evidence []analyze.Evidence, excerpt string) List {
	var list List
	for _, e := range takeFirst(evidence, maxCitations) {
		item, quote := Item{Text: Text{linkLocation(c.job, e)}}, quoteEvidence(e)
		if excerpt == "" || e.Text != c.Headline {
			item.Blocks = append(item.Blocks, TerminalOnly(quote))
		}
		if !strings.Contains(excerpt, newExcerpt(e.Text)) {
			item.Blocks = append(item.Blocks, MarkdownOnly(quote))
		}
		list.Items = append(list.Items, item)
	}
	return list
}

func linkLocation(job *analyze.Job, e analyze.Evidence) Span {
	return Location(e.Location).WithURL(BuildPermalink(&job.Job, e))
}

func quoteEvidence(e analyze.Evidence) CodeBlock {
	return CodeBlock{Text: shortenError(e.Text, maxSentenceLength), Wrap: true}
}

func formatProbabilities(p *history.Probabilities) string {
	if p == nil {
		return ""
	}
	return "flake " + formatProbability(p.Flake) + ", regression " + formatProbability(p.Regression) + ", broken " + formatProbability(p.Broken)
}

// formatProbability never rounds to 0% or 100%, which would claim certainty.
func formatProbability(probability float64) string {
	switch percent := int(100*probability + 0.5); percent {
	case 0:
		return "<1%"
	case 100:
		return ">99%"
	default:
		return format.Number(percent) + "%"
	}
}

// newOccurrencesField links the latest earlier occurrences of a failure.
func newOccurrencesField(summary *history.Summary) Field {
	field := Field{Label: "seen"}
	if summary == nil {
		return field
	}
	var list List
	for _, o := range takeFirst(summary.Occurrences, maxOccurrences) {
		text := Text{Plain(format.Date(o.Started) + " in " + shortenName(o.Job))}
		if o.PR != 0 {
			text = append(text, Plainf(", PR %d", o.PR))
		}
		if o.Run != "" || o.URL != "" {
			text = append(text, Plain(", "), Link("run "+shortenName(o.Run), o.URL))
		}
		list.Items = append(list.Items, Item{Text: text})
	}
	field.Blocks = []Block{list}
	return field
}

// newCodeList returns the first maxNames names as code, and counts the others.
func newCodeList(names []string, maxNames int) Text {
	var spans []Span
	for _, name := range takeFirst(names, maxNames) {
		spans = append(spans, Code(shortenError(name, maxHeadlineLength)))
	}
	text := Join(Plain(", "), spans...)
	if len(names) > maxNames {
		text = append(text, Plain(" and "+format.Number(len(names)-maxNames)+" more"))
	}
	return text
}

func newExcerpt(text string) string {
	lines := strings.Split(strings.Trim(escape.Plain(text), "\n"), "\n")
	if omitted := len(lines) - excerptHeadLines - excerptTailLines; omitted > 1 {
		lines = slices.Replace(lines, excerptHeadLines, excerptHeadLines+omitted, "… "+format.Count(omitted, "line")+" …")
	}
	for i, line := range lines {
		lines[i] = truncate.Text(line, maxSentenceLength, truncate.KeepEnd)
	}
	return strings.Join(lines, "\n")
}
