// Package timestamp parses the timestamps in logs and Kubernetes dumps, and
// completes those that lack a year or a date.
package timestamp

import (
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

var yearZero = time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)

// WithoutYear returns a time in year 0, which is a leap year.
func WithoutYear(month time.Month, date int, timeOfDay time.Duration) time.Time {
	daysBefore := [...]int{0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335}
	return yearZero.Add(time.Duration(daysBefore[month-1]+date-1)*Day + timeOfDay)
}

// CutTimeOfDay reads a leading "15:04:05", with any fraction.
func CutTimeOfDay[T string | []byte](text T) (timeOfDay time.Duration, rest T, ok bool) {
	h, m, s := lex.ParseDigits(text, 0, 2), lex.ParseDigits(text, 3, 5), lex.ParseDigits(text, 6, 8)
	if min(h, m, s) < 0 || h > 23 || m > 59 || s > 60 || text[2] != ':' || text[5] != ':' {
		return 0, text, false
	}
	timeOfDay = time.Duration(h*3600+m*60+s) * time.Second
	end := len("15:04:05")
	if len(text) > end+1 && (text[end] == '.' || text[end] == ',') && lex.IsDigit(text[end+1]) {
		end++
		for unit := time.Second / 10; end < len(text) && lex.IsDigit(text[end]); unit /= 10 {
			timeOfDay += time.Duration(text[end]-'0') * unit
			end++
		}
	}
	return timeOfDay, text[end:], true
}

// Cut reads a leading date and time in any of the spellings around RFC
// 3339 that loggers use. Without a zone it is UTC, as containers are.
func Cut[T string | []byte](text T) (at time.Time, rest T, ok bool) {
	const dateSize = len("2006-01-02T")
	year, month, date := lex.ParseDigits(text, 0, 4), lex.ParseDigits(text, 5, 7), lex.ParseDigits(text, 8, 10)
	if len(text) < dateSize || year < 1 || month < 1 || month > 12 || date < 1 || date > 31 ||
		text[4] != text[7] || text[4] != '-' && text[4] != '/' {
		return at, text, false
	}
	timeOfDay, rest, ok := CutTimeOfDay(text[dateSize:])
	if !ok {
		return at, text, false
	}
	offset, rest := cutZone(rest)
	return time.Date(year, time.Month(month), date, 0, 0, 0, 0, time.UTC).Add(timeOfDay - offset), rest, true
}

// cutZone reads a leading "Z", "+02:00", "+0200" or " +0200".
func cutZone[T string | []byte](text T) (offset time.Duration, rest T) {
	if len(text) > 0 && text[0] == 'Z' {
		return 0, text[1:]
	}
	zone := text
	if len(zone) > 0 && zone[0] == ' ' {
		zone = zone[1:]
	}
	end := len("+0200")
	if len(zone) > 3 && zone[3] == ':' {
		end++
	}
	h, m := lex.ParseDigits(zone, 1, 3), lex.ParseDigits(zone, end-2, end)
	if h < 0 || m < 0 || zone[0] != '+' && zone[0] != '-' {
		return 0, text
	}
	if offset = time.Duration(h*60+m) * time.Minute; zone[0] == '-' {
		offset = -offset
	}
	return offset, zone[end:]
}

// Parse reads a date and time, or the seconds, milliseconds, microseconds
// or nanoseconds since 1970. Between 2001 and 2286 the digits tell them apart.
func Parse(value string) time.Time {
	if at, _, ok := Cut(value); ok {
		return at
	}
	const secondDigits, nanoDigits = 10, 19
	if strings.ContainsAny(value, "eE") {
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			value = strconv.FormatFloat(number, 'f', 6, 64)
		}
	}
	whole, fraction, _ := strings.Cut(value, ".")
	if len(whole) < secondDigits || len(whole) > nanoDigits || (len(whole)-secondDigits)%3 != 0 {
		return time.Time{}
	}
	nanos, err := strconv.ParseInt((whole + fraction + "000000000")[:nanoDigits], 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, nanos).UTC()
}

// CutSyslog reads a leading "Jul 20 09:54:52" or "Jul  2 09:54:52".
func CutSyslog[T string | []byte](line T) (at time.Time, rest T, ok bool) {
	const months, dateSize = "JanFebMarAprMayJunJulAugSepOctNovDec", len("Jan 02 ")
	if len(line) < dateSize || line[3] != ' ' || line[6] != ' ' {
		return at, line, false
	}
	month, date := 0, max(lex.ParseDigits(line, 4, 6), lex.ParseDigits(line, 5, 6))
	for month < len(months) && (months[month] != line[0] || months[month+1] != line[1] || months[month+2] != line[2]) {
		month += 3
	}
	timeOfDay, rest, ok := CutTimeOfDay(line[dateSize:])
	if !ok || month == len(months) || date < 1 || date > 31 {
		return at, line, false
	}
	return WithoutYear(time.Month(month/3+1), date, timeOfDay), rest, true
}
