package github

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
)

var commentOptions = Options{Comment: true}

func TestCommentIsUpdatedUntilTheRunPasses(t *testing.T) {
	w := newFixture(t)
	for range 120 {
		w.AddComment(w.pull.Number, "reviewer", "a remark")
	}
	run := w.addRun("E2E", newFailedJob("cart", ci.Flake))
	failedJobs := w.classifyRun(run)
	last := func() string { return w.listBodies()[120] }
	w.publish(commentOptions, failedJobs...)
	w.publish(commentOptions, failedJobs...)
	first, _, _ := strings.Cut(last(), "\n")
	assertText(t, first, "E2E", "rerun should pass")
	assertText(t, last(), "test_cart", fmt.Sprintf("gh run rerun %d --failed", run.ID), "flakesift classify "+run.URL()+"/attempts/1")

	run.Rerun(ghfake.Job{Name: "cart"})
	w.publish(commentOptions, w.classifyRun(run)...)
	w.publish(commentOptions, w.classifyRun(run)...)
	w.publish(commentOptions, failedJobs...)
	assertText(t, last(), "confirms the flake in `test_cart`", "!gh run rerun")
	if writes := w.Writes(); len(writes) != 2 {
		t.Errorf("expected one create and one edit, got %q", writes)
	}
}

func TestPassConfirmsOnlyWithSameTestsAndCode(t *testing.T) {
	t.Run("a new commit", func(t *testing.T) {
		w := newFixture(t)
		w.publish(commentOptions, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Unknown)))...)
		w.pull.Head = strings.Repeat("e", 40)
		w.publish(commentOptions, w.classifyRun(w.addRun("E2E", ghfake.Job{Name: "cart"}))...)
		assertText(t, w.getOnlyComment(), "passed", "!confirms")
	})
	t.Run("a new run, merged with a newer base", func(t *testing.T) {
		w := newFixture(t)
		w.publish(commentOptions, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Broken)))...)
		w.publish(commentOptions, w.classifyRun(w.addRun("E2E", ghfake.Job{Name: "cart"}))...)
		assertText(t, w.getOnlyComment(), "passed", "!confirms")
	})
	t.Run("a skipped test", func(t *testing.T) {
		w := newFixture(t)
		run := w.addRun("E2E", newFailedJob("cart", ci.Unknown))
		w.publish(commentOptions, w.classifyRun(run)...)
		run.Rerun(ghfake.Job{Name: "cart"})
		jobs := w.classifyRun(run)
		jobs[0].Results = []ci.Test{{Name: "test_cart", Outcome: ci.Skipped}}
		w.publish(commentOptions, jobs...)
		assertText(t, w.getOnlyComment(), "passed", "!confirms")
	})
}

func TestNothingIsWritten(t *testing.T) {
	for name, publish := range map[string]func(*fixture){
		"without a flag": func(w *fixture) {
			w.publish(Options{}, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
		},
		"for a green run": func(w *fixture) {
			w.publish(Options{Comment: true, Labels: true, Rerun: true}, w.classifyRun(w.addRun("E2E", ghfake.Job{Name: "cart"}))...)
		},
		"for an old commit": func(w *fixture) {
			jobs := w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))
			w.pull.Head = strings.Repeat("e", 40)
			w.publish(Options{Comment: true, Labels: true, Rerun: true}, jobs...)
		},
		"for an attempt whose rerun has passed": func(w *fixture) {
			run := w.addRun("E2E", newFailedJob("cart", ci.Flake))
			jobs := w.classifyRun(run)
			run.Rerun(ghfake.Job{Name: "cart"})
			w.publish(commentOptions, jobs...)
		},
		"for a cancelled run": func(w *fixture) {
			jobs := w.classifyRun(w.addRun("E2E", ghfake.Job{Name: "cart"}))
			jobs[0].Conclusion, jobs[0].Verdict = ci.Cancelled, ci.Unknown
			w.publish(commentOptions, jobs...)
		},
		"for a locked PR": func(w *fixture) {
			w.pull.Locked = true
			w.publish(commentOptions, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
			assertText(w.t, w.stderr.String(), "is locked", "!pull-requests: write")
		},
		"for a malformed repository": func(w *fixture) {
			w.publish(commentOptions, newClassifiedJob(ci.Job{Repo: ghfake.Repo + "/../shop", PR: w.pull.Number}, ci.Flake))
		},
		"on a dry run": func(w *fixture) {
			w.publish(Options{Comment: true, Labels: true, CheckRun: true, Rerun: true, Wait: true, DryRun: true}, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
			assertText(w.t, w.stderr.String(), "would rerun the failed jobs", "would create the comment", "test_cart", "would add the label", "would create the check run")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			if publish(w); len(w.Writes()) > 0 {
				t.Errorf("wrote %q", w.Writes())
			}
		})
	}
}

