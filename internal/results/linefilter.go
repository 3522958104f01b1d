package results

// LineFilter spares a reader the lines that it would ignore in its current state.
type LineFilter struct {
	// Kinds is nil while the reader needs every line. Otherwise it needs those that can be of some kind.
	Kinds *LineKinds
}

// LineKinds gives, as a set of bits, the kinds that a line can be of, by its first byte
// after the indentation and by its last byte. A blank line is of no kind.
type LineKinds struct{ ByFirstByte, ByLastByte [256]uint32 }

// lineEnds are the indexes of a line in LineKinds.
type lineEnds struct {
	first, last byte
	// mask is 0 for a blank line, and otherwise has every bit.
	mask uint32
}

func findLineEnds(text string) lineEnds {
	for i := range len(text) {
		if text[i] != ' ' && text[i] != '\t' {
			return lineEnds{text[i], text[len(text)-1], ^uint32(0)}
		}
	}
	return lineEnds{}
}

// LookUp returns the kinds that a line can be of.
func (k *LineKinds) LookUp(text string) uint32 { return k.lookUpEnds(findLineEnds(text)) }

func (k *LineKinds) lookUpEnds(ends lineEnds) uint32 {
	return k.ByFirstByte[ends.first] & k.ByLastByte[ends.last] & ends.mask
}

// AddPrefix enters the lines that start with prefix, after any indentation, under the given kinds.
func (k *LineKinds) AddPrefix(kinds uint32, prefix string) {
	k.ByFirstByte[prefix[0]] |= kinds
	for i := range k.ByLastByte {
		k.ByLastByte[i] |= kinds
	}
}

func (f *LineFilter) accepts(ends lineEnds) bool {
	return f.Kinds == nil || f.Kinds.lookUpEnds(ends) != 0
}

// FilteredReader is a ConsoleReader that does not need every line.
type FilteredReader interface {
	ConsoleReader
	// Filter returns the reader's filter, which it keeps up to date.
	Filter() *LineFilter
}
