package fingerprint

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/failuretext"
)

// scanner collects the hashes that make up a fingerprint from the lines of a cause.
type scanner struct {
	words, specificWords, keys, values []uint64
	measurements                       []measurement
	// isThreshold is set if the cause compares a number with a bound, not for equality.
	isThreshold                           bool
	isStated                              bool
	hasFirstStatusCode, hasAssertedStatus bool
}

func newScanner(lines []string) *scanner {
	return &scanner{isThreshold: slices.ContainsFunc(lines, thresholdComparison.Match)}
}

// term is a run of tokens that punctuation joins, so that a path or a host counts as one word.
type term struct {
	// before and after are the rest of the line.
	before, text, after string
	// constant is the term's words in lower case, without its ids and numbers.
	constant string
	// isValue is set if the term is one failuretext.TokenValue.
	isValue bool
}

func splitTerms(line string) iter.Seq[term] {
	return func(yield func(term) bool) {
		tokens := failuretext.Tokenize(line)
		var constant []byte
		for i, end := 0, 0; i < len(tokens); {
			start, first := end, i
			constant = constant[:0]
			for count := 1; count > 0 && tokens[first].Kind != failuretext.TokenSeparator; count = countJoinedTokens(tokens[i:]) {
				for _, token := range tokens[i : i+count] {
					if end += len(token.Text); token.Kind == failuretext.TokenWord && !isUUIDGroup(token.Text, line[start:end]) {
						constant = appendConstantParts(constant, token.Text)
					}
				}
				i += count
			}
			if i == first {
				end, i = end+len(tokens[i].Text), i+1
			} else if !yield(term{line[:start], line[start:end], line[end:], string(constant), i == first+1 && tokens[first].Kind == failuretext.TokenValue}) {
				return
			}
		}
	}
}

// countJoinedTokens returns how many of the first tokens continue a term: a joiner and a word, or none.
func countJoinedTokens(tokens []failuretext.Token) int {
	isWord := func(i int) bool { return i < len(tokens) && tokens[i].Kind != failuretext.TokenSeparator }
	switch {
	case isWord(1) && strings.ContainsAny(tokens[0].Text, `-./\@`), isWord(1) && tokens[0].Text == ":" && tokens[1].Kind == failuretext.TokenVariable:
		return 2
	case isWord(3) && tokens[0].Text == ":" && tokens[1].Text == "/" && tokens[2].Text == "/":
		return 4
	}
	return 0
}

// isUUIDGroup reports whether word, which ends prefix, is hexadecimal letters inside an id.
func isUUIDGroup(word, prefix string) bool {
	return len(word) == len("abcd") && strings.Trim(word, "abcdef") == "" && strings.ContainsAny(prefix, "0123456789")
}

func appendConstantParts(constant []byte, word string) []byte {
	for part := range strings.SplitSeq(word, "_") {
		if len(part) == len(word) || !strings.ContainsAny(part, "0123456789") || !failuretext.IsGeneratedID(part) {
			constant = append(constant, strings.ToLower(part)...)
		}
	}
	return constant
}

func (s *scanner) scanLine(line string) {
	// Gomega's and testify's preambles to any error.
	line = strings.Replace(line, "Expected success, but got an error", "", 1)
	line = strings.Replace(line, "Received unexpected error", "", 1)
	previous := ""
	for t := range splitTerms(line) {
		if !s.scanNumber(t, previous) {
			s.scanName(t, previous)
		}
		previous = t.constant
	}
}

func (s *scanner) scanName(t term, previous string) {
	if position, ok := failuretext.ParseSourcePosition(t.text); ok {
		// A file's directory depends on the machine, and a test file's name on the test.
		if file := strings.ToLower(path.Base(strings.ReplaceAll(position.File, `\`, "/"))); !strings.Contains(file, "test") {
			s.words, s.isStated = append(s.words, hashString(file)), true
		}
		return
	}
	if last := t.text[strings.LastIndexByte(t.text, '.')+1:]; isKey(last, t) {
		s.keys = append(s.keys, hashString(strings.ToLower(last)))
	}
	if t.constant == "" || isTestName(t.text) || isFiller(t.constant) {
		return
	}
	h := hashString(t.constant)
	s.words, s.isStated = append(s.words, h), true
	if isStock(t.constant) {
		return
	}
	s.specificWords = append(s.specificWords, h)
	if isQuoted := strings.ContainsAny(t.before[max(len(t.before)-1, 0):], `'"<`) || previous == "string"; isQuoted && isOperand(t, previous) {
		s.values = append(s.values, h)
	}
}

// isKey reports whether name, the last dotted part of t, is an exception type,
// or a condition or reason such as Ready or ImagePullBackOff.
func isKey(name string, t term) bool {
	if len(name) < 2 || !isUpper(name[0]) || isTestName(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	wordCount := 0
	for i := 1; i < len(name); i++ {
		if isUpper(name[i-1]) && !isUpper(name[i]) {
			wordCount++
		}
	}
	isQualified := len(name) < len(t.text)
	switch {
	case failuretext.IsExceptionType(name), !isQualified && isState(name):
		return true
	case !isQualified && hasAnyPrefix(strings.TrimLeft(t.after, `:= "'`), "True", "False", "Unknown"):
		// A condition, with its status.
		return true
	case isQualified || wordCount == 0 || hasAnyPrefix(t.after, ":", "(", "=", `":`, "':"):
		// These are the names of fields, types and functions.
		return false
	case wordCount > 1:
		return true
	}
	return hasAnyPrefix(t.after, "'", `"`) && strings.HasSuffix(t.before, t.after[:1])
}

func isTestName(word string) bool {
	const n = len("test")
	return len(word) > n && strings.EqualFold(word[:n], "test") && (word[n] == '_' || isUpper(word[n]))
}

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
