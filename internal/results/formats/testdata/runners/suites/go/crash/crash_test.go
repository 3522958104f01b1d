package crash

import "testing"

func TestIndex(t *testing.T) {
	var prices map[string]int
	prices["tea"] = 3
}
