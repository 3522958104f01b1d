package merge

import (
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/results"
)

// appendDistinctFailures adds the failures in other that detail does not describe. Two
// formats usually spell one failure differently, but they may also hold different
// attempts, or different tests with one name.
func appendDistinctFailures(detail, other *ci.FailureDetail) {
	for message := range strings.SplitSeq(other.Message, ci.FailureSeparator) {
		if !results.IsGenericMessage(message) && !containsHeadline(detail.Message, message) && !containsHeadline(message, detail.Message) {
			results.AppendFailure(detail, &ci.FailureDetail{Message: message, Passages: other.Passages})
		}
	}
}

// containsHeadline reports whether text has nearly all the words of message's headline.
func containsHeadline(text, message string) bool {
	if strings.Contains(text, message) {
		return true
	}
	// A word that a runner truncated is still a substring.
	words := strings.FieldsFunc(failuretext.Parse(message).Headline(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	missingCount := 0
	for _, word := range words {
		if !strings.Contains(text, word) {
			missingCount++
		}
	}
	// Formats add a word or two of their own, such as "FAILED" or an exception's package.
	const wordsPerMissing = 5
	return len(words) > 0 && missingCount*wordsPerMissing <= len(words)
}
