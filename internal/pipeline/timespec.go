package pipeline

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// TimeSpec is an age, such as 14d, 2w or 36h, or a date. It implements
// pflag.Value. The zero value is unset.
type TimeSpec struct {
	text string
	age  time.Duration
	date time.Time
}

// Days returns the TimeSpec for an age of count days.
func Days(count int) TimeSpec {
	return TimeSpec{text: strconv.Itoa(count) + "d", age: time.Duration(count) * day}
}

func (t TimeSpec) String() string { return t.text }

// Type names the value in help texts.
func (TimeSpec) Type() string { return "age" }

// IsZero reports whether the value is unset.
func (t TimeSpec) IsZero() bool { return t.text == "" }

// Set parses an age or a date. A date without a time is midnight in UTC.
func (t *TimeSpec) Set(text string) error {
	// A century is past any use, and well short of overflow.
	const maxAge = 36500 * day
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if date, err := time.Parse(layout, text); err == nil {
			*t = TimeSpec{text: text, date: date}
			return nil
		}
	}
	// There is no unit for minutes: 3m would as often mean three months.
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": day, "w": 7 * day} {
		number, found := strings.CutSuffix(text, suffix)
		if count, err := strconv.ParseFloat(number, 64); found && err == nil && count > 0 && count <= float64(maxAge/unit) {
			*t = TimeSpec{text: text, age: time.Duration(count * float64(unit))}
			return nil
		}
	}
	return errors.New("expected an age such as 36h, 14d or 2w, or a date such as 2026-10-30")
}

// Before returns the date, or now minus the age. It is the zero time if t is unset.
func (t TimeSpec) Before(now time.Time) time.Time {
	if t.age == 0 {
		return t.date
	}
	return now.Add(-t.age)
}

// After returns the date, or now plus the age. It is the zero time if t is unset.
func (t TimeSpec) After(now time.Time) time.Time {
	if t.age == 0 {
		return t.date
	}
	return now.Add(t.age)
}
