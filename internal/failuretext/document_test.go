package failuretext_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

var headlines = []struct{ runner, text, expected string }{
	{"pytest", "def test_pay():\n>       assert pay() == 201\nE       assert 402 == 201\nE        +  where 402 = pay()\n\ntest_pay.py:9: AssertionError", "assert 402 == 201"},
	{"pytest, chained", "E   OSError: reset\n\nDuring handling of the above exception, another exception occurred:\n\n>   pay()\nE   shop.PayError: gateway gone", "shop.PayError: gateway gone"},
	{"python", "Traceback (most recent call last):\n  File \"pay.py\", line 2, in <module>\n    pay()\nNameError: name 'pay' is not defined", "NameError: name 'pay' is not defined"},
	{"go test", "=== RUN   TestPay\n    pay_test.go:12: seeding\n    pay_test.go:20: total = 3, want 4\n--- FAIL: TestPay (0.00s)", "total = 3, want 4"},
	{"go panic", "panic: assignment to entry in nil map\n\ngoroutine 7 [running]:\nshop.fail(0x1)\n\t/src/pay.go:8 +0x2c", "panic: assignment to entry in nil map"},
	{"testify", "    pay_test.go:20: \n\tError Trace:\t/src/pay_test.go:20\n\tError:      \tNot equal: \n\t            \texpected: 4\n\t            \tactual  : 3\n\tTest:       \tTestPay", "Not equal: expected: 4 actual : 3"},
	{"testify, a command", "Error:      \tReceived unexpected error:\n\texit status 1", "Received unexpected error: exit status 1"},
	{"ginkgo", "STEP: paying\n[FAILED] Unexpected error:\n    <*errors.errorString | 0xc0001>: \n    card declined\n    {\n        s: \"card declined\",\n    }\noccurred\nIn [It] at: /src/pay_test.go:20", "Unexpected error: card declined"},
	{"ginkgo, eventually", "[FAILED] Timed out after 60.001s.\nExpected\n    <int>: 1\nto equal\n    <int>: 2", "Timed out after 60.001s. Expected <int>: 1 to equal <int>: 2"},
	{"java", "java.lang.IllegalStateException: till is closed\n\tat shop.Till.pay(Till.java:8)", "java.lang.IllegalStateException: till is closed"},
	{"jest", "Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 4\nReceived: 3\n    at Object.<anonymous> (pay.test.js:3:9)", "Error: expect(received).toBe(expected) // Object.is equality Expected: 4 Received: 3"},
	{"playwright", "TimeoutError: locator.fill: Timeout 5000ms exceeded.\nCall log:\n  - waiting for getByLabel('Card')\n\n> 8 |   await card.fill('4')\n    |              ^", "TimeoutError: locator.fill: Timeout 5000ms exceeded."},
	{"log", "+ go vet ./...\ncart.go:4:2: undefined: total\nmake: *** [Makefile:3: vet] Error 1\n##[error]Process completed with exit code 2.", "cart.go:4:2: undefined: total"},
	{"log, survived error", "pull failed, retrying\npulled\nstarting\nError: chart has no values file\n##[error]Process completed with exit code 1.", "Error: chart has no values file"},
	{"Gradle", "* What went wrong:\nExecution failed for task ':cart:jar'.\n\n* Try:\n> Run with --info\n\nBUILD FAILED in 9s\nexit status 1", "Execution failed for task ':cart:jar'."},
	{"log without an error", "linting\nmake: *** [Makefile:3: lint] Error 1\n##[error]Process completed with exit code 2.", "No error message found; the output ends with: linting"},
	{"a runner without a reader", "Failure:\nCartTest#test_total [cart_test.rb:14]:\nExpected: 3\n  Actual: 4\n\nexit status 1", "CartTest#test_total [cart_test.rb:14]: Expected: 3 Actual: 4"},
	{"npm's report", "no total\nnpm ERR! Linux 4.4.0\nnpm ERR! code ELIFECYCLE\nnpm ERR! not with npm itself.", "No error message found; the output ends with: no total"},
	{"nothing", " \n", ""},
}

func TestHeadline(t *testing.T) {
	for _, c := range headlines {
		t.Run(c.runner, func(t *testing.T) {
			if got := failuretext.Parse(c.text).Headline(); got != c.expected {
				t.Errorf("got %q, expected %q", got, c.expected)
			}
		})
	}
}

