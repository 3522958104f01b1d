package scan

import (
	"cmp"
	"slices"
	"time"

	"github.com/flakesift/flakesift/rules"
)

// filterByThreshold returns the records that meet a threshold together.
func filterByThreshold(records []*MatchedRecord, threshold rules.Threshold) []*MatchedRecord {
	if threshold == (rules.Threshold{}) {
		return records
	}
	return FilterBySlidingWindow(records, time.Duration(threshold.Within), threshold.Count, threshold.Objects, func(record *MatchedRecord) string {
		if record.Object == "" {
			return ""
		}
		return record.Namespace + "/" + record.Object
	})
}

// FilterBySlidingWindow returns the records that lie in some window of the given
// duration with at least minCount occurrences and minKeyCount distinct keys. A
// duration of 0 is the whole job, and an empty key is not counted.
func FilterBySlidingWindow(records []*MatchedRecord, duration time.Duration, minCount, minKeyCount int, getKey func(*MatchedRecord) string) []*MatchedRecord {
	sorted := slices.DeleteFunc(slices.Clone(records), func(record *MatchedRecord) bool { return duration > 0 && record.Time.IsZero() })
	slices.SortFunc(sorted, func(a, b *MatchedRecord) int { return cmp.Or(a.Time.Compare(b.Time), compareLocations(a, b)) })
	var (
		selected                 []*MatchedRecord
		countByKey               = map[string]int{}
		count, start, selectedTo int
	)
	update := func(record *MatchedRecord, sign int) {
		count += sign * countOccurrences(record, duration)
		key := getKey(record)
		if countByKey[key] += sign; countByKey[key] == 0 || key == "" {
			delete(countByKey, key)
		}
	}
	for end, record := range sorted {
		update(record, 1)
		for ; duration > 0 && record.Time.Sub(sorted[start].Time) > duration; start++ {
			update(sorted[start], -1)
		}
		if count >= minCount && len(countByKey) >= minKeyCount {
			selected, selectedTo = append(selected, sorted[max(start, selectedTo):end+1]...), end+1
		}
	}
	return selected
}

// countOccurrences returns how often a record occurred within duration. An event's repeats are assumed to be evenly spaced.
func countOccurrences(record *MatchedRecord, duration time.Duration) int {
	window := record.Window()
	if total := window.End.Sub(window.Start); duration > 0 && total > duration {
		return max(int(float64(record.Count)*duration.Seconds()/total.Seconds()), 1)
	}
	return max(record.Count, 1) + record.omittedCount
}
