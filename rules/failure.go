package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
)

// Failure is a failure as rules see it.
type Failure struct {
	Job  string
	Test string // empty for a job's own failure
	Text string
	// Document is the parse of Text with the options that Test implies, or nil. It saves parsing again.
	Document *failuretext.Document
}

// Match is a rule that matched a failure.
type Match struct {
	Rule *Rule
	// Line is the index of the line of the failure's text that matched.
	Line int
}

// Miss is a rule whose pattern occurs in a failure that it did not match.
type Miss struct {
	Rule *Rule
	Why  string
}

// MatchFailure returns the rules that match a failure, and the near misses, in
// the order of the set.
func (s *Set) MatchFailure(f Failure) (matches []Match, misses []Miss) {
	return s.NewFailureMatcher(f).Match()
}

// FailureMatcher matches a set's rules against one failure. It is not safe for concurrent use.
type FailureMatcher struct {
	Failure
	candidates, noiseRules []*Rule
}

// NewFailureMatcher returns the matcher for a failure.
func (s *Set) NewFailureMatcher(f Failure) *FailureMatcher {
	m := &FailureMatcher{Failure: f, candidates: s.candidates(f.Text)}
	if f.Document != nil {
		m.Text = f.Document.Text(0)
	} else {
		m.Text = failuretext.Unframe(f.Text)
	}
	for _, rule := range m.candidates {
		if rule.EffectiveVerdict() == Noise && m.isInScope(rule) {
			// The noise rules change the parse.
			m.noiseRules, m.Document = append(m.noiseRules, rule), nil
		}
	}
	return m
}

// Match is MatchFailure for the matcher's failure.
func (m *FailureMatcher) Match() (matches []Match, misses []Miss) {
	for _, rule := range m.candidates {
		switch line, reason := m.match(rule); {
		case reason == "":
			matches = append(matches, Match{rule, line})
		case len(rule.Wording()) > 0:
			misses = append(misses, Miss{rule, reason})
		}
	}
	return matches, misses
}

// Symptoms returns the symptoms of the failure, leaving out the lines that the set's noise rules match.
func (m *FailureMatcher) Symptoms() []failuretext.Symptom { return m.parse().Symptoms() }

func (m *FailureMatcher) isInScope(rule *Rule) bool {
	return rule.AppliesToJob(m.Job) && rule.AppliesToTest(m.Test)
}

// parse parses the text when that is first needed, which for most tests' failures is never.
func (m *FailureMatcher) parse() *failuretext.Document {
	if m.Document == nil {
		m.Document = failuretext.ParseWithOptions(m.Text, failuretext.Options{Test: m.Test, IsStep: m.Test == "", IsNoise: func(line string) bool {
			return slices.ContainsFunc(m.noiseRules, func(rule *Rule) bool { return rule.Selects(newTextRecord(line)) })
		}})
	}
	return m.Document
}

// match returns the index of the line on which the rule matches, or else the reason why it does not.
func (m *FailureMatcher) match(rule *Rule) (line int, reason string) {
	if slices.Contains(m.noiseRules, rule) {
		if line, flag := m.parse().FindFlaggedLine(failuretext.Noise, func(l string) bool { return rule.Selects(newTextRecord(l)) }); flag != 0 {
			return line, ""
		}
		return 0, "a noise rule must match within one line, and none does"
	}
	record := newTextRecord(m.Text)
	if rule.testsCauseType() && m.Test == "" {
		var causeType failuretext.CauseType
		causeType, line = m.parse().CauseType()
		record.Type = string(causeType)
	}
	if reason := rule.Why(record); reason != "" {
		return 0, reason
	}
	if !m.isInScope(rule) {
		return 0, "it is for other jobs or tests"
	}
	excluded := rule.getExcludedFlags()
	record.Text = m.parse().Text(excluded)
	if record.Message = record.Text; len(record.Text) < len(m.Text) && !rule.Selects(record) {
		line, flag := m.parse().FindFlaggedLine(excluded, rule.matchesAnyPattern)
		if flag == 0 {
			// The pattern spans lines.
			line, flag = m.parse().FindFlaggedLine(excluded, func(string) bool { return true })
		}
		return 0, fmt.Sprintf("line %d of the failure %s", line+1, flag)
	}
	column := 0
	if offset := rule.Locate(record.Text); offset >= 0 {
		line, column = strings.Count(record.Text[:offset], "\n"), offset-strings.LastIndexByte(record.Text[:offset], '\n')-1
	}
	// A project's own rule may well be about such a line.
	if rule.Verdict == Flake && rule.Builtin && (m.parse().IsTopic(line, column) || rule.matchesOnlyQuotedInput(record.Text)) {
		return 0, fmt.Sprintf("line %d of the failure names the error without reporting it", line+1)
	}
	if rule.Verdict == Flake {
		reason = m.findUnexplainedCause(rule, line)
	}
	return line, reason
}

