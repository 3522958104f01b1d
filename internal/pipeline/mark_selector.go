package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
)

// maxListedFailures is the number of candidates that an error message lists.
const maxListedFailures = 10

// FailureSelector selects the failure that a mark is about.
type FailureSelector struct {
	// Test is a test's name, alone or after its class and "." or "::". It is
	// empty for a job-level failure.
	Test string
	// Containing is a substring of the failure's text.
	Containing string
}

func (s FailureSelector) matchesTest(test ci.TestID) bool {
	return s.Test == test.Name || test.Name != "" && (s.Test == test.Class+"."+test.Name || s.Test == test.Class+"::"+test.Name)
}

// findFailure returns a mark's Repo, Test and Excerpt for the selected failure. It
// refuses a selector that matches different failures: its author may have seen only one.
func (s FailureSelector) findFailure(jobs []*ci.Observation) (ci.Mark, error) {
	var all, matches []ci.Mark
	for _, o := range jobs {
		for _, f := range o.Failures {
			mark := ci.Mark{Repo: o.Job.Repo, Test: f.Test, Excerpt: f.Excerpt}
			if all = append(all, mark); s.matchesTest(f.Test) && strings.Contains(f.Excerpt, s.Containing) {
				matches = append(matches, mark)
			}
		}
	}
	switch {
	case len(all) == 0:
		return ci.Mark{}, errors.New("nothing failed in SOURCE, so there is nothing to mark")
	case len(matches) == 0 && s == FailureSelector{}:
		return ci.Mark{}, fmt.Errorf("there is no job-level failure; name a test with --test: %s", formatFailures(all))
	case len(matches) == 0 && s.Containing == "":
		return ci.Mark{}, fmt.Errorf("no failure matches --test=%q; failed tests: %s", s.Test, formatFailures(all))
	case len(matches) == 0:
		return ci.Mark{}, fmt.Errorf("no failure matches --test=%q --containing=%q; failed tests: %s", s.Test, s.Containing, formatFailures(all))
	}
	first, firstFingerprint := matches[0], fingerprint.Compute(matches[0].Excerpt)
	differs := func(m ci.Mark) bool {
		return m.Test != first.Test || m.Excerpt != first.Excerpt && !firstFingerprint.Repeats(fingerprint.Compute(m.Excerpt))
	}
	if slices.ContainsFunc(matches, differs) {
		return ci.Mark{}, fmt.Errorf("several failures match; select one with --containing TEXT or --test CLASS::NAME: %s", formatFailures(matches))
	}
	return first, nil
}

func formatFailures(failures []ci.Mark) string {
	var items []string
	for _, f := range failures[:min(maxListedFailures, len(failures))] {
		name := cmp.Or(f.Test.Name, "the job itself")
		if slices.ContainsFunc(failures, func(other ci.Mark) bool { return other.Test.Name == f.Test.Name && other.Test != f.Test }) {
			name = f.Test.Class + "::" + name
		}
		items = append(items, fmt.Sprintf("%s (%.80s)", name, failuretext.Parse(f.Excerpt).Headline()))
	}
	if len(failures) > maxListedFailures {
		items = append(items, fmt.Sprint("and ", len(failures)-maxListedFailures, " more"))
	}
	return strings.Join(items, "; ")
}
