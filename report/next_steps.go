package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report/escape"
)

// maxNextSteps bounds the inputs that one cause asks for, besides a mark.
const maxNextSteps = 2

// AddNextSteps sets the next steps of each unknown cause, and makes the first its advice.
// sources are the SOURCE arguments that gave the report, without credentials.
func AddNextSteps(r *analyze.Report, sources []string) {
	for i := range r.Causes {
		job, failure := r.At(r.Causes[i].Failures[0])
		if steps := listNextSteps(job, failure, nextStepOptions{sources: sources}); len(steps) > 0 {
			r.Causes[i].NextSteps, r.Causes[i].Advice = steps, steps[0].Description+" `"+steps[0].Command+"`"
		}
	}
}

type nextStepOptions struct {
	sources []string
	// markCommand is ClassificationOptions.MarkCommand.
	markCommand string
}

// listNextSteps returns a step for each of the failure's most useful missing inputs.
func listNextSteps(job *analyze.Job, failure *analyze.Failure, options nextStepOptions) []analyze.NextStep {
	builder := nextStepBuilder{job: job, failure: failure, markCommand: options.markCommand}
	for _, source := range options.sources {
		switch {
		case source == "-":
			source = "LOG_FILE" // standard input cannot be read again
		case strings.HasPrefix(source, "-"):
			source = "./" + source
		}
		builder.sources = append(builder.sources, source)
	}
	if len(options.sources) == 0 {
		builder.sources = []string{"SOURCE"}
	}
	var steps []analyze.NextStep
	for _, input := range failure.Needs {
		if len(steps) < maxNextSteps || input == analyze.NeedsMark {
			steps = append(steps, builder.build(input))
		}
	}
	return steps
}

type nextStepBuilder struct {
	job         *analyze.Job
	failure     *analyze.Failure
	sources     []string
	markCommand string
}

func (b nextStepBuilder) build(input analyze.MissingInput) analyze.NextStep {
	step := func(description string, arguments ...[]string) analyze.NextStep {
		return analyze.NextStep{Needs: input, Description: description, Command: "flakesift " + escape.Shell(slices.Concat(arguments...)...)}
	}
	doctor := append([]string{"doctor"}, b.sources...)
	isRemote := len(b.sources) == 1 && strings.Contains(b.sources[0], "://")
	switch input {
	case analyze.NeedsFailureText:
		return step("No file says how it failed. Upload the test results or the job's log, and check them with:", doctor)
	case analyze.NeedsRerun:
		const description = "This code has run once, and a second run would show whether the failure repeats. Rerun the job, then:"
		if isRemote && b.job.System == ci.Actions {
			return step(description, []string{"compare"}, b.sources)
		}
		before := "FIRST_RUN"
		if len(b.sources) == 1 {
			before = b.sources[0]
		}
		return step(description, []string{"compare", before, "RERUN"})
	case analyze.NeedsHistory:
		const description = "History holds too few runs of this job. Store earlier runs, green ones too:"
		if isRemote {
			return step(description, []string{"ingest", b.sources[0], "--since", "14d"})
		}
		return step(description, []string{"ingest", "EARLIER_RUNS"})
	case analyze.NeedsBaseBranchRun:
		return step("A run of the base branch would show whether it fails without this change. Run the job there, and store that run:",
			[]string{"ingest", "BASE_BRANCH_RUN"})
	case analyze.NeedsTestTimes:
		return step("An incident in the job could explain it, but the results lack the test's start time. This says how to record it:", doctor)
	case analyze.NeedsClusterEvidence:
		return step("The cluster's events and logs would show why it timed out or could not connect. Record them while the tests run:",
			[]string{"collect", "--out", "artifacts", "--", "TEST_COMMAND"})
	}
	const description = "If you know the cause, mark it as a flake or a regression:"
	name := b.failure.Test
	if len(name) > maxSentenceLength || name != escape.Line(name, 0) {
		name = "NAME"
	}
	if b.markCommand != "" {
		return analyze.NextStep{Needs: input, Description: description, Command: b.markCommand + " VERDICT " + quoteCommentArgument(cmp.Or(name, "-"))}
	}
	var selector []string
	if name != "" {
		selector = []string{"--test=" + name}
	}
	return step(description, []string{"mark"}, b.sources, selector, []string{"--as", "VERDICT"})
}

// quoteCommentArgument quotes an argument of a command in a PR comment, which has no escape sequences.
func quoteCommentArgument(argument string) string {
	switch {
	case !strings.ContainsAny(argument, " \"`"):
		return argument
	case !strings.Contains(argument, `"`):
		return `"` + argument + `"`
	case !strings.Contains(argument, "`"):
		return "`" + argument + "`"
	}
	return "NAME"
}
