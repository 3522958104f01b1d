package history

import "iter"

// runList is the runs of members in the range [start, end). Its indexes are those
// of a runWindow, so the list is ordered newest first. A filter is any RunSet of that window.
type runList struct {
	members    RunSet
	start, end int
}

func newRunList(members RunSet) runList { return runList{members, 0, len(members) * wordBits} }

// list yields the indexes of the list's runs that are in filter.
func (l runList) list(filter RunSet) iter.Seq[int] {
	return l.members.listShared(filter, l.start, l.end)
}

// find returns the index of the first run that is in filter, or l.end.
func (l runList) find(filter RunSet) int {
	for index := range l.list(filter) {
		return index
	}
	return l.end
}

// findFirst returns the index of the newest run, or l.end.
func (l runList) findFirst() int { return l.find(l.members) }

// findLast returns the index of the oldest run. The list must not be empty.
func (l runList) findLast() int {
	index := l.end - 1
	for !l.members.Contains(index) {
		index--
	}
	return index
}

func (l runList) count() int                     { return l.countIn(l.members) }
func (l runList) countIn(filter RunSet) int      { return l.members.CountShared(filter, l.start, l.end) }
func (l runList) isEmpty() bool                  { return l.findFirst() == l.end }
func (l runList) containsAny(filter RunSet) bool { return l.members.Intersects(filter, l.start, l.end) }

// takeUntil returns the runs before the first that is in filter.
func (l runList) takeUntil(filter RunSet) runList { return runList{l.members, l.start, l.find(filter)} }

// skipUntil returns the runs from the first that is in filter.
func (l runList) skipUntil(filter RunSet) runList { return runList{l.members, l.find(filter), l.end} }

// take returns at most the first count runs.
func (l runList) take(count int) runList {
	for index := range l.list(l.members) {
		if count--; count < 0 {
			return runList{l.members, l.start, index}
		}
	}
	return l
}