func TestFrames(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		expected []failuretext.Frame
	}{
		"Java":   {"java.io.IOException: no\n\tat shop.Till.pay(Till.java:8)", []failuretext.Frame{{File: "Till.java", Line: 8, Function: "shop.Till.pay"}}},
		"Go":     {"panic: no\n\nshop.pay(0x1)\n\t/src/pay.go:8 +0x2c", []failuretext.Frame{{File: "/src/pay.go", Line: 8, Function: "shop.pay"}}},
		"Node":   {"Error: no\n    at pay (/src/pay.js:8:3)", []failuretext.Frame{{File: "/src/pay.js", Line: 8, Function: "pay"}}},
		".NET":   {"   at Shop.Till.Pay() in /src/Till.cs:line 8", []failuretext.Frame{{File: "/src/Till.cs", Line: 8, Function: "Shop.Till.Pay"}}},
		"a host": {"dial tcp shop.example:443: i/o timeout", nil},
		"Python, innermost first": {
			"  File \"test_pay.py\", line 3, in test_pay\n  File \"pay.py\", line 8, in pay\nOSError: no",
			[]failuretext.Frame{{File: "pay.py", Line: 8, Function: "pay"}, {File: "test_pay.py", Line: 3, Function: "test_pay"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.expected, failuretext.Parse(c.text).Frames()); diff != "" {
				t.Errorf("frames (-expected +actual):\n%s", diff)
			}
		})
	}
}

func TestIsGeneratedID(t *testing.T) {
	for word, expected := range map[string]bool{
		"x7k2p": true, "079cb970": true, "xpkhb": true, "15": true, "deadbeef": true,
		"grpc": false, "mgmt": false, "https": false, "k8s": false, "added": false, "core": false, "": false,
	} {
		t.Run(word, func(t *testing.T) {
			if got := failuretext.IsGeneratedID(word); got != expected {
				t.Errorf("got %t", got)
			}
		})
	}
}

func TestExcerptKeepsWhatIdentifiesTheFailure(t *testing.T) {
	source := strings.Repeat("    basket = fill(basket, with_items=True)\n", 500)
	frames := strings.Repeat("\tat java.util.concurrent.FutureTask.get(FutureTask.java:204)\n", 100)
	for name, c := range map[string]struct {
		text     string
		expected []string
	}{
		"both ends of a long cause": {source + "E   OSError: " + strings.Repeat("while paying: ", 400) + "disk quota exceeded\n" + source, []string{"E   OSError: ", "disk quota exceeded"}},
		"a deep test frame":         {"java.lang.Exception: timed out\n" + frames + "\tat shop.TestTill.testPay(TestTill.java:9)\n" + frames, []string{"TestTill.java:9"}},
		"the root cause":            {"java.io.IOException: no\n" + frames + "Caused by: java.net.SocketException: reset\n" + frames, []string{"SocketException: reset"}},
	} {
		t.Run(name, func(t *testing.T) {
			excerpt := failuretext.Parse(c.text).Excerpt()
			for _, part := range c.expected {
				if !strings.Contains(excerpt, part) {
					t.Errorf("%q is not in:\n%s", part, excerpt)
				}
			}
		})
	}
}

func checkDocument(t interface{ Errorf(string, ...any) }, text string) {
	const maxExcerptBytes = 2048
	document := failuretext.Parse(text)
	excerpt := document.Excerpt()
	if len(excerpt) > maxExcerptBytes || !utf8.ValidString(excerpt) {
		t.Errorf("the excerpt has %d bytes, valid: %t", len(excerpt), utf8.ValidString(excerpt))
	}
	if headline := document.Headline(); strings.Contains(headline, "\n") {
		t.Errorf("the headline %q has a line break", headline)
	}
	if got, expected := strings.Count(document.Text(failuretext.AllFlags), "\n"), strings.Count(text, "\n"); got != expected {
		t.Errorf("%d line breaks became %d", expected, got)
	}
	if cause := document.Cause(); cause.Primary >= len(cause.Lines) || cause.Primary < 0 && len(cause.Lines) > 0 {
		t.Errorf("the primary line is %d of %d", cause.Primary, len(cause.Lines))
	}
	for _, options := range []failuretext.Options{{Test: "TestCart"}, {Test: "TestTLS"}, {IsStep: true}, {Test: "TestCart", IsStep: true}} {
		other := failuretext.ParseWithOptions(text, options)
		if other.EqualsParse(text) && (!cmp.Equal(other.Cause(), document.Cause()) || !cmp.Equal(other.Symptoms(), document.Symptoms()) || other.Excerpt() != excerpt) {
			t.Errorf("EqualsParse is true, and the options %+v change the result", options)
		}
	}
	document.Frames()
	document.CauseType()
	document.FindOtherCause(0, func(string) bool { return false })
}

func TestParseInvariants(t *testing.T) {
	pieces := []string{"\r", "\n", "\x1b[1m", "\x1b", "\xff", "é", strings.Repeat("länge ", 150)}
	for _, c := range headlines {
		pieces = append(pieces, strings.SplitAfter(c.text, "\n")...)
	}
	seeded.Check(t, func(t *rapid.T) {
		checkDocument(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 200).Draw(t, "pieces"), ""))
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range headlines {
		f.Add(c.text, uint8(30))
	}
	f.Fuzz(func(t *testing.T, text string, repeatCount uint8) {
		const maxRepeatCount = 40
		checkDocument(t, strings.Repeat(text, int(repeatCount%maxRepeatCount)+1))
	})
}
