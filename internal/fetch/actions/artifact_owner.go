package actions

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
)

// clockTolerance allows for times that are truncated to seconds and set by different machines.
const clockTolerance = 2 * time.Second

// findUploaders returns the executions that may have uploaded an artifact, which records neither
// its job nor its attempt.
func findUploaders(a *artifact, siblings []*artifact, all []*execution) []*execution {
	running := filter(all, func(e *execution) bool {
		return e.conclusion != ci.NotRun && containsTime(e.getWindow(), a.GetCreatedAt().Time)
	})
	if len(running) == 0 {
		running = findAttemptAt(all, a.GetCreatedAt().Time)
	}
	// Any process can print an upload line, so jobs that were running at the time take precedence.
	if loggers := filter(running, func(e *execution) bool { return e.logsUpload(a, true) }); len(loggers) > 0 {
		return loggers
	}
	if loggers := filter(all, func(e *execution) bool { return e.logsUpload(a, false) }); len(loggers) > 0 {
		return loggers
	}
	possible := filter(running, (*execution).mayHaveUploaded)
	if len(running) == 1 || len(possible) == 0 {
		return running
	}
	if uploading := filter(possible, func(e *execution) bool { return e.wasUploading(a, siblings) }); len(uploading) == 1 {
		return uploading
	}
	if named := findJobByArtifactName(a, possible); named != nil {
		return []*execution{named}
	}
	return possible
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// containsTime reports whether w contains t, within clockTolerance. A window without an end is
// open.
func containsTime(w ci.Window, t time.Time) bool {
	return !w.Start.IsZero() && !t.Before(w.Start.Add(-clockTolerance)) && (w.End.IsZero() || !t.After(w.End.Add(clockTolerance)))
}

// findAttemptAt returns the executions of the last attempt that had begun by then.
// Before v4 of the upload action, artifacts appear only when the attempt ends.
func findAttemptAt(all []*execution, t time.Time) []*execution {
	attempt := 1
	for _, e := range all {
		if !e.getWindow().Start.IsZero() && e.getWindow().Start.Before(t) {
			attempt = max(attempt, e.getAttempt())
		}
	}
	return filter(all, func(e *execution) bool { return e.getAttempt() == attempt && e.conclusion != ci.NotRun })
}

// logsUpload reports whether the log has the artifact's id or, without ids, its name.
func (e *execution) logsUpload(a *artifact, byName bool) bool {
	return e.log != nil && slices.ContainsFunc(e.log.uploads, func(u upload) bool {
		return u.id == a.GetID() || byName && u.id == 0 && u.name == a.GetName()
	})
}

// mayHaveUploaded is false when the job's log lists all its uploads. The log line is not a stable
// interface, so a job whose upload step printed none remains a candidate.
func (e *execution) mayHaveUploaded() bool {
	return e.log == nil || e.log.hasUploadStep && len(e.log.uploads) == 0
}

var uploadStep = pattern.Lazy(`(?i)upload|artifact`)

// wasUploading reports whether the artifact, and no other, appeared during one of the job's upload steps.
func (e *execution) wasUploading(a *artifact, siblings []*artifact) bool {
	for _, step := range e.Steps {
		w := ci.Window{Start: step.GetStartedAt().Time, End: step.GetCompletedAt().Time}
		if step.GetConclusion() == "success" && containsTime(w, a.GetCreatedAt().Time) &&
			uploadStep().MatchString(step.GetName()) && !strings.Contains(strings.ToLower(step.GetName()), "download") {
			return !slices.ContainsFunc(siblings, func(other *artifact) bool { return other != a && containsTime(w, other.GetCreatedAt().Time) })
		}
	}
	return false
}

// findJobByArtifactName returns the job whose significant words all occur in the artifact's name,
// provided that no other job matches a word of that name that this one does not.
func findJobByArtifactName(a *artifact, jobs []*execution) *execution {
	name := splitWords(a.GetName())
	var best *execution
	var bestWords, matchedWords []string
	tied := false
	for _, e := range jobs {
		own := filter(splitWords(e.GetName()), func(w string) bool {
			return !slices.Contains([]string{"test", "tests", "run", "job", "ci"}, w)
		})
		shared := filter(own, func(w string) bool { return slices.Contains(name, w) })
		matchedWords = append(matchedWords, shared...)
		if len(own) == 0 || len(shared) < len(own) || len(own) < len(bestWords) {
			continue
		}
		tied = len(own) == len(bestWords)
		best, bestWords = e, own
	}
	if tied || slices.ContainsFunc(matchedWords, func(w string) bool { return !slices.Contains(bestWords, w) }) {
		return nil
	}
	return best
}

// splitWords splits a name at everything but letters and digits.
func splitWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
