package redact

import (
	"slices"
	"strings"
)

// anchorLength is how many bytes at either end of a generated secret identify
// it, so that it is also masked where a message truncates it.
const anchorLength = 12

// defaultPasswords are public defaults. Masking them would hide ordinary words and protect nothing.
const defaultPasswords = "password passwd secret postgres postgresql mariadb rabbitmq keycloak minioadmin elastic grafana changeme changeit " +
	"example testing default unused ignored placeholder github runner docker"

// knownSecret is the value of a secret environment variable, or one line of it.
type knownSecret struct {
	value string
	// isGenerated is set when no ordinary text starts or ends as value does.
	isGenerated bool
}

// New returns a Redactor that also masks, wherever they occur, the credentials in
// environ, which has the form of os.Environ: the values of variables with
// credential names, and the passwords in other values such as DATABASE_URL.
func New(environ []string) *Redactor {
	r := &Redactor{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		p := pair{name: strings.ToUpper(name), isCertain: true}
		if p.sensitivity = classifyName(p.name); p.sensitivity != notSensitive && p.accepts(value) {
			r.addSecret(value)
		}
		for _, found := range (*Redactor)(nil).scan(value, 0).spans {
			r.addSecret(value[found.start:found.end])
		}
	}
	return r
}

func (r *Redactor) addSecret(value string) {
	const minNumberLength = 8
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) < minPasswordLength || len(line) < minNumberLength && allBytes(line, isDigit) ||
			isListed(line, defaultPasswords) || isPlaceholder(line) || strings.HasPrefix(line, "-----") {
			continue
		}
		secret := knownSecret{line, len(line) > anchorLength && !isPath(line) && isTokenLike(line, true)}
		if !slices.Contains(r.secrets, secret) {
			r.secrets = append(r.secrets, secret)
		}
	}
}

func (s *scanner) scanKnownSecrets() {
	if s.redactor == nil {
		return
	}
	for _, secret := range s.redactor.secrets {
		s.maskTruncatedSecret(secret.value)
		if !secret.isGenerated {
			s.maskOccurrences(secret.value, 0, len(secret.value))
			continue
		}
		s.maskOccurrences(secret.value, 0, anchorLength)
		s.maskOccurrences(secret.value, len(secret.value)-anchorLength, len(secret.value))
	}
}

// maskOccurrences masks each occurrence of secret[anchorStart:anchorEnd], with as much of secret as surrounds it.
func (s *scanner) maskOccurrences(secret string, anchorStart, anchorEnd int) {
	text := s.text
	for offset := 0; ; {
		n := strings.Index(text[offset:], secret[anchorStart:anchorEnd])
		if n < 0 {
			return
		}
		start, end := offset+n, offset+n+anchorEnd-anchorStart
		for i := anchorStart - 1; i >= 0 && start > 0 && text[start-1] == secret[i]; i-- {
			start--
		}
		for i := anchorEnd; i < len(secret) && end < len(text) && text[end] == secret[i]; i++ {
			end++
		}
		s.mask(start, end)
		offset = end
	}
}

// maskTruncatedSecret masks a prefix of secret before an ellipsis, and a suffix after one.
func (s *scanner) maskTruncatedSecret(secret string) {
	const ellipsis = "…"
	for offset := 0; ; offset += len(ellipsis) {
		n := strings.Index(s.text[offset:], ellipsis)
		if n < 0 {
			return
		}
		offset += n
		before, after := strings.TrimSuffix(s.text[:offset], " "), strings.TrimPrefix(s.text[offset+len(ellipsis):], " ")
		for length := minPasswordLength; length < len(secret); length++ {
			if strings.HasSuffix(before, secret[:length]) {
				s.mask(len(before)-length, len(before))
			}
			if strings.HasPrefix(after, secret[len(secret)-length:]) {
				s.mask(len(s.text)-len(after), len(s.text)-len(after)+length)
			}
		}
	}
}
