package author

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/rules"
)

// Schema returns the JSON Schema of a rule file, made from the types that the loader fills.
func Schema() ([]byte, error) {
	defs := definitions{}
	root := defs.getObjectSchema(reflect.TypeFor[rules.File]())
	root.Schema, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "flakesift rule file", defs

	requiresSelector := []*jsonschema.Schema{{Required: []string{"match"}}, {Required: []string{"any"}}}
	rule, milestone := defs["Rule"], defs["Milestone"]
	rule.Required = []string{"id"}
	rule.Properties["id"].Pattern = `^[\p{L}\p{N}_./-]+$`
	rule.If = &jsonschema.Schema{Required: []string{"disabled"}, Properties: map[string]*jsonschema.Schema{"disabled": {Enum: []any{true}}}}
	rule.Else = &jsonschema.Schema{Required: []string{"summary", "verdict"}, AnyOf: requiresSelector}
	milestone.Required = []string{"state", "in"}
	milestone.AnyOf = rule.Else.CloneSchemas().AnyOf

	data, err := json.Marshal(root, jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// definitions holds the schema of each struct, by its name.
type definitions map[string]*jsonschema.Schema

func (d definitions) getSchema(t reflect.Type) *jsonschema.Schema {
	if schema := getScalarSchema(t); schema != nil {
		return schema
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.getSchema(t.Elem())
	case reflect.Slice:
		list := &jsonschema.Schema{Type: "array", Items: d.getSchema(t.Elem())}
		if strings.HasPrefix(t.Name(), "List[") {
			return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{d.getSchema(t.Elem()), list}}
		}
		return list
	case reflect.Struct:
		d[t.Name()] = d.getObjectSchema(t)
		ref := &jsonschema.Schema{Ref: "#/$defs/" + t.Name()}
		if t == reflect.TypeFor[rules.Example]() {
			return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, ref}}
		}
		return ref
	case reflect.Int:
		return &jsonschema.Schema{Type: "integer"}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	}
	return &jsonschema.Schema{Type: "string"}
}

func (d definitions) getObjectSchema(t reflect.Type) *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		schema.Properties[key] = d.getSchema(field.Type)
		schema.Properties[key].Description = describe(t.Name(), key)
		schema.PropertyOrder = append(schema.PropertyOrder, key)
	}
	return schema
}

// getScalarSchema returns the schema of a type that is written as one word or string, or nil.
func getScalarSchema(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[rules.Pattern]():
		return &jsonschema.Schema{Types: []string{"string", "integer"}, MinLength: new(1)}
	case reflect.TypeFor[rules.Duration]():
		return &jsonschema.Schema{Type: "string", Pattern: `^([0-9.]+(ns|us|ms|s|m|h))+$`}
	case reflect.TypeFor[rules.Date]():
		return &jsonschema.Schema{Type: "string", Pattern: `^[0-9]{4}-[0-9]{2}-[0-9]{2}$`}
	case reflect.TypeFor[rules.Verdict]():
		return newEnumSchema(rules.Flake, rules.Regression, rules.Note, rules.Noise)
	case reflect.TypeFor[rules.Target]():
		return newEnumSchema(rules.InFailure, rules.InLog, rules.InEvent, rules.InContainer, rules.InStuck)
	case reflect.TypeFor[rules.State]():
		return newEnumSchema(rules.Ready, rules.Deletion)
	case reflect.TypeFor[rules.Reach]():
		return newEnumSchema(rules.Touched, rules.Cluster)
	case reflect.TypeFor[failuretext.Symptom]():
		return newEnumSchema(failuretext.All()...)
	}
	return nil
}

func newEnumSchema[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, value := range values {
		schema.Enum = append(schema.Enum, fmt.Sprint(value))
	}
	return schema
}
