package rules

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"time"

	"github.com/flakesift/flakesift/internal/pattern"
)

// List is a list that may be written as its only item.
type List[T any] []T

// UnmarshalJSONFrom reads a list, or one item.
func (l *List[T]) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	switch in.PeekKind() {
	case '[':
		return json.UnmarshalDecode(in, (*[]T)(l))
	case 'n':
		return errors.New("a key has no value")
	default:
		*l = make(List[T], 1)
		return json.UnmarshalDecode(in, &(*l)[0])
	}
}

// Pattern is a regular expression in a rule. The zero value means no pattern.
type Pattern struct{ *pattern.Pattern }

// IsZero reports whether no pattern was given.
func (p Pattern) IsZero() bool { return p.Pattern == nil }

// UnmarshalJSON reads a string, or a number as its digits.
func (p *Pattern) UnmarshalJSON(data []byte) error {
	var expr string
	if data[0] >= '0' && data[0] <= '9' {
		expr = string(data)
	} else if json.Unmarshal(data, &expr) != nil {
		return fmt.Errorf("pattern %s is not a string; put it in single quotes", data)
	}
	if expr == "" {
		return errors.New("pattern is empty and would match everything")
	}
	p.Pattern = pattern.New(expr)
	return nil
}

// MarshalText writes the expression.
func (p Pattern) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// Duration is a span of time written as in "90s" or "5m".
type Duration time.Duration

// UnmarshalText reads a duration that is not negative.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf("%q is not a duration such as 90s or 5m", text)
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText writes the duration.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func (d *Duration) getOrDefault(fallback time.Duration) time.Duration {
	if d == nil {
		return fallback
	}
	return time.Duration(*d)
}

// Date is a day written as in "2027-03-31". It is empty when there is none.
type Date string

// UnmarshalText reads a valid date.
func (d *Date) UnmarshalText(text []byte) error {
	if _, err := time.Parse(time.DateOnly, string(text)); err != nil {
		return fmt.Errorf("%q is not a date such as 2027-03-31", text)
	}
	*d = Date(text)
	return nil
}

// passed reports whether the day is over.
func (d Date) passed(now time.Time) bool {
	return d != "" && now.UTC().Format(time.DateOnly) > string(d)
}

// Example is a failure's text, a log entry, an event or a container's state.
// It may be written as its text alone.
type Example struct {
	// In defaults to the first target of the rule.
	In Target `json:"in,omitempty"`
	// Text is a failure's text, a raw log entry, or an event's or container's message.
	Text      string `json:"text,omitempty"`
	Test      string `json:"test,omitempty"`
	File      string `json:"file,omitempty"`
	Reason    string `json:"reason,omitempty"`
	Type      string `json:"type,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Object    string `json:"object,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Container string `json:"container,omitempty"`
	Component string `json:"component,omitempty"`
	Node      string `json:"node,omitempty"`
	ExitCode  *int   `json:"exit_code,omitempty"`
	Restarts  int    `json:"restarts,omitempty"`
}

// UnmarshalJSONFrom reads an example, or its text.
func (e *Example) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() == '"' {
		return json.UnmarshalDecode(in, &e.Text)
	}
	type fields Example
	return json.UnmarshalDecode(in, (*fields)(e))
}
