// Package collect records a live Kubernetes cluster, and the output of a test
// command, into a directory that classify reads as one job. It only reads from
// the cluster, and no error of its own fails the command.
package collect

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

// DefaultMaxBytes is the default limit on what is written to the output directory.
const DefaultMaxBytes = 1 << 30

// Options configures Run.
type Options struct {
	OutputDir string
	// Command is the program and its arguments. If it is empty, Run takes one snapshot.
	Command []string
	// Environ is the command's environment. It also supplies KUBECONFIG, and the
	// secret values to redact.
	Environ        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Kubeconfig and Context override the defaults that kubectl uses.
	Kubeconfig, Context string
	// Namespaces are path.Match patterns. All container logs in them are saved.
	Namespaces []string
	// Resources are recorded in addition to the defaults, each as PLURAL.GROUP.
	Resources []string
	MaxBytes  int64

	// Job has the facts for the manifest that are known before the command runs.
	Job ci.Job
	Now func() time.Time
}

// Result is the outcome of Run.
type Result struct {
	// ExitCode is the command's, in the shell's convention. It is 0 for a snapshot.
	ExitCode int
	// Problems lists what could not be recorded. The manifest has them too.
	Problems []ci.Problem
}

// Run records until the command exits. Signals are forwarded to the command, so
// ctx cancels only a snapshot. The error is about invalid options, and the
// command has then not been run.
func Run(ctx context.Context, options Options) (Result, error) {
	resources, err := parseResources(options.Resources)
	if err = cmp.Or(err, options.validate()); err != nil {
		return Result{}, err
	}
	redactor := redact.New(options.Environ)
	output := openOutput(options.OutputDir, options.MaxBytes, redactor)
	defer output.close()
	job := readPreviousManifest(options.OutputDir).WithDefaults(options.Job)
	recorder := newRecorder(&options, resources, output)

	var result Result
	if len(options.Command) == 0 {
		recorder.takeSnapshot(ctx)
		job.Finished = cmp.Or(job.Finished, options.Now().UTC())
	} else {
		job.Log, job.Started = jobLogName, cmp.Or(job.Started, options.Now().UTC())
		output.writeInitialManifest(job)
		stopRecording := recorder.start(context.WithoutCancel(ctx))
		var conclusion ci.Conclusion
		result.ExitCode, conclusion = runCommand(&options, output)
		// A failure of an earlier command in this directory stands.
		if !job.Conclusion.IsFailure() {
			job.Conclusion = conclusion
		}
		job.Finished = options.Now().UTC()
		stopRecording()
	}
	output.writeFinalManifest(job)
	result.Problems = output.problems.list()
	return result, nil
}

func (o *Options) validate() error {
	for _, pattern := range o.Namespaces {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return fmt.Errorf("--namespace is %q, expected a name or a pattern such as 'e2e-*'", pattern)
		}
	}
	if o.MaxBytes < minMaxBytes {
		return fmt.Errorf("--max-size is %d bytes, expected at least %d", o.MaxBytes, minMaxBytes)
	}
	return nil
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
