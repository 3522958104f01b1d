package cilog

import (
	"bytes"
	"strings"
)

// Unframe is Cut for a line of a job's log. It also removes the prefixes that
// tools put before their children's output: those of docker compose, BuildKit,
// tkn, ts, Turborepo, Lerna and pnpm.
func Unframe(line []byte) (rest, timestamp []byte) {
	rest, timestamp = Cut(line)
	for len(rest) > 0 {
		length := measureToolPrefix(rest)
		if length == 0 {
			break
		}
		var inner []byte
		if rest, inner = Cut(trimPrefix(rest[length:], " ")); timestamp == nil {
			timestamp = inner
		}
	}
	return rest, timestamp
}

// measureToolPrefix returns the length of a tool's prefix without the space after it, or 0.
func measureToolPrefix(line []byte) int {
	var length int
	switch first := line[0]; {
	case first <= ' ':
		return 0
	case first == '#':
		length = measureBuildKitPrefix(line)
	case first == '[':
		length = max(measureTknPrefix(line), measureTsPrefix(line))
	case isDigit(first), 'A' <= first && first <= 'Z':
		length = measureTsPrefix(line)
	case 'a' <= first && first <= 'z', first == '@', first == '.':
		length = measureNamePrefix(line)
	}
	if length < len(line) && line[length] != ' ' {
		return 0
	}
	return length
}

// measureBuildKitPrefix measures "#12 3.456": a build step and its elapsed seconds.
func measureBuildKitPrefix(line []byte) int {
	end := 0
	for _, separator := range []byte("# .") {
		if end+1 >= len(line) || line[end] != separator || !isDigit(line[end+1]) {
			return 0
		}
		end = skipDigits(line, end+1)
	}
	return end
}

// measureTknPrefix measures "[task : step]".
func measureTknPrefix(line []byte) int {
	task := skipName(line, 1)
	if task == 1 || !hasPrefix(line[task:], " : ") {
		return 0
	}
	if step := skipName(line, task+len(" : ")); hasPrefix(line[step:], "]") {
		return step + 1
	}
	return 0
}

// measureTsPrefix measures the default format of ts, "Jan 08 01:02:03", and the
// usual custom ones, "2027-01-08 01:02:03" with or without brackets.
func measureTsPrefix(line []byte) int {
	const months, monthLength = "JanFebMarAprMayJunJulAugSepOctNovDec", len("Jan")
	var end int
	switch {
	case len(line) < len("Jan 00 00:00:00") || line[4] != '-' && line[5] != '-' && line[9] != ':':
		return 0
	case matchesShape(line, "[0000-00-00 00:00:00"):
		end = len("[0000-00-00 00:00:00")
	case matchesShape(line, "0000-00-00 00:00:00"):
		end = len("0000-00-00 00:00:00")
	case len(line) > monthLength && matchesShape(line[monthLength:], " 00 00:00:00") && strings.Contains(months, string(line[:monthLength])):
		end = len("Jan 00 00:00:00")
	default:
		return 0
	}
	if hasPrefix(line[end:], ".") {
		end = skipDigits(line, end+1)
	}
	if line[0] != '[' {
		return end
	}
	if hasPrefix(line[end:], "]") {
		return end + 1
	}
	return 0
}

// measureNamePrefix measures a container's "e2e-1  |", and a workspace package's
// "@shop/cart:", "cart:test:" or "packages/cart test:".
func measureNamePrefix(line []byte) int {
	end := skipName(line, 0)
	name, rest := line[:end], line[end:]
	if len(rest) == 0 || rest[0] != ' ' && rest[0] != ':' {
		return 0
	}
	padded := rest
	for len(padded) > 0 && padded[0] == ' ' {
		padded = padded[1:]
	}
	if hasPrefix(padded, "|") {
		// Tables and diff statistics have this shape too, with a file's name or one space.
		padding := len(rest) - len(padded)
		isReplica := len(bytes.TrimRight(name, "0123456789")) < len(name)
		if (padding > 1 || padding == 1 && isReplica) && !bytes.ContainsAny(name, "./") {
			return len(line) - len(padded) + 1
		}
		return 0
	}
	isPath := func() bool { return string(name) == "." || bytes.IndexByte(name, '/') > 0 }
	if rest[0] == ':' || isPath() {
		if length := measureScriptName(rest[1:]); length > 0 {
			return end + 1 + length
		}
	}
	if name[0] == '@' && rest[0] == ':' && isPath() && bytes.LastIndexByte(name, '@') == 0 {
		return end + 1
	}
	return 0
}

// measureScriptName measures "test:" or "test:unit:", for the usual names of a package's scripts.
func measureScriptName(text []byte) int {
	end := skipName(text, 0)
	switch string(text[:end]) {
	case "test", "build", "lint", "e2e", "typecheck", "check", "prepare", "install", "postinstall":
	default:
		return 0
	}
	for hasPrefix(text[end:], ":") {
		next := skipName(text, end+1)
		if next == end+1 {
			return next
		}
		end = next
	}
	return 0
}

func skipDigits(text []byte, index int) int {
	for index < len(text) && isDigit(text[index]) {
		index++
	}
	return index
}

// skipName skips the characters of a container's, task's or package's name.
func skipName(text []byte, index int) int {
	for ; index < len(text); index++ {
		// The range from '-' to '9' holds '.', '/' and the digits.
		if character := text[index]; (character < 'a' || character > 'z') && (character < '-' || character > '9') && character != '_' && character != '@' {
			break
		}
	}
	return index
}
