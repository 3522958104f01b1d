//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

var (
	startTime = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	verbs     = strings.Fields("sync mount pull attach renew update delete create resolve admit drain patch watch publish rotate restore verify reserve")
	nouns     = strings.Fields("volume lease image route secret endpoint certificate snapshot quota node ingress token bucket replica shard catalog webhook journal queue")
	reasons   = []string{"connection refused", "context deadline exceeded", "not found", "unexpected EOF", "permission denied"}
)

// formatPattern returns the i-th of a family of patterns: literals, classes, alternatives and folded case.
func formatPattern(i int) string {
	if i == 0 {
		return `failed calling webhook [^ ]+ dial tcp`
	}
	forms := []string{`could not %s the %s`, `(?i)unable to %s %s [^ ]+: .*(refused|exceeded)`, `timed out waiting to %s %s "[a-z0-9-]+"`,
		`(error|failure) during %s of %s: code 5[0-9]{2}`, `gave up trying to %s a %s after [0-9]+ (attempts|retries)`}
	pair := i / len(forms)
	return fmt.Sprintf(forms[i%len(forms)], verbs[pair%len(verbs)], nouns[pair%len(nouns)])
}

// writePodLog writes klog, JSON and logfmt lines behind kubectl's timestamps. One in twenty is an error.
func writePodLog(w io.Writer, seed, size int) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	for at := startTime; size > 0; at = at.Add(time.Millisecond) {
		verb, noun := verbs[random.IntN(len(verbs))], nouns[random.IntN(len(nouns))]
		object, id := fmt.Sprintf("%s-%x", noun, random.Uint32()), random.Uint64()
		level, message := "info", fmt.Sprintf("starting to %s %s %s at revision %d", verb, noun, object, random.IntN(1e6))
		if random.IntN(20) == 0 {
			level, message = "error", fmt.Sprintf("unable to %s %s %s: %s", verb, noun, object, reasons[random.IntN(len(reasons))])
		}
		var line string
		switch seed % 3 {
		case 0:
			line = fmt.Sprintf(`%s%s       1 %s_controller.go:%d] %q pod="shop/%s" requestID="%x"`,
				strings.ToUpper(level[:1]), at.Format("0102 15:04:05.000000"), noun, random.IntN(900), message, object, id)
		case 1:
			line = fmt.Sprintf(`{"level":%q,"ts":%q,"msg":%q,"controller":%q,"namespace":"shop","name":%q,"reconcileID":"%x"}`,
				level, at.Format(time.RFC3339), message, noun, object, id)
		default:
			line = fmt.Sprintf(`ts=%s level=%s caller=%s.go:%d msg=%q trace=%x`, at.Format(time.RFC3339Nano), level, noun, random.IntN(900), message, id)
		}
		n, _ := fmt.Fprintln(w, at.Format("2006-01-02T15:04:05.000000000Z"), line)
		size -= max(n, 1)
	}
}

// The approximate sizes of one incident and one event.
const (
	incidentSize = 260
	eventSize    = 640
)

// writeIncidents writes lines that the first signature, and a built-in flake rule, match.
func writeIncidents(w io.Writer, count int) {
	for i := range count {
		fmt.Fprintf(w, `{"level":"error","ts":%q,"msg":"status update failed","namespace":"e2e-%05x","name":"cart-0",`+
			`"error":"failed calling webhook \"pod.identity.openshift.io\": dial tcp 10.0.%d.7:9743: connect: connection refused"}`+"\n",
			startTime.Add(time.Duration(i)*100*time.Millisecond).Format(time.RFC3339), i/10, i%250)
	}
}

// writeJUnit writes count cases of one second each. One in failEvery times out.
func writeJUnit(w io.Writer, count, failEvery int) {
	fmt.Fprintf(w, "<testsuites><testsuite name=\"e2e\" timestamp=%q>\n", startTime.Format(time.RFC3339))
	for i := range count {
		fmt.Fprintf(w, `<testcase classname="e2e.module_%d" name="test_case_%d[variant-%d]" time="1">`, i/50, i, i%97)
		if i%failEvery == 0 {
			fmt.Fprintf(w, "<failure>e2e/test_cart.py:%d: in test_case\n    wait_ready(cart)\nE   TimeoutError: %s e2e-%05x/cart-0 was not Ready after 60s</failure>",
				i%400, nouns[i%len(nouns)], i)
		}
		fmt.Fprintln(w, "</testcase>")
	}
	fmt.Fprintln(w, "</testsuite></testsuites>")
}

