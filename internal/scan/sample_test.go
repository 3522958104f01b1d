package scan_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// formatEntries returns count log entries about the pods that getPod names, one each second.
func formatEntries(count int, getPod func(i int) string) string {
	var log strings.Builder
	for i := range count {
		fmt.Fprintf(&log, `{"level":"error","ts":%q,"msg":"image is unknown","namespace":"shop","name":%q}`+"\n",
			marchJob.Started.Add(time.Duration(i%3600)*time.Second).Format(time.RFC3339), getPod(i))
	}
	return log.String()
}

func formatRule(verdict, keys string) string {
	return "{id: " + verdict + ", summary: s, verdict: " + verdict + ", in: log, match: {text: image is unknown}" + keys + "}"
}

func TestSampleKeepsEverySubjectOfAVeto(t *testing.T) {
	const count = 20_000
	source := synthetic.Source(marchJob, map[string]string{"a.log": formatEntries(count, func(i int) string {
		if i == 7001 {
			return "cart-0"
		}
		return "worker-0"
	})})
	for name, ruleList := range map[string]string{
		"regression":                  formatRule("regression", ""),
		"regression with a threshold": formatRule("regression", ", at_least: {count: 15000}"),
		"end of an outage":            formatRule("note", "") + ", {id: o, summary: s, verdict: flake, in: log, match: {text: lease lost}, outage: {until: note}}",
	} {
		t.Run(name, func(t *testing.T) {
			findings := runScan(t, "rules: ["+ruleList+"]", source)[0].Findings
			if len(findings) != 1 || findings[0].Count != count || len(findings[0].MatchedRecords) > count/10 {
				t.Fatalf("%d findings, expected one that counts %d records and samples them", len(findings), count)
			}
			if !slices.ContainsFunc(findings[0].MatchedRecords, func(record *scan.MatchedRecord) bool { return record.Object == "cart-0" }) {
				t.Error("the only record about cart-0 was dropped")
			}
		})
	}
}

func TestSampleOverflowIsALoss(t *testing.T) {
	files := map[string]string{"a.log": formatEntries(50_001, func(i int) string { return fmt.Sprint("worker-", i) })}
	for _, conclusion := range []ci.Conclusion{ci.Success, ci.Failure} {
		t.Run(string(conclusion), func(t *testing.T) {
			problems := runScan(t, "rules: ["+formatRule("regression", "")+"]", synthetic.Source(ci.Job{Conclusion: conclusion}, files))[0].Problems
			if lost := len(problems) == 1 && problems[0].Lost; lost != (conclusion == ci.Failure) {
				t.Errorf("Problems = %v, expected a loss only in a job with a failure", problems)
			}
		})
	}
}

func TestRunIsIndependentOfCoreCount(t *testing.T) {
	files := map[string]string{}
	for i := range 4 {
		files[fmt.Sprintf("%d.log", i)] = formatEntries(6000, func(j int) string { return fmt.Sprint("worker-", i*j%7) })
	}
	source := synthetic.Source(marchJob, map[string]string{"a.tar.gz": synthetic.TarGz(files), "b.log": files["1.log"]})
	describe := func(coreCount int) (records []string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(coreCount))
		for _, finding := range runScan(t, "rules: ["+formatRule("regression", "")+", "+formatRule("flake", "")+"]", source)[0].Findings {
			for _, record := range finding.MatchedRecords {
				records = append(records, fmt.Sprint(finding.Rule.ID, finding.Count, record.Location, record.Before, record.After))
			}
		}
		return records
	}
	expected := describe(1)
	if diff := cmp.Diff(expected, describe(8)); diff != "" || len(expected) == 0 {
		t.Errorf("%d records; with 8 cores (-expected +actual):\n%s", len(expected), diff)
	}
}
