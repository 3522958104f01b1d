package runlog

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// Block is the text that follows a failure's header.
type Block struct {
	// BlankCount is the number of blank lines since the last line of text.
	BlankCount int
	// AfterFrame is set if the last line of text was a stack frame, and HasFrame if any was.
	AfterFrame, HasFrame bool

	headerLine      int
	message, output results.TextBuffer
	isInOutput      bool
	// onEnd is nil unless the block is open.
	onEnd func(*ci.FailureDetail)
}

// IsEmpty reports whether the block has no message yet.
func (b *Block) IsEmpty() bool { return b.message.Len() == 0 }

// IsFrame reports whether a line is a stack frame of Java, JavaScript or .NET.
func IsFrame(text string) bool {
	rest := strings.TrimLeft(text, " \t")
	return len(rest) < len(text) && (strings.HasPrefix(rest, "at ") || strings.HasPrefix(rest, "... ") && strings.HasSuffix(rest, " more"))
}

// IsInBlock reports whether a block is open.
func (r *Run) IsInBlock() bool { return r.block.onEnd != nil }

// Block returns the open block.
func (r *Run) Block() *Block { return &r.block }

// BeginBlock ends any open block and opens one at the current line. onEnd receives its text.
func (r *Run) BeginBlock(onEnd func(*ci.FailureDetail)) {
	r.EndBlock()
	r.block.headerLine, r.block.onEnd = r.Line.Number, onEnd
}

// BeginFailure opens a block that is the message of a failed test.
func (r *Run) BeginFailure(test ci.Test) {
	r.BeginBlock(func(detail *ci.FailureDetail) { r.RecordFailure(test, detail) })
}

// BeginError opens a block that is the message of a failure outside any test.
// scope is the file or suite that failed, or "" for the whole run.
func (r *Run) BeginError(scope string) {
	r.BeginBlock(func(detail *ci.FailureDetail) { r.RecordError(scope, detail) })
}

// Append adds text, which is on the current line, to the open block.
func (r *Run) Append(text string) {
	block := &r.block
	if text == "" {
		block.BlankCount++
	} else {
		block.BlankCount, block.AfterFrame, r.lastLine = 0, IsFrame(text), r.Line.Number
		block.HasFrame = block.HasFrame || block.AfterFrame
	}
	if block.isInOutput {
		block.output.WriteLine(text, r.Line.Number)
	} else if text != "" || !block.IsEmpty() {
		block.message.WriteLine(text, r.Line.Number)
	}
}

// SwitchToOutput makes the block's later lines the test's output, which is displayed and never classified.
func (r *Run) SwitchToOutput() { r.block.isInOutput = true }

// SwitchToMessage makes the block's later lines its message again.
func (r *Run) SwitchToMessage() { r.block.isInOutput = false }

// EndBlock closes the open block, if any.
func (r *Run) EndBlock() {
	block := &r.block
	onEnd := block.onEnd
	if onEnd == nil {
		return
	}
	detail := r.Report.NewFailure(block.headerLine, &block.message)
	output := block.output.Passage(r.Report.File)
	output.Text = results.Dedent(output.Text)
	results.AttachOutput(detail, output)
	block.message.Reset()
	block.output.Reset()
	*block = Block{message: block.message, output: block.output}
	onEnd(detail)
}
