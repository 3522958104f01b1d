package logs

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// parseLevel returns the level that a logger's word, or bunyan's number, stands for.
func parseLevel(word string) string {
	if len(word) > len("information") {
		return ""
	}
	switch strings.ToLower(word) {
	case "debug", "trace", "dbg", "10", "20":
		return ci.LevelDebug
	case "info", "information", "notice", "normal", "inf", "30":
		return ci.LevelInfo
	case "warning", "warn", "wrn", "40":
		return ci.LevelWarning
	case "error", "err", "severe", "dpanic", "50":
		return ci.LevelError
	case "fatal", "panic", "critical", "crit", "emerg", "60":
		return ci.LevelFatal
	}
	return ""
}

func parseSyslogPriority(priority string) string {
	levels := [...]string{ci.LevelFatal, ci.LevelFatal, ci.LevelFatal, ci.LevelError, ci.LevelWarning, ci.LevelInfo, ci.LevelInfo, ci.LevelDebug}
	if n := lex.ParseDigits(priority, 0, 1); n >= 0 && n < len(levels) {
		return levels[n]
	}
	return ""
}

// findLeadingLevel finds the level of a plain line. Only capitals, brackets or an
// opening "error:" make a word a level rather than prose.
func findLeadingLevel(message string) string {
	// A thread's or a logger's name may come first.
	const maxWordCount = 4
	rest := strings.TrimPrefix(message, "##")
	for i := range maxWordCount {
		var word string
		word, rest = lex.CutWord(rest)
		bare := strings.TrimPrefix(word, "[")
		end := strings.IndexAny(bare, "]:[")
		if end >= 0 {
			bare = bare[:end]
		}
		if len(bare) < len("err") || len(bare) > len("critical") {
			continue
		}
		marked := !lex.IsLower(bare[1]) || word[0] == '[' || i == 0 && (end >= 0 || strings.HasPrefix(rest, "error:"))
		if marked {
			if level := parseLevel(bare); level != "" {
				return level
			}
		}
	}
	return ""
}
