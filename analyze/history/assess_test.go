package history_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func TestAssessAfterBaseBranchRuns(t *testing.T) {
	for _, test := range []struct {
		name, earlier, current string
		onPR, onBaseBranch     verdictSet
	}{
		{"no history", "", "w", unknown, unknown},
		{"too few passes", ".....", "w", unknown, notExcused},
		{"clean record", stable, "w", regression, notExcused},
		{"skips are not passes", strings.Repeat("s-", 25) + ".", "w", unknown, notExcused},
		{"known flake", intermittent, "t", flake, flake},
		{"passed on retries", ".....k.........k.....", "t", flake, flake},
		{"flaky test fails in a new way", intermittent, "w", notExcused, notExcused},
		{"reverted break", "...tttt" + stable, "t", notExcused, notExcused},
		{"wrong value fixed by the next commit", stable + "w.....", "w", notExcused, notExcused},
		{"wrong value with several recoveries", strings.ReplaceAll(intermittent, "t", "w"), "w", flake, flake},
		{"bare assertion with several recoveries", "...a.........a.........a......", "a", flake, "flake unknown"},
		{"another asserted value", strings.ReplaceAll(intermittent, "t", "w"), "W", notExcused, notExcused},
		{"exception fixed by the next commit", stable + "e.....", "e", notExcused, "flake unknown"},
		{"measurement within range", ".....m.........n..........m.............", "n", flake, flake},
		{"measurement far outside range", ".....m.........n..........m.............", "M", notExcused, notExcused},
		{"failed once before", stable + stable + stable + "w", "w", notFlake, regression},
		{"failed twice", stable + "ww", "w", broken, regression},
		{"flake that now persists", intermittent + "tttt", "t", broken, regression},
		{"flake for the fourth time in a row", intermittent + "ttt", "t", notFlake, regression},
		{"failing in other ways", intermittent + "ewe", "t", notFlake, notExcused},
		{"bare exit status", strings.ReplaceAll(intermittent, "t", "x"), "x", notExcused, notExcused},
	} {
		for _, target := range []struct {
			name     string
			options  []runOption
			expected verdictSet
		}{{"on a PR", []runOption{onPR(1)}, test.onPR}, {"on the base branch", nil, test.onBaseBranch}} {
			t.Run(test.name+" "+target.name, func(t *testing.T) {
				var s scenario
				if test.earlier != "" {
					s.addRuns(test.earlier)
				}
				if verdict, reason := s.getVerdict(s.addRuns(test.current, target.options...)); !target.expected.contains(verdict) {
					t.Errorf("got %s (%s), expected one of: %s", verdict, reason, target.expected)
				}
			})
		}
	}
}

// addConfirmedFlakes adds count PRs whose failure passed on a rerun, with green PRs between them.
func addConfirmedFlakes(s *scenario, letter string, count int, options ...runOption) {
	for i := range count {
		s.addAttempts(letter+".", append([]runOption{onPR(100 + i)}, options...)...)
		for j := range 8 {
			s.addRuns(".", onPR(200+10*i+j), fromFork)
		}
	}
}

