package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flakesift/flakesift/internal/failuretext"
)

// Validate returns an error for the first invalid key of a rule.
func (r *Rule) Validate() error {
	switch {
	case r.ID == "" || strings.ContainsFunc(r.ID, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_./", c)
	}):
		return errors.New("id is required, and may hold letters, digits and - _ . /")
	case r.Disabled:
		return nil
	case strings.TrimSpace(r.Summary) == "":
		return errors.New("summary is required")
	case r.AtLeast.Count < 0 || r.AtLeast.Objects < 0:
		return fmt.Errorf("at_least has count %d and objects %d, expected no negative number", r.AtLeast.Count, r.AtLeast.Objects)
	case r.AtLeast.Within > 0 && r.AtLeast.Count == 0 && r.AtLeast.Objects == 0:
		return errors.New("at_least.within needs count or objects")
	case r.Looks(InStuck) && r.Conditional():
		return errors.New("at_least, after and before cannot be combined with `in: stuck`")
	case r.Outage != nil && (r.Looks(InFailure) || r.Looks(InStuck)):
		return errors.New("outage requires `in` to list only log, event or container")
	case r.Looks(InFailure) && r.Conditional():
		return errors.New("at_least, after and before apply to logs, events and containers, and not to a failure: set `in`")
	}
	return cmp.Or(
		validateEnum("verdict", []Verdict{r.Verdict}, Flake, Regression, Note, Noise),
		r.validate(),
		validateEnum("after", toOptionalList(r.After), Ready, Deletion),
		validateEnum("before", toOptionalList(r.Before), Ready, Deletion),
		validateEnum("explains.reach", toOptionalList(r.Explains.Reach), Touched, Cluster),
		validateEnum("explains.symptoms", r.Explains.Symptoms, failuretext.All()...),
		validatePattern("tests", r.Tests), validatePattern("jobs", r.Jobs), validatePattern("explains.failure", r.Explains.Failure))
}

func (m *Milestone) validate() error {
	if m == nil || m.Looks(InFailure) || m.Looks(InStuck) {
		return errors.New("`in` must list log, event or container")
	}
	return cmp.Or(validateEnum("state", []State{m.State}, Ready, Deletion), m.Selector.validate())
}

func (s *Selector) validate() error {
	if err := validateEnum("in", s.In, InFailure, InLog, InEvent, InContainer, InStuck); err != nil {
		return err
	}
	if s.Match.count() == 0 && len(s.Any) == 0 {
		return errors.New("match or any is required")
	}
	if slices.ContainsFunc(slices.Concat(s.Any, s.Unless), func(c Conditions) bool { return c.count() == 0 }) {
		return errors.New("an item under any or unless has no condition")
	}
	onlyFailures := !s.Looks(InLog) && !s.Looks(InEvent) && !s.Looks(InContainer) && !s.Looks(InStuck)
	for conditions := range s.All() {
		if onlyFailures && conditions.count() > len(conditions.Text)+len(conditions.Message)+len(conditions.Type) {
			return errors.New("a failure has only text, message and type; for other fields, set `in` to log, event or container")
		}
		for name, p := range conditions.Patterns() {
			if err := validatePattern(name, p); err != nil {
				return err
			}
		}
	}
	return nil
}

func validatePattern(key string, p Pattern) error {
	if !p.IsZero() && p.Err() != nil {
		return fmt.Errorf("%s: %w", key, p.Err())
	}
	return nil
}

// toOptionalList returns the value as a list, which is empty if the value was omitted.
func toOptionalList[T ~string](value T) []T {
	if value == "" {
		return nil
	}
	return []T{value}
}

func validateEnum[T ~string](key string, values []T, allowed ...T) error {
	for _, value := range values {
		if !slices.Contains(allowed, value) {
			return fmt.Errorf("%s is %q, and must be one of %v", key, value, allowed)
		}
	}
	return nil
}
