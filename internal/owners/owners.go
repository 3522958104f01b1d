// Package owners maps the file of a test to its owners in CODEOWNERS, with GitHub's semantics.
package owners

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hmarr/codeowners"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is the size from which GitHub ignores a CODEOWNERS file.
const maxFileBytes = 3 << 20

// StandardPaths returns the locations of CODEOWNERS in a repository, in GitHub's order of precedence.
func StandardPaths() []string { return []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} }

// FindFile returns the CODEOWNERS file of the repository at root, or "".
func FindFile(root string) string {
	for _, path := range StandardPaths() {
		if info, err := os.Stat(filepath.Join(root, path)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(root, path)
		}
	}
	return ""
}

// File is a parsed CODEOWNERS file.
type File struct {
	// SkippedLines are the errors of the invalid lines, which GitHub skips too.
	SkippedLines []error

	rules       codeowners.Ruleset
	getCheckout func() checkout
}

// Load parses the CODEOWNERS file at path. If the file is in a Git checkout,
// partial and absolute paths are later resolved against that checkout's files.
func Load(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), maxFileBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(data) == maxFileBytes {
		return nil, fmt.Errorf("%s: size reaches GitHub's limit of %d bytes", path, maxFileBytes)
	}
	root := filepath.Dir(path)
	if base := filepath.Base(root); base == ".github" || base == "docs" {
		root = filepath.Dir(root)
	}
	file := &File{getCheckout: sync.OnceValue(func() checkout { return indexCheckout(root) })}
	matchers := codeowners.WithOwnerMatchers(append(slices.Clone(codeowners.DefaultOwnerMatchers), codeowners.OwnerMatchFunc(matchEmailAddress)))
	// The library rejects a whole file for one invalid line, so it gets one line at a time.
	for i, line := range strings.Split(string(data), "\n") {
		rules, err := codeowners.ParseFile(strings.NewReader(line), matchers)
		if err != nil {
			file.SkippedLines = append(file.SkippedLines, fmt.Errorf("%s:%d: %s", path, i+1, strings.TrimPrefix(err.Error(), "line 1: ")))
		}
		file.rules = append(file.rules, rules...)
	}
	return file, nil
}

// matchEmailAddress accepts the top-level domains that are too long for the library's own matcher.
func matchEmailAddress(text string) (codeowners.Owner, error) {
	if user, domain, _ := strings.Cut(text, "@"); user == "" || !strings.Contains(domain, ".") {
		return codeowners.Owner{}, codeowners.ErrNoMatch
	}
	return codeowners.Owner{Value: text, Type: codeowners.EmailOwner}, nil
}

// FindOwners returns the owners of the file at path, as test results give it:
// relative to any directory, absolute, or below a Go import path. repo is OWNER/NAME, or empty.
func (f *File) FindOwners(repo, path string) []string {
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./")
	resolved, found := f.getCheckout().resolve(path)
	if !found {
		resolved = trimRepoPrefix(repo, path)
	}
	rule, err := f.rules.Match(resolved)
	if err != nil || rule == nil {
		return nil
	}
	var names []string
	for _, owner := range rule.Owners {
		if !slices.Contains(names, owner.String()) {
			names = append(names, owner.String())
		}
	}
	return names
}

// trimRepoPrefix removes an import path, or the workspace of a GitHub Actions runner.
func trimRepoPrefix(repo, path string) string {
	if _, name, found := strings.Cut(repo, "/"); found {
		for _, marker := range []string{"/" + name + "/" + name + "/", "/" + repo + "/"} {
			if _, relative, found := strings.Cut(path, marker); found {
				return relative
			}
		}
	}
	return strings.TrimPrefix(path, "/")
}
