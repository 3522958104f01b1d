package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	// maxSet bounds the literals that alternatives multiply into.
	maxSet = 48
	// maxClass is the largest character class that is spelled out: [0-4], not [0-9].
	maxClass = 5
)

// literalInfo is what is known of the strings that an expression matches.
type literalInfo struct {
	// Every match starts with a member of starts and ends with one of ends.
	// With exact, both list the matches themselves.
	starts, ends []Literal
	exact        bool
	// loose is set when an exact list also holds strings that may not match.
	loose bool
	// inner holds further sets, of each of which every match contains a member.
	inner [][]Literal
}

func newExact(set ...Literal) literalInfo { return literalInfo{starts: set, ends: set, exact: true} }

var unknown = literalInfo{starts: []Literal{{}}, ends: []Literal{{}}}

// getSets returns every set of which each match contains a member.
func (l literalInfo) getSets() [][]Literal {
	sets := append(slices.Clip(l.inner), l.starts)
	if !slices.Equal(l.starts, l.ends) {
		sets = append(sets, l.ends)
	}
	return slices.DeleteFunc(sets, func(set []Literal) bool { return Shortest(set) == 0 })
}

func analyze(re *syntax.Regexp) literalInfo {
	switch re.Op {
	case syntax.OpLiteral:
		return analyzeRunes(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return analyzeClass(re.Rune)
	case syntax.OpEmptyMatch:
		return newExact(Literal{})
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		assertion := newExact(Literal{})
		assertion.loose = true
		return assertion
	case syntax.OpCapture:
		return analyze(re.Sub[0])
	case syntax.OpQuest:
		return alternate(analyze(re.Sub[0]), newExact(Literal{}))
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpRepeat && re.Min == 0 {
			return unknown
		}
		repeated := analyze(re.Sub[0])
		repeated.exact = false
		return repeated
	case syntax.OpConcat:
		all := analyze(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			all = concatenate(all, analyze(sub))
		}
		return all
	case syntax.OpAlternate:
		branches := make([]literalInfo, len(re.Sub))
		for i, sub := range re.Sub {
			branches[i] = analyze(sub)
		}
		return alternate(branches...)
	}
	return unknown
}

func analyzeRunes(runes []rune, fold bool) literalInfo {
	// The replacement character also matches invalid bytes, and only ASCII folds bytewise.
	unsupported := slices.IndexFunc(runes, func(r rune) bool {
		return r == utf8.RuneError || !utf8.ValidRune(r) || fold && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
	})
	switch {
	case unsupported >= 0:
		return concatenate(concatenate(analyzeRunes(runes[:unsupported], fold), unknown), analyzeRunes(runes[unsupported+1:], fold))
	case fold:
		return newExact(Literal{Text: LowerASCII(string(runes)), Fold: true})
	}
	return newExact(Literal{Text: string(runes)})
}

func analyzeClass(ranges []rune) literalInfo {
	var set []Literal
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i+1] >= utf8.RuneSelf || len(set)+int(ranges[i+1]-ranges[i]) >= maxClass {
			return unknown
		}
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			set = append(set, Literal{Text: string(r)})
		}
	}
	if set == nil {
		return unknown
	}
	return newExact(set...)
}

// concatenate joins two expressions that follow each other.
func concatenate(a, b literalInfo) literalInfo {
	out := literalInfo{starts: a.starts, ends: b.ends, inner: slices.Concat(a.inner, b.inner)}
	if len(a.ends)*len(b.starts) > maxSet {
		out.inner = append(out.inner, a.ends, b.starts)
		return out
	}
	product, mixed := crossProduct(a.ends, b.starts)
	out.exact, out.loose = a.exact && b.exact, a.loose || b.loose || mixed
	if a.exact {
		out.starts = product
	}
	if b.exact {
		out.ends = product
	}
	if !a.exact && !b.exact && Shortest(product) > 0 {
		out.inner = append(out.inner, product)
	}
	return out
}

// crossProduct returns each left followed by each right, and whether a literal that
// is case-sensitive had to be folded to join one that is not.
func crossProduct(lefts, rights []Literal) (product []Literal, mixed bool) {
	if slices.Equal(lefts, unknown.ends) {
		return rights, false
	}
	if slices.Equal(rights, unknown.starts) {
		return lefts, false
	}
	product = make([]Literal, 0, len(lefts)*len(rights))
	for _, left := range lefts {
		for _, right := range rights {
			both := Literal{Text: left.Text + right.Text, Fold: left.Fold || right.Fold}
			if left.Fold != right.Fold {
				both.Text = LowerASCII(both.Text)
				mixed = mixed || left.Text != "" && right.Text != ""
			}
			product = append(product, both)
		}
	}
	return product, mixed
}

// alternate joins alternatives.
func alternate(branches ...literalInfo) literalInfo {
	out := literalInfo{exact: true}
	for _, b := range branches {
		out.starts, out.exact, out.loose = union(out.starts, b.starts), out.exact && b.exact, out.loose || b.loose
	}
	if out.ends = out.starts; out.exact {
		return out
	}
	out.ends = nil
	var bestOfEach []Literal
	for _, b := range branches {
		best := Best(b.getSets())
		if best == nil {
			best = unknown.starts
		}
		out.ends, bestOfEach = union(out.ends, b.ends), union(bestOfEach, best)
	}
	out.inner = [][]Literal{bestOfEach}
	return out
}

// union adds to a the literals of b that it lacks.
func union(a, b []Literal) []Literal {
	for _, l := range b {
		if !slices.Contains(a, l) {
			a = append(a, l)
		}
	}
	return a
}

// isAnchored reports whether every match of re starts at the start of a line.
func isAnchored(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginLine, syntax.OpBeginText:
		return true
	case syntax.OpConcat, syntax.OpCapture:
		return isAnchored(re.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub) })
	}
	return false
}
