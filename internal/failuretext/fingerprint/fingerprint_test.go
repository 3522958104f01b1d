package fingerprint

import (
	"fmt"
	"strings"
	"testing"
)

func TestComputeIgnoresVariableParts(t *testing.T) {
	for name, pair := range map[string][2]string{
		"times":     {"2031-03-04T10:11:12Z Mar 4 10:11:12.100: sync of the ledger failed", "2031-11-20T01:02:03Z Nov 20 01:02:03.999: sync of the ledger failed"},
		"ids":       {"no order 3f2a9c1e-aaaa-4bcd-8e1f-00c0ffee1234 in shard 0xc000a1", "no order 11112222-3333-4444-abcd-555566667777 in shard 0xc9f0b2"},
		"addresses": {"dial tcp 10.0.3.7:41234: no route to host", "dial tcp 172.16.200.1:8443: no route to host"},
		"suffixes":  {"pod shop-x7k2p/web-5d84c7f9b6-w4ktn was evicted", "pod shop-bcdfg/web-74798678d-qwrtz was evicted"},
		"durations": {"rollout stalled after 300 seconds (1m2.5s idle)", "rollout stalled after 404 seconds (900ms idle)"},
		"set order": {"assert 500 in {200, 204}: missing {'Ready', 'RouteAdmitted'}", "assert 500 in {204, 200}: missing {'RouteAdmitted', 'Ready'}"},
		"test name": {"--- FAIL: TestPay (1.20s)\n    pay_test.go:40: TestPay: ledger is locked", "--- FAIL: TestRefund (0.01s)\n    refund_test.go:404: TestRefund: ledger is locked"},
		"wrapping":  {"2031-03-04T10:11:12.0000000Z \x1b[31mKeyError: 'sku'\x1b[0m\r\n", "KeyError: 'sku'"},
		"frames": {
			"java.io.IOException: disk is read-only\n\tat shop.Pay.run(Pay.java:10)",
			"java.io.IOException: disk is read-only\n\tat shop.Refund.go(Refund.java:99)\n\tat java.lang.Thread.run(Thread.java:1)",
		},
		"pytest source": {"def test_a():\n>   pay()\nE   ValueError: card declined\n\na_test.py:3: ValueError", "def test_b():\n>   refund(1)\nE   ValueError: card declined"},
	} {
		t.Run(name, func(t *testing.T) {
			if a, b := Compute(pair[0]), Compute(pair[1]); a.ID() != b.ID() || !a.IsNear(&b) {
				t.Errorf("%s: IDs %s and %s, near %t", name, a.ID(), b.ID(), a.IsNear(&b))
			}
		})
	}
}

func TestComputeKeepsIdentifyingParts(t *testing.T) {
	const long = "the checkout service answered the second request of the signed-in customer with "
	for name, pair := range map[string][2]string{
		"status":           {long + "status 503", long + "status 500"},
		"bare status":      {long + "502", long + "404"},
		"sides":            {long + "assert 200 == 401", long + "assert 401 == 200"},
		"exit code":        {long + "exit code 137", long + "exit code 1"},
		"exception":        {"KeyError: " + long, "TypeError: " + long},
		"java exception":   {"java.io.IOException: " + long, "java.io.EOFException: " + long},
		"condition":        {long + "{'Ready'}", long + "{'RouterReady'}"},
		"reason":           {long + "ImagePullBackOff", long + "CrashLoopBackOff"},
		"its status":       {long + "Bound=False", long + "Scheduled=False"},
		"a reason's label": {"ErrImagePull: " + long, "CrashLoopBackOff: " + long},
		"root cause": {
			"shop.PayException: " + long + "\n\tat a.B.c(B.java:1)\nCaused by: java.net.SocketException: reset",
			"shop.PayException: " + long + "\n\tat a.B.c(B.java:1)\nCaused by: java.lang.NullPointerException",
		},
		"in a matcher's words": {
			"[FAILED] Unexpected error:\n<*errors.errorString | 0xc1>: {\ns: \"pod evicted\",\n}\noccurred",
			"[FAILED] Unexpected error:\n<*errors.errorString | 0xc1>: {\ns: \"quota reached\",\n}\noccurred",
		},
		"after a shared log": {
			strings.Repeat("starting the stack and seeding its database\n", 200) + "error: lockfile is out of date\nexit status 1",
			strings.Repeat("starting the stack and seeding its database\n", 200) + "error: mirror closed the stream early\nexit status 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if a, b := Compute(pair[0]), Compute(pair[1]); a.ID() == b.ID() || a.IsNear(&b) || a.Resembles(b) {
				t.Errorf("%s: taken for one failure", name)
			}
		})
	}
}

func TestCompareSimilarity(t *testing.T) {
	a := Compute("volume for the orders database could not be attached to its node")
	near := Compute("volume for the billing database could not be attached to its node")
	loose := Compute("volume for the billing cache could not be mounted on its node")
	if !a.IsNear(&near) || a.ID() == near.ID() {
		t.Error("one word makes another failure")
	}
	if a.Repeats(loose) || !a.Resembles(loose) {
		t.Errorf("a loose match: repeats %t, resembles %t", a.Repeats(loose), a.Resembles(loose))
	}
}

func TestRepeatsIgnoresSharedOutput(t *testing.T) {
	const retry = "pay_test.go:9: could not open the ledger of the first till in the northern shop, trying again\n"
	const dump = "\nE    +  where client = Session(base, region, tenant, adapter, pool, cookies, headers, proxies, hooks)"
	for _, pair := range [][2]string{
		{retry + "pay_test.go:20: replica lagged", retry + "pay_test.go:31: refund paid twice"},
		{"E   replica lagged" + dump, "E   refund paid twice" + dump},
	} {
		if a, b := Compute(pair[0]), Compute(pair[1]); a.Repeats(b) || !a.Repeats(a) {
			t.Errorf("%q is taken for %q", pair[1], pair[0])
		}
	}
}

