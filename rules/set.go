package rules

import "sync"

// Set is the rules in force. It is safe for concurrent use.
type Set struct {
	// Rules has users' rules first, so that theirs is the summary shown when several match.
	Rules      []*Rule
	Milestones []*Milestone

	byID         map[string]*Rule
	forFailures  []*Rule
	failureIndex func() *Index
}

// NewSet returns the set of these rules, whose ids are distinct.
func NewSet(rules []*Rule, milestones []*Milestone) *Set {
	s := &Set{Rules: rules, Milestones: milestones, byID: make(map[string]*Rule, len(rules))}
	for _, rule := range rules {
		s.byID[rule.ID] = rule
		if rule.Looks(InFailure) {
			s.forFailures = append(s.forFailures, rule)
		}
	}
	s.failureIndex = sync.OnceValue(func() *Index {
		selectors := make([]*Selector, len(s.forFailures))
		for i, rule := range s.forFailures {
			selectors[i] = &rule.Selector
		}
		return NewIndex(selectors)
	})
	return s
}

// Rule returns the rule with this id, or nil.
func (s *Set) Rule(id string) *Rule { return s.byID[id] }

// candidates returns the failure rules whose wording may stand in text.
func (s *Set) candidates(text string) []*Rule {
	index := s.failureIndex()
	var found []*Rule
	for _, i := range index.Candidates(index.Scan([]byte(text), nil), nil) {
		found = append(found, s.forFailures[i])
	}
	return found
}
