package failuretext

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Frame is a source position in a stack trace or a diagnostic.
type Frame struct {
	File     string
	Line     int
	Function string
}

// position is a source position at the start of a text.
type position struct {
	Frame
	hasColumn bool
	// rest is the text after the position.
	rest string
}

// ParseSourcePosition parses a word such as "pkg/cart.go:12:".
func ParseSourcePosition(word string) (Frame, bool) {
	p, found := parsePosition(word)
	return p.Frame, found && strings.Trim(p.rest, ":") == ""
}

// parsePosition reads "file:12", "file:12:3", "file(12,3)" or "file:[12,3]" at the start of text.
func parsePosition(text string) (position, bool) {
	for index := 1; index+1 < len(text) && text[index] != ' '; index++ {
		if text[index] != ':' && text[index] != '(' {
			continue
		}
		rest := strings.TrimPrefix(text[index+1:], "[")
		digits := countLeading(rest, isDigit)
		if digits == 0 || !isSourceFile(text[:index]) {
			continue
		}
		p := position{File: text[:index]}
		p.Line, _ = strconv.Atoi(rest[:digits])
		if rest = rest[digits:]; len(rest) > 1 && (rest[0] == ':' || rest[0] == ',') && isDigit(rest[1]) {
			p.hasColumn, rest = true, rest[1+countLeading(rest[1:], isDigit):]
		}
		if text[index] == '(' || text[index+1] == '[' {
			rest = strings.TrimLeft(rest, ")],0123456789")
		}
		p.rest = rest
		return p, true
	}
	return position{}, false
}

func isSourceFile(file string) bool {
	dot := strings.LastIndexByte(file, '.')
	if dot <= 0 || strings.HasPrefix(file, "http") && strings.Count(file, "/") == len("//") {
		return false
	}
	switch file[dot+1:] {
	case "go", "py", "pyi", "pyx", "java", "kt", "kts", "scala", "groovy", "gradle", "clj", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte", "coffee",
		"rb", "rake", "rs", "php", "cs", "fs", "vb", "c", "cc", "cpp", "cxx", "cu", "h", "hh", "hpp", "m", "mm", "swift", "dart", "zig", "ex", "exs", "erl",
		"hs", "ml", "lua", "jl", "pl", "pm", "r", "R", "f90", "sh", "bash", "bats", "tf", "proto", "sql", "css", "scss", "less", "html", "md", "rst", "tex",
		"yaml", "yml", "json", "toml", "xml", "feature":
		return true
	}
	return false
}

// IsTestFile reports whether a file's base name follows a convention for tests.
func IsTestFile(name string) bool {
	return containsAny(name, "_test.", "test_", "Test", ".test.", "spec.", "Spec.", "IT.")
}

// isDependencyFile reports whether a file is outside the repository's own source.
func isDependencyFile(file string) bool {
	return containsAny(file, "node_modules", "site-packages", "dist-packages", "/pkg/mod/", ".cargo/registry", "/gems/", "/lib/python", "/go/src/runtime/", "/go/src/testing/") ||
		hasAnyPrefix(file, "/usr/", "/rustc/", "/opt/hostedtoolcache/", "node:", "internal/modules/", "<")
}

var tracePrefixes = newAffixList(`File "`, "goroutine ", "created by ", "Traceback (", "Error Trace:", "In [", "java.lang.Thread.State", "stack backtrace:", "[signal ")

