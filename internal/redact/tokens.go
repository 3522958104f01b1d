package redact

import "strings"

// tokenPrefixes start the tokens of well-known services. A token of another
// service is still masked if it is random; see scanEncodedRuns.
const tokenPrefixes = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glcbt- gloas- glsa_ glc_ xoxb- xoxp- xoxa- xoxs- xoxr- xoxe xapp- " +
	"npm_ pypi-Ag rubygems_ hf_ dop_v1_ doo_v1_ dckr_pat_ dckr_oat_ hvs. hvb. SG. ya29. AIza GOCSPX- AKIA ASIA sha256~ AGE-SECRET-KEY- " +
	"sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shpat_ shpss_ shpca_ dapi pul- squ_ sqp_ sqa_ bkua_ NRAK- PMAK- tskey- lin_api_ " +
	"sntrys_ sntryu_ sbp_ pplx- gsk_ nvapi- xkeysib- CCIPAT_ ATATT AKCp dp.pt. dp.st. eyJ $2a$ $2b$ $2y$ $apr1$ $argon2 $6$"

// webhookPrefixes precede a URL path, or a workflow command's argument, that is a credential.
const webhookPrefixes = "hooks.slack.com/ hooks.zapier.com/ webhook.office.com/ discord.com/api/webhooks/ api.telegram.org/bot ::add-mask::"

const (
	// minRandomTokenLength is the length from which a random string is masked without any context.
	minRandomTokenLength = 24
	// minUndividedLength is the length from which a slash in a random string is taken for base64 and not for a path.
	minUndividedLength = 40
	// minEncodedLength is the length of the shortest base64 that is examined without any context: nine bytes.
	minEncodedLength = 12
)

// identifierLabels precede random strings that are not credentials.
const identifierLabels = "id ids uid uuid hash digest checksum sum h1 md5 sha sha1 sha256 sha384 sha512 integrity etag fingerprint thumbprint " +
	"version revision commit nonce req request trace span buildid boundary cursor"

func isBase64Byte(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }

// isEncodedByte accepts the standard and the URL-safe base64 alphabets.
func isEncodedByte(c byte) bool { return isBase64Byte(c) || c == '-' || c == '_' }

// scanPrefixedToken masks the token that starts with prefix at start.
func (s *scanner) scanPrefixedToken(start int, prefix string) {
	text := s.text
	if !strings.HasPrefix(text[start:], prefix) {
		return
	}
	bodyStart := start + len(prefix)
	if strings.ContainsAny(prefix, "/:") {
		end := findWordEnd(text, bodyStart, len(text), "\"'`<>),")
		if value := text[bodyStart:end]; !isPlaceholder(value) && (len(value) >= minTokenLength || prefix[0] == ':') {
			s.mask(bodyStart, end)
		}
		s.resume[prefixTrigger] = end
		return
	}
	if isAlnum(byteAt(text, start-1)) {
		return
	}
	accept := isNameByte
	if prefix == "eyJ" || prefix[0] == '$' {
		accept = func(c byte) bool { return isNameByte(c) || isOneOf(c, "+/=") || prefix[0] == '$' && isOneOf(c, "$,") }
	}
	end := skipForward(text, bodyStart, maxLookaround, accept)
	// Names such as "sk-learn-iris" and "npm_config_cache" share a prefix with tokens.
	body := strings.TrimRight(text[bodyStart:end], ".")
	isCodeword := !anyByte(body, func(c byte) bool { return !isUpper(c) && !isDigit(c) }) && (len(prefix) != len("AKIA") || len(body) == minTokenLength)
	if len(body) < minTokenLength || !isCodeword && !isPasswordLike(body) || isAlnum(prefix[len(prefix)-1]) && !isCodeword && !isTokenLike(body, true) && prefix != "eyJ" {
		if end-bodyStart == maxLookaround {
			s.resume[prefixTrigger] = end
		}
		return
	}
	end = skipForward(text, end, len(text), accept)
	s.mask(start, start+len(strings.TrimRight(text[start:end], ".")))
	s.resume[prefixTrigger] = end
}

// scanEncodedRuns examines each long run of base64 bytes.
func (s *scanner) scanEncodedRuns() {
	text := s.text
	// A run of minEncodedLength bytes contains one of the probed offsets.
	for probe := minEncodedLength - 1; probe < len(text); probe += minEncodedLength {
		start := probe + 1
		var classes byteClass
		for start > 0 && encodedByteClasses[text[start-1]] != 0 {
			start--
			classes |= encodedByteClasses[text[start]]
		}
		if start > probe {
			continue
		}
		for probe++; probe < len(text) && encodedByteClasses[text[probe]] != 0; probe++ {
			classes |= encodedByteClasses[text[probe]]
		}
		// A run that starts inside an escape sequence is left to the decoded text.
		if probe-start >= minEncodedLength && classes&upperClass != 0 && classes&lowerClass != 0 && !isInsideEscape(text, start) {
			s.scanEncodedRun(start, skipForward(text, probe, len("=="), func(c byte) bool { return c == '=' }))
		}
	}
}

