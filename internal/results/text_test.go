package results

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestJoinFailuresMarksOmissions(t *testing.T) {
	repeat := func(word string) string { return strings.Repeat(word+" ", messageEndBytes/2) }
	two := JoinFailures(repeat("one"), repeat("two"))
	if parts := strings.Split(two, ci.FailureSeparator); len(parts) != 2 || !strings.HasPrefix(parts[1], "two") || len(two) > 2*messageEndBytes+100 {
		t.Errorf("two long failures give %d parts in %d bytes, expected 2 within the limit", len(parts), len(two))
	}
	if three := JoinFailures(two, repeat("six")); three != two+ci.FailureSeparator+omittedFailures || JoinFailures(three, "ten") != three {
		t.Errorf("a third failure gives a message that ends %q, expected %q", three[len(three)-60:], omittedFailures)
	}
}

func TestTextBufferKeepsLineNumbers(t *testing.T) {
	for _, count := range []int{1, 6_000, 50_000} {
		t.Run(strconv.Itoa(count), func(t *testing.T) {
			var buffer TextBuffer
			buffer.WriteLine("", 0)
			for number := 1; number <= count; number++ {
				buffer.WriteLine(fmt.Sprintf("line %d.", number), number)
			}
			passage := buffer.Passage("job.log")
			lines := strings.Split(passage.Text, "\n")
			for i, line := range lines {
				if number := passage.Lines[i]; line != fmt.Sprintf("line %d.", number) && (number != 0 || line != "[...]") {
					t.Fatalf("%q has the number %d", line, number)
				}
			}
			if last := fmt.Sprintf("line %d.", count); lines[0] != "line 1." || lines[len(lines)-1] != last {
				t.Errorf("the text runs from %q to %q, expected both ends", lines[0], lines[len(lines)-1])
			}
		})
	}
}

// recordingReader records the lines that it receives, and consumes those that contain its name.
type recordingReader struct {
	name     string
	received *[]string
}

func (r recordingReader) ReadLine(line Line) bool {
	*r.received = append(*r.received, r.name+":"+line.Text)
	return strings.Contains(line.Text, r.name)
}

func (recordingReader) Flush(time.Time) {}

func TestConsoleFeedsOnlyActiveReaders(t *testing.T) {
	var (
		received []string
		formats  []Format
	)
	for _, name := range []string{"a", "b", "c"} {
		formats = append(formats, Format{NewConsoleReader: func(*Report) ConsoleReader { return recordingReader{name, &received} }})
	}
	console := NewConsole(&Report{}, formats)
	console.Activate(0b011)
	for _, text := range []string{"b", "ab", "x"} {
		console.ReadLine(Line{Text: text})
	}
	console.Activate(0b100)
	console.Activate(0)
	console.Flush(time.Time{})
	console.ReadLine(Line{Text: "y"})
	if expected := []string{"a:b", "b:b", "b:ab", "b:x", "a:x", "c:y"}; !slices.Equal(received, expected) {
		t.Errorf("readers received %q, expected %q", received, expected)
	}
}

func TestConsoleStopsAReaderThatConsumesNothing(t *testing.T) {
	var (
		received []string
		formats  []Format
	)
	for _, name := range []string{"a", "b"} {
		formats = append(formats, Format{NewConsoleReader: func(*Report) ConsoleReader { return recordingReader{name, &received} }})
	}
	console := NewConsole(&Report{}, formats)
	for i, text := range []string{"b", "x", "y", "z"} {
		console.Activate(map[int]FormatSet{0: 0b11}[i])
		console.ReadLine(Line{Text: text})
	}
	if expected := []string{"a:b", "b:b", "b:x", "a:x", "a:y", "b:y", "b:z"}; !slices.Equal(received, expected) {
		t.Errorf("readers received %q, expected %q", received, expected)
	}
}

func TestIsCleanNameTestsEveryByte(t *testing.T) {
	for length := 1; length <= 25; length++ {
		for offset := range length {
			for character := range 256 {
				name := []byte(strings.Repeat("~ ", length)[:length])
				name[offset] = byte(character)
				if expected := character >= ' ' && character <= '~'; IsCleanName(name) != expected || IsCleanName(string(name)) != expected {
					t.Fatalf("IsCleanName(%q) = %t, expected %t", name, !expected, expected)
				}
			}
		}
	}
}

func TestCompactedSuitesShareNoMemory(t *testing.T) {
	var suites [3]Suite
	for i := range suites {
		suites[i].UsePooledMemory()
		suites[i].Record(ci.Test{Name: "shared", Duration: time.Duration(i)}, false)
		suites[i].Compact()
	}
	for i, suite := range suites {
		if expected := []ci.Test{{Name: "shared", Duration: time.Duration(i)}}; !slices.Equal(suite.Tests, expected) {
			t.Errorf("suite %d has %v, expected %v", i, suite.Tests, expected)
		}
	}
}
