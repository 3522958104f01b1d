package pipeline

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch/actions"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/github"
)

// ClassifyOptions are the options of Classify.
type ClassifyOptions struct {
	InputOptions
	Outputs Outputs
	Publish github.Options
	// ReadOnly disables Publish, and also the summary, annotations and outputs of a GitHub Actions step.
	ReadOnly bool
}

// Classify gives every failure of the sources a verdict, publishes the report and
// writes it. Without Source.Refs it reads the run of the GitHub workflow's event.
// With Publish.Wait it returns the report of the last rerun. A job's Results hold
// every passed test only if Outputs has a JUnit file.
func (p *Pipeline) Classify(ctx context.Context, o ClassifyOptions) (*analyze.Report, error) {
	if err := errors.Join(p.checkInputOutputs(o.Outputs, o.InputOptions), validatePublishOptions(o.Publish)); err != nil {
		return nil, err
	}
	if len(o.Source.Refs) == 0 {
		ref, err := actions.GetEventSource(p.Getenv)
		if errors.Is(err, actions.ErrNoEvent) {
			return nil, errors.New("missing SOURCE: expected a directory, an archive or a URL to classify")
		} else if err != nil {
			return nil, err
		}
		o.Source.Refs = []string{ref}
	}
	o.omitsPassedTests = o.Outputs["junit"] == ""
	project, err := p.loadProject(o.Project)
	if err != nil {
		return nil, err
	}
	result, err := p.classifyInput(ctx, project, o.InputOptions)
	if err != nil {
		return nil, err
	}
	if !o.ReadOnly {
		if result, err = p.publish(ctx, project, o, result); err != nil {
			return nil, err
		}
	}
	return result, p.render(o.Outputs, document{result, func() *report.View {
		return report.NewClassificationView(result, report.ClassificationOptions{Reproduce: p.newReproduceCommand(o.Source.Refs)})
	}})
}

func (p *Pipeline) classifyInput(ctx context.Context, project *project, o InputOptions) (*analyze.Report, error) {
	in, err := p.readInput(ctx, project, o)
	if err != nil {
		return nil, err
	}
	result := analyze.Classify(in)
	report.AddNextSteps(result, o.Source.SanitizeRefs())
	// Publishing precedes rendering, so the report is redacted here: its jobs in parallel, and then the rest.
	jobs := result.Jobs
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range jobs {
		group.Go(func() error {
			trimResults(&jobs[i], o.omitsPassedTests)
			p.Redactor.Value(&jobs[i])
			return nil
		})
	}
	result.Jobs = nil
	p.Redactor.Value(&result)
	err = group.Wait()
	result.Jobs = jobs
	return result, err
}

// trimResults keeps only what an output reads of a job's tests.
func trimResults(job *analyze.Job, omitsPassedTests bool) {
	if omitsPassedTests {
		job.Results = selectReportedTests(job.Results)
	}
	for i, test := range job.Results {
		job.Results[i] = ci.Test{TestID: test.TestID, Outcome: test.Outcome, Duration: test.Duration}
	}
}

// selectReportedTests omits the passed tests, except those that a view must tell from a failed
// test's shortened name. They are most of a job's memory, and redacting them takes longer than parsing them.
func selectReportedTests(tests []ci.Test) []ci.Test {
	// Only names with the same start can be shortened to the same text.
	const startLength = report.MaxFullNameLength / 4
	failedStarts := map[string]bool{}
	for i := range tests {
		if name := tests[i].Name; tests[i].Outcome == ci.Failed && len(name) > report.MaxFullNameLength {
			failedStarts[name[:startLength]] = true
		}
	}
	var kept []ci.Test
	for i := range tests {
		if test := &tests[i]; test.Outcome != ci.Passed || len(test.Name) > report.MaxFullNameLength && failedStarts[test.Name[:startLength]] {
			kept = append(kept, *test)
		}
	}
	return kept
}
