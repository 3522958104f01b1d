package config

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"
)

// Decode reads one YAML document strictly.
func Decode[T any](data []byte, target *T) error {
	converted, err := yaml.YAMLToJSONStrict(data)
	if err != nil {
		return errors.New(yamlErrorReplacer.Replace(err.Error()))
	}
	if err := Unmarshal(converted, target); err != nil {
		return err
	}
	if !bytes.Contains(data, []byte("\n---")) {
		return nil
	}
	// YAMLToJSONStrict ignores every document but the first. This decoder is the one that it uses.
	documents := yamlv2.NewDecoder(bytes.NewReader(data))
	for isFirst := true; ; isFirst = false {
		var document any
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errors.New(yamlErrorReplacer.Replace(err.Error()))
		case !isFirst && document != nil:
			return fmt.Errorf("line %d: a second document starts here; expected one document per file", findSecondDocument(data))
		}
	}
}

// findSecondDocument returns the line number of the first "---" that follows content.
func findSecondDocument(data []byte) int {
	lineNumber, hasContent := 0, false
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\ufeff"))) {
		if lineNumber++; hasContent && bytes.HasPrefix(line, []byte("---")) {
			break
		}
		line = bytes.TrimSpace(line)
		hasContent = hasContent || len(line) > 0 && line[0] != '#' && line[0] != '%'
	}
	return lineNumber
}

var yamlErrorReplacer = strings.NewReplacer("yaml: ", "",
	"found character that cannot start any token", "found a tab, or another character that cannot start a key or value")

var yamlKindNames = map[jsontext.Kind]string{'[': "list", '{': "mapping", '"': "string", '0': "number", 't': "boolean", 'f': "boolean"}

// Unmarshal reads a part of a YAML document that Decode left as JSON. Its errors
// name the YAML keys and kinds, not JSON and Go types.
func Unmarshal[T any](data jsontext.Value, target *T) error {
	err := json.Unmarshal(data, target, json.RejectUnknownMembers(true))
	semanticErr, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	keyPath := cmp.Or(formatKeyPath(semanticErr.JSONPointer), "the top level")
	switch parent := formatKeyPath(semanticErr.JSONPointer.Parent()); {
	case errors.Is(err, json.ErrUnknownName) && parent != "":
		return fmt.Errorf("unknown key %q under %s", semanticErr.JSONPointer.LastToken(), parent)
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Errorf("unknown key %q", semanticErr.JSONPointer.LastToken())
	case semanticErr.Err == nil || semanticErr.JSONKind != '"' && (isTextUnmarshaler(semanticErr.GoType) || isInteger(semanticErr.GoType)):
		return fmt.Errorf("%s: found a %s, expected %s", keyPath, yamlKindNames[semanticErr.JSONKind], describeType(semanticErr.GoType))
	}
	return fmt.Errorf("%s: %w", keyPath, semanticErr.Err)
}

func formatKeyPath(pointer jsontext.Pointer) string {
	return strings.Join(slices.Collect(pointer.Tokens()), ".")
}

func isTextUnmarshaler(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func isInteger(t reflect.Type) bool { return t.Kind() == reflect.Int || t.Kind() == reflect.Int64 }

func describeType(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String || isTextUnmarshaler(t):
		return "a string"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Bool:
		return "true or false"
	case isInteger(t):
		return "an integer"
	}
	return "a mapping"
}
