package redact

import "strings"

// pair is a sensitive name whose value is being looked for.
type pair struct {
	name        string
	start       int
	sensitivity sensitivity
	// isCertain is set when the syntax proves that the text after the name is its
	// value. In "failed to fetch token: 503" it does not.
	isCertain bool
	// isProse is set when no operator separates the name and the value.
	isProse bool
}

// scanName examines the name that contains the trigger text[start:end], and masks its value.
func (s *scanner) scanName(start, end int) {
	text := s.text
	start = skipBackward(text, start, isNameByte)
	if text[end-1] == '=' {
		end--
	}
	end = skipForward(text, end, maxLookaround, isNameByte)
	s.resume[nameTrigger] = end
	if end-start == len("key") && byteAt(text, start-1) == ' ' { // "API key"
		if qualifierStart := skipBackward(text, start-1, isLetter); isListed(text[qualifierStart:start-1], "api access secret private license unseal") {
			start = qualifierStart
		}
	}
	p := pair{name: text[start:end], start: start}
	isInQuery := isOneOf(byteAt(text, start-1), "?&") && byteAt(text, end) == '='
	switch p.sensitivity = classifyName(p.name); {
	case isInQuery && (p.name == "sig" || hasSuffixFold(p.name, "signature")):
		p.sensitivity = tokenName
	case isInQuery && (p.name == "code" || p.sensitivity == possibleSecret):
		p.sensitivity = probableSecret
	case strings.EqualFold(p.name, "identified") && hasPrefixFold(text[end:], " by "):
		if valueStart := end + len(" by "); isQuote(byteAt(text, valueStart)) || isEnvironmentName(p.name) {
			s.scanValue(pair{sensitivity: passwordName, isCertain: true}, valueStart)
		}
		return
	case p.name == "PASS" && byteAt(text, end) != '=': // a test's result
		return
	case strings.EqualFold(p.name, "value") && isOneOf(byteAt(text, end), `:"'`): // its name may be out of view
		s.scanNearbyWords(end)
		return
	case hasSuffixFold(p.name, "login") && p.sensitivity == notSensitive, hasSuffixFold(p.name, "SecureString"):
		s.scanNearbyWords(end)
		return
	case p.sensitivity == notSensitive, strings.HasSuffix(p.name, "."):
		return
	}
	if !s.scanNamedValue(p, end) {
		s.scanOperator(p, end)
	}
	if p.sensitivity >= tokenName || p.sensitivity == probableSecret && hasPrefixFold(p.name, "cookie") {
		s.scanNearbyWords(end)
	}
}

// scanNearbyWords masks the words shortly after a credential name that are
// unmistakably passwords. It covers the syntaxes that no other rule knows.
func (s *scanner) scanNearbyWords(start int) {
	const maxDistance = 64
	text := s.text
	for limit := min(len(text), start+maxDistance); start < limit && text[start] != '\n'; start++ {
		end := findWordEnd(text, start, maxLookaround, "\"'`,;:=()[]{}<>")
		if word := strings.TrimSuffix(text[start:end], "."); isStrongPassword(word) && !isOneOf(byteAt(text, end), "(=") && !isOneOf(byteAt(text, start-1), "[;") &&
			!isLabelledIdentifier(text, start) {
			s.mask(start, start+len(word))
		}
		// After an escape sequence, the decoded text has the rest.
		if start = end; isOneOf(byteAt(text, end), "\n\\&\x1b") {
			return
		}
	}
}

// scanOperator reads what separates a name, which ends at end, from its value.
func (s *scanner) scanOperator(p pair, end int) {
	text := s.text
	isQuoted := isQuote(byteAt(text, end))
	afterName := end
	if isQuoted {
		afterName++
	}
	if hasAnyPrefix(text[afterName:], "]=", "] =") { // os.environ["NAME"] = value
		afterName++
	}
	operator := skipBlanks(text, afterName)
	rest := text[operator:]
	switch isFlag := strings.HasPrefix(p.name, "-"); {
	case hasAnyPrefix(rest, "::"), hasAnyPrefix(rest, ":") && byteAt(text, p.start-1) == '/' && !isBlank(byteAt(rest, 1)):
		// A test's node ID, or an image's tag.
	case hasAnyPrefix(rest, "==", "!="):
		s.scanValue(p.limitToProbable(), skipBlanks(text, skipForward(text, operator+1, 2, func(c byte) bool { return c == '=' })))
	case hasAnyPrefix(rest, ":=", "=>", "->", "?="):
		start := skipBlanks(text, operator+2)
		if p.isCertain = isQuoted || findOpeningQuote(text, start) >= 0; !p.isCertain {
			p = p.limitToProbable()
		}
		s.scanValue(p, start)
	case hasAnyPrefix(rest, "=", ":"):
		s.scanAssignment(p, isQuoted, operator, operator == afterName)
	case hasAnyPrefix(rest, ">") && (isQuoted || byteAt(text, p.start-1) != '/'):
		s.scanElementText(p, operator+1)
	case hasAnyPrefix(rest, "(") && operator == end:
		s.scanCollection(p.limitToProbable(), operator)
	case isFlag:
		s.scanFlagValue(p, afterName)
	case isQuoted && hasAnyPrefix(rest, ","):
		if next := skipBlanks(text, operator+1); findOpeningQuote(text, next) >= 0 {
			s.scanValue(p.limitToProbable(), next)
		}
	case operator > afterName && s.isSettingName(p.start):
		p.isCertain = true
		s.scanValue(p, operator)
	case operator > afterName:
		s.scanProse(p, operator)
	}
}

