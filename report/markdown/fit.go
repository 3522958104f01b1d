package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/format"
)

// GitHub's limits, in bytes. It counts characters, so bytes are on the safe side.
const (
	CommentLimit = 65_535  // a comment, an issue's body or a check run's summary
	SummaryLimit = 1 << 20 // a step's job summary
)

const (
	// maxNoteBytes is reserved for the note that names the omitted sections.
	maxNoteBytes = 400
	maxNoteNames = 4
)

// Render returns a view in at most maxBytes; 0 is no limit. It omits whole
// sections, by their priority and then their position, and names them.
func Render(view *report.View, maxBytes int) string {
	rendered := make([]string, len(view.Sections))
	var order []int
	size := 0
	for i, section := range view.Sections {
		if text := renderBlocks(section.Blocks...); text != "" {
			rendered[i], order = text+"\n", append(order, i)
			size += len(rendered[i]) + len("\n")
		}
	}
	if maxBytes > 0 && size > maxBytes {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(view.Sections[a].Priority, view.Sections[b].Priority) })
		var omitted []string
		remaining := maxBytes - maxNoteBytes
		for _, i := range order {
			if len(rendered[i]) < remaining {
				remaining -= len(rendered[i]) + len("\n")
				continue
			}
			if rendered[i] = ""; !slices.Contains(omitted, view.Sections[i].Name) {
				omitted = append(omitted, view.Sections[i].Name)
			}
		}
		rendered = append(rendered, describeOmitted(omitted))
	}
	return strings.Join(slices.DeleteFunc(rendered, func(text string) bool { return text == "" }), "\n")
}

func describeOmitted(names []string) string {
	note := "_Left out to fit the size limit: " + escapeText(format.List(names, maxNoteNames)) + "._\n"
	if len(note) > maxNoteBytes {
		return "_Some sections were left out to fit the size limit._\n"
	}
	return note
}
