package history

import (
	"fmt"
	"math"
	"testing"
)

func TestNewRate(t *testing.T) {
	for _, expected := range []Rate{{81, 263, 0.2553, 0.3662}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}, {0, 0, 0, 1}} {
		t.Run(fmt.Sprint(expected.Count, " of ", expected.Total), func(t *testing.T) {
			if actual := NewRate(expected.Count, expected.Total); actual != expected {
				t.Errorf("got %v, expected %v", actual, expected)
			}
		})
	}
}

func TestCompareRates(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, later Rate
		expected       Direction
	}{
		"large increase":        {NewRate(2, 100), NewRate(20, 100), Rising},
		"large decrease":        {NewRate(20, 100), NewRate(2, 100), Falling},
		"two failures":          {NewRate(0, 100), NewRate(2, 100), Steady},
		"no earlier executions": {NewRate(0, 0), NewRate(50, 100), Steady},
	} {
		t.Run(name, func(t *testing.T) {
			if actual := CompareRates(c.earlier, c.later); actual != c.expected {
				t.Errorf("got %s, expected %s", actual, c.expected)
			}
		})
	}
}

func TestProbabilityOfPasses(t *testing.T) {
	// Both failures are among the first 4 of 10 executions: C(4,2) / C(10,2).
	if actual := NewRate(2, 4).ProbabilityOfPasses(6); math.Abs(actual-6.0/45) > 1e-9 {
		t.Errorf("got %v, expected 6/45", actual)
	}
}

func TestRequiredPassCount(t *testing.T) {
	for _, rate := range []Rate{NewRate(1, 10), NewRate(6, 42), NewRate(5, 5)} {
		t.Run(fmt.Sprint(rate.Count, " of ", rate.Total), func(t *testing.T) {
			count := rate.RequiredPassCount()
			if rate.ProbabilityOfPasses(count) >= SignificanceLevel || rate.ProbabilityOfPasses(count-1) < SignificanceLevel {
				t.Errorf("%d is not the smallest significant pass count", count)
			}
		})
	}
}
