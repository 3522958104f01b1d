package failuretext

import (
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// omissionNote stands in a summary or an excerpt for lines that were left out.
// It records what they showed, so that parsing the summary gives the log's verdict.
type omissionNote struct {
	lineCount int
	// hasContinued is set if the lines show that the step survived what came before them.
	hasContinued bool
	// hasErrors is set if they hold a cause that the summary has no room for.
	hasErrors bool
}

const (
	omittedSuffix   = " omitted"
	continuedSuffix = ", the step continued"
	errorsSuffix    = ", with further errors"
	// noErrorNote starts the summary of a step in which no line is an error.
	noErrorNote = "[no error message found; this is the end of the step]"

	maxOmissionNoteBytes = len("[99999 lines" + omittedSuffix + continuedSuffix + errorsSuffix + "]\n")
)

func (n omissionNote) String() string {
	text := "[" + english.Plural(n.lineCount, "line", "") + omittedSuffix
	if n.hasContinued {
		text += continuedSuffix
	}
	if n.hasErrors {
		text += errorsSuffix
	}
	return text + "]"
}

func isOmissionNote(body string) bool {
	return body == noErrorNote || strings.HasSuffix(body, "]") && parseOmissionNote(body).lineCount > 0
}

// parseOmissionNote returns the zero note for any other line.
func parseOmissionNote(body string) omissionNote {
	if !strings.HasPrefix(body, "[") {
		return omissionNote{}
	}
	count, rest, found := strings.Cut(body[1:], " line")
	if !found || !strings.Contains(rest, omittedSuffix) {
		return omissionNote{}
	}
	lineCount, err := strconv.ParseInt(count, 10, 32)
	if err != nil {
		return omissionNote{}
	}
	return omissionNote{int(lineCount), strings.Contains(rest, continuedSuffix), strings.Contains(rest, errorsSuffix)}
}
