package history

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRunListAgreesWithSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		runCount, sparseness := random.IntN(400), 1+random.IntN(100)
		members, filter := NewRunSet(runCount), NewRunSet(runCount)
		var indexes []int
		for index := range runCount {
			if random.IntN(4) > 0 {
				members.Add(index)
				indexes = append(indexes, index)
			}
			if random.IntN(sparseness) == 0 {
				filter.Add(index)
			}
		}
		list, split, count := newRunList(members), slices.IndexFunc(indexes, filter.Contains), random.IntN(len(indexes)+1)
		if split < 0 {
			split = len(indexes)
		}
		assertRunList(t, list, indexes, filter)
		assertRunList(t, list.takeUntil(filter), indexes[:split], filter)
		assertRunList(t, list.skipUntil(filter), indexes[split:], filter)
		assertRunList(t, list.take(count), indexes[:count], filter)
	}
}

func assertRunList(t *testing.T, list runList, expected []int, filter RunSet) {
	t.Helper()
	if got := slices.Collect(list.list(list.members)); !slices.Equal(got, expected) || list.count() != len(expected) || list.isEmpty() != (len(expected) == 0) {
		t.Fatalf("the list has %v and a count of %d, expected %v", got, list.count(), expected)
	}
	if len(expected) > 0 && (list.findFirst() != expected[0] || list.findLast() != expected[len(expected)-1]) {
		t.Fatalf("the first and last indexes are %d and %d, expected those of %v", list.findFirst(), list.findLast(), expected)
	}
	count, sum, total := 0, 0.0, 0.5
	for rank, index := range expected {
		weight := math.Exp2(-float64(rank) / 25)
		if weight < negligibleWeight {
			weight = 0
		}
		if total += weight; filter.Contains(index) {
			count, sum = count+1, sum+weight
		}
	}
	if list.countIn(filter) != count || list.containsAny(filter) != (count > 0) {
		t.Fatalf("%d runs are in the filter, expected %d", list.countIn(filter), count)
	}
	if rate := computeRate(list, newDecay(25), filter); math.Abs(rate-sum/total) > 1e-9 {
		t.Fatalf("the rate is %g, expected %g", rate, sum/total)
	}
}
