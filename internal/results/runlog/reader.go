// Package runlog is the state machine that the console readers of most test
// runners share. A reader is a table of rules for the runner's header and
// summary lines, and a predicate for where a failure's text ends.
package runlog

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

// Rule handles one kind of line. S is the reader's own state.
type Rule[S any] struct {
	literal    string
	expression string
	parse      Parser
	// copiesGroups is set if handle needs copies of the groups.
	copiesGroups bool
	handle       func(state *S, run *Run, groups []string) (accepted bool)
	condition    func(state *S) bool
}

// Parser appends the fields of a line to groups. It appends none if the line is not its rule's.
type Parser func(groups []string, text string) []string

// On returns a rule for the lines that contain literal and match expression. handle receives
// copies of the submatches, which it may keep. If it declines a line, later rules are tried.
// The search for literal is fastest if its first byte is rare.
func On[S any](literal, expression string, handle func(state *S, run *Run, groups []string) (accepted bool)) Rule[S] {
	return Rule[S]{literal: literal, expression: expression, parse: submatch.New(expression).Append, copiesGroups: true, handle: handle}
}

// OnParsed is On with a parser in place of the submatches, for a line that is printed for every
// passed test. expression only has to match each line that parse accepts. The rule is WithoutCopies.
func OnParsed[S any](literal, expression string, parse Parser, handle func(state *S, run *Run, groups []string) (accepted bool)) Rule[S] {
	return Rule[S]{literal: literal, expression: expression, parse: parse, handle: handle}
}

// WithoutCopies returns the rule with a handler that receives substrings of the line, in a slice that
// is reused. Each keeps a large block in memory, so the handler may hold only a fixed number of
// them, and give them to the report only through Record.
func (r Rule[S]) WithoutCopies() Rule[S] {
	r.copiesGroups = false
	return r
}

// If returns the rule restricted to the states in which condition holds.
func (r Rule[S]) If(condition func(state *S) bool) Rule[S] {
	r.condition = condition
	return r
}

// Grammar describes one runner's console output.
type Grammar[S any] struct {
	// Runner names the suites, and the failures outside any test.
	Runner  string
	Markers []string
	// Rules, of which there are at most 31, are tried in order.
	Rules []Rule[S]
	// Continues reports whether a non-blank line that no rule accepted belongs to the open block.
	Continues func(state *S, block *Block, text string) bool
	// TrimPrefix, if set, removes the runner's own prefix from a line.
	TrimPrefix func(text string) string
	// Prefix, if set, starts every line that TrimPrefix changes, after any indentation.
	Prefix string
	// Observe receives each line that neither a rule nor a block took, in the states in which IsObserving holds. Both or neither are set.
	Observe     func(state *S, text string)
	IsObserving func(state *S) bool
	// Finalize, if set, records what is pending in the state before a run is closed.
	Finalize func(state *S, run *Run)
	// HasNamesakes is set if a repeated name is another test, and no other attempt.
	HasNamesakes bool
	// HasJUnitClasses is set if the classes are those of the runner's JUnit report.
	HasJUnitClasses bool
	// QuotesRunners is set if blocks hold another runner's output, which its reader must not see.
	// Otherwise other readers see a block's lines too, so a block that ends late hides no failure.
	QuotesRunners bool

	dispatchOnce sync.Once
	dispatch     *results.LineKinds
}

// Format returns the format that reads the grammar's output.
func (g *Grammar[S]) Format() results.Format {
	return results.Format{Markers: g.Markers, NewConsoleReader: g.newReader}
}

type reader[S any] struct {
	grammar *Grammar[S]
	state   S
	run     Run
	filter  results.LineFilter
	// groups is the memory in which a rule parses a line.
	groups [8]string
}

func (g *Grammar[S]) newReader(report *results.Report) results.ConsoleReader {
	g.dispatchOnce.Do(func() {
		g.dispatch = &results.LineKinds{}
		for i := range g.Rules {
			addRule(g.dispatch, i, g.Rules[i].expression)
		}
		if g.Prefix != "" {
			g.dispatch.AddPrefix(prefixedLine, g.Prefix)
		}
	})
	r := &reader[S]{grammar: g}
	r.run = Run{Report: report, runner: g.Runner, hasNamesakes: g.HasNamesakes, hasJUnitClasses: g.HasJUnitClasses}
	if g.Finalize != nil {
		r.run.finalize = func() { g.Finalize(&r.state, &r.run) }
	}
	r.updateFilter()
	return r
}