// isFrame reports whether the line belongs to a stack trace and holds no message.
func isFrame(body string) bool {
	if rest, found := strings.CutPrefix(body, "at "); found {
		return hasAnySuffix(rest, ")", "]", " {") || strings.Contains(rest, ":") && strings.Count(rest, " ") <= 1 || strings.Contains(rest, ":line ")
	}
	if tracePrefixes.matchesStart(body) ||
		strings.HasPrefix(body, "... ") && hasAnySuffix(body, " more", " omitted") || body[0] == '"' && strings.Contains(body, " prio=") {
		return true
	}
	// A numbered native frame, as in "12: 0x7f3a in main".
	if digits := countLeading(body, isDigit); digits > 0 && strings.HasPrefix(body[digits:], ": ") {
		return containsAny(body, " 0x", "::")
	}
	// Ruby, RSpec and Vitest put a word or a sign before the position.
	for _, prefix := range [...]string{"from ", "# ", "❯ "} {
		body = strings.TrimPrefix(body, prefix)
	}
	p, found := parsePosition(body)
	if !found {
		return false
	}
	rest := strings.TrimLeft(p.rest, ": ")
	return rest == "" && !strings.HasSuffix(p.File, "_test.go") || p.rest == "" || hasAnyPrefix(rest, "+0x", "@ ") ||
		strings.HasPrefix(p.rest, ":in ") && !strings.Contains(p.rest, "': ") ||
		strings.HasSuffix(p.File, ".py") && !p.hasColumn && !strings.Contains(strings.TrimPrefix(rest, "in "), " ")
}

var (
	pythonFrame = pattern.Lazy(`^File "([^"]+)", line (\d+)(?:, in (.+))?`)
	dotnetFrame = pattern.Lazy(`^at ([^(]+)\(.*\) in (.+):line (\d+)`)
)

// parseFrame returns the position that a line names. isOutermostFirst is set for Python's order of frames.
func parseFrame(l *line) (frame Frame, isOutermostFirst, found bool) {
	switch {
	case strings.HasPrefix(l.body, `File "`):
		if match := pythonFrame().FindStringSubmatch(l.body); match != nil {
			number, _ := strconv.Atoi(match[2])
			return Frame{match[1], number, match[3]}, true, true
		}
	case strings.Contains(l.body, ":line "):
		if match := dotnetFrame().FindStringSubmatch(l.body); match != nil {
			number, _ := strconv.Atoi(match[3])
			return Frame{match[2], number, match[1]}, false, true
		}
	}
	if l.kind == kindSource || !strings.ContainsAny(l.body, ":(") {
		return Frame{}, false, false
	}
	for word := range strings.FieldsFuncSeq(l.body, func(r rune) bool {
		return r == ' ' || r == '\t' || r == '[' || r == ']' || r == '(' && l.kind == kindFrame
	}) {
		p, found := parsePosition(strings.TrimPrefix(word, "("))
		if !found {
			continue
		}
		if function, _, isCall := strings.Cut(strings.TrimPrefix(l.body, "at "), "("); isCall && l.startsWith("at ") {
			p.Function = strings.TrimSpace(function)
		} else if _, function, found := strings.Cut(l.body, ": in "); found {
			p.Function = function
		}
		return p.Frame, l.kind == kindFrame && strings.HasSuffix(p.File, ".py"), true
	}
	return Frame{}, false, false
}

// Frames returns the source positions that the text names, innermost first.
func (d *Document) Frames() []Frame {
	var frames, pythonFrames []Frame
	for index := range d.lines {
		l := &d.lines[index]
		if l.flags&(Captured|Noise|Command) != 0 || l.level == levelInfo {
			continue
		}
		frame, isOutermostFirst, found := parseFrame(l)
		switch {
		case !found:
		case isOutermostFirst:
			pythonFrames = append(pythonFrames, frame)
		default:
			if l.kind == kindFrame && index > 0 && strings.HasSuffix(frame.File, ".go") && isGoCall(d.lines[index-1].body) {
				call := d.lines[index-1].body
				frame.Function = call[:strings.LastIndexByte(call, '(')]
			}
			frames = append(frames, frame)
		}
	}
	slices.Reverse(pythonFrames)
	return append(pythonFrames, frames...)
}

func isGoCall(body string) bool {
	open := strings.IndexByte(body, '(')
	return open > 0 && strings.HasSuffix(body, ")") && !strings.Contains(body[:open], " ")
}
