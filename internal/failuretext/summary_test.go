package failuretext_test

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/failuretext"
)

const (
	transientError = "Error: pulling base: toomanyrequests"
	makeExit       = "make: *** [Makefile:9: verify] Error 1"
)

var progress = strings.Repeat("Compiling a package\n", 200)

// In these steps, the line that states the cause starts with a bar.
var steps = map[string]string{
	"a compiler above its summary":    "|error[E0308]: mismatched types\n --> src/cart.rs:9:5\n" + progress + "error: could not compile `cart` due to 1 previous error\n" + makeExit,
	"the first of two diagnostics":    "# shop\n|cart.go:4:2: undefined: total\ncart.go:9:2: undefined: tax\n" + makeExit,
	"a linter's table":                "/src/cart.js\n|  1:1  error  'a' is not defined  no-undef\n\n✖ 1 problem (1 error, 0 warnings)\nnpm ERR! code ELIFECYCLE",
	"a warning before the error":      "cart.c:3:1: warning: unused variable\n|ld: cannot find -lshop\n" + makeExit,
	"statistics after the error":      "|error: no such field\n+ sccache --show-stats\nCompilation failures      0\nCache errors              3\n" + makeExit,
	"a retried error":                 transientError + "\nRetrying in 5s\nPulled base\n|error: no such field\n" + makeExit,
	"an earlier command's error":      "KeyError: 'cache'\n" + progress + "+ kubectl apply -f a.yaml\n|error: no such field\n+ exit 1",
	"clean-up":                        "|error: no such field\nCleaning up\npod deleted\n" + transientError,
	"a dump":                          "|error: no such field\n+ kubectl describe pods\nError from server: not found\n" + makeExit,
	"a trap":                          "|the checkout is dirty\n+ exit 1\n+ print_stats\nerror: storage write failed: denied",
	"clean-up before another start":   transientError + "\nCleaning up\nCreating cluster\n|error: no such field",
	"a failed upload of metrics":      "|error: no such field\n" + makeExit + "\nFailed to upload metrics: 503 Service Unavailable",
	"a failed upload of reports":      "|error: no such field\n" + makeExit + "\nFailed to upload test reports: Unable to locate credentials",
	"a child's exit":                  "|the schema failed to load\nGot exit code 1\nNo state file found\n" + progress[:60] + makeExit,
	"a traceback":                     "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    main()\n|shop.Refused: till is closed",
	"chained tracebacks":              "Traceback (most recent call last):\n  File \"a.py\", line 1\nOSError: reset\n\nDuring handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File \"a.py\", line 3\n|PayError: no gateway",
	"a child above its parent":        "|fatal: no such ref\nTraceback (most recent call last):\n  File \"a.py\", line 1\nsubprocess.CalledProcessError: Command 'git' returned non-zero exit status 128.",
	"a panic":                         "|panic: no\n\ngoroutine 1 [running]:\nmain.main()\n\t/a.go:1 +0x1\nexit status 2",
	"a diff":                          "|--- a\n+++ b\n@@ -1 +1 @@\n-return error\n+ y\n" + makeExit,
	"Maven":                           "[INFO] BUILD FAILURE\n[INFO] Total time: 2 s\n|[ERROR] Failed to execute goal on project cart: Could not resolve dependencies\n[ERROR] \n[ERROR] Re-run Maven using the -X switch",
	"Gradle":                          "* What went wrong:\n|A problem occurred evaluating root project.\n> Could not resolve all files\n\n* Try:\n> Run with --scan\n\nBUILD FAILED in 3s",
	"a failed hook among passed ones": "|flake8......Failed\n" + strings.Repeat("isort......Passed\n", 100) + makeExit,
	"a timeout":                       "failed to restore the cache\n" + progress + "|ERROR: Job failed: execution took longer than 1h0m0s seconds",
	"no error":                        "Installing error-ex\n|Checking ports\n" + makeExit,
}

func numberLines(text string) []cilog.Line {
	var lines []cilog.Line
	for index, line := range strings.Split(text, "\n") {
		lines = append(lines, cilog.Line{Text: strings.TrimPrefix(line, "|"), Number: index + 1})
	}
	return lines
}

func joinSummary(summary failuretext.Summary) string {
	var texts []string
	for _, line := range summary.Lines {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, "\n")
}

func TestSummarizeFindsThePrimaryCause(t *testing.T) {
	for name, step := range steps {
		t.Run(name, func(t *testing.T) {
			lines := numberLines(step)
			expected := lines[strings.Count(step[:strings.Index("\n"+step, "\n|")], "\n")]
			summary := failuretext.Summarize(lines)
			if summary.PrimaryLine != expected.Number {
				t.Errorf("primary line is %d, expected %d:\n%s", summary.PrimaryLine, expected.Number, joinSummary(summary))
			}
			// Reports and history parse the summary, not the log.
			reparsed := failuretext.ParseWithOptions(joinSummary(summary), failuretext.Options{IsStep: true})
			if got := reparsed.PrimaryLine(); got != strings.TrimSpace(expected.Text) {
				t.Errorf("the summary's primary line is %q, expected %q", got, expected.Text)
			}
		})
	}
}

func TestSummarizeRecordsWhatItOmits(t *testing.T) {
	for name, c := range map[string]struct{ step, expected string }{
		"later work": {transientError + "\n" + progress + makeExit, "lines omitted, the step continued]"},
		"no error":   {progress + makeExit, "[no error message found; this is the end of the step]"},
	} {
		t.Run(name, func(t *testing.T) {
			if message := joinSummary(failuretext.Summarize(numberLines(c.step))); !strings.Contains(message, c.expected) || !strings.HasSuffix(message, makeExit) {
				t.Errorf("expected %q and the exit line in:\n%s", c.expected, message)
			}
		})
	}
}

func FuzzSummarize(f *testing.F) {
	for _, step := range steps {
		f.Add(strings.ReplaceAll(step, progress, "Compiling a package\n"))
	}
	f.Fuzz(func(t *testing.T, step string) {
		lines := numberLines(strings.ToValidUTF8(step, "\uFFFD"))
		summary := failuretext.Summarize(lines)
		summary.FindDefects()
		failuretext.HasCauseBesidesTests(lines)
		const maxLineCount = 60
		if len(summary.Lines) > maxLineCount {
			t.Errorf("the summary has %d lines", len(summary.Lines))
		}
		for _, line := range summary.Lines {
			if line.Number > 0 && !strings.Contains(line.Text, "…") && !strings.Contains(lines[line.Number-1].Text, line.Text) {
				t.Errorf("line %d is %q, not %q", line.Number, lines[line.Number-1].Text, line.Text)
			}
		}
	})
}

func BenchmarkSummarize(b *testing.B) {
	lines := numberLines(strings.Repeat("[INFO] Downloading from central: https://maven.example/org/shop/cart/1.0/cart-1.0.pom\nRunning shop.CartTest\n", 2000) + steps["Maven"])
	for b.Loop() {
		failuretext.Summarize(lines)
	}
}
