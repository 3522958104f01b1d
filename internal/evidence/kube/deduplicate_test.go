package kube

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func countKeptPerFile(records []ci.Record) map[string]int {
	kept := map[string]int{}
	for _, rec := range Deduplicate(records, func(rec ci.Record) *ci.Record { return &rec }) {
		kept[rec.File]++
	}
	return kept
}

func TestDeduplicate(t *testing.T) {
	list := readFixture(t, "events.yaml")
	yamlList, page := mustRead(t, "yaml", list), mustRead(t, "page", readFixture(t, "event-filter.html"))
	copied := mustRead(t, "copy", copiedPage)
	row := "3m   Warning   Unhealthy   pod/cart-0   " + probeFailed + "\n"
	pod := readFixture(t, "pod.yaml")
	for name, tc := range map[string]struct {
		files    [][]ci.Record
		expected map[string]int
	}{
		"most detailed source": {
			[][]ci.Record{yamlList, page, copied, readTables("a", row), readTables("b", "shop   "+row), mustRead(t, "z", flatten(list))},
			map[string]int{"yaml": 3},
		},
		"the page over its copy": {[][]ci.Record{page, copied}, map[string]int{"page": 2}},
		"the later gather": {
			[][]ci.Record{yamlList, mustRead(t, "z", strings.Replace(list, "count: 7", "count: 9", 1))},
			map[string]int{"yaml": 2, "z": 1},
		},
		"equal rows of one file": {[][]ci.Record{readTables("a", row+row), readTables("b", row)}, map[string]int{"a": 2}},
		"another namespace": {
			[][]ci.Record{readTables("a", "shop   "+row), readTables("b", "bank   "+row)},
			map[string]int{"a": 1, "b": 1},
		},
		"another day": {
			[][]ci.Record{yamlList, mustRead(t, "z", strings.ReplaceAll(list, "2026-03", "2026-04"))},
			map[string]int{"yaml": 3, "z": 3},
		},
		"containers": {
			[][]ci.Record{mustRead(t, "pod", pod), mustRead(t, "pods", convertToJSON(t, pod)), readTables("a", readFixture(t, "describe.txt"))[:3]},
			map[string]int{"pod": 3},
		},
		"logs": {[][]ci.Record{{{Kind: ci.Log, File: "a", Text: "same"}}, {{Kind: ci.Log, File: "b", Text: "same"}}}, map[string]int{"a": 1, "b": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				records := rapid.Permutation(slices.Concat(tc.files...)).Draw(t, "order")
				if actual := countKeptPerFile(records); !maps.Equal(actual, tc.expected) {
					t.Fatalf("kept %v, expected %v", actual, tc.expected)
				}
			})
		})
	}
}
