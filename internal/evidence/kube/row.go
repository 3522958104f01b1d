package kube

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

type column uint8

const (
	namespaceColumn column = iota
	lastColumn
	firstColumn
	countColumn
	typeColumn
	reasonColumn
	objectColumn
	kindColumn
	nameColumn
	subobjectColumn
	sourceColumn
	messageColumn
	columnCount
)

var columnsByName = map[string]column{
	"NAMESPACE": namespaceColumn, "LAST": lastColumn, "LASTSEEN": lastColumn, "AGE": lastColumn, "TIME": lastColumn,
	"FIRST": firstColumn, "FIRSTSEEN": firstColumn, "COUNT": countColumn, "TYPE": typeColumn, "REASON": reasonColumn,
	"OBJECT": objectColumn, "KIND": kindColumn, "NAME": nameColumn, "SUBOBJECT": subobjectColumn,
	"SUBOBJECTPATH": subobjectColumn, "SOURCE": sourceColumn, "FROM": sourceColumn, "MESSAGE": messageColumn,
}

// header is the first line of a table of events.
type header struct {
	columns []column
	offsets []int // where each column starts; nil if no header was printed
}

// The columns that are left when "tail", "grep" or --no-headers drops the header.
var (
	implicitHeader          = header{columns: []column{lastColumn, typeColumn, reasonColumn, objectColumn, messageColumn}}
	implicitNamespaceHeader = header{columns: []column{namespaceColumn, lastColumn, typeColumn, reasonColumn, objectColumn, messageColumn}}
)

func (h *header) has(c column) bool { return slices.Contains(h.columns, c) }

func (h *header) hasObject() bool {
	return h.has(objectColumn) || h.has(kindColumn) || h.has(nameColumn)
}

func parseHeader(line []byte) *header {
	if start := bytes.TrimLeft(line, " \t"); len(start) == 0 || strings.IndexByte("LNTF", start[0]) < 0 ||
		!lex.ContainsOneOf(line, "MESSAGE", "Message") {
		return nil
	}
	h := &header{}
	for rest := strings.TrimLeft(string(line), " \t"); rest != ""; {
		offset := len(line) - len(rest)
		var word string
		word, rest = lex.CutWord(rest)
		if c, ok := columnsByName[strings.ToUpper(word)]; ok {
			h.columns, h.offsets = append(h.columns, c), append(h.offsets, offset)
		} else if !strings.EqualFold(word, "SEEN") {
			return nil
		}
	}
	if !h.has(lastColumn) || !h.has(reasonColumn) || !h.has(messageColumn) {
		return nil
	}
	return h
}

// split goes by words, because a message of several lines or a pasted table
// loses the alignment. Offsets only show which cells are empty.
func (h *header) split(line string) (cells [columnCount]string) {
	line = strings.TrimRight(line, " \t")
	rest := strings.TrimLeft(line, " \t")
	message := slices.Index(h.columns, messageColumn)
	aligned := h.offsets != nil
	for i, c := range h.columns[:message] {
		offset := len(line) - len(rest)
		if aligned && slices.Contains(h.offsets[i+1:], offset) ||
			c == subobjectColumn && !strings.HasPrefix(rest, "spec.") && (!aligned || offset != h.offsets[i]) {
			continue
		}
		aligned = aligned && offset == h.offsets[i]
		cells[c], rest = lex.CutWord(rest)
		switch {
		case c == lastColumn && strings.HasPrefix(rest, "(x"): // 2m (x5 over 9m)
			var repeats string
			repeats, rest, _ = strings.Cut(rest[len("(x"):], ")")
			cells[countColumn], cells[firstColumn], _ = strings.Cut(repeats, " over ")
			rest = strings.TrimLeft(rest, " \t")
		case c == sourceColumn && strings.HasSuffix(cells[c], ","): // kubelet, node-1
			var node string
			node, rest = lex.CutWord(rest)
			cells[c] += node
		}
	}
	for _, c := range slices.Backward(h.columns[message+1:]) {
		start := strings.LastIndexAny(rest, " \t") + 1
		cells[c], rest = rest[start:], strings.TrimRight(rest[:start], " \t")
	}
	cells[messageColumn] = rest
	return cells
}

// parseRow returns nil if line is no row. printed is when it was printed, if known.
func (h *header) parseRow(line string, printed time.Time) *ci.Record {
	cells := h.split(line)
	last, ok := parseAge(cells[lastColumn], printed)
	eventType := cells[typeColumn]
	if !ok || cells[reasonColumn]+cells[messageColumn] == "" || eventType != "" && !isWord(eventType) ||
		h.offsets == nil && (eventType != "Normal" && eventType != "Warning" || !strings.Contains(cells[objectColumn], "/")) {
		return nil
	}
	rec := &ci.Record{
		Time: last, Clock: ci.Rounded, Namespace: cells[namespaceColumn], Type: eventType, Reason: cells[reasonColumn],
		Container: parseContainerName(cells[subobjectColumn]), Message: cells[messageColumn],
	}
	rec.First, _ = parseAge(cells[firstColumn], printed)
	rec.Count, _ = strconv.Atoi(cells[countColumn])
	rec.Component, rec.Node, _ = strings.Cut(cells[sourceColumn], ",")
	kind, name, qualified := strings.Cut(cells[objectColumn], "/")
	if !qualified {
		// NAME is the event's own: its object's, a dot and a number.
		kind, name = cells[kindColumn], cmp.Or(cells[objectColumn], cells[nameColumn])
		if dot := strings.LastIndexByte(name, '.'); dot > 0 && !h.has(objectColumn) {
			name = name[:dot]
		}
	}
	rec.ObjectKind, rec.Object = canonicalizeKind(kind), name
	if path, message, ok := strings.Cut(rec.Message, "}: "); ok && strings.HasPrefix(path, "spec.") {
		rec.Container, rec.Message = parseContainerName(path), message
	}
	return rec
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 'z' || !lex.IsLower(byte(r)|' ') })
}

// canonicalizeKind restores the capitals that "get events" takes from built-in kinds.
func canonicalizeKind(kind string) string {
	for _, known := range []string{
		"Pod", "Node", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob", "Service", "Endpoints",
		"Ingress", "ConfigMap", "Secret", "Lease", "Namespace", "PersistentVolume", "PersistentVolumeClaim",
		"HorizontalPodAutoscaler", "PodDisruptionBudget",
	} {
		if strings.EqualFold(kind, known) {
			return known
		}
	}
	return kind
}

// parseAge reads an age such as "3m10s", or the timestamp that custom columns print.
func parseAge(cell string, printed time.Time) (at time.Time, ok bool) {
	if at, rest, ok := timestamp.Cut(cell); ok {
		return at, rest == ""
	}
	if cell == "" || cell[0] == '<' {
		return at, cell == "<unknown>" || cell == "<invalid>" || cell == "<nil>" || cell == "<none>"
	}
	units := [...]time.Duration{time.Second, time.Minute, time.Hour, timestamp.Day, 365 * timestamp.Day}
	var age time.Duration
	for cell != "" {
		end := strings.IndexAny(cell, "smhdy")
		if end < 1 || end > len("999999") || lex.ParseDigits(cell, 0, end) < 0 {
			return at, false
		}
		age += time.Duration(lex.ParseDigits(cell, 0, end)) * units[strings.IndexByte("smhdy", cell[end])]
		cell = cell[end+1:]
	}
	if printed.IsZero() {
		return at, true
	}
	return printed.Add(-age).Truncate(time.Second), true
}
