package pattern

import (
	"math/bits"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// otherRune represents the characters outside ASCII that a pattern does not name.
const otherRune = '\U000F0000'

// asciiSet has a bit for each ASCII character.
type asciiSet [2]uint64

func (s *asciiSet) add(c rune)      { s[c/64] |= 1 << (c % 64) }
func (s *asciiSet) has(c rune) bool { return s[c/64]>>(c%64)&1 != 0 }

// alphabet gives the characters that a pattern treats alike one column of its
// automaton's table, so that the tables of hundreds of patterns fit in the
// processor's cache. The last two columns are for otherRune and the end of the text.
type alphabet struct {
	column [utf8.RuneSelf]uint8
	width  uint32
	// consumed holds, for each instruction, the ASCII characters that it consumes.
	consumed []asciiSet
	// selective holds the instructions that tell characters outside ASCII apart.
	selective []*syntax.Inst
}

func newAlphabet(prog *syntax.Prog) alphabet {
	a := alphabet{consumed: make([]asciiSet, len(prog.Inst))}
	groups := make([]asciiSet, len(classRunes))
	for c := range rune(utf8.RuneSelf) {
		groups[getClass(c)].add(c)
	}
	groups = groups[1:] // No character has the class of noCharacter.
	applied := map[asciiSet]bool{{}: true}
	for pc := range prog.Inst {
		inst := &prog.Inst[pc]
		set := getConsumedSet(inst)
		if a.consumed[pc] = set; !applied[set] {
			groups, applied[set] = splitGroups(groups, set), true
		}
		if slices.ContainsFunc(inst.Rune, func(r rune) bool { return utf8.RuneSelf <= r && r < unicode.MaxRune }) &&
			!slices.ContainsFunc(a.selective, func(other *syntax.Inst) bool { return other.Arg == inst.Arg && slices.Equal(other.Rune, inst.Rune) }) {
			a.selective = append(a.selective, inst)
		}
	}
	for index, group := range groups {
		for half, members := range group {
			for ; members != 0; members &= members - 1 {
				a.column[64*half+bits.TrailingZeros64(members)] = uint8(index)
			}
		}
	}
	a.width = uint32(len(groups)) + 2
	return a
}

func getConsumedSet(inst *syntax.Inst) (set asciiSet) {
	if len(inst.Rune) == 1 {
		first := inst.Rune[0]
		for c := first; ; {
			if c < utf8.RuneSelf {
				set.add(c)
			}
			if c = unicode.SimpleFold(c); c == first || syntax.Flags(inst.Arg)&syntax.FoldCase == 0 {
				return set
			}
		}
	}
	for i := 0; i < len(inst.Rune); i += 2 {
		for c := inst.Rune[i]; c <= min(inst.Rune[i+1], unicode.MaxASCII); c++ {
			set.add(c)
		}
	}
	return set
}

// splitGroups divides each group that is partly in set.
func splitGroups(groups []asciiSet, set asciiSet) []asciiSet {
	for index, group := range groups {
		if inside := (asciiSet{group[0] & set[0], group[1] & set[1]}); inside != group && inside != (asciiSet{}) {
			groups[index] = inside
			groups = append(groups, asciiSet{group[0] &^ set[0], group[1] &^ set[1]})
		}
	}
	return groups
}

// getColumn returns the column of a character. One outside ASCII that the pattern names has none.
func (a *alphabet) getColumn(r rune) (column uint32, found bool) {
	switch {
	case r == noCharacter:
		return a.width - 1, true
	case r < utf8.RuneSelf:
		return uint32(a.column[r]), true
	}
	return a.width - 2, !slices.ContainsFunc(a.selective, func(inst *syntax.Inst) bool { return inst.MatchRune(r) != inst.MatchRune(otherRune) })
}

// consumes reports whether inst, which has the index pc, consumes a character.
func (a *alphabet) consumes(pc uint32, inst *syntax.Inst, r rune) bool {
	if r >= utf8.RuneSelf {
		return inst.MatchRune(r)
	}
	return r != noCharacter && a.consumed[pc].has(r)
}
