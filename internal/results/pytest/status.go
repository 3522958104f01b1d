package pytest

import (
	"strings"

	"github.com/flakesift/flakesift/internal/results/submatch"
)

// hasNodeID reports whether a line has a node id where a status line can have one.
func hasNodeID(text string) bool {
	const maxOffset = 200
	if text = text[:min(len(text), maxOffset)]; text == "" || text[0] <= '"' || text[0] == '{' {
		return false
	}
	if word, _, _ := strings.Cut(text, " "); !strings.HasPrefix(text, "[gw") && !strings.HasPrefix(text, "SUB") && !isStatus(word) {
		text = word
	}
	return strings.Contains(text, ".py::")
}

func isStatus(word string) bool {
	switch word {
	case "PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL", "XPASS", "RERUN":
		return true
	}
	return false
}

// subtestStatus matches pytest 9's "SUBFAILED[message] (i=1)", and the pytest-subtests plugin's
// "[message] (i=1) SUBFAIL". The description ends at a node id, the progress or the end of the line.
var subtestStatus = submatch.New(`^(?:[\[(].*?[\])] )?(SUB(?:FAIL|PASS|SKIPP?|XFAIL)(?:ED)?)(?:[\[(].*?[\])])??(?: +(\S+::.*|\[[ \d%/]+\])?)?$`)

// cutStatus splits off the status that begins text, and the worker, progress and duration around it.
func cutStatus(text string) (status, rest string) {
	if strings.HasPrefix(text, "[gw") {
		_, text, _ = strings.Cut(text, "] ")
		text = trimMeasurements(text)
	}
	if status, rest, _ = strings.Cut(text, " "); isStatus(status) {
		return status, trimMeasurements(rest)
	}
	if strings.HasPrefix(text, "SUB") || (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "(")) && strings.Contains(text, " SUB") {
		if match := subtestStatus.Find(text); match != nil {
			return match[1], trimMeasurements(match[2])
		}
	}
	return "", text
}

// trimMeasurements removes leading fields such as "[ 42%]", "[3/7]" and "[0.38s]".
func trimMeasurements(text string) string {
	for {
		text = strings.TrimLeft(text, " ")
		if !strings.HasPrefix(text, "[") {
			return text
		}
		rest, ok := strings.CutPrefix(strings.TrimLeft(text[1:], " 0123456789%/.ms"), "]")
		if !ok {
			return text
		}
		text = rest
	}
}

// isStatusSuffix reports whether text may follow a status on its line: nothing, or a reason in parentheses.
func isStatusSuffix(text string) bool {
	end := strings.LastIndexByte(text, ')')
	return text == "" || text[0] == '(' && end > 0 && trimMeasurements(text[end+1:]) == ""
}
