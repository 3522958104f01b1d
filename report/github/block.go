package github

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/markdown"
)

const (
	// maxMarkerTests is the number of failed tests that a marker names.
	maxMarkerTests = 5
	maxNameLength  = 100
	// markerReserveBytes covers the separators around a marker, and the escaping of text that resembles one.
	markerReserveBytes = 1000
)

func shortenName(name string) string { return escape.Line(name, maxNameLength) }

// newMarker returns the marker that records a run's result.
func newMarker(r *run, s *state) marker {
	m := marker{workflow: r.workflow, workflowID: s.latestAttempt.GetWorkflowID(), commit: cmp.Or(s.pull.GetHead().GetSHA(), r.commit),
		run: r.id, attempt: r.attempt, verdict: r.Verdict}
	if !r.started.IsZero() {
		m.started = r.started.Unix()
	}
	if !s.coversWholeRun(r) {
		m.partialJobs = cmp.Or(escape.Line(strings.Join(r.listJobNames(), ", "), 2*maxNameLength), "job")
	}
	seen := map[string]bool{}
	for i := range r.Causes {
		for _, position := range r.Causes[i].Failures {
			job, failure := r.At(position)
			if len(seen) == 0 {
				m.worstJob, m.base = job.Name, job.Base
			} else if m.base != job.Base {
				m.base = ""
			}
			m.mergesBase = m.mergesBase || job.MergesBase
			name := shortenName(report.FormatFailureName(failure))
			if !seen[report.FormatFailureName(failure)] && len(m.failedTests) < maxMarkerTests {
				m.failedTests = append(m.failedTests, name)
			}
			if failure.NewTest && !slices.Contains(m.newTests, name) && len(m.newTests) < maxMarkerTests {
				m.newTests = append(m.newTests, name)
			}
			seen[report.FormatFailureName(failure)] = true
		}
	}
	m.failureCount = len(seen)
	return m
}

// newBlock renders a run's part of the comment. earlier are the blocks that it replaces.
func (p *Publisher) newBlock(r *run, s *state, rerunNote report.Text, earlier []block) block {
	b := block{marker: newMarker(r, s)}
	options := report.ClassificationOptions{URL: r.url, MarkCommand: p.MarkCommand}
	addNote := func(spans ...report.Span) { options.Notes = append(options.Notes, report.Paragraph(spans)) }
	newFlakyTests := listNewFlakyTests(r)
	if r.Verdict == ci.Pass {
		if b.inheritConfirmedFlakes(r, earlier); b.failureCount > 0 {
			addNote(formatNames("The same code passed when it was rerun, which confirms the flake in ", b.failedTests, b.failureCount, ".")...)
			newFlakyTests = append(newFlakyTests, b.newTests...)
		}
	} else {
		options.Reproduce = p.getReproduceCommand(r)
	}
	if len(newFlakyTests) > 0 {
		addNote(slices.Concat(report.Text{report.Bold("New in this PR, and flaky:")},
			formatNames(" ", newFlakyTests, len(newFlakyTests), ". Once merged, a flaky test fails other PRs too."))...)
	}
	if r.event == ci.TriggerMergeGroup && r.system == ci.Actions {
		addNote(report.Plain("This run tested the PR in the merge queue, on top of the PRs ahead of it."))
	}
	if b.partialJobs == "" {
		options.Title = r.workflow
	} else if r.Verdict != ci.Pass && r.system == ci.Actions {
		addNote(report.Plain("This covers "), report.Code(b.partialJobs), report.Plain(" alone, and not the rest of the run."))
	}
	addNote(rerunNote...)
	b.text = markdown.Render(report.NewClassificationView(r.Report, options), markdown.CommentLimit-len(b.format())-markerReserveBytes)
	return b
}

