package fingerprint

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func TestGroup(t *testing.T) {
	var fingerprints []*Fingerprint
	for _, text := range []string{
		"volume for the orders database could not be attached", "KeyError: 'sku'", "exit status 1",
		"volume for the billing database could not be attached", "exit status 1", "KeyError: 'sku'",
	} {
		fingerprints = append(fingerprints, new(Compute(text)))
	}
	if got, expected := Group(fingerprints), []int{0, 1, 2, 0, 3, 1}; !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

var vocabulary = strings.Fields("basket till ledger order refund coupon stock price courier parcel invoice customer")

func TestGroupIgnoresOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		fingerprints := rapid.SliceOf(rapid.Map(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 3, 8), func(words []string) *Fingerprint {
			return new(Compute(strings.Join(words, " ")))
		})).Draw(t, "fingerprints")
		forwards := Group(fingerprints)
		slices.Reverse(fingerprints)
		backwards := Group(fingerprints)
		slices.Reverse(backwards)
		for i := range fingerprints {
			for j := range i {
				if (forwards[i] == forwards[j]) != (backwards[i] == backwards[j]) {
					t.Fatalf("fingerprints %d and %d: %v, and reversed %v", i, j, forwards, backwards)
				}
			}
		}
	})
}

func BenchmarkGroup(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	fingerprints := make([]*Fingerprint, 20000)
	for i := range fingerprints {
		var text strings.Builder
		for range 10 {
			text.WriteString(vocabulary[random.IntN(len(vocabulary))] + vocabulary[random.IntN(len(vocabulary))] + " ")
		}
		fingerprints[i] = new(Compute(text.String()))
	}
	for b.Loop() {
		Group(fingerprints)
	}
}

func TestSketchRejectsOnlyDifferentFingerprints(t *testing.T) {
	if first, second := new(Compute("the basket was empty")), new(Compute("refund paid twice")); first.Sketch().MayMatch(second.Sketch()) {
		t.Error("sketches with no word in common may match, expected a rejection")
	}
	seeded.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(vocabulary), 1, 8)
		a, b := new(Compute(strings.Join(words.Draw(t, "a"), " "))), new(Compute(strings.Join(words.Draw(t, "b"), " ")))
		if !a.Sketch().MayMatch(b.Sketch()) && (a.Compare(b) != Different || a.IsNear(b)) {
			t.Fatal("the sketches reject fingerprints that match")
		}
	})
}
