package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/query"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/fetch/local"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
)

// DefaultQueryLimit is how many occurrences or tests a query lists if its Limit is 0.
const DefaultQueryLimit = 100

// HistoryQueryOptions are the options that all history queries have.
type HistoryQueryOptions struct {
	Project ProjectOptions
	Outputs Outputs
	// Repo and Job are empty, and Since is unset, to read every stored job.
	Repo, Job string
	Since     TimeSpec
}

// SearchOptions are the options of SearchHistory.
type SearchOptions struct {
	HistoryQueryOptions
	// Text is a literal, unless Similar or Regex is set. With FromStdin it is read from standard input.
	Text                      string
	Similar, Regex, FromStdin bool
	// Test restricts the search to the tests whose name contains it.
	Test  string
	Limit int
}

// SearchHistory finds the stored failures that match a text.
func (p *Pipeline) SearchHistory(ctx context.Context, o SearchOptions) (*query.SearchResult, error) {
	search, err := p.compileSearch(ctx, o)
	if err != nil {
		return nil, err
	}
	index, err := p.loadIndex(ctx, o.HistoryQueryOptions, o.Limit, func(db *store.Store, q store.Query) (*ci.Past, error) {
		return db.LoadFailures(ctx, q, search.IsCandidate)
	})
	if err != nil {
		return nil, err
	}
	return p.write(o.Outputs, search.Run(index, cmp.Or(o.Limit, DefaultQueryLimit)), report.NewSearchView)
}

func (p *Pipeline) compileSearch(ctx context.Context, o SearchOptions) (*query.Search, error) {
	const maxTextBytes = 1 << 20
	if o.FromStdin {
		stdin, err := local.Open(ctx, local.Stdin, p.Stdin)
		if err != nil {
			return nil, err
		}
		defer stdin.Close()
		text, err := io.ReadAll(io.LimitReader(decodeText(stdin), maxTextBytes+1))
		if err != nil {
			return nil, fmt.Errorf("standard input: %w", err)
		}
		o.Text = strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n"))
	}
	switch {
	case len(o.Text) > maxTextBytes:
		return nil, fmt.Errorf("TEXT exceeds the limit of %d MiB; expected one failure's message", maxTextBytes>>20)
	case o.Similar && o.Regex:
		return nil, errors.New("--similar and --regex are both set; expected at most one")
	case o.Similar:
		// Stored failures are redacted, so the pasted one must be too.
		return query.NewSearch(p.Redactor.Text(cilog.Plain(o.Text)), query.Similar, o.Test, o.Job)
	case o.Regex:
		return query.NewSearch(o.Text, query.Regex, o.Test, o.Job)
	}
	return query.NewSearch(o.Text, query.Literal, o.Test, o.Job)
}

// TestHistoryOptions are the options of GetTestHistory.
type TestHistoryOptions struct {
	HistoryQueryOptions
	Name  string
	Limit int
}

// GetTestHistory summarizes each stored test whose name contains o.Name.
func (p *Pipeline) GetTestHistory(ctx context.Context, o TestHistoryOptions) (*query.TestHistories, error) {
	index, err := p.loadTestIndex(ctx, o.HistoryQueryOptions, o.Name, o.Limit)
	if err != nil {
		return nil, err
	}
	result := query.GetTestHistories(index, query.TestSelector{Name: o.Name, JobName: o.Job}, cmp.Or(o.Limit, DefaultQueryLimit))
	return p.write(o.Outputs, result, report.NewTestHistoriesView)
}

// VerifyFixOptions are the options of VerifyFix.
type VerifyFixOptions struct {
	HistoryQueryOptions
	Name string
	// Fix is a commit hash, which may be abbreviated, or a date or an age.
	Fix string
	// Cause is the ID of one of the test's causes, or empty for all.
	Cause string
}

// VerifyFix reports whether a test stopped failing after a commit or a date.
func (p *Pipeline) VerifyFix(ctx context.Context, o VerifyFixOptions) (*query.FixReport, error) {
	fix := query.Fix{CauseID: o.Cause}
	var fixTime TimeSpec
	switch {
	case isCommitHash(o.Fix):
		fix.Commit = o.Fix
	case fixTime.Set(o.Fix) == nil:
		fix.Time = fixTime.Before(p.Now()).UTC()
	default:
		return nil, fmt.Errorf("invalid --fix %q: expected a commit hash of at least %d digits, a date such as 2026-10-30, or an age such as 3d", o.Fix, minCommitLength)
	}
	index, err := p.loadTestIndex(ctx, o.HistoryQueryOptions, o.Name, 0)
	if err != nil {
		return nil, err
	}
	result, err := query.VerifyFix(index, query.TestSelector{Name: o.Name, JobName: o.Job}, fix)
	if err != nil {
		return nil, err
	}
	return p.write(o.Outputs, result, report.NewFixView)
}

