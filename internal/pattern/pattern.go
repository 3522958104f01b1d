package pattern

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Pattern is an RE2 expression in which ^ and $ match at each line. It does no
// work until it is used, and most texts are rejected by their literals alone.
// It is safe for concurrent use.
//
// It differs from package regexp in one way: (?i) need not take the Kelvin sign
// for a k, or the long s for an s.
type Pattern struct {
	expr string

	parseOnce sync.Once
	err       error
	// required holds sets of literals, the longest first. Every match
	// contains a member of each set.
	required [][]Literal
	// whole is set when containing a member of the only set is a match.
	whole bool
	// Every match starts with one of starts, which may be empty strings. otherRequired
	// is the other required sets that are worth searching for, the smallest first.
	starts        []Literal
	otherRequired [][]Literal
	// firstBytes holds the bytes that one of starts may begin with.
	firstBytes byteSet
	// anchored is set if every match starts a line, and canSkip if findStart is faster than the automaton.
	anchored, canSkip bool
	// testsTextStart is set if the pattern tells the start of the text from that of a line.
	testsTextStart bool
	// searchCount is the number of literals that Match may search a text for.
	searchCount int32

	// cost is the work done without the automaton, in searches for one literal. It stops at automatonCost.
	cost atomic.Int32
	// overflowed is set once the automaton has reached its limit of states.
	overflowed    atomic.Bool
	automatonOnce sync.Once
	built         *automaton

	compileOnce sync.Once
	compiled    *regexp.Regexp
}

// New returns the pattern for expr. One that is not valid matches nothing.
func New(expr string) *Pattern { return &Pattern{expr: expr} }

// String returns the expression.
func (p *Pattern) String() string { return p.expr }

// Err says why the expression is not valid.
func (p *Pattern) Err() error {
	p.parseOnce.Do(p.parse)
	return p.err
}

const flags = syntax.Perl &^ syntax.OneLine

func (p *Pattern) parse() {
	tree, err := syntax.Parse(p.expr, flags)
	if err != nil {
		p.err = fmt.Errorf("pattern `%s`: %w", p.expr, err)
		return
	}
	info := analyze(tree)
	p.required, p.starts = info.getSets(), info.starts
	p.whole = info.exact && !info.loose && len(p.required) == 1
	slices.SortStableFunc(p.required, func(a, b []Literal) int { return Shortest(b) - Shortest(a) })
	for _, set := range p.required {
		// A shorter set is in nearly every text.
		if !slices.Equal(set, p.starts) && Shortest(set) >= 3 {
			p.otherRequired = append(p.otherRequired, minimize(set))
		}
	}
	slices.SortStableFunc(p.otherRequired, func(a, b []Literal) int { return len(a) - len(b) })
	for _, l := range p.starts {
		p.firstBytes.addFirstByte(l)
	}
	p.anchored, p.testsTextStart = isAnchored(tree), testsTextStart(tree)
	p.canSkip = p.anchored || Shortest(p.starts) > 0 && len(p.starts) <= maxSearchedLiterals
	if !p.anchored && Shortest(p.starts) > 0 {
		p.searchCount = int32(len(p.starts))
	}
	for _, set := range p.otherRequired {
		p.searchCount += int32(len(set))
	}
}

func testsTextStart(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpBeginText || slices.ContainsFunc(tree.Sub, testsTextStart)
}

// Required returns sets of literals. Every match contains a member of each set.
func (p *Pattern) Required() [][]Literal {
	p.parseOnce.Do(p.parse)
	return p.required
}

// Whole reports whether the pattern is nothing but its one set of literals.
func (p *Pattern) Whole() bool {
	p.parseOnce.Do(p.parse)
	return p.whole
}

// Costs are in units of one search of a line for a literal.
const (
	regexpCost, regexpCostPerByte = 128, 2
	// automatonCost is about that of building the states which a typical input reaches.
	automatonCost = 8192
	// The automaton reads a text about as fast as this many searches do.
	maxSearchedLiterals = 6
)

// Match reports whether text contains a match.
func (p *Pattern) Match(text string) bool {
	if p.Err() != nil {
		return false
	}
	if p.searchCount > maxSearchedLiterals && !p.overflowed.Load() && p.addCost(p.searchCount) {
		from := 0
		if p.canSkip {
			from = p.findStart(text, 0)
		} else if len(p.otherRequired) > 0 && len(p.otherRequired[0]) <= maxSearchedLiterals/2 && !containsAny(text, p.otherRequired[0]) {
			return false
		}
		return from >= 0 && p.MatchFrom(text, from)
	}
	from := p.findStart(text, 0)
	return from >= 0 && (p.whole || p.hasOtherRequired(text[from:]) && p.MatchFrom(text, from))
}

