package store

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// dsnFactory returns the address of a new, empty database.
type dsnFactory func(testing.TB) string

func TestSQLite(t *testing.T) { runContractTests(t, newSQLiteDSN) }

// runContractTests runs the tests that both databases must pass.
func runContractTests(t *testing.T, newDSN dsnFactory) {
	for name, test := range map[string]func(*testing.T, dsnFactory){
		"AddCompletesLostResults":           testAddCompletesLostResults,
		"AddIsAtomic":                       testAddIsAtomic,
		"AddKeepsAnyText":                   testAddKeepsAnyText,
		"AddKeepsHistoryFields":             testAddKeepsHistoryFields,
		"AddKeysJobWithoutRun":              testAddKeysJobWithoutRun,
		"AddMergesSameKey":                  testAddMergesSameKey,
		"AddSeparatesWorkflows":             testAddSeparatesWorkflows,
		"ConcurrentWriters":                 testConcurrentWriters,
		"ImportIsUnion":                     testImportIsUnion,
		"ImportReadsEveryFormat":            testImportReadsEveryFormat,
		"KilledWriter":                      testKilledWriter,
		"LoadFiltersByRepoAndTime":          testLoadFiltersByRepoAndTime,
		"LoadRejectsCorruptBody":            testLoadRejectsCorruptBody,
		"LoadRelatedLimitsJobs":             testLoadRelatedLimitsJobs,
		"LoadRelatedResolvesMissingRepo":    testLoadRelatedResolvesMissingRepo,
		"LoadRelatedSelectsByWorkflowAndPR": testLoadRelatedSelectsByWorkflowAndPR,
		"LoadRelatedSelectsJobs":            testLoadRelatedSelectsJobs,
		"LoadSelectsTests":                  testLoadSelectsTests,
		"Marks":                             testMarks,
		"NamesSpanBlocks":                   testNamesSpanBlocks,
		"OpenReadOnly":                      testOpenReadOnly,
		"OpenReadsEveryFormat":              testOpenReadsEveryFormat,
		"OpenRejectsNewerSchema":            testOpenRejectsNewerSchema,
		"Prune":                             testPrune,
		"ReadRedactsStoredText":             testReadRedactsStoredText,
		"SetMerged":                         testSetMerged,
		"Visits":                            testVisits,
	} {
		t.Run(name, func(t *testing.T) { test(t, newDSN) })
	}
}

func testAddKeepsHistoryFields(t *testing.T, newDSN dsnFactory) {
	expected := newObservation(1, "cart=p login=f pay=k search=s", withLostResults, func(o *ci.Observation) {
		j := &o.Job
		j.Conclusion, j.Base, j.PR, j.Author, j.Finished, j.URL = ci.Failure, "71ab", 12, "contributor", getHour(2), "https://ci.example/1"
		j.System, j.Workflow, j.Fork, j.Changed = ci.Actions, "tests", true, []string{"login_test.go"}
		o.Failures[0].Source, o.Failures[0].Incidents = "login_test.go", []string{"node-lost"}
		j.Event, j.DefaultBranch, j.AuthorHasWriteAccess, j.Merged, j.MergesBase, j.AllowFailure = ci.TriggerPullRequest, "main", true, true, true, true
		o.Failures[0].RunnerName, o.Failures[0].Findings = "suite::login", []ci.CorrelatedFinding{{Rule: "node-lost", Kind: "namespace", TestSpecific: true, Explains: true}}
		o.Findings = []ci.ObservedFinding{{Rule: "node-lost", Count: 3}}
	})
	given := *expected
	given.Job.Log, given.Job.Problems = "job.log", []ci.Problem{{File: "junit.xml"}}
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, &given)
	assertEqual(t, []*ci.Observation{expected}, mustLoad(t, s, Query{}))
}

