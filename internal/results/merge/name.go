package merge

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flakesift/flakesift/internal/results/ginkgo"
)

// normalizeName replaces the separators in which a runner's formats differ with single spaces.
func normalizeName(name string) string {
	var buffer [128]byte
	if normalized := appendNormalizedName(buffer[:0], name); string(normalized) != name {
		return string(normalized)
	}
	return name
}

// appendNormalizedName appends normalizeName(name) to an empty buffer.
func appendNormalizedName(buffer []byte, name string) []byte {
	name = strings.TrimPrefix(name, ginkgo.SpecPrefix)
	for {
		length := measureWord(name)
		if buffer = append(buffer, name[:length]...); length == len(name) {
			break
		}
		character, size := utf8.DecodeRuneInString(name[length:])
		if !isSeparator(character) {
			buffer = append(buffer, name[length:length+size]...)
		} else if len(buffer) > 0 && buffer[len(buffer)-1] != ' ' {
			buffer = append(buffer, ' ')
		}
		name = name[length+size:]
	}
	if last := len(buffer) - 1; last >= 0 && buffer[last] == ' ' {
		return buffer[:last]
	}
	return buffer
}

func isSeparator(r rune) bool {
	return r == ' ' || r == '.' || r == '>' || r == '›' || unicode.IsSpace(r)
}

// measureWord returns the number of bytes before the first that is a control character, a separator or not ASCII.
func measureWord(text string) int {
	const groupSize, eachByte = 8, 0x0101010101010101
	length := 0
	for ; length+groupSize <= len(text); length += groupSize {
		// '.' and '>' differ in one bit. The lowest byte that borrows, or has its high bit, ends the word.
		group := binary.LittleEndian.Uint64([]byte(text[length : length+groupSize]))
		punctuation := (group | ('.'^'>')*eachByte) ^ '>'*eachByte
		if flags := (group | (group - '!'*eachByte) | (punctuation - eachByte)) & (0x80 * eachByte); flags != 0 {
			return length + bits.TrailingZeros64(flags)/8
		}
	}
	for length < len(text) && text[length] > ' ' && text[length] < utf8.RuneSelf && text[length] != '.' && text[length] != '>' {
		length++
	}
	return length
}
