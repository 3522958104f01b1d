package cart

import (
	"os"
	"testing"
)

func TestAdd(t *testing.T) { t.Log("pull: toomanyrequests, retrying") }

func TestTotal(t *testing.T) {
	t.Run("empty", func(t *testing.T) { t.Parallel() })
	t.Run("two items", func(t *testing.T) {
		t.Parallel()
		t.Error("total = 3, want 4")
	})
}

func TestDiscount(t *testing.T) {
	t.Run("expired", func(t *testing.T) { t.Error("an expired code was accepted") })
	t.Error("the ledger is unbalanced")
}

func TestCheckout(t *testing.T) {
	t.Log("opening the shop")
	t.Run("card", func(t *testing.T) { t.Error("the card was declined\nwith code 51") })
}

func TestGift(t *testing.T) { t.Skip("no gift service") }

// TestDrain fails the first time that it runs.
func TestDrain(t *testing.T) {
	if os.Mkdir(os.Getenv("ONCE"), 0o700) == nil {
		t.Fatal("2 items left, want 0")
	}
}