func TestIsEmptyAfterSurvivedError(t *testing.T) {
	for _, lines := range []int{7, 500} {
		if !Compute("failed to restore the cache\n" + strings.Repeat("compiling a package\n", lines) + "exit status 1").IsEmpty() {
			t.Errorf("%d lines later, the cache is the cause", lines)
		}
	}
}

func TestIsGeneric(t *testing.T) {
	if Compute("timed out waiting for the ledger to replicate").IsGeneric() || !Compute("TimeoutError: timed out waiting for the condition").IsGeneric() {
		t.Error("expected only the timeout that names nothing to be generic")
	}
}

func TestRepeats(t *testing.T) {
	const timeout = "java.util.concurrent.TimeoutException: timed out\n"
	trace := func(depth int, callee string, line int) string {
		return timeout + strings.Repeat("\tat io.netty.util.concurrent.DefaultPromise.awaitUninterruptibly(DefaultPromise.java:254)\n", depth) +
			fmt.Sprintf("\tat shop.Cluster.%s(Cluster.java:9)\n\tat shop.CartTest.pays(CartTest.java:%d)", callee, line)
	}
	const helperFrame = "\tat shop.TestWaits.until(TestWaits.java:5)\n"
	for _, test := range []struct {
		name, current, earlier string
		expected               bool
	}{
		{"shifted line number", trace(1, "start", 45), trace(1, "start", 40), true},
		{"another call of the test", trace(1, "stop", 40), trace(1, "start", 40), false},
		{"another call, beyond the excerpt's size", trace(40, "stop", 40), trace(40, "start", 40), false},
		{"earlier excerpt without frames", trace(1, "start", 40), timeout, true},
		{"earlier excerpt without the outer frames", timeout + helperFrame + "\tat shop.CartTest.pays(CartTest.java:40)", timeout + helperFrame, true},
		{"equal asserted value", "AssertionError: assert 10000 == 20000", "AssertionError: assert 10000 == 20000", true},
		{"another asserted number", "AssertionError: assert 99999 == 20000", "AssertionError: assert 10000 == 20000", false},
		{"another asserted name", "AssertionError: state of the order after its refund expected:<PAID> but was:<LOST>",
			"AssertionError: state of the order after its refund expected:<PAID> but was:<OPEN>", false},
		{"close measurement", "AssertionError: error rate 2.1% exceeds 0.0%", "AssertionError: error rate 1.7% exceeds 0.0%", true},
		{"distant measurement", "AssertionError: error rate 100.0% exceeds 0.0%", "AssertionError: error rate 1.7% exceeds 0.0%", false},
		{"distant duration", "AssertionError: checkout latency 9.5s exceeds 200ms", "AssertionError: checkout latency 212ms exceeds 200ms", false},
		{"collapsed success rate", "AssertionError: checkout success rate 60% is below 99%", "AssertionError: checkout success rate 98% is below 99%", false},
		{"another object of a wait", `Gave up waiting 5m for the pod "orders" of the shop to be "Running"`, `Gave up waiting 5m for the pod "basket" of the shop to be "Running"`, true},
		{"another value before to be", `expected the state of the order "paid" to be "open"`, `expected the state of the order "lost" to be "open"`, false},
		{"close measurement with a tolerance", "Expected\n    <int>: 8\nto be within 2 of ~\n    <int>: 0", "Expected\n    <int>: 6\nto be within 2 of ~\n    <int>: 0", true},
		{"another timeout length", "TimeoutError: ledger replica not ready after 900s", "TimeoutError: ledger replica not ready after 30s", true},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := Compute(test.current).Repeats(Compute(test.earlier)); got != test.expected {
				t.Errorf("got %t, expected %t", got, test.expected)
			}
		})
	}
}

func TestIsEmpty(t *testing.T) {
	for text, expected := range map[string]bool{
		"":                          true,
		"exit status 1":             true,
		"Failed":                    true,
		"--- FAIL: TestPay (0.00s)": true,
		"Error: Process completed with exit code 137.":                                      true,
		"checking the licences\nmake[1]: *** [Makefile:31: lint] Error 2\nexit status 2":    true,
		"command terminated with non-zero exit code: 1":                                     true,
		"cart.go:4:2: undefined: total\nmake: *** [Makefile:3: all] Error 1\nexit status 2": false,
		"helm upgrade hit a quota: exit status 1":                                           false,
		"Error:      \tReceived unexpected error:\n\texit status 1":                         true,
		"the basket was empty": false,
	} {
		if p := Compute(text); p.IsEmpty() != expected || p.IsNear(&p) == expected {
			t.Errorf("%q: empty %t, near itself %t", text, p.IsEmpty(), p.IsNear(&p))
		}
	}
}

// Reports and issues are keyed by ID, so it must not change by accident.
func TestIDIsStable(t *testing.T) {
	if got := Compute("KeyError: 'sku'").ID(); got != "302a89bb63ed" {
		t.Errorf("ID = %s", got)
	}
}

func BenchmarkCompute(b *testing.B) {
	text := ("java.io.IOException: could not reach the leader at 10.0.0.4:9872 after 30s\n" +
		strings.Repeat("\tat org.example.shop.ledger.LedgerClient.submitRequest(LedgerClient.java:96)\n", 40))
	for b.Loop() {
		Compute(text)
	}
}
