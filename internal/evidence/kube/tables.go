package kube

import (
	"bytes"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// TableMarkers are literals of which all kubectl output that Tables reads holds one.
func TableMarkers() []string {
	return []string{"LAST SEEN", "LASTSEEN", "Events:", "Restart Count:", paddedNormal, paddedWarning}
}

// An event's type between two columns, which marks a row that has no header.
const (
	paddedNormal  = "  Normal  "
	paddedWarning = "  Warning  "
)

const (
	// maxUnknownLines is how far a table or a description reaches past its last
	// known line. kubectl prints the later lines of a message at the margin.
	maxUnknownLines = 100
	// maxTypeOffset is where the type has come in a row without a header,
	// behind the longest namespace and age.
	maxTypeOffset = 110
)

// TableReader reads events and container states from what "kubectl get events",
// "kubectl events" and "kubectl describe" printed into a file.
type TableReader struct {
	out Output

	header          *header // of the open table
	unknownRowCount int
	description     description
}

// NewTableReader returns a reader for one file.
func NewTableReader(out Output) *TableReader { return &TableReader{out: out} }

// Feed reads whole lines without colours, the first of which has the given number.
func (t *TableReader) Feed(lines []byte, firstLine int) {
	starts := startFinder{lines: lines}
	for at, number := 0, firstLine; at < len(lines); number++ {
		if t.header == nil && !t.description.open {
			start := starts.findLine(at)
			if start < 0 {
				return
			}
			at, number = start, number+bytes.Count(lines[at:start], []byte("\n"))
		}
		line, _, _ := bytes.Cut(lines[at:], []byte("\n"))
		t.read(line, number)
		at += len(line) + 1
	}
}

// startLiterals holds a part of each line that can start a description or a table, or is a row without a header.
// Each starts with a capital, which a search skips to quickly.
var startLiterals = [...]string{"Name:", "MESSAGE", "Message", "Normal  ", "Warning  "}

// startFinder finds the lines that hold one of startLiterals, and reads each byte once for each literal.
type startFinder struct {
	lines []byte
	// ends holds the end of the last match of each literal, or an offset after lines if there is no further match.
	ends [len(startLiterals)]int
}

// findLine returns the start of the first such line from the one that starts at offset from, or -1.
func (f *startFinder) findLine(from int) int {
	for i, literal := range startLiterals {
		if f.ends[i] > from {
			continue
		}
		f.ends[i] = len(f.lines) + 1
		if index := bytes.Index(f.lines[from:], []byte(literal)); index >= 0 {
			f.ends[i] = from + index + len(literal)
		}
	}
	end := slices.Min(f.ends[:])
	if end > len(f.lines) {
		return -1
	}
	return from + bytes.LastIndexByte(f.lines[from:end], '\n') + 1
}

// Close emits what the end of the file left open.
func (t *TableReader) Close() { t.endDescription() }

func (t *TableReader) read(raw []byte, number int) {
	line, printed := cilog.Cut(raw)
	indent, content := splitIndent(line)
	if len(content) == 0 {
		return
	}
	if h := parseHeader(line); h != nil {
		t.header, t.unknownRowCount = h, 0
		if h.hasObject() {
			t.endDescription()
		}
		return
	}
	if t.header != nil && t.readRow(t.header, line, printed, number) {
		t.unknownRowCount, t.description.unknownLineCount = 0, 0
		return
	}
	if start := content[:min(len(content), maxTypeOffset)]; lex.ContainsOneOf(start, paddedNormal, paddedWarning) &&
		(t.readRow(&implicitHeader, line, printed, number) || t.readRow(&implicitNamespaceHeader, line, printed, number)) {
		return
	}
	if t.unknownRowCount++; t.unknownRowCount > maxUnknownLines {
		t.header = nil
	}
	t.readDescribeLine(indent, content, number)
}

func (t *TableReader) readRow(h *header, line, printed []byte, number int) bool {
	rec := h.parseRow(string(line), cilog.Time(printed))
	if rec == nil {
		return false
	}
	rec.Location = ci.Location{File: t.out.File, Line: number}
	if d := &t.description; d.open && !h.hasObject() {
		rec.Namespace, rec.Object, rec.ObjectKind = d.namespace, d.name, d.kind
		if rec.Node == "" {
			rec.Node = d.pod.node
		}
	}
	t.out.emitEvent(finishEvent(rec), "")
	return true
}
