package fingerprint

// Sketch is a few bytes of a fingerprint that rule out most others. A list of
// sketches is searched without the cache misses of reading each fingerprint.
type Sketch struct {
	signature       uint64
	keys, wordCount uint32
}

// Sketch returns f's sketch.
func (f *Fingerprint) Sketch() Sketch {
	return Sketch{f.specificWords.signature, uint32(f.keys), uint32(len(f.specificWords.hashes))} //nolint:gosec // Half of a hash is a hash.
}

// MayMatch is false only if the two fingerprints compare as Different, and so are not near either.
func (s Sketch) MayMatch(other Sketch) bool {
	return s.keys == other.keys && mayOverlap(s.signature^other.signature, int(s.wordCount+other.wordCount), loosePercent)
}