func testAddKeepsAnyText(t *testing.T, newDSN dsnFactory) {
	newUnusualObservation := func(nul string) *ci.Observation {
		return newObservation(1, "a=f", withName("e2e'); DROP TABLE flakesift_marks; -- $1 日本"+nul), func(o *ci.Observation) {
			o.Tests[0].Name = strings.Repeat("long ", 5000) + nul
			o.Failures[0].Excerpt = "a\x00b\n\"c\" ##[error]"
		})
	}
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, newUnusualObservation("\x00\xff"))
	assertEqual(t, 0, mustAdd(t, s, newUnusualObservation("\x00\xff")))
	assertEqual(t, []*ci.Observation{newUnusualObservation("\uFFFD\uFFFD")}, mustLoad(t, s, Query{}))

	lines, copied := mustExport(t, s), mustOpen(t, newDSN(t))
	assertEqual(t, false, strings.Contains(lines, "##["))
	mustImport(t, copied, lines)
	assertEqual(t, mustLoad(t, s, Query{}), mustLoad(t, copied, Query{}))
}

func testAddCompletesLostResults(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, newObservation(1, "cart=f", withLostResults))
	assertEqual(t, 0, mustAdd(t, s, newObservation(1, "cart=f", withLostResults), newObservation(1, "")))
	assertEqual(t, 1, mustAdd(t, s, newObservation(1, "cart=f login=p", withLostResults)))
	assertEqual(t, 1, mustAdd(t, s, newObservation(1, "cart=f login=p")))
	assertEqual(t, 0, mustAdd(t, s, newObservation(1, "cart=f login=p", withLostResults)))
	assertEqual(t, []*ci.Observation{newObservation(1, "cart=f login=p")}, mustLoad(t, s, Query{}))
}

func testAddKeysJobWithoutRun(t *testing.T, newDSN dsnFactory) {
	withoutFacts := func(o *ci.Observation) { o.Job = ci.Job{} }
	red, green := newObservation(0, "cart=f", withoutFacts), newObservation(0, "cart=p", withoutFacts)
	s := mustOpen(t, newDSN(t))
	assertEqual(t, 2, mustAdd(t, s, red, green))
	s.Now = func() time.Time { return getHour(101) }
	assertEqual(t, 0, mustAdd(t, s, green, red))

	others := mustLoadRelated(t, s, month, red).Observations
	assertEqual(t, []*ci.Observation{newObservation(0, "cart=p", withoutFacts, func(o *ci.Observation) { o.Job.Started = getHour(100) })}, others)

	copied := mustOpen(t, newDSN(t))
	mustImport(t, copied, mustExport(t, s))
	assertEqual(t, 0, mustAdd(t, copied, red, green))
}

func testAddIsAtomic(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	_, err := s.AddWithVisits(t.Context(), []Visit{{Ref: "r"}}, newObservation(1, "cart=p"), newObservation(2, "cart=p", withName(strings.Repeat("n", maxKeyBytes+1))))
	assertErrorContains(t, err, "at most 800 bytes")
	assertEqual(t, "", mustExport(t, s))
}

func testLoadFiltersByRepoAndTime(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, newObservation(4, "a=p"), newObservation(3, "a=p", withRepo("acme/web")), newObservation(2, "a=p"), newObservation(1, "a=p"))
	assertEqual(t, "1 2 3 4", joinRunIDs(mustLoad(t, s, Query{})))
	assertEqual(t, "2 3", joinRunIDs(mustLoad(t, s, Query{Since: getHour(2), Until: getHour(4)})))
	assertEqual(t, "2 4", joinRunIDs(mustLoad(t, s, Query{Repo: "acme/shop", Since: getHour(2)})))
}

func testLoadRelatedSelectsJobs(t *testing.T, newDSN dsnFactory) {
	current := newObservation(50, "cart=f login=p pay=p")
	sameRun := func(o *ci.Observation) { o.Job.Run, o.Job.Attempt = "50", 2 }
	sameCommit := func(o *ci.Observation) { o.Job.Commit = current.Job.Commit }
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, newObservation(39, "cart=p"), newObservation(41, "cart=p login=f pay=p"), newObservation(42, "cart=s login=p", withName("upgrade")),
		newObservation(43, "cart=p", withRepo("acme/web")), current, newObservation(51, "cart=p"), newObservation(60, "cart=p", sameRun), newObservation(70, "cart=k", sameCommit))
	assertEqual(t, []*ci.Observation{
		newObservation(41, "cart=p login=f"), newObservation(42, "cart=s login=p", withName("upgrade")),
		newObservation(50, "cart=f login=p"), newObservation(60, "cart=p", sameRun), newObservation(70, "cart=k", sameCommit),
	}, mustLoadRelated(t, s, 10*time.Hour, current).Observations)
}

