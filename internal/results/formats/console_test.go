package formats_test

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/resultstest"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func loadLogs(t *testing.T) resultstest.Files {
	t.Helper()
	return resultstest.Load(t, "../conformance/testdata/*/*.log", "../conformance/testdata/*/*.tap", "testdata/*/*.log")
}

// readConsole passes substrings of log to the readers of all the given formats.
func readConsole(log string, list []results.Format) *results.Report {
	report := &results.Report{File: "job.log"}
	console := results.NewConsole(report, list)
	console.Activate(results.AllFormats)
	for i, text := range strings.Split(log, "\n") {
		console.ReadLine(results.Line{Text: strings.TrimRight(text, " \r"), Number: i + 1})
	}
	console.Flush(time.Time{})
	return report
}

func TestReportKeepsNoSubstringOfLog(t *testing.T) {
	for name, content := range loadLogs(t) {
		t.Run(name, func(t *testing.T) {
			log := strings.Clone(cilog.Plain(content))
			block := weak.Make(unsafe.StringData(log))
			report := readConsole(log, formats.List())
			if runtime.GC(); block.Value() != nil {
				t.Error("the report keeps the log's memory alive")
			}
			runtime.KeepAlive(report)
		})
	}
}

// unfilteredReader hides a reader's filter from the console.
type unfilteredReader struct{ results.ConsoleReader }

func TestLineFiltersChangeNoReport(t *testing.T) {
	unfiltered := formats.List()
	for i, format := range formats.List() {
		if format.NewConsoleReader != nil {
			unfiltered[i].NewConsoleReader = func(report *results.Report) results.ConsoleReader {
				return unfilteredReader{format.NewConsoleReader(report)}
			}
		}
	}
	logs := loadLogs(t)
	names := slices.Sorted(maps.Keys(logs))
	seeded.Check(t, func(r *rapid.T) {
		var lines []string
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 1, 8).Draw(r, "files") {
			source := strings.Split(cilog.Plain(logs[name]), "\n")
			start := rapid.IntRange(0, len(source)-1).Draw(r, "start")
			lines = append(lines, source[start:min(len(source), start+100)]...)
		}
		log := strings.Join(lines, "\n")
		ignored := cmpopts.IgnoreUnexported(results.Report{}, results.Suite{}, results.StepLog{})
		if diff := cmp.Diff(readConsole(log, unfiltered), readConsole(log, formats.List()), ignored); diff != "" {
			r.Fatalf("report (-unfiltered +filtered):\n%s", diff)
		}
	})
}