func TestEarlierAttemptDoesNotOverwriteComment(t *testing.T) {
	w := newFixture(t)
	earlierRun := w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))
	run := w.addRun("E2E", newFailedJob("cart", ci.Flake))
	earlierAttempt := w.classifyRun(run)
	run.Rerun(newFailedJob("cart", ci.Regression))
	w.publish(commentOptions, w.classifyRun(run)...)
	w.publish(commentOptions, earlierAttempt...)
	w.publish(commentOptions, earlierRun...)
	assertText(t, w.getOnlyComment(), "regression", "!rerun should pass")
}

func TestPassedRunWithoutTheFailedJobKeepsComment(t *testing.T) {
	w := newFixture(t)
	w.publish(commentOptions, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Regression)))...)
	w.publish(commentOptions, w.classifyRun(w.addRun("E2E", ghfake.Job{Name: "decide what to run"}))...)
	assertText(t, w.getOnlyComment(), "regression", "!Everything passed")
}

func TestOnlyTheTokensOwnCommentIsEdited(t *testing.T) {
	source := newFixture(t)
	source.publish(commentOptions, source.classifyRun(source.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
	for _, c := range []struct {
		user, app, author string
		ours              bool
	}{
		{author: ghfake.Bot, ours: true},
		{author: "contributor"},
		{author: "reviewer[bot]"},
		{app: "sifter[bot]", author: "sifter[bot]", ours: true},
		{app: "sifter[bot]", author: "reviewer[bot]"},
		{user: "maintainer", author: "maintainer", ours: true},
		{user: "maintainer", author: ghfake.Bot},
	} {
		t.Run(c.user, func(t *testing.T) {
			w := newFixture(t)
			w.User = c.user
			w.serveViewer(c.app)
			jobs := w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Regression)))
			jobs[0].Started = time.Now().Add(time.Hour)
			pasted := w.AddComment(w.pull.Number, c.author, strings.ReplaceAll(source.getOnlyComment(), "\n", "\r\n"))
			w.publish(commentOptions, jobs...)
			if edited := pasted.Edits > 0; edited != c.ours || edited != (len(w.listBodies()) == 1) {
				t.Errorf("%+v: edited is %t, with %d comments", c, edited, len(w.listBodies()))
			}
		})
	}
}

func TestQuotedOutputCannotForgeAMarker(t *testing.T) {
	w := newFixture(t)
	run := w.addRun("E2E", newFailedJob("cart", ci.Unknown))
	jobs := w.classifyRun(run)
	jobs[0].Failures[0].Message = "x\n\n" + marker{workflow: "E2E", commit: run.Commit, run: jobs[0].Run, attempt: 99}.format()
	w.publish(commentOptions, jobs...)
	if blocks := parseBlocks(w.getOnlyComment()); len(blocks) != 1 || blocks[0].attempt != 1 {
		t.Errorf("read back as %+v", blocks)
	}
}

func TestCommentPerWorkflowAndMostSevereLabel(t *testing.T) {
	w := newFixture(t)
	options := Options{Comment: true, Labels: true}
	w.pull.Labels = []string{"size/S"}
	e2e, lint := w.addRun("E2E", newFailedJob("cart", ci.Flake)), w.addRun("Lint", newFailedJob("vet", ci.Regression))
	w.publish(options, slices.Concat(w.classifyRun(e2e), w.classifyRun(lint))...)
	if bodies := w.listBodies(); len(bodies) != 2 {
		t.Fatalf("got %q", bodies)
	}
	assertText(t, w.listBodies()[0], "test_cart", "rerun should pass", "!test_vet")
	for _, step := range []struct {
		run      *ghfake.Run
		job      string
		expected []string
	}{{e2e, "cart", []string{"size/S", "flakesift: regression"}}, {lint, "vet", []string{"size/S"}}} {
		step.run.Rerun(ghfake.Job{Name: step.job})
		if w.publish(options, w.classifyRun(step.run)...); !slices.Equal(w.pull.Labels, step.expected) {
			t.Errorf("labels %q, expected %q", w.pull.Labels, step.expected)
		}
	}
}

