package results

import "time"

// FormatSet is a set of indexes in a list of at most 64 formats.
type FormatSet uint64

// AllFormats holds every index.
const AllFormats = ^FormatSet(0)

// Console passes the lines of one log to the readers of the active formats.
type Console struct {
	report  *Report
	formats []Format
	// readers has an entry for each format, which is nil until the format is activated.
	readers []ConsoleReader
	// active holds the readers that receive lines, in order.
	active []activeReader
	// activeSet has their indexes, and recent those of the last two calls of Activate.
	activeSet FormatSet
	recent    [2]FormatSet
	// engaged holds the readers that have consumed a line since they were flushed.
	engaged FormatSet
	// preferred is the reader that consumed the last line. Its format is 0 if none did.
	preferred activeReader
}

// activeReader is a reader with its filter and the bit of its format.
type activeReader struct {
	reader ConsoleReader
	filter *LineFilter
	format FormatSet
}

// NewConsole returns a console that adds to report. No format is active yet.
func NewConsole(report *Report, formats []Format) *Console {
	return &Console{report: report, formats: formats, readers: make([]ConsoleReader, len(formats))}
}

// Activate starts the readers of the formats whose markers are in the next block of lines. They stay active for
// at least two more calls, and once they have consumed a line, until a Flush.
func (c *Console) Activate(set FormatSet) {
	// Any long log has a stray marker, which must not cost the reading of all its other lines.
	stray := c.activeSet &^ (c.engaged | c.recent[0] | c.recent[1] | set)
	for _, active := range c.active {
		if stray&active.format != 0 {
			active.reader.Flush(time.Time{})
		}
	}
	c.recent = [2]FormatSet{c.recent[1], set}
	c.setActive(c.activeSet&^stray | set)
}

// noFilter accepts every line.
var noFilter LineFilter

func (c *Console) setActive(set FormatSet) {
	if set == c.activeSet {
		return
	}
	c.active, c.activeSet = c.active[:0], set
	for i, format := range c.formats {
		if set&(1<<i) == 0 || format.NewConsoleReader == nil {
			continue
		}
		if c.readers[i] == nil {
			c.readers[i] = format.NewConsoleReader(c.report)
		}
		filter := &noFilter
		if filtered, ok := c.readers[i].(FilteredReader); ok {
			filter = filtered.Filter()
		}
		c.active = append(c.active, activeReader{c.readers[i], filter, 1 << i})
	}
}

// IsActive reports whether any reader needs lines.
func (c *Console) IsActive() bool { return len(c.active) > 0 }

// ReadLine offers a line to the active readers until one consumes it.
func (c *Console) ReadLine(line Line) {
	ends, first := findLineEnds(line.Text), c.preferred.format
	if first != 0 {
		if c.preferred.filter.accepts(ends) && c.offerLine(c.preferred.reader, &line) {
			return
		}
		c.preferred.format = 0
	}
	for i := range c.active {
		if active := &c.active[i]; active.filter.accepts(ends) && active.format != first && c.offerLine(active.reader, &line) {
			c.preferred, c.engaged = *active, c.engaged|active.format
			return
		}
	}
}

func (c *Console) offerLine(reader ConsoleReader, line *Line) (consumed bool) {
	report := c.report
	verdictCount := len(report.Suites) + len(report.JobFailures)
	consumed = reader.ReadLine(*line)
	if len(report.Suites)+len(report.JobFailures) > verdictCount {
		report.LastVerdictLine = line.Number
	}
	return consumed
}

// Flush ends the runs in progress, because a CI step or the log has ended.
func (c *Console) Flush(end time.Time) {
	for _, active := range c.active {
		active.reader.Flush(end)
	}
	c.preferred, c.engaged = activeReader{}, 0
	c.setActive(c.recent[0] | c.recent[1])
}
