package trend

import (
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// splitPeriod divides a period into few enough slots to chart. They end with
// the period, so that the last is as long as the others.
func splitPeriod(period ci.Window) (starts []time.Time, step time.Duration) {
	const day, maxSlots = 24 * time.Hour, 48
	length := period.End.Sub(period.Start)
	step = (length/maxSlots/(7*day) + 1) * 7 * day
	for _, shorter := range []time.Duration{day, 6 * time.Hour, time.Hour} {
		if length <= maxSlots*shorter {
			step = shorter
		}
	}
	starts = make([]time.Time, max(1, (length+step-1)/step))
	for i := range starts {
		starts[i] = period.End.Add(-time.Duration(len(starts)-i) * step).UTC()
	}
	return starts, step
}

func (a *aggregator) getSlot(r *run) int {
	return min(int(r.Job.Started.Sub(a.slots[0])/a.slotDuration), len(a.slots)-1)
}

// getSlotStart returns the order of the first run of the period in a slot or after it.
func (a *aggregator) getSlotStart(slot int) int {
	if slot >= len(a.slots) {
		return len(a.runs)
	}
	return max(a.periodStart, a.findRunAt(a.slots[slot]))
}
