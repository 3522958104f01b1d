package logs

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

func (e *logEntry) parse(body string) {
	if !e.parseJSON(body) && !e.parseKlog(body) && !e.parseLogfmt(body) {
		e.parsePlain(body)
	}
}

// parseJSON reads zap, logrus, slog, bunyan, and the journal's and Docker's JSON.
func (e *logEntry) parseJSON(body string) bool {
	if !strings.HasPrefix(body, `{"`) && !strings.HasPrefix(body, `{ "`) {
		return false
	}
	e.readObject(body)
	if e.nestedLine == "" || e.message != "" {
		e.message = cmp.Or(e.message, e.getFallbackMessage(body))
		return true
	}
	// The journal and Docker carry a line that has a format of its own.
	outer := *e
	*e = logEntry{unit: outer.unit, host: outer.host}
	e.parse(strings.TrimRight(outer.nestedLine, "\r\n"))
	e.level = cmp.Or(e.level, outer.level)
	if !outer.at.IsZero() {
		e.at, e.clock, e.hasZone = outer.at, ci.Exact, true
	}
	return true
}

// getFallbackMessage returns the message for a structured entry that has none.
func (e *logEntry) getFallbackMessage(body string) string {
	if e.err != "" {
		return ""
	}
	return body
}

func (e *logEntry) readObject(object string) {
	visitMembers(object, e.set)
}

// parseKlog reads "E0720 10:11:56.439223    2572 file.go:755] message".
func (e *logEntry) parseKlog(body string) bool {
	const dateSize = len("E0720 ")
	body = strings.TrimLeft(body, " ")
	month, date := lex.ParseDigits(body, 1, 3), lex.ParseDigits(body, 3, 5)
	if len(body) < dateSize || month < 1 || month > 12 || date < 1 || date > 31 {
		return false
	}
	severity := strings.IndexByte("IWEF", body[0])
	timeOfDay, rest, timed := timestamp.CutTimeOfDay(body[dateSize:])
	_, message, headed := strings.Cut(rest, "]")
	if severity < 0 || !timed || !headed {
		return false
	}
	e.level = [...]string{ci.LevelInfo, ci.LevelWarning, ci.LevelError, ci.LevelFatal}[severity]
	e.at, e.clock = timestamp.WithoutYear(time.Month(month), date, timeOfDay), ci.NoYear
	e.message = strings.TrimPrefix(message, " ")
	// controller-runtime's older adapter puts the logger's name or a space first.
	if pairs := strings.Index(e.message, `"msg"=`); pairs >= 0 && strings.Count(e.message[:pairs], " ") <= 1 {
		whole := e.message
		e.message = ""
		e.readPairs(whole[pairs:])
		e.message = cmp.Or(e.message, whole)
	} else if strings.HasPrefix(e.message, `"`) {
		if quoted, rest := cutValue(e.message); e.readPairs(rest) {
			e.message = unquote(quoted)
		}
	}
	return true
}

func (e *logEntry) parseLogfmt(body string) bool {
	key, _, _ := strings.Cut(body[:min(len(body), maxFirstKeyLength)], "=")
	if len(key) >= min(len(body), maxFirstKeyLength) || strings.Contains(key, " ") {
		return false
	}
	if !e.readPairs(body) || e.message == "" && e.level == "" {
		*e = logEntry{unit: e.unit, host: e.host}
		return false
	}
	e.message = cmp.Or(e.message, e.getFallbackMessage(body))
	return true
}

// maxFirstKeyLength limits the search for "=".
const maxFirstKeyLength = 24

// readPairs reads the key=value pairs of logfmt and klog, and reports whether
// the line held nothing else.
func (e *logEntry) readPairs(pairs string) bool {
	for {
		if pairs = strings.TrimLeft(pairs, " "); pairs == "" || pairs[0] == '\n' {
			return true
		}
		key, rest, ok := strings.Cut(pairs, "=")
		if !ok || key == "" || key[0] != '"' && strings.Contains(key, " ") {
			return false
		}
		var value string
		value, pairs = cutValue(rest)
		e.set(unquote(key), unquote(value))
	}
}

