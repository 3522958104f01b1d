package failuretext

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/truncate"
)

const (
	// Headings such as a file's or a test's name are at most this far above an error.
	maxLeadingContextLines = 3
	// The last lines of a step usually sum the failure up.
	trailingLineCount = 6
	// These frames identify a failure. The rest belong to libraries and to the test runner.
	maxInnermostFrames, maxTestFrames = 3, 4
	// Further causes than this are only noted as omitted.
	maxOtherCauses = 4
)

// limits bounds a selection of lines.
type limits struct {
	lineCount, byteCount int
	// errorLength bounds a line that states an error, in characters, and contextLength any other line.
	errorLength, contextLength int
}

// selection is the lines of a document that fit its limits, taken in order of importance.
type selection struct {
	*Document
	remaining limits
	// texts has an entry for each selected line.
	texts map[int]string
}

// selectLines chooses the primary cause, then the other causes, then their context.
func (d *Document) selectLines(bounds limits) *selection {
	s := &selection{Document: d, remaining: bounds, texts: map[int]string{}}
	s.remaining.byteCount -= 2 * maxOmissionNoteBytes
	indexes, head := d.findCauseLines()
	if head >= 0 {
		s.add(head)
	}
	s.addExitLines()
	if d.primary < 0 {
		s.addPlainText()
		return s
	}
	primary := d.blocks[d.primary]
	// Both ends go before the middle, which is what long lines displace.
	for offset := range indexes {
		if index := indexes[offset]; primary.contains(index) || !d.isStep {
			s.add(index)
		}
		if index := indexes[len(indexes)-1-offset]; primary.contains(index) || !d.isStep {
			s.add(index)
		}
	}
	s.addOtherCauses(primary)
	s.addFrames(primary)
	for index := primary.start - 1; index >= max(0, primary.start-maxLeadingContextLines); index-- {
		s.addContext(index)
	}
	if d.isStep {
		s.addLastLines(trailingLineCount)
	}
	for _, accept := range []func(*line) bool{
		func(l *line) bool { return !l.isDetail() && l.kind != kindProgress && l.kind != kindWarning },
		func(l *line) bool { return l.kind == kindSource || l.kind == kindFrame },
		func(l *line) bool { return l.kind != kindProgress || !d.isStep },
	} {
		for index := primary.start; index < min(len(d.lines), primary.head+2*bounds.lineCount); index++ {
			if accept(&d.lines[index]) {
				s.addContext(index)
			}
		}
	}
	return s
}

// add selects a line if it fits.
func (s *selection) add(index int) {
	l := &s.lines[index]
	if _, isSelected := s.texts[index]; isSelected || s.remaining.lineCount == 0 || l.kind == kindOmission {
		return
	}
	text, maxLength := l.text, s.remaining.contextLength
	if l.kind >= kindSummary || l.words.has(failureWord|reasonWord) || len(s.texts) == 0 {
		maxLength = s.remaining.errorLength
	}
	if plain, isAnnotated := cilog.CutAnnotation(text); isAnnotated && classifyLine(plain) == l.kind {
		text = plain
	}
	text = truncate.Text(text, maxLength, truncate.KeepEnd)
	size := len(text) + 1
	if s.isStep && !s.isSelected(index-1) && !s.isSelected(index+1) {
		size += maxOmissionNoteBytes
	}
	if len(s.texts) == 0 && size > s.remaining.byteCount {
		const maxBytesPerCharacter = 4
		text = truncate.Text(text, s.remaining.byteCount/maxBytesPerCharacter/2, truncate.KeepEnd)
		size = len(text) + 1 + maxOmissionNoteBytes
	}
	if size <= s.remaining.byteCount {
		s.texts[index] = text
		s.remaining.lineCount, s.remaining.byteCount = s.remaining.lineCount-1, s.remaining.byteCount-size
	}
}

func (s *selection) isSelected(index int) bool {
	_, found := s.texts[index]
	return found
}

// addContext selects a line unless it would read as a cause without the lines around it.
func (s *selection) addContext(index int) {
	l := &s.lines[index]
	isError := l.kind >= kindSummary || l.words.has(failureWord|reasonWord)
	if l.kind != kindBlank && l.flags&(Retried|Captured|Teardown) == 0 && (l.flags&Superseded == 0 || !isError) {
		s.add(index)
	}
}

// addExitLines selects the first and the last exit after the cause, and the CI system's reason for stopping the step.
func (s *selection) addExitLines() {
	var exits []int
	for index, b := range s.blocks {
		if b.kind == kindAbort || b.kind == kindExit && index > s.primary {
			exits = append(exits, b.head)
		}
	}
	for offset, index := range exits {
		if offset == 0 && s.lines[index].flags&Outlived == 0 || offset == len(exits)-1 || s.lines[index].kind == kindAbort {
			s.add(index)
		}
	}
}

