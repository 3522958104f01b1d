package nightly

import (
	"encoding/xml"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
	"github.com/flakesift/flakesift/report/markdown"
	"github.com/flakesift/flakesift/report/terminal"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var formats = map[string]func(io.Writer, *trend.Report) error{
	".txt": func(w io.Writer, r *trend.Report) error {
		return terminal.Write(w, NewView(r, ViewOptions{}), terminal.Options{Width: 110})
	},
	".md": func(w io.Writer, r *trend.Report) error {
		_, err := io.WriteString(w, markdown.Render(NewView(r, ViewOptions{}), markdown.CommentLimit))
		return err
	},
	".xml": WriteJUnit,
}

func render(t *testing.T, extension string, r *trend.Report) string {
	t.Helper()
	var out strings.Builder
	if err := formats[extension](&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// buildReport uses rules of its own, so that the built-in pack can change without the golden files.
func buildReport(t *testing.T, past *ci.Past, unread ...trend.Unread) *trend.Report {
	t.Helper()
	return trend.Build(trend.Input{Repo: "acme/shop", Period: synthetic.Period(), Past: past, Unread: unread, Rules: synthetic.Rules(t, `rules:
- {id: pull-limit, summary: The registry limited pulls, verdict: flake, match: {text: toomanyrequests}, owner: "@acme/infra", advice: Use the mirror.}
- {id: till-offline, summary: The till was offline, verdict: flake, match: {text: till is offline}}`)})
}

func TestGoldenFiles(t *testing.T) {
	end := synthetic.Period().End
	expired := trend.Unread{Run: trend.Run{Run: "8123", Started: end.AddDate(0, 0, -3), URL: "https://ci.example/acme/shop/runs/8123"}, Problem: "its artifacts have expired"}
	for name, r := range map[string]*trend.Report{
		"shop":  buildReport(t, &ci.Past{Observations: synthetic.History(end, synthetic.ExampleRuns, 0)}, expired),
		"empty": buildReport(t, &ci.Past{}),
	} {
		for extension := range formats {
			t.Run(name+extension, func(t *testing.T) {
				actual, path := render(t, extension, r), filepath.Join("testdata", name+extension)
				if *update {
					if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				expected, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(string(expected), actual); diff != "" {
					t.Errorf("-expected +actual (go test -update accepts it):\n%s", diff)
				}
			})
		}
	}
}

func TestUntrustedTextIsInert(t *testing.T) {
	r := buildReport(t, synthetic.HostilePast(), trend.Unread{Run: trend.Run{Run: synthetic.Hostile, URL: "javascript:x"}, Problem: synthetic.Hostile})
	activeText := regexp.MustCompile("(?m)\x1b|\u202e|##\\[|^\\s*::")
	for extension := range formats {
		if text := render(t, extension, r); activeText.MatchString(text) || !strings.Contains(text, "pwned") {
			t.Errorf("%s holds %q, or lost the text", extension, activeText.FindString(text))
		}
	}
	if err := xml.Unmarshal([]byte(render(t, ".xml", r)), new(struct{})); err != nil {
		t.Error(err)
	}
	var rendered strings.Builder
	source := render(t, ".md", r)
	tree := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse([]byte(source))
	github := html.New(html.WithExtensions(extension.NewGFMHTMLRenderer()), html.WithUnsafe())
	if err := github.Render(&rendered, []byte(source), tree); err != nil {
		t.Fatal(err)
	}
	prose := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(rendered.String(), "")
	if found := regexp.MustCompile(`<script|<img|<b>|href="javascript|@octocat|(?m:^/retest)`).FindString(prose); found != "" || strings.Contains(source, "\n/retest") {
		t.Errorf("the Markdown holds %q, or a command to a bot", found)
	}
}

func TestMarkdownKeepsFixFirstWithinLimit(t *testing.T) {
	const maxBytes = 3000
	text := markdown.Render(NewView(buildReport(t, synthetic.Example()), ViewOptions{}), maxBytes)
	if len(text) > maxBytes || !strings.Contains(text, "Fix first") || strings.Contains(text, "Quarantine list\n") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
}

func TestGroupByOwnerKeepsMentionsInert(t *testing.T) {
	text := markdown.Render(NewView(buildReport(t, synthetic.Example()), ViewOptions{GroupByOwner: true}), 0)
	if !regexp.MustCompile(`(?s)Causes of @\S+acme/infra\n.*toomanyrequests.*Causes of \(no owner\)`).MatchString(text) || strings.Contains(text, "@acme") {
		t.Errorf("got\n%s", text)
	}
}

func TestComparisonNeedsEnoughPreviousRuns(t *testing.T) {
	observations := synthetic.Example().Observations
	first := slices.IndexFunc(observations, func(o *ci.Observation) bool { return !o.Job.Started.Before(synthetic.Period().Start) })
	text := render(t, ".md", buildReport(t, &ci.Past{Observations: observations[first-3:]}))
	if found := regexp.MustCompile(`against|\| \d+ \(\d+\)`).FindString(text); found != "" {
		t.Errorf("one earlier run of each job gives the comparison %q", found)
	}
}

func TestNewLabel(t *testing.T) {
	for name, c := range map[string]struct {
		cause    trend.Cause
		expected [2]string
	}{
		"specific message":  {trend.Cause{Headline: "waiting... the vault is sealed", Tests: []string{"T"}}, [2]string{"waiting... the vault is sealed", "T"}},
		"generic message":   {trend.Cause{Headline: "Expected true", IsGeneric: true, Tests: []string{"T", "U"}}, [2]string{"T and 1 more", "Expected true"}},
		"cut at the start":  {trend.Cause{Headline: "...eatureGates: does not allow updates", Tests: []string{"T"}}, [2]string{"T", "… does not allow updates"}},
		"cut in the middle": {trend.Cause{Headline: "event happened, something i...0:8443/health refused", Tests: []string{"T"}}, [2]string{"T", "event happened, something … refused"}},
		"package pattern":   {trend.Cause{Headline: "go vet ./... failed", Tests: []string{"T"}}, [2]string{"go vet ./... failed", "T"}},
		"job failure":       {trend.Cause{Headline: "exit status 1", IsGeneric: true}, [2]string{"exit status 1", "(the job itself)"}},
	} {
		t.Run(name, func(t *testing.T) {
			if label := NewLabel(&c.cause); [2]string{label.Title, label.Subtitle} != c.expected {
				t.Errorf("got %q, expected %q", label, c.expected)
			}
		})
	}
}
