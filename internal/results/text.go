package results

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cilog"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/results/submatch"
)

const (
	// A message keeps this much of each end: a panic names its cause first, pytest last.
	messageEndBytes = 32 << 10
	// Output is only displayed, and a few screens of it are enough.
	maxOutputBytes = 8 << 10
	// FindSource searches this much of the end of a message.
	sourceSearchBytes = 4 << 10

	ellipsis = "\n[...]\n"
	// omittedFailures ends a message that has no room for another failure. No flake signature matches it.
	omittedFailures = "More failures, which are left out."
)

// XML cannot hold the escape character, so writers substitute one of these.
var substitutedEscape = pattern.Lazy(`(?:#x1B|&amp#27;|[\x{FFFD}\x{241B}])\[[0-9;]*[mK]`)

// CleanText returns a copy of text that is bounded in size, is valid UTF-8, and
// has no colours and no blank lines around it.
func CleanText(text string) string {
	text, _ = trimBlankLines(sanitize(truncateMiddle(text, messageEndBytes)))
	return strings.Clone(text)
}

// sanitize removes colours and invalid UTF-8, and keeps every line break.
func sanitize(text string) string {
	if text = cilog.Plain(text); !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if strings.Contains(text, "#x1B") || strings.Contains(text, "#27;") || strings.Contains(text, "\uFFFD[") || strings.Contains(text, "\u241B") {
		text = substitutedEscape().ReplaceAllString(text, "")
	}
	return text
}

func trimBlankLines(text string) (trimmed string, leadingLineCount int) {
	text = strings.TrimRight(text, " \t\r\n")
	blank := text[:len(text)-len(strings.TrimLeft(text, " \t\r\n"))]
	return text[strings.LastIndexByte(blank, '\n')+1:], strings.Count(blank, "\n")
}

// CleanName returns a copy of a test's name as valid UTF-8 without colours.
func CleanName[T string | []byte](name T) string {
	if !IsCleanName(name) {
		return strings.Clone(strings.ToValidUTF8(cilog.Plain(string(name)), "\uFFFD"))
	}
	var clone strings.Builder
	clone.Grow(len(name))
	clone.WriteString(string(name))
	return clone.String()
}

// IsCleanName reports whether name is printable ASCII, which CleanName only copies.
func IsCleanName[T string | []byte](name T) bool {
	const wordSize, eachByte = 8, 0x0101010101010101
	if len(name) < wordSize {
		for i := range len(name) {
			if name[i]-' ' > '~'-' ' {
				return false
			}
		}
		return true
	}
	// A byte below the space borrows, and one above the tilde has or gets its high bit.
	flagWord := func(text T) uint64 {
		word := binary.LittleEndian.Uint64([]byte(text[:wordSize]))
		return (word - ' '*eachByte) | word | (word + eachByte)
	}
	flags := flagWord(name[len(name)-wordSize:])
	for ; len(name) > wordSize; name = name[wordSize:] {
		flags |= flagWord(name)
	}
	return flags&(0x80*eachByte) == 0
}

// NameBuffer stores the names of a file's tests in shared blocks, which saves an allocation for each.
type NameBuffer struct{ block strings.Builder }

// Blocks double in size between these bounds, so that a file with few tests wastes little.
const minNameBlockSize, maxNameBlockSize = 256, 4 << 10

// Clean is CleanName.
func (b *NameBuffer) Clean(name []byte) string {
	if !IsCleanName(name) || !b.reserveSpace(len(name)) {
		return CleanName(name)
	}
	b.block.Write(name)
	return b.block.String()[b.block.Len()-len(name):]
}

// Clone is strings.Clone.
func (b *NameBuffer) Clone(name string) string {
	if !b.reserveSpace(len(name)) {
		return strings.Clone(name)
	}
	b.block.WriteString(name)
	return b.block.String()[b.block.Len()-len(name):]
}

// reserveSpace makes room in the block for a name of the given size, unless that is too large to share one.
func (b *NameBuffer) reserveSpace(size int) bool {
	if size > maxNameBlockSize/4 {
		return false
	}
	if capacity := b.block.Cap(); capacity-b.block.Len() < size {
		b.block.Reset()
		b.block.Grow(max(size, minNameBlockSize, min(2*capacity, maxNameBlockSize)))
	}
	return true
}

// Dedent removes the first line's indentation from every line that has it.
func Dedent(text string) string {
	rest := strings.TrimLeft(text, " \t")
	if indent := text[:len(text)-len(rest)]; indent != "" {
		return strings.ReplaceAll(rest, "\n"+indent, "\n")
	}
	return text
}

