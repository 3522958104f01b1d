package owners

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// checkout maps a file name without its extension to the paths that have it.
type checkout map[string][]string

// indexCheckout returns an empty index unless root is a Git checkout.
func indexCheckout(root string) checkout {
	files := checkout{}
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		return files
	}
	// An unreadable directory only leaves its files unresolved.
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case !entry.IsDir():
			stem := path.Base(trimExtension(file))
			files[stem] = append(files[stem], file)
		case entry.Name() == ".git", entry.Name() == "node_modules", entry.Name() == "site-packages":
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// resolve returns the one file that shares the longest suffix with partial.
// partial may lack its extension, as a path that is derived from a class does.
func (c checkout) resolve(partial string) (resolved string, found bool) {
	bestLength := 0
	for _, file := range c[path.Base(trimExtension(partial))] {
		candidate := file
		if path.Ext(partial) == "" {
			candidate = trimExtension(file)
		}
		length := 0
		switch {
		case candidate == partial:
			return file, true
		case strings.HasSuffix(partial, "/"+candidate):
			length = len(candidate)
		case strings.HasSuffix(candidate, "/"+partial):
			length = len(partial)
		}
		if length > 0 && length >= bestLength {
			resolved, found, bestLength = file, length > bestLength, length
		}
	}
	return resolved, found
}

func trimExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
