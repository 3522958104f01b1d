package kube

import (
	"bytes"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/logs"
)

// embeddedLog reads the text between the documents of a dump, such as the pod
// logs in the one stream of "cluster-info dump".
type embeddedLog struct {
	log    *logs.Parser
	tables *TableReader
	out    Output

	lines     []byte
	firstLine int
}

func newEmbeddedLog(out Output) *embeddedLog {
	return &embeddedLog{log: logs.NewParser(out.File), tables: NewTableReader(out), out: out}
}

func (t *embeddedLog) hasLines() bool { return len(t.lines) > 0 }

func (t *embeddedLog) add(line []byte, number int) {
	// ==== START logs for container C of pod NS/P ====
	if header, ok := bytes.CutPrefix(line, []byte("==== START logs for container ")); ok {
		t.flush()
		if words := strings.Fields(string(header)); len(words) > 3 {
			namespace, pod, _ := strings.Cut(words[3], "/")
			t.log = t.log.WithSource(namespace, pod, words[0])
		}
	}
	if !t.hasLines() {
		t.firstLine = number
	}
	t.lines = append(t.lines, line...)
	if len(t.lines) > 4*logs.MaxEntryBytes {
		t.read(logs.LastEntryStart(t.lines))
	}
}

func (t *embeddedLog) flush() { t.read(len(t.lines)) }

// read emits the records in the first n bytes.
func (t *embeddedLog) read(n int) {
	lines := t.lines[:n]
	t.tables.Feed(lines, t.firstLine)
	for at := 0; at < n; {
		_, end := logs.FindEntry(lines, at)
		if entry := lines[at:end]; len(bytes.TrimSpace(entry)) > 0 {
			rec := ci.Record{Line: t.firstLine}
			t.log.Parse(string(entry), &rec)
			t.out.Emit(&rec)
		}
		next := min(lex.LineEnd(lines, end)+1, n)
		t.firstLine += bytes.Count(lines[at:next], newline)
		at = next
	}
	t.lines = t.lines[:copy(t.lines, t.lines[n:])]
}

func (t *embeddedLog) close() {
	t.flush()
	t.tables.Close()
}
