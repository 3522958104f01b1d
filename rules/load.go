package rules

import (
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/config"
)

//go:embed *.yaml
var pack embed.FS

// Options selects the rules to load.
type Options struct {
	// Dirs are directories, or single files. A rule replaces an earlier one with its id.
	Dirs      []string
	NoBuiltin bool
	// OmitExamples lets built-in rules be loaded without their examples, which is several times faster.
	OmitExamples bool
	// Now is the time against which rules expire.
	Now time.Time
}

// Load reads the built-in pack and users' rules. An error names the file, the
// rule and the cause.
func Load(options Options) (*Set, error) {
	var all File
	if !options.NoBuiltin {
		var err error
		if all, err = readFiles(pack, ".", "built-in", func(name string, data []byte) (File, error) {
			if options.OmitExamples {
				if file, ok := readPackIndex(name, data); ok {
					return file, nil
				}
			}
			return parse(name, data, true)
		}); err != nil {
			return nil, err
		}
	}
	for _, dir := range options.Dirs {
		layer, err := readDir(dir)
		if err != nil {
			return nil, err
		}
		if all, err = applyLayer(all, layer, options.NoBuiltin); err != nil {
			return nil, err
		}
	}
	for _, rule := range all.Rules {
		rule.Expired = rule.Expires.passed(options.Now)
	}
	return NewSet(all.Rules, all.Milestones), nil
}

// applyLayer adds one directory's rules, which replace or disable earlier ones with the same id.
func applyLayer(earlier, later File, noBuiltin bool) (File, error) {
	replaced := map[string]bool{}
	for _, rule := range later.Rules {
		replaced[rule.ID] = true
		if rule.Disabled && !noBuiltin && !slices.ContainsFunc(earlier.Rules, func(r *Rule) bool { return r.ID == rule.ID }) {
			return File{}, fmt.Errorf("%s: rule %s: there is no such rule to disable; `flakesift rules list` shows the ids", rule.File, rule.ID)
		}
	}
	return File{
		Rules: slices.Concat(
			slices.DeleteFunc(later.Rules, func(r *Rule) bool { return r.Disabled }),
			slices.DeleteFunc(earlier.Rules, func(r *Rule) bool { return replaced[r.ID] })),
		Milestones: slices.Concat(later.Milestones, earlier.Milestones),
	}, nil
}

func readDir(dir string) (File, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return File{}, fmt.Errorf("reading rules: %w", err)
	}
	root := "."
	if !info.IsDir() {
		dir, root = filepath.Dir(dir), filepath.Base(dir)
	}
	return readFiles(os.DirFS(dir), root, filepath.ToSlash(dir), Parse)
}

// readFiles reads the YAML files at and below root, and prefixes their names with label.
func readFiles(fsys fs.FS, root, label string, parseFile func(name string, data []byte) (File, error)) (File, error) {
	var names []string
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if ext := strings.ToLower(path.Ext(name)); err == nil && !entry.IsDir() && (name == root || ext == ".yaml" || ext == ".yml") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return File{}, fmt.Errorf("reading rules in %s: %w", label, err)
	}
	files, errs := make([]File, len(names)), make([]error, len(names))
	runInParallel(len(names), func(i int) {
		var data []byte
		if data, errs[i] = fs.ReadFile(fsys, names[i]); errs[i] == nil {
			files[i], errs[i] = parseFile(path.Join(label, names[i]), data)
		}
	})
	if err := errors.Join(errs...); err != nil {
		return File{}, err
	}
	return joinFiles(files)
}

func joinFiles(files []File) (File, error) {
	var all File
	fileByID := map[string]string{}
	for _, file := range files {
		for _, rule := range file.Rules {
			if other, taken := fileByID[rule.ID]; taken {
				return File{}, fmt.Errorf("%s: rule %s: the id is used in %s already", rule.File, rule.ID, other)
			}
			fileByID[rule.ID] = rule.File
		}
		all.Rules, all.Milestones = append(all.Rules, file.Rules...), append(all.Milestones, file.Milestones...)
	}
	return all, nil
}

// Parse reads and validates one rule file.
func Parse(name string, data []byte) (File, error) { return parse(name, data, false) }

// parse leaves the built-in pack's validation to its tests, which saves
// parsing patterns that a run never uses.
func parse(name string, data []byte, builtin bool) (File, error) {
	var raw struct {
		Rules      []jsontext.Value `json:"rules"`
		Milestones []*Milestone     `json:"milestones"`
	}
	if err := config.Decode(data, &raw); err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	file, errs := File{Rules: make([]*Rule, len(raw.Rules)), Milestones: raw.Milestones}, make([]error, len(raw.Rules))
	runInParallel(len(raw.Rules), func(i int) {
		file.Rules[i] = &Rule{File: name, Builtin: builtin}
		if errs[i] = config.Unmarshal(raw.Rules[i], file.Rules[i]); errs[i] == nil && !builtin {
			errs[i] = file.Rules[i].Validate()
		}
	})
	for i, err := range errs {
		if err != nil {
			return File{}, fmt.Errorf("%s: rule %s: %w", name, getRuleName(raw.Rules[i], i), err)
		}
	}
	for i, milestone := range file.Milestones {
		if err := milestone.validate(); err != nil {
			return File{}, fmt.Errorf("%s: milestone %d: %w", name, i+1, err)
		}
	}
	return file, nil
}

// getRuleName returns the id of a rule that may not be readable, or else its number.
func getRuleName(rule jsontext.Value, index int) string {
	var named struct {
		ID string `json:"id"`
	}
	if json.Unmarshal(rule, &named) != nil || named.ID == "" {
		return fmt.Sprint("number ", index+1)
	}
	return named.ID
}