// JoinMessages concatenates two parts of one message, unless one contains the other.
func JoinMessages(first, second string) string {
	switch {
	case strings.Contains(first, second):
		return first
	case strings.Contains(second, first):
		return second
	}
	return CleanText(first + "\n" + second)
}

// JoinFailures concatenates the messages of separate failures of one test, with
// ci.FailureSeparator between them so that each is classified on its own.
func JoinFailures(first, second string) string {
	switch {
	case IsGenericMessage(first) && len(second) > len(first):
		return second
	case IsGenericMessage(second), strings.HasSuffix(first, omittedFailures), strings.Contains(first, second):
		return first
	case len(first)+len(second) <= 2*messageEndBytes:
		return first + ci.FailureSeparator + second
	case strings.Contains(first, ci.FailureSeparator) || strings.Contains(second, ci.FailureSeparator):
		return first + ci.FailureSeparator + omittedFailures
	}
	return truncateMiddle(first, messageEndBytes/2) + ci.FailureSeparator + truncateMiddle(second, messageEndBytes/2)
}

// AppendFailure adds another failure's message to detail as JoinFailures does, and keeps it citable.
func AppendFailure(detail, other *ci.FailureDetail) {
	if joined := JoinFailures(detail.Message, other.Message); joined != detail.Message {
		detail.Message, detail.Passages = joined, slices.Concat(detail.Passages, other.Passages)
	}
}

// AttachOutput gives a failure its test's output, which becomes the message if that is generic.
func AttachOutput(detail *ci.FailureDetail, output ci.Passage) {
	switch {
	case output.Text == "":
	case IsGenericMessage(detail.Message):
		detail.Message = JoinMessages(output.Text, detail.Message)
		if len(output.Lines) > 0 {
			detail.Passages = append(slices.Clip(detail.Passages), output)
		}
	default:
		detail.Output = OutputTail(output.Text)
	}
}

// truncateMiddle returns at most the first and last size bytes of a text that is longer than both.
func truncateMiddle(text string, size int) string {
	if len(text) <= 2*size+len(ellipsis) {
		return text
	}
	headEnd, tailStart := findCuts(text, size)
	return strings.ToValidUTF8(text[:headEnd]+ellipsis+text[tailStart:], "\uFFFD")
}

// findCuts returns the bounds of the middle that truncation removes. They are at line breaks
// where possible, because a credential that is cut from its key would not be redacted.
func findCuts[T string | []byte](text T, size int) (headEnd, tailStart int) {
	headEnd, tailStart = size, len(text)-size
	for i := range size / 2 {
		if text[headEnd-i] == '\n' {
			headEnd -= i
			break
		}
	}
	for i := range size / 2 {
		if text[tailStart+i-1] == '\n' {
			tailStart += i
			break
		}
	}
	return headEnd, tailStart
}

// OutputTail returns the last lines of a test's output, cleaned, for FailureDetail.Output.
func OutputTail[T string | []byte](output T) string {
	text := string(output[max(0, len(output)-maxOutputBytes):])
	if _, wholeLines, ok := strings.Cut(text, "\n"); ok && len(text) < len(output) {
		text = wholeLines
	}
	return CleanText(text)
}

var genericMessage = pattern.Lazy(`(?i)^(?:(?:test )?(?:failed|failure|error)|exited with error code \d+|exit (?:status|code) \d+|no test result found|contains \d+ failed subtests?)?\.?$`)

// IsGenericMessage reports whether a message states no more than that there was a failure.
func IsGenericMessage(message string) bool {
	const maxLength = 40
	return message == "" || len(message) < maxLength && genericMessage().MatchString(strings.TrimSpace(message))
}

var sourceLine = submatch.New(`^\s*(?:In \[[^\]]+\] at: (\S+\.go):(\d+)|(\S+\.(?:go|py)):(\d+):)`)

// FindSource returns the last source line that a Go, Ginkgo or pytest message names.
func FindSource(message string) ci.Location {
	message = message[max(0, len(message)-sourceSearchBytes):]
	if !strings.Contains(message, ".go:") && !strings.Contains(message, ".py:") {
		return ci.Location{}
	}
	for _, line := range slices.Backward(strings.Split(message, "\n")) {
		if !strings.Contains(line, ".go:") && !strings.Contains(line, ".py:") {
			continue
		}
		if match := sourceLine.Find(line); match != nil {
			return ci.Location{File: match[1] + match[3], Line: ParseInt(match[2] + match[4])}
		}
	}
	return ci.Location{}
}

// ParseInt returns 0 for text that is not a 32-bit decimal integer.
func ParseInt(text string) int {
	if text == "" {
		return 0 // an optional group, for which strconv would allocate an error
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0
	}
	return int(n)
}
