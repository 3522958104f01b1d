package pytest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// outputPart is the part of its output that pytest is printing.
type outputPart int

const (
	partUnknown outputPart = iota
	partProgress
	partFailures
	partSummary
	// partOther may quote anything, such as the output of tests that passed.
	partOther
)

// consoleReader reads pytest's console output, with or without -v and xdist.
type consoleReader struct {
	report  *results.Report
	session *session
	part    outputPart
	// tentative is set for a session that began at a section's header, as in a log whose
	// start was cut. It is discarded unless one of pytest's banners follows.
	tentative bool
	// nestedCount is the number of open sessions inside a test's captured output.
	nestedCount int
	// running is the last test announced, whose status may come on a line of its own.
	running *testRecord
	// previousTimestamp is that of the previous progress line, and hinted the test that failed on it.
	previousTimestamp []byte
	hinted            *testRecord
}

var (
	banner        = submatch.New(`^=+ (.+?) =+$`)
	totalsLine    = submatch.New(`^(?:\d+ [a-z ]+(?:, )?|no tests ran)+ in [\d.]+ ?s`)
	collectedLine = submatch.New(`^(?:collecting \.\.\. )?collected (\d+) items?(?:.* (\d+) selected)?|^\d+ workers? \[(\d+) items?\]|^gw0 \[(\d+)\]`)
	sectionHeader = submatch.New(`^_+ (?:(ERROR) (?:at (?:setup|teardown) of|(collecting)) )?(\S.*?) _+$`)
)

// ReadLine implements results.ConsoleReader.
func (c *consoleReader) ReadLine(line results.Line) bool {
	text := line.Text
	if c.session == nil && (text == "" || text[0] != '=' && text[0] != '_' && !hasNodeID(text)) {
		return false
	}
	if c.part == partProgress {
		if c.hinted != nil {
			c.hinted.hint.Next, c.hinted = line.Time(), nil
		}
		defer func() { c.previousTimestamp = append(c.previousTimestamp[:0], line.Timestamp...) }()
	}
	if c.session != nil && c.nestedCount == 0 && isAbortLine(text) {
		c.session.aborted = true
	}
	switch {
	case strings.HasPrefix(text, "=") && strings.HasSuffix(text, "=") && c.readBanner(line):
		return true
	case c.session != nil && c.nestedCount == 0 && text != "" && text[0] >= '1' && text[0] <= '9' && totalsLine.Match(text):
		c.endSession(text, line.Time()) // -q prints its totals without a banner
		return true
	case c.session == nil && isTestHeader(text):
		c.enterPart(partFailures, line)
		c.tentative = true
		c.readFailureLine(line)
		return false
	case c.part == partFailures:
		c.readFailureLine(line)
		return !c.tentative
	case c.part == partOther:
		return !c.tentative
	case c.part == partProgress && (strings.HasPrefix(text, "collect") || strings.HasPrefix(text, "gw0 [") || strings.HasSuffix(text, " items]")):
		if match := collectedLine.Find(text); match != nil {
			c.session.collectedCount = results.ParseInt(cmp.Or(match[2], match[1], match[3], match[4]))
			return true
		}
	}
	return c.readStatusLine(line)
}

// isAbortLine reports whether text is pytest's report of a signal, of pytest.exit or of its own crash.
func isAbortLine(text string) bool {
	return strings.HasPrefix(text, "INTERNALERROR>") ||
		strings.HasPrefix(text, "!") && strings.HasSuffix(text, "!") && (strings.Contains(text, "! KeyboardInterrupt") || strings.Contains(text, ".Exit: "))
}

// isTestHeader reports whether text is a section's header that other tools would not print.
func isTestHeader(text string) bool {
	title := strings.TrimLeft(text, "_")
	return len(title) < len(text) && strings.HasSuffix(text, "_") &&
		(strings.HasPrefix(title, " test_") || strings.HasPrefix(title, " ERROR ") || strings.Contains(title, ".test_")) && sectionHeader.Match(text)
}

func (c *consoleReader) enterPart(part outputPart, line results.Line) {
	if c.session == nil {
		c.report.Charge(results.Usage{Tests: 1})
		c.session = &session{report: c.report, start: line.Time()}
	}
	c.part, c.tentative = part, false
}