func TestAssess(t *testing.T) {
	type observation = *ci.Observation
	isMerged, hasWriteAccess := withJob(func(j *ci.Job) { j.Merged = true }), withJob(func(j *ci.Job) { j.AuthorHasWriteAccess = true })
	fromComment := withJob(func(j *ci.Job) { j.Event = "issue_comment" })
	afterForkFlakes := func(options ...runOption) func(*scenario) observation {
		return func(s *scenario) observation {
			addConfirmedFlakes(s, "t", 4, append([]runOption{fromFork}, options...)...)
			return s.addRuns("t", onPR(1), fromFork)
		}
	}
	after := func(script string, option runOption, current string) func(*scenario) observation {
		return func(s *scenario) observation { s.addRuns(script, option); return s.addRuns(current, onPR(1)) }
	}
	for _, test := range []struct {
		name     string
		expected verdictSet
		build    func(*scenario) observation
	}{
		{"rerun passes", flake, func(s *scenario) observation { return s.addAttempts("w.", onPR(1), fromFork)[0] }},
		{"rerun skips the test", unknown, func(s *scenario) observation { return s.addAttempts("ws-", onPR(1))[0] }},
		{"rerun merges a newer base", unknown, func(s *scenario) observation {
			return s.addAttempts("w.", onPR(1), withJob(func(j *ci.Job) { j.MergesBase, j.Base = true, "" }))[0]
		}},
		{"rerun is of another job", unknown, func(s *scenario) observation {
			attempts := s.addAttempts("w.", onPR(1))
			attempts[1].Job.Name = "arm"
			return attempts[0]
		}},
		{"same code passed before", flake, func(s *scenario) observation { s.addRuns(stable); return s.addAttempts(".t")[1] }},
		{"mass failure of code that has just passed", flake, func(s *scenario) observation {
			s.addRuns(stable, withTests(30))
			return s.addAttempts(".t", withTests(30))[1]
		}},
		{"same code passed, then keeps failing", unknown, func(s *scenario) observation { s.addRuns(stable); return s.addAttempts(".ww", onPR(1))[2] }},
		{"attempts repeat a new failure", regression, func(s *scenario) observation { s.addRuns(stable); return s.addAttempts("tt", onPR(1))[1] }},
		{"attempts repeat a known flake", notExcused, func(s *scenario) observation { s.addRuns(intermittent); return s.addAttempts("tt", onPR(1))[1] }},
		{"attempts with no pass anywhere", unknown, func(s *scenario) observation { return s.addAttempts("www", onPR(1))[2] }},
		{"another PR fixed its own bug", notExcused, func(s *scenario) observation { s.addRuns(stable); return after("www.", onPR(2), "w")(s) }},
		{"three PRs fixed the same wrong value", notExcused, func(s *scenario) observation {
			for pr := 2; pr < 5; pr++ {
				s.addRuns("w.", onPR(pr))
				s.addRuns("........")
			}
			return s.addRuns("w", onPR(1))
		}},
		{"wrong value passed on reruns", flake, func(s *scenario) observation { addConfirmedFlakes(s, "w", 2); return s.addRuns("w", onPR(1)) }},
		{"wrong value passed on reruns, with other runs in between", flake, func(s *scenario) observation {
			for range 2 {
				s.addRuns("....................")
				failed := s.addRuns("w")
				rerun := s.addRuns("..")
				rerun.Job.Run, rerun.Job.Commit, rerun.Job.Attempt = failed.Job.Run, failed.Job.Commit, 2
			}
			return s.addRuns("w", onPR(1))
		}},
		{"forks by four authors", flake, afterForkFlakes()},
		{"forks by one author", notExcused, afterForkFlakes(byAuthor("one"))},
		{"forks by unknown authors", notExcused, afterForkFlakes(byAuthor(""))},
		{"merged forks by one author", flake, afterForkFlakes(byAuthor("one"), isMerged)},
		{"forks by one author with write access", flake, afterForkFlakes(byAuthor("one"), hasWriteAccess)},
		{"three other PRs fail before the base branch runs", broken, func(s *scenario) observation {
			s.addRuns(stable)
			s.addRuns("w", onPR(2), fromFork)
			s.addRuns("w", onPR(3), fromFork)
			return after("w", onPR(4), "w")(s)
		}},
		{"the author's other PRs fail", notExcused, func(s *scenario) observation {
			s.addRuns(stable)
			for pr := 2; pr < 6; pr++ {
				s.addRuns("w", onPR(pr), byAuthor("author1"))
			}
			return s.addRuns("w", onPR(1))
		}},
		{"a feature branch breaks twice", notExcused, func(s *scenario) observation { s.addRuns(stable); return s.addRuns("t.t", onBranch("topic")) }},
		{"a release branch is broken", regression, func(s *scenario) observation {
			s.addRuns(stable)
			s.addRuns(".", onPR(2), onBranch("v1"))
			return after("www", onBranch("v1"), "w")(s)
		}},
		{"comment runs are failing", unknown, after(stable+"ttt", fromComment, "t")},
		{"comment runs are intermittent", unknown, after(intermittent, fromComment, "t")},
		{"another workflow's job of the same name passes", broken, func(s *scenario) observation {
			s.addRuns(stable+"ttt", inWorkflow("ci"))
			s.addRuns(stable, inWorkflow("nightly"))
			return s.addRuns("t", onPR(1), inWorkflow("ci"))
		}},
		{"stored runs name no workflow", flake, func(s *scenario) observation {
			s.addRuns(intermittent)
			return s.addRuns("t", onPR(1), inWorkflow("ci"))
		}},
		{"known flake of a sibling job", flake, func(s *scenario) observation { s.addRuns("......"); return after(intermittent, inJob("arm"), "t")(s) }},
		{"known flake beyond the look-back", notExcused, func(s *scenario) observation {
			s.addRuns(intermittent)
			s.elapsed += history.Lookback
			return after(stable, inJob("e2e"), "t")(s)
		}},
		{"known flake only in later runs", unknown, func(s *scenario) observation { o := s.addRuns("t", onPR(1)); s.addRuns(intermittent); return o }},
		{"generic timeout of another test", notExcused, after(strings.ReplaceAll(intermittent, "t", "g"), withTests(1), "g")},
		{"PR changes the flaky test's file", notExcused, func(s *scenario) observation {
			s.addRuns(intermittent)
			return s.addRuns("t", onPR(1), changing("e2e/test_shop.py"))
		}},
		{"documentation-only PR has a new failure", notExcused, func(s *scenario) observation {
			s.addRuns(stable)
			return s.addRuns("t", onPR(1), changing("README.md"))
		}},
		{"one flaky test among thirty new failures", notExcused, func(s *scenario) observation {
			s.addRuns(stable, withTests(30))
			s.addRuns(intermittent, withTests(1))
			return s.addRuns("t", onPR(1), withTests(30))
		}},
		{"class set-up fails on every attempt", regression, func(s *scenario) observation {
			s.addRuns(stable)
			return s.addAttempts("eee", onPR(1), func(o *ci.Observation) { o.Tests[0].Name = o.Tests[0].Class })[2]
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var s scenario
			if verdict, reason := s.getVerdict(test.build(&s)); !test.expected.contains(verdict) {
				t.Errorf("got %s (%s), expected one of: %s", verdict, reason, test.expected)
			}
		})
	}
}

