package trend

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
)

// Owner is the causes of one owner. A cause with several owners counts for each.
type Owner struct {
	// Name is empty for the causes that have no owner.
	Name string `json:"name"`
	// Causes and Fingerprints are parallel, and ordered by rank.
	Causes       []*Cause `json:"-"`
	Fingerprints []string `json:"causes"`
	Impact       float64  `json:"harm"`
}

func groupByOwner(causes []*Cause) []Owner {
	owners, indexes := []Owner{}, map[string]int{}
	if !slices.ContainsFunc(causes, func(c *Cause) bool { return len(c.Owners) > 0 }) {
		return owners
	}
	for _, c := range causes {
		names := c.Owners
		if len(names) == 0 {
			names = []string{""}
		}
		for _, name := range names {
			if _, found := indexes[name]; !found {
				indexes[name], owners = len(owners), append(owners, Owner{Name: name})
			}
			o := &owners[indexes[name]]
			o.Causes, o.Fingerprints, o.Impact = append(o.Causes, c), append(o.Fingerprints, c.Fingerprint), history.Round(o.Impact+c.Impact)
		}
	}
	slices.SortStableFunc(owners, func(a, b Owner) int {
		return cmp.Or(compareTrueFirst(a.Name != "", b.Name != ""), cmp.Compare(b.Impact, a.Impact))
	})
	return owners
}

func (a *aggregator) setOwners(c *Cause, tests []*failedTest) {
	if c.RuleOwner != "" {
		c.Owners = splitRuleOwner(c.RuleOwner)
		return
	}
	var owners counter[string]
	for _, test := range tests {
		for _, owner := range a.getTestOwners(test) {
			owners.add(owner)
		}
	}
	c.Owners = owners.sortByCount()
}

// splitRuleOwner splits a list of handles or addresses. Any other text is one name.
func splitRuleOwner(owner string) []string {
	names := strings.Fields(strings.ReplaceAll(owner, ",", " "))
	if slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(name, "@") }) {
		return []string{owner}
	}
	return names
}

// matchesOwnerFilter ignores letter case and a leading "@", as people type names.
func (a *aggregator) matchesOwnerFilter(owners []string) bool {
	return a.OwnerFilter == "" || slices.ContainsFunc(owners, func(owner string) bool {
		return strings.EqualFold(strings.TrimPrefix(owner, "@"), strings.TrimPrefix(a.OwnerFilter, "@"))
	})
}

func (a *aggregator) getTestOwners(test *failedTest) []string {
	if test.owners != nil {
		return test.owners
	}
	test.owners = []string{}
	if a.FindOwners == nil {
		return test.owners
	}
	if file := findTestFile(test.failures[len(test.failures)-1].ObservedFailure); file != "" {
		test.owners = append(test.owners, a.FindOwners(file)...)
	}
	return test.owners
}

// findTestFile returns the path of the file that defines a failed test, as far as
// the results give it. The file in which the test failed may be a shared library.
func findTestFile(f *ci.ObservedFailure) string {
	if s, ok := newSelector(f); ok && s.file != "" {
		return s.file
	}
	files := []string{f.Source}
	for _, frame := range slices.Backward(failuretext.Parse(f.Excerpt).Frames()) {
		files = append(files, frame.File)
	}
	class, _, _ := strings.Cut(f.Test.Class, "$")
	classParts := strings.Split(class, ".")
	for _, file := range files {
		file = strings.ReplaceAll(file, `\`, "/")
		stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
		switch index := slices.Index(classParts, stem); {
		case strings.HasSuffix(file, "_test.go") && !strings.Contains(file, "/"):
			// go test prints no directory, and the class is the package's import path.
			return path.Join(class, file)
		case index >= 0 && !strings.Contains(file, "/"):
			return path.Join(path.Join(classParts[:index]...), file)
		case index >= 0, strings.HasSuffix(file, "_test.go"):
			return file
		}
	}
	switch {
	case strings.Contains(class, " "):
	case strings.Contains(class, "/"), isScriptFile(class):
		return class
	case len(classParts) > 1:
		return path.Join(classParts...)
	}
	return f.Source
}