func (c *consoleReader) readBanner(line results.Line) bool {
	match := banner.Find(line.Text)
	if match == nil {
		return false
	}
	title := match[1]
	isQuoted := !c.tentative && (c.part == partOther || c.part == partFailures && c.session.isInCapturedOutput())
	switch {
	case title == "test session starts" && isQuoted:
		c.nestedCount++
		return false
	case c.nestedCount > 0:
		if totalsLine.Match(title) {
			c.nestedCount--
		}
		return false
	case title == "test session starts":
		c.Flush(line.Time())
		c.enterPart(partProgress, line)
		c.session.hasStart = true
	case title == "FAILURES" || title == "ERRORS":
		// In one session, only errors come before this banner.
		if c.tentative && countFailureSections(c.session.sections) > 0 {
			c.Flush(line.Time())
		}
		c.enterPart(partFailures, line)
	case title == "short test summary info":
		c.enterPart(partSummary, line)
	case c.session == nil:
		return false
	case totalsLine.Match(title):
		c.endSession(title, line.Time())
	case isOtherPartTitle(title):
		c.enterPart(partOther, line)
	default:
		return false
	}
	return true
}

func isOtherPartTitle(title string) bool {
	prefixes := []string{"PASSES", "XFAILURES", "XPASSES", "RERUNS", "warnings summary", "rerun test summary", "slowest ", "tests coverage"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(title, prefix) })
}

// readFailureLine reads a line of the FAILURES or ERRORS part.
func (c *consoleReader) readFailureLine(line results.Line) {
	s, text := c.session, line.Text
	// "_ _ _" separates the frames of one traceback.
	if c.nestedCount == 0 && strings.HasPrefix(text, "_") && !strings.HasPrefix(text, "_ _ ") {
		if match := sectionHeader.Find(text); match != nil {
			c.report.Charge(results.Usage{Failures: 1, TextBytes: len(text)})
			s.sections = append(s.sections, &section{title: strings.Clone(normalizeTitle(match[3])), line: line.Number, isError: match[1] != "", isCollection: match[2] != ""})
			return
		}
	}
	if len(s.sections) == 0 {
		return
	}
	section := s.sections[len(s.sections)-1]
	if strings.HasPrefix(text, "-") && strings.HasSuffix(text, "-") {
		trailers := []string{"- generated ", "- coverage: ", "- JSON report -", "- Generated html report"}
		if slices.ContainsFunc(trailers, func(trailer string) bool { return strings.Contains(text, trailer) }) {
			c.part = partOther
			return
		}
		section.inCapturedOutput = section.inCapturedOutput || strings.Contains(text, "- Captured ")
	}
	buffer := &section.message
	if section.inCapturedOutput {
		buffer = &section.output
	}
	c.report.Charge(results.Usage{TextBytes: buffer.WriteLine(text, line.Number)})
}

// readStatusLine reads a line that announces a test, gives its status, or both.
func (c *consoleReader) readStatusLine(line results.Line) bool {
	inSummary := c.part == partSummary
	if status, rest := cutStatus(line.Text); status != "" {
		nodeID, reason := cutNodeID(rest, inSummary)
		switch {
		case nodeID != "" && (reason == "" || strings.HasPrefix(reason, "- ") || status != "ERROR" && status != "FAILED"):
			c.enterPart(c.part, line)
			c.session.addStatus(c.session.getTest(nodeID, line), status, strings.TrimPrefix(reason, "- "), line, inSummary)
		case c.running != nil && isStatusSuffix(rest):
			c.session.addStatus(c.running, status, "", line, false)
		default:
			return false
		}
		c.running = nil
		return true
	}
	if inSummary || !hasNodeID(line.Text) {
		return false
	}
	nodeID, rest := cutNodeID(line.Text, false)
	if inherited, ok := strings.CutPrefix(rest, "<- "); ok {
		_, rest, _ = strings.Cut(inherited, " ")
	}
	status, rest := cutStatus(rest)
	hasStatus := status != "" && isStatusSuffix(rest)
	// Outside a session, a bare node id is more likely an argument or a list.
	if nodeID == "" || !hasStatus && c.part != partProgress {
		return false
	}
	c.enterPart(c.part, line)
	test := c.session.getTest(nodeID, line)
	c.running, test.running = test, true
	if test.outcome == ci.Absent && test.start.IsZero() && status != "PASSED" {
		test.start = line.Time()
	}
	if hasStatus {
		c.session.addStatus(test, status, "", line, false)
		if c.running = nil; test.outcome == ci.Failed && len(c.previousTimestamp) > 0 {
			test.hint, c.hinted = results.TimeHint{Previous: cilog.Time(c.previousTimestamp), Line: line.Time()}, test
		}
	}
	return true
}

func (c *consoleReader) endSession(totals string, end time.Time) {
	c.report.Suites = append(c.report.Suites, c.session.toSuite(totals, end))
	*c = consoleReader{report: c.report}
}

// Flush implements results.ConsoleReader.
func (c *consoleReader) Flush(end time.Time) {
	if c.session != nil && !c.tentative {
		c.endSession("", end)
	}
	*c = consoleReader{report: c.report}
}
