package merge

import (
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/results/ginkgo"
)

func FuzzNormalizeName(f *testing.F) {
	for _, name := range []string{"", "shop::cart::adds_an_item", " shop.Cart  > adds › an\u00a0item\t", "[It] abcdefg>hijklmno.p\x01q\x7f\xff-/=?", "..."} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		expected := strings.Join(strings.FieldsFunc(strings.TrimPrefix(name, ginkgo.SpecPrefix), isSeparator), " ")
		if actual := normalizeName(name); actual != expected {
			t.Errorf("normalizeName(%q) = %q, expected %q", name, actual, expected)
		}
	})
}
