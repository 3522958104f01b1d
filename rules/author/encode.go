package author

import (
	"bytes"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flakesift/flakesift/rules"
)

// draftRule is a rule with its keys in reading order.
type draftRule struct {
	ID       string        `yaml:"id"`
	Summary  string        `yaml:"summary"`
	Verdict  rules.Verdict `yaml:"verdict"`
	Match    draftText     `yaml:"match"`
	Tests    string        `yaml:"tests,omitempty"`
	Expires  string        `yaml:"expires,omitempty"`
	Examples struct {
		Match []draftText `yaml:"match"`
	} `yaml:"examples"`
}

type draftText struct {
	Test string      `yaml:"test,omitempty"`
	Text exactString `yaml:"text"`
}

// exactString is text that must round-trip through YAML, in the style that is easiest to edit.
type exactString string

func (s exactString) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(s), Style: yaml.SingleQuotedStyle}
	switch {
	case strings.TrimLeft(string(s), " \t\n") != string(s):
		// The encoder misaligns a block scalar whose first line is indented.
		node.Style = yaml.DoubleQuotedStyle
	case strings.Contains(string(s), "\n"):
		node.Style = yaml.LiteralStyle
	}
	return node, nil
}

func encodeRules(drafts ...draftRule) ([]byte, error) {
	const header = "# Drafted by flakesift. Name the cause in summary, and remove `tests` if it can affect any test.\n" +
		"# Then run `flakesift rules test`.\n"
	// A pattern that is folded over lines is hard to edit.
	var buffer bytes.Buffer
	encoder := yaml.NewEncoder(&buffer)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(map[string][]draftRule{"rules": drafts}), encoder.Close())
	body := buffer.Bytes()
	return append([]byte(header), body...), err
}
