package failuretext

import "strings"

// maxMessageLines is how far a test's message runs on below its first line without indentation.
const maxMessageLines = 6

// block is the lines of one error: its head, and its trace, values and hints.
type block struct {
	start, end int
	// head is the index of the line that states the error. Python prints it last.
	head int
	kind kind
	// isChained is set if the text says that the error led to, or came from, the one before it.
	isChained bool
}

func (b block) contains(index int) bool { return b.start <= index && index < b.end }

// findBlocks groups the lines that report errors. Lines outside a block report none.
func (d *Document) findBlocks() {
	assertions, previousEnd, isChained := d.Assertions, 0, false
	for index := 0; index < len(d.lines); index++ {
		for len(assertions) > 0 && assertions[0].end <= index {
			assertions = assertions[1:]
		}
		l := &d.lines[index]
		b := block{start: index, head: index, kind: l.kind}
		limit := len(d.lines)
		switch {
		case len(assertions) > 0 && assertions[0].Line <= index:
			b.head, b.end, b.kind = d.findAssertionHead(index, assertions[0].end), assertions[0].end, kindAssertion
			assertions = assertions[1:]
		case l.isChainLink():
			isChained = true
			continue
		case l.kind < kindExit:
			continue
		default:
			b.end = index + 1
		}
		if len(assertions) > 0 {
			limit = max(assertions[0].Line, b.end)
		}
		b.start, b.isChained = d.findBlockStart(index, previousEnd), isChained || l.startsWith("caused by")
		b.end = d.findBlockEnd(b, limit)
		d.blocks, previousEnd, isChained, index = append(d.blocks, b), b.end, false, b.end-1
	}
}

// isChainLink recognises the line that Python prints between an exception and the next one.
func (l *line) isChainLink() bool { return l.startsWith("during handling of", "the above exception") }

// findAssertionHead skips the "Error Trace:" with which testify starts.
func (d *Document) findAssertionHead(start, end int) int {
	for index := start; index < end; index++ {
		if d.lines[index].kind != kindFrame && d.lines[index].kind != kindBlank {
			return index
		}
	}
	return start
}

// findBlockStart includes the traceback that Python prints above an exception.
func (d *Document) findBlockStart(head, limit int) int {
	for index := head - 1; index >= limit; index-- {
		switch l := &d.lines[index]; {
		case l.startsWith("traceback (most recent call last)"):
			return index
		case l.kind != kindFrame && l.indent <= d.lines[head].indent:
			return head
		}
	}
	return head
}

// findBlockEnd extends a block over the lines that continue it, up to limit.
func (d *Document) findBlockEnd(b block, limit int) int {
	head, end := &d.lines[b.head], b.end
	if b.kind == kindExit {
		return end
	}
	freeLines := 0
	if !d.isStep && b.kind >= kindException && !head.isRaised || strings.HasSuffix(head.body, ":") {
		freeLines = maxMessageLines
	}
	for index := end; index < limit; index++ {
		next := &d.lines[index]
		switch {
		case next.kind == kindBlank:
			continue
		case next.kind == kindExit && next.indent <= head.indent, next.kind == kindOmission, next.isChainLink(), next.flags&(Title|Captured) != head.flags&Captured:
			return end
		case head.isRaised:
			if !next.isRaised {
				return end
			}
		case next.isRaised, next.kind > b.kind && b.kind < kindException && !next.startsWith("caused by"):
			return end
		case b.kind == kindAbort && next.kind == kindAbort, next.isDetail(), next.indent > head.indent && next.kind != kindProgress, next.startsWith("caused by"):
		case b.kind == kindError && next.label == head.label && head.label != "" && head.isContinuedBy(next):
		case b.kind == kindError && next.indent == head.indent && strings.HasPrefix(next.body, "> "):
			// Gradle's nested causes.
		case next.indent > head.indent && (b.kind >= kindException || strings.HasSuffix(d.lines[end-1].body, ":")):
		case freeLines > 0 && (next.kind == kindPlain || next.kind == kindErrorWord && !next.isGoEntry):
			freeLines--
		default:
			return end
		}
		end = index + 1
	}
	return end
}

// isContinuedBy reports whether next continues the message of a tool that repeats its label on each line.
func (l *line) isContinuedBy(next *line) bool {
	return strings.Contains(l.label, " ") || strings.HasPrefix(l.text, "[") && strings.HasPrefix(next.text, "[")
}
