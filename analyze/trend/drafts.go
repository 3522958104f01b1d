package trend

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
	"github.com/flakesift/flakesift/rules/author"
)

const (
	// maxDrafts is as many rules as anyone reviews at once.
	maxDrafts = 5
	// maxDraftAttempts bounds the search for causes whose text a rule can match.
	maxDraftAttempts = 20
)

// DraftMatches is what a draft matches in all the history that the report read.
type DraftMatches struct {
	// Verdict is that of the draft's first rule.
	Verdict rules.Verdict `json:"verdict"`
	// MatchCount is how many of the cause's OccurrenceCount failures it matches.
	MatchCount      int `json:"match_count"`
	OccurrenceCount int `json:"occurrence_count"`
	// OtherCount is the failures of other causes that it matches, and Others those causes.
	OtherCount int          `json:"other_count"`
	Others     []OtherMatch `json:"others"`
	// PersistentCount is how many of all its matches were no flakes.
	PersistentCount int `json:"persistent_count"`
}

func (m *DraftMatches) coversCause() bool { return 2*m.MatchCount >= m.OccurrenceCount }

// OtherMatch is another cause that a draft matches.
type OtherMatch struct {
	Fingerprint string     `json:"fingerprint"`
	Headline    string     `json:"headline"`
	Verdict     ci.Verdict `json:"verdict"`
	MatchCount  int        `json:"match_count"`
}

// addDrafts drafts rules for the highest-ranked causes that recur and that no
// rule explains. What is failing now needs a fix, not a rule.
func (a *aggregator) addDrafts(r *Report, clusters []*cluster) {
	requested := r.FindCause(a.DraftFingerprint)
	candidates := slices.DeleteFunc(slices.Clone(clusters), func(c *cluster) bool {
		if a.DraftFingerprint != "" {
			return c.cause != requested
		}
		return c.cause.Rank == 0 || c.cause.Rule != "" || c.cause.Runs.Count < 2 || c.cause.State != Active
	})
	slices.SortFunc(candidates, func(x, y *cluster) int { return cmp.Compare(x.cause.Rank, y.cause.Rank) })
	draftCount := 0
	for _, c := range takeFirst(candidates, maxDraftAttempts) {
		draft, matches := a.draftRules(c, false)
		if matches == nil || c.cause != requested && !matches.coversCause() {
			continue
		}
		// A headline that other causes share is not the reason, which may be on the next line.
		if matches.OtherCount > 0 {
			if narrower, m := a.draftRules(c, true); m != nil && m.coversCause() && m.OtherCount < matches.OtherCount {
				draft, matches = narrower, m
			}
		}
		c.cause.Draft, c.cause.DraftMatches = draft, matches
		if draftCount++; draftCount == maxDrafts {
			return
		}
	}
}

// draftRules returns nil matches if the cluster's text gives nothing to match.
func (a *aggregator) draftRules(c *cluster, includeNextLine bool) (string, *DraftMatches) {
	// Only a cause that is known to be a flake gets a rule that excuses it.
	options := author.DraftOptions{Verdict: rules.Note, Now: a.Now, IncludeNextLine: includeNextLine, Redact: a.Redact}
	if c.cause.Verdict == ci.Flake {
		options.Verdict = rules.Flake
	}
	occurrences := []rules.Failure{c.sample.toRuleInput()}
	for _, f := range slices.Backward(c.failures) {
		// A second rule for what a rule already explains would fail `rules lint`.
		if f != c.sample && (f.rule == nil || f.rule == c.sample.rule) {
			occurrences = append(occurrences, f.toRuleInput())
		}
	}
	data, err := author.Draft(options, occurrences)
	if err != nil {
		return "", nil
	}
	file, err := rules.Parse("draft", data)
	if err != nil {
		return "", nil
	}
	return string(data), a.matchDraft(c, file.Rules)
}

func (f *failure) toRuleInput() rules.Failure {
	return rules.Failure{Job: f.run.Job.Name, Test: f.Test.Name, Text: f.Excerpt}
}

func (a *aggregator) matchDraft(c *cluster, drafted []*rules.Rule) *DraftMatches {
	isMatched := map[*failure]bool{}
	for _, rule := range drafted {
		// Within the rule's scope, only the text decides.
		set, matchesText := rules.NewSet([]*rules.Rule{rule}, nil), map[string]bool{}
		for _, test := range a.tests {
			if !rule.AppliesToTest(test.Name) {
				continue
			}
			for _, f := range test.failures {
				if _, isKnown := matchesText[f.Excerpt]; !isKnown {
					matches, _ := set.MatchFailure(f.toRuleInput())
					matchesText[f.Excerpt] = len(matches) > 0
				}
				if matchesText[f.Excerpt] {
					isMatched[f] = true
				}
			}
		}
	}
	result := &DraftMatches{Verdict: drafted[0].Verdict, OccurrenceCount: len(c.failures), Others: []OtherMatch{}}
	otherCounts := map[*Cause]int{}
	for f := range isMatched {
		if f.cluster == c {
			result.MatchCount++
		} else {
			result.OtherCount++
			otherCounts[f.cluster.cause]++
		}
		if f.isPersistent {
			result.PersistentCount++
		}
	}
	for cause, count := range otherCounts {
		result.Others = append(result.Others, OtherMatch{cause.Fingerprint, cause.Headline, cause.Verdict, count})
	}
	slices.SortFunc(result.Others, func(x, y OtherMatch) int {
		return cmp.Or(cmp.Compare(y.MatchCount, x.MatchCount), cmp.Compare(x.Fingerprint, y.Fingerprint))
	})
	return result
}
