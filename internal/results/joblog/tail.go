package joblog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// Tail is the end of a log, free of colours.
type Tail struct {
	File      string
	FirstLine int
	Lines     []byte
	// Rank is LogRank of the file's name within its job. If it is 0, File is taken for that name.
	Rank int
}

// buildFailure matches what only a failed build tool prints.
var buildFailure = pattern.New(`^(?:g?make(?:\[\d+\])?: \*\*\* .*(?:Error \d+|Stop\.)$|(?:\[INFO\] )?BUILD FAIL|npm (?:ERR!|error) | ?\[?ELIFECYCLE|error Command failed with|` +
	`(?:ERROR|error): failed to (?:solve|build)|error: could not compile|❌ ERROR|FAIL\s+\S+\s+(?:[\d.]+s$|\[\w+ failed\])|# \S+.*\n\S+\.go:\d+:\d+: )`)

// These literals of trailers and of buildFailure spare the many logs that have neither the cost of parsing.
var (
	trailerLiterals      = []string{"exit code", "xited with", "wrapped command", "job state 'failed'", "has failed"}
	buildFailureLiterals = []string{": *** ", "FAIL", "npm ERR!", "npm error", "ELIFECYCLE", "Command failed with", ": failed to solve", ": failed to build",
		"could not compile", "❌"}
	// goDiagnostic stands for a Go build's "# package" line, whose literal is in too many logs.
	goDiagnostic = pattern.New(`\.go:\d+:\d+: `)
)

func (t Tail) containsAny(literals []string) bool {
	return slices.ContainsFunc(literals, func(literal string) bool { return bytes.Contains(t.Lines, []byte(literal)) })
}

func (t Tail) mayShowBuildFailure() bool {
	return t.containsAny(buildFailureLiterals) || bytes.Contains(t.Lines, []byte("# ")) && goDiagnostic.Match(string(t.Lines))
}

// FindFinalSteps returns the failed steps at the end of the log that is most likely
// to say what ended the job. Unless that is a red job's own log, it must end in a failure.
func FindFinalSteps(job ci.Job, tails []Tail, reports []*results.Report) []results.Step {
	tails = slices.Clone(tails)
	for index := range tails {
		tails[index].Rank = cmp.Or(tails[index].Rank, LogRank(tails[index].File, job))
	}
	slices.SortStableFunc(tails, func(a, b Tail) int { return cmp.Compare(b.Rank, a.Rank) })
	for _, tail := range tails {
		isKnownToFail := tail.Rank >= RankJobLog && job.Conclusion.IsFailure()
		if tail.Rank == 0 {
			continue
		}
		needsTrailer := !isKnownToFail && !tail.mayShowBuildFailure()
		if needsTrailer && !tail.containsAny(trailerLiterals) {
			continue
		}
		steps := tail.findSteps(reports, needsTrailer)
		if len(steps) > 0 && (isKnownToFail || steps[0].Trailer != "" || buildFailure.Match(steps[0].Message)) {
			return steps
		}
	}
	return nil
}

// findSteps summarises the tail's failed steps. With needsTrailer it returns none unless one has a trailer.
func (t Tail) findSteps(reports []*results.Report, needsTrailer bool) []results.Step {
	report := &results.Report{File: t.File}
	if index := slices.IndexFunc(reports, func(report *results.Report) bool { return report.File == t.File }); index >= 0 {
		report = reports[index]
	}
	var steps []results.Step
	found := cilog.FindFailedSteps(t.Lines, max(1, t.FirstLine))
	if needsTrailer && !slices.ContainsFunc(found, func(step cilog.Step) bool { return step.Trailer.Text != "" }) {
		return nil
	}
	for _, step := range found[max(0, len(found)-results.MaxFailedSteps):] {
		converted := newStep(report, step)
		// ci-operator prints the end of each failed pod's log again in its summary.
		isRepeat := slices.ContainsFunc(steps, func(earlier results.Step) bool { return repeatsCause(earlier, converted) })
		if !isRepeat {
			steps = append(steps, converted)
		}
	}
	return steps
}

// repeatsCause reports whether the line that states a later step's cause is in an earlier step's output too.
func repeatsCause(earlier, later results.Step) bool {
	cause := failuretext.Parse(later.Message).PrimaryLine()
	return strings.Contains(earlier.Message, cause) || strings.Contains(earlier.Text, cause)
}
