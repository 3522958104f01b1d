package fetch

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// restoreSavedFiles copies into a job's staging directory the files of its earlier
// copy that this fetch lacks or truncated, such as an artifact that has expired
// since. It removes the problems that the restored files resolve.
func (s *saver) restoreSavedFiles(d *jobDirectory, stagingDir string) error {
	var earlier ci.Job
	if manifest, err := s.root.Open(path.Join(d.dir, ci.ManifestName)); err == nil {
		earlier, _ = ci.ReadManifest(manifest) // the files are restored even without it
		manifest.Close()
	}
	isResolved := func(problem ci.Problem) bool {
		_, err := s.root.Lstat(path.Join(d.dir, sanitizePath(problem.File)))
		return err == nil && !slices.ContainsFunc(earlier.Problems, func(old ci.Problem) bool {
			return old.Lost && strings.HasPrefix(old.File+"/", problem.File+"/")
		})
	}
	resolvedNames := map[string]bool{}
	d.job.Problems = slices.DeleteFunc(slices.Clone(d.job.Problems), func(problem ci.Problem) bool {
		resolvedNames[sanitizePath(problem.File)] = isResolved(problem)
		return resolvedNames[sanitizePath(problem.File)]
	})
	if resolvedNames[earlier.Log] {
		// These facts were derived from the log.
		d.job.Log, d.job.FailedSteps, d.job.MergesBase, d.job.Base = earlier.Log, earlier.FailedSteps, earlier.MergesBase, earlier.Base
	}
	return fs.WalkDir(s.root.FS(), d.dir, func(savedPath string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		name := strings.TrimPrefix(savedPath, d.dir+"/")
		if err != nil || !entry.Type().IsRegular() || name == ci.ManifestName {
			return err
		}
		if _, err := s.root.Lstat(path.Join(stagingDir, name)); !errors.Is(err, fs.ErrNotExist) && !resolvedNames[name] {
			return nil
		}
		return s.copyFile(savedPath, path.Join(stagingDir, name))
	})
}

// copyFile copies rather than renames, so that an interrupted fetch leaves the earlier copy complete.
func (s *saver) copyFile(from, to string) error {
	source, err := s.root.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := s.root.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	target, err := s.root.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
