package pattern

import (
	"maps"
	"math/bits"
	"slices"
	"sync"
	"unsafe"
)

// Screen finds, in one pass over a text, where each of up to 64 patterns may match.
// A parser that tests each line against many patterns then skips nearly all of those tests.
// It is safe for concurrent use once its patterns have been added.
type Screen struct {
	patterns []*Pattern

	once   sync.Once
	filter *Filter
	// owners has, for each of the filter's literals, the patterns that require it.
	owners []Candidates
	short  shortLiterals
}

// Candidates is a set of the patterns of one Screen.
type Candidates uint64

// Screened is a pattern of a Screen.
type Screened struct {
	*Pattern
	member Candidates
}

// MatchIf is Match for a part of a text for which the screen gave these candidates.
func (p Screened) MatchIf(candidates Candidates, text string) bool {
	return candidates&p.member != 0 && p.Match(text)
}

// FindSubmatchIndexIf is to FindSubmatchIndex what MatchIf is to Match.
func (p Screened) FindSubmatchIndexIf(candidates Candidates, text string) []int {
	if candidates&p.member == 0 {
		return nil
	}
	return p.FindSubmatchIndex(text)
}

// Add returns the pattern for expr, every match of which must contain a literal.
// The screen ignores the case of ASCII letters, so a pattern may be for the text in lower case.
func (s *Screen) Add(expr string) Screened {
	s.patterns = append(s.patterns, New(expr))
	return Screened{s.patterns[len(s.patterns)-1], 1 << (len(s.patterns) - 1)}
}

func (s *Screen) build() {
	owners := map[string]Candidates{}
	for index, p := range s.patterns {
		set := Best(p.Required())
		if set == nil || index >= 64 {
			panic("pattern: cannot screen `" + p.expr + "`") // The expressions are constants, as with regexp.MustCompile.
		}
		folded := make([]Literal, len(set))
		for i, l := range set {
			folded[i] = Literal{Text: LowerASCII(l.Text), Fold: true}
		}
		for _, l := range minimize(folded) {
			owners[l.Text] |= 1 << index
		}
	}
	var long []Literal
	for _, text := range slices.Sorted(maps.Keys(owners)) {
		if len(text) < MinLiteral {
			s.short.add(text, owners[text])
		} else {
			long, s.owners = append(long, Literal{Text: text, Fold: true}), append(s.owners, owners[text])
		}
	}
	s.filter = NewFilter(long)
}

// Scan calls visit with an offset within each occurrence of a literal in text, and the patterns
// that require it. The offsets are in order for the long literals, and then for the short ones.
func (s *Screen) Scan(text string, visit func(offset int, candidates Candidates)) {
	s.once.Do(s.build)
	var buffer [32]Hit
	for _, hit := range s.filter.Scan(unsafe.Slice(unsafe.StringData(text), len(text)), buffer[:0]) {
		visit(hit.At, s.owners[hit.Literal])
	}
	s.short.scan(text, visit)
}

// shortLiterals finds the literals that are too short for a Filter, by the shift-or method. Each byte of
// each literal has one of 64 bits, which is set while the text ends with the literal's bytes up to it.
type shortLiterals struct {
	// byByte holds the bits that stand for each byte.
	byByte [256]uint64
	// firstBits and lastBits hold the bits of each literal's first and last byte.
	firstBits, lastBits uint64
	// owners has an entry for each bit.
	owners []Candidates
}

func (s *shortLiterals) add(lower string, owners Candidates) {
	if len(s.owners)+len(lower) > 64 {
		panic("pattern: cannot screen the short literal `" + lower + "`, because the others take too many of 64 bytes")
	}
	s.firstBits, s.lastBits = s.firstBits|1<<len(s.owners), s.lastBits|1<<(len(s.owners)+len(lower)-1)
	for _, c := range []byte(lower) {
		s.byByte[c] |= 1 << len(s.owners)
		s.byByte[c^caseBit] |= 1 << len(s.owners)
		s.owners = append(s.owners, owners)
	}
}

func (s *shortLiterals) scan(text string, visit func(offset int, candidates Candidates)) {
	var state uint64
	firstBits, lastBits := s.firstBits, s.lastBits
	for offset := 0; offset < len(text); offset++ {
		for ; offset < len(text); offset++ {
			if state = (state<<1 | firstBits) & s.byByte[text[offset]]; state&lastBits != 0 {
				break
			}
		}
		for ends := state & lastBits; ends != 0; ends &= ends - 1 {
			visit(offset, s.owners[bits.TrailingZeros64(ends)])
		}
	}
}
