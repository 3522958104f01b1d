package rules

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Literals returns strings of which every raw log entry that the selector can
// match contains one. It is nil if there are none long enough to search for, and
// every entry must then be tried.
func (s *Selector) Literals() []pattern.Literal {
	if s.indexedLiterals != nil {
		return *s.indexedLiterals
	}
	best := s.Match.findLiterals()
	var alternatives []pattern.Literal
	for i := range s.Any {
		one := s.Any[i].findLiterals()
		if one == nil {
			alternatives = nil
			break
		}
		alternatives = append(alternatives, one...)
	}
	if alternatives != nil {
		best = pattern.Best([][]pattern.Literal{best, alternatives})
	}
	if pattern.Shortest(best) < pattern.MinLiteral {
		return nil
	}
	return best
}

func (c *Conditions) findLiterals() []pattern.Literal {
	var sets [][]pattern.Literal
	for _, p := range c.Text {
		for _, set := range p.Required() {
			if slices.ContainsFunc(set, func(l pattern.Literal) bool { return strings.Contains(l.Text, "\n") }) {
				set = keepLongestPieces(set, splitText)
			}
			sets = append(sets, set)
		}
	}
	for _, p := range c.Message {
		for _, set := range p.Required() {
			sets = append(sets, keepLongestPieces(set, splitMessage))
		}
	}
	return pattern.Best(sets)
}

// splitText splits at line breaks, which a raw entry may spell as CRLF.
func splitText(text string) []string { return strings.Split(text, "\n") }

// splitMessage splits at what a raw entry may spell otherwise than its parsed
// message: escaped characters, and the ": " that joins a message and its error.
func splitMessage(text string) []string {
	text = strings.Trim(strings.ReplaceAll(text, ": ", "\n"), ": ")
	return strings.FieldsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&'`, r) })
}

// keepLongestPieces cuts each literal down to its longest piece.
func keepLongestPieces(set []pattern.Literal, split func(string) []string) []pattern.Literal {
	pieces := make([]pattern.Literal, 0, len(set))
	for _, l := range set {
		longest := pattern.Literal{Fold: l.Fold}
		for _, piece := range split(l.Text) {
			if len(piece) > len(longest.Text) {
				longest.Text = piece
			}
		}
		if !slices.Contains(pieces, longest) {
			pieces = append(pieces, longest)
		}
	}
	return pieces
}

// Dependency is how much of a log entry a selector needs.
type Dependency int

// The dependencies, from the cheapest.
const (
	// OnLiterals selects every entry that contains one of Literals.
	OnLiterals Dependency = iota
	// OnPatternAtLiteral has one text pattern, whose matches start with one of Literals.
	OnPatternAtLiteral
	// OnPattern has one text pattern.
	OnPattern
	// OnRawText tests only Record.Text, so the entry need not be parsed.
	OnRawText
	OnFields
)

func (s *Selector) findDependency() Dependency {
	for conditions := range s.All() {
		if conditions.count() > len(conditions.Text) {
			return OnFields
		}
	}
	switch {
	case len(s.Match.Text) != 1 || len(s.Any)+len(s.Unless) > 0:
		return OnRawText
	case !isSameSet(s.Literals(), s.Match.Text[0].Starts()):
		return OnPattern
	case s.Match.Text[0].Whole():
		return OnLiterals
	}
	return OnPatternAtLiteral
}

func isSameSet(a, b []pattern.Literal) bool {
	return len(a) == len(b) && len(a) > 0 && !slices.ContainsFunc(b, func(l pattern.Literal) bool { return !slices.Contains(a, l) })
}
