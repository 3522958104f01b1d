package pattern

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Literal is a fixed string. With Fold, Text is in lower case and ASCII letters
// of either case match it.
type Literal struct {
	Text string
	Fold bool
}

// In reports whether text contains the literal.
func (l Literal) In(text string) bool { return l.index(text) >= 0 }

func containsAny(text string, set []Literal) bool {
	return slices.ContainsFunc(set, func(l Literal) bool { return l.In(text) })
}

// minimize returns a set without the literals that contain another. The same texts contain a member of both.
func minimize(set []Literal) []Literal {
	var kept []Literal
	for _, l := range slices.SortedStableFunc(slices.Values(set), func(a, b Literal) int { return len(a.Text) - len(b.Text) }) {
		if !slices.ContainsFunc(kept, func(shorter Literal) bool { return (shorter.Fold || !l.Fold) && shorter.In(l.Text) }) {
			kept = append(kept, l)
		}
	}
	return kept
}

// byteSet holds bytes without their case bit, and without the high bit that few texts have.
type byteSet uint64

func getByteBit(c byte) byteSet { return 1 << (c>>1&caseBit | c%caseBit) }

func (s byteSet) has(c byte) bool { return s&getByteBit(c) != 0 }

func (s *byteSet) addFirstByte(l Literal) {
	if l.Text == "" {
		*s = math.MaxUint64
	} else {
		*s |= getByteBit(l.Text[0])
	}
}

func (l Literal) isPrefixOf(text string) bool {
	return len(text) >= len(l.Text) && (l.Text == "" || (text[0]^l.Text[0])&^caseBit == 0) &&
		(text[:len(l.Text)] == l.Text || l.Fold && equalFold(text, l.Text))
}

func (l Literal) index(text string) int {
	if l.Text == "" {
		return 0
	}
	last := len(l.Text) - 1
	for offset := 0; offset+last < len(text); offset++ {
		offset += findCandidate(text[offset:], text[offset+last:], l.Text[0], l.Text[last])
		if offset+last < len(text) && (text[offset:offset+len(l.Text)] == l.Text || l.Fold && equalFold(text[offset:], l.Text)) {
			return offset
		}
	}
	return -1
}

// findCandidate returns the first offset at which heads has first and tails has last, in
// either case, or else the length of tails, which is no longer than heads. It
// tests eight offsets at a time; strings.Index would stop at every first byte.
func findCandidate(heads, tails string, first, last byte) int {
	const ones = 0x0101010101010101
	offset, firsts, lasts := 0, ones*uint64(first), ones*uint64(last)
	for heads = heads[:len(tails)]; offset < len(tails)-7; offset += 8 {
		differs := (loadUint64(heads[offset:offset+8]) ^ firsts | (loadUint64(tails[offset:offset+8]) ^ lasts)) &^ (ones * caseBit)
		if zeros := (differs - ones) &^ differs & (ones << 7); zeros != 0 {
			return offset + bits.TrailingZeros64(zeros)/8
		}
	}
	for offset < len(tails) && (heads[offset]^first|(tails[offset]^last))&^caseBit != 0 {
		offset++
	}
	return offset
}

func loadUint64(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text)) }

// caseBit is the bit in which an ASCII letter's two cases differ.
const caseBit = 0x20

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | caseBit
	}
	return c
}

// LowerASCII returns text with its ASCII letters in lower case. Unlike strings.ToLower
// it keeps every offset, and it converts eight bytes at a time.
func LowerASCII(text string) string {
	const ones = 0x0101010101010101
	var lowered strings.Builder
	lowered.Grow(len(text))
	var buffer [64]byte
	for len(text) > 0 {
		length := copy(buffer[:], text)
		for offset := 0; offset < length; offset += 8 {
			word := binary.LittleEndian.Uint64(buffer[offset:])
			low := word & (ones * 0x7F)
			// The high bit of a byte is set in the first sum from 'A' on, and in the second past 'Z'.
			isUpper := (low + ones*(0x80-'A')) &^ (low + ones*(0x7F-'Z')) &^ word & (ones * 0x80)
			binary.LittleEndian.PutUint64(buffer[offset:], word|isUpper>>2)
		}
		lowered.Write(buffer[:length])
		text = text[length:]
	}
	return lowered.String()
}

func equalFold[T string | []byte](text T, lowered string) bool {
	for i := range len(lowered) {
		if lower(text[i]) != lowered[i] {
			return false
		}
	}
	return true
}

// Shortest returns the length of the set's shortest literal, or 0 for no literals.
func Shortest(set []Literal) int {
	if len(set) == 0 {
		return 0
	}
	shortest := len(set[0].Text)
	for _, l := range set {
		shortest = min(shortest, len(l.Text))
	}
	return shortest
}

// commonWords are frequent in logs, so they add little selectivity.
var commonWords = []string{"error", "Error", "fail", "Fail", "not found", "timeout", "refused", "connection"}

// scoreSelectivity is higher for a set of literals that fewer lines will contain.
func scoreSelectivity(set []Literal) int {
	if shortest := Shortest(set); shortest < MinLiteral {
		return shortest
	}
	minRareLength := math.MaxInt
	for _, l := range set {
		rareLength := len(l.Text)
		for _, word := range commonWords {
			if strings.Contains(l.Text, word) {
				rareLength -= len(word) - 1
			}
		}
		minRareLength = min(minRareLength, rareLength)
	}
	// A smaller set wins between equals.
	return (MinLiteral+minRareLength)*maxSet - min(len(set), maxSet-1)
}

// Best returns the set that the fewest lines are likely to contain, or nil if there is none.
func Best(sets [][]Literal) []Literal {
	if len(sets) == 1 && Shortest(sets[0]) > 0 {
		return sets[0]
	}
	var best []Literal
	highest := 0
	for _, set := range sets {
		if q := scoreSelectivity(set); q > highest {
			best, highest = set, q
		}
	}
	return best
}
