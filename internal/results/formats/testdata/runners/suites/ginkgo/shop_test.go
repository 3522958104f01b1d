package shop

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
)

func TestShop(t *testing.T) { RunSpecs(t, "Shop Suite") }

var _ = BeforeSuite(func() {})

var _ = Describe("Cart", func() {
	It("adds an item", func() {})
	PIt("wraps a gift", func() {})
	Context("with two items", Label("money"), SemVerConstraint(">= 1.2.0"), func() {
		It("totals them", ComponentSemVerConstraint("tax", ">= 2.0.0", "< 3.0.0"), func() {
			By("asking for the total")
			fmt.Fprintln(GinkgoWriter, "pull: toomanyrequests, retrying")
			Fail("total = 3, want 4")
		})
	})
	Context("when signed out", func() {
		BeforeEach(func() { Fail("no guest account") })
		It("is empty", func() {})
	})
	attempts := 0
	It("drains", FlakeAttempts(2), func() {
		if attempts++; attempts == 1 {
			Fail("2 items left, want 0")
		}
	})
	It("indexes prices", func() {
		var prices map[string]int
		prices["tea"] = 3
	})
	It("waits for stock", func(ctx SpecContext) { <-ctx.Done() }, SpecTimeout(50*time.Millisecond))
})
