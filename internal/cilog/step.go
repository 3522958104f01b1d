package cilog

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Step is a step of a job that failed.
type Step struct {
	// Name is empty if the log gives none.
	Name                string
	FirstLine, LastLine int
	// Start and End are zero unless the log has timestamps.
	Start, End time.Time
	// Lines is the end of the step's output, with its trailers.
	Lines []Line
	// Trailer is the CI system's line that ended the step. It is empty if there is none.
	Trailer Line
	// IsAborted is set if the CI system stopped the step, as on a timeout.
	IsAborted bool
	// IsDelimited is set if the CI system's framing is unambiguous.
	IsDelimited bool
}

// Reader splits a log into steps. It keeps only the end of the current step's
// output.
type Reader struct {
	// OnBoundary is called where no program's output can continue. It may be nil.
	OnBoundary func()
	// OnFailedStep is called for each step that failed, in order. It must copy what it keeps of the step's Lines.
	OnFailedStep func(Step)

	step      Step
	output    *Scrollback
	timestamp []byte
	// heading is the previous line, if it may have started a step of GitHub Actions.
	heading Line
	// isInHeader is set while the Actions runner prints a step's script and environment.
	isInHeader   bool
	isInEpilogue bool
	// isCommandNext is set after Travis has started the timer of a command.
	isCommandNext bool
	// isScript is set for a step that fails by its exit status alone, whatever it annotates.
	isScript      bool
	hasNamedSteps bool
	hasFailedStep bool
	// lastStep receives each step that did not fail, unless it is nil.
	lastStep *Step
}

// scrollbacks holds empty buffers, since growing one for each log costs more than reading the log.
var scrollbacks = sync.Pool{New: func() any { return new(Scrollback) }}

// Timestamp returns the latest timestamp in the log, unparsed. It is valid until the next line.
func (r *Reader) Timestamp() []byte { return r.timestamp }

// Time returns the latest timestamp in the log, or the zero time.
func (r *Reader) Time() time.Time { return Time(r.timestamp) }

// HasNamedSteps reports whether the log marks the start of each step.
func (r *Reader) HasNamedSteps() bool { return r.hasNamedSteps }

// Feed takes whole lines, free of colours, of which the first has the given number. It passes each line
// that a program printed to onOutput, without framing or trailing spaces, until that returns false.
func (r *Reader) Feed(lines []byte, number int, onOutput func(text []byte, number int) bool) {
	if r.output == nil {
		r.output = scrollbacks.Get().(*Scrollback)
	}
	// The caller may reuse the memory of lines.
	defer func() { r.timestamp = bytes.Clone(r.timestamp) }()
	// Few logs have a carriage return, so one search usually serves for all lines.
	for returnOffset := -1; len(lines) > 0; number++ {
		length := findByte(lines, '\n')
		if returnOffset < 0 {
			returnOffset = findByte(lines, '\r')
		}
		text, isOutput := r.readLine(lines[:length], number, returnOffset < length-1)
		if isOutput && !onOutput(text, number) {
			return
		}
		lines, returnOffset = lines[min(length+1, len(lines)):], returnOffset-length-1
	}
}

// findByte returns the offset of the first such byte in text, or else the length of text.
func findByte(text []byte, character byte) int {
	return int(min(uint(bytes.IndexByte(text, character)), uint(len(text))))
}