// addOtherCauses selects what decides whether a signature may excuse the primary cause.
func (s *selection) addOtherCauses(primary block) {
	if mockRaise := slices.IndexFunc(s.lines, func(l line) bool { return l.flags&Source != 0 && isMockRaise(&l) }); mockRaise > 0 {
		s.add(mockRaise - 1)
		s.add(mockRaise)
	}
	causeCount := 0
	for _, b := range slices.Backward(s.blocks) {
		if s.lines[b.head].flags&Outlived == 0 && s.isStep {
			if support := s.findSupport(b); support >= 0 {
				s.add(b.head)
				for index, end := support, s.findEnd(support, func(next *line) bool { return next.indent > 0 }); index < min(end, support+2); index++ {
					s.add(index)
				}
			}
		}
		if causeCount < maxOtherCauses && s.isIndependent(b, primary.head) && !s.isRepeated(b.head) {
			s.add(b.head)
			causeCount++
		}
	}
	for index := primary.start - 1; s.isStep && index >= max(0, primary.start-maxSupportDistance); index-- {
		if l := &s.lines[index]; l.kind == kindCommand && !shellBookkeeping.Match(l.text) {
			s.add(index)
			break
		}
	}
}

// isRepeated reports whether a selected line has the same text.
func (s *selection) isRepeated(index int) bool {
	for selected := range s.texts {
		if s.lines[selected].body == s.lines[index].body {
			return true
		}
	}
	return false
}

// addFrames selects the innermost frames, and then those of tests, which tell one timeout from another.
func (s *selection) addFrames(primary block) {
	start, end := primary.start, primary.end
	if !s.isStep {
		start, end = 0, len(s.lines)
	}
	var frames []int
	for index := start; index < end; index++ {
		if l := &s.lines[index]; l.kind == kindFrame && l.flags&Captured == 0 && !isDependencyFile(l.body) {
			frames = append(frames, index)
		}
	}
	if primary.head > primary.start || s.lastRaised >= 0 {
		slices.Reverse(frames)
	}
	testFrameCount := 0
	for offset, index := range frames {
		frame, _, _ := parseFrame(&s.lines[index])
		isTest := IsTestFile(frame.File[strings.LastIndexAny(frame.File, `/\`)+1:])
		if offset < maxInnermostFrames || isTest && testFrameCount < maxTestFrames {
			s.add(index)
		}
		if isTest && testFrameCount == 0 && offset > 0 {
			// What the test called tells one of its waits from another.
			s.add(frames[offset-1])
		}
		if isTest {
			testFrameCount++
		}
	}
}

// addLastLines selects the last lines of a step that say anything.
func (s *selection) addLastLines(count int) {
	for index := len(s.lines) - 1; index >= 0 && count > 0; index-- {
		l := &s.lines[index]
		if l.isDetail() || l.kind == kindExit || l.flags&Teardown != 0 || l.kind == kindCommand && shellBookkeeping.Match(l.text) {
			continue
		}
		s.addContext(index)
		count--
	}
}

// addPlainText selects the end of a step, or the start of a test's message, when no line is an error.
func (s *selection) addPlainText() {
	s.addFrames(block{})
	for offset := range s.lines {
		if s.isStep {
			offset = len(s.lines) - 1 - offset
		}
		s.addContext(offset)
	}
}

// render returns the selected lines in order, as indexes and texts. A note has the index -1.
func (s *selection) render(emit func(index int, text string)) {
	previous := -1
	for index := range len(s.lines) + 1 {
		text, isSelected := s.texts[index]
		if !isSelected && index < len(s.lines) {
			continue
		}
		if note, isNeeded := s.describeGap(previous+1, index); isNeeded {
			emit(-1, note.String())
		}
		if isSelected {
			emit(index, text)
			previous = index
		}
	}
}

// describeGap returns the note for the omitted lines from start to end, and whether it tells the reader anything.
func (s *selection) describeGap(start, end int) (note omissionNote, isNeeded bool) {
	if start >= end || !s.isStep {
		return note, false
	}
	hasText := false
	for index := start; index < end; index++ {
		l := &s.lines[index]
		earlier := parseOmissionNote(l.body)
		note.lineCount += max(1, earlier.lineCount)
		note.hasErrors, hasText = note.hasErrors || earlier.hasErrors, hasText || !l.isDetail() && l.kind != kindCommand
	}
	if start > 0 {
		note.hasContinued = s.lines[start-1].laterWork.subtract(s.lines[end-1].laterWork).showsSurvival() && s.lines[start-1].flags&Outlived != 0
	}
	if s.primary >= 0 {
		note.hasErrors = note.hasErrors || slices.ContainsFunc(s.blocks, func(b block) bool {
			return b.head >= start && b.head < end && s.isIndependent(b, s.blocks[s.primary].head) && !s.isRepeated(b.head)
		})
	}
	return note, note.hasErrors || note.hasContinued || hasText && start > 0 && end < len(s.lines)
}