func TestRenamedWorkflowKeepsItsComment(t *testing.T) {
	w := newFixture(t)
	for _, name := range []string{"E2E for the first title", "E2E for the second title"} {
		run := w.AddRun(ghfake.Run{Workflow: name, File: "e2e.yml", Pull: w.pull})
		run.AddJob(newFailedJob("cart", ci.Flake))
		w.publish(commentOptions, w.classifyRun(run)...)
	}
	assertText(t, w.getOnlyComment(), "second title", "!first title")
}

func TestSeparatelyClassifiedJobsShareComment(t *testing.T) {
	w := newFixture(t)
	run := w.addRun("E2E", newFailedJob("cart", ci.Flake), newFailedJob("pay", ci.Regression), ghfake.Job{Name: "search"})
	jobs := w.classifyRun(run)
	for _, i := range []int{1, 0, 2} {
		w.publish(commentOptions, jobs[i])
	}
	first, _, _ := strings.Cut(w.getOnlyComment(), "\n")
	assertText(t, first, "pay", "will not fix")
	assertText(t, w.getOnlyComment(), "test_cart", "This covers `cart` alone")

	w.publish(commentOptions, jobs...)
	w.publish(commentOptions, jobs[0])
	assertText(t, w.getOnlyComment(), "test_cart", "test_pay", "!This covers")
}

func TestInJobStepUpdatesCommentAfterPass(t *testing.T) {
	for name, owned := range map[string]string{"the job that tests": "cart", "a last job": "classify"} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			w.env["RUNNER_NAME"] = "runner for " + owned
			run := w.addRun("E2E", newFailedJob("cart", ci.Flake), ghfake.Job{Name: "classify"})
			for attempt := range 2 {
				if attempt > 0 {
					run.Rerun(ghfake.Job{Name: "cart"}, ghfake.Job{Name: "classify"})
				}
				run.Running = true
				for _, job := range run.Jobs {
					job.Running = job.Name == owned
				}
				w.publish(commentOptions, w.classifyRun(run)[0])
			}
			assertText(t, w.getOnlyComment(), "confirms the flake", "!rerun should pass")
		})
	}
}

func TestJobsOfAnUnknownSystemShareOneComment(t *testing.T) {
	w := newFixture(t)
	job := func(name, run string, verdict ci.Verdict) analyze.Job {
		return newClassifiedJob(ci.Job{Repo: ghfake.Repo, PR: w.pull.Number, Commit: w.pull.Head[:7], Name: name, Run: run}, verdict)
	}
	w.publish(commentOptions, job("pay", "1", ci.Regression), job("cart", "2", ci.Flake))
	w.publish(commentOptions, job("cart", "3", ci.Pass))
	assertText(t, w.getOnlyComment(), "test_pay", "cart: Everything passed", "!test_cart")
}

func TestManyJobsStillFitOneComment(t *testing.T) {
	w := newFixture(t)
	run := w.addRun("E2E")
	for i := range 12 {
		run.AddJob(newFailedJob(fmt.Sprint("shard", i), ci.Unknown))
	}
	for _, job := range w.classifyRun(run) {
		job.Failures[0].Message = strings.Repeat(strings.Repeat("x", 500)+"\n", 20)
		w.publish(commentOptions, job)
	}
	if blocks := parseBlocks(w.getOnlyComment()); len(blocks) != 12 {
		t.Errorf("%d blocks\n%s", len(blocks), &w.stderr)
	}
	assertText(t, w.getOnlyComment(), "left out to fit")
}

