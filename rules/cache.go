package rules

import (
	"slices"
	"sync"

	"github.com/flakesift/flakesift/internal/failuretext"
)

// MatchCache caches the rules of one set that match stored failures, most of
// which repeat a text. The zero value is ready to use, and is safe for concurrent use.
type MatchCache struct {
	initOnce sync.Once
	// unwordedRules are the failure rules without a text pattern, which are never a Miss.
	unwordedRules []*Rule

	mutex sync.RWMutex
	// unmatchedTexts has the texts that no rule matches in any test, and byFailure the matches of all other failures.
	unmatchedTexts map[string]bool
	byFailure      map[Failure][]*Rule
}

// Match returns the rules of set that match f. The caller must not modify the slice.
func (c *MatchCache) Match(set *Set, f Failure) []*Rule {
	c.initOnce.Do(func() {
		c.unmatchedTexts, c.byFailure = map[string]bool{}, map[Failure][]*Rule{}
		c.unwordedRules = slices.DeleteFunc(slices.Clone(set.Rules), func(rule *Rule) bool { return !rule.Looks(InFailure) || len(rule.Wording()) > 0 })
	})
	matched, found := c.find(f)
	if found {
		return matched
	}
	matches, misses := set.MatchFailure(f)
	for _, match := range matches {
		matched = append(matched, match.Rule)
	}
	isUnmatched := len(matches) == 0 && f.Test != "" && !c.mayMatchOtherTest(f.Text, misses)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if isUnmatched {
		c.unmatchedTexts[f.Text] = true
	} else {
		c.byFailure[f] = matched
	}
	return matched
}

func (c *MatchCache) find(f Failure) (matched []*Rule, found bool) {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	// A job's own failure also has a type of cause, which rules can test.
	if f.Test != "" && c.unmatchedTexts[f.Text] {
		return nil, true
	}
	matched, found = c.byFailure[f]
	return matched, found
}

// mayMatchOtherTest reports whether text, which no rule matched in one test, could match in
// another test or job. Their names only narrow the rules whose conditions the text meets.
func (c *MatchCache) mayMatchOtherTest(text string, misses []Miss) bool {
	record := newTextRecord(failuretext.Unframe(text))
	// A noise rule is matched against each line.
	mayMatch := func(rule *Rule) bool { return rule.EffectiveVerdict() == Noise || rule.Selects(record) }
	return slices.ContainsFunc(misses, func(miss Miss) bool { return mayMatch(miss.Rule) }) || slices.ContainsFunc(c.unwordedRules, mayMatch)
}
