package scan_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

var marchJob = ci.Job{Name: "e2e", Started: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), Finished: time.Date(2026, 3, 1, 11, 0, 0, 0, time.UTC)}

func runScan(t *testing.T, ruleFile string, source ci.Source) []*scan.Job {
	t.Helper()
	jobs, err := scan.Run(t.Context(), []ci.Source{source}, scan.Options{Rules: synthetic.Rules(t, ruleFile)})
	if err != nil {
		t.Fatal(err)
	}
	return jobs
}

// getLinesByRule returns the lines of each rule's records.
func getLinesByRule(job *scan.Job) map[string][]int {
	found := map[string][]int{}
	for _, f := range job.Findings {
		for _, s := range f.MatchedRecords {
			found[f.Rule.ID] = append(found[f.Rule.ID], s.Line)
		}
	}
	return found
}

func TestRunMatchesLogEntries(t *testing.T) {
	const log = `{"level":"error","msg":"sync failed","error":"volume \"data\" is gone","namespace":"shop"}
E0301 09:10:00.000000       1 a.go:1] "Hook failed" err=<
	exec: sleep: not found
 > pod="shop/cart-0"
` + "plain \x1b[31mvolume\x1b[0m trouble\r\n" + `ab
level=info msg="volume trouble" namespace=scratch
`
	for name, test := range map[string]struct {
		rules    string
		expected map[string][]int
	}{
		"message is unescaped and joined": {`match: {message: 'sync failed: volume "data" is gone'}`, map[string][]int{"r": {1}}},
		"a record is matched whole":       {`match: {text: 'sleep: not found', object: ^cart-0$}`, map[string][]int{"r": {2}}},
		"colours and CRLF are ignored":    {`match: {text: 'plain volume trouble$'}`, map[string][]int{"r": {5}}},
		"no literal to search for":        {`match: {text: '^ab$'}`, map[string][]int{"r": {6}}},
		"any and unless":                  {`any: [{text: volume}, {level: error}], unless: {namespace: ^s}`, map[string][]int{"r": {5}}},
		"another job's rule":              {`match: {text: volume}, jobs: ^unit$`, map[string][]int{}},
		"noise hides a record": {`match: {text: volume trouble}}, {id: q, summary: s, verdict: noise, in: log, match: {namespace: scratch}`,
			map[string][]int{"r": {5}, "q": {7}}},
		"another job's noise hides nothing": {`match: {text: volume trouble}}, {id: q, summary: s, verdict: noise, in: log, jobs: unit, match: {text: volume}`,
			map[string][]int{"r": {5, 7}}},
	} {
		t.Run(name, func(t *testing.T) {
			job := runScan(t, "rules: [{id: r, summary: s, verdict: note, in: log, "+test.rules+"}]", synthetic.Source(marchJob, map[string]string{"a.log": log}))[0]
			if diff := cmp.Diff(test.expected, getLinesByRule(job)); diff != "" {
				t.Errorf("lines (-expected +actual):\n%s", diff)
			}
		})
	}
}

func TestRunAppliesStatesAndThresholds(t *testing.T) {
	var log strings.Builder
	for _, entry := range []string{"00 slow cart-a", "01 ready cart", "02 slow cart-a", "02 slow cart-b", "03 gone cart-b", "04 slow cart-b", "30 slow till"} {
		f := strings.Fields(entry)
		fmt.Fprintf(&log, "I0301 09:%s:00.000000       1 a.go:1] \"pod is %s\" pod=\"shop/%s\"\n", f[0], f[1], f[2])
	}
	for condition, expected := range map[string][]int{
		"after: ready":                        {3, 4, 6},
		"before: ready":                       {1, 7},
		"after: ready, before: deletion":      {3, 4},
		"after: deletion":                     {6},
		"at_least: {count: 5}":                {1, 3, 4, 6, 7},
		"at_least: {count: 6}":                nil,
		"at_least: {objects: 3}":              {1, 3, 4, 6, 7},
		"at_least: {objects: 2, within: 1m}":  {3, 4},
		"at_least: {objects: 3, within: 10m}": nil,
	} {
		t.Run(condition, func(t *testing.T) {
			job := runScan(t, `
milestones: [{state: ready, in: log, match: {text: pod is ready}}, {state: deletion, in: log, match: {text: pod is gone}}]
rules: [{id: r, summary: s, verdict: note, in: log, match: {text: pod is slow}, `+condition+`}]`,
				synthetic.Source(marchJob, map[string]string{"a.log": log.String()}))[0]
			if actual := getLinesByRule(job)["r"]; !slices.Equal(actual, expected) {
				t.Errorf("lines = %v, expected %v", actual, expected)
			}
		})
	}
}

