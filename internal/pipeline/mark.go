package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// DefaultMarkDays is a mark's lifetime when MarkOptions.Expires is unset.
const DefaultMarkDays = 30

// MarkOptions are the options of Mark and NewMark.
type MarkOptions struct {
	Project  ProjectOptions
	Source   SourceOptions
	Selector FailureSelector
	// Verdict is ci.Flake or ci.Regression.
	Verdict  ci.Verdict
	IssueURL string
	// Author defaults to $GITHUB_ACTOR or the user's login.
	Author  string
	Expires TimeSpec
}

// NewMark returns the mark for the selected failure of the sources, without storing it.
func (p *Pipeline) NewMark(ctx context.Context, o MarkOptions) (ci.Mark, error) {
	now := p.Now().Truncate(time.Millisecond)
	expires := cmp.Or(o.Expires, Days(DefaultMarkDays)).After(now)
	switch {
	case len(o.Source.Refs) == 0:
		return ci.Mark{}, errors.New("missing SOURCE: expected the directory, archive or URL that holds the failure")
	case o.Verdict != ci.Flake && o.Verdict != ci.Regression:
		return ci.Mark{}, fmt.Errorf("--as is %q: expected --as flake or --as regression", o.Verdict)
	case o.IssueURL != "" && escape.URL(o.IssueURL) == "":
		return ci.Mark{}, fmt.Errorf("--issue is %q: expected an http or https URL", o.IssueURL)
	case !expires.After(now):
		return ci.Mark{}, fmt.Errorf("--expires %s has already passed", o.Expires)
	}
	project, err := p.loadProject(o.Project)
	if err != nil {
		return ci.Mark{}, err
	}
	jobs, err := p.readObservations(ctx, project, o.Source, false)
	if err != nil {
		return ci.Mark{}, err
	}
	if o.Selector.Test != "" {
		o.Selector.Test = redact.Text(project.config.Tests.Cleaned(o.Selector.Test))
	}
	mark, err := o.Selector.findFailure(jobs)
	mark.As, mark.Issue, mark.At, mark.Expires = o.Verdict, o.IssueURL, now, expires
	mark.By = cmp.Or(o.Author, p.Getenv("GITHUB_ACTOR"), p.Getenv("USER"), p.Getenv("USERNAME"))
	p.Redactor.Value(&mark)
	return mark, err
}

// Mark stores a person's verdict on the selected failure.
func (p *Pipeline) Mark(ctx context.Context, o MarkOptions) error {
	mark, err := p.NewMark(ctx, o)
	if err != nil {
		return err
	}
	return p.withHistory(ctx, store.Open, o.Project.getHistoryDSN(), func(db *store.Store) error {
		stored, err := db.AddMarks(ctx, mark)
		if err != nil {
			return err
		}
		if fingerprint.Compute(mark.Excerpt).IsEmpty() {
			p.Log.Warn("the failure says nothing of its cause, so the mark covers no job that starts from now on")
		}
		return p.print(report.NewMarksView(stored, p.Now()))
	})
}

// ListMarksOptions are the options of ListMarks.
type ListMarksOptions struct {
	Project ProjectOptions
	Outputs Outputs
	// Repo is empty for every repository.
	Repo string
}

// ListMarks returns the stored marks, oldest first.
func (p *Pipeline) ListMarks(ctx context.Context, o ListMarksOptions) ([]ci.Mark, error) {
	if err := p.checkOutputs(o.Outputs, o.Project); err != nil {
		return nil, err
	}
	marks := []ci.Mark{}
	err := p.withHistory(ctx, store.OpenReadOnly, o.Project.getHistoryDSN(), func(db *store.Store) error {
		stored, err := db.ListMarks(ctx, o.Repo)
		marks = append(marks, stored...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p.write(o.Outputs, marks, func(marks []ci.Mark) *report.View { return report.NewMarksView(marks, p.Now()) })
}

// RemoveMarks removes the marks with the given ids. If one is unknown, none is removed.
func (p *Pipeline) RemoveMarks(ctx context.Context, o ProjectOptions, ids []string) error {
	return p.withHistory(ctx, store.OpenExisting, o.getHistoryDSN(), func(db *store.Store) error {
		return db.RemoveMarks(ctx, ids...)
	})
}
