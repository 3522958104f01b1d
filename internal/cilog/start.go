package cilog

import "bytes"

// LineStart returns the offset of the line that holds offset at.
func LineStart(lines []byte, at int) int {
	// Only the forward search is vectorised, so it reads one window at a time.
	const windowSize = 192
	for end := at; end > 0; end -= windowSize {
		windowStart := max(0, end-windowSize)
		start := windowStart
		for index := bytes.IndexByte(lines[start:end], '\n'); index >= 0; index = bytes.IndexByte(lines[start:end], '\n') {
			start += index + 1
		}
		if start > windowStart {
			return start
		}
	}
	return 0
}