func TestAssessOwnFault(t *testing.T) {
	var s scenario
	s.addRuns(intermittent)
	o := s.addRuns("t", onPR(1))
	if a := s.assess(o, "crash-loop"); a.Verdict != ci.Unknown || !strings.Contains(a.Decision().Reason, "crash-loop") {
		t.Errorf("with a new fault: got %+v", a.Decision())
	}
	s.Observations[5].Failures[0].Findings = []ci.CorrelatedFinding{{Rule: "crash-loop", TestSpecific: true}}
	if a := s.assess(o, "crash-loop"); a.Verdict != ci.Flake {
		t.Errorf("with a fault that an earlier occurrence had: got %+v", a.Decision())
	}
}

func TestDecisionReason(t *testing.T) {
	for _, test := range []struct {
		name, earlier, current string
		option                 runOption
		expected               string
	}{
		{"flake", intermittent, "t", inJob("e2e"), "known-flake: This failure came and went 3 times in 6 days, and 37 of 40 earlier runs passed."},
		{"broken", stable + "www", "w", inJob("e2e"), "failing-elsewhere: Failing the same way on main, in 3 of its last 3 runs. c40..c41"},
		{"changed test file", stable, "w", changing("e2e/test_shop.py"),
			"clean-record: A new failure: it passed 40 times elsewhere in 7 days and never failed this way; this PR changes e2e/test_shop.py, the test's own file."},
	} {
		t.Run(test.name, func(t *testing.T) {
			var s scenario
			s.addRuns(test.earlier)
			d := s.assess(s.addRuns(test.current, onPR(1), test.option)).Decision()
			if got := strings.TrimSuffix(fmt.Sprintf("%s: %s %s..%s", d.Basis, d.Reason, d.LastGood, d.FirstBad), " .."); got != test.expected {
				t.Errorf("got %q, expected %q", got, test.expected)
			}
		})
	}
}

func TestDecisionNamesChangedStackFile(t *testing.T) {
	var s scenario
	s.addRuns(stable)
	o := s.addRuns("e", onPR(1), changing("src/shop/Shelf.java"))
	o.Failures[0].Excerpt += "\n\tat shop.Shelf.find(Shelf.java:31)"
	if reason := s.assess(o).Decision().Reason; !strings.HasSuffix(reason, "this PR changes src/shop/Shelf.java, which is in the stack trace.") {
		t.Errorf("got %q", reason)
	}
}

func TestFindFactNamesNewFlakyTest(t *testing.T) {
	var s scenario
	s.addRuns(stable, withTests(1))
	const expected = "Passed on the same code in attempt 2 (1 of 1 later run passed); the test is new in this PR, so the PR brings the flake in."
	if d := s.assess(s.addAttempts("t.", onPR(1))[0]).FindFact(); d == nil || d.Reason != expected || d.Confidence != ci.Confirmed {
		t.Errorf("got %+v, expected %q", d, expected)
	}
}

