package setup

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// prowFile is Prow's in-repository configuration.
type prowFile struct{ Presubmits, Postsubmits []prowJob }

type prowJob struct {
	Name       string
	Decoration struct {
		Storage struct{ Bucket string } `yaml:"gcs_configuration"`
	} `yaml:"decoration_config"`
	Spec struct {
		Containers []struct{ Command, Args []string }
	}
}

func (in *Inspection) inspectProw(files fs.FS) {
	if name := ".ci-operator.yaml"; fileExists(files, name) {
		in.HasExternalCI = true
		in.Decisions = append(in.Decisions, Decision{File: name, Name: "Prow", Selected: true,
			Reason: "its jobs are defined in another repository; to add one to the nightly workflow, give --source gs://BUCKET/pr-logs/directory/JOB"})
	}
	for _, name := range slices.Concat(listYAMLFiles(files, ".prow.yaml"), listYAMLFiles(files, ".prow")) {
		in.HasExternalCI = true
		var file prowFile
		text, err := fs.ReadFile(files, name)
		if err = cmp.Or(err, yaml.Unmarshal(text, &file)); err != nil {
			in.addUnreadable(name, err)
			continue
		}
		for _, job := range file.Presubmits {
			in.addProwJob(files, name, job, "/pr-logs/directory/")
		}
		for _, job := range file.Postsubmits {
			in.addProwJob(files, name, job, "/logs/")
		}
	}
}

// addProwJob selects a job that runs tests. directory is where Prow lists builds of its type.
func (in *Inspection) addProwJob(files fs.FS, file string, job prowJob, directory string) {
	evidence := ""
	for _, container := range job.Spec.Containers {
		words := slices.Concat(container.Command, container.Args)
		// The first word is often an image's entry point, which runs the rest.
		for start := range min(len(words), 2) {
			evidence = cmp.Or(evidence, newTestFinder(files).findInScript(strings.Join(words[start:], " "), "."))
		}
	}
	if evidence == "" && isTestName(job.Name) {
		evidence = "is named as a test"
	}
	decision := Decision{File: file, Name: job.Name, Selected: evidence != "", Reason: cmp.Or(evidence, "runs no tests")}
	switch bucket := strings.TrimSuffix(job.Decoration.Storage.Bucket, "/"); {
	case !decision.Selected:
	case bucket == "":
		decision.Reason += ", but names no bucket; to add it to the nightly workflow, give --source gs://BUCKET" + directory + job.Name
	default:
		if !strings.Contains(bucket, "://") {
			bucket = "gs://" + bucket
		}
		if err := in.addSource(bucket + directory + job.Name); err != nil {
			decision.Reason += ", but " + err.Error()
		}
	}
	in.Decisions = append(in.Decisions, decision)
}
