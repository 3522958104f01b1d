package tracking

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/report/nightly"
)

const (
	// At most maxOpenedIssues issues of causes are opened or reopened within
	// openingWindow, however often the report runs.
	maxOpenedIssues = 3
	openingWindow   = 20 * time.Hour
	// minIssueRuns keeps a failure that was seen once or twice from getting an issue.
	minIssueRuns = 3
	// maxFingerprints bounds the fingerprints that an issue accumulates.
	maxFingerprints = 24
)

// issue is an issue that the token's account wrote.
type issue struct {
	marker
	number    int
	url, body string
	isClosed  bool
	// isDeclined is set if it was closed as not planned or as a duplicate.
	isDeclined bool
	closedAt   time.Time
}

func (it *issue) isForCause() bool { return len(it.fingerprints) > 0 }

type action string

const (
	actionCreate         action = "create"
	actionEdit           action = "edit"
	actionReopen         action = "reopen"
	actionClose          action = "close"
	actionCloseDuplicate action = "close duplicate"
)

// change is one write. The title is set only on creation, so that people may edit it.
type change struct {
	action      action
	number      int
	title, body string
	// fingerprint is set when a cause's issue is created.
	fingerprint string
}

func (c change) String() string {
	if c.action == actionCreate {
		return fmt.Sprintf("create the issue %q", c.title)
	}
	return fmt.Sprintf("%s issue %d", c.action, c.number)
}

// planCauses brings the causes' issues up to date with a report, and returns the
// URLs of those that exist. issues are oldest first.
func (o Options) planCauses(r *trend.Report, issues []issue) (changes []change, urls map[string]string) {
	causes := sortByUrgency(r)
	openable, urls, byCause := maxOpenedIssues, map[string]string{}, map[*trend.Cause]*issue{}
	for i := range issues {
		it := &issues[i]
		if !it.isForCause() {
			continue
		}
		if r.Period.End.Sub(it.opened) < openingWindow {
			openable--
		}
		c := findCause(causes, it)
		switch earlier := byCause[c]; {
		case c == nil && isStale(r, it):
			changes = append(changes, change{action: actionClose, number: it.number, body: it.body})
		case c == nil:
		case earlier == nil, earlier.isClosed && !it.isClosed:
			byCause[c], urls[c.Fingerprint] = it, it.url
		case !it.isClosed:
			changes = append(changes, change{action: actionCloseDuplicate, number: it.number})
		}
	}
	remaining := o.Causes
	for _, c := range causes {
		needsIssue := c.IsUnresolved() && c.Issue == "" && c.Runs.Count >= minIssueRuns && remaining > 0
		if needsIssue {
			remaining--
		}
		next, ok := o.planCause(r, c, byCause[c], needsIssue)
		opens := next.action == actionCreate || next.action == actionReopen
		if !ok || opens && openable <= 0 {
			continue
		}
		if changes = append(changes, next); opens {
			openable--
		}
	}
	return changes, urls
}

// sortByUrgency returns each of a report's causes once, the most urgent first.
func sortByUrgency(r *trend.Report) []*trend.Cause {
	isListed := map[*trend.Cause]bool{}
	return slices.DeleteFunc(slices.Concat(r.ListFixFirst(), r.Causes, r.Fixed), func(c *trend.Cause) bool {
		isRepeat := isListed[c]
		isListed[c] = true
		return isRepeat
	})
}

// findCause returns the cause that an issue is about, or nil. A release may compute
// other fingerprints, so the failure and the test that the issue quotes identify it too.
func findCause(causes []*trend.Cause, it *issue) *trend.Cause {
	for _, alias := range it.fingerprints {
		if i := slices.IndexFunc(causes, func(c *trend.Cause) bool { return slices.Contains(c.Aliases, alias) }); i >= 0 {
			return causes[i]
		}
	}
	quoted := fingerprint.Compute(parseExcerpt(it.body))
	for _, c := range causes {
		namesTest := len(c.Tests) > 0 && strings.Contains(it.body, "`"+c.Tests[0]+"`")
		if (namesTest || len(c.Tests) == 0 && !c.IsGeneric) && quoted.IsNear(new(fingerprint.Compute(c.Excerpt))) {
			return c
		}
	}
	return nil
}

// isStale reports whether a cause that the report lacks has been absent for so
// long that its issue should close. A history that starts within the period,
// as after a lost cache, cannot show that.
func isStale(r *trend.Report, it *issue) bool {
	return !it.isClosed && r.Total.Runs > 0 && r.Total.Previous.Runs > 0 && r.Period.End.Sub(it.lastSeen) > history.Lookback
}

func (o Options) planCause(r *trend.Report, c *trend.Cause, it *issue, needsIssue bool) (change, bool) {
	m := marker{repo: r.Repo, fingerprints: c.Aliases, opened: r.Period.End, lastSeen: c.LastSeen}
	if it == nil {
		if !needsIssue {
			return change{}, false
		}
		return change{action: actionCreate, title: formatCauseTitle(c), body: formatCauseBody(c, m, o.MentionOwners), fingerprint: c.Fingerprint}, true
	}
	m.fingerprints = slices.Clone(it.fingerprints)
	for _, alias := range c.Aliases {
		if !slices.Contains(m.fingerprints, alias) && len(m.fingerprints) < maxFingerprints {
			m.fingerprints = append(m.fingerprints, alias)
		}
	}
	next := change{action: actionReopen, number: it.number}
	switch {
	case it.isClosed:
		// Only a failure since it was closed reopens it: whoever closed it may have just fixed it.
		if it.isDeclined || !c.IsUnresolved() || c.LastSeen.Unix() <= max(it.lastSeen.Unix(), it.closedAt.Unix()) {
			return change{}, false
		}
	case c.State == trend.Fixed:
		next.action, m.opened = actionClose, it.opened
	default:
		next.action, m.opened = actionEdit, it.opened
	}
	next.body = formatCauseBody(c, m, o.MentionOwners)
	return next, next.action != actionEdit || next.body != it.body
}

// planTrackingIssue leaves one tracking issue, with the report as its body. One
// that was closed as not planned stays closed.
func planTrackingIssue(r *trend.Report, issues []issue, options nightly.ViewOptions, footer string) []change {
	body := formatBody(marker{repo: r.Repo}, nightly.NewView(r, options), footer)
	tracking := slices.DeleteFunc(slices.Clone(issues), func(it issue) bool { return it.isForCause() })
	if firstOpen := slices.IndexFunc(tracking, func(it issue) bool { return !it.isClosed }); firstOpen >= 0 {
		tracking = tracking[firstOpen:]
	}
	var changes []change
	switch {
	case len(tracking) == 0:
		return []change{{action: actionCreate, title: formatTitle(nightly.FormatTitle(r)), body: body}}
	case !tracking[0].isClosed && tracking[0].body != body:
		changes = append(changes, change{action: actionEdit, number: tracking[0].number, body: body})
	case tracking[0].isClosed && !tracking[0].isDeclined && len(r.FixFirst) > 0:
		changes = append(changes, change{action: actionReopen, number: tracking[0].number, body: body})
	}
	for _, it := range tracking[1:] {
		if !it.isClosed {
			changes = append(changes, change{action: actionCloseDuplicate, number: it.number})
		}
	}
	return changes
}