// matchesOnlyQuotedInput reports whether the rule's error is in text only as a message that a statement is about.
// A quoted command may still give the context for an error elsewhere.
func (r *Rule) matchesOnlyQuotedInput(text string) bool {
	rest, inputs := failuretext.SplitQuotedInputs(text)
	return slices.ContainsFunc(inputs, func(input string) bool { return r.Selects(newTextRecord(input)) }) && !r.Selects(newTextRecord(rest))
}

// findUnexplainedCause says which other cause a flake rule does not account for, if any.
func (m *FailureMatcher) findUnexplainedCause(rule *Rule, matchedLine int) string {
	const unexplained = "it does not explain what else went wrong, on line %d of the failure"
	for _, a := range m.parse().Assertions {
		if expected := a.FindExpected(); expected != "" && rule.Selects(newTextRecord(expected)) {
			return fmt.Sprintf("its wording is what the check on line %d of the failure expects", a.Line+1)
		}
		// A project's rule may be about the check itself. A built-in one is about an error, which the check must quote.
		if rule.Builtin && (a.IsWrongValue || a.Contains(matchedLine)) && !rule.matchesAnyPattern(a.FindObserved()) ||
			!rule.Builtin && a.IsWrongValue && !rule.matchesAnyPattern(a.Text) {
			return fmt.Sprintf(unexplained, a.Line+1)
		}
	}
	if line, found := m.parse().FindOtherCause(matchedLine, rule.matchesAnyPattern); found {
		return fmt.Sprintf(unexplained, line+1)
	}
	return ""
}

// namesTarget finds, in a pattern, the mention of a peer that is otherwise excluded.
var namesTarget = pattern.New(`localhost|127\\?\.|::1|0\\?\.0\\?\.0|\.svc|webhook`)

// getExcludedFlags returns the flags of the lines that the rule may not match.
func (r *Rule) getExcludedFlags() failuretext.Flag {
	switch {
	case r.Verdict == Regression:
		return failuretext.NonCauseFlags
	case r.Verdict != Flake:
		return failuretext.Noise | failuretext.Source | failuretext.Title
	case !r.Tests.IsZero():
		// Its author knows what these tests call and look at.
		return failuretext.AllFlags &^ (failuretext.TargetFlags | failuretext.Data)
	case slices.ContainsFunc(r.Wording(), func(p Pattern) bool { return namesTarget.Match(p.String()) }):
		return failuretext.AllFlags &^ failuretext.TargetFlags
	case !r.Builtin:
		// A project's own rule may well be about its private mirror or its protocol.
		return failuretext.AllFlags &^ (failuretext.PrivateHost | failuretext.OwnSubject)
	}
	return failuretext.AllFlags
}

// Wording returns the text and message patterns under match and any.
func (s *Selector) Wording() []Pattern {
	patterns := slices.Concat(s.Match.Text, s.Match.Message)
	for _, c := range s.Any {
		patterns = append(append(patterns, c.Text...), c.Message...)
	}
	return patterns
}

func (s *Selector) testsCauseType() bool {
	return len(s.Match.Type) > 0 || slices.ContainsFunc(s.Any, func(c Conditions) bool { return len(c.Type) > 0 })
}

// matchesAnyPattern reports whether any text or message pattern under match or any occurs in text.
func (s *Selector) matchesAnyPattern(text string) bool {
	return slices.ContainsFunc(s.Wording(), func(p Pattern) bool { return p.Match(text) })
}

func newTextRecord(text string) *ci.Record { return &ci.Record{Text: text, Message: text} }
