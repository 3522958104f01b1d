package author_test

import (
	"bytes"
	"encoding/json/v2"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

var update = flag.Bool("update", false, "rewrite docs/rules.schema.json")

const publishedSchemaPath = "../../docs/rules.schema.json"

func generateSchema(t *testing.T) []byte {
	t.Helper()
	data, err := author.Schema()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPublishedSchemaIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(publishedSchemaPath, generateSchema(t), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(readFile(t, publishedSchemaPath), generateSchema(t)) {
		t.Error("docs/rules.schema.json is out of date; run go test ./rules/author -update")
	}
}

func TestSchemaKeysAreDocumented(t *testing.T) {
	var schema struct {
		Defs map[string]struct {
			Properties map[string]struct{ Description string }
		} `json:"$defs"`
	}
	if err := json.Unmarshal(generateSchema(t), &schema, json.MatchCaseInsensitiveNames(true)); err != nil || len(schema.Defs) == 0 {
		t.Fatalf("the schema has no definitions: %v", err)
	}
	reference := string(readFile(t, "../../docs/rules.md"))
	for name, def := range schema.Defs {
		for key, property := range def.Properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", name, key)
			}
			if !strings.Contains(reference, key+"`") {
				t.Errorf("docs/rules.md does not mention `%s`", key)
			}
		}
	}
}

// newValidator returns a function that checks YAML against the schema.
func newValidator(t *testing.T) func([]byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(publishedSchemaPath)
	if err != nil {
		t.Fatal(err)
	}
	return func(data []byte) error {
		var value any
		if err := yaml.Unmarshal(data, &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
}

func TestSchemaAcceptsShippedRules(t *testing.T) {
	validate := newValidator(t)
	for _, glob := range []string{"../*.yaml", "../../docs/examples/*/rules/*.yaml"} {
		files, _ := filepath.Glob(glob)
		if len(files) == 0 {
			t.Errorf("no files at %s", glob)
		}
		for _, file := range files {
			if err := validate(readFile(t, file)); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestSchemaAndLoaderAgree(t *testing.T) {
	const requiredKeys = "id: a, summary: s, verdict: flake, "
	validate := newValidator(t)
	for rule, valid := range map[string]bool{
		requiredKeys + "match: {text: boom}":                                             true,
		requiredKeys + "match: {text: [boom, 503]}, expires: 2030-01-31":                 true,
		requiredKeys + "in: log, any: {message: boom}, at_least: {count: 2, within: 1m}": true,
		"id: a, disabled: true":                                                          true,
		requiredKeys + "in: stuck, match: {reason: Failed}":                              true,
		requiredKeys + "in: log, match: {text: boom}, outage: {kinds: Pod}":              true,
		"id: a, disabled: false":                                                         false,
		"id: a b, disabled: true":                                                        false,
		"id: a, summary: s, verdict: flaky, match: {text: boom}":                         false,
		"id: a, verdict: flake, match: {text: boom}":                                     false,
		requiredKeys + "owner: me":                                                       false,
		requiredKeys + "match: {txt: boom}":                                              false,
		requiredKeys + "match: {text: ''}":                                               false,
		requiredKeys + "match: {text: boom}, in: logs":                                   false,
		requiredKeys + "match: {text: boom}, expires: soon":                              false,
		requiredKeys + "match: {text: boom}, explains: {lag: 5}":                         false,
		requiredKeys + "match: {text: boom}, explains: {symptoms: slow}":                 false,
		requiredKeys + "match: {text: boom}, examples: {match: {line: boom}}":            false,
	} {
		t.Run(strings.TrimPrefix(rule, requiredKeys), func(t *testing.T) {
			data := []byte("rules: [{" + rule + "}]")
			if _, err := rules.Parse("r.yaml", data); (err == nil) != valid {
				t.Errorf("loading %s: %v", rule, err)
			}
			if err := validate(data); (err == nil) != valid {
				t.Errorf("validating %s: %v", rule, err)
			}
		})
	}
}
