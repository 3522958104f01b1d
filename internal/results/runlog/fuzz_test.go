package runlog_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/results/resultstest"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

// FuzzReaders mutates the recorded output and result files of every runner.
func FuzzReaders(f *testing.F) {
	for name, content := range resultstest.Load(f, "../conformance/testdata/generated/*", "../conformance/testdata/written/*") {
		f.Add(name, content)
	}
	f.Fuzz(func(t *testing.T, name, content string) {
		resultstest.CheckInvariants(t, resultstest.Files{name: content})
	})
}

// Parallel commands interleave their lines, which puts a reader into states that no runner alone does.
func TestReadersAcceptInterleavedLines(t *testing.T) {
	files := resultstest.Load(t, "../conformance/testdata/*/*.log", "../conformance/testdata/*/*.tap")
	names := slices.Sorted(maps.Keys(files))
	seeded.Check(t, func(r *rapid.T) {
		sources := rapid.SliceOfN(rapid.SampledFrom(names), 1, 3).Draw(r, "files")
		var log []string
		for range 60 {
			lines := strings.Split(files[rapid.SampledFrom(sources).Draw(r, "file")], "\n")
			start := rapid.IntRange(0, len(lines)-1).Draw(r, "start")
			log = append(log, lines[start:min(len(lines), start+rapid.IntRange(1, 5).Draw(r, "length"))]...)
		}
		resultstest.CheckInvariants(t, resultstest.Log(log...))
	})
}