func TestRunCountsAllAndSamplesWithTrueLines(t *testing.T) {
	const entries = 40_000
	var log strings.Builder
	for i := range entries {
		fmt.Fprintf(&log, "E0301 09:10:00.000000       1 a.go:1] \"entry %d\" err=<\n\tdisk trouble\n\tdisk trouble again\n >\n", i)
	}
	log.WriteString(strings.Repeat("x", 5<<20) + " disk trouble")
	finding := runScan(t, "rules: [{id: r, summary: s, verdict: flake, in: log, match: {text: disk trouble}}]",
		synthetic.Source(marchJob, map[string]string{"a.log": log.String()}))[0].Findings[0]
	if finding.Count != entries+1 || len(finding.MatchedRecords) > entries/10 {
		t.Errorf("counted %d and kept %d", finding.Count, len(finding.MatchedRecords))
	}
	for _, s := range finding.MatchedRecords {
		if expected := fmt.Sprintf(`"entry %d"`, s.Line/4); s.Line <= 4*entries && (!strings.Contains(s.Text, expected) || s.Time.Year() != 2026) {
			t.Fatalf("line %d holds %q at %v", s.Line, s.Text, s.Time)
		}
	}
}

const eventList = `{"kind": "EventList", "apiVersion": "v1", "items": [{"involvedObject": {"kind": "Pod", "name": "cart-0", "namespace": "shop"},
 "metadata": {"namespace": "shop"}, "type": "Warning", "reason": "Evicted", "message": "low on memory", "lastTimestamp": "2026-03-01T09:30:00Z"}]}`

func TestRunDeduplicatesEvents(t *testing.T) {
	table := "NAMESPACE   LAST SEEN   TYPE      REASON    OBJECT       MESSAGE\nshop        2m          Warning   Evicted   pod/cart-0   low on memory\n"
	source := synthetic.Source(marchJob, map[string]string{"a.txt": table, "b/events.json": eventList, "c/events.json": eventList})
	finding := runScan(t, "rules: [{id: r, summary: s, verdict: note, in: [log, event], match: {text: low on memory}}]", source)[0].Findings[0]
	if finding.Count != 1 || len(finding.MatchedRecords) != 1 || finding.MatchedRecords[0].File != "b/events.json" {
		t.Errorf("count %d, records %+v", finding.Count, finding.MatchedRecords)
	}
	var files []string
	scan.Records(t.Context(), source, func(rec *ci.Record) {
		if rec.Kind == ci.Event {
			files = append(files, rec.File)
		}
	})
	if !slices.Equal(files, []string{"b/events.json"}) {
		t.Errorf("events are listed from %v", files)
	}
}

func countTestsByJob(jobs []*scan.Job) map[string]int {
	tests := map[string]int{}
	for _, job := range jobs {
		tests[job.Facts.Name] = len(job.Tests)
	}
	return tests
}

func TestRunReadsManifestsOnlyInLooseArchives(t *testing.T) {
	results := synthetic.JUnit(time.Time{}, synthetic.Case{Name: "a"})
	files := map[string]string{"run.tar.gz": synthetic.TarGz(map[string]string{
		"one/r.xml": results, "one/" + ci.ManifestName: `{"name": "first"}`, "two/" + ci.ManifestName: `{}`, "README": "hello"})}
	source := synthetic.Source(marchJob, files)
	if actual := countTestsByJob(runScan(t, "", source)); !maps.Equal(actual, map[string]int{"e2e": 1}) {
		t.Errorf("an artifact gave a fetched job its facts: %v", actual)
	}
	source.Loose = true
	if actual := countTestsByJob(runScan(t, "", source)); !maps.Equal(actual, map[string]int{"first": 1, "two": 0}) {
		t.Errorf("jobs: %v", actual)
	}
}

func TestRunGivesUnassignedLossToEveryTask(t *testing.T) {
	results := synthetic.JUnit(time.Time{}, synthetic.Case{Name: "a"})
	layer := io.MultiReader(strings.NewReader(synthetic.TarGz(map[string]string{"raw/r.xml": results, "graph/r.xml": results})),
		iotest.ErrReader(errors.New("wrong digest")))
	jobs := runScan(t, "", ci.Source{
		Files: slices.Values([]ci.File{{Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(layer), nil }}}),
		Tasks: func(names []string) (tasks []string) {
			for _, name := range names {
				tasks = append(tasks, strings.TrimSuffix(name, "/r.xml"))
			}
			return tasks
		}})
	if actual := countTestsByJob(jobs); !maps.Equal(actual, map[string]int{"raw": 1, "graph": 1}) {
		t.Errorf("jobs: %v", actual)
	}
	for _, job := range jobs {
		if len(job.Problems) != 1 || !job.Problems[0].Lost {
			t.Errorf("%s: problems %v", job.Facts.Name, job.Problems)
		}
	}
}

