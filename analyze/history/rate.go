package history

import (
	"math"
	"sort"
)

const (
	// SignificanceLevel is the probability below which a change of rate is reported.
	// A report tests a hundred causes, so 5% would give false alarms daily.
	SignificanceLevel = 0.01
	// zSignificant is SignificanceLevel, two-sided, as a standard score.
	zSignificant = 2.58
	// z95 is the standard score of a 95% confidence interval.
	z95 = 1.96
)

// Rate is a count out of a total, with the 95% Wilson interval of the proportion.
type Rate struct {
	Count int     `json:"count"`
	Total int     `json:"of"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// NewRate returns count out of total. With a total of 0, the interval is [0, 1].
func NewRate(count, total int) Rate {
	if total == 0 {
		return Rate{High: 1}
	}
	rate := Rate{Count: count, Total: total}
	n, p := float64(total), rate.Proportion()
	center, scale := p+z95*z95/(2*n), 1+z95*z95/n
	spread := z95 * math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))
	rate.Low, rate.High = Round(max(0, center-spread)/scale), Round((center+spread)/scale)
	return rate
}

// Proportion returns Count/Total, or 0 if Total is 0.
func (r Rate) Proportion() float64 { return float64(r.Count) / float64(max(r.Total, 1)) }

// Direction is how a rate has changed.
type Direction string

// The directions.
const (
	Rising  Direction = "rising"
	Steady  Direction = "steady"
	Falling Direction = "falling"
)

// CompareRates returns Steady unless later differs from earlier at SignificanceLevel.
func CompareRates(earlier, later Rate) Direction {
	if earlier.Total == 0 || later.Total == 0 {
		return Steady
	}
	pooled := float64(earlier.Count+later.Count) / float64(earlier.Total+later.Total)
	inverse := 1/float64(earlier.Total) + 1/float64(later.Total)
	// inverse/2 is Yates's correction, without which one or two failures are significant.
	margin := zSignificant*math.Sqrt(pooled*(1-pooled)*inverse) + inverse/2
	switch change := later.Proportion() - earlier.Proportion(); {
	case change > margin:
		return Rising
	case change < -margin:
		return Falling
	}
	return Steady
}

// ProbabilityOfPasses returns how likely passCount passes in a row are if the
// failure rate has not changed. The rate is only an estimate, so this is Fisher's
// exact test: the probability that all of its failures fall among its executions.
func (r Rate) ProbabilityOfPasses(passCount int) float64 {
	probability := 1.0
	for i := range r.Count {
		probability *= float64(r.Total-i) / float64(r.Total+passCount-i)
	}
	return probability
}

// RequiredPassCount returns how many passes in a row bring ProbabilityOfPasses
// below SignificanceLevel. It returns 0 if the rate has no failures.
func (r Rate) RequiredPassCount() int {
	if r.Count == 0 {
		return 0
	}
	// One failure is the slowest case, and needs Total/SignificanceLevel passes.
	limit := int(float64(r.Total) / SignificanceLevel)
	return sort.Search(limit, func(passCount int) bool { return r.ProbabilityOfPasses(passCount) < SignificanceLevel })
}

// Round keeps four decimals, so that a figure is the same on every processor.
func Round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
