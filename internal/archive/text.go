package archive

import (
	"bufio"
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the entry as UTF-8, by its byte order mark if it has one.
func (e Entry) Decode() Entry {
	// No mark starts with an ASCII byte, and passing through the decoder costs a copy.
	if len(e.Head) == 0 || e.Head[0] < utf8.RuneSelf {
		return e
	}
	stream := bufio.NewReaderSize(transform.NewReader(e.Reader, unicode.BOMOverride(transform.Nop)), HeadSize)
	e.Head, _ = stream.Peek(HeadSize) // the next read repeats any error
	e.Reader = stream
	return e
}

// IsBinary reports whether a decoded entry is not text. A log may hold a stray
// control character or a run of NULs; one byte in ten of binary data is one.
func (e Entry) IsBinary() bool {
	const sampleSize, maxControlInterval = 2048, 16
	head := bytes.TrimLeft(e.Head, "\x00")
	head = head[:min(len(head), sampleSize)]
	controlCount := 0
	for _, c := range head {
		if c < '\a' || c > '\r' && c < ' ' && c != 0x1b {
			controlCount++
		}
	}
	return controlCount > maxControlInterval && controlCount*maxControlInterval > len(head) || len(head) == 0 && len(e.Head) > 0
}

// GetUnsupportedFormat returns the name of the entry's archive or compression
// format if Walker cannot unpack it, and otherwise "".
func (e Entry) GetUnsupportedFormat() string {
	for _, format := range [...]struct{ name, magic string }{
		{"7z", "7z\xbc\xaf\x27\x1c"}, {"RAR", "Rar!\x1a\x07"}, {"LZ4", "\x04\x22\x4d\x18"}, {"lzip", "LZIP\x01"},
		{"lzop", "\x89LZO"}, {"compress", "\x1f\x9d"}, {"Snappy", "\xff\x06\x00\x00sNaPpY"},
	} {
		if bytes.HasPrefix(e.Head, []byte(format.magic)) {
			return format.name
		}
	}
	// These have no magic number. Web bundles use Brotli too, so the inner extension must be one of results or logs.
	extension := path.Ext(e.Name)
	if (extension == ".br" || extension == ".lzma") && slices.Contains([]string{".tar", ".xml", ".json", ".log", ".txt"}, path.Ext(strings.TrimSuffix(e.Name, extension))) {
		return map[string]string{".br": "Brotli", ".lzma": "LZMA"}[extension]
	}
	return ""
}