func (r *reader[S]) Filter() *results.LineFilter { return &r.filter }

func (r *reader[S]) updateFilter() {
	kinds := r.grammar.dispatch
	if r.run.IsInBlock() || r.isObserving() || r.grammar.TrimPrefix != nil && r.grammar.Prefix == "" {
		kinds = nil
	}
	if kinds != r.filter.Kinds {
		r.filter.Kinds = kinds
	}
}

func (r *reader[S]) isObserving() bool {
	return r.grammar.IsObserving != nil && r.grammar.IsObserving(&r.state)
}

func (r *reader[S]) ReadLine(line results.Line) bool {
	grammar, run, text := r.grammar, &r.run, line.Text
	if grammar.TrimPrefix != nil {
		text = grammar.TrimPrefix(text)
	}
	for candidates := grammar.dispatch.LookUp(text) &^ prefixedLine; candidates != 0; candidates &= candidates - 1 {
		rule := &grammar.Rules[bits.TrailingZeros32(candidates)]
		if rule.condition != nil && !rule.condition(&r.state) || rule.literal != "" && !containsLiteral(text, rule.literal) {
			continue
		}
		groups := rule.parse(r.groups[:0], text)
		if len(groups) == 0 {
			continue
		}
		run.Line, run.isShared = results.Line{Text: text, Number: line.Number, Timestamp: line.Timestamp}, false
		accepted := rule.handle(&r.state, run, rule.cleanGroups(groups))
		if r.updateFilter(); accepted {
			run.lastLine = line.Number
			return !run.isShared
		}
	}
	if !run.IsInBlock() && grammar.Observe == nil {
		return false
	}
	run.Line = results.Line{Text: text, Number: line.Number, Timestamp: line.Timestamp}
	return r.readOtherLine(text)
}

// readOtherLine reads a line that no rule accepted.
func (r *reader[S]) readOtherLine(text string) (consumed bool) {
	grammar, run := r.grammar, &r.run
	if run.IsInBlock() && (text == "" || grammar.Continues(&r.state, &run.block, text)) {
		run.Append(text)
		return grammar.QuotesRunners
	}
	if run.EndBlock(); r.isObserving() {
		grammar.Observe(&r.state, text)
	}
	r.updateFilter()
	return false
}

// containsLiteral is strings.Contains, which is slow to reject a short text that lacks the literal's first byte.
func containsLiteral(text, literal string) bool {
	start := strings.IndexByte(text, literal[0])
	return start >= 0 && strings.Contains(text[start:], literal)
}

// cleanGroups returns the groups as handle receives them.
func (r *Rule[S]) cleanGroups(groups []string) []string {
	if r.copiesGroups {
		groups = slices.Clone(groups)
	}
	for i, group := range groups {
		if r.copiesGroups || !results.IsCleanName(group) {
			groups[i] = results.CleanName(group)
		}
	}
	return groups
}

func (r *reader[S]) Flush(time.Time) {
	r.run.Close()
	r.state = *new(S)
	r.updateFilter()
}

// CutSeparator is strings.Cut for a separator, such as " > ", whose second byte is rare. It searches for that first.
func CutSeparator(text, separator string) (before, after string, found bool) {
	start := strings.IndexByte(text, separator[1]) - 1
	switch {
	case start < -1:
		return text, "", false
	case start >= 0 && strings.HasPrefix(text[start:], separator):
		return text[:start], text[start+len(separator):], true
	}
	return strings.Cut(text, separator)
}

// CountIndent returns the number of spaces and tabs that text starts with.
func CountIndent(text string) int {
	count := 0
	for count < len(text) && (text[count] == ' ' || text[count] == '\t') {
		count++
	}
	return count
}

// ParseDuration reads a duration as runners print it, such as "1.5s", "12 ms"
// or "1 m 3 s". It returns 0 for other text.
func ParseDuration(text string) time.Duration {
	if text == "" {
		return 0
	}
	text = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, "<"), " ", ""), ",", ".")
	duration, _ := time.ParseDuration(strings.TrimSuffix(text, "ec"))
	return results.ConvertSeconds(duration.Seconds())
}