func (r *Reader) readLine(raw []byte, number int, mayHaveReturn bool) (text []byte, isOutput bool) {
	text, timestamp := Unframe(raw)
	if timestamp != nil {
		r.timestamp = timestamp
	}
	if r.lastStep != nil && r.step.Start.IsZero() {
		r.step.Start = r.Time()
	}
	if mayHaveReturn && bytes.IndexByte(text, '\r') >= 0 || hasPrefix(text, "travis_") || hasPrefix(text, "section_") {
		if text, isOutput = r.readControls(text, number); !isOutput {
			return nil, false
		}
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	if r.heading.Number > 0 {
		r.readAfterHeading(text)
	}
	if hasPrefix(text, actionsStep) {
		r.heading = Line{string(text), number}
		return nil, false
	}
	if r.isInHeader && !hasPrefix(text, errorAnnotation) {
		r.isInHeader = !hasPrefix(text, actionsEndGroup)
		return nil, false
	}
	r.isInHeader = false
	if m := findMarker(text); m != nil {
		r.readMarker(m, text, number)
		return nil, false
	}
	return r.readOutput(text, number), true
}

func (r *Reader) readOutput(text []byte, number int) []byte {
	isAnnotation := hasPrefix(text, errorAnnotation)
	startsCommand := r.isCommandNext && hasPrefix(text, "$ ")
	if r.step.Trailer.Number > 0 && !isAnnotation && len(text) > 0 || startsCommand {
		r.startStep("", number)
	}
	r.isCommandNext = r.isCommandNext && len(text) == 0
	if text = trimPrefix(text, actionsGroup); !r.isInEpilogue {
		r.output.Add(text, number)
	}
	if !isAnnotation {
		return text
	}
	if !r.isScript || r.step.Trailer.Number > 0 {
		r.step.LastLine, r.step.End, r.step.IsDelimited = number, r.Time(), true
	}
	return text[len(errorAnnotation):]
}

func (r *Reader) readMarker(m *indexedMarker, text []byte, number int) {
	if m.delimitsSteps && m.role != Framing {
		r.markBoundary()
	}
	switch m.role {
	case stepStart:
		r.startStep(string(text[len(m.prefix):]), number)
		r.hasNamedSteps = true
	case stepSuccess:
		r.startStep("", number+1)
	case epilogueStart, epilogueEnd:
		r.isInEpilogue = m.role == epilogueStart
	case JobExit:
		if r.hasFailedStep && r.step.Trailer.Number == 0 {
			return
		}
		fallthrough
	case StepExit, StepAbort:
		r.output.Add(text, number)
		if r.step.Trailer.Number == 0 || m.role == StepAbort && !r.step.IsAborted {
			r.step.Trailer = Line{strings.ToValidUTF8(string(trimPrefix(text, errorAnnotation)), "\uFFFD"), number}
		}
		if command := travisCommand().FindSubmatch(text); command != nil {
			r.step.Name = strings.ToValidUTF8(string(command[1]), "\uFFFD")
		}
		r.step.LastLine, r.step.End = number, r.Time()
		r.step.IsAborted = r.step.IsAborted || m.role == StepAbort
		r.step.IsDelimited = r.step.IsDelimited || m.delimitsSteps
	}
}

var (
	travisCommand = pattern.Lazy(`^The command "(.{1,200})" (?:failed and )?exited with `)
	// An action, unlike a script, fails with no more than an annotation.
	actionHeading = pattern.New(`^Run (?:[\w.-]+/[\w./-]+@\S+|docker://\S+)$`)
)

// readAfterHeading tells a step from a group that a script named "Run tests":
// the runner follows a step's heading with the script or the action's inputs.
func (r *Reader) readAfterHeading(next []byte) {
	heading, next := r.heading, bytes.TrimSpace(next)
	r.heading = Line{}
	isStep := hasPrefix(next, strings.TrimSpace(heading.Text[len(actionsStep):])) || len(next) == 0 ||
		string(next) == "with:" || string(next) == "env:" || hasPrefix(next, "shell: ") || hasPrefix(next, actionsEndGroup)
	if isStep || r.step.Trailer.Number > 0 || r.step.Name == "" {
		r.markBoundary()
		r.startStep(heading.Text[len(actionsGroup):], heading.Number)
		r.isInHeader, r.isScript, r.hasNamedSteps = isStep, string(next) != "with:" && string(next) != "env:" && !actionHeading.Match(r.step.Name), true
		r.output.Add([]byte(r.step.Name), heading.Number)
	}
}

// readControls applies the markers that GitLab and Travis hide behind carriage
// returns. It returns what a terminal would show of the line, if anything.
func (r *Reader) readControls(line []byte, number int) (visible []byte, isVisible bool) {
	for segment := range bytes.SplitSeq(line, []byte("\r")) {
		text, control := cutControl(segment)
		if len(bytes.TrimSpace(text)) > 0 {
			visible, isVisible = text, true
		}
		r.isCommandNext = r.isCommandNext || hasPrefix(control, "travis_time:start")
		if !hasPrefix(control, "section_start:") {
			continue
		}
		name := string(control[bytes.LastIndexByte(control, ':')+1:])
		role := getSectionRole(name)
		if role != Framing && isVisible {
			// The previous section's output did not end with a line break.
			r.readOutput(visible, number)
			visible, isVisible = nil, false
		}
		switch role {
		case stepStart:
			r.markBoundary()
			r.startStep(name, number)
		case epilogueStart:
			r.isInEpilogue = true
		}
	}
	return visible, isVisible
}

func cutControl(segment []byte) (text, control []byte) {
	for _, prefix := range [...]string{"section_start:", "section_end:", "travis_time:", "travis_fold:"} {
		if index := bytes.Index(segment, []byte(prefix)); index >= 0 {
			return segment[:index], segment[index:]
		}
	}
	return segment, nil
}

func (r *Reader) markBoundary() {
	if r.OnBoundary != nil {
		r.OnBoundary()
	}
}

// startStep ends the current step, and reports it if it failed.
func (r *Reader) startStep(name string, number int) {
	switch {
	case r.step.LastLine > 0:
		r.step.Lines = slices.DeleteFunc(r.output.ViewLines(), func(line Line) bool { return line.Number > r.step.LastLine })
		r.hasFailedStep = true
		r.OnFailedStep(r.step)
	// What follows the named steps is the runner's own clean-up.
	case r.lastStep != nil && (r.step.Name != "" || r.lastStep.Name == "") && len(bytes.TrimSpace(r.output.Bytes())) > 0:
		*r.lastStep = r.step
		r.lastStep.Lines, r.lastStep.End = cloneLines(r.output.ViewLines()), r.Time()
		r.lastStep.LastLine = r.lastStep.Lines[len(r.lastStep.Lines)-1].Number
	}
	r.output.Reset()
	r.step = Step{Name: strings.ToValidUTF8(name, "\uFFFD"), FirstLine: number, Start: r.Time()}
	r.isInEpilogue, r.isScript = false, false
}

// Close ends the last step.
func (r *Reader) Close() {
	if r.markBoundary(); r.output != nil {
		r.startStep("", 0)
		scrollbacks.Put(r.output)
		r.output = nil
	}
}

// FindFailedSteps returns the failed steps in the end of a red job's log, whose
// first line has the given number. If no trailer marks one, the last step that
// printed anything stands for it. The log must be free of colours.
func FindFailedSteps(log []byte, firstLine int) []Step {
	var steps []Step
	reader := Reader{lastStep: &Step{}, OnFailedStep: func(step Step) {
		step.Lines = cloneLines(step.Lines)
		steps = append(steps, step)
	}}
	reader.Feed(log, firstLine, func([]byte, int) bool { return true })
	if reader.Close(); len(steps) == 0 && reader.lastStep.LastLine > 0 {
		return []Step{*reader.lastStep}
	}
	return steps
}