func TestFindFactMarks(t *testing.T) {
	for _, test := range []struct {
		name, script string
		change       func(*ci.Mark)
		expected     string
	}{
		{"same failure", "w", func(*ci.Mark) {}, "flake by mark"},
		{"another asserted value", "W", func(*ci.Mark) {}, ""},
		{"expired", "w", func(m *ci.Mark) { m.Expires = m.At }, ""},
		{"another repository", "w", func(m *ci.Mark) { m.Repo = "acme/other" }, ""},
		{"regression outranks a passed rerun", "w.", func(m *ci.Mark) { m.As = ci.Regression }, "regression by mark"},
		{"passed rerun outranks a flake mark", "w.", func(*ci.Mark) {}, "flake by rerun"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var s scenario
			o := s.addAttempts(test.script, onPR(1))[0]
			s.Marks = []ci.Mark{{Test: o.Tests[0], Excerpt: failureTexts['w'], As: ci.Flake, At: scenarioStart, Expires: scenarioStart.Add(24 * time.Hour)}}
			test.change(&s.Marks[0])
			got := ""
			if d := s.assess(o).FindFact(); d != nil {
				got = fmt.Sprint(d.Verdict, " by ", d.Basis)
			}
			if got != test.expected {
				t.Errorf("got %q, expected %q", got, test.expected)
			}
		})
	}
}

func TestSummarize(t *testing.T) {
	var s scenario
	s.addRuns("..t..k..w..")
	got := s.assess(s.addRuns("t", onPR(1))).Summarize()
	if got.ExecutionCount != 11 || got.FailureCount != 3 || got.MatchingFailureCount != 2 ||
		len(got.Occurrences) != 2 || got.Occurrences[0].Run != "6" || got.Occurrences[1].Headline != failureTexts['t'] {
		t.Errorf("got %+v", got)
	}
}

func TestFindHindsight(t *testing.T) {
	for _, test := range []struct {
		name, before, from string
		outcome            history.Outcome
		verdict            ci.Verdict
	}{
		{"isolated timeout", stable, "t...", history.Recovered, ci.Flake},
		{"wrong value fixed by the next commit", stable, "w...", history.Recovered, ""},
		{"wrong value that recurs", stable, "w...w...w...", history.Recovered, ci.Flake},
		{"fixed break", stable, "tttt.", history.Persisted, ci.Broken},
		{"open break", stable, "ttt", history.Unclear, ci.Regression},
	} {
		t.Run(test.name, func(t *testing.T) {
			var s scenario
			s.addRuns(test.before + test.from)
			index := history.NewIndex(&s.Past)
			run := index.Runs()[len(test.before)]
			got := index.NewReplayView(run).Assess(&run.Failures[0], nil).FindHindsight()
			if got.Outcome != test.outcome || (got.Decision == nil) != (test.verdict == "") || got.Decision != nil && got.Decision.Verdict != test.verdict {
				t.Errorf("got %s, %+v; expected %s, %q", got.Outcome, got.Decision, test.outcome, test.verdict)
			}
		})
	}
}

// drawHistory adds runs of several sources, none of which shows the failure 'e'.
func drawHistory(t *rapid.T, s *scenario) {
	for range rapid.IntRange(0, 6).Draw(t, "segments") {
		option := rapid.SampledFrom([]runOption{onPR(0), onPR(1), onPR(2), inJob("arm"), withTests(1)}).Draw(t, "source")
		s.addRuns(rapid.StringMatching(`[.twk]{1,12}`).Draw(t, "script"), option)
	}
}

func TestAssessNeverExcusesUnseenFailure(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var s scenario
		drawHistory(t, &s)
		if verdict, reason := s.getVerdict(s.addRuns("e", onPR(rapid.SampledFrom([]int{0, 3}).Draw(t, "pr")))); !notExcused.contains(verdict) {
			t.Fatalf("got %s: %s", verdict, reason)
		}
	})
}

func TestAssessNeverExcusesPersistingFailure(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var s scenario
		drawHistory(t, &s)
		s.addRuns("ttt")
		if verdict, reason := s.getVerdict(s.addRuns("t", onPR(rapid.SampledFrom([]int{0, 3}).Draw(t, "pr")))); verdict == ci.Flake {
			t.Fatalf("got %s: %s", verdict, reason)
		}
	})
}