// isSettingName reports whether the word at offset is the NAME of "config set NAME VALUE".
func (s *scanner) isSettingName(offset int) bool {
	before := s.text[:skipBackward(s.text, offset, func(c byte) bool { return c > ' ' })]
	return strings.HasSuffix(before, " config set ") || strings.HasSuffix(before, " configure set ")
}

func (p pair) limitToProbable() pair {
	p.sensitivity = min(p.sensitivity, probableSecret)
	return p
}

// scanAssignment reads the value after the "=" or ":" at operator.
func (s *scanner) scanAssignment(p pair, isNameQuoted bool, operator int, isAttached bool) {
	text := s.text
	start := skipBlanks(text, operator+1)
	isEquals, hasGap := text[operator] == '=', start > operator+1
	if isEquals && isAttached && hasGap {
		return // an empty value, and then the next pair
	}
	if typeEnd := skipForward(text, start, maxLookaround, isLetter); !isEquals && typeEnd > start && hasAnyPrefix(text[typeEnd:], " = ") {
		start = typeEnd + len(" = ") // password: str = "value"
	}
	if s.scanBlockValue(p, start) {
		return
	}
	// In `secret "a-token": not found` the quotes delimit a name and not a key.
	p.isCertain = !hasGap && (isAttached || isNameQuoted) || findOpeningQuote(text, start) >= 0
	s.scanValue(p, start)
}

// scanElementText masks the content of an XML element whose start tag ends at start.
func (s *scanner) scanElementText(p pair, start int) {
	const cdata = "<![CDATA["
	terminator := "</"
	if strings.HasPrefix(s.text[start:], cdata) {
		start, terminator = start+len(cdata), "]]>"
	}
	content, _, isClosed := strings.Cut(s.text[start:min(len(s.text), start+maxLookaround)], terminator)
	if !isClosed && start+len(content) == len(s.text) && isAtLineEnd(s.text, start) {
		s.keepPending(p.start, p.start)
		isClosed = true
	}
	if p.isCertain = true; isClosed && !strings.ContainsAny(content, "<>") && p.accepts(strings.TrimSpace(content)) {
		s.maskValue(start, start+len(content))
	}
}

// scanFlagValue reads the argument after a flag, in a shell command or in a list of arguments.
func (s *scanner) scanFlagValue(p pair, flagEnd int) {
	start := findNextArgument(s.text, flagEnd)
	if start == len(s.text) {
		s.keepPending(p.start, start)
		return
	}
	word := s.text[start:findWordEnd(s.text, start, maxLookaround, "")]
	if start == flagEnd || strings.HasPrefix(strings.TrimLeft(word, `"'`), "-") || isListed(strings.TrimRight(word, `.,:"'`), proseWords) {
		return
	}
	p.isCertain = true
	s.scanValue(p, start)
}

// scanProse reads a value that follows its name in a sentence, a table or a space-separated setting.
func (s *scanner) scanProse(p pair, start int) {
	const maxLinkingWords = 5
	text := s.text
	for range maxLinkingWords {
		end := findWordEnd(text, start, maxLookaround, "")
		word := strings.TrimSuffix(text[start:end], ":")
		if isListed(word, "for of") { // "the password for admin is"
			next := skipBlanks(text, end)
			if hasAnyPrefix(text[next:], "user ") {
				next += len("user ")
			}
			end = findWordEnd(text, next, maxLookaround, "")
		} else if !isListed(word, "is was set to be now as value provided used generated | │") {
			break
		}
		start = skipBlanks(text, end)
	}
	// SQL has PASSWORD 'value', and .netrc has "login NAME password VALUE".
	p.isCertain = p.name == "PASSWORD" && isQuote(byteAt(text, start)) || p.name == "password" && s.isAfterNetrcLogin(p.start) || p.name == "requirepass"
	// The next word may be a pair of its own.
	if end := skipForward(text, start, maxLookaround, isNameByte); byteAt(text, end) == '=' && !isRandom(text[start:end]) && !p.isCertain {
		return
	}
	p.isProse = !p.isCertain
	s.scanValue(p, start)
}

func (s *scanner) isAfterNetrcLogin(offset int) bool {
	before := strings.Fields(s.text[max(0, offset-maxLookaround):offset])
	n := len(before)
	return n >= 4 && before[n-2] == "login" && before[n-4] == "machine"
}

// accepts reports whether value, as the value of this name, is a credential.
func (p pair) accepts(value string) bool {
	const maxStatusLength = 3
	switch {
	case isPlaceholder(value):
		return false
	case p.sensitivity == passwordName && p.isCertain:
		return true
	case p.sensitivity == possibleSecret:
		return isTokenLike(value, isEnvironmentName(p.name) && allBytes(value, isAlnum))
	case p.namesKubernetesSecret() && !anyByte(value, isUpper) && (isResourceName(value) || isQualifiedName(value) || p.isProse && strings.Contains(value, "-")):
		return false
	case p.sensitivity == tokenName && p.isCertain:
		return !isPath(value) && (len(value) > maxStatusLength || !allBytes(value, isDigit))
	case p.isProse && p.sensitivity != passwordName && strings.ContainsAny(value, ":[("):
		return false
	case p.isProse && p.sensitivity == probableSecret && !isEnvironmentName(p.name):
		return isTokenLike(value, false)
	}
	return isPasswordLike(value)
}

// namesKubernetesSecret reports whether the value may be the name of a Secret object.
func (p pair) namesKubernetesSecret() bool {
	return isListed(strings.TrimLeft(p.name, "-"), "secret secrets tlsSecret tls-secret v1.Secret") && !isEnvironmentName(p.name)
}

// isQualifiedName reports whether value has the form namespace/name.
func isQualifiedName(value string) bool {
	namespace, name, found := strings.Cut(value, "/")
	return found && allBytes(namespace, isNameByte) && allBytes(name, isNameByte)
}