// minCommitLength is git's shortest default abbreviation. No age in days is that long.
const minCommitLength = 7

func isCommitHash(text string) bool {
	return len(text) >= minCommitLength && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// SuspectsOptions are the options of FindSuspects.
type SuspectsOptions struct {
	HistoryQueryOptions
	Name string
	// FirstBad selects a regression by its first bad commit. Empty selects the latest.
	FirstBad string
}

// FindSuspects lists the commits that may have caused a test's break or rate
// increase. It reads them from the configured GitHub server. If that fails, it
// still writes the commit range, and returns the error.
func (p *Pipeline) FindSuspects(ctx context.Context, o SuspectsOptions) (*query.SuspectReport, error) {
	index, err := p.loadTestIndex(ctx, o.HistoryQueryOptions, o.Name, 0)
	if err != nil {
		return nil, err
	}
	result, err := query.FindRegression(index, query.TestSelector{Name: o.Name, JobName: o.Job}, o.FirstBad)
	if err != nil {
		return nil, err
	}
	var fetchErr error
	if result.HasCommitRange() {
		var commits *ci.CommitRange
		if commits, fetchErr = p.listCommits(ctx, result.Regression); fetchErr == nil {
			result.AddSuspects(commits)
		}
	}
	result, err = p.write(o.Outputs, result, report.NewSuspectsView)
	return result, errors.Join(err, fetchErr)
}

func (p *Pipeline) listCommits(ctx context.Context, regression *query.Regression) (*ci.CommitRange, error) {
	// These values come from jobs' manifests, and become parts of a URL path.
	repo := cmp.Or(regression.Repo, p.Getenv("GITHUB_REPOSITORY"))
	owner, name, _ := strings.Cut(repo, "/")
	if !isPathSegment(owner) || !isPathSegment(name) {
		return nil, fmt.Errorf("cannot list the commits: the repository is %q; expected OWNER/NAME in the stored jobs or in GITHUB_REPOSITORY", repo)
	}
	if !isCommitHash(regression.LastGood) || !isCommitHash(regression.FirstBad) {
		return nil, fmt.Errorf("cannot list the commits: the range is %q..%q; expected commit hashes", regression.LastGood, regression.FirstBad)
	}
	client, err := ghclient.New(ghclient.Options{Getenv: p.Getenv, Log: p.Log})
	if err != nil {
		return nil, err
	}
	commits, err := client.ListCommits(ctx, owner, name, regression.LastGood, regression.FirstBad)
	if err != nil {
		return nil, fmt.Errorf("cannot list the commits: %w", err)
	}
	return commits, nil
}

func isPathSegment(text string) bool {
	return strings.Trim(text, ".") != "" && url.PathEscape(text) == text
}

// loadTestIndex loads the outcomes and failures of the tests whose name contains name.
func (p *Pipeline) loadTestIndex(ctx context.Context, o HistoryQueryOptions, name string, limit int) (*history.Index, error) {
	if name == "" {
		return nil, errors.New("NAME is empty; expected a test's name, or a part of it")
	}
	return p.loadIndex(ctx, o, limit, func(db *store.Store, q store.Query) (*ci.Past, error) {
		q.SelectTest = query.NewTestFilter(name)
		return db.Load(ctx, q)
	})
}

// loadIndex validates a query's options, and indexes what load reads.
func (p *Pipeline) loadIndex(ctx context.Context, o HistoryQueryOptions, limit int, load func(*store.Store, store.Query) (*ci.Past, error)) (*history.Index, error) {
	if limit < 0 {
		return nil, fmt.Errorf("invalid --limit %d: expected a positive number", limit)
	}
	if err := p.checkOutputs(o.Outputs, o.Project); err != nil {
		return nil, err
	}
	var past *ci.Past
	err := p.withHistory(ctx, store.OpenReadOnly, o.Project.getHistoryDSN(), func(db *store.Store) (err error) {
		past, err = load(db, store.Query{Repo: o.Repo, Since: o.Since.Before(p.Now())})
		return err
	})
	if err != nil {
		return nil, err
	}
	p.warnIfRepoHasNoJobs(o.Repo, past)
	if o.Job != "" && !slices.ContainsFunc(past.Observations, func(stored *ci.Observation) bool { return stored.Job.Name == o.Job }) {
		return nil, fmt.Errorf("none of the %d selected jobs has the name --job %q", len(past.Observations), o.Job)
	}
	return history.NewIndex(past), nil
}
