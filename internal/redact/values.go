package redact

import (
	"encoding/base64"
	"strings"
)

const (
	// minPasswordLength is the least that most systems accept.
	minPasswordLength = 6
	// minTokenLength is the length from which few identifiers look generated.
	minTokenLength = 16
	// maxGeneratedNameLength is the length of a ReplicaSet's hash, the longest generated part of a Kubernetes name.
	maxGeneratedNameLength = 10
)

// keywords are values that select or describe a credential and are none.
const keywords = "true false yes no on off null none nil undefined empty unset auto enabled disabled required optional redacted hidden masked secure " +
	"str string bytes int bool any read write include omit same-origin bearer basic digest oidc oauth oauth2 ldap saml kerberos anonymous " +
	"base64 sha256 sha512 argon2 argon2id pbkdf2 ed25519 scram-sha-256"

// proseWords start a sentence about a credential, as in "password: must not be empty".
const proseWords = "a an the this that is was are has have must should cannot can could does did not no and or to via on in of for from with as if " +
	"flag option argument parameter field value token header requires required invalid incorrect wrong missing expired expected " +
	"too failed error unable ensure please authentication permission input"

// isPlaceholder reports whether value is empty, already masked, a keyword or a reference to a variable.
func isPlaceholder(value string) bool {
	switch {
	case strings.Trim(value, "*. ") == "", len(value) > 2 && strings.Trim(value, "xX-") == "", hasAnyPrefix(strings.TrimPrefix(value, "["), "REDACTED"), hasAnyPrefix(value, "${", "$(", "{{", "%s", "%v", "%q", "%("),
		isListed(strings.TrimRight(value, ".,"), keywords):
		return true
	case value[0] == '$':
		name := strings.TrimPrefix(value[1:], "env:")
		return name != "" && !isDigit(name[0]) && allBytes(name, isNameByte) && (isEnvironmentName(name) || !anyByte(name, isDigit))
	}
	last := value[len(value)-1]
	return (value[0] == '<' && last == '>' || value[0] == '{' && last == '}' || value[0] == '%' && last == '%') && !anyByte(value, isDigit)
}