func testLoadRelatedResolvesMissingRepo(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	loadRunIDs := func(repo string) string {
		return joinRunIDs(mustLoadRelated(t, s, month, newObservation(9, "cart=f", withRepo(repo))).Observations)
	}
	mustAdd(t, s, newObservation(1, "cart=p", withRepo("")))
	assertEqual(t, []string{"1", "1"}, []string{loadRunIDs(""), loadRunIDs("acme/shop")})
	mustAdd(t, s, newObservation(2, "cart=p"))
	assertEqual(t, []string{"1 2", "1 2", ""}, []string{loadRunIDs(""), loadRunIDs("Acme/Shop"), loadRunIDs("acme/web")})
	mustAdd(t, s, newObservation(3, "cart=p", withRepo("acme/web")))
	assertEqual(t, []string{"1", "2", "3"}, []string{loadRunIDs(""), loadRunIDs("acme/shop"), loadRunIDs("acme/web")})
}

func testLoadRelatedLimitsJobs(t *testing.T, newDSN dsnFactory) {
	onMain, onPRs, siblings := maxBranchJobs+5, maxSameJobs+5, maxRepoJobs+5
	var all []*ci.Observation
	for n := range onMain + onPRs + siblings {
		o := newObservation(n, "cart=p")
		if n >= onMain {
			o.Job.PR = n
		}
		if n >= onMain+onPRs {
			o.Job.Name = "lint"
		}
		all = append(all, o)
	}
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, all...)
	expected := slices.Concat(all[5:onMain], all[onMain+5:onMain+onPRs], all[onMain+onPRs+5:])
	assertEqual(t, joinRunIDs(expected), joinRunIDs(mustLoadRelated(t, s, 12*month, newObservation(len(all), "cart=f")).Observations))

	// A job from long before gets its own selections.
	past := mustLoadRelated(t, s, 12*month, newObservation(len(all), "cart=f"), newObservation(2, "cart=f"))
	assertEqual(t, "0 1 2 5", joinRunIDs(past.Observations[:4]))
}

func testMarks(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	elsewhere := newMark("cart", getHour(2), ci.Flake)
	elsewhere.Repo = "acme/web"
	marks, err := s.AddMarks(t.Context(), newMark("login", getHour(-1000), ci.Flake), newMark("cart", getHour(1), ci.Flake), elsewhere, newMark("cart", getHour(3), ci.Regression))
	assertNoError(t, err)
	listed, err := s.ListMarks(t.Context(), "acme/shop")
	assertNoError(t, err)
	assertEqual(t, []ci.Mark{marks[0], marks[3]}, listed)
	assertEqual(t, marks[3:], mustLoadRelated(t, s, month, newObservation(50, "cart=f")).Marks)

	assertErrorContains(t, s.RemoveMarks(t.Context(), marks[0].ID, "zzz"), `no mark has the id "zzz"`)
	assertNoError(t, s.RemoveMarks(t.Context(), marks[3].ID))
	listed, err = s.ListMarks(t.Context(), "")
	assertNoError(t, err)
	assertEqual(t, []ci.Mark{marks[0], marks[2]}, listed)

	_, err = s.AddMarks(t.Context(), newMark("cart", getHour(1), ci.Unknown))
	assertErrorContains(t, err, "flake or regression")
}

func testVisits(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	complete := Visit{Ref: "https://ci.example/1", Repo: "acme/shop", Run: "1", Attempt: 1, Started: getHour(1)}
	incomplete := complete
	incomplete.Problem = "502 Bad Gateway"
	for _, step := range []struct {
		add, unread       []Visit
		visited, complete bool
	}{
		{},
		{add: []Visit{incomplete}, unread: []Visit{incomplete}, visited: true},
		{add: []Visit{complete}, visited: true, complete: true},
		{add: []Visit{incomplete}, visited: true, complete: true},
	} {
		_, err := s.AddWithVisits(t.Context(), step.add)
		assertNoError(t, err)
		visited, isComplete, err := s.GetVisitStatus(t.Context(), complete.Ref, 1)
		assertNoError(t, err)
		assertEqual(t, []bool{step.visited, step.complete}, []bool{visited, isComplete})
		unread, err := s.ListIncompleteVisits(t.Context(), Query{Repo: "acme/shop"})
		assertNoError(t, err)
		assertEqual(t, step.unread, unread)
	}
}

