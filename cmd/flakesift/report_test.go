package main

import (
	"encoding/json/v2"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// storeExampleHistory stores the example history under a repository's name.
func storeExampleHistory(t *testing.T, path, repo string, end time.Time) error {
	observations := synthetic.History(end, synthetic.ExampleRuns, synthetic.ExampleTests)
	for _, o := range observations {
		o.Job.Repo = repo
	}
	db, err := store.Open(t.Context(), path)
	if err != nil {
		return err
	}
	unread := store.Visit{Ref: "https://ci.example/runs/77", Repo: repo, Run: "77", Started: end.Add(-time.Hour), Problem: "the artifacts of " + repo + " expired"}
	_, err = db.AddWithVisits(t.Context(), []store.Visit{unread}, observations...)
	return errors.Join(err, db.Close())
}

func TestReportScripts(t *testing.T) {
	params := newScriptParams(t, "report")
	params.Cmds["example"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(storeExampleHistory(t, ts.MkAbs("ci.db"), args[0], synthetic.Period().End))
	}
	// setcause REPORT TEST sets $CAUSE to the fingerprint of the test's first cause.
	params.Cmds["setcause"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var r trend.Report
		ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &r))
		ts.Setenv("CAUSE", r.FilterCauses(func(c *trend.Cause) bool { return slices.Contains(c.Tests, args[1]) })[0].Fingerprint)
	}
	testscript.Run(t, params)
}

func TestReportPublishesIssuesOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	hub := ghfake.New(t)
	if err := storeExampleHistory(t, "ci.db", ghfake.Repo, time.Now().Add(-time.Minute)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		runCommand(t, hub, "Fix first", "report", "--history", "ci.db", "--issue", "--cause-issues", "1")
	}
	if len(hub.Issues) != 2 || !strings.Contains(hub.Issues[0].Title, "test_coupon_applies") || hub.Issues[1].Title != "Flake report for acme/shop" {
		t.Errorf("writes: %v", hub.Writes())
	}
}
