package mocha

import (
	"strings"

	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/runlog"
)

// maxSuiteDepth is far above real nesting.
const maxSuiteDepth = 32

// suitePath holds the last title at each depth of a listing that indents two spaces a level.
type suitePath []string

func (p *suitePath) track(text string) {
	if depth := runlog.CountIndent(text) / 2; depth > 0 && depth <= min(len(*p)+1, maxSuiteDepth) {
		*p = append((*p)[:depth-1], results.CleanName(strings.TrimSpace(text)))
	}
}

// joinTitle returns the full title of a test with the given indentation.
func (p suitePath) joinTitle(indent int, title string) string {
	depth := min(len(p), max(0, indent/2-1))
	return strings.Join(append(p[:depth:depth], title), " ")
}
