package pipeline

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/local"
	"github.com/flakesift/flakesift/internal/ownreport"
)

// protectedPath is a file or directory that no output may replace.
type protectedPath struct{ role, path string }

// checkOutputs refuses outputs that would overwrite a source in refs, a file of
// the project, the history or each other. Call it before reading anything.
func (p *Pipeline) checkOutputs(outputs Outputs, project ProjectOptions, refs ...string) error {
	protected := project.listProtectedPaths()
	for _, ref := range refs {
		if ref != local.Stdin && !fetch.IsRemote(ref) {
			protected = append(protected, protectedPath{"the source", ref})
		}
	}
	formats := slices.Sorted(maps.Keys(outputs))
	for i, format := range formats {
		path := outputs[format]
		if path == "" || isDevice(path) {
			continue
		}
		for _, other := range formats[:i] {
			if outputs[other] == path || path != StdoutPath && outputs[other] != StdoutPath && isSameFile(outputs[other], path) {
				return fmt.Errorf("--%s and --%s both write to %s", other, format, path)
			}
		}
		if path == StdoutPath {
			continue
		}
		if slices.Contains(refs, local.Stdin) && p.isStdin(path) {
			return fmt.Errorf("--%s %s would overwrite the file on standard input; expected another path", format, path)
		}
		for _, input := range protected {
			if isSameFile(input.path, path) {
				return fmt.Errorf("--%s %s would overwrite %s; expected another path", format, path, input.role)
			}
			if isInDirectory(input.path, path) && !isReplaceable(path) {
				return fmt.Errorf("--%s %s would overwrite a file in %s %s that is not a flakesift report; expected another path", format, path, input.role, input.path)
			}
		}
	}
	return nil
}

// checkInputOutputs is checkOutputs for the verbs that read InputOptions.
func (p *Pipeline) checkInputOutputs(outputs Outputs, o InputOptions) error {
	return p.checkOutputs(outputs, o.Project, slices.Concat(o.Source.Refs, o.BaselineRefs)...)
}

// listProtectedPaths includes the defaults, which hold data even when the options name other paths.
func (o ProjectOptions) listProtectedPaths() []protectedPath {
	paths := []protectedPath{{"the configuration", cmp.Or(o.ConfigPath, DefaultConfigPath)}, {"the configuration", DefaultConfigPath}}
	for _, dir := range append([]string{DefaultRulesDir}, o.RuleDirs...) {
		paths = append(paths, protectedPath{"the rules", dir})
	}
	for _, history := range []string{DefaultHistoryPath, o.History} {
		// SQLite keeps uncommitted state in files beside the database.
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			if history != "" && history != NoHistory {
				paths = append(paths, protectedPath{"the history", history + suffix})
			}
		}
	}
	return paths
}

func (p *Pipeline) isStdin(path string) bool {
	file, ok := p.Stdin.(*os.File)
	if !ok {
		return false
	}
	stdinInfo, stdinErr := file.Stat()
	info, err := os.Stat(path)
	return stdinErr == nil && err == nil && os.SameFile(stdinInfo, info)
}

// isDevice reports whether path is a device or a pipe, such as /dev/null, which writing does not replace.
func isDevice(path string) bool {
	info, err := os.Stat(path)
	return path != StdoutPath && err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// isSameFile reports whether two paths name one file, whether or not it exists.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	return resolvePath(a) == resolvePath(b)
}

func isInDirectory(dir, path string) bool {
	relative, err := filepath.Rel(resolvePath(dir), resolvePath(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolvePath returns an absolute path, with the symbolic links resolved in the part that exists.
func resolvePath(path string) string {
	// Abs fails only without a working directory, and then no relative path can be written.
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolvePath(parent), filepath.Base(path))
	}
	return path
}

// isReplaceable reports whether path is absent, empty or an earlier report.
func isReplaceable(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		_, err = os.Stat(path)
		return err != nil
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, ownreport.HeadSize))
	return err == nil && (len(head) == 0 || ownreport.Matches(head))
}
