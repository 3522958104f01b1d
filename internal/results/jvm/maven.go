// Package jvm reads the test output of Maven, Gradle and Ant.
package jvm

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// MavenFormat describes the console output of Surefire and Failsafe.
func MavenFormat() results.Format { return mavenGrammar.Format() }

type mavenState struct {
	// class is the test class whose results are being printed.
	class string
	// section is the heading of the summary's list that is being read, or "".
	section string
	// entries are the summary's failures. They name the tests whose stack traces the log lacks.
	entries []ci.Test
}

var mavenGrammar = runlog.Grammar[mavenState]{
	Runner:     "maven",
	Markers:    []string{"<<< FAILURE!", "<<< ERROR!", "Failed tests:", "Tests in error:", "] Failures:", "] Errors:", "Tests run: ", "The forked VM terminated"},
	TrimPrefix: trimLogLevel,
	Continues: func(s *mavenState, block *runlog.Block, text string) bool {
		return s.section == "" && continuesStackTrace(block, text)
	},
	Rules: []runlog.Rule[mavenState]{
		runlog.On("Running ", `^Running ([\w$]+(?:\.[\w$]+)*)$`, (*mavenState).setClass).WithoutCopies(),
		runlog.On("Time elapsed", `^Tests run: \d+, Failures: .*Time elapsed: .*?(?: -+ in (.+))?$`, (*mavenState).setClass).WithoutCopies(),
		runlog.On("<<< ", `^(.*?) +(?:-- )?Time elapsed: ([\d.,]+ ?\w+) +<<< (?:FAILURE|ERROR)!$`, (*mavenState).beginFailure),
		runlog.On("Tests run: ", `^Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$`, (*mavenState).finish),
		runlog.On(":", `^(Failures|Errors|Flakes|Failed tests|Tests in error|Flaked tests):(?:$|(  ) (.+))`, (*mavenState).beginSection),
		runlog.On("", `^(?:  )?(\S.*)`, (*mavenState).readEntry).If(func(s *mavenState) bool { return s.section != "" }),
		runlog.On("VM terminated", `The forked VM terminated without`, func(_ *mavenState, run *runlog.Run, _ []string) bool {
			run.Restart() // it gets no verdict, so the results of the crashed fork count as lost
			run.Close()
			return true
		}),
	},
}

// trimLogLevel removes Maven's "[ERROR] ", and any timestamp or thread name before it.
func trimLogLevel(text string) string {
	const maxPrefixLength = 64
	head := text[:min(len(text), maxPrefixLength)]
	if rest, ok := strings.CutPrefix(text, "[INFO]"); ok {
		return strings.TrimPrefix(rest, " ") // most lines start with it
	}
	start := strings.IndexByte(head, '[')
	if start < 0 {
		return text
	}
	for _, level := range []string{"[INFO]", "[ERROR]", "[WARNING]", "[WARN]"} {
		if index := strings.Index(head[start:], level); index >= 0 {
			return strings.TrimPrefix(text[start+index+len(level):], " ")
		}
	}
	return text
}

// continuesStackTrace accepts a message of any shape, then frames and their causes, up to a blank line.
func continuesStackTrace(block *runlog.Block, text string) bool {
	if !block.HasFrame {
		return block.BlankCount < 2
	}
	return block.BlankCount == 0 && (!block.AfterFrame || runlog.CountIndent(text) > 0 || strings.HasPrefix(text, "Caused by: "))
}

func (s *mavenState) setClass(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	if groups[1] != "" {
		s.class = groups[1]
	}
	s.section = ""
	return true
}

func (s *mavenState) beginFailure(run *runlog.Run, groups []string) bool {
	run.Start()
	s.section = ""
	run.BeginFailure(ci.Test{TestID: parseTestID(groups[1], s.class), Duration: runlog.ParseDuration(groups[2])})
	return true
}

var (
	qualifiedMethod = submatch.New(`^((?:[a-z_]\w*\.)*[A-Z][\w$]*)\.([^.(\[ ].*)$`)
	methodOfClass   = submatch.New(`^(.+)\(((?:[a-z_]\w*\.)+[A-Z][\w$]*)\)$`)
)

// parseTestID reads "Class.method", "method(Class)" or "method". class is the class that is running, if known.
func parseTestID(text, class string) ci.TestID {
	id := ci.TestID{Class: class, Name: text}
	if text == class || text == "" {
		return ci.TestID{Class: class, Name: class} // the class's own set-up
	}
	if name, ok := strings.CutPrefix(text, class+"."); ok {
		id.Name = name
	} else if groups := qualifiedMethod.Find(text); groups != nil {
		id = ci.TestID{Class: groups[1], Name: groups[2]}
	} else if groups := methodOfClass.Find(text); groups != nil {
		id = ci.TestID{Class: groups[2], Name: groups[1]}
	}
	id.Name = strings.TrimSuffix(id.Name, "("+id.Class+")")
	id.Name, _, _ = strings.Cut(id.Name, " on instance ") // TestNG's wrapper of a JUnit test
	return id
}

func (s *mavenState) beginSection(run *runlog.Run, groups []string) bool {
	run.EndBlock()
	s.section = groups[1]
	if groups[3] != "" {
		s.readEntry(run, groups[2:]) // Surefire 2.12 puts the first entry on the heading's line
	}
	return true
}

var (
	// summaryEntry matches "Sub>Base.method:12->helper:34 message" and "method(pkg.Class): message".
	summaryEntry = submatch.New(`^(?:([\w$]+)(?:>[\w$]+)?\.([^\s:]+?)(?::\d+\S*)?(?: » | |$)|(\S.*?\([\w$]+(?:\.[\w$]+)+\))(?:: |$))(.*)`)
	// rerunHeading is the name above a test's "Run 1:" lines.
	rerunHeading = submatch.New(`^[a-z_][\w$]*(?:\.[\w$]+){2,}(?:[(\[{].*)?$`)
)

func (s *mavenState) readEntry(run *runlog.Run, groups []string) bool {
	text, isIndented := groups[1], groups[0] != groups[1]
	var id ci.TestID
	message := ""
	if match := summaryEntry.Find(text); rerunHeading.Match(text) {
		id = parseTestID(text, "")
	} else if match == nil || !isIndented {
		return false
	} else if id, message = (ci.TestID{Class: match[1], Name: match[2]}), match[4]; match[3] != "" {
		id = parseTestID(match[3], "")
	}
	if strings.HasPrefix(s.section, "Flake") {
		run.MarkFlaky(id)
	} else if len(s.entries) < results.MaxFailures {
		s.entries = append(s.entries, ci.Test{TestID: id, FailureDetail: run.Report.NewLineFailure(run.Line.Number, message)})
	}
	return true
}

func (s *mavenState) finish(run *runlog.Run, groups []string) bool {
	run.SetVerdict(results.ParseInt(groups[1]) + results.ParseInt(groups[2]))
	// The summary omits packages and parameters, so tests are compared by method name.
	recorded := map[string]int{}
	for test := range run.Tests() {
		recorded[trimParameters(test.Name)]++
	}
	for _, entry := range s.entries {
		method := trimParameters(entry.Name)
		if recorded[method]--; recorded[method] < 0 && run.MissingCount() > 0 {
			run.RecordFailure(entry, entry.FailureDetail)
		}
	}
	run.Close()
	*s = mavenState{}
	return true
}

func trimParameters(name string) string {
	if index := strings.IndexAny(name, "([{"); index > 0 {
		return name[:index]
	}
	return name
}
