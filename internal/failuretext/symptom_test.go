package failuretext_test

import (
	"slices"
	"testing"

	"github.com/flakesift/flakesift/internal/failuretext"
)

func TestSymptoms(t *testing.T) {
	var (
		none        []failuretext.Symptom
		timeout     = []failuretext.Symptom{failuretext.Timeout}
		unavailable = []failuretext.Symptom{failuretext.Unavailable}
		connection  = []failuretext.Symptom{failuretext.Connection}
	)
	for _, c := range []struct {
		name, text string
		expected   []failuretext.Symptom
	}{
		{"exception", "TimeoutError: Cart shop/c1 was not Ready after 180s", timeout},
		{"in words", "RuntimeError: Timeout to start the service c1", timeout},
		{"never ready", "AssertionError: cart did not become ready within 300s", timeout},
		{"conditions", "E   AssertionError: Missing true conditions: {'Ready'}", timeout},
		{"polled value", "[FAILED] Timed out after 60.001s.\nExpected\n    <int>: 1\nto equal\n    <int>: 2", timeout},
		{"error check", "Expected\n    <*errors.errorString>: context deadline exceeded\nto be nil", timeout},
		{"testify error", "\tError Trace:\ta_test.go:9\n\tError:      \tReceived unexpected error:\n\t            \ti/o timeout", timeout},
		{"behind timestamps", "2026-03-02T09:00:04.1Z E   TimeoutError: no answer", timeout},
		{"blank line in an exception", "E   TimeoutError: no answer\n\nE   from the cart", timeout},
		{"status in place of another", "E       assert 503 == 200", unavailable},
		{"labelled status", "Expected: 200\nReceived: 502", unavailable},
		{"inline status", "route_test.go:9: got status 504, want 200", unavailable},
		{"status in words", "Server error '503 Service Unavailable' for url 'https://shop.example'", unavailable},
		{"own webhook", `failed calling webhook "c.shop.example": dial tcp 10.96.0.8:443: connect: connection refused`, connection},
		{"API server on loopback", `Get "https://127.0.0.1:6443/api/v1/nodes": connection reset by peer`, connection},

		{"wrong answer", "AssertionError: a revoked key must be refused\nassert 200 == 403", none},
		{"expected outage", "E       assert 200 == 503", none},
		{"one outage for another", "got: '503'\nexpected: '502'", none},
		{"server error", "E       assert 500 == 200", none},
		{"parameter in source", "    def test_a():\n        r = get(url, timeout=30)  # timeout after 30\n>       assert r.ok\nE       assert False", none},
		{"source in a plain traceback", "  File \"a.py\", line 9, in f\n    wait(\"timed out\")\nValueError: bad size", none},
		{"code frame", "Error: bad size\n  > 9 |   await poll('timed out')", none},
		{"flag", "kubectl wait --timeout=30s: exit status 1", none},
		{"query", `Post "https://shop.example/v1?timeout=10s": 401`, none},
		{"frame", "java.lang.IllegalStateException\n\tat org.junit.FailOnTimeout.timedOut(FailOnTimeout.java:9)", none},
		{"test name", "--- FAIL: TestDial/connection refused (0.00s)\n    dial_test.go:9: wrong size", none},
		{"expected timeout", "dial_test.go:9: expected a timeout, got nil", none},
		{"timeout beside a wrong answer", "poll: timed out\ncart_test.go:9: got 2, want 3", none},
		{"check that reads as a retry notice", "poll: timed out\n\tError:      \tShould be true while the cart keeps retrying its order, in a message that is long enough to hold its own cause", none},
		{"survived", "connection refused, retrying in 1s\nconnected\nbad size", none},
		{"captured", "E   ValueError: bad size\n---- Captured log call ----\nWARNING read timed out", none},
		{"warning at a source position", "metrics.py:15: UserWarning: the upload timed out\nValueError: bad size", none},
		{"loopback", "dial tcp 127.0.0.1:5432: connect: connection refused", none},
		{"quoted input", `retry_test.go:9: isRetriable("i/o timeout") = false`, none},
		{"empty", "", none},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := failuretext.Parse(c.text).Symptoms(); !slices.Equal(got, c.expected) {
				t.Errorf("got %v, expected %v", got, c.expected)
			}
		})
	}
}
