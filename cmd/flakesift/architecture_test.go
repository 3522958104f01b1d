package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// readPackageRows returns the row index of each package in the tables of docs/architecture.md,
// and the number of rows in the first table. A name that ends in a slash is the parent of the names after it.
func readPackageRows(t *testing.T) (rows map[string]int, productRowCount int) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rowPattern := regexp.MustCompile("(?m)^\\| (`[^|]*)")
	tables, _, _ := strings.Cut(string(page), "\n## ")
	rows = map[string]int{}
	for index, row := range rowPattern.FindAllStringSubmatch(tables, -1) {
		parent := ""
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row[1], -1) {
			if strings.HasSuffix(name[1], "/") {
				parent = name[1]
			} else {
				rows[parent+name[1]] = index
			}
		}
	}
	return rows, len(rowPattern.FindAllString(tables[:strings.LastIndex(tables, "| Package |")], -1))
}

// readImports returns, for each package, the module's packages that it imports outside its tests.
func readImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || name != "." && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imported := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			target, isInModule := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/flakesift/flakesift/")
			if isInModule && !strings.HasSuffix(name, "_test.go") {
				imported = append(imported, target)
			}
		}
		imports[path.Dir(name)] = imported
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestArchitectureListsEveryPackage(t *testing.T) {
	rows, _ := readPackageRows(t)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(readImports(t))), slices.Sorted(maps.Keys(rows))); diff != "" {
		t.Errorf("docs/architecture.md (-in the tree +on the page):\n%s", diff)
	}
}

func TestArchitectureImportsPointDown(t *testing.T) {
	rows, productRowCount := readPackageRows(t)
	for importer, targets := range readImports(t) {
		for _, target := range targets {
			if rows[importer] < productRowCount && (rows[target] < rows[importer] || rows[target] >= productRowCount) {
				t.Errorf("%s imports %s, which docs/architecture.md lists above it or as test code", importer, target)
			}
		}
	}
}
