package redact

import "strings"

// maxUserInfoLength is more than any user name and password in a URL have.
const maxUserInfoLength = 4 << 10

// scanURL masks the password of the URL whose authority starts at start, or a token that is its user name.
func (s *scanner) scanURL(start int) {
	rest, _, _ := strings.Cut(s.text[start:min(len(s.text), start+maxUserInfoLength)], "://")
	if !strings.Contains(rest, "@") {
		return
	}
	rest = rest[:findWordEnd(rest, 0, len(rest), "\"'<>")]
	at := strings.IndexByte(rest, '@')
	if at < 0 || strings.HasPrefix(rest[at:], "@sha256:") {
		return
	}
	// A password, or an email address as the user, may contain "@": the last one before the path ends the user information.
	at += strings.LastIndexByte(rest[at:findWordEnd(rest, at, len(rest), "/?,")], '@')
	user, password, hasPassword := strings.Cut(rest[:at], ":")
	afterPort := strings.TrimLeft(password, "0123456789")
	switch {
	case strings.ContainsAny(user, "/?[") && user != Mask:
	case isTokenLike(user, true):
		s.mask(start, start+at)
	case hasPassword && (afterPort == password || !isOneOf(byteAt(afterPort, 0), "/?,")) && !isPlaceholder(password):
		s.mask(start+len(user)+1, start+at)
	}
}

// scanBareLogins masks the password in user:password@host without a scheme.
func (s *scanner) scanBareLogins() {
	for offset := 0; ; offset++ {
		n := strings.IndexByte(s.text[offset:], '@')
		if n < 0 {
			return
		}
		offset += n
		start := skipBackward(s.text, offset, func(c byte) bool { return isAlnum(c) || isOneOf(c, "!#$^*+~") })
		if byteAt(s.text, start-1) == ':' && isAlnum(byteAt(s.text, start-2)) && isStrongPassword(s.text[start:offset]) {
			s.mask(start, offset)
		}
	}
}

// scanDataSourceName masks the password in Go's user:password@tcp(host) and in Oracle's jdbc:oracle:thin:user/password@host.
func (s *scanner) scanDataSourceName(start, end int) {
	text := s.text
	separator := ":"
	if text[start] == '@' {
		start, end = skipBackward(text, start, func(c byte) bool { return c > ' ' && !isQuote(c) }), start
	} else {
		start, end, separator = end, findWordEnd(text, end, maxLookaround, "@"), "/"
	}
	if user, password, found := strings.Cut(text[start:end], separator); found && byteAt(text, end) == '@' && !isPlaceholder(password) {
		s.mask(start+len(user)+1, end)
	}
}
