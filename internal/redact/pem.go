package redact

import "strings"

const (
	// minPEMLineLength is less than any encoder's line width, and more than the words of a log prefix have.
	minPEMLineLength = 20
	// maxPEMHeaderLines covers Proc-Type, DEK-Info or Version, and the blank line after them.
	maxPEMHeaderLines = 4
)

// scanPEMBoundary masks the body of a private key after its BEGIN line, and the
// body's last line before its END line. Either may be out of view.
func (s *scanner) scanPEMBoundary(start int) {
	text := s.text
	labelEnd := skipForward(text, start+1, maxLookaround, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
	if !strings.Contains(text[start:labelEnd], "PRIVATE KEY") {
		return
	}
	isDash := func(c byte) bool { return c == '-' }
	if strings.HasPrefix(text[start:], "-BEGIN") {
		s.scanPEMBody(start, skipForward(text, labelEnd, maxLookaround, isDash))
		return
	}
	isPadding := func(c byte) bool { return c <= ' ' || isOneOf(c, `"',+`) }
	for _, end := range []int{skipBackward(text, start, isDash), findLineStart(text, start)} {
		end = skipBackward(text, end, isPadding)
		if wordStart := skipBackward(text, end, isPEMByte); isPEMLastLine(text[wordStart:end]) && byteAt(text, wordStart-1) != '.' {
			s.mask(wordStart, end)
			break
		}
	}
	// Without the BEGIN line, the body is the lines above that end in a long base64 word.
	for end := findLineStart(text, start); end > s.resume[pemTrigger]; end = findLineStart(text, end) {
		end = skipBackward(text, end, isPadding)
		wordStart := skipBackward(text, end, isPEMByte)
		if word := text[wordStart:end]; len(word) >= minUndividedLength && anyByte(word, isUpper) {
			s.mask(wordStart, end)
		} else if !isPEMLastLine(word) {
			break
		}
	}
	s.resume[pemTrigger] = start
}

func isPEMByte(c byte) bool { return isBase64Byte(c) || c == '=' }

// isPEMLastLine reports whether word can be the short last line of a PEM body.
func isPEMLastLine(word string) bool {
	return strings.Contains(word, "=") && isPaddedBase64(word) || len(word)%4 == 0 && len(word) > 0 && anyByte(word[1:], isUpper) && anyByte(word, isLower)
}

// scanPEMBody masks the base64 words from bodyStart up to the END line, or up to the first line without any.
func (s *scanner) scanPEMBody(headerStart, bodyStart int) {
	text := s.text
	firstBodyLineEnd, headerLineCount := -1, 0
	for start := bodyStart; ; start = findNextLine(text, start) {
		end := findLineEnd(text, start)
		length := strings.Index(text[start:end], "-----END")
		if length >= 0 {
			end = start + length
		}
		s.resume[pemTrigger] = end
		hasBody := s.maskPEMWords(start, end)
		switch {
		case length >= 0, !hasBody && (firstBodyLineEnd >= 0 || headerLineCount > maxPEMHeaderLines):
			return
		case !hasBody:
			headerLineCount++
		case firstBodyLineEnd < 0:
			firstBodyLineEnd = end
		}
		if findNextLine(text, end) == len(text) {
			break
		}
	}
	if firstBodyLineEnd < 0 {
		firstBodyLineEnd = len(text)
	}
	s.keepPending(headerStart, firstBodyLineEnd)
}

// maskPEMWords masks the base64 words of one line, and reports whether there are any.
func (s *scanner) maskPEMWords(start, end int) (found bool) {
	text := s.text
	found = strings.Contains(text[start:end], Mask)
	for start < end {
		wordEnd := skipForward(text, start, end-start, isPEMByte)
		word := text[start:wordEnd]
		// After a backslash the first letter belongs to an escape; the decoded text has the word.
		if byteAt(text, start-1) != '\\' && (len(word) >= minPEMLineLength && anyByte(word, isUpper) || wordEnd == end && isPEMLastLine(word)) {
			s.mask(start, wordEnd)
			found = true
		}
		start = wordEnd + 1
	}
	return found
}
