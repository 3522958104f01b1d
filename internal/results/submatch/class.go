package submatch

import (
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// endOfText is the member of a byteSet that stands for the offset after the last byte.
const endOfText = 256

// byteSet has a bit for each byte, and one for endOfText.
type byteSet [endOfText/64 + 1]uint64

// addRange adds low, high and the members between them.
func (s *byteSet) addRange(low, high int) {
	for member := low; member <= high; member++ {
		s[member/64] |= 1 << (member % 64)
	}
}

func (s byteSet) union(other byteSet) byteSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// accepts reports whether the set holds what text has at offset at.
func (s *byteSet) accepts(text string, at int) bool {
	if at >= len(text) {
		return s[endOfText/64] != 0
	}
	return s[text[at]/64]>>(text[at]%64)&1 != 0
}

// class is a set of characters.
type class struct {
	// hasASCII is false for every other byte.
	hasASCII    [256]bool
	instruction syntax.Inst
	// isDot is set if every character but the line feed is a member.
	isDot bool
	// first holds every byte that can start a member.
	first byteSet
}

// newClass returns nil unless tree matches exactly one character.
func newClass(tree *syntax.Regexp) *class {
	instruction := syntax.Inst{Op: syntax.InstRune, Rune: tree.Rune}
	switch {
	case tree.Op == syntax.OpAnyChar:
		instruction.Rune = []rune{0, unicode.MaxRune}
	case tree.Op == syntax.OpAnyCharNotNL:
		instruction.Rune = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case tree.Op == syntax.OpLiteral && len(tree.Rune) == 1:
		instruction.Arg = uint32(tree.Flags & syntax.FoldCase)
	case tree.Op != syntax.OpCharClass && tree.Op != syntax.OpNoMatch:
		return nil
	}
	c := &class{instruction: instruction, isDot: tree.Op == syntax.OpAnyCharNotNL}
	for character := range utf8.RuneSelf {
		if c.hasASCII[character] = instruction.MatchRune(rune(character)); c.hasASCII[character] {
			c.first.addRange(character, character)
		}
	}
	c.first.addRange(utf8.RuneSelf, endOfText-1)
	return c
}

// measureCharacter returns the size of the character at offset at, or 0 unless it is a member.
func (c *class) measureCharacter(text string, at int) int {
	if at < len(text) && c.hasASCII[text[at]] {
		return 1
	}
	return c.measureNonASCII(text[at:])
}

func (c *class) measureNonASCII(text string) int {
	if character, size := utf8.DecodeRuneInString(text); character >= utf8.RuneSelf && c.instruction.MatchRune(character) {
		return size
	}
	return 0
}

// findRunEnd returns the offset of the first character from offset at on that is not a member.
func (c *class) findRunEnd(text string, at int) int {
	if c.isDot {
		run, _, _ := strings.Cut(text[at:], "\n")
		return at + len(run)
	}
	for {
		for at < len(text) && c.hasASCII[text[at]] {
			at++
		}
		size := c.measureNonASCII(text[at:])
		if size == 0 {
			return at
		}
		at += size
	}
}