func testPrune(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	kept := []*ci.Observation{newObservation(2, "cart=p web=f", withRepo("acme/web")), newObservation(5, "cart=f")}
	_, err := s.AddWithVisits(t.Context(), []Visit{{Ref: "old", Repo: "acme/shop", Started: getHour(1)}}, kept[0], kept[1], newObservation(1, "cart=p retired=f"))
	assertNoError(t, err)
	_, err = s.AddMarks(t.Context(), newMark("login", getHour(-1000), ci.Flake), newMark("cart", getHour(1), ci.Flake))
	assertNoError(t, err)
	removed, err := s.Prune(t.Context(), "acme/shop", getHour(5))
	assertNoError(t, err)
	assertEqual(t, Counts{Jobs: 1, Visits: 1, Marks: 1}, removed)
	assertEqual(t, []string{"cart", "web"}, listStoredNames(t, s))

	// The new test takes the id of the retired one.
	mustAdd(t, s, newObservation(6, "new=p"))
	assertEqual(t, append(kept, newObservation(6, "new=p")), mustLoad(t, s, Query{}))
}

func testImportIsUnion(t *testing.T, newDSN dsnFactory) {
	a, b := mustOpen(t, newDSN(t)), mustOpen(t, newDSN(t))
	mustAdd(t, a, newObservation(1, "z=p"), newObservation(2, "cart=f z=p"), newObservation(3, "cart=p", withLostResults))
	mustAdd(t, b, newObservation(3, "cart=p pay=s"), newObservation(2, "cart=k", withName("upgrade")), newObservation(2, "cart=f z=p"))
	_, err := a.AddMarks(t.Context(), newMark("cart", getHour(1), ci.Flake))
	assertNoError(t, err)
	_, err = b.AddMarks(t.Context(), newMark("cart", getHour(2), ci.Regression))
	assertNoError(t, err)
	fromA, fromB := mustExport(t, a), mustExport(t, b)
	assertEqual(t, Counts{Jobs: 2, Marks: 1}, mustImport(t, a, fromB))
	assertEqual(t, Counts{Jobs: 1}, mustImport(t, b, fromA))
	assertEqual(t, mustExport(t, a), mustExport(t, b))
	assertEqual(t, Counts{}, mustImport(t, a, fromA+fromB))
}

func testOpenReadOnly(t *testing.T, newDSN dsnFactory) {
	dsn := newDSN(t)
	if _, err := OpenReadOnly(t.Context(), dsn); !errors.Is(err, ErrNoHistory) {
		t.Fatalf("actual %v, expected ErrNoHistory", err)
	}
	mustAdd(t, mustOpen(t, dsn), newObservation(1, "cart=p"))
	s, err := OpenReadOnly(t.Context(), dsn)
	assertNoError(t, err)
	defer s.Close()
	_, err = s.Add(t.Context(), newObservation(2, "cart=p"))
	assertErrorContains(t, err, "only")
	assertEqual(t, "1", joinRunIDs(mustLoad(t, s, Query{})))
}

func testOpenRejectsNewerSchema(t *testing.T, newDSN dsnFactory) {
	dsn := newDSN(t)
	_, err := mustOpen(t, dsn).db.Exec(`INSERT INTO flakesift_schema (version_id, is_applied) VALUES ($1, TRUE)`, latestSchemaVersion+1)
	assertNoError(t, err)
	_, err = Open(t.Context(), dsn)
	assertErrorContains(t, err, "upgrade flakesift")
	_, err = OpenReadOnly(t.Context(), dsn)
	assertErrorContains(t, err, "upgrade flakesift")
}

func testLoadRejectsCorruptBody(t *testing.T, newDSN dsnFactory) {
	s := mustOpen(t, newDSN(t))
	mustAdd(t, s, newObservation(1, "cart=f"))
	var body []byte
	assertNoError(t, s.db.QueryRow(`SELECT body FROM flakesift_observations`).Scan(&body))
	body[len(body)/2] ^= 1
	_, err := s.db.Exec(`UPDATE flakesift_observations SET body = $1`, body)
	assertNoError(t, err)
	_, err = s.Load(t.Context(), Query{})
	assertErrorContains(t, err, "corrupt")
}
