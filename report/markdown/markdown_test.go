package markdown

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/report"
)

func TestRenderBlocks(t *testing.T) {
	plain := func(text string) report.Block { return report.Paragraph{report.Plain(text)} }
	for _, test := range []struct {
		name     string
		block    report.Block
		expected string
	}{
		{"prose is unchanged", plain("test_ready failed 3 of 3 at 18:23:42 (a.log:5)."), "test_ready failed 3 of 3 at 18:23:42 (a.log:5)."},
		{"markup", plain("_a_ *b* <i> a|b"), `\_a\_ \*b\* &lt;i\> a\|b`},
		{"references", plain("cc @ada, #12, GH-7 :tada:"), "cc @&#8203;ada, #&#8203;12, G&#8203;H-7 :&#8203;tada:"},
		{"reference across spans", report.Paragraph{report.Plain("cc @"), report.Warning("ada")}, "cc @&#8203;ada"},
		{"bot command", plain("/retest"), "&#8203;/retest"},
		{"spaces stay outside emphasis", report.Paragraph{report.Plain("a"), report.Bold(" b "), report.Plain("c")}, "a **b** c"},
		{"exclamation mark before a link", report.Paragraph{report.Plain("a!"), report.Link("b", "https://ci.example")}, "a! [b](https://ci.example)"},
		{"script URL", report.Paragraph{report.Link("a", "javascript:alert(1)")}, "a"},
		{"backticks in code", report.Paragraph{report.Code("a `b`")}, "`` a `b` ``"},
		{"empty code", report.Paragraph{report.Code(" \n")}, ""},
		{"pipe in a cell", report.Table{Header: []string{"A"}, Rows: [][]report.Text{report.Cells(report.Code("a|b"))}}, "| A |\n| --- |\n| `a\\|b` |"},
		{"fence and commands in a code block", report.CodeBlock{Text: "```\n/retest\n @bot merge\n/usr/bin/env\n"},
			"````text\n```\n\u200b/retest\n \u200b@bot merge\n/usr/bin/env\n````"},
		{"nested blocks", report.List{Numbered: true, Items: []report.Item{{Text: report.Text{report.Plain("a")}, Blocks: []report.Block{plain("b")}}}}, "1. a\n\n   b"},
		{"terminal only", report.TerminalOnly(plain("a")), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if actual := renderBlocks(test.block); actual != test.expected {
				t.Errorf("got %q, expected %q", actual, test.expected)
			}
		})
	}
}

func TestRender_OmitsSectionsByPriority(t *testing.T) {
	list, answer := strings.Repeat("l", 600), strings.Repeat("a", 600)
	view := &report.View{}
	view.Add("the list", 2, report.Paragraph{report.Plain(list)})
	view.Add("the answer", 0, report.Paragraph{report.Plain(answer)})
	view.Add("nothing", 0)
	view.Add("the end", 3, report.Paragraph{report.Plain("end")})
	if actual, expected := Render(view, 0), list+"\n\n"+answer+"\n\nend\n"; actual != expected {
		t.Errorf("without a limit: got %q, expected %q", actual, expected)
	}
	if actual, expected := Render(view, 1100), answer+"\n\nend\n\n_Left out to fit the size limit: the list._\n"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
