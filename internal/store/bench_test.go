package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const benchmarkTestCount = 2000

// newBenchmarkRun returns run n of a suite that gains a test and loses one every 20
// runs, skips one test in ten, and fails three with a kilobyte of text in
// every third run. Runs are a minute apart, so 43,200 fit the look-back.
func newBenchmarkRun(names []ci.TestID, n int) *ci.Observation {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	o := newObservation(n, "", withName(fmt.Sprint("e2e-", n%4)))
	o.Job.Started, o.Job.URL = epoch.Add(time.Duration(n)*time.Minute), fmt.Sprint("https://ci.example/acme/shop/runs/", n)
	o.Tests, o.Outcomes = names[n/20:][:benchmarkTestCount], make([]ci.Outcome, benchmarkTestCount)
	for i := range o.Outcomes {
		if o.Outcomes[i] = ci.Passed; (i+n/20)%10 == 0 {
			o.Outcomes[i] = ci.Skipped
		}
	}
	for i := 0; i < 3 && n%3 == 0; i++ {
		var excerpt strings.Builder
		for excerpt.Len() < 1000 {
			fmt.Fprintf(&excerpt, "pod cart-%x is not ready after %ds\n", random.Uint32(), random.IntN(600))
		}
		test := random.IntN(benchmarkTestCount)
		o.Outcomes[test], o.Failures = ci.Failed, append(o.Failures, ci.ObservedFailure{Test: o.Tests[test], Excerpt: excerpt.String()})
	}
	return o
}

// fillHistory stores the runs, and returns a red one that follows them.
func fillHistory(b *testing.B, dsn string, runs int) *ci.Observation {
	names := make([]ci.TestID, benchmarkTestCount+runs/20+1)
	for i := range names {
		names[i] = ci.TestID{Class: "tests.e2e.test_checkout", Name: fmt.Sprintf("test_order_is_placed[case-%05d]", i)}
	}
	s := mustOpen(b, dsn)
	var batch []*ci.Observation
	for n := range runs {
		if batch = append(batch, newBenchmarkRun(names, n)); len(batch) == 500 || n == runs-1 {
			mustAdd(b, s, batch...)
			batch = nil
		}
	}
	return newBenchmarkRun(names, runs+3-runs%3)
}

func benchmarkLoadRelated(b *testing.B, dsn string, runs int) {
	current := fillHistory(b, dsn, runs)
	b.ReportAllocs()
	for b.Loop() {
		s, err := OpenReadOnly(b.Context(), dsn)
		assertNoError(b, err)
		assertEqual(b, maxRepoJobs, len(mustLoadRelated(b, s, 2*month, current).Observations))
		assertNoError(b, s.Close())
	}
}

func BenchmarkLoadRelated(b *testing.B) {
	for _, runs := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(runs), func(b *testing.B) { benchmarkLoadRelated(b, newSQLiteDSN(b), runs) })
	}
}

func BenchmarkLoad(b *testing.B) {
	path := newSQLiteDSN(b)
	fillHistory(b, path, 5000)
	s := mustOpen(b, path)
	b.ReportAllocs()
	for b.Loop() {
		assertEqual(b, 5000, len(mustLoad(b, s, Query{})))
	}
	info, err := os.Stat(path)
	assertNoError(b, err)
	b.ReportMetric(float64(info.Size())/1e6, "file-MB")
}

// BenchmarkImport_NewNames imports 2,000 runs that each have 500 test names of their own.
func BenchmarkImport_NewNames(b *testing.B) {
	var export bytes.Buffer
	for run := range 2000 {
		class := exportedClass{Class: "e2e"}
		for test := range 500 {
			class.Passed = append(class.Passed, fmt.Sprintf("test_%d[%d-%x]", test, run, rand.Uint64()))
		}
		assertNoError(b, writeLine(&export, exportLine{Observation: &exportedObservation{newRecord(newObservation(run, "")), []exportedClass{class}}}))
	}
	for b.Loop() {
		assertEqual(b, 2000, mustImport(b, mustOpen(b, newSQLiteDSN(b)), export.String()).Jobs)
	}
}
