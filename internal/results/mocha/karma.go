package mocha

import (
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// KarmaFormat describes the summary of karma-mocha-reporter, for Mocha tests that run in a browser.
func KarmaFormat() results.Format { return karmaGrammar.Format() }

type karmaState struct {
	isInFailures bool
	suites       suitePath
	// testIndent is the indentation of the open failure's title, which its message shares.
	testIndent int
	// browserLine is the line below that title.
	browserLine int
}

func isInFailures(s *karmaState) bool { return s.isInFailures }

var karmaGrammar = runlog.Grammar[karmaState]{
	Runner:       "karma",
	Markers:      []string{"FAILED TESTS:"},
	HasNamesakes: true,
	Continues: func(s *karmaState, block *runlog.Block, text string) bool {
		return block.BlankCount == 0 || runlog.CountIndent(text) > s.testIndent
	},
	Observe: func(s *karmaState, text string) {
		if s.isInFailures = text == "" || text[0] == ' '; s.isInFailures {
			s.suites.track(text)
		}
	},
	IsObserving: isInFailures,
	Rules: []runlog.Rule[karmaState]{
		runlog.On(" failed", `^[✖×] (\d+) tests? failed$`, func(_ *karmaState, run *runlog.Run, groups []string) bool {
			run.Close()
			run.SetVerdict(results.ParseInt(groups[1]))
			return true
		}),
		runlog.On("FAILED TESTS:", `^FAILED TESTS:$`, func(s *karmaState, run *runlog.Run, _ []string) bool {
			s.isInFailures = run.HasVerdict()
			return s.isInFailures
		}),
		runlog.On("", `^( +)[✖×] (.+)`, func(s *karmaState, run *runlog.Run, groups []string) bool {
			s.testIndent = len(groups[1])
			run.BeginFailure(ci.Test{Name: s.suites.joinTitle(s.testIndent, groups[2])})
			s.browserLine = run.Line.Number + 1
			return true
		}).If(isInFailures),
		// The browser's name is indented further than the message below it.
		runlog.On(" (", `^ +\w[\w .]* [\d.]+ \(.*\)$`, func(s *karmaState, run *runlog.Run, _ []string) bool { return run.Line.Number == s.browserLine }),
	},
}
