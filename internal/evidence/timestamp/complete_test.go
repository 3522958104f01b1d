package timestamp

import (
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

func parseMinute(text string) time.Time {
	at, _ := time.Parse("2006-01-02 15:04", text)
	return at
}

func TestComplete(t *testing.T) {
	for _, tc := range []struct {
		partial              string
		clock                ci.Clock
		start, end, expected string
	}{
		{"0000-07-20 10:00", ci.NoYear, "2026-07-20 09:00", "2026-07-20 11:00", "2026-07-20 10:00"},
		{"0000-12-31 23:50", ci.NoYear, "2026-12-31 23:00", "2027-01-01 01:00", "2026-12-31 23:50"},
		{"0000-01-01 00:10", ci.NoYear, "2026-12-31 12:00", "", "2027-01-01 00:10"},
		{"0000-12-31 10:00", ci.NoYear, "", "2027-01-01 01:00", "2026-12-31 10:00"},
		{"0000-02-29 10:00", ci.NoYear, "2028-03-01 00:00", "", "2028-02-29 10:00"},
		{"0000-02-29 10:00", ci.NoYear, "2026-03-01 00:00", "", ""},
		{"0000-01-01 23:50", ci.NoDate, "2026-12-31 23:00", "2027-01-01 01:00", "2026-12-31 23:50"},
		{"0000-01-01 00:10", ci.NoDate, "2028-02-28 23:00", "", "2028-02-29 00:10"},
		{"0000-01-01 22:40", ci.NoDate, "2026-03-04 23:00", "", "2026-03-04 22:40"},
		{"0000-01-01 00:00", ci.NoDate, "", "2026-03-04 23:58", "2026-03-05 00:00"},
		{"0000-01-01 22:40", ci.NoDate, "", "", ""},
		{"2020-01-01 22:40", ci.Exact, "2026-03-04 23:00", "", "2020-01-01 22:40"},
	} {
		t.Run(tc.partial+" in "+tc.start+" to "+tc.end, func(t *testing.T) {
			actual := Complete(parseMinute(tc.partial), tc.clock, ci.Window{Start: parseMinute(tc.start), End: parseMinute(tc.end)})
			if !actual.Equal(parseMinute(tc.expected)) {
				t.Errorf("%+v: got %v", tc, actual)
			}
		})
	}
}

func TestCompleteRecordKeepsFirstBeforeLast(t *testing.T) {
	rec := ci.Record{First: parseMinute("0000-01-01 09:00"), Time: parseMinute("0000-01-01 01:00"), Clock: ci.NoDate}
	CompleteRecord(&rec, ci.Window{Start: parseMinute("2026-03-05 00:30")})
	if expected := (ci.Record{First: parseMinute("2026-03-04 09:00"), Time: parseMinute("2026-03-05 01:00")}); rec != expected {
		t.Errorf("record is %+v, expected %+v", rec, expected)
	}
}
