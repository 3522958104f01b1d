package kube

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// readValue returns the value that starts on the current line and goes on below
// it, indented as if its key were at the margin.
func (y *yamlReader) readValue(value []byte, indent int) []byte {
	y.scratch = append(y.scratch[:0], value...)
	for y.next(); y.size > 0 && (y.indent > indent || len(y.content) == 0); y.next() {
		if len(y.scratch) > maxLineBytes {
			y.recordError(errLongLine)
			continue
		}
		y.scratch = append(y.scratch, '\n')
		for range y.indent - indent {
			y.scratch = append(y.scratch, ' ')
		}
		y.scratch = append(y.scratch, y.content...)
	}
	return bytes.TrimSpace(y.scratch)
}

func (y *yamlReader) recordError(err error) {
	if y.firstError == nil {
		y.firstError = fmt.Errorf("before line %d: %w", y.line(), err)
	}
}

func (y *yamlReader) readScalar(value []byte, indent int) string {
	// Without a value on the key's line, a custom resource may have a collection here.
	mayBeCollection := len(value) == 0
	decoded, err := decodeScalar(string(y.readValue(value, indent)))
	if err != nil && !mayBeCollection {
		y.recordError(err)
	}
	return decoded
}

// decodeScalar returns the text of a YAML scalar, or its source if it is
// malformed. The forms that nearly every value takes bypass the parser.
func decodeScalar(source string) (string, error) {
	if source == "" || source == "null" || source == "~" {
		return "", nil
	}
	if !strings.Contains(source, "\n\n") {
		inner := source[1:max(1, len(source)-1)]
		closed := len(source) > 1 && source[len(source)-1] == source[0]
		switch source[0] {
		case '"':
			if closed && !strings.ContainsAny(inner, `\"`) {
				return lex.JoinUnindented(inner, " "), nil
			}
		case '\'':
			if closed {
				return strings.ReplaceAll(lex.JoinUnindented(inner, " "), "''", "'"), nil
			}
		case '|', '>', '&', '!', '#':
		default:
			if !strings.Contains(source, " #") {
				return lex.JoinUnindented(source, " "), nil
			}
		}
	}
	value, err := convertValue(source)
	if err != nil {
		return source, err
	}
	if value.Kind() != '"' {
		return strings.TrimPrefix(string(value), "null"), nil
	}
	text, err := jsontext.AppendUnquote(nil, value)
	return string(text), err
}

// convertValue converts the source of a YAML mapping's value to JSON.
func convertValue(source string) (jsontext.Value, error) {
	var document struct {
		Value jsontext.Value `json:"value"`
	}
	converted, err := yaml.YAMLToJSON([]byte("value: " + source))
	if err != nil || json.Unmarshal(converted, &document) != nil || document.Value == nil {
		// The parser's own message would count lines from the start of the value.
		return nil, fmt.Errorf("YAML value %.40q is malformed or truncated", source)
	}
	return document.Value, nil
}

// maxFlowBytes keeps the parser's tree, some 25 times its source, small.
// Kubernetes writes nothing longer than "{}" in flow style.
const maxFlowBytes = 1 << 20

// readFlowCollection reads a collection in flow style, such as "{kind: Pod, name: api}".
func (y *yamlReader) readFlowCollection(f *field, r *resource, value []byte, indent int) {
	line := y.line()
	source := y.readValue(value, indent)
	if string(source) == "{}" || string(source) == "[]" {
		return
	}
	if len(source) > maxFlowBytes {
		y.recordError(fmt.Errorf("a collection in flow style is longer than %d MiB; write it in block style or as JSON", maxFlowBytes>>20))
		return
	}
	converted, err := convertValue(string(source))
	if err == nil {
		j := &jsonReader{source: newSource(bytes.NewReader(converted)), out: y.out}
		j.lineBreakCount = line - 1
		j.decoder = jsontext.NewDecoder(j.source, getLenientOptions()...)
		err = j.readValue(f, r)
	}
	if err != nil {
		y.recordError(err)
	}
}
