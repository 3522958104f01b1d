package gotest

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// Other programs print "# word" too, so only this many headings are remembered.
const maxBuilds = 256

// buildLog holds compiler output until a package is reported as not built.
type buildLog struct {
	builds []*buildOutput
	// current takes the lines that follow its heading.
	current *buildOutput
}

type buildOutput struct {
	// path is the heading, such as "shop/cart_test [shop/cart.test]".
	path   string
	line   int
	output results.TextBuffer
}

func (b *buildLog) getOutput(path string, line int) *buildOutput {
	if n := len(b.builds); n > 0 && b.builds[n-1].path == path {
		return b.builds[n-1]
	}
	if len(b.builds) == maxBuilds {
		b.builds = append(b.builds[:0], b.builds[maxBuilds/2:]...)
	}
	b.builds = append(b.builds, &buildOutput{path: strings.Clone(path), line: line})
	return b.builds[len(b.builds)-1]
}

// readLine follows the compiler's output in a log.
func (b *buildLog) readLine(text string, line int) {
	if strings.HasPrefix(text, "# ") {
		path := text[len("# "):]
		if _, rest, spaced := strings.Cut(path, " "); !spaced || strings.HasPrefix(rest, "[") {
			// go vet follows "# pkg" with "# [pkg]".
			if b.current == nil || !strings.HasPrefix(path, "[") {
				b.current = b.getOutput(path, line)
			}
			b.current.output.WriteLine(text, line)
			return
		}
	}
	if b.current == nil {
		return
	}
	isDetail := strings.HasPrefix(text, "\t") || strings.HasPrefix(text, " ") || strings.HasPrefix(text, "package ") || strings.Contains(text, ": ")
	if isDetail && !strings.HasPrefix(text, "--- ") && !strings.HasPrefix(text, "go: downloading ") {
		b.current.output.WriteLine(text, line)
	} else {
		b.current = nil
	}
}

// newJobFailure returns the failure of a package that did not build. If the compiler
// did not name the package, the error is in one that it imports.
func (b *buildLog) newJobFailure(report *results.Report, pkg, failedBuild string, verdict *ci.FailureDetail) results.JobFailure {
	var named, imported *buildOutput
	for _, build := range b.builds {
		path, _, _ := strings.Cut(build.path, " ")
		if build.path == failedBuild || strings.TrimSuffix(strings.TrimSuffix(path, "_test"), ".test") == pkg {
			named = build
		} else if bytes.Contains(build.output.Bytes(), []byte(".go:")) {
			imported = build
		}
	}
	build := cmp.Or(named, imported)
	if build == nil {
		return results.JobFailure{Step: pkg, FailureDetail: *verdict}
	}
	detail := report.NewFailure(build.line, &build.output)
	appendMessage(detail, verdict)
	return results.JobFailure{Step: pkg, FailureDetail: *detail}
}
