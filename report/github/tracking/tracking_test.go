package tracking

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

type fixture struct {
	*testing.T
	*ghfake.Hub
	Options
	stderr strings.Builder
}

func newFixture(t *testing.T, causes int) *fixture {
	return &fixture{T: t, Hub: ghfake.New(t), Causes: causes}
}

func getNight(n int) time.Time { return synthetic.Period().End.AddDate(0, 0, n) }

func newCause(name string, state trend.State, lastSeen int) *trend.Cause {
	return &trend.Cause{Fingerprint: name, Aliases: []string{name}, Headline: name, Verdict: ci.Flake, State: state,
		Runs: history.NewRate(5, 50), LastSeen: getNight(lastSeen), Examples: []trend.Run{{}}}
}

func newReport(night int, causes ...*trend.Cause) *trend.Report {
	r := &trend.Report{Repo: ghfake.Repo, Period: ci.Window{Start: getNight(night - 14), End: getNight(night)}, Causes: causes, Accuracy: &backtest.Result{}}
	r.Total.Runs, r.Total.Previous.Runs = 50, 50
	if len(causes) > 0 && causes[0].IsUnresolved() {
		r.FixFirst = []string{causes[0].Fingerprint}
	}
	return r
}

func (f *fixture) publish(r *trend.Report) error {
	log := logrus.New()
	log.SetOutput(io.Discard)
	tracker := Tracker{Options: f.Options, Getenv: f.Getenv, Stderr: &f.stderr, Log: log, Sleep: func(context.Context, time.Duration) error { return nil }}
	return tracker.Publish(f.Context(), r)
}

// assertIssues publishes, and checks each issue's state, and that a second run writes nothing.
func (f *fixture) assertIssues(r *trend.Report, expected ...string) {
	f.Helper()
	if err := f.publish(r); err != nil {
		f.Fatal(err)
	}
	var actual []string
	for _, it := range f.Issues {
		name := strings.Fields(strings.TrimPrefix(it.Title, "CI failure:"))[0]
		if it.Closed {
			name += " closed"
		}
		actual = append(actual, name)
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		f.Fatal(diff)
	}
	writes := len(f.Writes())
	if err := f.publish(r); err != nil || len(f.Writes()) != writes {
		f.Fatalf("a second run wrote %v, error %v", f.Writes()[writes:], err)
	}
}

func TestPublishKeepsOneTrackingIssue(t *testing.T) {
	f := newFixture(t, 0)
	f.assertIssues(newReport(0, newCause("lease", trend.Active, 0)), "Flake")
	f.Issues[0].Title = "Flake hunt"
	f.assertIssues(newReport(1, newCause("quota", trend.Active, 1)), "Flake")
	if it := f.Issues[0]; !strings.Contains(it.Body, "quota") || strings.Contains(it.Body, "lease") || it.Title != "Flake hunt" {
		t.Errorf("%+v", it)
	}
	f.Issues[0].Closed = true
	f.assertIssues(newReport(2), "Flake closed")
	f.assertIssues(newReport(3, newCause("quota", trend.Active, 3)), "Flake")
	f.Issues[0].Closed, f.Issues[0].Reason = true, "not_planned"
	f.assertIssues(newReport(4, newCause("quota", trend.Active, 4)), "Flake closed")
}

func TestPublishCauseIssueLifecycle(t *testing.T) {
	f := newFixture(t, 1)
	f.assertIssues(newReport(0, newCause("lease", trend.Active, 0)), "lease", "Flake")
	if !strings.Contains(f.Issues[1].Body, "/issues/1") {
		t.Errorf("the tracking issue does not link to the cause's:\n%s", f.Issues[1].Body)
	}
	renamed := newCause("variant", trend.Active, 1)
	renamed.Aliases = append(renamed.Aliases, "lease")
	f.assertIssues(newReport(1, renamed), "lease", "Flake")
	f.assertIssues(newReport(9, newCause("variant", trend.Fixed, 1)), "lease closed", "Flake")
	f.assertIssues(newReport(10, newCause("lease", trend.Active, 10)), "lease", "Flake")

	f.Issues[0].Closed, f.Issues[0].Reason = true, "completed"
	f.assertIssues(newReport(11, newCause("lease", trend.Active, 10)), "lease closed", "Flake")
	f.assertIssues(newReport(12, newCause("lease", trend.Active, 12)), "lease", "Flake")

	lost := newReport(50)
	lost.Total.Previous.Runs = 0
	f.assertIssues(newReport(30), "lease", "Flake")
	f.assertIssues(lost, "lease", "Flake")
	f.assertIssues(newReport(50), "lease closed", "Flake")
	f.Issues[0].Reason = "not_planned"
	f.assertIssues(newReport(51, newCause("lease", trend.Active, 51)), "lease closed", "Flake")
}

