package fingerprint

import (
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/failuretext"
)

// location is where in its test a failure happened. Only it tells one plain timeout from another.
type location struct {
	// calls starts with the outermost frame in a test file, and follows its calls
	// up to the first frame in another file.
	calls []locationFrame
	// helpers holds the other frames in test files.
	helpers []locationFrame
	line    int
}

// locationFrame is a frame without its line number, which shifts whenever the file is edited.
type locationFrame struct {
	// file and function are hashes. function is 0 if the trace does not name it.
	file, function uint64
}

// findLocation reads frames, which are ordered innermost first. It starts from
// the outermost, because a thread dump inside a message precedes the trace.
func findLocation(frames []failuretext.Frame) location {
	var l location
	isInTestFile := false
	for _, frame := range slices.Backward(frames) {
		file := path.Base(strings.ReplaceAll(frame.File, `\`, "/"))
		hashed := locationFrame{hashString(file), hashFunctionName(frame.Function)}
		switch {
		case len(l.calls) == 0 && failuretext.IsTestFile(file):
			l.calls, l.line, isInTestFile = append(l.calls, hashed), frame.Line, true
			continue
		case isInTestFile:
			l.calls, isInTestFile = append(l.calls, hashed), hashed.file == l.calls[0].file
		}
		if failuretext.IsTestFile(file) && hashed != l.calls[0] {
			l.helpers = append(l.helpers, hashed)
		}
	}
	return l
}

// hashFunctionName ignores the digits with which compilers number closures.
func hashFunctionName(name string) uint64 {
	if name == "" {
		return 0
	}
	return hashString(strings.TrimRight(name, "0123456789.$"))
}

// matches compares what both locations have, since an excerpt of history format 1 may lack the outer frames.
func (l *location) matches(other *location) bool {
	count := min(len(l.calls), len(other.calls))
	return slices.EqualFunc(l.calls[:count], other.calls[:count], locationFrame.matches) ||
		slices.Contains(l.helpers, other.calls[0]) || slices.Contains(other.helpers, l.calls[0])
}

func (f locationFrame) matches(other locationFrame) bool {
	return f.file == other.file && (f.function == other.function || f.function == 0 || other.function == 0)
}

// HasEqualLines reports whether two generic failures have the same line of their
// test. If not, either the file was edited or another assertion failed.
func (f *Fingerprint) HasEqualLines(other *Fingerprint) bool {
	a, b := f.location.line, other.location.line
	return a == b || a == 0 || b == 0
}