// cutValue cuts a word, a quoted string, a bracketed value or a klog block from text.
func cutValue(text string) (value, rest string) {
	if block, ok := strings.CutPrefix(text, "<\n"); ok {
		block, rest, _ = strings.Cut(block, "\n >")
		return lex.JoinUnindented(strings.TrimSpace(block), "\n"), rest
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = findClosingQuote(text, i)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ' ', '\n':
			if depth <= 0 {
				return text[:i], text[i:]
			}
		}
	}
	return text, ""
}

// findClosingQuote returns the offset of the quote that closes the one at open, or of the end.
func findClosingQuote(text string, state int) int {
	for at := state + 1; ; at++ {
		n := strings.IndexByte(text[at:], '"')
		if n < 0 {
			return len(text)
		}
		at += n
		escapes := 0
		for text[at-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at
		}
	}
}

// unquote keeps as they are the values that Go would not have quoted so.
func unquote(value string) string {
	if len(value) < 2 || value[0] != '"' {
		return value
	}
	if plain, isSimple := unquoteSimple(value); isSimple {
		return plain
	}
	if plain, err := strconv.Unquote(value); err == nil {
		return plain
	}
	return value
}

// unquoteSimple unquotes a string in which only quotation marks and backslashes are escaped.
// Errors quote each other in that way, and strconv.Unquote decodes them rune by rune.
func unquoteSimple(value string) (plain string, isSimple bool) {
	if value[len(value)-1] != '"' {
		return "", false
	}
	rest := value[1 : len(value)-1]
	var unquoted strings.Builder
	for {
		before, after, found := strings.Cut(rest, `\`)
		switch {
		case !found && unquoted.Len() == 0:
			return rest, true
		case !found:
			unquoted.WriteString(rest)
			return unquoted.String(), true
		case after == "" || after[0] != '"' && after[0] != '\\':
			return "", false
		}
		unquoted.Grow(len(rest))
		unquoted.WriteString(before)
		unquoted.WriteByte(after[0])
		rest = after[1:]
	}
}

// parsePlain reads a line that may start with a time, and name its level soon after.
func (e *logEntry) parsePlain(body string) {
	e.message = body
	start := strings.TrimLeft(body, " [")
	if at, rest, ok := timestamp.Cut(start); ok {
		e.at, e.message = at, strings.TrimLeft(rest, "]: \t")
	} else if at, rest, ok := timestamp.CutSyslog(start); ok {
		e.at, e.clock, e.message = at, ci.NoYear, strings.TrimLeft(rest, "]: \t")
	} else if stamp, _, ok := strings.Cut(body[:min(len(body), maxFirstKeyLength)], "\t"); ok && stamp != "" && lex.IsDigit(stamp[0]) {
		if e.at = timestamp.Parse(stamp); !e.at.IsZero() {
			e.message = body[len(stamp)+1:]
		}
	}
	if !e.parseConsole(e.message) {
		e.level = findLeadingLevel(e.message)
	}
}

// parseConsole reads what follows the time in zap's console format: level,
// logger, caller, message and a JSON object, between tabs.
func (e *logEntry) parseConsole(body string) bool {
	line, _, _ := strings.Cut(body, "\n")
	level, line, tabbed := strings.Cut(line, "\t")
	if !tabbed || parseLevel(level) == "" {
		return false
	}
	e.level = parseLevel(level)
	line, _, hasObject := strings.Cut(line, "\t{")
	if hasObject {
		e.readObject(body[len(level)+len(line)+2:])
	}
	for range 2 {
		name, rest, more := strings.Cut(line, "\t")
		if !more || strings.Contains(name, " ") {
			break
		}
		if line = rest; !strings.Contains(name, ".go:") {
			e.logger = name
		}
	}
	e.message = line
	return true
}
