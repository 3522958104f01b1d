package redact

import "strings"

// authSchemes precede the credential in an Authorization header.
const authSchemes = "bearer basic token apikey api-key negotiate ntlm bot oauth ssws splunk jwt dpop"

// maskValue masks a name's value, and skips the names inside it.
func (s *scanner) maskValue(start, end int) {
	s.mask(start, end)
	s.resume[nameTrigger] = max(s.resume[nameTrigger], end)
}

// scanValue masks the literal at start if it is a credential for this name.
func (s *scanner) scanValue(p pair, start int) {
	text := s.text
	if (hasSuffixFold(p.name, "cookie") || hasSuffixFold(p.name, "cookies")) && s.scanCookies(start) {
		return
	}
	if opening := findCollection(text, start); opening >= 0 {
		s.scanCollection(p, opening)
		return
	}
	if quote := findOpeningQuote(text, start); quote >= 0 {
		s.scanQuotedValue(p, quote)
		return
	}
	if !s.scanAuthScheme(p, start) {
		s.scanBareValue(p, start)
	}
}

// findOpeningQuote returns the offset of the quote that opens a string literal at
// start, after a prefix such as b or a dump's type annotation; or -1.
func findOpeningQuote(text string, start int) int {
	const maxAnnotationLength = 48
	quote := start
	switch c := byteAt(text, start); {
	case isOneOf(c, "bruf$@"):
		quote++
	case c == '<' || c == '(': // Gomega's `<string>: `, and go-spew's `(string) (len=3) `
		quote = skipForward(text, start, maxAnnotationLength, func(c byte) bool { return c >= ' ' && !isQuote(c) })
		if annotation := text[start:quote]; !strings.HasSuffix(annotation, ">: ") && !strings.HasSuffix(annotation, ") ") {
			return -1
		}
	}
	if isQuote(byteAt(text, quote)) {
		return quote
	}
	return -1
}

// scanQuotedValue reads the string whose opening quote is at quote, and returns the end of its content.
func (s *scanner) scanQuotedValue(p pair, quote int) int {
	text := s.text
	if delimiter := text[quote:min(len(text), quote+3)]; delimiter == `"""` || delimiter == `'''` {
		quote += 2
	}
	start, end := quote+1, findClosingQuote(text, quote, maxLookaround)
	if !s.scanAuthScheme(p, start) && p.accepts(text[start:end]) {
		end = findClosingQuote(text, quote, len(text))
		s.maskValue(start, end)
	}
	return end
}

// scanAuthScheme reads "SCHEME CREDENTIAL", and reports whether the value has that form.
func (s *scanner) scanAuthScheme(p pair, start int) bool {
	text := s.text
	schemeEnd := skipForward(text, start, maxLookaround, isNameByte)
	if byteAt(text, schemeEnd) != ' ' || schemeEnd == start || p.sensitivity == passwordName {
		return false
	}
	valueStart := skipBlanks(text, schemeEnd)
	end := findWordEnd(text, valueStart, maxLookaround, "\"'`,;)]}<")
	value := text[valueStart:end]
	if isListed(text[start:schemeEnd], authSchemes) {
		if isQuote(byteAt(text, end)) && strings.HasSuffix(value, "=") && !isPasswordLike(value) {
			return true // a parameter, such as realm="registry"
		}
		p.isCertain = !p.isProse && !isListed(value, proseWords)
		if hasSuffixFold(p.name, "authorization") {
			p.sensitivity = tokenName
		}
	} else if !hasSuffixFold(p.name, "authorization") || p.isProse || isPasswordLike(text[start:schemeEnd]) || !isPasswordLike(value) {
		return false
	}
	if p.accepts(value) {
		s.maskValue(valueStart, findWordEnd(text, end, len(text), "\"'`,;)]}<"))
	}
	return true
}

// scanBareValue reads a value without quotes.
func (s *scanner) scanBareValue(p pair, start int) {
	text := s.text
	stops := "\"'`"
	if p.sensitivity == passwordName && p.isCertain && isAtLineStart(text, p.start) {
		stops = "" // nothing encloses the pair, so a quote is part of the password
	}
	end := findWordEnd(text, start, maxLookaround, stops)
	isTruncated := end-start == maxLookaround
	if !isTruncated {
		end = start + len(trimSyntax(text[start:end]))
	}
	if p.isProse {
		end = start + len(strings.TrimRight(text[start:end], "."))
	}
	value := text[start:end]
	if value == "" || isExpression(p, text, start, end) {
		return
	}
	isSetting := !p.isProse && !isListed(value, proseWords)
	if isSetting && isAtLineEnd(text, end) && (isAtLineStart(text, p.start) || strings.Contains(p.name, "_")) {
		p.isCertain = true
	} else if isSetting && !p.isCertain && p.sensitivity == passwordName && isAtLineStart(text, p.start) && !isPlaceholder(value) {
		s.maskValue(start, findLineEnd(text, end)) // a YAML or INI value with spaces
		return
	}
	if !p.accepts(value) {
		return
	}
	if isTruncated {
		end = start + len(trimSyntax(text[start:findWordEnd(text, end, len(text), stops)]))
	}
	s.maskValue(start, end)
}