func isInsideEscape(text string, offset int) bool {
	if byteAt(text, offset-1) == '[' || byteAt(text, offset-1) == ';' { // in a colour code
		offset = skipBackward(text, offset, func(c byte) bool { return isDigit(c) || c == ';' || c == '[' })
	}
	if !isOneOf(byteAt(text, offset-1), "\\%\x1b") {
		return false
	}
	_, size := decodeEscape(text[offset-1:])
	return size > 0
}

// byteClass is a set of kinds of byte.
type byteClass uint8

const (
	upperClass byteClass = 1 << iota
	lowerClass
	otherClass
)

// encodedByteClasses is 0 for the bytes that isEncodedByte rejects.
var encodedByteClasses = func() (classes [256]byteClass) {
	for c := range byte(0x80) {
		switch {
		case isUpper(c):
			classes[c] = upperClass
		case isLower(c):
			classes[c] = lowerClass
		case isEncodedByte(c):
			classes[c] = otherClass
		}
	}
	return classes
}()

func (s *scanner) scanEncodedRun(start, end int) {
	text := s.text
	if decoded := decodeBase64Text(text[start:end]); decoded != "" {
		// An entry of a Secret's data, whose header may be out of view, has this form.
		isMappingValue := strings.HasSuffix(text[:start], ": ") && isAtLineEnd(text, end) && isAtLineStart(text, skipBackward(text, start-len(": "), isNameByte))
		if isMappingValue || s.isEncodedCredential(decoded) {
			s.mask(start, end)
		}
		return
	}
	if end-start < minRandomTokenLength {
		return
	}
	if run := text[start:end]; len(run) >= minUndividedLength && allBytes(run, isPEMByte) && run[0] != '/' && !isOneOf(byteAt(text, start-1), ".:") && isRandom(run) {
		s.scanRandomPart(start, end)
		return
	}
	// Plain words divide a path or a name into the parts that may be random.
	start = skipForward(text, start, len("//"), func(c byte) bool { return c == '/' })
	partStart := start
	for wordStart := start; wordStart < end; {
		wordEnd := skipForward(text, wordStart, end-wordStart, isAlnum)
		if word := text[wordStart:wordEnd]; isWord(word) && !anyByte(word, isUpper) || hasPrefixFold(word, "sha") && isListed(word, "sha1 sha256 sha384 sha512") {
			s.scanRandomPart(partStart, wordStart-1)
			partStart = wordEnd + 1
		}
		wordStart = wordEnd + 1
	}
	s.scanRandomPart(partStart, end)
}

// isEncodedCredential reports whether decoded base64 is, or contains, a credential.
func (s *scanner) isEncodedCredential(decoded string) bool {
	decoded = strings.TrimSpace(decoded)
	if user, _, isLogin := strings.Cut(decoded, ":"); isLogin && !strings.ContainsAny(decoded, " \n") && user != "" || isPasswordLike(decoded) {
		return true
	}
	return s.depth < maxDecodeDepth && len(s.redactor.scan(decoded, s.depth+1).spans) > 0 || strings.Contains(decoded, "PRIVATE KEY")
}

// scanRandomPart masks text[start:end] if it is random and is not labelled as an identifier or a hash.
func (s *scanner) scanRandomPart(start, end int) {
	// The name of a test or of a function can be dense with acronyms and numbers.
	if end-start < minRandomTokenLength || byteAt(s.text, end) == '(' || strings.Contains(s.text[start:end], "Test") || strings.HasPrefix(s.text[start:], "test") {
		return
	}
	if isRandom(s.text[start:end]) && !isLabelledIdentifier(s.text, start) {
		s.mask(start, end)
	}
}

// isLabelledIdentifier reports whether the word before start calls the value at start an identifier or a hash.
func isLabelledIdentifier(text string, start int) bool {
	labelEnd := skipBackward(text, start, func(c byte) bool { return isOneOf(c, " \t\"'=:-_[") })
	var buffer [maxNameWords]nameWord
	label := text[skipBackward(text, labelEnd, isNameByte):labelEnd]
	words := splitName(buffer[:0], label)
	return isListed(label, identifierLabels) || len(words) > 0 && isListed(words[len(words)-1].text, identifierLabels)
}
