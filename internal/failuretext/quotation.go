package failuretext

import (
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/pattern"
)

var (
	// errorIntroduction ends the text before a quotation that reports what happened.
	errorIntroduction = pattern.New(`(?i)(?:[:=\[{,]|\b(?:\w*err(?:or)?|\w*exception|\w*timeout|\w*failure|panic\w*|errorf|new|some|` +
		`output|stderr|stdout|message|event|reason|response|body|status|with|got|was|is|returned|received|said|because|by|to))\W{0,2}b?$`)
	// errorEpilogue is the text that may follow a quoted error: its circumstances, or the check that it failed.
	errorEpilogue = pattern.New(`(?i)\A(?:\)? *[.;,]|\W*(?:$|exit|signal|status|code|rc\b|after |while |when |during |at |on |from |in \d|attempt|retry|giving|\w+=|` +
		`(?:does not|to|should) (?:contain|include|match|equal|be )))`)
)

// SplitQuotedInputs removes from text the quoted messages that a statement is about, and returns
// them. In `isRetriable("EOF: no response") = false` and `case "timed out": wrong category`, the
// message is a test's data. An error that occurred follows a word that introduces it, or ends its line.
func SplitQuotedInputs(text string) (rest string, inputs []string) {
	var kept strings.Builder
	keptEnd := 0
	for offset := 0; offset < len(text); {
		start, end := findQuotation(text, offset)
		if offset = end; start < end && isQuotedInput(text, start, end) {
			kept.WriteString(text[keptEnd : start+1])
			inputs, keptEnd = append(inputs, text[start+1:end-1]), end-1
		}
	}
	if inputs == nil {
		return text, nil
	}
	return kept.String() + text[keptEnd:], inputs
}

func removeQuotedInputs(text string) string {
	rest, _ := SplitQuotedInputs(text)
	return rest
}

// findQuotation returns the bounds, with the quotation marks, of the next quotation from offset on.
// If the next mark opens none on its line, the range is empty and is where the search continues.
func findQuotation(text string, offset int) (start, end int) {
	index := strings.IndexAny(text[offset:], "\"'`")
	if index < 0 {
		return len(text), len(text)
	}
	start = offset + index
	// An apostrophe follows a letter.
	if start > 0 && text[start] == '\'' && isWordByte(text[start-1]) {
		return start + 1, start + 1
	}
	for end = start + 1; end < len(text) && text[end] != '\n'; end++ {
		if text[end] == '\\' {
			end++
		} else if text[end] == text[start] && (text[end] != '\'' || end+1 == len(text) || !isWordByte(text[end+1])) {
			return start, end + 1
		}
	}
	end = min(end, len(text))
	return end, end
}

func isQuotedInput(text string, start, end int) bool {
	const maxContextLength = 40
	before, after := text[max(0, start-maxContextLength):start], text[end:min(len(text), end+maxContextLength)]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	isSubject := !errorEpilogue.Match(after)
	callee, isArgument := strings.CutSuffix(before, "(")
	if callee = callee[strings.LastIndexFunc(callee, func(r rune) bool { return r > unicode.MaxASCII || !isWordByte(byte(r)) })+1:]; !isArgument || callee == "" {
		// A parenthesis around the quotation makes it an aside.
		isArgument, isSubject = false, isSubject && !strings.HasPrefix(after, ")")
	} else if unicode.IsUpper(rune(callee[0])) {
		// It may be the constructor of an error.
		isArgument = isSubject
	}
	if before = strings.TrimRight(before, " "); isSubject && hasAnySuffix(before, ":") && strings.HasPrefix(after, " ") {
		// A position or an exception's name precedes the statement, which starts with its subject.
		return hasAnySuffix(before, "AssertionError:") || isNumber(before[max(0, len(before)-len("1:")):len(before)-1])
	}
	return (isArgument || isSubject) && !errorIntroduction.Match(before)
}
