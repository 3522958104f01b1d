package trend

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestFindTestFile(t *testing.T) {
	for name, c := range map[string]struct {
		failure  ci.ObservedFailure
		expected string
	}{
		"pytest node id":    {ci.ObservedFailure{Test: ci.TestID{Name: "test_add"}, RunnerName: "e2e/v1.2/test_cart.py::test_add", Source: "lib/http.py"}, "e2e/v1.2/test_cart.py"},
		"pytest class":      {ci.ObservedFailure{Test: ci.TestID{Class: "e2e.test_cart.TestCart", Name: "test_add"}, Source: "lib/http.py"}, "e2e/test_cart.py"},
		"go test":           {ci.ObservedFailure{Test: ci.TestID{Class: "shop.example/pkg/cart", Name: "TestAdd"}, Source: "cart_test.go"}, "shop.example/pkg/cart/cart_test.go"},
		"Ginkgo stack":      {ci.ObservedFailure{Test: ci.TestID{Class: "E2E suite", Name: "[It] adds"}, Source: "/src/wait.go", Excerpt: "timed out\nIn [It] at: /src/cart_test.go:12"}, "/src/cart_test.go"},
		"Java nested class": {ci.ObservedFailure{Test: ci.TestID{Class: "com.acme.CartTest$Add", Name: "adds"}, Excerpt: "AssertionError\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat com.acme.CartTest$Add.adds(CartTest.java:12)"}, "com/acme/CartTest.java"},
		"Java without file": {ci.ObservedFailure{Test: ci.TestID{Class: "com.acme.CartTest", Name: "adds"}}, "com/acme/CartTest"},
		"script as class":   {ci.ObservedFailure{Test: ci.TestID{Class: "cart.test.ts", Name: "cart > adds"}, Source: "lib/http.ts"}, "cart.test.ts"},
		"job failure":       {ci.ObservedFailure{Source: "pkg/cart/cart.go"}, "pkg/cart/cart.go"},
	} {
		t.Run(name, func(t *testing.T) {
			if actual := findTestFile(&c.failure); actual != c.expected {
				t.Errorf("got %q, expected %q", actual, c.expected)
			}
		})
	}
}

func TestOwners(t *testing.T) {
	in := newInput(t, `[{id: pull, summary: s, verdict: flake, match: {text: toomanyrequests}, owner: "@acme/infra, @acme/registry"}]`,
		jobFixture{results: results{"test_cart": flakyResults, "test_pull": "....c.........c............", "test_till": "..........b................"}, modify: func(_ int, o *ci.Observation) {
			for i, f := range o.Failures {
				o.Failures[i].RunnerName = f.Test.Name + ".py::" + f.Test.Name
			}
		}})
	in.FindOwners = func(path string) []string {
		return map[string][]string{"test_cart.py": {"@acme/checkout"}, "test_pull.py": {"@acme/catalog"}}[path]
	}
	var groups []string
	for _, owner := range Build(in).Owners {
		groups = append(groups, fmt.Sprint(owner.Name, " ", owner.Causes[0].Tests[0]))
	}
	if diff := cmp.Diff([]string{"@acme/checkout test_cart", "@acme/infra test_pull", "@acme/registry test_pull", " test_till"}, groups); diff != "" {
		t.Error(diff)
	}

	in.OwnerFilter = "ACME/infra"
	r := Build(in)
	if len(r.Causes) != 1 || r.Causes[0].Rule != "pull" || r.Causes[0].Rank != 1 || len(r.Tests) != 1 || len(r.Quarantine.Tests) > 0 || strings.Join(r.FixFirst, "") != r.Causes[0].Fingerprint {
		t.Errorf("filtered report: causes %v, tests %v, quarantine %v, fix first %v", r.Causes, r.Tests, r.Quarantine.Tests, r.FixFirst)
	}
}
