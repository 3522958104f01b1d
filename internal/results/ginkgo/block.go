package ginkgo

import (
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

// A heading has a line for each container and one for its location. A longer one is something else.
const maxHeadingLines = 40

// specBlock is what Ginkgo prints about one spec. Its heading comes before
// the status line when the spec is announced, and after it when it failed.
type specBlock struct {
	outcome  ci.Outcome
	line     int
	start    time.Time
	end      time.Time
	duration time.Duration

	// heading holds the lines that may name the spec, and name those that a location has confirmed.
	heading, name []string
	headingEnded  bool
	// inOutput is set inside a part such as "Timeline >>".
	inOutput        bool
	message, output results.TextBuffer
}

const suiteNodePattern = `\[(?:(?:Synchronized|Report)?(?:Before|After)Suite|DeferCleanup \(Suite\))\]`

var (
	suiteNodePrefix = pattern.Lazy(`^` + suiteNodePattern)
	failureStatus   = pattern.Lazy(`^(?:(?:[•SP]*•!?|` + suiteNodePattern + `) (\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\])|` +
		`(?:[•SP]*•(?:!|\.\.\.)? )?(?:Failure|Panic|Timeout)(?: in Spec \w+ \(\w+\))?) \[([\d.]+) seconds\]`)
	codeLocation = pattern.Lazy(`^(?:\[[\w ()]+\] )?\S+\.go:\d+$`)
)

func (b *specBlock) reset() {
	b.message.Reset()
	b.output.Reset()
	*b = specBlock{message: b.message, output: b.output}
}

func (b *specBlock) getTitle() string { return strings.Join(b.name, " ") }

// read reports whether the line shows that this is Ginkgo 2.
func (b *specBlock) read(line results.Line) (version2 bool) {
	if b.line == 0 {
		b.line, b.start = line.Number, line.Time()
	}
	text := strings.TrimSpace(line.Text)
	if b.outcome != ci.Failed && strings.HasSuffix(text, " seconds]") {
		if match := failureStatus().FindStringSubmatch(line.Text); match != nil {
			duration, _ := strconv.ParseFloat(match[2], 64)
			b.setStatus(ci.Failed, line)
			b.duration = results.ConvertSeconds(duration)
			if node := suiteNodePrefix().FindString(text); node != "" {
				b.name = []string{strings.Clone(node)}
			}
			return len(match[1]) > 0
		}
	}
	switch {
	case b.outcome == ci.Failed && b.headingEnded:
		b.readFailure(line, text)
	case b.outcome == ci.Absent && strings.HasPrefix(line.Text, "↺ [FLAKEY TEST"):
		b.setStatus(ci.Flaky, line)
	case b.outcome == ci.Absent && (strings.HasPrefix(line.Text, "P [PENDING]") || strings.HasPrefix(line.Text, "S [SKIPP")):
		b.setStatus(ci.Skipped, line)
	case b.outcome == ci.Absent && strings.HasPrefix(line.Text, "•"):
		b.setStatus(ci.Passed, line)
		b.headingEnded = len(b.name) > 0 || !strings.HasSuffix(text, " seconds]")
	case b.outcome == ci.Absent && strings.HasPrefix(text, "[") && strings.Contains(text, "Suite] PASSED"):
		b.outcome = ci.Passed
	case !b.headingEnded:
		b.readHeading(text)
	default:
		b.output.WriteLine(line.Text, line.Number)
	}
	return false
}

func (b *specBlock) setStatus(outcome ci.Outcome, line results.Line) {
	b.outcome, b.line, b.end = outcome, line.Number, line.Time()
	b.heading, b.headingEnded = nil, false
}

func (b *specBlock) readHeading(text string) {
	switch {
	case len(text) == 0 || len(b.heading) == maxHeadingLines || strings.HasSuffix(text, ">>"):
		b.headingEnded = true
	case codeLocation().MatchString(text):
		if len(b.heading) > 0 {
			b.name = b.heading
		}
		// An announcement has one location, and the spec's output follows at once.
		b.headingEnded = b.outcome == ci.Absent
	default:
		b.heading = append(b.heading, strings.Clone(text))
		b.headingEnded = b.outcome == ci.Absent && len(b.heading) > 2
	}
}

func (b *specBlock) readFailure(line results.Line, text string) {
	switch {
	case strings.HasSuffix(text, " >>") && !b.inOutput && (strings.HasPrefix(text, "Timeline") || strings.Contains(text, "Captured ") || strings.Contains(text, "Report Entries")):
		b.inOutput = true
	case strings.HasPrefix(text, "<< ") && b.inOutput:
		b.inOutput = false
	case b.inOutput:
		b.output.WriteLine(line.Text, line.Number)
	case b.message.Len() > 0 || !codeLocation().MatchString(text):
		b.message.WriteLine(line.Text, line.Number)
	}
}

func (b *specBlock) toTest(id ci.TestID, report *results.Report) ci.Test {
	test := ci.Test{TestID: id, Outcome: b.outcome, Duration: b.duration}
	if b.outcome == ci.Failed || b.outcome == ci.Flaky {
		test.FailureDetail = report.NewFailure(b.line, &b.message)
		test.FailureDetail.Output = results.OutputTail(b.output.Bytes())
		test.FailureDetail.Window = results.WindowEndingAt(b.end, b.duration)
	}
	return test
}
