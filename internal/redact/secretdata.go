package redact

import "strings"

// trackObjectKind notes whether the Kubernetes object that is being printed is a Secret.
func (s *scanner) trackObjectKind(start, end int) {
	text := s.text
	switch marker := text[start:end]; {
	case marker == "---":
		if isAtLineStart(text, start) && isAtLineEnd(text, end) {
			s.secretHeader = span{}
		}
	case marker == "ConfigMap":
		s.secretHeader = span{}
	case marker == "Secret{", marker == "Secret>", marker == ".Secret" && !isAlnum(byteAt(text, end)), isSecretKindField(text, end):
		s.secretHeader = span{findLineStart(text, start), skipForward(text, end, len(`": "Secret"`), func(c byte) bool { return c >= ' ' })}
	}
}

// isSecretKindField reports whether the label "kind", which ends at labelEnd, has the value Secret.
func isSecretKindField(text string, labelEnd int) bool {
	start := skipForward(text, labelEnd, len(`": "`), func(c byte) bool { return isOneOf(c, `"': =`) })
	return start > labelEnd && text[start:skipForward(text, start, maxLookaround, isAlnum)] == "Secret"
}

// scanDataField masks the values of a Secret's data or stringData. If the kind of
// the object is not in view, it masks only the values that are evidently base64.
func (s *scanner) scanDataField(start, end int) {
	text := s.text
	start = skipBackward(text, start, isNameByte)
	name := text[start:end]
	colon := skipForward(text, end, 1, isQuote)
	if byteAt(text, colon) != ':' || !isListed(name, "data stringData string_data") {
		return
	}
	var values []span
	if opening := skipBlanks(text, colon+1); isAtLineEnd(text, opening) {
		values, end = s.listBlockValues(start)
	} else {
		values, end = s.listInlineValues(start, opening)
	}
	s.resume[dataTrigger] = end
	isSecret := len(name) > len("data") || s.secretHeader != span{} || isFollowedBySecretKind(text, end)
	for _, v := range values {
		if value := strings.Trim(text[v.start:v.end], `"'`); isSecret && !isPlaceholder(value) || isPaddedBase64(value) || decodeBase64Text(value) != "" {
			s.mask(v.start, v.end)
		}
	}
	if end < len(text) && len(values) > 0 && !strings.Contains(text[end:min(len(text), end+maxLookaround)], "tringData") {
		s.secretHeader = span{}
	}
}

// isFollowedBySecretKind reports whether the next kind field says Secret. kubectl sorts fields, so it prints data first.
func isFollowedBySecretKind(text string, offset int) bool {
	following := text[offset:min(len(text), offset+maxLookaround)]
	index := strings.Index(following, "kind")
	return index >= 0 && isSecretKindField(text, offset+index+len("kind")) &&
		!strings.Contains(following[:index], "---") && !strings.Contains(following[:index], "apiVersion")
}

func isPaddedBase64(value string) bool {
	return len(value)%4 == 0 && strings.HasSuffix(value, "=") && allBytes(strings.TrimRight(value, "="), isBase64Byte)
}

// listBlockValues returns the values of the YAML mapping under the key at keyStart, and the mapping's end.
func (s *scanner) listBlockValues(keyStart int) (values []span, end int) {
	text := s.text
	end = findLineEnd(text, keyStart)
	keyColumn, scalarHeader := -1, -1
	for line := range s.nestedLines(keyStart) {
		end = line.end
		column := line.start - findLineStart(text, line.start)
		if keyColumn < 0 {
			keyColumn = column
		}
		key, _, isEntry := strings.Cut(text[line.start:line.end], ":")
		if column > keyColumn || !isEntry {
			values = append(values, line)
			continue
		}
		start := min(line.end, skipBlanks(text, line.start+len(key)+1))
		if scalarHeader = -1; isBlockScalarHeader(text, start) {
			scalarHeader = line.start
		} else {
			values = append(values, span{start, line.end})
		}
	}
	if scalarHeader >= 0 && end == len(text) {
		s.keepPending(scalarHeader, scalarHeader)
	}
	return values, end
}

// listInlineValues returns the values of the JSON, Python or Go map at start, and the map's end.
func (s *scanner) listInlineValues(keyStart, start int) (values []span, end int) {
	text := s.text
	isUnquoted := strings.HasPrefix(text[start:], "map[") && !strings.HasPrefix(text[start:], "map[string]")
	switch {
	case isUnquoted:
		start += len("map")
	case strings.HasPrefix(text[start:], "map[string]"):
		start = findWordEnd(text, start, maxLookaround, "{")
	}
	if !isUnquoted && byteAt(text, start) != '{' {
		return nil, start
	}
	depth := 0
	for end = start; end < len(text); end++ {
		switch c := text[end]; {
		case c == '{' || c == '[':
			depth++
			if listEnd := findByteListEnd(text, end+1); depth > 1 && listEnd > end+1 {
				values, end = append(values, span{end + 1, listEnd}), listEnd-1
			}
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return values, end
			}
		case c == '"' || c == '\'':
			closing := findClosingQuote(text, end, len(text))
			if byteAt(text, skipBlanks(text, min(len(text), closing+1))) != ':' {
				values = append(values, span{end + 1, closing})
			}
			end = closing
		case c == ':' && isUnquoted && byteAt(text, end+1) != '[':
			valueEnd := findWordEnd(text, end+1, len(text), "]")
			values, end = append(values, span{end + 1, valueEnd}), valueEnd-1
		case c == '\n' && !continuesInlineMap(text, end):
			return values, end
		}
	}
	if continuesInlineMap(text, len(text)) {
		s.keepPending(keyStart, start)
	}
	return values, len(text)
}

// continuesInlineMap reports whether the line that ends at lineEnd leaves a map open for another entry.
func continuesInlineMap(text string, lineEnd int) bool {
	return isOneOf(byteAt(text, skipBackward(text, lineEnd, func(c byte) bool { return c <= ' ' })-1), "{[,")
}
