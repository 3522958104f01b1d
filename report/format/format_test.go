package format

import (
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	lateEvening := time.Date(2026, 10, 30, 23, 30, 59, 0, time.FixedZone("", -3600))
	for expected, actual := range map[string]string{
		"1 test":             Count(1, "test"),
		"1,200 more retries": Count(1200, "more retry"),
		"a, b and c":         List([]string{"a", "b", "c"}, 3),
		"a and 2 more":       List([]string{"a", "b", "c"}, 1),
		"0%":                 Percent(0),
		"<0.1%":              Percent(0.0004),
		"2.5%":               Percent(0.025),
		"99.9%":              Percent(0.9999),
		"100%":               Percent(1),
		"9f2c41d":            Commit("9f2c41d0aa"),
		"2026-10-31":         Date(lateEvening),
		"2026-10-31 00:30":   Time(lateEvening),
	} {
		t.Run(expected, func(t *testing.T) {
			if actual != expected {
				t.Errorf("got %q", actual)
			}
		})
	}
}
