package failuretext

import (
	"math/bits"
	"slices"
	"strings"
)

// affixList is up to 32 prefixes or suffixes that nearly every line is tested for.
// One byte of the line selects the few that it can have.
type affixList struct {
	texts []string
	// byFirstByte and byLastByte hold a bit for each of texts, at that byte modulo their length.
	byFirstByte, byLastByte [64]uint32
}

func newAffixList(texts ...string) *affixList {
	if len(texts) > 32 {
		panic("failuretext: an affix list has more than 32 texts") // The lists are constants.
	}
	list := &affixList{texts: texts}
	for index, text := range texts {
		list.byFirstByte[text[0]%64] |= 1 << index
		list.byLastByte[text[len(text)-1]%64] |= 1 << index
	}
	return list
}

// findPrefix returns the first of the list that text starts with, or "".
func (list *affixList) findPrefix(text string) string {
	if text == "" {
		return ""
	}
	for candidates := list.byFirstByte[text[0]%64]; candidates != 0; candidates &= candidates - 1 {
		if prefix := list.texts[bits.TrailingZeros32(candidates)]; len(text) >= len(prefix) && text[len(prefix)-1] == prefix[len(prefix)-1] && text[:len(prefix)] == prefix {
			return prefix
		}
	}
	return ""
}

// matchesStart reports whether text starts with one of the list.
func (list *affixList) matchesStart(text string) bool { return list.findPrefix(text) != "" }

// matchesEnd reports whether text ends with one of the list.
func (list *affixList) matchesEnd(text string) bool {
	if text == "" {
		return false
	}
	for candidates := list.byLastByte[text[len(text)-1]%64]; candidates != 0; candidates &= candidates - 1 {
		if strings.HasSuffix(text, list.texts[bits.TrailingZeros32(candidates)]) {
			return true
		}
	}
	return false
}

// hasAnyPrefix reports whether text starts with one of the prefixes, none of which is empty.
func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		// The first byte rejects most prefixes without a call.
		if len(text) >= len(prefix) && text[0] == prefix[0] && text[:len(prefix)] == prefix {
			return true
		}
	}
	return false
}

// hasAnySuffix reports whether text ends with one of the suffixes, none of which is empty.
func hasAnySuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if start := len(text) - len(suffix); start >= 0 && text[start] == suffix[0] && text[start:] == suffix {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
