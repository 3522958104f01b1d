package owners

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const exampleFile = "\uFEFF* @acme/everyone\r\n" + `
# The last match wins.
/tests/cart/ @acme/checkout ops@shop.example
/tests/cart/generated/
docs/* @acme/writers
/pkg/till/ @acme/till
/web/src/test/ @acme/web
!/tests/cart/ @acme/nobody
/tests/cart/ not-an-owner
`

func loadExample(t *testing.T, files ...string) *File {
	t.Helper()
	root, tree := t.TempDir(), fstest.MapFS{".github/CODEOWNERS": {Data: []byte(exampleFile)}, "CODEOWNERS": {Data: []byte("* @acme/shadowed")}}
	for _, file := range files {
		tree[file] = &fstest.MapFile{}
	}
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	file, err := Load(FindFile(root))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFindOwners(t *testing.T) {
	const checkoutOwners = "@acme/checkout ops@shop.example"
	plain := loadExample(t)
	inCheckout := loadExample(t, ".git/HEAD", "tests/cart/test_add.py", "pkg/till/till_test.go", "till_test.go",
		"web/src/test/java/com/acme/CartTest.java", "tests/cart/conftest.py", "pkg/till/conftest.py")
	for name, c := range map[string]struct {
		file           *File
		path, expected string
	}{
		"last match wins":              {plain, "tests/cart/test_add.py", checkoutOwners},
		"rule without owners":          {plain, "tests/cart/generated/test_api.py", ""},
		"case-sensitive":               {plain, "Tests/Cart/test_add.py", "@acme/everyone"},
		"star does not descend":        {plain, "docs/guide/test_docs.py", "@acme/everyone"},
		"import path":                  {plain, "github.com/acme/shop/pkg/till/till_test.go", "@acme/till"},
		"runner workspace":             {plain, "/home/runner/work/shop/shop/pkg/till/till_test.go", "@acme/till"},
		"backslashes":                  {plain, `tests\cart\test_add.py`, checkoutOwners},
		"relative to a subdirectory":   {inCheckout, "cart/test_add.py", checkoutOwners},
		"other module path":            {inCheckout, "shop.example/v2/pkg/till/till_test.go", "@acme/till"},
		"class without file extension": {inCheckout, "com/acme/CartTest", "@acme/web"},
		"ambiguous name":               {inCheckout, "conftest.py", "@acme/everyone"},
	} {
		t.Run(name, func(t *testing.T) {
			if actual := strings.Join(c.file.FindOwners("acme/shop", c.path), " "); actual != c.expected {
				t.Errorf("got %q, expected %q", actual, c.expected)
			}
		})
	}
}

func TestLoadReportsSkippedLines(t *testing.T) {
	if skipped := loadExample(t).SkippedLines; len(skipped) != 2 || !strings.Contains(skipped[0].Error(), "CODEOWNERS:9: ") {
		t.Errorf("got %v, expected lines 9 and 10", skipped)
	}
}

func TestLoadRefusesOversizedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "CODEOWNERS")
	if err := os.WriteFile(path, []byte(strings.Repeat("\n", maxFileBytes)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v, expected an error that names the limit", err)
	}
}