func TestRunReturnsContextError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	jobs, err := scan.Run(ctx, []ci.Source{synthetic.Source(marchJob, map[string]string{"a.log": "x"})}, scan.Options{Rules: synthetic.Rules(t, "")})
	if !errors.Is(err, context.Canceled) || jobs != nil {
		t.Errorf("actual %v, %v", jobs, err)
	}
}

func TestRunAppliesThresholdWithoutYear(t *testing.T) {
	log := strings.Repeat("E0301 09:10:00.000000       1 a.go:1] disk trouble\n", 2)
	findings := runScan(t, "rules: [{id: r, summary: s, verdict: note, in: log, match: {text: disk trouble}, at_least: {count: 2, within: 1m}}]",
		synthetic.Source(ci.Job{}, map[string]string{"a.log": log}))[0].Findings
	if len(findings) != 1 || !findings[0].MatchedRecords[0].Time.IsZero() {
		t.Errorf("no finding, or a invented year: %+v", findings)
	}
}

func TestRunReportsUnreadableFiles(t *testing.T) {
	binary := strings.Repeat("\x01\x02\xff", 100)
	for name, test := range map[string]struct {
		content string
		lost    bool
	}{
		"results.7z":     {"7z\xbc\xaf\x27\x1c" + binary, true},
		"job.log.lz4":    {"\x04\x22\x4d\x18 mostly literals", true},
		"report.json.br": {"\x1b\x80", true},
		"bundle.js.br":   {binary, false},
		"test.log":       {binary, true},
		"utf16.txt":      {strings.Repeat("F\x00A\x00", 50), true},
		"screenshot.png": {binary, false},
	} {
		t.Run(name, func(t *testing.T) {
			problems := runScan(t, "", synthetic.Source(marchJob, map[string]string{name: test.content}))[0].Problems
			if lost := len(problems) == 1 && problems[0].Lost; lost != test.lost {
				t.Errorf("Problems = %v, expected lost = %v", problems, test.lost)
			}
		})
	}
}

func TestRunSkipsOwnReports(t *testing.T) {
	report := `<?xml version="1.0"?><testsuites name="flakesift"><testsuite><testcase name="a"><failure/></testcase></testsuite></testsuites>`
	if job := runScan(t, "", synthetic.Source(marchJob, map[string]string{"verdicts.xml": report}))[0]; len(job.Tests)+len(job.Problems) > 0 {
		t.Errorf("Tests = %v and Problems = %v, expected none", job.Tests, job.Problems)
	}
}

func TestRunFeedsConsoleFromBeforeItsMarker(t *testing.T) {
	// The compiler's output precedes the only marker, and falls at each distance from a chunk's end.
	for _, size := range []int{0, 128<<10 - 30, 128<<10 - 8, 128 << 10, 400 << 10} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			log := strings.Repeat("working\n", size/8) + "# shop\na.go:1:1: undefined: x\nFAIL\tshop [build failed]\n"
			failures := runScan(t, "", synthetic.Source(marchJob, map[string]string{"pods/a.log": log}))[0].JobFailures
			if len(failures) != 1 || !strings.Contains(failures[0].Message, "undefined: x") || failures[0].At.Line != size/8+1 {
				t.Errorf("JobFailures = %+v, expected the compile error at line %d", failures, size/8+1)
			}
		})
	}
}

func TestRunReadsTablesFarApart(t *testing.T) {
	formatTable := func(pod string) string {
		return "LAST SEEN   TYPE      REASON    OBJECT       MESSAGE\n2m          Warning   Evicted   pod/" + pod + "   low on memory\n\n"
	}
	const gapLineCount = 80_000
	log := formatTable("cart-0") + strings.Repeat("working\n", gapLineCount) + formatTable("cart-1")
	job := runScan(t, "rules: [{id: r, summary: s, verdict: note, in: event, match: {reason: Evicted}}]", synthetic.Source(marchJob, map[string]string{"a.log": log}))[0]
	if actual, expected := getLinesByRule(job)["r"], []int{2, gapLineCount + 5}; !slices.Equal(actual, expected) {
		t.Errorf("lines = %v, expected %v", actual, expected)
	}
}
