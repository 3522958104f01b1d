package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/owners"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/report/format"
	"github.com/flakesift/flakesift/report/github/tracking"
	"github.com/flakesift/flakesift/report/nightly"
	"github.com/flakesift/flakesift/rules/author"
)

// DefaultReportDays is the length of a report's period when ReportOptions.Since is unset.
const DefaultReportDays = 14

// groupByOwner is the one value of ReportOptions.GroupBy.
const groupByOwner = "owner"

// ReportOptions are the options of Report.
type ReportOptions struct {
	Project ProjectOptions
	Outputs Outputs
	// Until is relative to now, and Since to the end of the period.
	Since, Until TimeSpec
	// Repo is required if the history holds several repositories.
	Repo string
	// CodeownersPath defaults to the CODEOWNERS file of the working directory, if it has one.
	CodeownersPath string
	// Owner limits the report to one owner's causes. GroupBy is empty or "owner".
	Owner, GroupBy string
	// Draft is the fingerprint of a cause. If it is set, that cause's draft rule is printed instead of the report.
	Draft string
	// Issue keeps a tracking issue on GitHub up to date, as Tracking specifies.
	Issue    bool
	Tracking tracking.Options
	// ExtraMarks is as in InputOptions.
	ExtraMarks func(context.Context) ([]ci.Mark, error)
}

func (o *ReportOptions) validate(period ci.Window) error {
	switch {
	case !period.Start.Before(period.End):
		return fmt.Errorf("--since %s is not before the period's end, %s", o.Since, period.End.UTC().Format(time.RFC3339))
	case !o.Issue && o.Tracking != tracking.Options{}:
		return errors.New("--cause-issues and --dry-run apply to --issue: add --issue")
	case o.Tracking.Causes < 0:
		return fmt.Errorf("--cause-issues is %d: expected 0 or more", o.Tracking.Causes)
	case o.GroupBy != "" && o.GroupBy != groupByOwner:
		return fmt.Errorf("--group-by is %q: expected %s", o.GroupBy, groupByOwner)
	case o.Issue && o.Owner != "":
		return errors.New("--owner cannot be combined with --issue, whose issues cover every owner: use --group-by owner")
	case o.Draft != "" && (o.Issue || len(o.Outputs) > 0):
		return errors.New("--draft prints one rule file, and cannot be combined with --issue or an output format")
	}
	return nil
}

// formatCommand returns the command that reads the same history, period and rules.
func (o *ReportOptions) formatCommand() []string {
	command := []string{"flakesift", "report"}
	addFlag := func(name, value string) {
		if value != "" {
			command = append(command, name, value)
		}
	}
	addFlag("--history", o.Project.History)
	addFlag("--repo", o.Repo)
	if o.Since != Days(DefaultReportDays) {
		addFlag("--since", o.Since.String())
	}
	addFlag("--until", o.Until.String())
	for _, dir := range o.Project.RuleDirs {
		addFlag("--rules", dir)
	}
	if o.Project.NoBuiltinRules {
		command = append(command, "--no-builtin-rules")
	}
	return command
}

// Report ranks the causes of a period's failures.
func (p *Pipeline) Report(ctx context.Context, o ReportOptions) (*trend.Report, error) {
	end := cmp.Or(o.Until.Before(p.Now()), p.Now())
	period := ci.Window{Start: cmp.Or(o.Since, Days(DefaultReportDays)).Before(end), End: end}
	if err := cmp.Or(o.validate(period), p.checkOutputs(o.Outputs, o.Project)); err != nil {
		return nil, err
	}
	project, err := p.loadProject(o.Project)
	if err != nil {
		return nil, err
	}
	in := trend.Input{Repo: o.Repo, Period: period, Rules: project.rules, OwnerFilter: o.Owner, DraftFingerprint: o.Draft, Now: p.Now(), Redact: p.Redactor.Text}
	if err := p.loadCodeowners(cmp.Or(o.CodeownersPath, owners.FindFile(".")), &in); err != nil {
		return nil, err
	}
	if err := p.withHistory(ctx, store.OpenReadOnly, o.Project.getHistoryDSN(), func(db *store.Store) error {
		return p.loadPeriod(ctx, db, &in)
	}); err != nil {
		return nil, err
	}
	p.warnIfRepoHasNoJobs(o.Repo, in.Past)
	p.addExtraMarks(ctx, in.Past, o.ExtraMarks)
	if o.Draft != "" {
		return p.printDraft(trend.Build(in), o.Draft)
	}
	viewOptions := nightly.ViewOptions{GroupByOwner: o.GroupBy == groupByOwner, Command: o.formatCommand()}
	p.Redactor.Value(&viewOptions)
	result, err := p.write(o.Outputs, trend.Build(in), func(r *trend.Report) *report.View { return nightly.NewView(r, viewOptions) })
	if !o.Issue {
		return result, err
	}
	o.Tracking.MentionOwners = project.config.Report.MentionOwners
	tracker := tracking.Tracker{Options: o.Tracking, GroupByOwner: viewOptions.GroupByOwner, Getenv: p.Getenv, Stderr: p.Stderr, Log: p.Log, Sleep: httpclient.Sleep}
	return result, errors.Join(err, tracker.Publish(ctx, result))
}

