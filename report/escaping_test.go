package report_test

import (
	"bytes"
	"encoding/json/v2"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
	"github.com/flakesift/flakesift/report/escape"
	"github.com/flakesift/flakesift/rules"
)

var injections = []string{
	"<img src=x>", "</details>", "</summary>", "<!--", "]]>", "&#64;ada", "[a](https://evil.example)", "![a](b)", "[^1]",
	"https://evil.example", "www.evil.example", "ada@evil.example", "@ada", "@acme/team", "#12", "GH-12", "acme/shop#12",
	"**", "*", "_", "__", "~~", "`", "``", "```", "|", `\`, "# ", "- ", "1. ", "> ", "---", "===",
	"\n", "\r", "\n\n", "    ", " ", "a", "/retest", "::add-mask::", ":", "##[error]", "#",
	"\x1b]0;title\x07", "\x1b[31m", "\x00", "\u202e", "\u009b", "\xff",
}

// newInjectedReport puts one text into every field that other people can write.
func newInjectedReport(text string) *analyze.Report {
	text += "x"
	r := newReport(ci.Unknown, text, newJob(text, ci.Unknown, 0), newJob("other", ci.Pass, 0))
	e := []analyze.Evidence{newEvidence(text, 1, text+" too", "")}
	addCause(r, 0, analyze.Failure{Headline: text, Message: text, Rules: []string{text}, Evidence: e, Unusual: e, Source: e[0].Location,
		Verdict: ci.Unknown, Reason: text, Issue: text, Needs: []analyze.MissingInput{analyze.NeedsMark},
		History:   &history.Summary{Occurrences: []history.Occurrence{{Job: text, Run: text}}},
		Diagnosis: &ci.Diagnosis{Chain: []ci.ChainLink{{Kind: text, Name: text, Status: text, File: text}}, Outage: &ci.Outage{Component: text}}}, text, text, text+"2")
	addCause(r, 0, analyze.Failure{Step: text, Headline: text, Message: text, Verdict: ci.Unknown, Reason: text}, "", "")
	job := &r.Jobs[0]
	job.Reason, job.Workflow, r.Jobs[1].Workflow, r.Causes[0].Owner = text+"!", text, text, text
	job.Problems, job.Ignored = []ci.Problem{{File: text, Message: text, Lost: true}}, []ci.Problem{{File: text, Message: text}}
	job.Retried = []analyze.Retried{{Test: text, Headline: text, Result: addResult(job, text+"3", ci.Flaky)}}
	job.Findings = []analyze.Finding{{Rule: text + "4", Summary: text, Verdict: rules.Note, Count: 1, Evidence: e}}
	r.ExpiredRules = []analyze.ExpiredRule{{Rule: text, File: text, Owner: text}}
	return r
}

func checkInjections(t *testing.T, check func(t *rapid.T, r *analyze.Report)) {
	seeded.Check(t, func(t *rapid.T) {
		check(t, newInjectedReport(strings.Join(rapid.SliceOfN(rapid.SampledFrom(injections), 1, 8).Draw(t, "injections"), "")))
	})
}

// renderHTML returns Markdown as HTML, with raw HTML passed through as GitHub's is before it is filtered.
func renderHTML(t rapid.TB, markdown string) *bytes.Buffer {
	var page bytes.Buffer
	source := []byte(markdown)
	tree := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser())).Parse(source)
	gfm := renderer.New(renderer.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer()), renderer.WithUnsafe(), renderer.WithHardWraps())
	if err := gfm.Render(&page, source, tree); err != nil {
		t.Fatal(err)
	}
	return &page
}

// parseHTML returns a page's tags with their attributes, and its text outside code.
func parseHTML(page io.Reader) (tags []string, prose string) {
	inCode := false
	for tokens := html.NewTokenizer(page); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && !inCode:
			prose += token.Data + " "
		case token.Type != html.TextToken:
			tags, inCode = append(tags, token.String()), token.Data == "code" && token.Type == html.StartTagToken
		}
	}
	return tags, prose
}

func TestMarkdown_InjectedTextAddsNoMarkupLinkOrMention(t *testing.T) {
	expected, _ := parseHTML(renderHTML(t, renderReport(t, ".md", newInjectedReport("harmless"))))
	if !slices.Contains(expected, "<table>") || !slices.Contains(expected, "<details>") {
		t.Fatalf("the harmless report renders as %q", expected)
	}
	reference, command := regexp.MustCompile(`(?i)@\w|#\d|gh-\d|://`), regexp.MustCompile(`(?m)^\s*(/retest\s|@)`)
	checkInjections(t, func(t *rapid.T, r *analyze.Report) {
		markdown := renderReport(t, ".md", r)
		tags, prose := parseHTML(renderHTML(t, markdown))
		if !slices.Equal(tags, expected) {
			t.Fatalf("the markup changed (-expected +actual):\n%s\n%s", cmp.Diff(expected, tags), markdown)
		}
		if found := reference.FindString(prose) + command.FindString(markdown); found != "" {
			t.Fatalf("%q is live in:\n%s", found, markdown)
		}
	})
}

func TestAllFormats_InjectedTextAddsNoControlSequence(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::|##\[`)
	checkInjections(t, func(t *rapid.T, r *analyze.Report) {
		for _, extension := range []string{".txt", ".md", ".json", ".xml"} {
			out := renderReport(t, extension, r)
			if command.MatchString(out) || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && r != '\t' && escape.IsHidden(r) }) {
				t.Fatalf("%s: %q", extension, out)
			}
		}
	})
}

func TestJSONAndJUnit_InjectedTextStaysData(t *testing.T) {
	checkInjections(t, func(t *rapid.T, r *analyze.Report) {
		var back analyze.Report
		if err := json.Unmarshal([]byte(renderReport(t, ".json", r)), &back); err != nil || back.Summary != string([]rune(r.Summary)) {
			t.Fatalf("the summary %q came back as %q: %v", r.Summary, back.Summary, err)
		}
		var suites struct {
			Failures []struct{} `xml:"testsuite>testcase>failure"`
		}
		if err := xml.Unmarshal([]byte(renderReport(t, ".xml", r)), &suites); err != nil || len(suites.Failures) != 3 {
			t.Fatalf("%d of 3 failures: %v", len(suites.Failures), err)
		}
	})
}
