package trend

import (
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

func TestBuildQuarantine(t *testing.T) {
	flaky := jobFixture{results: results{"TestT": flakyResults}}
	single := func(name, letters string) []jobFixture { return []jobFixture{{results: results{name: letters}}} }
	for name, c := range map[string]struct {
		jobs     []jobFixture
		expected string
	}{
		"frequent flake":              {[]jobFixture{flaky}, "-skip ^TestT$"},
		"seen twice":                  {single("TestT", ".a...a..."), ""},
		"passes on retries":           {single("TestT", strings.ToUpper(flakyResults)), ""},
		"fixed":                       {single("TestT", flakyResults+repeatPass(80)), ""},
		"now failing with other text": {single("TestT", flakyResults+"bbb"), ""},
		"possibly starting to break":  {single("TestT", flakyResults+"b"), ""},
		"had a break":                 {single("TestT", "bbbbbbb"+flakyResults), ""},
		"failing in another job":      {[]jobFixture{flaky, {nameSuffix: "-other", results: results{"TestT": "....bbb"}}}, ""},
		"failing on one PR":           {[]jobFixture{flaky, {results: results{"TestT": "bbbb"}, modify: setSamePR}}, ""},
		"broken subtest":              {[]jobFixture{{results: results{"TestT": flakyResults, "TestT/sub": repeatPass(24) + "bbb"}}}, ""},
		"prefix of another node id":   {[]jobFixture{{results: results{"test_t": flakyResults, "test_t_tls": repeatPass(27)}}}, ""},
		"suffix of another spec":      {[]jobFixture{{results: results{"[It] pays": flakyResults, "[It] never pays [slow]": repeatPass(27)}}}, ""},
		"line feed in the name":       {single("test_t[x\n--collect-only\ny]", flakyResults), ""},
		"carriage return in the name": {single("[It] pays\r--dry-run", flakyResults), ""},
		"line separator in the name":  {single("TestT/a\u2028b", flakyResults), ""},
		"redacted value in the name":  {single("test_t[[REDACTED]]", flakyResults), ""},
		"seen only on untrusted forks": {[]jobFixture{{results: results{"TestT": strings.Repeat("a.", 10)}, modify: func(i int, o *ci.Observation) {
			o.Job.PR, o.Job.Fork, o.Job.Commit, o.Job.Base = i/2+1, true, strings.Repeat("c", i/2+1), "base"
		}}}, ""},
		"several runner names cleaned to one": {[]jobFixture{{results: results{"test_t[x]": flakyResults}, modify: func(i int, o *ci.Observation) {
			for j := range o.Failures {
				o.Failures[j].RunnerName = "test_shop.py::test_t[" + []string{"cpu", "gpu"}[i%2] + "-x]"
			}
		}}}, "--deselect=test_shop.py::test_t[cpu-x] --deselect=test_shop.py::test_t[gpu-x]"},
	} {
		t.Run(name, func(t *testing.T) {
			q := buildReport(t, c.jobs...).Quarantine
			if actual := strings.Join(slices.Concat(q.GoTest, q.Ginkgo, q.Pytest, q.Playwright), " "); actual != c.expected {
				t.Errorf("got %q, expected %q", actual, c.expected)
			}
		})
	}
}

func TestNewSelector(t *testing.T) {
	for _, c := range []struct{ class, name, runnerName, source, expected string }{
		{"shop", "TestCart/a+b_(x|y)/[0]", "", "", `go test ^TestCart$/^a\+b_\(x\|y\)$/^\[0\]$`},
		{"Shop", "[It] Cart adds 1+1 [slow, api]", "", "", `Ginkgo  Cart adds 1\+1( \[slow, api\])?$`},
		{"Shop", "Cart adds", "", "cart_test.go", `Ginkgo  Cart adds$`},
		{"tests.test_cart.TestCart", "test_add[a.b-c]", "", "", "pytest tests/test_cart.py::TestCart::test_add[a.b-c]"},
		{"tests.Cart_test", "check_add", "", "tests/Cart_test.py", "pytest tests/Cart_test.py::check_add"},
		{"tests.shop.test_cart", "test_add", "", "tests/shop.py", "pytest tests/shop/test_cart.py::test_add"},
		{"test_cart", "test_add[x]", "test_add[cluster_cpu-x]", "", "pytest test_cart.py::test_add[cluster_cpu-x]"},
		{"v1.2.test_cart", "test_pay[a@b]", "v1.2/test_cart.py::test_pay[a@b]@group", "", "pytest v1.2/test_cart.py::test_pay[a@b]"},
		{"ui/cart.spec.ts", "Cart › adds 1+1", "", "", `Playwright  ui[\\/]cart\.spec\.ts Cart( @\S+)* adds 1\+1( @\S+)*$`},
		{"cart.spec.ts", "Cart > is a Vitest test", "", "", ""},
		{"org.acme.CartTest", "testAdd", "", "", ""},
		{"Shop", "[BeforeSuite]", "", "suite_test.go", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual := ""
			if s, ok := newSelector(&ci.ObservedFailure{Test: ci.TestID{Class: c.class, Name: c.name}, RunnerName: c.runnerName, Source: c.source}); ok {
				actual = string(s.runner) + " " + s.pattern
			}
			if actual != c.expected {
				t.Errorf("got %q, expected %q", actual, c.expected)
			}
		})
	}
}