func TestPublishLimitsOpenedIssues(t *testing.T) {
	f := newFixture(t, 4)
	causes := []*trend.Cause{newCause("own", trend.ChangeOnly, 0), newCause("tracked", trend.Active, 0), newCause("rare", trend.Active, 0)}
	causes[1].Issue, causes[2].Runs.Count = "https://tracker.example/7", 2
	for i := range 6 {
		causes = append(causes, newCause(fmt.Sprint("c", i), trend.Active, 0))
	}
	f.assertIssues(newReport(0, causes...), "c0", "c1", "c2", "Flake")
	f.assertIssues(newReport(1, causes...), "c0", "c1", "c2", "Flake", "c3")
}

func TestPublishEditsOnlyOwnIssues(t *testing.T) {
	f := newFixture(t, 0)
	add := func(title, author, repo string) {
		f.AddIssue(ghfake.Issue{Title: title, Author: author, Body: marker{repo: repo}.String(), Labels: []string{label}})
	}
	add("forged", "stranger", ghfake.Repo)
	add("other", ghfake.Bot, "acme/till")
	add("first", ghfake.Bot, ghfake.Repo)
	add("second", ghfake.Bot, ghfake.Repo)
	f.assertIssues(newReport(0), "forged", "other", "first", "second closed")
	if diff := cmp.Diff([]string{"PATCH issues/3", "PATCH issues/4"}, f.Writes()); diff != "" {
		t.Error(diff)
	}
}

func TestPublishAfterLostResponseCreatesNoDuplicate(t *testing.T) {
	f := newFixture(t, 0)
	f.Fail(ghfake.Fault{Method: http.MethodPost, Status: http.StatusBadGateway, Applied: true})
	if err := f.publish(newReport(0)); err == nil {
		t.Error("no error")
	}
	f.assertIssues(newReport(0), "Flake")
}

func TestPublishWritesNothingInDryRunOrWithoutListing(t *testing.T) {
	f := newFixture(t, 1)
	f.DryRun = true
	f.assertIssues(newReport(0, newCause("lease", trend.Active, 0)))
	if !strings.Contains(f.stderr.String(), `would create the issue "CI failure: lease`) {
		t.Error(&f.stderr)
	}
	f.DryRun = false
	f.Fail(ghfake.Fault{Method: http.MethodGet, Path: "issues", Status: http.StatusInternalServerError, Times: -1})
	if err := f.publish(newReport(0)); err == nil || len(f.Writes()) > 0 {
		t.Errorf("error %v, writes %v", err, f.Writes())
	}
}

func TestPublishErrorNamesPermission(t *testing.T) {
	f := newFixture(t, 0)
	f.ReadOnly = true
	if err := f.publish(newReport(0)); err == nil || !strings.Contains(err.Error(), issuesWrite) {
		t.Error(err)
	}
}

func TestPublishUntrustedTextWithinLimits(t *testing.T) {
	f := newFixture(t, 2)
	r := trend.Build(trend.Input{Repo: ghfake.Repo, Period: synthetic.Period(), Past: synthetic.HostilePast(), Rules: synthetic.Builtin(t)})
	r.ListFixFirst()[0].Headline = "long" + strings.Repeat("\u0301", 400)
	r.ListFixFirst()[1].Headline = "marker " + marker{repo: ghfake.Repo}.String()
	if err := f.publish(r); err != nil || len(f.Issues) != 3 {
		t.Fatalf("%d issues, error %v", len(f.Issues), err)
	}
	if err := f.publish(r); err != nil || len(f.Writes()) != 3 {
		t.Errorf("writes %v, error %v", f.Writes(), err)
	}
}

func TestPublishFindsIssueAfterFingerprintsChange(t *testing.T) {
	newLeaseCause := func(name, test string) *trend.Cause {
		c := newCause(name, trend.Active, 0)
		c.Tests, c.Excerpt = []string{test}, "LeaseError: the controller lost its lease"
		return c
	}
	f := newFixture(t, 2)
	f.assertIssues(newReport(0, newLeaseCause("old", "test_scale")), "old", "Flake")
	f.assertIssues(newReport(1, newLeaseCause("other", "test_pay"), newLeaseCause("new", "test_scale")), "old", "Flake", "other")
	if body := f.Issues[0].Body; !strings.Contains(body, "cause=old&cause=new") {
		t.Errorf("the issue does not record the new fingerprint:\n%s", body)
	}
}

func TestPublishMentionsOwnersOnlyOnRequest(t *testing.T) {
	for _, mentionOwners := range []bool{false, true} {
		t.Run(fmt.Sprint(mentionOwners), func(t *testing.T) {
			f, c := newFixture(t, 1), newCause("lease", trend.Active, 0)
			f.MentionOwners, c.Owners = mentionOwners, []string{"@acme/checkout", "@a\n/retest"}
			f.assertIssues(newReport(0, c), "lease", "Flake")
			causeBody, trackingBody := f.Issues[0].Body, f.Issues[1].Body
			if strings.Contains(causeBody, "cc @acme/checkout\n") != mentionOwners || strings.Contains(causeBody, "\n/retest") || strings.Contains(trackingBody, "@acme") {
				t.Errorf("cause's issue:\n%s\ntracking issue:\n%s", causeBody, trackingBody)
			}
		})
	}
}
