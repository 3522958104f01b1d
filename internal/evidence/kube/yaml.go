package kube

import (
	"bytes"
	"io"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

func startsYAML(text []byte) bool {
	if len(text) == 0 || text[0] != '-' && text[0] != '#' && !lex.IsLower(text[0]) {
		return false
	}
	indent := -1
	for line := range bytes.Lines(text) {
		depth, content := splitIndent(line)
		if isBlankOrComment(content) || isDocumentMark(content) {
			continue
		}
		if indent < 0 {
			if isDash(content) {
				content = bytes.TrimLeft(content[1:], " ")
				depth = len(bytes.TrimRight(line, " \t\r\n")) - len(content)
			}
			indent = depth
		} else if depth > indent {
			continue
		}
		key, _, _ := cutKey(content)
		if isResource, mayBeResource := classifyKey(string(key), text); isResource || !mayBeResource {
			return isResource
		}
	}
	return false
}

func isPureYAML(text []byte) bool {
	for line := range bytes.Lines(text[:cilog.LineStart(text, len(text))]) {
		if line[0] == ' ' {
			continue
		}
		if _, content := splitIndent(line); !isBlankOrComment(content) && !isDocumentMark(content) && !isDash(content) && !isTopKey(content) {
			return false
		}
	}
	return true
}

// yamlReader walks block YAML by its indentation. A parser spends most of its
// time on managedFields and pod specs, which this skips line by line. It also
// gives line numbers, and keeps one item in memory. See BenchmarkEventList.
type yamlReader struct {
	*source
	out Output

	size       int    // of the current line, which is still unread; 0 at the end
	indent     int    // where content starts
	content    []byte // without trailing space
	scratch    []byte
	firstError error
}

func readYAML(r io.Reader, out Output) error {
	y := &yamlReader{source: newSource(r), out: out}
	other := newEmbeddedLog(out)
	for y.next(); y.size > 0; {
		switch {
		case y.indent == 0 && y.startsDocument(other.hasLines()):
			other.flush()
			if isDash(y.content) {
				y.readList(resourceFields()["items"], nil)
			} else {
				y.readResource()
			}
			continue
		case other.hasLines() || !isBlankOrComment(y.content) && !isDocumentMark(y.content):
			other.add(y.peekLine(), y.line())
		}
		y.next()
	}
	other.close()
	return y.getError(y.firstError)
}

// startsDocument is strict amid other text, where "message: ..." is a log line.
func (y *yamlReader) startsDocument(isInLog bool) bool {
	content := y.content
	if isDash(content) {
		content = bytes.TrimLeft(content[1:], " ")
	}
	key, _, ok := cutKey(content)
	if ok && isInLog {
		return string(key) == "apiVersion" || string(key) == "kind" || string(key) == "items"
	}
	return ok && resourceFields()[string(key)] != nil
}

func (y *yamlReader) next() {
	y.pos += y.size
	line := y.peekLine()
	y.size = len(line)
	y.indent, y.content = splitIndent(line)
}

// skipBlankLines moves to a line with content, and reports whether there is one.
func (y *yamlReader) skipBlankLines() bool {
	for y.size > 0 && isBlankOrComment(y.content) {
		y.next()
	}
	return y.size > 0
}

// isWithin reports whether the line belongs to the value of a key at indent.
func (y *yamlReader) isWithin(indent int) bool {
	return y.skipBlankLines() && (y.indent > indent || y.indent == indent && isDash(y.content))
}

func (y *yamlReader) readResource() {
	r := resource{line: y.line()}
	y.readMapping(resourceFields(), &r)
	r.emit(y.out)
	// Keys are sorted, so a whole list has its kind after its items.
	if r.isList && r.hasAPIVersion && r.kind == "" && y.firstError == nil {
		y.firstError = newTruncationError(y.line(), "a list")
	}
}

// readMapping reads the keys at the current line's indentation, and at least that line.
func (y *yamlReader) readMapping(keys fields, r *resource) {
	indent := y.indent
	for first := true; y.skipBlankLines() && y.indent >= indent; first = false {
		key, value, ok := cutKey(y.content)
		if !first && indent == 0 && y.indent == 0 && (!isTopKey(y.content) || r.hasAPIVersion && string(key) == "apiVersion") {
			return
		}
		f := keys[string(key)]
		switch {
		case !ok || y.indent > indent:
			y.next()
		case f == nil || f.set == nil && f.keys == nil && f.setEntry == nil && !f.items:
			y.skipValue(indent)
		case f.set != nil:
			f.set(r, y.readScalar(value, indent))
		default:
			y.readCollection(f, r, value, indent)
		}
	}
}

// skipValue skips the key on the current line and its value.
func (y *yamlReader) skipValue(indent int) {
	for y.next(); y.isWithin(indent); {
		y.next()
	}
}

// readEntries reads a mapping with arbitrary keys, and skips nested collections.
func (y *yamlReader) readEntries(f *field, r *resource) {
	for indent := y.indent; y.skipBlankLines() && y.indent >= indent; {
		if key, value, ok := cutKey(y.content); ok && len(value) > 0 {
			name := string(key) // key is invalid once the reader advances
			f.setEntry(r, name, y.readScalar(value, indent))
		} else {
			y.skipValue(indent)
		}
	}
}

func (y *yamlReader) readCollection(f *field, r *resource, value []byte, indent int) {
	r.isList = r.isList || f.items
	line := y.line()
	if len(value) > 0 && (value[0] == '{' || value[0] == '[') {
		y.readFlowCollection(f, r, value, indent)
		return
	}
	y.next()
	switch {
	case !y.isWithin(indent):
	case isDash(y.content):
		y.readList(f, r)
	case f.setEntry != nil:
		y.readEntries(f, r)
	case !f.items:
		y.readFields(f, r, line)
	}
}

func (y *yamlReader) readFields(f *field, r *resource, line int) {
	if f.enter != nil {
		f.enter(r, line)
	}
	y.readMapping(f.keys, r)
}

func (y *yamlReader) readList(f *field, r *resource) {
	for indent := y.indent; y.skipBlankLines() && y.indent == indent && isDash(y.content); {
		depth, content := splitIndent(y.content[1:])
		y.indent, y.content = y.indent+1+depth, content
		switch {
		case !y.skipBlankLines() || y.indent <= indent:
		case y.content[0] == '{':
			y.readFlowCollection(f, r, y.content, indent)
		case f.items && y.indent < maxListIndent:
			y.readResource()
		default:
			y.readFields(f, r, y.line())
		}
	}
}

// maxListIndent bounds the recursion into lists of lists, which nothing writes
// more than two deep.
const maxListIndent = 32

func splitIndent(line []byte) (indent int, content []byte) {
	end := len(line)
	for end > 0 && line[end-1] <= ' ' {
		end--
	}
	for indent < end && line[indent] == ' ' {
		indent++
	}
	return indent, line[indent:end]
}

// cutKey splits "key: value". Keys that matter hold no colon or space.
func cutKey(content []byte) (key, value []byte, ok bool) {
	key, value, ok = bytes.Cut(content, []byte{':'})
	if !ok || len(value) > 0 && value[0] != ' ' {
		return nil, nil, false
	}
	return bytes.Trim(key, `"'`), bytes.TrimLeft(value, " "), true
}

func isTopKey(content []byte) bool {
	key, _, _ := cutKey(content)
	return len(key) > 0 && lex.IsLower(key[0]) && bytes.IndexByte(key, ' ') < 0
}

func isBlankOrComment(content []byte) bool { return len(content) == 0 || content[0] == '#' }

func isDash(content []byte) bool {
	return bytes.HasPrefix(content, []byte("- ")) || string(content) == "-"
}

func isDocumentMark(content []byte) bool { return string(content) == "---" || string(content) == "..." }
