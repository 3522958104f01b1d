// Package action is the GitHub Action's front end. It reads the inputs and the
// event, decides who may start a run and where rules and history come from, and
// calls the pipeline.
package action

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/actions"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/github"
)

// ErrGate is returned, wrapped, when the input fail-on fails the step.
var ErrGate = errors.New("the input fail-on fails this step")

// action is one execution of action.yml.
type action struct {
	inputs
	pipeline    *pipeline.Pipeline
	step        github.Step
	event       *actions.Event
	client      *ghclient.Client
	owner, repo string
	// project has the default branch's rules and configuration.
	project pipeline.ProjectOptions
	// workDir holds the project's files and the reports, which later steps read.
	workDir string
	// addedMarks are the marks that this execution stored. A listing may not show them yet.
	addedMarks []ci.Mark
}

// Run executes the Action, with the inputs and the event in p's environment.
func Run(ctx context.Context, p *pipeline.Pipeline) (err error) {
	a := &action{pipeline: p, step: github.Step{Getenv: p.Getenv, Commands: p.Stderr}}
	if a.inputs, err = readInputs(p.Getenv); err != nil {
		return err
	}
	if a.event, err = actions.ReadEvent(p.Getenv); err != nil {
		return err
	}
	if a.client, err = ghclient.New(ghclient.Options{Getenv: p.Getenv, Log: p.Log}); err != nil {
		return err
	}
	a.owner, a.repo, _ = strings.Cut(a.event.Repo, "/")
	if a.event.Name == "issue_comment" {
		return a.runCommand(ctx)
	}
	if err := a.fetchProject(ctx); err != nil {
		return err
	}
	return a.runMode(ctx)
}

func (a *action) runMode(ctx context.Context) error {
	if a.mode == nightlyMode {
		return a.runNightly(ctx)
	}
	if len(a.sources) == 0 {
		source, err := actions.GetEventSource(a.pipeline.Getenv)
		if err != nil {
			return err
		}
		a.sources = []string{source}
	}
	if a.mode == compareMode {
		return a.runCompare(ctx)
	}
	return a.runClassify(ctx)
}

func (a *action) runClassify(ctx context.Context) (err error) {
	options := pipeline.ClassifyOptions{Publish: a.publish, Outputs: a.newOutputs("json", "junit", "markdown", "html")}
	options.Project, options.Source.Refs, options.ExtraMarks = a.project, a.sources, a.listMarks
	if options.Project.History, err = a.restoreHistory(ctx); err != nil {
		a.step.Warn("The saved history could not be restored, so this run is classified without it: " + err.Error())
	}
	if options.Source.Facts, err = a.getLocalFacts(); err != nil {
		return err
	}
	result, err := a.pipeline.Classify(ctx, options)
	if err := errors.Join(err, a.setPathOutputs(options.Outputs)); err != nil {
		return err
	}
	return checkGate(result, a.failOn)
}

// getLocalFacts returns the fact overrides for local sources. On workflow_run they come
// from the event, because downloaded files could hold a manifest that names another commit.
func (a *action) getLocalFacts() (ci.Job, error) {
	if slices.ContainsFunc(a.sources, fetch.IsRemote) {
		return ci.Job{}, nil
	}
	facts := ci.Job{Conclusion: a.conclusion}
	if a.event.WorkflowRun == nil {
		return facts, nil
	}
	run, err := actions.GetEventFacts(a.pipeline.Getenv)
	facts.Repo, facts.Run, facts.Attempt, facts.Commit, facts.URL = run.Repo, run.Run, run.Attempt, run.Commit, run.URL
	return facts, err
}

// checkGate tests every job and cause, because the run's verdict is only the most
// severe one. Lost results fail any gate: they may hold a failure of any verdict.
func checkGate(result *analyze.Report, failOn []ci.Verdict) error {
	if len(failOn) == 0 {
		return nil
	}
	verdicts := []ci.Verdict{result.Verdict}
	for i := range result.Causes {
		verdicts = append(verdicts, result.Causes[i].Verdict)
	}
	for i := range result.Jobs {
		job := &result.Jobs[i]
		if job.AllowFailure {
			continue
		}
		if index := slices.IndexFunc(job.Problems, func(p ci.Problem) bool { return p.Lost }); index >= 0 {
			return fmt.Errorf("%w: results are missing from %q", ErrGate, job.Problems[index].File)
		}
		verdicts = append(verdicts, job.Verdict)
	}
	if index := slices.IndexFunc(verdicts, func(v ci.Verdict) bool { return slices.Contains(failOn, v) }); index >= 0 {
		return fmt.Errorf("%w: it names the verdict %s", ErrGate, verdicts[index])
	}
	return nil
}

func (a *action) runCompare(ctx context.Context) error {
	options := pipeline.CompareOptions{Project: a.project, Refs: a.sources, Outputs: a.newOutputs("json", "markdown")}
	options.Project.History = pipeline.NoHistory
	result, err := a.pipeline.Compare(ctx, options)
	if err != nil {
		return err
	}
	return errors.Join(a.setPathOutputs(options.Outputs), a.step.WriteSummary(report.NewComparisonView(result)))
}

// newOutputs returns a path in workDir for each format.
func (a *action) newOutputs(formats ...string) pipeline.Outputs {
	extensions := map[string]string{"json": "json", "junit": "xml", "markdown": "md", "html": "html"}
	outputs := pipeline.Outputs{}
	for _, format := range formats {
		outputs[format] = filepath.Join(a.workDir, "report."+extensions[format])
	}
	return outputs
}

// setPathOutputs sets a step output to the path of each report that was written.
func (a *action) setPathOutputs(outputs pipeline.Outputs) (err error) {
	for format, path := range outputs {
		if _, statErr := os.Stat(path); statErr == nil {
			err = errors.Join(err, a.step.SetOutput(format, path))
		}
	}
	return err
}
