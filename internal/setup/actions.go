package setup

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/workflows"
)

// actionsFile is a workflow or a composite action.
type actionsFile struct {
	Name string
	On   yaml.Node
	Jobs map[string]actionsJob
	Runs struct{ Steps []actionsStep }
}

type actionsJob struct {
	Uses     string
	Steps    []actionsStep
	Defaults struct{ Run actionsStep }
}

type actionsStep struct {
	Run, Uses        string
	WorkingDirectory string `yaml:"working-directory"`
	// With holds the inputs through which wrapper actions, such as retry, take a command.
	With struct{ Run, Command string }
}

func readActionsFile(files fs.FS, name string) (file actionsFile, text []byte, err error) {
	if text, err = fs.ReadFile(files, name); err == nil {
		err = yaml.Unmarshal(text, &file)
	}
	return file, text, err
}

// listTriggers returns the events that start the workflow. A push of tags alone is "tag".
func (f *actionsFile) listTriggers() []string {
	var triggers []string
	switch f.On.Kind {
	case yaml.ScalarNode:
		triggers = append(triggers, f.On.Value)
	case yaml.SequenceNode:
		for _, node := range f.On.Content {
			triggers = append(triggers, node.Value)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(f.On.Content, 2) {
			var filter struct{ Tags, Branches yaml.Node }
			if pair[0].Value == "push" && pair[1].Decode(&filter) == nil && filter.Tags.Kind != 0 && filter.Branches.Kind == 0 {
				triggers = append(triggers, "tag")
			} else {
				triggers = append(triggers, pair[0].Value)
			}
		}
	}
	return triggers
}

func isRoutineTrigger(trigger string) bool {
	return slices.Contains([]string{"pull_request", "pull_request_target", "merge_group", "push", "schedule", "workflow_run"}, trigger)
}

var rerunComment = pattern.Lazy(`['"](/(?:re-?run|retest)[\w-]*)['"]`)

// inspectActions selects the named workflows or, without names, those that run tests routinely.
func (in *Inspection) inspectActions(files fs.FS, names []string) error {
	unmatched := slices.Clone(names)
	var pullRequestIndexes []int
	for _, name := range listYAMLFiles(files, workflows.Dir) {
		if path.Dir(name) != workflows.Dir || strings.HasPrefix(path.Base(name), "flakesift") {
			continue
		}
		file, text, err := readActionsFile(files, name)
		if err != nil {
			in.addUnreadable(name, err)
			continue
		}
		// GitHub names a workflow by its path unless it has a name.
		decision := Decision{File: name, Name: cmp.Or(file.Name, name)}
		isNamed := func(given string) bool { return given == decision.Name || path.Base(given) == path.Base(name) }
		unmatched = slices.DeleteFunc(unmatched, isNamed)
		triggers := file.listTriggers()
		switch {
		case slices.ContainsFunc(names, isNamed):
			decision.Selected, decision.Reason = true, "named by --workflow"
		case len(names) > 0:
			decision.Reason = "not named by --workflow"
		case !slices.ContainsFunc(triggers, isRoutineTrigger):
			decision.Reason = "runs only on " + cmp.Or(strings.Join(triggers, ", "), "no event")
		default:
			evidence := newTestFinder(files).findInFile(&file)
			decision.Selected, decision.Reason = evidence != "", cmp.Or(evidence, "no step runs tests")
			if slices.Contains(triggers, "pull_request") {
				pullRequestIndexes = append(pullRequestIndexes, len(in.Decisions))
			}
		}
		in.addWorkflow(decision)
		if match := rerunComment().FindSubmatch(text); match != nil && slices.Contains(triggers, "issue_comment") {
			in.RerunCommands[ci.Actions] = cmp.Or(in.RerunCommands[ci.Actions], string(match[1]))
		}
	}
	if len(unmatched) > 0 {
		return fmt.Errorf("--workflow %q matches no workflow name or file in %s", unmatched[0], workflows.Dir)
	}
	if len(in.Watched) == 0 && !in.HasExternalCI {
		for _, index := range pullRequestIndexes {
			decision := &in.Decisions[index]
			decision.Selected, decision.Reason = true, "runs on pull requests, and no workflow has a known test command"
			in.Watched = append(in.Watched, decision.toWorkflow())
		}
	}
	return nil
}

func (in *Inspection) addWorkflow(decision Decision) {
	in.Decisions = append(in.Decisions, decision)
	if decision.Selected {
		in.Watched = append(in.Watched, decision.toWorkflow())
	}
}

func (d Decision) toWorkflow() workflows.Workflow {
	return workflows.Workflow{Name: d.Name, File: path.Base(d.File)}
}

// findInFile describes the first step of a workflow or composite action that runs tests, or returns "".
func (f *testFinder) findInFile(file *actionsFile) string {
	jobs := []actionsJob{{Steps: file.Runs.Steps}}
	for _, id := range slices.Sorted(maps.Keys(file.Jobs)) {
		jobs = append(jobs, file.Jobs[id])
	}
	// A cluster is weaker evidence than a test command, so it is reported only without one.
	clusterEvidence := ""
	for _, job := range jobs {
		for _, step := range append([]actionsStep{{Uses: job.Uses}}, job.Steps...) {
			dir := cmp.Or(step.WorkingDirectory, job.Defaults.Run.WorkingDirectory, ".")
			evidence := cmp.Or(f.findInAction(step.Uses), f.findInScript(cmp.Or(step.Run, step.With.Run, step.With.Command), dir))
			if strings.HasPrefix(evidence, clusterPrefix) {
				clusterEvidence = cmp.Or(clusterEvidence, evidence)
			} else if evidence != "" {
				return evidence
			}
		}
	}
	return clusterEvidence
}

var (
	testAction    = pattern.Lazy(`(?i)^(?:cypress-io/github-action|[^/]+/android-emulator-runner|[^/]+/[^/]*(?:test-report|junit-report|test-result|test-summary)[^/]*)$`)
	clusterAction = pattern.Lazy(`(?i)^[^/]+/(?:[^/]*[-_])?(?:kind|minikube|k3d|k3s|microk8s)(?:[-_][^/]*)?$`)
)

// findInAction follows a local action or reusable workflow, and judges any other by its name.
func (f *testFinder) findInAction(uses string) string {
	name, _, _ := strings.Cut(uses, "@")
	switch {
	case strings.HasPrefix(name, "./"):
		for _, candidate := range []string{name, name + "/action.yml", name + "/action.yaml"} {
			if file, _, err := readActionsFile(f.files, path.Clean(candidate)); err == nil && f.visit(candidate) {
				return f.findInFile(&file)
			}
		}
	case testAction().MatchString(name), strings.Contains(name, "/"+workflows.Dir+"/") && isTestName(path.Base(name)):
		return "uses " + name
	case clusterAction().MatchString(name):
		return clusterPrefix + name
	}
	return ""
}
