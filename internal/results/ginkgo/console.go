package ginkgo

import (
	"cmp"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results"
)

const delimiter = "------------------------------"

// consoleReader follows the console output of Ginkgo 1 and 2: blocks between
// delimiters, a summary of the failures, and a verdict.
type consoleReader struct {
	report *results.Report
	filter results.LineFilter
	// suite is nil outside a run.
	suite *results.Suite
	// specs maps normalized names to indexes in the suite.
	specs   map[string]int
	block   specBlock
	summary []ci.Test
	// hasStart is set if the log holds the run's start, and version2 once a line has shown that.
	hasStart, version2, inSummary bool
	plannedCount, runCount        int
}

var (
	specCountLine = pattern.Lazy(`^Will run (\d+) of \d+ specs|^Ran (\d+) of \d+ Specs`)
	summaryHeader = pattern.Lazy(`^Summarizing \d+ Failures?:`)
	summaryEntry  = pattern.Lazy(`^\s*\[(FAIL|Fail|PANICKED!|Panic!|TIMEDOUT|Timeout\.\.\.|INTERRUPTED|ABORTED)\] (.+)`)
	verdictLine   = pattern.Lazy(`^(SUCCESS|FAIL)!(?: - (.+?))? -- (?:\d+ Passed \| (\d+) Failed)?`)
)

// runStarts holds the lines that can start a run.
var runStarts = func() *results.LineKinds {
	kinds := &results.LineKinds{}
	for _, prefix := range []string{"Running Suite: ", "•", "Summarizing "} {
		kinds.AddPrefix(1, prefix)
	}
	return kinds
}()

func newConsoleReader(report *results.Report) *consoleReader {
	return &consoleReader{report: report, filter: results.LineFilter{Kinds: runStarts}}
}

// Filter implements results.FilteredReader.
func (c *consoleReader) Filter() *results.LineFilter { return &c.filter }

// ReadLine implements results.ConsoleReader.
func (c *consoleReader) ReadLine(line results.Line) bool {
	text := line.Text
	if name, ok := strings.CutPrefix(text, "Running Suite: "); ok {
		c.Flush(line.Time())
		title, _, version2 := strings.CutLast(name, " - /")
		c.startSuite(line.Time())
		c.suite.Name, c.hasStart, c.version2 = results.CleanName(title), true, version2
		return true
	}
	if c.suite == nil {
		if failed := strings.HasPrefix(text, "•") && failureStatus().MatchString(text); !failed && !isSummaryHeader(text) {
			return false
		}
		c.startSuite(line.Time())
	}
	switch {
	case strings.HasSuffix(text, delimiter) && len(strings.TrimLeft(text, "•SP")) == len(delimiter):
		c.endBlock()
	case isSummaryHeader(text):
		c.endBlock()
		c.inSummary = true
	case (strings.HasPrefix(text, "Will run ") || strings.HasPrefix(text, "Ran ")) && c.readCounts(text):
	case (strings.HasPrefix(text, "FAIL!") || strings.HasPrefix(text, "SUCCESS!")) && verdictLine().MatchString(text):
		c.readVerdict(line)
		return false // the Go test's result may follow on the same line
	case strings.HasPrefix(text, "--- FAIL: Test"), strings.HasPrefix(text, "FAIL\t"), strings.HasPrefix(text, "panic: test timed out"):
		c.Flush(line.Time())
		return false
	case c.inSummary:
		c.readSummaryEntry(line)
	default:
		c.version2 = c.block.read(line) || c.version2
		// A crash ends the process before Ginkgo can report it, so go test's reader needs these lines.
		return c.block.outcome == ci.Failed
	}
	return true
}

func isSummaryHeader(text string) bool {
	return strings.HasPrefix(text, "Summarizing ") && summaryHeader().MatchString(text)
}

func (c *consoleReader) startSuite(start time.Time) {
	c.report.Charge(results.Usage{Tests: 1})
	c.filter.Kinds = nil
	c.suite, c.specs = &results.Suite{Kind: results.ConsoleSource, Ginkgo: true, Start: start}, map[string]int{}
}

func (c *consoleReader) readCounts(text string) bool {
	match := specCountLine().FindStringSubmatch(text)
	if match == nil {
		return false
	}
	c.endBlock()
	c.plannedCount, c.runCount = cmp.Or(results.ParseInt(match[1]), c.plannedCount), results.ParseInt(match[2])
	return true
}

