package redact

import (
	"iter"
	"strings"
)

// nestedLines yields the content of each line that is indented under the key at
// keyStart. The lines may have a log prefix, such as a timestamp, if the key's
// line has one of the same width. If the block reaches the end of the text, the
// key's line becomes pending.
func (s *scanner) nestedLines(keyStart int) iter.Seq[span] {
	return func(yield func(span) bool) {
		text := s.text
		prefix := text[findLineStart(text, keyStart):keyStart]
		for start := findNextLine(text, keyStart); start < len(text); start = findNextLine(text, start) {
			end := findLineEnd(text, start)
			if strings.TrimSpace(text[start:end]) == "" {
				continue
			}
			column := start + len(prefix)
			if column >= end || !hasSameLayout(prefix, text[start:column]) || !isBlank(text[column]) && !strings.HasPrefix(text[column:], "- ") {
				return
			}
			if !yield(span{skipForward(text, column, end-column, isBlank), end}) {
				return
			}
		}
		s.keepPending(keyStart, keyStart)
	}
}

// hasSameLayout reports whether two line prefixes of one length differ only in digits, list markers and diff markers.
func hasSameLayout(a, b string) bool {
	for i := range len(a) {
		if a[i] != b[i] && (!isDigit(a[i]) || !isDigit(b[i])) && (!isOneOf(a[i], " -+>") || !isOneOf(b[i], " -+>")) {
			return false
		}
	}
	return true
}

// isBlockScalarHeader reports whether a YAML block scalar's indicator, such as "|-", is at start and ends the line.
func isBlockScalarHeader(text string, start int) bool {
	return isOneOf(byteAt(text, start), "|>") &&
		isAtLineEnd(text, skipForward(text, start+1, 2, func(c byte) bool { return isOneOf(c, "+-") || isDigit(c) }))
}

// scanBlockValue reads a value that is on the lines below its name, and reports whether the value has that form.
func (s *scanner) scanBlockValue(p pair, start int) bool {
	// A mapping under a name such as "auth" can be long, and its keys are scanned on their own.
	const maxListLength = 16
	text := s.text
	isScalar := isBlockScalarHeader(text, start)
	if !isScalar && !isAtLineEnd(text, start) {
		return false
	}
	count := 0
	for line := range s.nestedLines(p.start) {
		if isScalar && p.sensitivity >= tokenName {
			s.maskValue(line.start, line.end)
			continue
		}
		if strings.HasPrefix(text[line.start:], "- ") {
			line.start += len("- ")
		}
		if count++; count > maxListLength {
			break
		}
		if value := strings.Trim(text[line.start:line.end], `"',`); len(value) <= maxLookaround && p.limitToProbable().accepts(value) {
			s.mask(line.start, line.end)
		} else if _, entry, _ := strings.Cut(value, ": "); isStrongPassword(strings.Trim(entry, `"'`)) {
			s.mask(line.start+strings.Index(text[line.start:line.end], ": ")+len(": "), line.end)
		}
	}
	return true
}

// findLabel returns the word that labels the value at start, as "name" does in
// `"name": "VALUE"`, `Name:VALUE` and `<name>VALUE`.
func findLabel(text string, start int) span {
	end := skipBackward(text, start, func(c byte) bool { return isBlank(c) || isQuote(c) })
	if !isOneOf(byteAt(text, end-1), ":=>") {
		return span{}
	}
	end = skipBackward(text, end-1, func(c byte) bool { return isBlank(c) || isQuote(c) })
	return span{skipBackward(text, end, isLetter), end}
}

func isNameLabel(word string) bool { return hasSuffixFold(word, "name") || hasSuffixFold(word, "key") }

// scanNamedValue reads a record that has the name in one field and the value in
// another, as a container's env entry has. It reports whether it found the value.
func (s *scanner) scanNamedValue(p pair, nameEnd int) bool {
	const maxLineBreaks = 2
	text := s.text
	label := findLabel(text, p.start)
	if !isNameLabel(text[label.start:label.end]) || isOneOf(byteAt(text, nameEnd), "=:") {
		return false
	}
	p.isCertain = true
	if s.scanPrecedingValue(p, label.start) {
		return true
	}
	lineBreaks := 0
	for offset, limit := nameEnd, min(len(text), nameEnd+maxLookaround); offset < limit; offset++ {
		if text[offset] == '\n' {
			lineBreaks++
		}
		if text[offset] == '}' || lineBreaks > maxLineBreaks {
			return false
		}
		end := skipForward(text, offset, maxLookaround, isLetter)
		word := text[offset:end]
		operator := skipBlanks(text, skipForward(text, end, 1, isQuote))
		if word != "" && byteAt(text, offset-1) != '/' && isOneOf(byteAt(text, operator), ":=>") {
			if hasSuffixFold(word, "value") || word == "string" {
				s.scanValueField(p, offset, operator)
				return true
			}
			if isNameLabel(word) || hasPrefixFold(word, "valueFrom") {
				return false
			}
		}
		offset = max(offset, end-1)
	}
	if len(text)-nameEnd < maxLookaround {
		s.keepPending(label.start, len(text))
	}
	return false
}

// scanPrecedingValue reads a record whose first field is the value and whose second, labelled at labelStart, is the name.
func (s *scanner) scanPrecedingValue(p pair, labelStart int) bool {
	windowStart := max(0, labelStart-maxLookaround)
	before := s.text[windowStart:labelStart]
	index := strings.LastIndex(before, "value")
	if index < 0 || strings.Count(before[index:], "\n") > 1 || strings.Contains(before[index:], "}") || strings.Contains(before[index:], "- ") {
		return false
	}
	operator := skipForward(s.text, windowStart+index+len("value"), 1, isQuote)
	if opener := strings.TrimRight(before[:index], " \t\r\n\"'"); !strings.HasSuffix(opener, "{") && !strings.HasSuffix(opener, "-") || byteAt(s.text, operator) != ':' {
		return false
	}
	s.scanValueField(p, windowStart+index, operator)
	return true
}

// scanValueField reads the value after the label at labelStart and its operator.
func (s *scanner) scanValueField(p pair, labelStart, operator int) {
	text := s.text
	p.start = labelStart
	start := skipBlanks(text, operator+1)
	switch {
	case text[operator] == '>':
		s.scanElementText(p, start)
	case start > operator+1 && hasPrefixFold(text[start:], "valueFrom"), byteAt(text, start) == ',':
		// Go prints an empty value as nothing.
	case s.scanBlockValue(p, start):
	case p.sensitivity >= tokenName && start > operator+1 && isAtLineStart(text, labelStart) && isAlnum(byteAt(text, start)):
		if end := findLineEnd(text, start); p.accepts(text[start:end]) {
			s.maskValue(start, end)
		}
	default:
		s.scanValue(p, start)
	}
}

// countOrphanLines returns how many of the first lines are indented YAML without
// its header: mapping entries, or the one-word lines of a block scalar.
func countOrphanLines(lines []string) (count int) {
	for i, line := range lines {
		timestampEnd := skipForward(line, 0, maxLookaround, func(c byte) bool { return isDigit(c) || isOneOf(c, "-:.+TZ") })
		indentation := "  "
		if timestampEnd > 0 {
			indentation += " "
		}
		if !strings.HasPrefix(line[timestampEnd:], indentation) {
			break
		}
		if first, rest, _ := strings.Cut(strings.TrimSpace(line[timestampEnd:]), " "); rest == "" || strings.HasSuffix(first, ":") {
			count = i + 1
		}
	}
	return count
}
