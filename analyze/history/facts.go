package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/internal/ci"
)

// FindFact returns the confirmed verdict of a person's mark or of a later pass of the same code, or nil.
func (a *Assessment) FindFact() *ci.Decision {
	return combineFacts(a.evidence.findMark(time.Time{}), a.evidence.findPassedRerun())
}

// FindFactAtStart is FindFact with only the marks that existed when the job started, and no rerun.
func (a *Assessment) FindFactAtStart() *ci.Decision {
	return a.evidence.findMark(a.evidence.job.Job.Started)
}

func combineFacts(mark, rerun *ci.Decision) *ci.Decision {
	// A person who marks a regression knows that it can pass, as a race does.
	if mark == nil || rerun == nil || mark.Verdict != ci.Flake {
		return cmp.Or(mark, rerun)
	}
	rerun.Issue = mark.Issue
	return rerun
}

func (e *evidence) findPassedRerun() *ci.Decision {
	if len(e.reruns) == 0 {
		return nil
	}
	reruns := slices.Collect(Executions(e.test.id, e.reruns))
	passes := slices.DeleteFunc(slices.Clone(reruns), Execution.HasFailed)
	if len(passes) == 0 {
		return nil
	}
	return &ci.Decision{Verdict: ci.Flake, Confidence: ci.Confirmed, Basis: ci.ByRerun, Reason: fmt.Sprintf("Passed on the same code in %s (%d of %s passed)%s.",
		e.formatRun(passes[0].Run), len(passes), english.Plural(len(reruns), "later run", ""), e.formatOwnFlakeClause())}
}

// findMark returns the newest mark that covers the failure, among those made by asOf if that is not zero.
func (e *evidence) findMark(asOf time.Time) *ci.Decision {
	var newest *mark
	for _, m := range e.index.marks[e.test.id] {
		if (asOf.IsZero() || !m.At.After(asOf)) && e.isCoveredBy(&m) && (newest == nil || m.At.After(newest.At)) {
			newest = &m
		}
	}
	if newest == nil {
		return nil
	}
	author := ""
	if newest.By != "" {
		author = " by " + newest.By
	}
	return &ci.Decision{Verdict: newest.As, Confidence: ci.Confirmed, Basis: ci.ByMark, Issue: newest.Issue,
		Reason: fmt.Sprintf("Marked as a %s%s on %s.", newest.As, author, newest.At.UTC().Format(time.DateOnly))}
}

func (e *evidence) isCoveredBy(m *mark) bool {
	job := &e.job.Job
	switch {
	case !isSameRepo(m.Repo, job.Repo), !m.Expires.IsZero() && !m.Expires.After(job.Started):
		return false
	case e.fingerprint.IsEmpty():
		// With no cause to match, a mark covers what its author could have seen, and no later job.
		return m.Excerpt == e.failure.Excerpt && !job.Started.After(m.At)
	}
	return e.fingerprint.Repeats(*m.getFingerprint())
}
