package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/config"
)

func loadText(t *testing.T, text string) (config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load(path)
}

func TestLoad_TestTemplates(t *testing.T) {
	cfg, err := loadText(t, "\ufeff"+`
---
tests:
  clean: [{match: '@\w+$'}]
  uses:
    - test: '^test_(?P<topic>[^\[]+)'
      namespace: 'e2e-{{.topic | slug | trunc 5 | trim "-"}}-{{.name | replace "_" "" | sha256 | trunc 4}}'
    - {test: Cart, objects: [cart-api]}
---
`)
	if err != nil {
		t.Fatal(err)
	}
	if got := cfg.Tests.Cleaned("test_a@serial"); got != "test_a" {
		t.Errorf("cleaned to %q", got)
	}
	namespaces, objects := cfg.Tests.UsedBy("test_Cart_total@serial")
	if !slices.Equal(namespaces, []string{"e2e-cart-2f81"}) || !slices.Equal(objects, []string{"cart-api"}) {
		t.Errorf("uses %v and %v", namespaces, objects)
	}
	if namespaces, objects := cfg.Tests.UsedBy("TestLogin"); namespaces != nil || objects != nil {
		t.Errorf("another test uses %v and %v", namespaces, objects)
	}
}

func TestLoad_InvalidConfig(t *testing.T) {
	for text, expected := range map[string]string{
		"test: {}":           `unknown key "test"`,
		"fetch: {host: [a]}": `unknown key "host" under fetch`,
		"# a title\n---\ntests: {}\n---\nfetch: {}":    "line 4: a second document",
		"tests:\n\tclean: []":                          "found a tab",
		"tests: {clean: x}":                            "tests.clean: found a string, expected a list",
		"tests: {clean: [{match: 'a(b'}]}":             "a(b",
		"tests: {clean: [{replace: x}]}":               "match is required",
		"tests: {uses: [{test: x}]}":                   "namespace or objects is required",
		"tests: {uses: [{namespace: '{{.missing}}'}]}": "missing",
		"fetch: {include: ['[']}":                      "malformed",
	} {
		t.Run(expected, func(t *testing.T) {
			if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), "config.yaml") {
				t.Errorf("%s: %v, expected %s", text, err, expected)
			}
		})
	}
}
