package failuretext

import (
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

var (
	// topicIntroduction ends the text before an error that a statement is about.
	topicIntroduction = pattern.New(`(?i)(?:\b(?:no|not|never|missing|expected|want(?:ed)?|should|must|waiting)\b[^:]*\b(?:for|about|on|upon)|` +
		`\b(?:configured|simulat|inject|fake|mock|stub)\w*\b[^:]*\b(?:with|returns?|returning)|\b(?:simulat|inject)(?:ed|ing)|` +
		`\b(?:missing [a-z ]+|with (?:the )?text|substring *):)` + errorStart + `|\bwhere \w+ = [a-z_]\w*\(`)
	// proseLeadIn finds, as one of its groups, the words between the start of a clause and an error. They are the
	// author's if they start the test's message, or are plain: a tool's sentence starts with a capital, or soon has a name or a sign.
	proseLeadIn = pattern.New(`(?:(?:Assertion\w*Error:|_test\.go:\d+:|\[FAILED\]|Messages:)\s+([^:"']*[a-z] )|(?:\A *|[:;,\]] |[(\[])((?:[a-z][a-z']* )+))(?:` + goPackage + `)?\z`)
	// prepositionLeadIn makes what follows a topic in any sentence.
	prepositionLeadIn = pattern.New(`(?i)\b(?:for|about|on|upon|after|despite|(?:when|while) \w+ing|fixture)` + errorStart)
	// reportingLeadIn says that what follows occurred.
	reportingLeadIn = pattern.New(`(?i)\b(?:got|received|returned|with|was|is|because|due to|error|err|failure|exception)` + errorStart)
	// topicStatement follows an error that a statement is about.
	topicStatement = pattern.New(`(?i)(?:\w (?:should|must)(?: not| never)? (?:(?:be|have been) \w+ed\b|\w+ (?:the|an?) )|\) = (?:false|true)\b|\bmismatch \(-|, but the \w+ (?:is|was|has) |` +
		`\w (?:is|was)(?: not|n't| never| wrongly) (?:retried|handled|treated|classified|wrapped|detected|propagated)\b|\w leak(?:s|ed) )`)
)

const (
	// goPackage starts an error of Go, and a rule may skip it.
	goPackage = `(?:net/http|http2?|tls): `
	// errorStart is the gap before a rule's match.
	errorStart = ` \W?(?:` + goPackage + `)?\z`
)

var (
	// behaviourClause describes how the product should treat an error, so all that follows it is a mention.
	behaviourClause = screen.Add(`(?i)\b(?:(?:(?:did|does|do|was|were|is|has|will)(?: not|n't)|never|should(?: not)?|must(?: not)?|expected(?: \w+)? to|(?:failed|fails) to|wrongly|incorrectly)(?: be| been| have)? ` +
		`(?:retr[yi]|handl|recover|back(?:ed)?[ -]?off|surfac|wrap|propagat|detect|treat|classif|swallow|ignor|surviv|tolerat|mention|fall(?:en)? back|count)|no retr(?:y|ies) (?:on|after|for))\w*.*`)
	// proseClause is a clause of a check's message that states a condition. An error that follows a colon is a quotation.
	proseClause = pattern.New(`(?i)\b(?:(?:did|does|do|was|were|is|has|will)(?: not|n't)|never|should|must|despite|when|upon|without)\b(?:[^:\n]|:\S)*|\b(?:on|after) [a-z](?:[^:\n]|:\S)*`)
	// checkMessage finds, as its first group, the message that a test gave to a check.
	checkMessage = pattern.New(`(?:Assertion\w*Error: (?:.* : )?|Messages:\s+)(.*?)(?: ==> expected.*| expected:<.*)?$`)
)

// removeMentions removes the clauses that name an error without reporting it.
func removeMentions(text string) string { return behaviourClause.Regexp().ReplaceAllString(text, "") }

// removeProse removes what the test's author wrote from a check's text, and keeps the
// errors that it quotes. A quoted error follows a colon or is in quotation marks.
func removeProse(text string) string {
	if match := checkMessage.FindSubmatchIndex(text); match != nil && !containsAny(text[match[2]:match[3]], ": ", `"`, "'") {
		text = text[:match[2]] + text[match[3]:]
	}
	if proseClause.Match(text) {
		return proseClause.Regexp().ReplaceAllString(text, "")
	}
	return text
}

// flagMentions flags the lines with a clause that names an error without reporting it.
func (d *Document) flagMentions() {
	for index := range d.lines {
		if l := &d.lines[index]; l.words.has(checkWord|negationWord|failureWord|reasonWord) && l.flags&Source == 0 && (!d.isStep || l.kind >= kindSummary) && l.matches(behaviourClause) {
			l.flags |= Mention
		}
	}
}

// IsTopic reports whether the error at a column of a line is what that line makes
// a statement about, as in "no event was recorded for ERROR" or "ERROR must be retried".
func (d *Document) IsTopic(lineIndex, column int) bool {
	text := d.lines[lineIndex].text
	column = min(column, len(text))
	return topicIntroduction.Match(text[:column]) || d.isTest && isInProse(text[:column]) || topicStatement.Match(text[column:])
}

// isInProse reports whether an error that follows this text is a part of the author's sentence.
// A test reports an error that occurred as a clause of its own, or after a word such as "got".
func isInProse(before string) bool {
	if prepositionLeadIn.Match(before) {
		return true
	}
	match := proseLeadIn.FindSubmatch(before)
	if match == nil || reportingLeadIn.Match(before) {
		return false
	}
	// The rule may have matched only the end of "unexpected EOF" or of "failed to download".
	firstWord, _, _ := strings.Cut(pattern.LowerASCII(match[1]+match[2]), " ")
	return firstWord != "could" && !scanWords(firstWord).has(failureWord|reasonWord)
}
