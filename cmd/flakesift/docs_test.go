package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/rules"
)

// block is a fenced example, and the file that the page says to save it as.
type block struct{ saveAs, language, text string }

// forEachPage runs a subtest for the README, the changelog and every page of the manual.
func forEachPage(t *testing.T, test func(t *testing.T, path, page string, blocks []block)) {
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatal("found no pages:", err)
	}
	fenced := regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```")
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			page := strings.ReplaceAll(string(data), "\r\n", "\n")
			var blocks []block
			for _, found := range fenced.FindAllStringSubmatch(page, -1) {
				blocks = append(blocks, block{found[1], found[2], found[3]})
			}
			test(t, path, page, blocks)
		})
	}
}

// Each line of output that a session shows must start a line of the real output.
func TestDocs_ConsoleExamplesRun(t *testing.T) {
	forEachPage(t, func(t *testing.T, _, _ string, blocks []block) {
		var script, files strings.Builder
		for i, b := range blocks {
			if b.saveAs != "" {
				fmt.Fprintf(&script, "cp block%d %s\n", i, b.saveAs)
				fmt.Fprintf(&files, "-- block%d --\n%s", i, b.text)
			} else if b.language == "console" {
				script.WriteString(convertToScript(b.text))
			}
		}
		if script.Len() == 0 {
			return
		}
		params := newScriptParams(t, "")
		params.Dir = t.TempDir()
		params.Cmds["cat"] = func(ts *testscript.TestScript, _ bool, args []string) { fmt.Fprint(ts.Stdout(), ts.ReadFile(args[0])) }
		if err := os.WriteFile(filepath.Join(params.Dir, "session.txtar"), []byte(script.String()+"-- empty --\n"+files.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		testscript.Run(t, params)
	})
}

// Commands that need a user's own jobs cannot run here, but their verbs and flags must exist.
func TestDocs_CommandsParse(t *testing.T) {
	command := regexp.MustCompile(`(?m)(?:^|\| )flakesift ([^|#>\n]+)`)
	forEachPage(t, func(t *testing.T, _, _ string, blocks []block) {
		for _, b := range slices.DeleteFunc(blocks, func(b block) bool { return b.language != "sh" }) {
			for _, found := range command.FindAllStringSubmatch(strings.ReplaceAll(b.text, "\\\n", ""), -1) {
				var stderr strings.Builder
				a := newApp(nil, io.Discard, &stderr, func(string) string { return "" }, time.Now)
				// After "--", --help would be an argument of the wrapped command, and the verb would run.
				arguments := strings.Fields(found[1])
				if end := slices.Index(arguments, "--"); end >= 0 {
					arguments = arguments[:end]
				}
				if a.run(t.Context(), append(arguments, "--help")) != exitOK {
					t.Errorf("%s: %s", found[0], &stderr)
				}
			}
		}
	})
}

func TestDocs_FileExamplesLoad(t *testing.T) {
	startsWith := func(b block, keys string) bool {
		return regexp.MustCompile(`\A(#.*\n)*(` + keys + `)`).MatchString(b.text)
	}
	forEachPage(t, func(t *testing.T, _, _ string, blocks []block) {
		for _, b := range blocks {
			var err error
			switch {
			case startsWith(b, "rules:|milestones:"):
				_, err = rules.Parse("example", []byte(b.text))
			case startsWith(b, "tests:|fetch:|publish:|report:"):
				err = config.Decode([]byte(b.text), new(config.Config))
			case startsWith(b, `\{"repo"`):
				_, err = ci.ReadManifest(strings.NewReader(b.text))
			}
			if err != nil {
				t.Errorf("%v in\n%s", err, b.text)
			}
		}
	})
}

func TestDocs_LinksResolve(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w\n #-]`)
	forEachPage(t, func(t *testing.T, path, page string, _ []block) {
		for _, found := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			}
			text, _ := os.ReadFile(target) // a directory has no headings
			slugs := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(text)), ""), " ", "-")
			if found[2] != "" && !strings.Contains(slugs, "#-"+found[2]+"\n") {
				t.Errorf("%s has no heading for #%s", target, found[2])
			}
		}
	})
}

// convertToScript turns a shell session into testscript's commands.
func convertToScript(session string) string {
	var script strings.Builder
	inScript := strings.NewReplacer(" docs/", " $REPO/docs/", " testdata/", " $REPO/testdata/")
	for line := range strings.SplitSeq(strings.TrimSpace(session), "\n") {
		command, typed := strings.CutPrefix(inScript.Replace(line), "$ ")
		command, file, redirected := strings.Cut(command, " > ")
		switch {
		case line == "...":
		case !typed:
			fmt.Fprintf(&script, "stdout '^%s'\n", strings.ReplaceAll(regexp.QuoteMeta(line), "'", "''"))
		case redirected:
			// A shell empties the file before the command starts.
			fmt.Fprintf(&script, "cp empty %s\nexec %s\ncp stdout %[1]s\n", file, command)
		case strings.HasPrefix(command, "flakesift classify") && strings.Contains(session, "\nUNKNOWN"):
			fmt.Fprintf(&script, "status %d %s\n", exitUnknown, command)
		case strings.HasPrefix(command, "flakesift doctor") && strings.Contains(session, "\nLIMITED"):
			fmt.Fprintf(&script, "status %d %s\n", exitFailed, command)
		case strings.HasPrefix(command, "flakesift"):
			fmt.Fprintf(&script, "exec %s\n", command)
		default:
			fmt.Fprintln(&script, strings.Replace(command, "mkdir -p", "mkdir", 1))
		}
	}
	return script.String()
}
