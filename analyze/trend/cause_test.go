package trend

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

func TestCauseStatus(t *testing.T) {
	passing := jobFixture{results: results{"T": repeatPass(40)}}
	single := func(letters string) []jobFixture { return []jobFixture{{results: results{"T": letters}}} }
	for name, c := range map[string]struct {
		jobs     []jobFixture
		expected string
	}{
		"isolated failures":            {single(flakyResults), "flake active"},
		"only retried failures":        {single("..A...A..A"), "flake active"},
		"frequent flake in pairs":      {single(".a.aa..a.a..aa.a...a."), "flake active"},
		"still failing":                {single(repeatPass(20) + "aaa"), "regression failing"},
		"flake that became a break":    {single(flakyResults + "aaaa"), "regression failing"},
		"never passed":                 {single("aaaaa"), "regression failing"},
		"break that just ended":        {single(repeatPass(20) + "aaaa."), "broken ended"},
		"break that ended long ago":    {single("...aaaa" + repeatPass(30)), "broken fixed"},
		"significant run of passes":    {single(flakyResults + repeatPass(80)), "flake fixed"},
		"insignificant run of passes":  {single(flakyResults + repeatPass(15)), "flake active"},
		"removed flake is not fixed":   {[]jobFixture{{results: results{"T": flakyResults + strings.Repeat(" ", 80), "U": repeatPass(107)}}}, "flake active"},
		"removed break":                {[]jobFixture{{results: results{"T": "...aaaa" + strings.Repeat(" ", 12), "U": repeatPass(19)}}}, "broken ended"},
		"job failure":                  {[]jobFixture{{results: results{"": "....xxx"}}}, "regression failing"},
		"one PR that fails ten times":  {[]jobFixture{passing, {results: results{"T": "aaaaaaaaaa"}, modify: setSamePR}}, "regression confined"},
		"break that only PRs show":     {[]jobFixture{{results: results{"T": repeatPass(20) + "aaaa"}, modify: setDistinctPRs}}, "regression failing"},
		"outage ended by a later pass": {[]jobFixture{{results: results{"T": repeatPass(10) + "aaaaaaa."}, modify: func(_ int, o *ci.Observation) { o.Job.Commit = "same" }}}, "broken ended"},
		"several PRs, each rerun": {[]jobFixture{{results: results{"T": "a.a.a."}, modify: func(i int, o *ci.Observation) {
			o.Job.PR, o.Job.Run, o.Job.Attempt, o.Job.Commit = i/2+1, fmt.Sprint(i/2), i%2+1, fmt.Sprint("c", i/2)
		}}}, "flake active"},
		"feature branch": {[]jobFixture{passing, {results: results{"T": "aaaa"}, modify: func(_ int, o *ci.Observation) {
			o.Job.Branch, o.Job.Run, o.Job.Commit = "experiment", "x"+o.Job.Run, "x"+o.Job.Commit
		}}}, "regression confined"},
		"retired job": {[]jobFixture{passing, {nameSuffix: "-old", results: results{"T": "...aaaa"}, modify: func(_ int, o *ci.Observation) {
			o.Job.Started, o.Job.Finished = o.Job.Started.AddDate(0, 0, -9), o.Job.Finished.AddDate(0, 0, -9)
		}}}, "broken ended"},
	} {
		t.Run(name, func(t *testing.T) {
			r := buildReport(t, c.jobs...)
			if len(r.Causes) != 1 {
				t.Fatalf("got %d causes, expected 1", len(r.Causes))
			}
			if actual := fmt.Sprint(r.Causes[0].Verdict, " ", r.Causes[0].State); actual != c.expected {
				t.Errorf("got %s, expected %s: %s", actual, c.expected, r.Causes[0].Reason)
			}
		})
	}
}

func TestRegressionMarkOutranksRecoveries(t *testing.T) {
	in := newInput(t, "[]", jobFixture{results: results{"TestT": flakyResults}})
	in.Past.Marks = []ci.Mark{{Test: ci.TestID{Class: "shop", Name: "TestT"}, Excerpt: failureTexts['a'], As: ci.Regression}}
	if r := Build(in); r.Causes[0].Verdict != ci.Regression || len(r.Quarantine.Tests) > 0 {
		t.Errorf("verdict %s, quarantine %v", r.Causes[0].Verdict, r.Quarantine.Tests)
	}
}

