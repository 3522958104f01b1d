// Package submatch finds the groups of a regular expression in one line, with the
// results of package regexp and several times faster. It backtracks over whole
// literals and runs of characters, for a number of steps that is linear in the
// line's length, and leaves a line that needs more steps to package regexp.
package submatch

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	// A step visits one node or reads one byte. A line that is not crafted needs a few for each byte.
	baseSteps, stepsPerByte = 64, 16
	// maxSteps also bounds the depth of recursion.
	maxSteps = 1 << 14
	// maxGroupCount includes the whole match.
	maxGroupCount = 8
)

// Expression is a regular expression that is compiled on first use. It is safe for concurrent use.
type Expression struct {
	getProgram func() program
	getRegexp  func() *regexp.Regexp
}

// New returns the expression for source, which must be valid.
func New(source string) *Expression {
	return &Expression{getProgram: sync.OnceValue(func() program { return compile(source) }), getRegexp: pattern.Lazy(source)}
}

// Find returns the first match in text and its groups, or nil, as Regexp.FindStringSubmatch does.
func (e *Expression) Find(text string) []string { return e.Append(nil, text) }

// Match reports whether text contains a match.
func (e *Expression) Match(text string) bool {
	var groups [maxGroupCount]string
	return len(e.Append(groups[:0], text)) > 0
}

// Append appends the result of Find to groups.
func (e *Expression) Append(groups []string, text string) []string {
	p := e.getProgram()
	if p.start != nil {
		m := matcher{text: text, stepsLeft: min(baseSteps+stepsPerByte*len(text), maxSteps)}
		if m.tryNode(p.start, 0) {
			return m.appendGroups(groups, p.groupCount)
		}
		if m.stepsLeft >= 0 {
			return groups
		}
	}
	return append(groups, e.getRegexp().FindStringSubmatch(text)...)
}

// matcher is the state of one search. Once stepsLeft is negative, every attempt fails.
type matcher struct {
	text      string
	stepsLeft int
	// bounds holds the start and the end of each group.
	bounds [2 * maxGroupCount]int
}

func (m *matcher) appendGroups(groups []string, count int) []string {
	if groups == nil {
		groups = make([]string, 0, count)
	}
	for i := range count {
		groups = append(groups, m.text[m.bounds[2*i]:m.bounds[2*i+1]])
	}
	return groups
}

// tryNode is matchFrom, after a test of one byte that rejects most attempts.
func (m *matcher) tryNode(n *node, at int) bool {
	return n.first.accepts(m.text, at) && m.matchFrom(n, at)
}

// matchFrom reports whether n and its successors match at offset at. If not, it leaves bounds unchanged.
func (m *matcher) matchFrom(n *node, at int) bool {
	for m.stepsLeft--; m.stepsLeft >= 0; m.stepsLeft-- {
		switch n.op {
		case opMatch:
			return true
		case opLiteral:
			if !strings.HasPrefix(m.text[at:], n.literal) {
				return false
			}
			at += len(n.literal)
		case opCharacter:
			size := n.class.measureCharacter(m.text, at)
			if size == 0 {
				return false
			}
			at += size
		case opGreedyRun:
			return m.matchGreedyRun(n, at)
		case opLazyRun:
			return m.matchLazyRun(n, at)
		case opBranch:
			if m.tryNode(n.preferred, at) {
				return true
			}
		case opBound:
			previous := m.bounds[n.boundIndex]
			if m.bounds[n.boundIndex] = at; m.matchFrom(n.next, at) {
				return true
			}
			m.bounds[n.boundIndex] = previous
			return false
		case opAssertion:
			if n.assertion&m.getContext(at) == 0 {
				return false
			}
		}
		n = n.next
	}
	return false
}

func (m *matcher) matchGreedyRun(n *node, start int) bool {
	end := n.class.findRunEnd(m.text, start)
	for m.stepsLeft -= end - start; m.stepsLeft >= 0; {
		for end > start && m.text[end-1] < utf8.RuneSelf && !n.next.first.accepts(m.text, end) {
			end--
		}
		if m.tryNode(n.next, end) {
			return true
		}
		if end == start {
			break
		}
		_, size := utf8.DecodeLastRuneInString(m.text[start:end])
		end -= size
	}
	return false
}

func (m *matcher) matchLazyRun(n *node, at int) bool {
	for !n.next.first.accepts(m.text, at) || !m.matchFrom(n.next, at) {
		size := n.class.measureCharacter(m.text, at)
		if m.stepsLeft--; size == 0 || m.stepsLeft < 0 {
			return false
		}
		at += size
	}
	return true
}

// getContext returns the assertions that hold at an offset. They all test for ASCII, so bytes can stand for characters.
func (m *matcher) getContext(at int) syntax.EmptyOp {
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(m.text[at-1])
	}
	if at < len(m.text) {
		after = rune(m.text[at])
	}
	return syntax.EmptyOpContext(before, after)
}
