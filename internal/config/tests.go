package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"github.com/flakesift/flakesift/internal/pattern"
)

// Tests says how a project's test names are read.
type Tests struct {
	// Clean removes from names what changes between runs, so that history sees one test.
	Clean []Rewrite `json:"clean"`
	// Uses maps tests to their namespaces and objects.
	Uses []Use `json:"uses"`
}

// Rewrite replaces every match of a pattern.
type Rewrite struct {
	Match   *regexp.Regexp `json:"match"`
	Replace string         `json:"replace"`
}

// Use derives, from the names that match Test, a namespace or prefixes of object names.
type Use struct {
	// Test may be omitted to match every test.
	Test      *regexp.Regexp `json:"test"`
	Namespace *Template      `json:"namespace"`
	Objects   []*Template    `json:"objects"`
}

// Cleaned returns a test's name as history keeps it.
func (t Tests) Cleaned(name string) string {
	for _, rewrite := range t.Clean {
		name = rewrite.Match.ReplaceAllString(name, rewrite.Replace)
	}
	return name
}

// UsedBy returns the namespaces that are a test's own, and the prefixes of its objects' names.
func (t Tests) UsedBy(name string) (namespaces, objects []string) {
	name = t.Cleaned(name)
	for _, use := range t.Uses {
		var groups []string
		if use.Test != nil {
			if groups = use.Test.FindStringSubmatch(name); groups == nil {
				continue
			}
		}
		values := use.getVariables(name, groups)
		// Validate has run every template, and none can fail on other values.
		if namespace, _ := use.Namespace.expand(values); namespace != "" {
			namespaces = append(namespaces, namespace)
		}
		for _, object := range use.Objects {
			if prefix, _ := object.expand(values); prefix != "" {
				objects = append(objects, prefix)
			}
		}
	}
	return namespaces, objects
}

// getVariables returns the template variables: the test's name and the pattern's named groups.
func (u Use) getVariables(name string, groups []string) map[string]string {
	values := map[string]string{"name": name}
	if u.Test != nil {
		for i, key := range u.Test.SubexpNames() {
			if key != "" {
				values[key] = groups[i]
			}
		}
	}
	return values
}

func (t Tests) validate() error {
	for i, rewrite := range t.Clean {
		if rewrite.Match == nil {
			return fmt.Errorf("tests.clean, item %d: match is required", i+1)
		}
	}
	for i, use := range t.Uses {
		if err := use.validate(); err != nil {
			return fmt.Errorf("tests.uses, item %d: %w", i+1, err)
		}
	}
	return nil
}

func (u Use) validate() error {
	if u.Namespace == nil && len(u.Objects) == 0 {
		return errors.New("namespace or objects is required")
	}
	var groups []string
	if u.Test != nil {
		groups = u.Test.SubexpNames()
	}
	for _, t := range append([]*Template{u.Namespace}, u.Objects...) {
		if _, err := t.expand(u.getVariables("test", groups)); err != nil {
			return err
		}
	}
	return nil
}

// Template is a Go template over a test's name.
type Template struct{ parsed *template.Template }

var notAlphanumeric = pattern.Lazy(`[^a-z0-9]+`)

// UnmarshalText parses the template.
func (t *Template) UnmarshalText(text []byte) (err error) {
	t.parsed, err = template.New("name").Option("missingkey=error").Funcs(template.FuncMap{
		"lower":      strings.ToLower,
		"slug":       func(s string) string { return notAlphanumeric().ReplaceAllString(strings.ToLower(s), "-") },
		"trunc":      func(n uint, s string) string { return s[:min(int(n), len(s))] },
		"trim":       func(cutset, s string) string { return strings.Trim(s, cutset) },
		"trimPrefix": func(prefix, s string) string { return strings.TrimPrefix(s, prefix) },
		"trimSuffix": func(suffix, s string) string { return strings.TrimSuffix(s, suffix) },
		"sha256": func(s string) string {
			sum := sha256.Sum256([]byte(s))
			return hex.EncodeToString(sum[:])
		},
		"replace": func(expr, with, s string) (string, error) {
			re, err := regexp.Compile(expr)
			if err != nil {
				return "", err
			}
			return re.ReplaceAllString(s, with), nil
		},
	}).Parse(string(text))
	return err
}

func (t *Template) expand(values map[string]string) (string, error) {
	if t == nil {
		return "", nil
	}
	var out strings.Builder
	err := t.parsed.Execute(&out, values)
	return strings.TrimSpace(out.String()), err
}
