package html

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/report/nightly"
)

// causeView is a cause wherever the page names it.
type causeView struct {
	*trend.Cause
	nightly.Label
	// Anchor is empty unless the page lists the cause. The other fields are set only if it does.
	Anchor       string
	Sparkline    sparkline
	BreakList    limited[trend.Break]
	TestLinks    limited[link]
	JobList      limited[string]
	OtherMatches limited[trend.OtherMatch]
	// SearchNameIndexes are indexes of nightlyView.SearchNames, separated by spaces.
	SearchNameIndexes string
}

type testView struct {
	*trend.Test
	Anchor    string
	Sparkline sparkline
	CauseList limited[testCauseView]
}

type testCauseView struct {
	Cause        *causeView
	FailureCount int
}

// newAnchor returns an id that is the same in every night's page.
func newAnchor(kind string, names ...string) string {
	return fmt.Sprintf("%s-%.6x", kind, sha256.Sum256([]byte(strings.Join(names, "\x00"))))
}

// getCauseView returns the one view of a cause, or nil for nil.
func (v *nightlyView) getCauseView(c *trend.Cause) *causeView {
	if c != nil && v.causeViews[c] == nil {
		v.causeViews[c] = &causeView{Cause: c, Label: nightly.NewLabel(c)}
	}
	return v.causeViews[c]
}

// causeTest is a test's name within a cause, where it is unique enough to link.
type causeTest struct {
	cause *trend.Cause
	name  string
}

// addTests lists the tests that failed most often, and returns their anchors.
func (v *nightlyView) addTests() map[causeTest]string {
	tests, anchors := limit(v.Tests, maxTests), map[causeTest]string{}
	v.TestViews.OmittedCount = tests.OmittedCount
	for _, test := range tests.Items {
		view := &testView{Test: test, Anchor: newAnchor("test", test.Class, test.Name), Sparkline: newSparkline(test.FailureSeries, test.ExecutionSeries)}
		causes := limit(test.Causes, maxNames)
		view.CauseList.OmittedCount = causes.OmittedCount
		for _, c := range causes.Items {
			view.CauseList.Items = append(view.CauseList.Items, testCauseView{v.getCauseView(c.Cause), c.FailureCount})
		}
		for _, c := range test.Causes {
			if key := (causeTest{c.Cause, test.Name}); anchors[key] == "" {
				anchors[key] = "#" + view.Anchor
			}
		}
		v.testAnchors[test.TestID], v.TestViews.Items = view.Anchor, append(v.TestViews.Items, view)
	}
	return anchors
}

// addCauses lists the highest-ranked causes, and any other that a card, a draft or a table names.
func (v *nightlyView) addCauses(testURLs map[causeTest]string) {
	isRequired := map[*trend.Cause]bool{}
	for _, c := range v.ListFixFirst() {
		v.Cards, isRequired[c] = append(v.Cards, v.getCauseView(c)), true
	}
	for _, table := range v.Tables {
		for _, row := range table.Rows {
			isRequired[row.Cause] = true
		}
	}
	for _, c := range v.Causes {
		if c.Rank > maxCauses && !isRequired[c] && c.Draft == "" {
			v.CauseViews.OmittedCount++
			continue
		}
		view := v.getCauseView(c)
		view.Anchor, view.Sparkline = "cause-"+c.Fingerprint, newSparkline(c.Series, nil)
		view.BreakList, view.JobList = limit(c.Breaks, maxNames), limit(c.Jobs, maxNames)
		tests := limit(c.Tests, maxNames)
		view.TestLinks.OmittedCount = tests.OmittedCount
		for _, name := range tests.Items {
			view.TestLinks.Items = append(view.TestLinks.Items, link{formatLine(name), testURLs[causeTest{c, name}]})
		}
		view.SearchNameIndexes = v.addSearchNames(slices.Concat(c.Tests[len(tests.Items):], c.Jobs[len(view.JobList.Items):]))
		if c.Draft != "" {
			view.OtherMatches, v.Drafts = limit(c.DraftMatches.Others, maxNames), append(v.Drafts, view)
		}
		v.CauseViews.Items, v.Statuses = append(v.CauseViews.Items, view), append(v.Statuses, nightly.ListStatuses(c)...)
	}
	slices.Sort(v.Statuses)
	v.Statuses = slices.Compact(v.Statuses)
}

// addSearchNames stores each name once for the whole page, since an outage repeats thousands of them.
func (v *nightlyView) addSearchNames(names []string) string {
	indexes := make([]string, len(names))
	for i, name := range names {
		if _, found := v.searchNameIndexes[name]; !found {
			v.searchNameIndexes[name], v.SearchNames = len(v.SearchNames), append(v.SearchNames, name)
		}
		indexes[i] = strconv.Itoa(v.searchNameIndexes[name])
	}
	return strings.Join(indexes, " ")
}