// inheritConfirmedFlakes copies into b's marker the failures of earlier blocks that
// r, a passed run, confirms as flakes. Publishing r again then gives the same text.
func (b *block) inheritConfirmedFlakes(r *run, earlier []block) {
	for _, old := range earlier {
		isSameAttempt := old.run == b.run && old.attempt >= b.attempt && old.verdict != ci.Pass
		if old.failureCount == 0 || old.commit != b.commit || isSameAttempt || b.partialJobs != "" && old.partialJobs != b.partialJobs {
			continue
		}
		failed := ci.Job{System: r.system, Repo: r.repo, PR: r.pr, Event: r.event, Run: old.run, Base: old.base, MergesBase: old.mergesBase}
		if r.event != ci.TriggerMergeGroup {
			failed.Commit = r.commit // in a merge queue, the marker has the PR's head and not the tested commit
		}
		// Only the jobs that merge the base branch record which base they tested.
		rerun := r.WithJobs(slices.DeleteFunc(slices.Clone(r.Jobs), func(job analyze.Job) bool { return old.mergesBase && !job.MergesBase }))
		if analyze.ConfirmsFlakes(&failed, old.failedTests, rerun, shortenName) {
			b.failedTests, b.newTests = append(b.failedTests, old.failedTests...), append(b.newTests, old.newTests...)
			b.failureCount, b.base, b.mergesBase = b.failureCount+old.failureCount, old.base, old.mergesBase
		}
	}
	b.failedTests = b.failedTests[:min(len(b.failedTests), maxMarkerTests)]
}

// listNewFlakyTests returns the tests that are new in the PR and that the report shows to be flaky.
func listNewFlakyTests(r *run) []string {
	var names []string
	for i := range r.Jobs {
		for _, retried := range r.Jobs[i].Retried {
			if retried.NewTest {
				names = append(names, shortenName(retried.Test))
			}
		}
		for j := range r.Jobs[i].Failures {
			if failure := &r.Jobs[i].Failures[j]; failure.NewTest && failure.Verdict == ci.Flake {
				names = append(names, shortenName(failure.Test))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// formatNames returns the first of names as code, and counts the rest of total.
func formatNames(prefix string, names []string, total int, suffix string) report.Text {
	var spans []report.Span
	for _, name := range names[:min(len(names), maxMarkerTests)] {
		spans = append(spans, report.Code(name))
	}
	if total > len(spans) {
		suffix = fmt.Sprintf(" and %s more%s", format.Number(total-len(spans)), suffix)
	}
	return slices.Concat(report.Text{report.Plain(prefix)}, report.Join(report.Plain(", "), spans...), report.Text{report.Plain(suffix)})
}

// getRerunHint returns how to rerun, or nil if a rerun would not help.
func (p *Publisher) getRerunHint(r *run) report.Text {
	prefix := "To rerun"
	if r.Verdict == ci.Unknown && r.attempt == 1 {
		prefix = "To rerun once and find out"
	} else if r.Verdict != ci.Flake {
		return nil
	}
	switch command := p.Config.RerunCommand(r.system); {
	case r.event == ci.TriggerMergeGroup && r.system == ci.Actions:
		return report.Text{report.Plain(prefix + ", add the PR to the merge queue again.")}
	case command != "":
		return report.Text{report.Plain(prefix + ", comment "), report.Code(expandCommand(command, r)), report.Plain(".")}
	case r.getActionsID() != 0:
		return report.Text{report.Plain(prefix + ", press "), report.Link("Re-run failed jobs", r.url), report.Plain(" or run "),
			report.Code(escape.Shell("gh", "run", "rerun", r.id, "--failed", "--repo", r.repo)), report.Plain(".")}
	}
	return nil
}

// getReproduceCommand prefers the run's URL, because a directory on a runner no longer exists when the comment is read.
func (p *Publisher) getReproduceCommand(r *run) []string {
	source := r.url
	switch {
	case r.getActionsID() != 0 && strings.HasSuffix(r.url, "/actions/runs/"+r.id):
		source += fmt.Sprint("/attempts/", r.attempt)
	case r.system != ci.Prow || r.url == "":
		return p.Reproduce
	}
	return []string{"flakesift", "classify", source}
}
