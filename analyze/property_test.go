package analyze_test

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

var (
	failureTexts = []string{"", "", "Error: the mirror is throttling", "Error: no such flag", "got 3 items, want 2",
		"TimeoutError: shop/cart-0 timed out", "TimeoutError: bank/vault-0 timed out"}
	logMessages = []string{"all is well", "driver restarted", "image is unknown", "pod is slow"}
)

func drawLog(t *rapid.T, objects, messages []string) string {
	var log strings.Builder
	for range rapid.IntRange(0, 6).Draw(t, "entries") {
		line := formatLogEntry(rapid.IntRange(-5, 15).Draw(t, "minute"), rapid.SampledFrom(objects).Draw(t, "object"), rapid.SampledFrom(messages).Draw(t, "message"))
		// A long run spans chunks, and overflows a note's sample.
		repeats := 1
		if rapid.IntRange(0, 99).Draw(t, "rarely") == 37 {
			repeats = 1500
		}
		log.WriteString(strings.Repeat(line, repeats))
	}
	return log.String()
}

// drawJob returns the files of a job with two reports and two pods' logs.
func drawJob(t *rapid.T) map[string]string {
	files := map[string]string{}
	for _, suite := range []string{"a", "b"} {
		var cases []synthetic.Case
		for i, text := range rapid.SliceOfN(rapid.SampledFrom(failureTexts), 1, 3).Draw(t, "failures") {
			cases = append(cases, synthetic.Case{Name: fmt.Sprint(suite, i), Failure: text, Duration: 4 * time.Minute})
		}
		files[suite+".xml"] = synthetic.JUnit(testStart, cases...)
		files["pods/"+suite+".log"] = drawLog(t, []string{"shop/cart-0", "bank/vault-0"}, logMessages)
	}
	return files
}

func classifySource(t *testing.T, source ci.Source) *analyze.Report {
	return analyze.Classify(scanSources(t, source))
}

func marshalReport(t *rapid.T, report *analyze.Report) string {
	text, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestClassifyIgnoresFileOrderAndPacking(outer *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	seeded.Check(outer, func(t *rapid.T) {
		files := drawJob(t)
		runtime.GOMAXPROCS(1)
		source := synthetic.Source(redJob, files)
		expected := marshalReport(t, classifySource(outer, source))

		runtime.GOMAXPROCS(rapid.IntRange(2, 6).Draw(t, "cores"))
		source.Files = slices.Values(rapid.Permutation(slices.Collect(source.Files)).Draw(t, "order"))
		if diff := cmp.Diff(expected, marshalReport(t, classifySource(outer, source))); diff != "" {
			t.Fatalf("in another order: %s", diff)
		}

		packed := classifySource(outer, synthetic.Source(redJob, map[string]string{"job.tar.gz": synthetic.TarGz(files)}))
		if diff := cmp.Diff(expected, strings.ReplaceAll(marshalReport(t, packed), "job.tar.gz/", "")); diff != "" {
			t.Fatalf("packed: %s", diff)
		}
	})
}

func TestClassifyIgnoresUnrelatedFindings(outer *testing.T) {
	seeded.Check(outer, func(t *rapid.T) {
		files := drawJob(t)
		before := classifySource(outer, synthetic.Source(redJob, files))
		files["pods/unrelated.log"] = drawLog(t, []string{"zoo/keeper-0", "zoo/keeper-1"},
			append([]string{"the mirror is throttling"}, logMessages...))
		after := classifySource(outer, synthetic.Source(redJob, files))
		for i, f := range after.Jobs[0].Failures {
			if was := before.Jobs[0].Failures[i]; f.Verdict == ci.Flake && was.Verdict != ci.Flake {
				t.Fatalf("%s was %s, and is now a flake: %s", f.Test, was.Verdict, f.Reason)
			}
		}
	})
}

// A plain log that is cut between two lines is a whole, shorter log, so the cut falls on results and archives.
func TestClassifyTruncatedFile(outer *testing.T) {
	seeded.Check(outer, func(t *rapid.T) {
		files, job := drawJob(t), redJob
		job.Conclusion = rapid.SampledFrom([]ci.Conclusion{"", ci.Failure}).Draw(t, "conclusion")
		files["gather.tar.gz"] = synthetic.TarGz(map[string]string{"pods/b.log": files["pods/b.log"], "b.xml": files["b.xml"]})
		maps.DeleteFunc(files, func(name, _ string) bool { return name == "pods/b.log" || name == "b.xml" })
		whole := classifySource(outer, synthetic.Source(job, files)).Verdict
		name := rapid.SampledFrom([]string{"a.xml", "gather.tar.gz"}).Draw(t, "file")
		files[name] = files[name][:rapid.IntRange(0, len(files[name])-2).Draw(t, "length")]
		cut := classifySource(outer, synthetic.Source(job, files)).Verdict
		if cut.Compare(whole) < 0 && cut.Compare(ci.Flake) <= 0 {
			t.Fatalf("%s when whole, and %s with %d bytes of %s", whole, cut, len(files[name]), name)
		}
	})
}