func (c *consoleReader) readSummaryEntry(line results.Line) {
	if match := summaryEntry().FindStringSubmatch(line.Text); match != nil {
		c.version2 = c.version2 || match[1] == strings.ToUpper(match[1])
		detail := &ci.FailureDetail{At: c.report.Location(line.Number)}
		c.report.Charge(results.Usage{Failures: 1, TextBytes: len(line.Text)})
		c.summary = append(c.summary, ci.Test{TestID: c.getID(match[2]), Outcome: ci.Failed, FailureDetail: detail})
	}
}

var nodeTag = pattern.Lazy(`\[(?:It|Measurement|Top Level|TOP-LEVEL|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup(?: \((?:Each|All)\))?|Report(?:Before|After)Each)\] ?`)

// getID names a spec as Ginkgo's JUnit does. The console marks the node that failed in the middle of the name.
func (c *consoleReader) getID(title string) ci.TestID {
	name := strings.TrimSpace(nodeTag().ReplaceAllString(title, ""))
	suiteNode := suiteNodePrefix().FindString(name)
	switch {
	case suiteNode != "" && !c.version2:
		name = strings.Trim(suiteNode, "[]")
	case suiteNode == "" && c.version2:
		name = SpecPrefix + name
	}
	return ci.TestID{Class: c.suite.Name, Name: cmp.Or(results.CleanName(name), results.Unnamed)}
}

func (c *consoleReader) endBlock() {
	if title := c.block.getTitle(); title != "" && c.block.outcome != ci.Absent {
		c.addSpec(c.block.toTest(c.getID(title), c.report))
	}
	c.block.reset()
}

func (c *consoleReader) addSpec(test ci.Test) {
	c.report.ChargeTest(test)
	key := normalizeName(test.Name)
	if index, seen := c.specs[key]; seen {
		// Ginkgo 1 prints each attempt as a spec, and Ginkgo 2 does not.
		results.MergeAttempt(&c.suite.Tests[index], test, !c.version2)
		return
	}
	c.specs[key] = len(c.suite.Tests)
	c.suite.Add(test)
}

// addSummary adds the listed failures that had no block. With -vv a block
// spells a spec's labels differently, so those left over are paired in order.
func (c *consoleReader) addSummary() {
	listed := map[int]bool{}
	var missing []ci.Test
	for _, test := range c.summary {
		if index, seen := c.specs[normalizeName(test.Name)]; seen && c.suite.Tests[index].FailureDetail != nil {
			listed[index] = true
		} else {
			missing = append(missing, test)
		}
	}
	var unlisted []int
	for index, test := range c.suite.Tests {
		if test.Outcome == ci.Failed && !listed[index] {
			unlisted = append(unlisted, index)
		}
	}
	for i, test := range missing {
		if len(missing) == len(unlisted) {
			c.suite.Tests[unlisted[i]].TestID = test.TestID
		} else {
			c.addSpec(test)
		}
	}
}

func (c *consoleReader) readVerdict(line results.Line) {
	c.endBlock()
	c.addSummary()
	match, s := verdictLine().FindStringSubmatch(line.Text), c.suite
	s.Passed = match[1] == "SUCCESS"
	if s.Passed {
		for i := range s.Tests {
			if s.Tests[i].Outcome == ci.Failed {
				s.Tests[i].Outcome = ci.Flaky
			}
		}
	} else {
		// Specs that skip themselves also make the two counts differ.
		if match[2] != "" || c.runCount == 0 {
			s.NotRun = max(0, c.plannedCount-c.runCount)
		}
		if s.DeclaredFailures = min(1, results.ParseInt(match[3])); s.DeclaredFailures == 0 && results.CountFailed(s.Tests) == 0 {
			detail := *c.report.NewLineFailure(line.Number, cmp.Or(match[2], line.Text))
			c.report.AddJobFailure(results.JobFailure{Step: s.Name, FailureDetail: detail})
		}
	}
	c.endSuite()
}

// Flush ends a run that gave no verdict.
func (c *consoleReader) Flush(end time.Time) {
	if c.suite == nil {
		return
	}
	if title := c.block.getTitle(); title != "" && c.block.outcome == ci.Absent {
		detail := &ci.FailureDetail{Message: results.UnfinishedMessage, At: c.report.Location(c.block.line), Window: ci.Window{Start: c.block.start, End: end}}
		c.suite.Unfinished = append(c.suite.Unfinished, ci.Test{TestID: c.getID(title), Outcome: ci.Failed, FailureDetail: detail})
	}
	c.endBlock()
	c.addSummary()
	c.suite.Truncated = c.hasStart
	c.endSuite()
}

func (c *consoleReader) endSuite() {
	c.report.Suites = append(c.report.Suites, c.suite)
	*c = *newConsoleReader(c.report)
}

// normalizeName removes the spacing and the prefix in which a block and the summary differ.
func normalizeName(name string) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(name, SpecPrefix)), " ")
}