func TestDuplicatesFromARaceAreMerged(t *testing.T) {
	w := newFixture(t)
	jobs := w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake), newFailedJob("pay", ci.Regression)))
	w.publish(commentOptions, jobs[1])
	concurrent := w.getOnlyComment()
	w.Comments(w.pull.Number)[0].Body = strings.ReplaceAll(concurrent, "pay", "ship")
	w.AddComment(w.pull.Number, ghfake.Bot, concurrent)
	w.publish(commentOptions, jobs[0])
	assertText(t, w.getOnlyComment(), "test_cart", "test_pay", "test_ship")
}

func TestFailedPostIsRetriedOnlyIfNotApplied(t *testing.T) {
	for applied, posts := range map[bool]int{true: 1, false: 2} {
		t.Run(fmt.Sprint(applied), func(t *testing.T) {
			w := newFixture(t)
			w.Fail(ghfake.Fault{Method: http.MethodPost, Path: "comments", Status: http.StatusBadGateway, Applied: applied})
			w.publish(commentOptions, w.classifyRun(w.addRun("E2E", newFailedJob("cart", ci.Flake)))...)
			assertText(t, w.getOnlyComment(), "test_cart")
			if actual := w.Count(http.MethodPost, "comments"); actual != posts {
				t.Errorf("applied %t: %d posts, expected %d", applied, actual, posts)
			}
		})
	}
}

func TestRerunOfJobThatMergesTheBaseConfirmsOnlyWithTheSameBase(t *testing.T) {
	for rerunBase, expected := range map[string]string{"b1": "confirms", "b2": "!confirms", "": "!confirms"} {
		t.Run("base "+rerunBase, func(t *testing.T) {
			w := newFixture(t)
			run := w.addRun("E2E", ghfake.Job{Name: "lint"}, newFailedJob("cart", ci.Unknown))
			publishWithBase := func(base string) {
				jobs := w.classifyRun(run)
				jobs[1].MergesBase, jobs[1].Base = true, base
				w.publish(commentOptions, jobs...)
			}
			publishWithBase("b1")
			run.Rerun(ghfake.Job{Name: "cart"})
			for range 2 {
				publishWithBase(rerunBase)
				assertText(t, w.getOnlyComment(), "passed", expected)
			}
		})
	}
}

func TestNewFlakyTestIsNamed(t *testing.T) {
	const expected = "New in this PR, and flaky:** `test_cart`"
	for verdict, expectedWhileFailed := range map[ci.Verdict]string{ci.Flake: expected, ci.Unknown: "!" + expected} {
		t.Run(string(verdict)+", then a passed rerun", func(t *testing.T) {
			w := newFixture(t)
			run := w.addRun("E2E", newFailedJob("cart", verdict))
			jobs := w.classifyRun(run)
			jobs[0].Failures[0].NewTest = true
			w.publish(commentOptions, jobs...)
			assertText(t, w.getOnlyComment(), expectedWhileFailed)
			run.Rerun(ghfake.Job{Name: "cart"})
			for range 2 {
				w.publish(commentOptions, w.classifyRun(run)...)
				assertText(t, w.getOnlyComment(), expected)
			}
		})
	}
	t.Run("passed on a retry within the job", func(t *testing.T) {
		w := newFixture(t)
		jobs := w.classifyRun(w.addRun("E2E", ghfake.Job{Name: "cart"}))
		jobs[0].Retried = []analyze.Retried{{Test: "test_cart", NewTest: true}}
		w.publish(commentOptions, jobs...)
		assertText(t, w.getOnlyComment(), expected)
	})
}

func TestMergeQueueFailureIsCommentedOnItsPR(t *testing.T) {
	w := newFixture(t)
	run := w.AddRun(ghfake.Run{Event: "merge_group"})
	run.AddJob(newFailedJob("cart", ci.Flake))
	w.publish(Options{Comment: true, Rerun: true, CheckRun: true}, w.classifyRun(run)...)
	assertText(t, w.getOnlyComment(), "test_cart", "add the PR to the merge queue again")
	if len(w.Reruns) > 0 || w.CheckRuns[0].Commit != run.Commit {
		t.Errorf("reruns %v, check run on %s; expected no rerun and a check run on the queue's commit", w.Reruns, w.CheckRuns[0].Commit)
	}
}
