package github

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// Options selects the outputs. With none, GitHub is not contacted.
type Options struct {
	Comment, CheckRun, Labels bool
	Rerun, Wait               bool
	// DryRun reads GitHub's state and prints the plan.
	DryRun bool
	// MarkCommand is the PR comment that marks a failure, if a workflow handles it.
	MarkCommand string
}

// Publisher publishes reports. Each output fails independently: its error is reported on Stderr
// and in the job summary, and the others continue.
type Publisher struct {
	Options
	Config config.Publish
	// Sources are the report's references. Reproduce is the command that classifies them, without
	// credentials.
	Sources, Reproduce []string
	// Again classifies source after a rerun, for Wait.
	Again  func(ctx context.Context, source string) (*analyze.Report, error)
	Getenv func(string) string
	Stderr io.Writer
	Log    logrus.FieldLogger
	// Redactor masks credentials in error messages. It may be nil.
	Redactor *redact.Redactor
	// Sleep waits between polls and retries.
	Sleep func(context.Context, time.Duration) error
}

// publishResult is the result of publishing one report.
type publishResult struct {
	commentURL       string
	isRerunRequested bool
	// startedReruns are the reruns that Wait can poll.
	startedReruns []*run
	// notes are added to the job summary.
	notes []report.Block
}

// Publish publishes a report and, with Wait, each rerun that it starts. It
// returns the last report, and an error only if ctx ends.
func (p *Publisher) Publish(ctx context.Context, r *analyze.Report) (*analyze.Report, error) {
	step := Step{p.Getenv, p.Stderr}
	var o publishResult
	for {
		o.startedReruns, o.notes = nil, nil
		runs := splitByRun(r)
		for _, current := range runs {
			p.publishRun(ctx, current, runs, &o)
		}
		options := report.ClassificationOptions{Notes: o.notes, Reproduce: p.Reproduce}
		if len(runs) == 1 {
			options.URL, options.Reproduce = runs[0].url, p.getReproduceCommand(runs[0])
			if hint := p.getRerunHint(runs[0]); !o.isRerunRequested {
				options.Notes = append(options.Notes, report.Paragraph(hint))
			}
		}
		p.reportError(&o, "The job summary was not written", step.WriteSummary(report.NewClassificationView(r, options)))
		next, err := p.classifyReruns(ctx, o.startedReruns, len(runs))
		p.reportError(&o, "The rerun was not followed", err)
		if next == nil {
			break
		}
		r = next
	}
	if step.IsActive() && !p.DryRun {
		step.writeAnnotations(r)
	}
	p.reportError(&o, "The step's outputs were not written", step.writeOutputs(r, o))
	return r, ctx.Err()
}

func (p *Publisher) publishRun(ctx context.Context, r *run, peers []*run, o *publishResult) {
	if !p.Comment && !p.Rerun && !p.CheckRun {
		return
	}
	c, err := p.newClient(r)
	if err != nil {
		p.reportError(o, "Nothing was published for "+r.getName(), err)
		return
	}
	s := p.readState(ctx, c, r)
	note := p.getRerunHint(r)
	if p.Rerun && r.Verdict != ci.Pass {
		note = p.publishRerun(ctx, c, r, peers, s, o)
	}
	if p.Comment {
		p.publishComment(ctx, c, r, s, note, o)
	}
	if p.CheckRun {
		plan, err := p.planCheck(r, s)
		if err == nil {
			err = p.apply(r, plan, func() error { return writeCheck(ctx, c, r, plan) })
		}
		p.reportError(o, "No check run for "+r.getName(), err)
	}
}

func (p *Publisher) newClient(r *run) (*ghclient.Client, error) {
	if owner, repo := r.splitRepo(); !isValidName(owner) || !isValidName(repo) {
		return nil, fmt.Errorf("the job's repository is %q, expected owner/name: set it with --repo or in %s", r.repo, ci.ManifestName)
	}
	options := ghclient.Options{Getenv: p.Getenv, Log: p.Log, Sleep: p.Sleep}
	if r.system == ci.Actions {
		options.URL = r.url
	}
	return ghclient.New(options)
}

// isValidName prevents a manifest from directing requests to other API paths.
func isValidName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	return strings.Trim(s, ".") != "" && strings.Trim(strings.ToLower(s), allowed) == ""
}