// addCost accounts for work without the automaton, and reports whether to use the automaton instead.
func (p *Pattern) addCost(cost int32) bool {
	return p.cost.Load() >= automatonCost || p.cost.Add(cost) >= automatonCost
}

// Starts returns literals of which every match begins with one. One of them may be empty.
func (p *Pattern) Starts() []Literal {
	p.parseOnce.Do(p.parse)
	return p.starts
}

// MatchNear is Match for a text in which a required literal is at an offset. It tries
// the text shortly before that first, because a log line may be kilobytes long.
func (p *Pattern) MatchNear(text string, offset int) bool {
	const usualDistance = 96
	if offset > usualDistance && p.Err() == nil && p.canSkip && !p.anchored && p.cost.Load() >= automatonCost {
		// A match found here is valid, even if an earlier one exists.
		if from := p.findStart(text, offset-usualDistance); from >= 0 && p.MatchFrom(text, from) {
			return true
		}
	}
	return p.Match(text)
}

// MatchFrom is Match for a valid pattern and a text in which none of Starts occurs before offset from.
func (p *Pattern) MatchFrom(text string, from int) bool {
	if !p.addCost(int32(min(regexpCost+regexpCostPerByte*len(text), automatonCost))) {
		return p.Regexp().MatchString(text)
	}
	// The automaton runs only around the start literals. Each search for the next
	// one may read the rest of the text, so their number is bounded.
	const maxSearchCount = 8
	for searchCount := 0; from >= 0; searchCount++ {
		result, end := p.getAutomaton().run(text, from, p.anchored || p.canSkip && searchCount < maxSearchCount)
		switch {
		case result == overflow:
			p.overflowed.Store(true)
			return p.Regexp().MatchString(text)
		case result == matched || end == len(text):
			return result == matched
		}
		from = p.findStart(text, end)
	}
	return false
}

func (p *Pattern) getAutomaton() *automaton {
	p.automatonOnce.Do(func() {
		// The expression has been parsed once, and compiling never fails.
		tree, _ := syntax.Parse(p.expr, flags)
		prog, _ := syntax.Compile(tree.Simplify())
		p.built = newAutomaton(prog)
	})
	return p.built
}

// Find returns the bounds of the first match in text, or nil.
func (p *Pattern) Find(text string) []int { return p.find(text, (*regexp.Regexp).FindStringIndex) }

// FindSubmatchIndex returns the bounds of the first match in text and of its groups, or nil.
func (p *Pattern) FindSubmatchIndex(text string) []int {
	return p.find(text, (*regexp.Regexp).FindStringSubmatchIndex)
}

func (p *Pattern) find(text string, search func(*regexp.Regexp, string) []int) []int {
	if !p.Match(text) {
		return nil
	}
	// Package regexp is slow, so it starts at the first line on which a match can.
	from := 0
	if !p.testsTextStart {
		from = strings.LastIndexByte(text[:p.findStart(text, 0)], '\n') + 1
	}
	bounds := search(p.Regexp(), text[from:])
	for i := range bounds {
		if bounds[i] >= 0 {
			bounds[i] += from
		}
	}
	return bounds
}

// FindSubmatch returns the first match in text and its groups, or nil. It rejects
// a text many times faster than package regexp does.
func (p *Pattern) FindSubmatch(text string) []string {
	if !p.Match(text) {
		return nil
	}
	return p.Regexp().FindStringSubmatch(text)
}

// Regexp returns the compiled expression of a valid pattern.
func (p *Pattern) Regexp() *regexp.Regexp {
	p.compileOnce.Do(func() { p.compiled = regexp.MustCompile("(?m)" + p.expr) })
	return p.compiled
}

// findStart returns the first offset from offset from on at which a match can start, or -1.
func (p *Pattern) findStart(text string, from int) int {
	if p.Err() != nil {
		return -1
	}
	if p.anchored {
		return p.findLineStart(text, from)
	}
	start, limit := -1, len(text)
	for _, l := range p.starts {
		if index := l.index(text[from:min(limit+len(l.Text), len(text))]); index >= 0 {
			start, limit = from+index, from+index
		}
	}
	return start
}

// findLineStart is findStart for an anchored pattern.
func (p *Pattern) findLineStart(text string, from int) int {
	for {
		if from > 0 {
			index := strings.IndexByte(text[from-1:], '\n')
			if index < 0 {
				return -1
			}
			from += index
		}
		if rest := text[from:]; rest == "" || p.firstBytes.has(rest[0]) {
			for _, l := range p.starts {
				if l.isPrefixOf(rest) {
					return from
				}
			}
		}
		if from++; from > len(text) {
			return -1
		}
	}
}

func (p *Pattern) hasOtherRequired(text string) bool {
	for _, set := range p.otherRequired {
		if !containsAny(text, set) {
			return false
		}
	}
	return true
}
