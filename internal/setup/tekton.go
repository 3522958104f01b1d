package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
)

const (
	tektonDir = ".tekton"
	// Konflux labels each PipelineRun as build or test.
	pipelineTypeLabel = "pipelines.appstudio.openshift.io/type"
	// Pipelines as Code starts a PipelineRun on a comment that matches this annotation.
	onCommentAnnotation = "pipelinesascode.tekton.dev/on-comment"
)

// tektonObject is a PipelineRun or a Pipeline.
type tektonObject struct {
	Kind     string
	Metadata struct {
		Name                string
		GenerateName        string `yaml:"generateName"`
		Labels, Annotations map[string]string
	}
	Spec struct {
		Params       []tektonParam
		PipelineSpec struct{ Params []tektonParam } `yaml:"pipelineSpec"`
		PipelineRef  struct {
			Name   string
			Params []tektonParam
		} `yaml:"pipelineRef"`
	}
	file string
}

type tektonParam struct {
	Name           string
	Value, Default yaml.Node
}

func (p tektonParam) text() string { return cmp.Or(p.Value.Value, p.Default.Value) }

// Pipelines as Code substitutes these before it parses a file, so they may stand unquoted.
var templateVariable = pattern.Lazy(`\{\{.*?\}\}`)

func parseTektonObjects(text []byte, file string) ([]tektonObject, error) {
	var objects []tektonObject
	decoder := yaml.NewDecoder(bytes.NewReader(templateVariable().ReplaceAll(text, []byte("$$(variable)"))))
	for {
		object := tektonObject{file: file}
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return objects, err
		}
		objects = append(objects, object)
	}
}

func (in *Inspection) inspectTekton(ctx context.Context, options Options) {
	var objects []tektonObject
	for _, file := range listYAMLFiles(options.Files, tektonDir) {
		in.HasExternalCI = true
		text, err := fs.ReadFile(options.Files, file)
		parsed, parseErr := parseTektonObjects(text, file)
		if err = cmp.Or(err, parseErr); err != nil {
			in.addUnreadable(file, err)
		}
		objects = append(objects, parsed...)
	}
	var imageNamespaces, commands []string
	needsImageNamespaces := false
	for _, run := range objects {
		if run.Kind != "PipelineRun" {
			continue
		}
		if image := findRepository(run.Spec.Params, imageParam()); image != "" {
			imageNamespaces = append(imageNamespaces, path.Dir(image))
		}
		decision := Decision{File: run.file, Name: cmp.Or(run.Metadata.Name, strings.TrimSuffix(run.Metadata.GenerateName, "-")), Reason: "runs no tests"}
		if kind := run.Metadata.Labels[pipelineTypeLabel]; kind == "test" || kind == "" && isTestName(decision.Name) {
			commands = append(commands, parseCommentCommand(run.Metadata.Annotations[onCommentAnnotation]))
			repository, err := findArtifactRepository(ctx, run, objects, options)
			source := "oci://" + repository + ":" + decision.Name
			if index := slices.IndexFunc(options.Sources, func(given string) bool { return strings.HasSuffix(given, ":"+decision.Name) }); index >= 0 {
				source, err = options.Sources[index], nil
			}
			if err == nil {
				err = in.addSource(source)
			}
			if err == nil {
				decision.Reason = "runs tests, with artifacts in " + source
			} else {
				needsImageNamespaces = true
				decision.Reason = fmt.Sprintf("runs tests, but %v; to add it to the nightly workflow, give --source oci://REGISTRY/REPOSITORY:%s", err, decision.Name)
			}
			decision.Selected = true
		}
		in.Decisions = append(in.Decisions, decision)
	}
	if needsImageNamespaces {
		// A project's artifacts are normally pushed beside its images.
		in.Hosts = append(in.Hosts, imageNamespaces...)
	}
	// Of /group-test and /group-test-oidc, the shorter runs the main suite.
	if commands = slices.DeleteFunc(commands, func(command string) bool { return command == "" }); len(commands) > 0 {
		in.RerunCommands[ci.Konflux] = slices.MinFunc(commands, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	}
}

var (
	imageParam    = pattern.Lazy(`(?i)^output.?image$`)
	artifactParam = pattern.Lazy(`(?i)artifact|oras|oci`)
	// ociRepository matches a registry, a namespace and a name, before any tag or digest.
	ociRepository = pattern.Lazy(`^(?:oci://)?([a-z0-9-]+(?:\.[a-z0-9-]+)+(?::\d+)?(?:/[a-z0-9._-]+){2,})(?:[:@]|$)`)
)

// findRepository returns the first OCI repository in a parameter whose name matches, or "".
func findRepository(params []tektonParam, name *regexp.Regexp) string {
	for _, param := range params {
		if match := ociRepository().FindStringSubmatch(param.text()); match != nil && name.MatchString(param.Name) {
			return match[1]
		}
	}
	return ""
}

// findArtifactRepository looks in the run's parameters, and then in the defaults of its pipeline.
func findArtifactRepository(ctx context.Context, run tektonObject, local []tektonObject, options Options) (string, error) {
	if repository := findRepository(slices.Concat(run.Spec.Params, run.Spec.PipelineSpec.Params), artifactParam()); repository != "" {
		return repository, nil
	}
	reference := map[string]string{}
	for _, param := range run.Spec.PipelineRef.Params {
		reference[param.Name] = param.text()
	}
	pipelines := slices.DeleteFunc(slices.Clone(local), func(o tektonObject) bool { return o.Metadata.Name != run.Spec.PipelineRef.Name })
	if file := reference["pathInRepo"]; file != "" {
		text, err := fs.ReadFile(options.Files, path.Clean(file))
		if err != nil {
			text, err = options.ReadRemoteFile(ctx, reference["url"], reference["revision"], file)
		}
		if err == nil {
			pipelines, err = parseTektonObjects(text, file)
		}
		if err != nil {
			return "", fmt.Errorf("its pipeline %s cannot be read (%w)", file, err)
		}
	}
	for _, pipeline := range pipelines {
		if repository := findRepository(pipeline.Spec.Params, artifactParam()); repository != "" && pipeline.Kind == "Pipeline" {
			return repository, nil
		}
	}
	return "", errors.New("no parameter names an artifact repository")
}

var commentCommand = pattern.Lazy(`/[\w-]+(?: [\w-]+)*`)

// parseCommentCommand returns the literal command in an on-comment expression, if the expression matches it.
func parseCommentCommand(expression string) string {
	command := commentCommand().FindString(expression)
	if matched, err := regexp.MatchString(expression, command); err != nil || !matched {
		return ""
	}
	return command
}
