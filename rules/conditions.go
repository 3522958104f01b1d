package rules

import (
	"fmt"
	"iter"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// Conditions are tests on named fields, all of which must hold. A field with
// several patterns must match each of them.
type Conditions struct {
	Text      List[Pattern] `json:"text,omitempty"`
	Message   List[Pattern] `json:"message,omitempty"`
	Reason    List[Pattern] `json:"reason,omitempty"`
	Type      List[Pattern] `json:"type,omitempty"`
	Level     List[Pattern] `json:"level,omitempty"`
	Namespace List[Pattern] `json:"namespace,omitempty"`
	Object    List[Pattern] `json:"object,omitempty"`
	Kind      List[Pattern] `json:"kind,omitempty"`
	Container List[Pattern] `json:"container,omitempty"`
	Component List[Pattern] `json:"component,omitempty"`
	Node      List[Pattern] `json:"node,omitempty"`
	File      List[Pattern] `json:"file,omitempty"`
	// ExitCode lists the codes that match, and Restarts is the least number that does.
	ExitCode List[int] `json:"exit_code,omitempty"`
	Restarts int       `json:"restarts,omitempty"`
}

// field is one text field that conditions can test.
type field struct {
	name     string
	patterns func(*Conditions) []Pattern
	value    func(*ci.Record) string
}

// fields has the short fields first, since they reject a record fastest.
var fields = []field{
	{"reason", func(c *Conditions) []Pattern { return c.Reason }, func(r *ci.Record) string { return r.Reason }},
	{"type", func(c *Conditions) []Pattern { return c.Type }, func(r *ci.Record) string { return r.Type }},
	{"level", func(c *Conditions) []Pattern { return c.Level }, func(r *ci.Record) string { return r.Level }},
	{"kind", func(c *Conditions) []Pattern { return c.Kind }, func(r *ci.Record) string { return r.ObjectKind }},
	{"namespace", func(c *Conditions) []Pattern { return c.Namespace }, func(r *ci.Record) string { return r.Namespace }},
	{"object", func(c *Conditions) []Pattern { return c.Object }, func(r *ci.Record) string { return r.Object }},
	{"container", func(c *Conditions) []Pattern { return c.Container }, func(r *ci.Record) string { return r.Container }},
	{"component", func(c *Conditions) []Pattern { return c.Component }, func(r *ci.Record) string { return r.Component }},
	{"node", func(c *Conditions) []Pattern { return c.Node }, func(r *ci.Record) string { return r.Node }},
	{"file", func(c *Conditions) []Pattern { return c.File }, func(r *ci.Record) string { return r.File }},
	{"message", func(c *Conditions) []Pattern { return c.Message }, func(r *ci.Record) string { return r.Message }},
	{"text", func(c *Conditions) []Pattern { return c.Text }, func(r *ci.Record) string { return r.Text }},
}

// Patterns yields each pattern with the name of its field.
func (c *Conditions) Patterns() iter.Seq2[string, Pattern] {
	return func(yield func(string, Pattern) bool) {
		for _, f := range fields {
			for _, p := range f.patterns(c) {
				if !yield(f.name, p) {
					return
				}
			}
		}
	}
}

// count returns the number of tests.
func (c *Conditions) count() int {
	n := len(c.ExitCode) + min(c.Restarts, 1)
	for range c.Patterns() {
		n++
	}
	return n
}

// findMismatch returns the first field that does not hold and, for a text field,
// its pattern. The name is empty if all hold.
func (c *Conditions) findMismatch(rec *ci.Record) (string, Pattern) {
	switch {
	case len(c.ExitCode) > 0 && (rec.ExitCode == nil || !slices.Contains(c.ExitCode, *rec.ExitCode)):
		return "exit_code", Pattern{}
	case rec.Restarts < c.Restarts:
		return "restarts", Pattern{}
	}
	for i := range fields {
		for _, p := range fields[i].patterns(c) {
			if !p.Match(fields[i].value(rec)) {
				return fields[i].name, p
			}
		}
	}
	return "", Pattern{}
}

func (c *Conditions) matches(rec *ci.Record) bool {
	name, _ := c.findMismatch(rec)
	return name == ""
}

// findFirstMatching returns the index of the first conditions that hold, or -1.
func findFirstMatching(list []Conditions, rec *ci.Record) int {
	for i := range list {
		if list[i].matches(rec) {
			return i
		}
	}
	return -1
}

// All yields the conditions under match, any and unless.
func (s *Selector) All() iter.Seq[Conditions] {
	return slices.Values(slices.Concat([]Conditions{s.Match}, s.Any, s.Unless))
}

// Selects reports whether the record's fields satisfy the selector.
func (s *Selector) Selects(rec *ci.Record) bool {
	return s.Match.matches(rec) && (len(s.Any) == 0 || findFirstMatching(s.Any, rec) >= 0) && findFirstMatching(s.Unless, rec) < 0
}

// Why names the condition that rejects a record. It is empty for a selected record.
func (s *Selector) Why(rec *ci.Record) string {
	if name, p := s.Match.findMismatch(rec); name != "" {
		if p.IsZero() {
			return "its " + name + " is not the rule's"
		}
		return fmt.Sprintf("its %s does not match `%s`", name, p)
	}
	if len(s.Any) > 0 && findFirstMatching(s.Any, rec) < 0 {
		return "none of the alternatives under `any` holds"
	}
	if i := findFirstMatching(s.Unless, rec); i >= 0 {
		for name, p := range s.Unless[i].Patterns() {
			return fmt.Sprintf("it is excepted: its %s matches `%s`", name, p)
		}
		return "it is excepted by `unless`"
	}
	return ""
}

// Locate returns the offset in text of the first match of the selector's text
// and message patterns, or -1.
func (s *Selector) Locate(text string) int {
	rec := &ci.Record{Text: text, Message: text}
	patterns := slices.Concat(s.Match.Message, s.Match.Text)
	if i := findFirstMatching(s.Any, rec); i >= 0 {
		patterns = slices.Concat(s.Any[i].Message, s.Any[i].Text, patterns)
	}
	for _, p := range patterns {
		if at := p.Find(text); at != nil {
			return at[0]
		}
	}
	return -1
}