// publishRerun requests a rerun if the policy allows one, and returns the comment's note about it.
func (p *Publisher) publishRerun(ctx context.Context, c *ghclient.Client, r *run, peers []*run, s *state, o *publishResult) report.Text {
	plan, err := planRerun(r, peers, s, p.Config)
	if err == nil {
		err = p.apply(r, plan, func() error { return requestRerun(ctx, c, r, plan) })
	}
	p.reportError(o, "No rerun of "+r.getName(), err)
	switch {
	case err == nil && !p.DryRun:
		if o.isRerunRequested = true; plan.command == "" {
			o.startedReruns = append(o.startedReruns, r)
		} else if p.Wait {
			p.printNotice("Not waiting for " + r.getName() + ": the status of its rerun starts the next classification")
		}
		o.notes = append(o.notes, report.Paragraph{report.Plainf("A rerun of %s has been requested.", r.getName())})
		fallthrough
	case err == nil, isRerunRequested(r, s), s.latestAttempt.GetRunAttempt() > r.attempt:
		return report.Text{report.Plain("A rerun has been requested.")}
	case isDeclined(err) && r.Verdict == ci.Flake:
		return append(report.Text{report.Plainf("It was not rerun automatically: %s. ", err)}, p.getRerunHint(r)...)
	}
	return p.getRerunHint(r)
}

// maxCommentRounds bounds how often the comment is read back and planned again, which resolves a
// lost response and concurrent writers.
const maxCommentRounds = 3

func (p *Publisher) publishComment(ctx context.Context, c *ghclient.Client, r *run, s *state, note report.Text, o *publishResult) {
	render := func(earlier []block) block { return p.newBlock(r, s, note, earlier) }
	plan, err := planComment(r, s, render)
	verdict, shouldLabel := plan.verdict, err == nil
	if r.Verdict == ci.Pass && s.checkIsCurrent(r) == nil && s.commentsErr == nil && !hasComment(r, s) {
		verdict, shouldLabel = ci.Pass, true
	}
	if err == nil {
		err = p.apply(r, plan, func() error {
			for round := 1; ; round++ {
				url, err := writeComment(ctx, c, r, plan)
				if url != "" {
					o.commentURL = url
				}
				if plan.isNoop() || round == maxCommentRounds || err != nil && !mayHaveSucceeded(err) {
					return err
				}
				if s.comments, s.commentsErr = listOwnComments(ctx, c, r); s.commentsErr != nil || err == nil && !hasComment(r, s) {
					return err // the listing may lag behind the write, so do not post again
				}
				if plan, err = planComment(r, s, render); err != nil {
					return err
				}
			}
		})
	}
	p.reportError(o, "No comment on "+r.getName(), err)
	if p.Labels && shouldLabel {
		labels := planLabels(r, verdict, s, p.Config)
		p.reportError(o, "The labels were not changed", p.apply(r, labels, func() error { return writeLabels(ctx, c, r, labels) }))
	}
}

func hasComment(r *run, s *state) bool {
	return slices.ContainsFunc(s.comments, func(c comment) bool { return c.isForWorkflow(r, s) })
}

// apply executes a plan, or prints it in a dry run.
func (p *Publisher) apply(r *run, plan fmt.Stringer, write func() error) error {
	if p.DryRun {
		p.printNotice("Dry run, " + r.getName() + ": would " + plan.String())
		return nil
	}
	err := write()
	if err == nil {
		done, _, _ := strings.Cut(plan.String(), ":\n")
		p.printNotice(r.getName() + ": " + done + ": done")
	}
	return err
}

func (p *Publisher) printNotice(text string) { fmt.Fprintln(p.Stderr, escape.Terminal(text)) }

// reportError reports why an output was not written, if err is not nil.
func (p *Publisher) reportError(o *publishResult, summary string, err error) {
	if err == nil {
		return
	}
	text := p.Redactor.Text(summary + ": " + err.Error() + ".")
	step := Step{p.Getenv, p.Stderr}
	switch {
	case isDeclined(err):
		p.printNotice(text)
		o.notes = append(o.notes, report.Paragraph{report.Plain(text)})
		return
	case step.IsActive():
		step.Warn(text)
	default:
		p.Log.Warn(escape.Line(text, 0))
	}
	o.notes = append(o.notes, report.Paragraph{report.Warning(text)})
}
