// Package escape neutralises untrusted text for terminals, workflow commands,
// shells and URLs, and formats the counts and lists that all reports share. It
// does not redact: see package redact.
package escape

import (
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/truncate"
)

// Plain returns valid UTF-8 without escape sequences, characters that reorder
// text, control characters other than line feed and tab, or the "##[" commands
// that CI runners obey anywhere in a line.
func Plain(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t':
			return r
		case r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case IsHidden(r):
			return -1
		}
		return r
	}, cilog.Plain(s))
	if strings.Contains(s, "##") {
		s = strings.NewReplacer("##[", "## [", "##vso[", "## vso[", "##teamcity[", "## teamcity[").Replace(s)
	}
	return s
}

// IsHidden reports whether a character acts on a display instead of showing on it.
func IsHidden(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff' || r == '\ufffe' || r == '\uffff'
}

// Terminal is Plain, and also breaks the "::" that starts a workflow command.
// Indenting does not disarm one, so apply it after text has been wrapped.
func Terminal(s string) string {
	s = Plain(s)
	if !strings.Contains(s, "::") {
		return s
	}
	return MapLines(s, func(text string) string {
		if strings.HasPrefix(text, "::") {
			return ": " + text[1:]
		}
		return text
	})
}

// MapLines rewrites what follows the indentation of each line.
func MapLines(s string, rewrite func(string) string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		out.WriteString(line[:len(line)-len(text)])
		out.WriteString(rewrite(text))
	}
	return out.String()
}

// Line is Terminal on one line, with single spaces, truncated to maxLength
// characters. A maxLength of 0 is no limit.
func Line(s string, maxLength int) string {
	return truncate.Text(Terminal(strings.Join(strings.Fields(Plain(s)), " ")), maxLength, truncate.KeepStart)
}
