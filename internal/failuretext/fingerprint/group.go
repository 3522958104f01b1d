package fingerprint

import (
	"cmp"
	"slices"
)

// maxCandidates bounds the clusters that one word offers to a fingerprint, which
// keeps grouping linear when thousands of failures share a small vocabulary.
const maxCandidates = 64

// Group returns a cluster number for each fingerprint, counting from 0 in order of
// first appearance. Which fingerprints share a cluster does not depend on their
// order. Every member is near its cluster's most frequent fingerprint, so a chain of
// near matches does not join unlike failures. Each empty fingerprint stands alone.
func Group(fingerprints []*Fingerprint) []int {
	classes := map[uint64]*equalityClass{}
	classOf := make([]*equalityClass, len(fingerprints))
	var byFrequency []*equalityClass
	for i, p := range fingerprints {
		if p.IsEmpty() {
			classOf[i] = &equalityClass{}
			classOf[i].leader = classOf[i]
			continue
		}
		digest := p.digest()
		if classes[digest] == nil {
			classes[digest] = &equalityClass{Fingerprint: p, digest: digest}
			byFrequency = append(byFrequency, classes[digest])
		}
		classOf[i] = classes[digest]
		classOf[i].count++
	}
	slices.SortFunc(byFrequency, func(a, b *equalityClass) int {
		return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.digest, b.digest))
	})
	chooseLeaders(byFrequency)

	numbers := map[*equalityClass]int{}
	clusters := make([]int, len(fingerprints))
	for i, k := range classOf {
		if _, seen := numbers[k.leader]; !seen {
			numbers[k.leader] = len(numbers)
		}
		clusters[i] = numbers[k.leader]
	}
	return clusters
}

// equalityClass is the fingerprints that are equal.
type equalityClass struct {
	*Fingerprint
	digest uint64
	count  int
	leader *equalityClass
}

// chooseLeaders gives each equalityClass an earlier leader that is near it, or itself.
// Near fingerprints must share one of their rarest words, so only those are looked up.
func chooseLeaders(classes []*equalityClass) {
	frequency := map[uint64]int{}
	for _, k := range classes {
		for _, word := range k.words.hashes {
			frequency[word]++
		}
	}
	type indexKey struct{ keys, word uint64 }
	// A candidate repeats its leader's words, so that most are rejected without reading the leader.
	type candidate struct {
		words  wordSet
		leader *equalityClass
	}
	type rankedWord struct {
		hash      uint64
		frequency int
	}
	leaders := map[indexKey][]candidate{}
	var rare []rankedWord
	for _, k := range classes {
		rare = rare[:0]
		for _, word := range k.words.hashes {
			rare = append(rare, rankedWord{word, frequency[word]})
		}
		slices.SortStableFunc(rare, func(a, b rankedWord) int { return cmp.Compare(a.frequency, b.frequency) })
		rare = rare[:len(rare)*(100-nearPercent)/100+1]
		isNear := func(c candidate) bool {
			return k.words.computeOverlap(&c.words, nearPercent) >= nearPercent && k.IsNear(c.leader.Fingerprint)
		}
		k.leader = k
		for _, word := range rare {
			candidates := leaders[indexKey{k.keys, word.hash}]
			if i := slices.IndexFunc(candidates, isNear); i >= 0 {
				k.leader = candidates[i].leader
				break
			}
		}
		if k.leader != k {
			continue
		}
		for _, word := range rare {
			if at := (indexKey{k.keys, word.hash}); len(leaders[at]) < maxCandidates {
				leaders[at] = append(leaders[at], candidate{k.words, k})
			}
		}
	}
}
