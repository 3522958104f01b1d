package failuretext

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// TokenKind says whether a token identifies a failure or changes between its occurrences.
type TokenKind uint8

// The token kinds.
const (
	TokenSeparator TokenKind = iota // one punctuation byte, or a run of spaces and tabs
	TokenWord                       // letters, digits and underscores
	TokenValue                      // a status code, an exit code or an asserted number
	TokenVariable                   // a time, count, address, generated id or temporary path
)

// Token is a substring of a line.
type Token struct {
	Text string
	Kind TokenKind
}

// Tokenize splits a line into tokens whose texts concatenate to the line.
// Variable parts that only punctuation separates, as in a timestamp, are one token.
func Tokenize(line string) []Token {
	var (
		// A token of prose has four bytes on average, with the spaces.
		tokens       = make([]Token, 0, len(line)/3)
		previousWord string
		isComparison bool
	)
	for end := 0; end < len(line); {
		start, kind := end, TokenSeparator
		switch rest := line[start:]; {
		case strings.HasPrefix(rest, "/tmp/"):
			end, kind = start+countLeading(rest, isPathByte), TokenVariable
		case isBlankByte(rest[0]):
			end += countLeading(rest, isBlankByte)
		case isWordByte(rest[0]):
			end += countLeading(rest, isWordByte)
			word := line[start:end]
			kind = classifyWord(word, previousWord, line[:start], line[end:], isComparison)
			previousWord = strings.ToLower(word)
			isComparison = isComparison || isComparisonWord(previousWord)
		default:
			end++
		}
		if n := len(tokens); kind == TokenVariable && n >= 2 && tokens[n-2].Kind == TokenVariable && len(tokens[n-1].Text) == 1 && strings.ContainsAny(tokens[n-1].Text, ".:-+") {
			start, tokens = start-1-len(tokens[n-2].Text), tokens[:n-2]
		}
		tokens = append(tokens, Token{line[start:end], kind})
	}
	return tokens
}

// classifyWord classifies a word between the texts before and after. previousWord is in lower case.
func classifyWord(word, previousWord, before, after string, isComparison bool) TokenKind {
	switch {
	case isNumber(word):
	case isCalendarWord(word) || isGeneratedWord(word, before):
		return TokenVariable
	default:
		return TokenWord
	}
	const maxValueDigits = 4 // longer numbers are ids and times
	next := strings.TrimLeft(after, " ")
	if len(word) > maxValueDigits || isPartOfCompound(before, after) || isCounterLabel(previousWord) || isUnitWord(next[:countLeading(next, isWordByte)]) {
		return TokenVariable
	}
	number, _ := strconv.Atoi(word)
	status := http.StatusText(number)
	if isComparison || isStatusCodeLabel(previousWord) || status != "" && (number >= http.StatusBadRequest || strings.HasPrefix(next, status)) {
		return TokenValue
	}
	return TokenVariable
}

// isGeneratedWord accepts a word without digits only as a suffix, so that "https" is a word.
func isGeneratedWord(word, before string) bool {
	return (countLeading(word, isLetter) < len(word) && strings.ContainsAny(word, "0123456789") || strings.HasSuffix(before, "-")) && !strings.Contains(word, "_") && IsGeneratedID(word)
}

// isPartOfCompound reports whether a number belongs to a name, a position, an address or a time.
func isPartOfCompound(before, after string) bool {
	n := len(before)
	return n >= 2 && strings.IndexByte(".:-/", before[n-1]) >= 0 && isWordByte(before[n-2]) ||
		len(after) >= 2 && strings.IndexByte(".:-/", after[0]) >= 0 && isWordByte(after[1])
}

func countLeading(text string, accept func(byte) bool) int {
	for i := range len(text) {
		if !accept(text[i]) {
			return i
		}
	}
	return len(text)
}

func countTrailing(text string, accept func(byte) bool) int {
	count := 0
	for count < len(text) && accept(text[len(text)-1-count]) {
		count++
	}
	return count
}

func isBlankByte(c byte) bool { return c == ' ' || c == '\t' }
func isPathByte(c byte) bool  { return isWordByte(c) || c == '/' || c == '.' || c == '-' }

var wordBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_' || c >= utf8.RuneSelf
	}
	return set
}()

func isWordByte(c byte) bool { return wordBytes[c] }

func isComparisonWord(lower string) bool {
	switch lower {
	case "want", "wanted", "got", "actual", "received", "int", "int32", "int64":
		return true
	}
	return strings.HasPrefix(lower, "assert") || strings.HasPrefix(lower, "expect")
}

func isStatusCodeLabel(lower string) bool {
	return slices.Contains([]string{"status", "code", "statuscode", "status_code", "exitcode", "errno", "http", "response", "returned"}, lower)
}

func isCounterLabel(lower string) bool {
	return slices.Contains([]string{"line", "after", "within", "attempt", "retry", "port", "pid", "id", "goroutine", "timeout", "took", "elapsed"}, lower)
}

func isUnitWord(word string) bool {
	units := []string{"m", "milli", "millisecond", "sec", "second", "min", "minute", "hour", "time", "attempt", "retrie", "trie", "byte"}
	return word == "s" || slices.Contains(units, strings.TrimSuffix(strings.ToLower(word), "s"))
}

func isCalendarWord(word string) bool {
	switch word {
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "AM", "PM":
		return true
	}
	return false
}
