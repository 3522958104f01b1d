package pytest

import (
	"cmp"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/results"
)

// splitNodeID is the reference for nodeIDParser.
func splitNodeID(nodeID string) ci.TestID {
	path, _, _ := strings.Cut(nodeID, "[")
	parts := strings.Split(strings.ReplaceAll(path, "::()", ""), "::")
	last := len(parts) - 1
	parts[0] = getModuleName(parts[0])
	return ci.TestID{Class: cmp.Or(strings.Join(parts[:last], "."), SuiteName), Name: cmp.Or(parts[last]+nodeID[len(path):], results.Unnamed)}
}

func FuzzNodeIDParser(f *testing.F) {
	f.Add("a/b.py::C::test_x[1::2]@group a/b.py::C::test_y a/b.py::C::()::test_z a/b.py[1] ::x a:::b a.py::")
	f.Fuzz(func(t *testing.T, nodeIDs string) {
		var parser nodeIDParser
		for nodeID := range strings.SplitSeq(nodeIDs, " ") {
			if actual, expected := parser.parse(nodeID).TestID, splitNodeID(TrimXdistGroup(nodeID)); actual != expected {
				t.Errorf("%q is parsed as %+v, expected %+v", nodeID, actual, expected)
			}
		}
	})
}