// trimSyntax removes from a word the punctuation, or the further pairs, that follow a value.
// A password may itself contain any of these characters.
func trimSyntax(word string) string {
	for i := range len(word) {
		if isOneOf(word[i], "&;,") {
			nameEnd := skipForward(word, i+1, maxLookaround, isNameByte)
			if nameEnd > i+1 && isOneOf(byteAt(word, nameEnd), "=:") || word[i] == ';' && word[i+1:] == "User" {
				return word[:i]
			}
		} else if strings.HasPrefix(word[i:], "</") {
			return word[:i]
		}
	}
	return strings.TrimRight(word, ",;)]}>")
}

// isExpression reports whether text[start:end] is source code or a structure, and not a literal.
func isExpression(p pair, text string, start, end int) bool {
	value := text[start:end]
	if isOneOf(value[0], "{[(<&*|") || strings.HasPrefix(value, "map[") {
		return p.sensitivity != passwordName || !isPasswordLike(value) || strings.Contains(value, ":") || isQuote(byteAt(text, end))
	}
	identifier := value[:skipForward(value, 0, len(value), func(c byte) bool { return isLetter(c) || c == '_' || c == '.' })]
	if isEnvironmentName(p.name) && text[start-1] == '=' {
		return false
	}
	if identifier != value {
		return identifier != "" && isOneOf(value[len(identifier)], "([{") && !anyByte(value, isDigit)
	}
	// A variable that is passed on, as in login(password=self.password).
	isCode := isOneOf(byteAt(text, end), ",)") || strings.HasSuffix(text[:start], " = ")
	return isCode && (classifyName(value) != notSensitive && strings.ContainsAny(value, "._") || value == p.name) ||
		isListed(value, "await new") && isBlank(byteAt(text, end))
}

// findCollection returns the offset of the bracket that opens a tuple, a list, a
// call or a conversion at start, such as ("a", "b") or []byte("a"); or -1.
func findCollection(text string, start int) int {
	opening := start
	if strings.HasPrefix(text[start:], "[]") {
		opening += len("[]")
	}
	opening = skipForward(text, opening, maxLookaround, isNameByte)
	if !isOneOf(byteAt(text, opening), "([{") || strings.HasPrefix(text[opening:], Mask) {
		return -1
	}
	first := skipBlanks(text, opening+1)
	isConversion := strings.HasPrefix(text[start:], "[]")
	if findOpeningQuote(text, first) >= 0 && (text[opening] != '{' || isConversion) || isConversion || text[start] == '[' {
		return opening
	}
	return -1
}

// scanCollection reads the elements after the bracket at opening.
func (s *scanner) scanCollection(p pair, opening int) {
	const maxElements = 16
	text := s.text
	start := skipBlanks(text, opening+1)
	if end := findByteListEnd(text, start); end > start && p.sensitivity >= tokenName {
		s.maskValue(start, end)
		return
	}
	// The argument of a call is usually a name, as in getenv("TOKEN"), and the first element of a tuple a user.
	callee := text[skipBackward(text, opening, isNameByte):opening]
	isLiteral := text[opening] != '(' && callee == "" || isListed(callee, "byte uint8 string SecretStr Some")
	element := p
	if element.isCertain = isLiteral; !isLiteral {
		element = element.limitToProbable()
	}
	if findOpeningQuote(text, start) < 0 {
		if text[opening] == '[' && !s.scanAuthScheme(element, start) { // Go prints a header as Name:[value]
			element.isCertain = p.isCertain
			s.scanBareValue(element, start)
		}
		return
	}
	for index := range maxElements {
		quote := findOpeningQuote(text, start)
		if quote < 0 {
			return
		}
		if index == 1 && (hasSuffixFold(p.name, "auth") || hasSuffixFold(p.name, "credentials") || hasSuffixFold(p.name, "creds")) {
			element.sensitivity, element.isCertain = passwordName, true
		}
		end := min(len(text), s.scanQuotedValue(element, quote)+1)
		if byteAt(text, end) != ',' {
			return
		}
		start = skipBlanks(text, end+1)
	}
}

// findByteListEnd returns the end of the bytes that are printed as numbers at start, or start if there are none.
func findByteListEnd(text string, start int) int {
	const minLength = len("1 2 3 4")
	if !isDigit(byteAt(text, start)) {
		return start
	}
	end := skipForward(text, start, len(text), func(c byte) bool { return isHexDigit(c) || isOneOf(c, "x, ") })
	if end-start < minLength || !strings.Contains(text[start:end], " ") {
		return start
	}
	return end
}

// scanCookies masks the name=value list of a Cookie or Set-Cookie header, and reports whether there is one.
func (s *scanner) scanCookies(start int) bool {
	text := s.text
	start = skipForward(text, start, len(`["`), func(c byte) bool { return c == '[' || isQuote(c) })
	end := start
	for next := start; ; next = skipBlanks(text, end+1) {
		nameEnd := skipForward(text, next, maxLookaround, isNameByte)
		if nameEnd == next || byteAt(text, nameEnd) != '=' {
			break
		}
		if end = findWordEnd(text, nameEnd, len(text), ";\"']"); end == nameEnd+1 && byteAt(text, end) == '"' {
			end = min(len(text), findClosingQuote(text, end, len(text))+1)
		}
		if byteAt(text, end) != ';' {
			break
		}
	}
	s.maskValue(start, end)
	return end > start
}
