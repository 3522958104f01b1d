package conformance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/internal/results/resultstest"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
	"github.com/flakesift/flakesift/internal/testutil/testoutput"
)

// flakeMessage matches a built-in flake signature.
const flakeMessage = "pull registry.example/base/tools:v3: toomanyrequests: You have reached your pull rate limit"

// realMessages are failures that no rerun fixes.
var realMessages = []string{
	"TypeError: cart.total is not a function",
	"AssertionError: expected 119, got 100",
	"java.lang.NullPointerException: coupon",
	"the total is wrong",
}

// realErrors are the outputs of commands that fail outside any test.
var realErrors = []string{
	"# shop.example/cart\n./cart.go:9:2: undefined: total\n",
	"src/cart.ts(9,2): error TS2304: Cannot find name 'total'.\n",
	"Traceback (most recent call last):\n  File \"deploy.py\", line 9, in <module>\nNameError: name 'total' is not defined\n",
}

// realErrorFiles are the recorded outputs of runners that failed only outside their tests.
var realErrorFiles = []string{"vitest-unhandled.log", "playwright-teardown.log", "rspec-teardown.log"}

// execution is one run of a test runner, or of another command if format is empty.
type execution struct {
	Format testoutput.Format
	Cases  []testoutput.Case
	// Output is what a failed command without a format printed.
	Output string
	// FileSuffix is ".gz" for a compressed file, and ".txt" for console output in a file of its own.
	FileSuffix string
}

// generatedJob is a job's executions, in order.
type generatedJob struct {
	Framing    framing
	Executions []execution
	// HasConclusion is set if the manifest says whether the job failed.
	HasConclusion bool
	// FillerLineCount is the number of harmless lines before each command's output.
	FillerLineCount int
}

func (e execution) hasFailed() bool {
	return e.Output != "" || slices.ContainsFunc(e.Cases, func(c testoutput.Case) bool { return c.Message != "" })
}

func formatOutput(t rapid.TB, e execution) string {
	if e.Format == "" {
		return e.Output
	}
	var output strings.Builder
	if err := e.Format.Write(&output, e.Cases); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

func compress(t rapid.TB, text string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	if _, err := io.WriteString(writer, text); err != nil || writer.Close() != nil {
		t.Fatalf("compressing %d bytes failed", len(text))
	}
	return buffer.String()
}

func (j generatedJob) formatFiles(t rapid.TB) resultstest.Files {
	files := resultstest.Files{}
	var commands []command
	filler := strings.Repeat("copying layer 4f4fb700ef54 to the local cache of the runner\n", j.FillerLineCount)
	for i, e := range j.Executions {
		output, name := formatOutput(t, e), fmt.Sprintf("%d-%s%s", i, e.Format, e.FileSuffix)
		switch {
		case e.FileSuffix == ".gz":
			files[name] = compress(t, output)
		case e.Format != "" && (e.FileSuffix != "" || !e.Format.IsConsole()):
			files[name] = output
		default:
			commands = append(commands, command{filler + output, e.hasFailed()})
		}
	}
	if len(commands) > 0 {
		files["job.log"] = j.Framing.formatLog(commands)
	}
	if files[ci.ManifestName] = `{"name": "e2e"}`; j.HasConclusion {
		conclusion := map[bool]ci.Conclusion{true: ci.Failure, false: ci.Success}[slices.ContainsFunc(j.Executions, execution.hasFailed)]
		files[ci.ManifestName] = fmt.Sprintf(`{"name": "e2e", "conclusion": %q}`, conclusion)
	}
	return files
}

// classifyFiles writes the files into a new directory below root, and runs the pipeline on it.
func classifyFiles(t *testing.T, root string, files resultstest.Files) (*analyze.Report, error) {
	dir, err := os.MkdirTemp(root, "job")
	if err != nil {
		return nil, err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return nil, err
		}
	}
	log := logrus.New()
	log.Out = io.Discard
	p := &pipeline.Pipeline{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Getenv: func(string) string { return "" }, Now: time.Now, Log: log}
	defer p.Close()
	var options pipeline.ClassifyOptions
	options.Source.Refs = []string{dir}
	return p.Classify(t.Context(), options)
}

func isExcused(verdict ci.Verdict) bool { return verdict == ci.Flake || verdict == ci.Pass }

// drawExecution returns a run in which each test passed or failed with flakeMessage. prefix makes its names unique.
func drawExecution(t *rapid.T, prefix string) execution {
	e := execution{Format: rapid.SampledFrom(testoutput.ListFormats()).Draw(t, "format")}
	e.FileSuffix = rapid.SampledFrom([]string{"", "", "", ".gz", ".txt"}).Draw(t, "file suffix")
	for i, message := range rapid.SliceOfN(rapid.SampledFrom([]string{"", flakeMessage}), 1, 3).Draw(t, "messages") {
		e.Cases = append(e.Cases, testoutput.Case{Name: fmt.Sprint(prefix, i), Message: message})
	}
	return e
}

