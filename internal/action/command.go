package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	gh "github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/markdown"
)

const (
	commandPrefix = "/flakesift"
	helpVerb      = "help"
	markVerb      = "mark"
)

// command is the first line of a PR comment that starts with commandPrefix.
type command struct {
	// verb is classifyMode, compareMode, markVerb or helpVerb.
	verb string
	urls []string
	// verdict, test and reason are the arguments of markVerb. test is empty for a job-level failure.
	verdict      ci.Verdict
	test, reason string
}

// errNoCommand is returned for a comment that is not addressed to flakesift.
var errNoCommand = errors.New("the comment is not a " + commandPrefix + " command on a PR")

func parseCommand(body string) (command, error) {
	line, _, _ := strings.Cut(body, "\n")
	prefix, rest := cutWord(line)
	if !strings.EqualFold(prefix, commandPrefix) {
		return command{}, errNoCommand
	}
	verb, arguments := cutWord(rest)
	c := command{verb: strings.ToLower(verb)}
	switch c.verb {
	case classifyMode, compareMode, helpVerb:
	case markVerb:
		verdict, rest := cutWord(arguments)
		c.verdict = ci.Verdict(strings.ToLower(verdict))
		if c.test, c.reason = cutQuotedWord(rest); c.verdict != ci.Flake && c.verdict != ci.Regression {
			return c, fmt.Errorf("the verdict to mark is %q, expected flake or regression", verdict)
		} else if c.test == "" {
			return c, errors.New("the test's name is missing")
		} else if c.test == "-" {
			c.test = ""
		}
		arguments = c.reason
	default:
		if verb != "" && !fetch.IsRemote(verb) {
			return c, fmt.Errorf("%.40q is not a command", verb)
		}
		c.verb, arguments = classifyMode, rest
	}
	// Words other than URLs are remarks, and never paths on the runner.
	c.urls = slices.DeleteFunc(strings.Fields(arguments), func(word string) bool { return !fetch.IsRemote(word) })
	return c, nil
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// cutQuotedWord is cutWord for a word that may be in double quotes or backticks.
func cutQuotedWord(text string) (word, rest string) {
	for _, quote := range []string{`"`, "`"} {
		if quoted, isQuoted := strings.CutPrefix(text, quote); isQuoted {
			if word, rest, isClosed := strings.Cut(quoted, quote); isClosed {
				return word, strings.TrimSpace(rest)
			}
		}
	}
	return cutWord(text)
}

// runCommand executes the event's comment. Anyone gets an answer to help; every other
// command requires write access.
func (a *action) runCommand(ctx context.Context) error {
	c, parseErr := parseCommand(a.event.Comment.GetBody())
	if errors.Is(parseErr, errNoCommand) || a.event.Issue == nil || !a.event.Issue.IsPullRequest() {
		a.pipeline.Log.Info(errNoCommand)
		return nil
	}
	if c.verb == helpVerb {
		return a.reply(ctx, newHelpView(nil))
	}
	login := a.event.Comment.GetUser().GetLogin()
	if hasAccess, err := a.client.HasWriteAccess(ctx, a.owner, a.repo, login); !hasAccess {
		a.pipeline.Log.Infof("%s has no write access, so the command is ignored", login)
		return err
	}
	if parseErr != nil {
		return a.reply(ctx, newHelpView(parseErr))
	}
	// A passed PR gets no comment, so the reaction may be the only acknowledgement.
	if !a.isDryRun {
		if _, _, err := a.client.Reactions.CreateIssueCommentReaction(ctx, a.owner, a.repo, a.event.Comment.GetID(), "eyes"); err != nil {
			a.pipeline.Log.Warnf("adding a reaction to the comment: %v", a.client.Explain(err, ghclient.WritePulls))
		}
	}
	if err := a.fetchProject(ctx); err != nil {
		return err
	}
	switch {
	case c.verb == markVerb:
		if err := a.addMark(ctx, c); err != nil {
			return errors.Join(err, a.reply(ctx, newHelpView(fmt.Errorf("nothing was marked: %w", err))))
		}
	case len(c.urls) > 0:
		a.sources = c.urls
	}
	if c.verb == compareMode {
		a.mode = compareMode
	}
	return a.runMode(ctx)
}

// addMark stores the command's mark. A run's URL in the reason is where the test
// failed, by default the PR's head; any other URL is where the failure is tracked.
func (a *action) addMark(ctx context.Context, c command) error {
	number := a.event.Issue.GetNumber()
	options := pipeline.MarkOptions{Project: a.project, Verdict: c.verdict, Author: a.event.Comment.GetUser().GetLogin()}
	options.Selector.Test, options.Source.Refs = c.test, []string{fmt.Sprintf("%s/pull/%d", a.event.Home, number)}
	for _, url := range c.urls {
		if strings.HasPrefix(url, a.event.Home+"/actions/runs/") {
			options.Source.Refs = []string{url}
		} else if strings.HasPrefix(url, "http") {
			options.IssueURL = cmp.Or(options.IssueURL, url)
		}
	}
	mark, err := a.pipeline.NewMark(ctx, options)
	if err != nil {
		return err
	}
	mark.ID = fmt.Sprint("comment-", a.event.Comment.GetID())
	a.pipeline.Redactor.Value(&mark)
	a.addedMarks = append(a.addedMarks, mark)
	view := report.NewMarksView(a.addedMarks, a.pipeline.Now())
	view.Add("", 0, report.Paragraph{report.Plain("This applies to the same failure on every PR. To revoke it, delete the command or this reply.")})
	if a.isDryRun {
		return a.reply(ctx, view)
	}
	return a.getMarkStore().Add(ctx, number, a.event.Comment.GetID(), mark, view)
}

func (a *action) reply(ctx context.Context, view *report.View) error {
	a.pipeline.Redactor.Value(&view)
	if a.isDryRun {
		return a.step.WriteSummary(view)
	}
	_, _, err := a.client.Issues.CreateComment(ctx, a.owner, a.repo, a.event.Issue.GetNumber(), gh.IssueCommentRequest{Body: markdown.Render(view, markdown.CommentLimit)})
	return a.client.Explain(err, ghclient.WritePulls)
}

// newHelpView lists the commands, after cause if it is not nil.
func newHelpView(cause error) *report.View {
	var introduction report.Paragraph
	if cause != nil {
		introduction = report.Paragraph{report.Warning("flakesift: " + cause.Error())}
	}
	row := func(arguments, effect string) []report.Text {
		return report.Cells(report.Code(commandPrefix+" "+arguments), report.Plain(effect))
	}
	markEffect := fmt.Sprintf("For %d days, gives this failure of TEST the verdict ", pipeline.DefaultMarkDays)
	return report.NewView(introduction, report.Table{Header: []string{"Command", "Effect"}, Rows: [][]report.Text{
		row("[URL]", "Classifies what failed on this PR, or the run or job at URL"),
		row("compare URL", "Compares the last two attempts of a run, in the job summary"),
		row("mark flake TEST [reason]", markEffect+"flake on every PR"),
		row("mark regression TEST [reason]", markEffect+"regression on every PR"),
		row(helpVerb, "Shows this table"),
	}}, report.Paragraph{
		report.Plain("All but help need write access. Put a TEST that has spaces in double quotes, and use "), report.Code("-"), report.Plain(" for a failure of the job itself."),
	})
}
