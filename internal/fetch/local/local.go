// Package local finds the jobs in files and directories on this machine.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// FindSources returns a job for each directory with a manifest, and one more for
// all other files if there are any, or if there is no other job.
func FindSources(paths []string, stdin io.Reader) ([]ci.Source, error) {
	f := finder{loose: &job{}, visited: map[string]bool{}}
	for _, name := range paths {
		if err := f.add(name, len(paths) > 1, stdin); err != nil {
			return nil, err
		}
	}
	sources := make([]ci.Source, 0, len(f.jobs)+1)
	for _, j := range f.jobs {
		sources = append(sources, ci.Source{Job: j.facts, Files: slices.Values(j.files)})
	}
	if len(f.loose.files)+len(f.loose.facts.Problems) > 0 || len(sources) == 0 {
		sources = append(sources, ci.Source{Job: f.loose.facts, Files: slices.Values(f.loose.files), Loose: true})
	}
	return sources, nil
}

type job struct {
	facts ci.Job
	files []ci.File
	// root is the directory that no symlink may point out of.
	root string
}

type finder struct {
	jobs    []*job
	loose   *job
	visited map[string]bool
}

// add adds the jobs and files below one path. With multiple paths, loose files keep the path in
// their names, which keeps the names unique.
func (f *finder) add(name string, hasMultiplePaths bool, stdin io.Reader) error {
	if name == Stdin {
		f.loose.facts.Name = cmp.Or(f.loose.facts.Name, "stdin")
		f.loose.files = append(f.loose.files, ci.File{Name: "stdin",
			Open: func(ctx context.Context) (io.ReadCloser, error) { return Open(ctx, Stdin, stdin) }})
		return nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return explainStatError(name, errors.Unwrap(err))
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	displayName := filepath.ToSlash(filepath.Clean(name))
	if info.IsDir() {
		if !hasMultiplePaths {
			displayName = ""
		}
		f.loose.root = absolute
		err = f.walk(absolute, f.loose, displayName)
	} else {
		if !hasMultiplePaths {
			displayName = path.Base(displayName)
		}
		size := info.Size()
		if !info.Mode().IsRegular() {
			size = 0 // macOS reports the bytes that a pipe holds
		}
		f.addFile(f.loose, absolute, displayName, size)
	}
	if len(f.loose.files) > 0 || len(f.jobs) == 0 {
		f.loose.facts.Name = cmp.Or(f.loose.facts.Name, filepath.Base(absolute))
	}
	return err
}

func explainStatError(name string, err error) error {
	host, _, hasPath := strings.Cut(name, "/")
	switch {
	case name == "":
		return errors.New("SOURCE is an empty string: expected a file, a directory or a URL")
	case hasPath && slices.Contains([]string{".com", ".io", ".org"}, path.Ext(host)):
		return fmt.Errorf("cannot read the source %s: %w; a URL needs its scheme, such as https:// or oci://", name, err)
	}
	return fmt.Errorf("cannot read the source %s: %w", name, err)
}

func (f *finder) addFile(target *job, diskPath, displayName string, size int64) {
	if !f.visited[diskPath] {
		f.visited[diskPath] = true
		target.files = append(target.files, ci.File{Name: displayName, Size: size,
			Open: func(ctx context.Context) (io.ReadCloser, error) {
				// A stream has no size. Testing that first saves a system call for most files.
				if size == 0 {
					return Open(ctx, diskPath, nil)
				}
				return os.Open(diskPath)
			}})
	}
}

// walk adds a directory's files to their job, with displayName as the prefix of their names.
func (f *finder) walk(dir string, target *job, displayName string) error {
	if f.visited[dir] {
		return nil
	}
	f.visited[dir] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		target.addProblem(displayName, errors.Unwrap(err).Error(), true)
	}
	if slices.ContainsFunc(entries, isManifest) {
		if target, err = readJob(dir); err != nil {
			return err
		}
		f.jobs, displayName = append(f.jobs, target), ""
	}
	for _, entry := range entries {
		diskPath, name := filepath.Join(dir, entry.Name()), path.Join(displayName, entry.Name())
		switch {
		case isManifest(entry) || entry.Name() == ".git" || entry.Name() == ".flakesift":
		case entry.IsDir():
			if err := f.walk(diskPath, target, name); err != nil {
				return err
			}
		case entry.Type() == fs.ModeSymlink:
			target.checkSymlink(diskPath, name)
		case entry.Type().IsRegular():
			var size int64
			if info, err := entry.Info(); err == nil {
				size = info.Size()
			}
			f.addFile(target, diskPath, name, size)
		}
	}
	return nil
}

func isManifest(entry fs.DirEntry) bool {
	return entry.Name() == ci.ManifestName && entry.Type().IsRegular()
}

func readJob(dir string) (*job, error) {
	name := filepath.Join(dir, ci.ManifestName)
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	facts, err := ci.ReadManifest(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	facts.Name = cmp.Or(facts.Name, filepath.Base(dir))
	return &job{facts: facts, root: dir}, nil
}

// checkSymlink adds a problem for a symlink that points out of the job. No symlink is followed: a
// target inside the job is read under its own name.
func (j *job) checkSymlink(diskPath, name string) {
	root, rootErr := filepath.EvalSymlinks(j.root)
	target, err := filepath.EvalSymlinks(diskPath)
	if rootErr == nil && err == nil && strings.HasPrefix(target+string(filepath.Separator), root+string(filepath.Separator)) {
		return
	}
	// Log collectors leave dangling links to logs; others may stand for results.
	j.addProblem(name, "the symlink points outside the job's directory and was not followed", path.Ext(name) != ".log")
}

func (j *job) addProblem(name, message string, isLost bool) {
	j.facts.Problems = append(j.facts.Problems, ci.Problem{File: cmp.Or(name, "."), Message: message, Lost: isLost})
}
