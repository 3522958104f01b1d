package query

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/internal/pattern"
)

// SearchMode says how a search interprets its text.
type SearchMode string

// The search modes.
const (
	// Literal finds the excerpts that contain the text, in any letter case.
	Literal SearchMode = "literal"
	// Regex finds the excerpts that match an RE2 expression.
	Regex SearchMode = "regex"
	// Similar finds the failures with the same cause as a pasted error.
	Similar SearchMode = "similar"
)

// Search is a compiled search for stored failures.
type Search struct {
	text, jobName string
	mode          SearchMode
	acceptsTest   func(ci.TestID) bool
	// pattern is nil in mode Similar, which uses fingerprint and words instead.
	pattern     *pattern.Pattern
	fingerprint fingerprint.Fingerprint
	words       []string
}

// NewSearch compiles a search. testName and jobName may be empty.
func NewSearch(text string, mode SearchMode, testName, jobName string) (*Search, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("TEXT is empty; expected words, a pattern or a pasted error")
	}
	s := &Search{text: text, mode: mode, acceptsTest: NewTestFilter(testName), jobName: jobName}
	switch mode {
	case Literal:
		s.pattern = pattern.New("(?i)" + regexp.QuoteMeta(text))
	case Regex:
		s.pattern = pattern.New(text)
	case Similar:
		document := failuretext.Parse(text)
		s.text, s.fingerprint, s.words = document.Headline(), fingerprint.Compute(text), listCauseWords(document)
		if s.fingerprint.IsEmpty() {
			return nil, errors.New("--similar found no cause in TEXT; expected an error message, or omit --similar to search for the words")
		}
		return s, nil
	}
	return s, s.pattern.Err()
}

// listCauseWords returns the distinct words of a cause that are made of letters only, in lower case.
func listCauseWords(document *failuretext.Document) []string {
	const minLength = 3
	text := strings.ToLower(strings.Join(document.Cause().Lines, " "))
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		return len(word) < minLength || strings.ContainsFunc(word, unicode.IsDigit)
	})
}

// IsCandidate cheaply rejects most failures that do not match. It is safe for concurrent use.
func (s *Search) IsCandidate(f *ci.ObservedFailure) bool {
	if !s.acceptsTest(f.Test) {
		return false
	}
	if s.mode != Similar {
		return s.pattern.Match(f.Excerpt)
	}
	// Near fingerprints share most of their words. A third leaves room for the paths and names that they ignore.
	excerpt, sharedCount := strings.ToLower(f.Excerpt), 0
	for _, word := range s.words {
		if strings.Contains(excerpt, word) {
			sharedCount++
		}
	}
	return sharedCount*3 >= len(s.words)
}

// SearchResult says where and since when an error has occurred.
type SearchResult struct {
	// Text is the search text or, in mode Similar, its headline.
	Text string     `json:"text"`
	Mode SearchMode `json:"mode"`
	// SearchedJobCount is the number of stored jobs that were searched.
	SearchedJobCount int `json:"searched_job_count"`
	OccurrenceCount  int `json:"occurrence_count"`
	// BaseBranchCount counts the occurrences on a base branch, and PRCount the distinct PRs with one.
	BaseBranchCount int `json:"base_branch_count"`
	PRCount         int `json:"pr_count"`
	// FirstSeen, LastSeen and FirstOccurrence are nil without occurrences.
	FirstSeen       *time.Time          `json:"first_seen"`
	LastSeen        *time.Time          `json:"last_seen"`
	FirstOccurrence *history.Occurrence `json:"first_occurrence,omitzero"`
	// Tests and Jobs are distinct names, the most frequent first.
	Tests []string `json:"tests"`
	Jobs  []string `json:"jobs"`
	// Occurrences are the latest, newest first.
	Occurrences []history.Occurrence `json:"occurrences"`
}

// Run searches the index, and lists at most limit occurrences.
func (s *Search) Run(index *history.Index, limit int) *SearchResult {
	runs := selectRuns(index, s.jobName)
	result := &SearchResult{Text: s.text, Mode: s.mode, SearchedJobCount: len(runs)}
	matchesByRun := make([][]storedFailure, len(runs))
	forEachInParallel(len(runs), func(n int) {
		for i := range runs[n].Failures {
			if f := &runs[n].Failures[i]; s.IsCandidate(f) && (s.mode != Similar || s.fingerprint.IsNear(index.Fingerprint(f.Excerpt))) {
				matchesByRun[n] = append(matchesByRun[n], storedFailure{runs[n], f})
			}
		}
	})
	matches := slices.Concat(matchesByRun...)
	countByTest, countByJob, prs := map[string]int{}, map[string]int{}, map[int]bool{}
	for _, f := range matches {
		countByTest[f.Test.Name]++
		countByJob[f.run.Job.Name]++
		if f.run.Series.IsBaseBranch {
			result.BaseBranchCount++
		} else if f.run.Job.PR != 0 {
			prs[f.run.Job.PR] = true
		}
	}
	result.OccurrenceCount, result.PRCount, result.Occurrences = len(matches), len(prs), listLatestOccurrences(matches, limit)
	result.Tests, result.Jobs = sortNamesByCount(countByTest), sortNamesByCount(countByJob)
	if len(matches) > 0 {
		result.FirstOccurrence = new(matches[0].toOccurrence())
		result.FirstSeen, result.LastSeen = new(matches[0].run.Job.Started), new(matches[len(matches)-1].run.Job.Started)
	}
	return result
}

// sortNamesByCount returns the non-empty names, the most frequent first.
func sortNamesByCount(counts map[string]int) []string {
	delete(counts, "")
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b)) })
}