func writeEvents(w io.Writer, count int) {
	kinds := [][3]string{{"Normal", "Pulled", "Container image is already present on machine"}, {"Normal", "Started", "Started container app"},
		{"Normal", "Killing", "Stopping container app"}, {"Warning", "Unhealthy", "'Readiness probe failed: context deadline exceeded'"}}
	fmt.Fprintln(w, "apiVersion: v1\nitems:")
	for i := range count {
		kind, at := kinds[i%len(kinds)], startTime.Add(time.Duration(i)*time.Second).Format(time.RFC3339)
		fmt.Fprintf(w, `- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: %[1]q
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{app}
    kind: Pod
    name: cart-%[2]d
    namespace: shop
    uid: 3f1c%08[2]x-7d2e-4b19-a6c3-90e5d8f2b741
  kind: Event
  lastTimestamp: %[1]q
  message: %[3]s
  metadata:
    creationTimestamp: %[1]q
    name: cart-%[2]d.189c%08[2]x
    namespace: shop
    resourceVersion: "%[2]d"
  reason: %[4]s
  reportingComponent: kubelet
  source:
    component: kubelet
    host: worker-1
  type: %[5]s
`, at, i/3, kind[2], kind[1], kind[0])
	}
	fmt.Fprintln(w, "kind: EventList")
}

// writeResource writes about 7 KB of a pod or another object.
func writeResource(w io.Writer, kind string, i int) {
	fmt.Fprintf(w, "apiVersion: v1\nkind: %s\nmetadata:\n  name: cart-%d\n  namespace: shop\nspec:\n  containers:\n  - name: app\n    env:\n", kind, i)
	for v := range 130 {
		fmt.Fprintf(w, "    - name: SETTING_%d\n      value: %s-%s\n", v, verbs[v%len(verbs)], nouns[v%len(nouns)])
	}
	fmt.Fprintf(w, "status:\n  containerStatuses:\n  - name: app\n    restartCount: 0\n    state:\n      running:\n        startedAt: %q\n", startTime.Format(time.RFC3339))
}

// writeGoTest writes tests that log a hundred lines each, as JSON or behind a runner's timestamps.
func writeGoTest(w io.Writer, size int, asJSON bool) {
	at, test := startTime.Format("2006-01-02T15:04:05.0000000Z"), ""
	emit := func(action, text string) {
		n := 0
		if asJSON {
			n, _ = fmt.Fprintf(w, `{"Time":%q,"Action":%q,"Package":"example.test/shop","Test":%q,"Output":%q}`+"\n", at, action, test, text+"\n")
		} else if action == "output" {
			n, _ = fmt.Fprintln(w, at, text)
		}
		size -= max(n, 1)
	}
	for i := 0; size > 0; i++ {
		outcome := "pass"
		if test = fmt.Sprint("TestCart", i); i%1000 == 0 {
			outcome = "fail"
		}
		emit("run", "")
		emit("output", "=== RUN   "+test)
		for line := range 100 {
			emit("output", fmt.Sprintf("    cart_test.go:%d: about to %s the %s of order %d", line, verbs[line%len(verbs)], nouns[line%len(nouns)], i))
		}
		emit("output", fmt.Sprintf("--- %s: %s (0.10s)", strings.ToUpper(outcome), test))
		emit(outcome, "")
	}
	test = ""
	emit("output", "FAIL\texample.test/shop\t9.000s")
	emit("fail", "")
}

// writeJobLog writes an Actions log whose last step fails to compile.
func writeJobLog(w io.Writer, size int) {
	const stepLineCount = 2000
	timestamp := startTime.Format("2006-01-02T15:04:05.0000000Z")
	for i := 0; size > 0; i++ {
		if i%stepLineCount == 0 {
			fmt.Fprintf(w, "%[1]s ##[group]Run make step-%[2]d\n%[1]s ##[endgroup]\n", timestamp, i/stepLineCount)
		}
		written, _ := fmt.Fprintf(w, "%s go: downloading example.test/%s/%s v1.%d.0\n", timestamp, nouns[i%len(nouns)], verbs[i%len(verbs)], i)
		size -= max(written, 1)
	}
	fmt.Fprintf(w, "%[1]s ./cart.go:9:2: undefined: total\n%[1]s ##[error]Process completed with exit code 1.\n", timestamp)
}

func writeWorkflow(w io.Writer) {
	fmt.Fprintln(w, "on: pull_request\njobs:\n  run:\n    steps:")
	for _, verb := range verbs {
		fmt.Fprintf(w, "    - run: ./hack/%s.sh --all && make %[1]s\n", verb)
	}
	fmt.Fprintln(w, "    - run: go test ./...")
}