func (p *Pipeline) loadCodeowners(path string, in *trend.Input) error {
	if path == "" {
		return nil
	}
	file, err := owners.Load(path)
	if err != nil {
		return fmt.Errorf("reading CODEOWNERS: %w", err)
	}
	if count := len(file.SkippedLines); count > 0 {
		p.Log.Warnf("skipping %s of CODEOWNERS; the first is %v", format.Count(count, "invalid line"), file.SkippedLines[0])
	}
	in.FindOwners = func(testFile string) []string { return file.FindOwners(in.Repo, testFile) }
	return nil
}

// printDraft writes a cause's draft to standard output, and what it matches in history to standard error.
func (p *Pipeline) printDraft(result *trend.Report, fingerprint string) (*trend.Report, error) {
	p.Redactor.Value(&result)
	cause := result.FindCause(fingerprint)
	if cause == nil {
		return nil, fmt.Errorf("--draft is %q: expected the fingerprint of a cause in this period", fingerprint)
	}
	if cause.Draft == "" {
		return nil, fmt.Errorf("--draft %s: %w", fingerprint, author.ErrNothingToMatch)
	}
	fmt.Fprintln(p.Stderr, nightly.FormatDraftMatches(cause.DraftMatches))
	for _, other := range cause.DraftMatches.Others {
		fmt.Fprintln(p.Stderr, escape.Terminal(escape.Line(nightly.FormatOtherMatch(other), 0)))
	}
	_, err := io.WriteString(p.Stdout, cause.Draft)
	return result, err
}

// loadPeriod adds one repository's history to the input: that of in.Repo, of
// the only repository in the history, or of $GITHUB_REPOSITORY.
func (p *Pipeline) loadPeriod(ctx context.Context, db *store.Store, in *trend.Input) (err error) {
	query := store.Query{Repo: in.Repo, Since: trend.GetHistoryStart(in.Period), Until: in.Period.End, FailedTestsOnly: true}
	if in.Past, err = db.Load(ctx, query); err != nil {
		return err
	}
	var repos []string
	containsRepo := func(repo string) bool {
		return slices.ContainsFunc(repos, func(known string) bool { return strings.EqualFold(known, repo) })
	}
	for _, o := range in.Past.Observations {
		if o.Job.Repo != "" && !containsRepo(o.Job.Repo) {
			repos = append(repos, o.Job.Repo)
		}
	}
	if len(repos) > 1 {
		if current := p.Getenv("GITHUB_REPOSITORY"); in.Repo == "" && containsRepo(current) {
			in.Repo = current
			return p.loadPeriod(ctx, db, in)
		}
		return fmt.Errorf("the history holds %s; name one with --repo", format.List(repos, 3))
	}
	if len(repos) == 1 {
		in.Repo = repos[0]
	}
	query.Since = in.Period.Start
	visits, err := db.ListIncompleteVisits(ctx, query)
	for _, v := range visits {
		if in.Repo == "" || v.Repo == "" || strings.EqualFold(v.Repo, in.Repo) {
			in.Unread = append(in.Unread, trend.Unread{Run: trend.Run{Run: v.Run, Started: v.Started, URL: v.Ref}, Problem: v.Problem})
		}
	}
	return err
}
