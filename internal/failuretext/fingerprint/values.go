package fingerprint

import (
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// outlierFactor is how many times above the earlier maximum, or below the
	// earlier minimum, a measurement must be to make a different failure.
	outlierFactor = 5
	// minVaryingValues distinct asserted values show that a failure's value varies.
	minVaryingValues = 3
	// maxAssertedValue excludes Unix times and numeric ids.
	maxAssertedValue = 1e9
	maxMeasurements  = 8
)

// measurement is a number that may vary between the occurrences of one failure.
type measurement struct {
	// label is a hash of the number's unit and of the word before it.
	label uint64
	value float64
	// resolution is the smallest step that the number's format can show.
	resolution float64
}

// HasAssertedValue reports whether the failure is an equality assertion that shows its values.
func (f *Fingerprint) HasAssertedValue() bool { return f.values != 0 || f.hasAssertedStatus }

// HasEqualValues reports whether two failures assert the same values, or either shows none.
func (f *Fingerprint) HasEqualValues(other *Fingerprint) bool {
	return f.values == other.values || f.values == 0 || other.values == 0
}

// HasVaryingValues reports whether similar failures assert so many different
// values that the value is a measurement, and need not be equal.
func HasVaryingValues(similar []*Fingerprint) bool {
	var distinct []uint64
	for _, f := range similar {
		if f.values != 0 && !slices.Contains(distinct, f.values) {
			if distinct = append(distinct, f.values); len(distinct) == minVaryingValues {
				return true
			}
		}
	}
	return false
}

// IsOutlier reports whether one of f's measurements is far outside its range in the earlier failures.
func (f *Fingerprint) IsOutlier(earlier []*Fingerprint) bool {
	return slices.ContainsFunc(f.measurements, func(current measurement) bool {
		low, high := math.Inf(1), math.Inf(-1)
		for _, other := range earlier {
			for _, m := range other.measurements {
				if m.label == current.label {
					low, high = min(low, m.value), max(high, m.value)
				}
			}
		}
		return low <= high && (current.value > outlierFactor*(high+current.resolution) || low > outlierFactor*(current.value+current.resolution))
	})
}

// scanNumber records a term that is a number or a duration, and reports whether it is one.
func (s *scanner) scanNumber(t term, previous string) bool {
	value, resolution, unit, ok := parseNumber(t.text)
	if !ok {
		return false
	}
	next := strings.TrimLeft(t.after, " ")
	isLabelled := isCodeLabel(previous)
	switch {
	case t.isValue && (isLabelled || !s.isThreshold) && http.StatusText(int(value)) != "":
		if s.addStatusCode(t); isOperand(t, previous) && strings.Contains(t.before+t.after, "==") || isOperandLabel(previous) {
			s.hasAssertedStatus = true
		}
	case t.isValue && isLabelled:
		s.keys, s.words = append(s.keys, hashString(t.text)), append(s.words, hashString(t.text))
	case previous == "after" || previous == "within" || value >= maxAssertedValue:
		// A timeout's length is a setting of the test.
	case strings.HasPrefix(next, "%"):
		// A success rate that falls from 99% to 60% is a failure rate that rises fortyfold.
		s.addMeasurement(previous+"%", value, resolution)
		s.addMeasurement(previous+"% remaining", math.Abs(100-value), resolution)
	case s.isThreshold:
		s.addMeasurement(previous+" "+unit, value, resolution)
	case unit == "" && isOperand(t, previous):
		s.values = append(s.values, math.Float64bits(value))
		s.addMeasurement(previous, value, resolution)
	}
	return true
}

func (s *scanner) addStatusCode(t term) {
	h := hashString(t.text)
	s.keys, s.words, s.isStated = append(s.keys, h), append(s.words, h), true
	// Noting which code comes first tells "200, want 403" from "403, want 200". A set has no order.
	if isInSet := strings.LastIndexByte(t.before, '{') > strings.LastIndexByte(t.before, '}'); !s.hasFirstStatusCode && !isInSet {
		s.keys, s.hasFirstStatusCode = append(s.keys, hashAll(h)), true
	}
}

func (s *scanner) addMeasurement(label string, value, resolution float64) {
	if len(s.measurements) == maxMeasurements {
		return
	}
	h := hashString(label)
	// Repeated labels, as on the two sides of a comparison, are numbered.
	for slices.ContainsFunc(s.measurements, func(m measurement) bool { return m.label == h }) {
		h++
	}
	s.measurements = append(s.measurements, measurement{h, value, resolution})
}

// parseNumber parses a decimal number, or a duration, which it returns in seconds.
func parseNumber(text string) (value, resolution float64, unit string, ok bool) {
	if text[0] < '0' || text[0] > '9' {
		return 0, 0, "", false
	}
	if strings.Trim(text, "0123456789.") == "" && !strings.ContainsAny(text, "eExX_") {
		value, err := strconv.ParseFloat(text, 64)
		_, decimals, _ := strings.Cut(text, ".")
		return value, math.Pow10(-len(decimals)), "", err == nil
	}
	duration, err := time.ParseDuration(text)
	resolution = 1
	if strings.HasSuffix(text, "ms") || strings.Contains(text, ".") {
		resolution = time.Millisecond.Seconds()
	}
	return duration.Seconds(), resolution, "s", err == nil
}

// isOperand reports whether a term stands where an assertion prints a compared value.
func isOperand(t term, previous string) bool {
	const quotes = ` '"[(-`
	before, after := strings.TrimRight(t.before, quotes), strings.TrimLeft(t.after, quotes+"])")
	return isOperandLabel(previous) || strings.HasSuffix(before, "==") || strings.HasSuffix(before, "!=") ||
		hasAnyPrefix(after, "==", "!=", ", want", ", expected", "; want", "to equal") ||
		// A wait names its object too: waiting for pod "cart" to be running.
		strings.HasPrefix(after, "to be ") && strings.Contains(strings.ToLower(t.before), "expect")
}
