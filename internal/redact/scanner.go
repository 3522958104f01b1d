package redact

import (
	"encoding/binary"
	"strings"
	"sync"
)

// maxDecodeDepth covers JSON in JSON in a URL, with one level to spare.
const maxDecodeDepth = 4

// scanResult is what one pass over a text found.
type scanResult struct {
	// spans are the credentials, in any order. They may overlap.
	spans []span
	// pending are the headers of constructs that are unterminated at the end of
	// the text. Stream prepends them to the next text.
	pending []span
}

// scanner runs the detectors over one text, from left to right.
type scanner struct {
	scanResult
	redactor *Redactor
	text     string
	depth    int
	// resume holds, for each kind of trigger, the offset up to which its detector
	// has consumed the text. That keeps the scan linear.
	resume [triggerKindCount]int
	// secretHeader is the line that declares the current object a Kubernetes Secret, if any.
	secretHeader span
}

func (r *Redactor) scan(text string, depth int) scanResult {
	s := scanner{redactor: r, text: text, depth: depth}
	s.scanTriggers()
	s.scanShortFlags()
	s.scanBareLogins()
	s.scanEncodedRuns()
	s.scanKnownSecrets()
	if s.secretHeader != (span{}) {
		s.pending = append(s.pending, s.secretHeader)
	}
	if strings.HasSuffix(text, " \\") { // a shell command that continues on the next line
		s.keepPending(len(text), len(text))
	}
	if depth < maxDecodeDepth {
		s.scanDecodedText()
	}
	return s.scanResult
}

// mask records text[start:end] as a credential. The range is widened so that it never splits a Mask.
func (s *scanner) mask(start, end int) {
	if start >= end {
		return
	}
	for n := 1; n < len(Mask); n++ {
		if start >= n && strings.HasPrefix(s.text[start-n:], Mask) {
			start -= n
		}
		if end >= n && strings.HasPrefix(s.text[end-n:], Mask) {
			end += len(Mask) - n
		}
	}
	s.spans = append(s.spans, span{start, end})
}

// keepPending records the whole lines that hold text[start:end] as context for a Stream's next text.
func (s *scanner) keepPending(start, end int) {
	s.pending = append(s.pending, span{findLineStart(s.text, start), findLineEnd(s.text, end)})
}

// triggerKind selects the detector that runs where a trigger occurs.
type triggerKind uint8

const (
	nameTrigger triggerKind = iota
	prefixTrigger
	urlTrigger
	loginTrigger
	commandTrigger
	pemTrigger
	dataTrigger
	objectTrigger
	triggerKindCount
)

// trigger is a literal of at least three bytes, matched in any letter case.
type trigger struct {
	text string
	kind triggerKind
}

const trigramSize, triggerHashBits = 3, 15

// triggerTable finds the triggers that can start at an offset, with one look-up for most offsets.
type triggerTable struct {
	slots   [1 << triggerHashBits]uint8 // an index into buckets, or 0
	buckets [][]trigger
}

// hashTrigram hashes the first three bytes of a little-endian window, ignoring letter case.
func hashTrigram(window uint32) uint32 {
	// The multiplier shifts the fourth byte out.
	return (window | 0x202020) * (0x3779B1 << 8) >> (32 - triggerHashBits)
}

func loadTrigram(text string) uint32 {
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16
}

var getTriggerTable = sync.OnceValue(func() *triggerTable {
	table := &triggerTable{buckets: make([][]trigger, 1)}
	add := func(kind triggerKind, literals string) {
		for text := range strings.FieldsSeq(literals) {
			slot := &table.slots[hashTrigram(loadTrigram(text))]
			if *slot == 0 {
				*slot = uint8(len(table.buckets))
				table.buckets = append(table.buckets, nil)
			}
			table.buckets[*slot] = append(table.buckets[*slot], trigger{text, kind})
		}
	}
	add(nameTrigger, nameTriggers)
	add(prefixTrigger, tokenPrefixes+" "+webhookPrefixes)
	add(urlTrigger, "://")
	add(loginTrigger, "@tcp( @unix( jdbc:oracle:")
	add(commandTrigger, commandTriggers)
	add(pemTrigger, "-BEGIN -END")
	add(dataTrigger, "data")
	add(objectTrigger, "kind Secret{ Secret> .Secret ConfigMap ---")
	return table
})

// skipText returns the length of a prefix of text in which no trigger starts.
func (t *triggerTable) skipText(text string) int {
	const wordSize, trigramsPerWord = 8, 6
	rest, slots := text, &t.slots
	for ; len(rest) >= wordSize; rest = rest[trigramsPerWord:] {
		word := binary.LittleEndian.Uint64([]byte(rest[:wordSize]))
		if slots[hashTrigram(uint32(word))]|slots[hashTrigram(uint32(word>>8))]|slots[hashTrigram(uint32(word>>16))]|
			slots[hashTrigram(uint32(word>>24))]|slots[hashTrigram(uint32(word>>32))]|slots[hashTrigram(uint32(word>>40))] != 0 {
			break
		}
	}
	for len(rest) >= trigramSize && slots[hashTrigram(loadTrigram(rest))] == 0 {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func (s *scanner) scanTriggers() {
	table, text := getTriggerTable(), s.text
	for start := 0; ; start++ {
		if start += table.skipText(text[start:]); len(text)-start < trigramSize {
			return
		}
		for _, t := range table.buckets[table.slots[hashTrigram(loadTrigram(text[start:]))]] {
			// Most candidates are ordinary words, which the last byte rejects.
			last := len(t.text) - 1
			if byteAt(text, start+last)|0x20 == t.text[last]|0x20 && start >= s.resume[t.kind] && hasPrefixFold(text[start:], t.text) {
				s.runDetector(t, start)
			}
		}
	}
}

func (s *scanner) runDetector(t trigger, start int) {
	switch end := start + len(t.text); t.kind {
	case nameTrigger:
		s.scanName(start, end)
	case prefixTrigger:
		s.scanPrefixedToken(start, t.text)
	case urlTrigger:
		s.scanURL(end)
	case loginTrigger:
		s.scanDataSourceName(start, end)
	case commandTrigger:
		s.scanCommandLine(start)
	case pemTrigger:
		s.scanPEMBoundary(start)
	case dataTrigger:
		s.scanDataField(start, end)
	case objectTrigger:
		s.trackObjectKind(start, end)
	}
}
