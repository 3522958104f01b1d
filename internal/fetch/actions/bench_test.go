package actions

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/testutil/ghfake"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
	"github.com/flakesift/flakesift/rules"
)

// BenchmarkTwentyFailedJobs classifies a run whose every request takes 50 ms.
// Each job has a log of 1 MB, 500 tests and 5 MB of pod logs. The memory that it
// reports is all that the process took from the system, the fake's share included.
func BenchmarkTwentyFailedJobs(b *testing.B) {
	const jobs, line = 20, "I1030 18:00:00.000000 1 reconciler.go:120] reconciled the deployment shop/cart in 12ms\n"
	cases := make([]synthetic.Case, 500)
	for i := range cases {
		cases[i].Name = fmt.Sprint("test_", i)
	}
	cases[0].Failure = "assert 200 == 403"
	files := map[string]string{"junit.xml": synthetic.JUnit(time.Time{}, cases...), "pods/manager.log": strings.Repeat(line, 5e6/len(line))}
	log := strings.Repeat(line, 1e6/len(line))
	hub := ghfake.New(b)
	run := hub.AddRun(ghfake.Run{Pull: hub.AddPull(ghfake.Pull{Fork: true})})
	for i := range jobs {
		run.AddJob(fakeJob{Name: fmt.Sprint("e2e ", i), Conclusion: "failure", Log: log, Uploads: []fakeArtifact{{Name: fmt.Sprint("results-", i), Files: files}}})
	}
	hub.Latency = 50 * time.Millisecond
	set, err := rules.Load(rules.Options{})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		fetched, err := newFetcher(b, hub).Fetch(b.Context(), run.URL())
		if err != nil {
			b.Fatal(err)
		}
		read, err := scan.Run(b.Context(), fetched.Sources, scan.Options{Rules: set})
		if err != nil {
			b.Fatal(err)
		}
		if report := analyze.Classify(analyze.Input{Jobs: read, Rules: set}); len(report.Jobs) != jobs || report.Jobs[jobs-1].Tests.Failed != 1 {
			b.Fatalf("the jobs were not read: %s", report.Summary)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB")
	b.ReportMetric(float64(hub.Count("", ""))/float64(b.N), "requests/op")
}