// addRealFailure returns the job with one more failure: in one of its runs, in a new run, or outside any test.
func addRealFailure(t *rapid.T, job generatedJob, errorOutputs []string) generatedJob {
	job.Executions = slices.Clone(job.Executions)
	index := rapid.IntRange(0, len(job.Executions)).Draw(t, "execution index")
	kind := rapid.SampledFrom([]string{"existing run", "new run", "error"}).Draw(t, "kind")
	switch kind {
	case "error":
		failed := execution{Output: rapid.SampledFrom(errorOutputs).Draw(t, "error")}
		// A log without steps does not show that a plain command failed unless it is the last.
		if slices.Contains(realErrors, failed.Output) && job.Framing.stepFailure == "" {
			index, job.HasConclusion = len(job.Executions), true
		}
		job.Executions = slices.Insert(job.Executions, index, failed)
		return job
	case "new run":
		job.Executions = slices.Insert(job.Executions, index, drawExecution(t, "Added"))
	}
	e := &job.Executions[min(index, len(job.Executions)-1)]
	failure := testoutput.Case{Name: "IncludesTax", Message: rapid.SampledFrom(realMessages).Draw(t, "message")}
	// The failure may also have the name of another test, as a parameterised case or another module's does.
	if other := job.Executions[0].Cases[0]; e != &job.Executions[0] && rapid.Bool().Draw(t, "has a namesake") {
		failure.Name = other.Name
	}
	e.Cases = slices.Insert(slices.Clone(e.Cases), rapid.IntRange(0, len(e.Cases)).Draw(t, "case index"), failure)
	return job
}

func TestClassifyNeverExcusesAnAddedFailure(t *testing.T) {
	root, errorOutputs := t.TempDir(), slices.Clone(realErrors)
	for _, name := range realErrorFiles {
		errorOutputs = append(errorOutputs, loadFiles(t, name)[name])
	}
	caseCount, excusedCount := 0, 0
	seeded.Check(t, func(r *rapid.T) {
		classify := func(job generatedJob) ci.Verdict {
			report, err := classifyFiles(t, root, job.formatFiles(r))
			if err != nil {
				r.Fatal(err)
			}
			return report.Verdict
		}
		job := generatedJob{
			Framing:       rapid.SampledFrom(framings).Draw(r, "framing"),
			HasConclusion: rapid.Bool().Draw(r, "has conclusion"),
			// The larger count puts more than a reader's look-behind between two commands.
			FillerLineCount: rapid.SampledFrom([]int{0, 0, 3, 2500}).Draw(r, "filler lines"),
		}
		for i := range rapid.IntRange(1, 3).Draw(r, "execution count") {
			job.Executions = append(job.Executions, drawExecution(r, fmt.Sprint("Cart", i, "x")))
		}
		broken := addRealFailure(r, job, errorOutputs)
		if caseCount++; isExcused(classify(job)) {
			excusedCount++
		}
		if verdict := classify(broken); isExcused(verdict) {
			r.Fatalf("verdict is %s for %#v", verdict, broken)
		}
	})
	// A classifier that excuses nothing would satisfy the property.
	if excusedCount*4 < caseCount*3 {
		t.Errorf("only %d of %d jobs without a real failure were flake or passed, expected three quarters", excusedCount, caseCount)
	}
}

func TestClassifyReadsEveryFormatInEveryFraming(t *testing.T) {
	root := t.TempDir()
	cases := []testoutput.Case{{Name: "AddsAnItem"}, {Name: "PullsAnImage", Message: flakeMessage}}
	for _, format := range testoutput.ListFormats() {
		for _, f := range framings {
			t.Run(string(format)+"/"+f.name, func(t *testing.T) {
				job := generatedJob{Framing: f, HasConclusion: true, Executions: []execution{{Format: format, Cases: cases}}}
				report, err := classifyFiles(t, root, job.formatFiles(t))
				if err != nil {
					t.Fatal(err)
				}
				if failures := report.Jobs[0].Failures; report.Verdict != ci.Flake || len(failures) != 1 || !strings.Contains(failures[0].Test, "PullsAnImage") {
					t.Errorf("verdict is %s with %d failures, expected flake with only PullsAnImage", report.Verdict, len(failures))
				}
			})
			if !format.IsConsole() {
				break
			}
		}
	}
}
