package author

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/rules"
)

// Entry is a rule as a listing gives it.
type Entry struct {
	ID       string         `json:"id"`
	Verdict  rules.Verdict  `json:"verdict"`
	In       []rules.Target `json:"in"`
	Category string         `json:"category,omitempty"`
	Summary  string         `json:"summary"`
	Advice   string         `json:"advice,omitempty"`
	Owner    string         `json:"owner,omitempty"`
	Issue    string         `json:"issue,omitempty"`
	Expires  rules.Date     `json:"expires,omitempty"`
	Expired  bool           `json:"expired"`
	File     string         `json:"file"`
	Builtin  bool           `json:"builtin"`
}

// List returns the rules of a set, users' first. If words are given, each must
// be a rule's verdict, category or owner, or a part of its id or summary.
func List(set *rules.Set, words []string) []Entry {
	entries := []Entry{}
	for _, r := range set.Rules {
		if slices.ContainsFunc(words, func(word string) bool { return !matchesKeyword(r, word) }) {
			continue
		}
		entry := Entry{r.ID, r.Verdict, r.In, r.Category, r.Summary, r.Advice, r.Owner, r.Issue, r.Expires, r.Expired, r.File, r.Builtin}
		if len(entry.In) == 0 {
			entry.In = []rules.Target{rules.InFailure}
		}
		entries = append(entries, entry)
	}
	return entries
}

func matchesKeyword(r *rules.Rule, word string) bool {
	return slices.Contains([]string{string(r.Verdict), r.Category, r.Owner}, word) ||
		strings.Contains(strings.ToLower(r.ID+" "+r.Summary), strings.ToLower(word))
}
