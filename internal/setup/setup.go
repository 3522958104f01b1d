// Package setup inspects a repository's CI files for flakesift init, and writes
// the workflows and the configuration that fit them.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/workflows"
)

// Options says which repository to inspect.
type Options struct {
	// Files is the repository's working tree.
	Files fs.FS
	// WorkflowNames, if any, are the names or files of the workflows to watch.
	WorkflowNames []string
	// Sources are further Tekton pipelines and Prow jobs for the nightly workflow.
	Sources []string
	// ReadRemoteFile reads a pipeline that a PipelineRun takes from another Git repository.
	ReadRemoteFile func(ctx context.Context, repositoryURL, revision, path string) ([]byte, error)
}

// Decision says whether one workflow, pipeline or job was selected, and why.
type Decision struct {
	File, Name string
	Selected   bool
	Reason     string
}

// Inspection is what a repository's CI files say.
type Inspection struct {
	Decisions []Decision
	// Watched are the Actions workflows whose runs are classified.
	Watched []workflows.Workflow
	// HasExternalCI is set if the repository has Tekton or Prow files.
	HasExternalCI bool
	// Sources are the Tekton and Prow jobs that the nightly workflow ingests.
	Sources []string
	// Hosts are the registries and buckets that hold those jobs' artifacts.
	Hosts []string
	// RerunCommands are the pull request comments that rerun a system's jobs.
	RerunCommands map[ci.System]string
}

// Inspect reads the repository's Actions, Tekton and Prow files. A file that
// does not parse is left out, with the error as the reason.
func Inspect(ctx context.Context, options Options) (*Inspection, error) {
	in := &Inspection{RerunCommands: map[ci.System]string{}}
	for _, source := range options.Sources {
		if err := in.addSource(source); err != nil {
			return nil, fmt.Errorf("--source: %w", err)
		}
	}
	in.inspectTekton(ctx, options)
	in.inspectProw(options.Files)
	if err := in.inspectActions(options.Files, options.WorkflowNames); err != nil {
		return nil, err
	}
	return in, nil
}

func (in *Inspection) addUnreadable(file string, err error) {
	in.Decisions = append(in.Decisions, Decision{File: file, Reason: "cannot be read: " + err.Error()})
}

// FindRoot returns the root of the repository that contains dir, or dir if there is none.
func FindRoot(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("cannot read the repository %s: %w", dir, errors.Unwrap(err))
	}
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if files := os.DirFS(root); fileExists(files, ".git") || fileExists(files, workflows.Dir) {
			return root, nil
		}
	}
	return dir, nil
}

func fileExists(files fs.FS, name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

// listYAMLFiles returns the YAML files under dir, sorted. A missing dir has none.
func listYAMLFiles(files fs.FS, dir string) []string {
	var names []string
	// The callback returns no error, so neither does the walk.
	_ = fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		if extension := path.Ext(name); err == nil && !entry.IsDir() && (extension == ".yml" || extension == ".yaml") {
			names = append(names, name)
		}
		return nil
	})
	return names
}
