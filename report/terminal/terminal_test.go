package terminal

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/report"
)

func TestWrite(t *testing.T) {
	plain := func(text string) report.Block { return report.Paragraph{report.Plain(text)} }
	words, path := strings.Repeat("word ", 6), strings.Repeat("dir/", 10)
	for _, test := range []struct {
		name     string
		blocks   []report.Block
		expected string
	}{
		{"wraps at spaces only", []report.Block{plain(words + path + " end")}, strings.TrimSpace(words) + "\n" + path + "\nend\n"},
		{"command at the start of a wrapped line", []report.Block{plain(words + "::error::x")}, strings.TrimSpace(words) + "\n: :error::x\n"},
		{"command across spans", []report.Block{report.Paragraph{report.Plain("#"), report.Code("#[error]")}}, "## [error]\n"},
		{"link prints its URL", []report.Block{report.Paragraph{report.Link("run", "https://ci.example/7")}}, "run https://ci.example/7\n"},
		{"code is not wrapped", []report.Block{plain("Run:"), report.CodeBlock{Text: words + words + "x"}}, "Run:\n  " + words + words + "x\n"},
		{"fields align with the longest label", []report.Block{
			report.NewField("at", report.Plain("a")), report.NewField("empty"), report.NewField("fingerprint", report.Plain("b")),
		}, "at           a\nfingerprint  b\n"},
		{"table columns count wide characters", []report.Block{report.NewHeading("T"), report.Table{Rows: [][]report.Text{
			report.Cells(report.Plain("日本"), report.Plain("a")), report.Cells(report.Plain("x"), report.Plain("b")),
		}}}, "T\n  日本  a\n  x     b\n"},
		{"Markdown only", []report.Block{report.MarkdownOnly(plain("a"))}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var actual strings.Builder
			if err := Write(&actual, report.NewView(test.blocks...), Options{Width: minTextWidth}); err != nil || actual.String() != test.expected {
				t.Errorf("got %q and %v, expected %q", &actual, err, test.expected)
			}
		})
	}
}
