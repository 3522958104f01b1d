package fetch

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
)

// workDir is a directory that local.FindSources skips, so that files left by a killed process are not
// read as a job.
const workDir = ".flakesift"

// Saved is a job on disk.
type Saved struct {
	Dir string
	Job ci.Job
}

// Save writes each job, with its manifest, to its own directory below dir. It replaces an earlier
// copy, keeping the files of that copy that can no longer be fetched. No job appears until all are
// downloaded. A file that cannot be fetched is a problem in its job's manifest; one that cannot be
// written is an error.
func Save(ctx context.Context, sources []ci.Source, dir string) ([]Saved, error) {
	work := filepath.Join(dir, workDir)
	if err := os.MkdirAll(work, 0o777); err != nil {
		return nil, err
	}
	defer os.Remove(work) // fails harmlessly if the directory holds a project's configuration
	stage, err := os.MkdirTemp(work, "fetch-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	s := &saver{root: root, stage: path.Join(workDir, filepath.Base(stage)),
		pool: archive.NewPool(runtime.GOMAXPROCS(0)), downloads: &errgroup.Group{}}
	s.downloads.SetLimit(parallelDownloads)
	directories, err := s.downloadAll(ctx, sources)
	if err != nil {
		return nil, err
	}
	usedNames := map[string]bool{}
	for _, d := range directories {
		d.dir = getJobDirectoryName(d.job, usedNames)
		if err := s.assemble(d); err != nil {
			return nil, err
		}
	}
	var saved []Saved
	for _, d := range directories {
		if err := s.replaceDirectory(d.dir); err != nil {
			return saved, err
		}
		if !d.isUnassigned {
			saved = append(saved, Saved{Dir: filepath.Join(dir, d.dir), Job: d.job})
		}
	}
	return saved, nil
}

// jobDirectory is the content of one output directory.
type jobDirectory struct {
	dir   string
	job   ci.Job
	files []stagedFile
	// isUnassigned marks files that belong to no task and hold no results. They get no manifest.
	isUnassigned bool
}

func (s *saver) downloadAll(ctx context.Context, sources []ci.Source) ([]*jobDirectory, error) {
	directories := make([][]*jobDirectory, len(sources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	for i, source := range sources {
		group.Go(func() error {
			files, err := s.download(ctx, source)
			directories[i] = splitByTask(source, files)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(directories...), err
}

// splitByTask divides a source into the same jobs as scanning it does.
func splitByTask(source ci.Source, files []stagedFile) []*jobDirectory {
	tasks, unassigned := ci.SplitTasks(source, files, func(file stagedFile) string { return file.name })
	rest := &jobDirectory{job: source.Job, files: unassigned}
	var directories []*jobDirectory
	for _, task := range tasks {
		for i := range task.Files {
			_, task.Files[i].name, _ = strings.Cut(task.Files[i].name, "/")
		}
		// A loss that belongs to no task, such as the end of an archive, may affect every task.
		task.Job.Problems = slices.Concat(task.Job.Problems, listProblems(unassigned), listProblems(task.Files))
		directories = append(directories, &jobDirectory{job: task.Job, files: task.Files})
	}
	rest.job.Problems = slices.Concat(rest.job.Problems, listProblems(rest.files))
	rest.files = slices.DeleteFunc(rest.files, func(file stagedFile) bool { return file.path == "" })
	rest.isUnassigned = len(directories) > 0 && !slices.ContainsFunc(rest.files, func(file stagedFile) bool { return MayHoldResults(file.name) })
	if !rest.isUnassigned || len(rest.files) > 0 {
		directories = append(directories, rest)
	}
	return directories
}

func listProblems(files []stagedFile) []ci.Problem {
	var found []ci.Problem
	for _, file := range files {
		if file.err != nil {
			found = append(found, ci.Problem{File: cmp.Or(file.name, "the artifact"), Message: file.err.Error(), Lost: file.isLost})
		}
	}
	return found
}

// assemble builds a job's directory inside the staging directory.
func (s *saver) assemble(d *jobDirectory) error {
	dir, log := path.Join(s.stage, d.dir), d.job.Log
	if err := s.root.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for i, file := range d.files {
		if file.path == "" {
			continue
		}
		name := sanitizePath(file.name)
		if s.move(file.path, path.Join(dir, name)) != nil {
			// Another file has the name, as a file or a directory, or it is too long.
			name = fmt.Sprintf("renamed-%d/%s", i, path.Base(name))
			if err := s.move(file.path, path.Join(dir, name)); err != nil {
				return err
			}
		}
		if file.name == log {
			d.job.Log = name
		}
	}
	if err := s.restoreSavedFiles(d, dir); err != nil || d.isUnassigned {
		return err
	}
	manifest, err := json.Marshal(d.job, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return s.root.WriteFile(path.Join(dir, ci.ManifestName), append(manifest, '\n'), 0o666)
}

// move renames a file, but never over another.
func (s *saver) move(from, to string) error {
	if _, err := s.root.Lstat(to); err == nil {
		return &os.PathError{Op: "create", Path: to, Err: os.ErrExist}
	}
	if err := s.root.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	return s.root.Rename(from, to)
}

// replaceDirectory moves an assembled job into place. Its earlier copy is deleted with the staging
// directory.
func (s *saver) replaceDirectory(dir string) error {
	if err := s.root.Rename(dir, path.Join(s.stage, dir+".old")); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return s.root.Rename(path.Join(s.stage, dir), dir)
}
