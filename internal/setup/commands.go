package setup

import (
	"encoding/json/v2"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

// clusterPrefix starts the evidence for a job that deploys to a throwaway cluster, which is a test in itself.
const clusterPrefix = "starts a cluster with "

// maxEvidenceWords keeps a long command line to one row of a table.
const maxEvidenceWords = 4

// testFinder searches shell scripts for a command that runs tests. It follows
// the repository's own scripts, make targets and package.json scripts.
type testFinder struct {
	files   fs.FS
	visited map[string]bool
}

func newTestFinder(files fs.FS) *testFinder {
	return &testFinder{files: files, visited: map[string]bool{}}
}

// visit reports whether key is new, which ends cycles.
func (f *testFinder) visit(key string) bool {
	isNew := !f.visited[key]
	f.visited[key] = true
	return isNew
}

var (
	// Comments and quoted text hold no commands, but for the argument of sh -c.
	inertText        = pattern.Lazy(`(?m)\$\{\{.*?\}\}|(?:^|\s)#.*$|\b(?:echo|printf) +(?:"(?:[^"\\]|\\.)*"|'[^']*')`)
	commandSeparator = pattern.Lazy("[\n;|&`]|\\s-c\\s+['\"]")
	// commandWrapper matches what stands before a program's name: keywords, assignments, launchers and their flags.
	commandWrapper = pattern.Lazy(`^(?:(?:if|then|else|do|!|\{|time|sudo|env|exec|nice|timeout|retry|xvfb-run|source|\.|(?:ba|z)?sh|pwsh|npx|bunx|uvx|` +
		`(?:uv|poetry|pipenv|pdm|hatch|pixi|conda|coverage) run|(?:bundle|pnpm|npm) exec|go (?:tool|run)|python[\d.]*|\w+=(?:"[^"]*"|\S*)|-\S*|\d+[smh]?) )+`)
	testCommand = pattern.Lazy(`^(?:py\.?test|unittest|nosetests|tox|nox|behave|robot|molecule|gotestsum|jest|vitest|mocha|karma|ava|rspec|phpunit|pest|` +
		`bats|prove|ctest|kubetest2?|sonobuoy run|cypress run|node .*--test|ct (?:lint-and-)?install|ginkgo|` +
		`(?:(?:rich)?go|cargo(?: \+\S+)?|cross|dotnet|swift|mix|deno|bun|flutter|dart|zig build|meson|helm|hatch|playwright|chainsaw|(?:kubectl[ -])?kuttl|manage\.py|rails|stack|cabal) test|` +
		`cargo(?: \+\S+)? (?:nextest|llvm-cov|tarpaulin)|(?:bazel(?:isk)?|sbt|ant|xcodebuild) (?:\S+ )*\+?test|` +
		`mvnw? (?:\S+ )*(?:test|verify|install|package|integration-test)|gradlew? (?:\S+ )*(?:\S*[tT]est|check|build))(?:\W|$)`)
	skipsTests      = pattern.Lazy(`-D(?:skipTests|maven\.test\.skip)(?:=true)?(?: |$)| -x test\b| version$| --(?:version|help|collect-only|no-run|notest)\b`)
	clusterCommand  = pattern.Lazy(`^(?:kind create cluster|minikube start|k3d cluster create)`)
	scriptExtension = pattern.Lazy(`\.(?:sh|bash|py|[cm]?js|ts|rb|pl|ps1|bat|cmd|exe|test)$`)
	taskRunner      = pattern.Lazy(`^(?:g?make|just|task|mage|rake|invoke|npm|yarn|pnpm|bun|nx|turbo|lerna|composer)$`)
	testWord        = pattern.Lazy(`(?i)(?:^|[^a-z])(?:e2e|(?:py|unit|go|run)?tests?|integration|acceptance|conformance|smoke)(?:[^a-z]|$)`)
	// A name such as setup-e2e.sh or lint-tests is about tests, and runs none.
	preparationWord = pattern.Lazy(`(?i)(?:^|[^a-z])(?:setup|install|build|prepare|clean(?:up)?|lint|generate|gen|images?|collect|upload|publish|push|deps|report)(?:[^a-z]|$)`)
)

func isTestName(name string) bool {
	return testWord().MatchString(name) && !preparationWord().MatchString(name)
}

// findInScript describes the first command of a script that runs tests, or returns "".
func (f *testFinder) findInScript(script, dir string) string {
	script = strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(script)
	for _, command := range commandSeparator().Split(inertText().ReplaceAllString(script, " "), -1) {
		command = strings.Join(strings.Fields(strings.TrimLeft(command, " \t@(")), " ")
		words := strings.Fields(commandWrapper().ReplaceAllString(command, ""))
		if len(words) == 0 || strings.Contains(words[0], "=") {
			continue
		}
		if words[0] == "cd" && len(words) > 1 {
			dir = path.Join(dir, words[1])
		} else if evidence := f.findInCommand(words, dir); evidence != "" {
			return evidence
		}
	}
	return ""
}

func (f *testFinder) findInCommand(words []string, dir string) string {
	// A Makefile calls a program through a variable of its name, as in $(GINKGO).
	program, _, _ := strings.Cut(strings.ToLower(strings.Trim(path.Base(words[0]), `$(){}"'`)), "@")
	command := strings.Join(append([]string{program}, words[1:]...), " ")
	summary := "`" + strings.Join(words[:min(len(words), maxEvidenceWords)], " ") + "`"
	isScript := scriptExtension().MatchString(program) || strings.Contains(words[0], "/") && path.Ext(program) == ""
	switch {
	case skipsTests().MatchString(command):
	case testCommand().MatchString(command), isScript && isTestName(program):
		return "runs " + summary
	case clusterCommand().MatchString(command):
		return clusterPrefix + summary
	case taskRunner().MatchString(program):
		if f.runsTestTask(program, words[1:], dir) {
			return "runs " + summary
		}
	case isScript:
		name := path.Join(dir, words[0])
		if text, err := fs.ReadFile(f.files, name); err == nil && isShellScript(name, text) && f.visit(name) {
			if evidence := f.findInScript(string(text), dir); evidence != "" {
				return evidence + " in " + name
			}
		}
	}
	return ""
}

func isShellScript(name string, text []byte) bool {
	firstLine, _, _ := strings.Cut(string(text[:min(len(text), 64)]), "\n")
	return path.Ext(name) == ".sh" || strings.HasPrefix(firstLine, "#!") && strings.Contains(firstLine, "sh")
}

// runsTestTask reports whether a task runner's arguments name a task that runs tests.
func (f *testFinder) runsTestTask(program string, arguments []string, dir string) bool {
	var tasks []string
	for i := 0; i < len(arguments); i++ {
		switch argument := strings.Trim(arguments[i], `"')`); {
		case slices.Contains([]string{"-C", "--prefix", "--cwd"}, argument) && i+1 < len(arguments):
			i++
			dir = path.Join(dir, arguments[i])
		case !strings.HasPrefix(argument, "-") && !strings.Contains(argument, "="):
			tasks = append(tasks, argument)
		}
	}
	isMake := strings.HasSuffix(program, "make")
	if !isMake && len(tasks) > 0 && slices.Contains([]string{"install", "i", "add", "ci"}, tasks[0]) && program != "yarn" {
		return false // the other arguments are packages
	}
	if len(tasks) > 1 && !isMake && tasks[0] != "run" && testCommand().MatchString(strings.Join(tasks, " ")) {
		return true // yarn playwright test
	}
	if len(tasks) == 0 && isMake {
		tasks = []string{"all"}
	}
	return slices.ContainsFunc(tasks, func(task string) bool {
		if isTestName(task) || testCommand().MatchString(task) {
			return true
		}
		if !f.visit(program + " " + dir + " " + task) {
			return false
		}
		if isMake {
			return f.findInScript(f.readMakeTarget(dir, task), dir) != ""
		}
		return f.findInScript(f.readPackageScript(dir, task), dir) != ""
	})
}

// readMakeTarget returns a target as a script: a call of make for its prerequisites, then its recipe.
func (f *testFinder) readMakeTarget(dir, target string) string {
	text, _ := fs.ReadFile(f.files, path.Join(dir, "Makefile")) // without the file there is no target
	var script strings.Builder
	inTarget := false
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "\t") {
			if inTarget {
				script.WriteString(line)
			}
		} else if targets, prerequisites, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(line, "#") {
			prerequisites, _, _ = strings.Cut(prerequisites, "#")
			if inTarget = slices.Contains(strings.Fields(targets), target); inTarget && strings.TrimSpace(prerequisites) != "" {
				script.WriteString("make " + prerequisites + "\n")
			}
		}
	}
	return script.String()
}

// readPackageScript returns a script of package.json, or "" if there is none.
func (f *testFinder) readPackageScript(dir, name string) string {
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	if text, err := fs.ReadFile(f.files, path.Join(dir, "package.json")); err != nil || json.Unmarshal(text, &manifest) != nil {
		return ""
	}
	return manifest.Scripts[name]
}