// isPath reports whether value is a file path or a URL, and not base64 that starts with a slash.
func isPath(value string) bool {
	if scheme, _, isURL := strings.Cut(value, "://"); isURL {
		return allBytes(scheme, isNameByte)
	}
	return hasAnyPrefix(value, "./", "../", "~/") ||
		value[0] == '/' && !isRandom(value) && allBytes(value[1:skipForward(value, 1, len(value), isAlnum)], isLower) ||
		hasAnyPrefix(value, "/Users/") || hasAnyPrefix(value[1:], `:\`)
}

// isResourceName reports whether value consists of short words in one letter
// case, joined by punctuation: a Kubernetes name, a host, a file or a constant.
func isResourceName(value string) bool {
	const separators = "-_./:,"
	if !strings.ContainsAny(value, separators) || anyByte(value, isUpper) && anyByte(value, isLower) && !strings.ContainsAny(value, "./") ||
		allBytes(value, func(c byte) bool { return isHexDigit(c) || c == '-' }) && len(value) >= minTokenLength {
		return false
	}
	for start := 0; start < len(value); {
		end := skipForward(value, start, len(value), isAlnum)
		if part := value[start:end]; len(part) > maxGeneratedNameLength && anyByte(part, isDigit) && anyByte(part, isLetter) ||
			end < len(value) && !isOneOf(value[end], separators) {
			return false
		}
		start = end + 1
	}
	return !isRandom(value)
}

// isPasswordLike reports whether value could be a credential, and is not a word,
// a number, a duration, a name or a path.
func isPasswordLike(value string) bool {
	value = strings.TrimRight(value, ".!?")
	if len(value) < minPasswordLength || !anyByte(value, isLetter) || isPlaceholder(value) || isPath(value) || isResourceName(value) ||
		strings.ContainsAny(value, " \t") || strings.HasSuffix(value, ":") || strings.HasSuffix(value, "Error") || strings.HasSuffix(value, "Exception") ||
		allBytes(value, func(c byte) bool { return isDigit(c) || isOneOf(c, "hmsnu.:+-TZ()") }) ||
		strings.HasPrefix(value, "0xc0") {
		return false
	}
	return anyByte(value, func(c byte) bool { return isDigit(c) || isOneOf(c, "!@#$%^&*+~") }) || isRandom(value) || decodeBase64Text(value) != ""
}

// isStrongPassword reports whether value has both letter cases and digits, and is
// not an identifier with a version in it, such as OAuth2Client or Sha256Digest.
func isStrongPassword(value string) bool {
	const minLength = 8
	if len(value) < minLength || !anyByte(value, isUpper) || !anyByte(value, isLower) || strings.ContainsAny(value, "./_-%") || !isPasswordLike(value) {
		return false
	}
	for start := 0; start < len(value); start++ {
		end := skipForward(value, start, len(value), isDigit)
		if end == start {
			continue
		}
		isVersion := end-start <= 2 || isListed(value[start:end], "128 256 384 509 512")
		isWordBoundary := isUpper(byteAt(value, end)) || end == len(value) && anyByte(value[1:], isUpper) ||
			hasPrefixFold(value[max(0, start-1):], "k8s") || hasPrefixFold(value[max(0, start-1):], "e2e") || hasAnyPrefix(value[end:], "alpha", "beta")
		if !isVersion || !isWordBoundary {
			return true
		}
		start = end
	}
	return false
}

// isTokenLike reports whether value is long and generated. A hexadecimal value
// counts only if allowHex is set, because most of them are hashes and IDs.
func isTokenLike(value string, allowHex bool) bool {
	if len(value) < minTokenLength || !isPasswordLike(value) {
		return false
	}
	return isRandom(value) || allowHex && allBytes(value, isNameByte) && (!anyByte(value, isUpper) || !anyByte(value, isLower))
}

// isRandom reports whether value mixes both letter cases as a random string
// does: unlike in a camel-case identifier, few of its bytes are in pronounceable words.
func isRandom(value string) bool {
	const (
		minLength      = 12
		minCasePercent = 12
		maxWordPercent = 46
		// One word of this length is evidence enough, unless the value is long enough to have one by chance.
		longWordLength, longValueLength = 8, 48
	)
	var upperCount, lowerCount, wordByteCount int
	for start := 0; start < len(value); {
		end := start + 1
		switch c := value[start]; {
		case isLower(c):
			end = skipForward(value, start, len(value), isLower)
			lowerCount += end - start
		case isUpper(c):
			end = skipForward(value, start, len(value), isUpper)
			upperCount += end - start
		case !isDigit(c):
			wordByteCount++ // a separator
		}
		if word := value[start:end]; isWord(word) {
			if len(word) >= longWordLength && len(value) < longValueLength && countVowels(word)*4 >= len(word) {
				return false
			}
			wordByteCount += len(word) + 1 // with its capital
		}
		start = end
	}
	return len(value) >= minLength && min(upperCount, lowerCount)*100 >= minCasePercent*len(value) && wordByteCount*100 <= maxWordPercent*len(value) &&
		!isCamelCase(value)
}

// isCamelCase reports whether most of value is syllables, each with at most one
// capital, as in an identifier of short words such as testMoveDirToItsOwnSubDir.
func isCamelCase(value string) bool {
	const minSyllablePercent = 72
	syllableByteCount := 0
	for start := 0; start < len(value); {
		end := start + 1
		if isLetter(value[start]) {
			end = skipForward(value, end, len(value), isLower)
		}
		if end-start > 1 && (countVowels(value[start:end]) > 0 || value[end-1] == 'y') {
			syllableByteCount += end - start
		}
		start = end
	}
	return syllableByteCount*100 >= minSyllablePercent*len(value)
}

// isWord reports whether a run of letters in one case could be a word, or a capitalised word's remainder.
func isWord(letters string) bool {
	const minLowerLength, minUpperLength = 3, 5
	return len(letters) >= minLowerLength && (isLower(letters[0]) || len(letters) >= minUpperLength) && countVowels(letters) > 0
}

func countVowels(letters string) (count int) {
	for i := range len(letters) {
		switch letters[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u':
			count++
		}
	}
	return count
}

// decodeBase64Text returns the ASCII text that value encodes, or "" if it encodes none.
func decodeBase64Text(value string) string {
	const minLength, probeLength = 7, 8
	value = strings.TrimRight(value, "=")
	if len(value) < minLength {
		return ""
	}
	encoding := base64.RawStdEncoding
	if strings.IndexByte(value, '-') >= 0 || strings.IndexByte(value, '_') >= 0 {
		encoding = base64.RawURLEncoding
	}
	isText := func(c byte) bool { return c >= ' ' && c <= '~' || c == '\n' || c == '\r' || c == '\t' }
	// Decoding the first bytes on the stack rejects nearly every value without an allocation.
	var source, probe [probeLength]byte
	n, err := encoding.Decode(probe[:], source[:copy(source[:], value)])
	if err != nil || !allBytes(string(probe[:n]), isText) || !anyByte(value, isUpper) || allBytes(value, isLetter) && isCamelCase(value) {
		return ""
	}
	// A truncated value returns an error along with the bytes that could be decoded.
	decoded, _ := encoding.DecodeString(value)
	if len(decoded) < len(value)*3/4-2 || !allBytes(string(decoded), isText) {
		return ""
	}
	return string(decoded)
}