func TestClusterFailures(t *testing.T) {
	for name, c := range map[string]struct {
		results  results
		expected string
	}{
		"same text":                        {results{"T": ".a...a..", "U": "...a...."}, "T+U:3"},
		"one test with two texts":          {results{"T": ".a...a.b."}, "T:2 T:1"},
		"other text, always together":      {results{"T": ".a..a..a.", "U": ".b..b..b."}, "T+U:6"},
		"other text, together once":        {results{"T": ".a..a....", "U": ".b......."}, "T:2 U:1"},
		"overlapping breaks":               {results{"T": "..aaaaaaaaaa", "U": "...bbbbbbbbb"}, "T:10 U:9"},
		"generic timeouts apart":           {results{"T": ".t..t....", "U": "......t.."}, "T:2 U:1"},
		"generic timeouts together":        {results{"T": ".t..t....", "U": ".t......."}, "T+U:3"},
		"empty failures stay with a test":  {results{"T": ".x..x....", "U": "......x.."}, "T:2 U:1"},
		"outage in one run":                {results{"T": ".a.", "U": ".b.", "V": ".c.", "W": ".t.", "X": ".x."}, "T+U+V+W+X:5"},
		"runs outrank failures":            {results{"T": ".a.....", "U": ".a.....", "V": ".a.....", "W": "...b.b."}, "W:2 T+U+V:3"},
		"failed runs outrank retried runs": {results{"T": "AAAA...", "W": ".....b."}, "W:1 T:4"},
	} {
		t.Run(name, func(t *testing.T) {
			var actual []string
			for _, cause := range buildReport(t, jobFixture{results: c.results}).Causes {
				actual = append(actual, fmt.Sprint(strings.Join(cause.Tests, "+"), ":", cause.FailureCount))
			}
			if strings.Join(actual, " ") != c.expected {
				t.Errorf("got %v, expected %s", actual, c.expected)
			}
		})
	}
}

func TestOpenBreakHasCommitsAndComesFirst(t *testing.T) {
	broken := jobFixture{results: results{"T": strings.Repeat("a..", 20), "U": repeatPass(57) + "bbb"}}
	first := buildReport(t, broken).ListFixFirst()
	if len(first) != 2 || first[0].Tests[0] != "U" || first[0].Rank != 2 || !first[0].FailsEverywhere {
		t.Fatalf("fix first: %+v", first)
	}
	if b := first[0].Breaks[0]; b.RunCount != 3 || b.LastGood != "c56" || b.FirstBad != "c57" {
		t.Errorf("break: %+v", b)
	}
	r := buildReport(t, broken, jobFixture{nameSuffix: "-other", results: results{"U": repeatPass(60)}})
	if c := r.Causes[1]; c.State != Failing || c.FailsEverywhere {
		t.Errorf("with another job passing: state %s, fails everywhere %v", c.State, c.FailsEverywhere)
	}
}

func TestCausesAcrossPeriods(t *testing.T) {
	in := newInput(t, "[]", jobFixture{results: results{
		"Gone": "a.a..a.a..a" + repeatPass(85),
		"New":  repeatPass(72) + ".b.b.b.b.b.b.b.b.b.b.b..",
		"Old":  strings.Repeat("......c.....", 8),
	}})
	in.Period.Start = in.Period.End.Add(-48 * time.Hour)
	r := Build(in)
	var actual []string
	for _, c := range r.Causes {
		actual = append(actual, fmt.Sprint(c.Tests, c.IsNew, " ", c.Trend, " ", c.Rate.Count, "/", c.Rate.Total, " ", c.PreviousRuns.Count))
	}
	if diff := cmp.Diff([]string{"[New] true rising 11/48 0", "[Old] false steady 4/48 4"}, actual); diff != "" {
		t.Error(diff)
	}
	if len(r.Fixed) != 1 || r.Fixed[0].Tests[0] != "Gone" || r.Fixed[0].FailureCount != 0 {
		t.Errorf("fixed: %+v", r.Fixed)
	}
	if job := r.Jobs[0]; job.Runs != 48 || job.Previous.Runs != 48 || job.Previous.CountFailed() != 9 || !job.HasPrevious() {
		t.Errorf("job: %+v, previously %+v", job.RunCounts, job.Previous)
	}
}

func TestTrendAgreesWithSeries(t *testing.T) {
	for name, letters := range map[string]string{
		"previous period was worse":   strings.Repeat("A", 48) + repeatPass(24) + strings.Repeat("...A", 6),
		"rate falls as runs increase": repeatPass(48) + "AAAAAA" + strings.Repeat(" ", 18) + strings.Repeat("..A", 8),
	} {
		t.Run(name, func(t *testing.T) {
			in := newInput(t, "[]", jobFixture{results: results{"T": letters}})
			in.Period.Start = in.Period.End.Add(-48 * time.Hour)
			if c := Build(in).Causes[0]; c.Trend == history.Falling {
				t.Errorf("trend is falling beside the series %v", c.Series)
			}
		})
	}
}
