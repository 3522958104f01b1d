package author

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/failuretext"
)

const (
	// minSharedPercent is the share of their words that two messages must have in common to get one pattern.
	minSharedPercent = 60
	// maxAlternatives is how many different texts a pattern lists at one position.
	maxAlternatives = 8
	// minNameVariants is how many different single words at one position show that it holds a name.
	minNameVariants = 4
	// maxVariants bounds the distinct messages that are aligned, each in quadratic time.
	maxVariants = 100
)

// variant is a message whose elements are aligned with those of the reference message.
type variant struct {
	elements []element
	// indexes maps an index in the reference to one in elements, or to -1.
	indexes []int
	count   int
}

// generalize returns a pattern that matches reference and those of others that
// are similar to it, and reports which those are. Text that all of them share
// stays literal. Where they differ, the pattern lists what was seen, unless that is a name.
func generalize(reference []element, others [][]element) (pattern string, isCovered []bool) {
	variants := []*variant{align(reference, reference)}
	variants[0].count = len(others) // so that the reference is the first alternative
	byKey := map[string]*variant{joinPatterns(reference): variants[0]}
	isCovered = make([]bool, len(others))
	for i, elements := range others {
		key := joinPatterns(elements)
		v, isKnown := byKey[key]
		if !isKnown && len(byKey) < maxVariants {
			if v = align(reference, elements); v != nil {
				variants = append(variants, v)
			}
			byKey[key] = v
		}
		if isCovered[i] = v != nil; isCovered[i] {
			v.count++
		}
	}

	var out strings.Builder
	gapStarts := make([]int, len(variants))
	for index := range len(reference) + 1 {
		isEnd := index == len(reference)
		if !isEnd && slices.ContainsFunc(variants, func(v *variant) bool { return v.indexes[index] < 0 }) {
			continue
		}
		var gap gap
		for i, v := range variants {
			end := len(v.elements)
			if !isEnd {
				end = v.indexes[index]
			}
			gap.add(v.elements[gapStarts[i]:end], v.count)
			gapStarts[i] = end + 1
		}
		// A pattern is not anchored, so an optional suffix changes nothing, and a varying
		// prefix matters only if it may name the cause.
		isPrefix, isOptionalSuffix := out.Len() == 0, isEnd && gap.countByPattern[""] > 0
		if !isOptionalSuffix && (!isPrefix || gap.hasIdentifier || gap.hasValue) {
			out.WriteString(gap.buildPattern(strings.HasSuffix(out.String(), "-")))
		}
		if !isEnd {
			out.WriteString(reference[index].pattern)
		}
	}
	if n := len(reference); n > 0 && reference[n-1].Kind == failuretext.TokenValue {
		out.WriteString(`\b`)
	}
	return strings.TrimPrefix(out.String(), " "), isCovered
}

// align computes the longest common subsequence. It returns nil if the messages share too few words.
func align(reference, elements []element) *variant {
	width := len(elements) + 1
	scores := make([]int32, (len(reference)+1)*width)
	for i, a := range slices.Backward(reference) {
		for j, b := range slices.Backward(elements) {
			best := max(scores[(i+1)*width+j], scores[i*width+j+1])
			if a.pattern == b.pattern {
				best = max(best, scores[(i+1)*width+j+1]+a.getWeight())
			}
			scores[i*width+j] = best
		}
	}
	v := &variant{elements: elements, indexes: slices.Repeat([]int{-1}, len(reference))}
	var shared []element
	for i, j := 0, 0; i < len(reference) && j < len(elements); {
		switch score := scores[i*width+j]; {
		case reference[i].pattern == elements[j].pattern && score == scores[(i+1)*width+j+1]+reference[i].getWeight():
			v.indexes[i], shared = j, append(shared, reference[i])
			i, j = i+1, j+1
		case score == scores[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
	if 100*countWords(shared) < minSharedPercent*max(countWords(reference), countWords(elements)) {
		return nil
	}
	return v
}

// gap is what the variants have between two elements that all of them share.
type gap struct {
	countByPattern map[string]int
	hasBlank       bool
	// hasIdentifier is set by a capitalised word, which may be a reason or an exception type.
	hasIdentifier bool
	hasValue      bool
	hasWord       bool
}

func (g *gap) add(elements []element, count int) {
	if g.countByPattern == nil {
		g.countByPattern = map[string]int{}
	}
	g.countByPattern[joinPatterns(elements)] += count
	for _, e := range elements {
		g.hasBlank = g.hasBlank || strings.ContainsAny(e.Text, " \t\n")
		g.hasValue = g.hasValue || e.Kind == failuretext.TokenValue
		if e.Kind == failuretext.TokenWord {
			g.hasWord, g.hasIdentifier = true, g.hasIdentifier || strings.IndexFunc(e.Text, unicode.IsUpper) == 0
		}
	}
}

func (g *gap) buildPattern(isNameSuffix bool) string {
	patterns := slices.SortedFunc(maps.Keys(g.countByPattern), func(a, b string) int {
		return cmp.Or(cmp.Compare(g.countByPattern[b], g.countByPattern[a]), cmp.Compare(a, b))
	})
	quantifier := "+"
	if g.countByPattern[""] > 0 {
		quantifier = "*"
	}
	isName := !g.hasBlank && !g.hasIdentifier
	switch {
	case len(patterns) == 1:
		return patterns[0]
	case isName && (len(patterns) >= minNameVariants || !g.hasValue && (isNameSuffix || !g.hasWord)):
		return `\S` + quantifier
	}
	return "(" + strings.Join(patterns[:min(len(patterns), maxAlternatives)], "|") + ")"
}

// element is a token with the expression that matches it in any occurrence.
type element struct {
	failuretext.Token
	pattern string
}

// getWeight makes an alignment prefer one word to any punctuation around it.
func (e element) getWeight() int32 {
	if e.Kind == failuretext.TokenWord {
		return 8
	}
	return 1
}

func countWords(elements []element) int {
	count := 0
	for _, e := range elements {
		if e.Kind == failuretext.TokenWord {
			count++
		}
	}
	return count
}

func joinPatterns(elements []element) string {
	var out strings.Builder
	for _, e := range elements {
		out.WriteString(e.pattern)
	}
	return out.String()
}
