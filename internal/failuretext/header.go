package failuretext

import "strings"

// level is the severity that a logger gave a line.
type level uint8

const (
	levelNone level = iota
	levelInfo       // debug and trace too
	levelWarning
	levelError
)

// header is what a logger put before a message.
type header struct {
	length int
	level  level
	label  string
	// hasTime marks an entry of a long-running program's log, which survives most of its errors.
	hasTime bool
}

// maxHeaderFields covers a date, a time, a thread, a level and a logger.
const maxHeaderFields = 6

var toolLabels = newAffixList("npm ERR!", "npm error", "gyp ERR!", "npm WARN", "npm warn", "npm notice", "gyp info", "gyp WARN", "##[warning]", "##[debug]")

// parseHeader reads the times, tags and level at the start of a line.
func parseHeader(body string) header {
	var h header
	if prefix := toolLabels.findPrefix(body); prefix != "" {
		h.level, h.label = getLevel(strings.Trim(prefix[len("npm"):], " !]")), prefix
		if prefix[0] == '#' {
			h.level = getLevel(strings.Trim(prefix, "#[]"))
		}
		h.length = len(body) - len(strings.TrimLeft(body[len(prefix):], " "))
		return h
	}
	// A log that is recorded inside a step of GitHub Actions has the commands that the runner would have rendered.
	if hasAnyPrefix(body, "::warning", "::notice", "::debug") {
		if _, message, found := strings.Cut(body[len("::"):], "::"); found {
			return header{length: len(body) - len(message), level: levelWarning, label: "##[warning]"}
		}
	}
	rest := body
	for range maxHeaderFields {
		if !mayStartField(rest) {
			break
		}
		field, next, _ := strings.Cut(rest, " ")
		if field == "" || !h.readField(field, len(rest) == len(body)) {
			break
		}
		if rest = next[countLeading(next, isBlankByte):]; h.level != levelNone {
			break
		}
	}
	h.length = len(body) - len(rest)
	if h.level == levelNone {
		h.readStructuredLevel(rest)
	}
	return h
}

// mayStartField rejects most words without reading them to their end. A field that starts
// with a letter is klog's, or a level or a calendar word that is alone or has a bracket or a colon after it.
func mayStartField(text string) bool {
	letterCount := countLeading(text[:min(len(text), maxLevelLength+1)], isLetter)
	if letterCount <= 1 {
		return text != ""
	}
	return (letterCount == len(text) || strings.IndexByte(" :[]", text[letterCount]) >= 0) && (getLevel(text[:letterCount]) != levelNone || isCalendarWord(text[:letterCount]))
}

// readField reports whether one space-separated field belongs to the header.
func (h *header) readField(field string, isFirst bool) bool {
	isBracketed := field[0] == '[' && strings.HasSuffix(strings.TrimSuffix(field, ":"), "]")
	name := strings.Trim(field, "[]:")
	if logrusName, _, found := strings.Cut(name, "["); found && !isBracketed && strings.HasSuffix(field, "]") {
		name = logrusName // as in "ERRO[0012]"
	}
	switch {
	case name == "":
		return false
	case isKlogField(field):
		h.level, h.hasTime = getLevel(field[:1]), true
	case getLevel(name) != levelNone && isLevelField(field, name, isBracketed, isFirst):
		h.level, h.label = getLevel(name), name
	case isTimeField(name):
		h.hasTime = h.hasTime || strings.Contains(name, ":")
	case isCalendarWord(name):
	case isBracketed:
		// "[FAILED]" is a result and "[12/80]" is progress, but "[javac]" and "[main]" are tags.
		return name != strings.ToUpper(name)
	default:
		// BuildKit's step number, and a day of the month.
		return field[0] == '#' && len(field) > 1 && isNumber(field[1:]) || !isFirst && len(field) <= len("31") && isNumber(field)
	}
	return true
}

// isLevelField tells a level from the same word at the start of a sentence.
func isLevelField(field, name string, isBracketed, isFirst bool) bool {
	if len(name) == 1 {
		// apt and the Kotlin compiler.
		return field == name+":" && isFirst
	}
	return isBracketed || strings.HasSuffix(field, ":") || name == strings.ToUpper(name) || isFirst && name == strings.ToLower(name)
}

var structuredEntryPrefixes = newAffixList("time=", "level=", "ts=", "{")

// readStructuredLevel finds the level of a logfmt or JSON entry.
func (h *header) readStructuredLevel(entry string) {
	if !structuredEntryPrefixes.matchesStart(entry) {
		return
	}
	for _, key := range [...]string{"level=", `"level":"`} {
		if _, value, found := strings.Cut(entry, key); found {
			h.level = getLevel(value[:countLeading(value, isWordByte)])
			h.hasTime = !strings.HasPrefix(entry, "level=")
			return
		}
	}
}

const maxLevelLength = len("critical")

func getLevel(name string) level {
	if len(name) > maxLevelLength {
		return levelNone
	}
	var lower [maxLevelLength]byte
	for index := range len(name) {
		if lower[index] = name[index]; isLetter(name[index]) {
			lower[index] |= 'a' - 'A'
		}
	}
	switch string(lower[:len(name)]) {
	case "i", "info", "debug", "debu", "trace", "notice", "verbose":
		return levelInfo
	case "w", "warn", "warning":
		return levelWarning
	case "e", "f", "err", "erro", "error", "fata", "fatal", "severe", "critical":
		return levelError
	}
	return levelNone
}

// isKlogField recognises "E0730".
func isKlogField(field string) bool {
	return len(field) == len("E0102") && strings.IndexByte("IWEF", field[0]) >= 0 && isNumber(field[1:]) && field[1] <= '1'
}

// isTimeField recognises a date, a time of day, and the elapsed seconds that BuildKit repeats in its summary.
func isTimeField(field string) bool {
	const shortest = len("0.114")
	if len(field) < shortest || !isDigit(field[0]) || strings.Trim(field, "0123456789:-/.,TZ+") != "" {
		return false
	}
	return strings.Count(field, ":") >= 2 || strings.Count(field, "-") == 2 || strings.Count(field, "/") == 2 ||
		len(field) <= len("1234.5") && strings.Count(field, ".") == 1 && !strings.ContainsAny(field, ":-/,")
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }

func isLetter(character byte) bool { return 'a' <= character|('a'-'A') && character|('a'-'A') <= 'z' }

func isNumber(text string) bool { return text != "" && countLeading(text, isDigit) == len(text) }
