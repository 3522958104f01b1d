package formats_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flakesift/flakesift/internal/results/resultstest"
)

func addSeeds(f *testing.F, patterns ...string) {
	for _, content := range loadFixtures(f, patterns...) {
		f.Add([]byte(content))
	}
}

func FuzzJUnit(f *testing.F) {
	addSeeds(f, "*.xml")
	f.Add([]byte(junit(`name="step graph"`, "Run a - b container c=no")))
	f.Fuzz(func(t *testing.T, content []byte) {
		resultstest.CheckInvariants(t, files{"r.xml": string(content)})
	})
}

func FuzzJSON(f *testing.F) {
	addSeeds(f, "*.json", "*.jsonl")
	f.Fuzz(func(t *testing.T, content []byte) {
		resultstest.CheckInvariants(t, files{"r.json": string(content)})
	})
}

func FuzzConsole(f *testing.F) {
	addSeeds(f, "*.log")
	f.Add([]byte(lines("##[group]Run make", "make", "##[endgroup]", "error: no such field", "##[error]Process completed with exit code 1.")))
	f.Fuzz(func(t *testing.T, content []byte) {
		resultstest.CheckInvariants(t, files{"job.log": string(content)})
	})
}

func TestSplicedFixturesKeepInvariants(t *testing.T) {
	all := loadFixtures(t, "*.*")
	names, random := slices.Sorted(maps.Keys(all)), rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		name := names[i%len(names)]
		content := all[name][:random.IntN(len(all[name]))]
		for range 3 {
			other := all[names[random.IntN(len(names))]]
			start := random.IntN(len(other))
			content += other[start : start+random.IntN(len(other)-start)]
		}
		t.Run(name, func(t *testing.T) { resultstest.CheckInvariants(t, files{name: content}) })
	}
}
