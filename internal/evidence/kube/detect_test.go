package kube

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/seeded"
)

func readFixture(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func read(file, content string) (records []ci.Record, err error) {
	reader := Detect([]byte(content[:min(len(content), 64<<10)]))
	if reader == nil {
		return nil, errors.New("not detected")
	}
	err = reader(iotest.HalfReader(strings.NewReader(content)), Output{File: file, Emit: func(rec *ci.Record) { records = append(records, *rec) }})
	return records, err
}

func mustRead(t testing.TB, file, content string) []ci.Record {
	t.Helper()
	records, err := read(file, content)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func formatTime(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Format("2006-01-02T15:04:05.999")
}

// formatRecords shows the events and container states among records, without their place.
func formatRecords(records []ci.Record) (lines []string) {
	for _, r := range records {
		if r.Kind != ci.Log {
			lines = append(lines, fmt.Sprintf("%s %s x%d %s|%s|%s|%s|%s %s",
				formatTime(r.First), formatTime(r.Time), r.Count+r.Restarts, r.Level, r.ObjectKind, r.Container, r.Node, r.Component, r.Text))
		}
	}
	return lines
}

func assertEqual[T any](t testing.TB, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("-expected +actual:\n%s", diff)
	}
}

func convertToJSON(t testing.TB, document string) string {
	t.Helper()
	converted, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return string(converted)
}

func cutBefore(text, mark string) string {
	before, _, _ := strings.Cut(text, mark)
	return before
}

func flatten(text string) string { return strings.Join(strings.Fields(text), " ") }

const probeFailed = `Readiness probe failed: Get "http://10.0.0.7/ready": it's late - reason: context deadline exceeded`

var listedEvents = []string{
	"- 2026-03-04T23:58:01.25 x1 info|Pod||worker-1|default-scheduler Normal Scheduled shop/cart-0: Successfully assigned shop/cart-0 to worker-1",
	"2026-03-04T23:59:00 2026-03-05T00:01:00 x7 warning|Pod|api|worker-1|kubelet Warning Unhealthy shop/cart-0: " + probeFailed,
	"- 2026-03-05T00:02:00 x1 warning|Node||worker-2|watchdog Warning DiskCheck default/worker-2: Check failed: # disk - type: full",
}

func TestReaderAcceptsEveryNotation(t *testing.T) {
	list := readFixture(t, "events.yaml")
	items := list[strings.Index(list, "- action"):strings.Index(list, "kind: EventList")]
	documents := strings.NewReplacer("\n- ", "\n---\n", "\n  ", "\n").Replace("\n" + items)
	for name, content := range map[string]string{
		"YAML":                list,
		"CRLF":                strings.ReplaceAll(list, "\n", "\r\n"),
		"title":               "$ kubectl get events -o yaml\n\n" + list,
		"fenced YAML":         "```yaml\n" + list + "```\n",
		"fenced JSON":         "```\n" + convertToJSON(t, list) + "\n```\n",
		"bare list":           items,
		"indented items":      "apiVersion: v1\nkind: List\nitems:\n  " + strings.ReplaceAll(items, "\n", "\n  "),
		"documents":           documents,
		"flow items":          "apiVersion: v1\nkind: List\nitems: " + convertToJSON(t, items),
		"flat":                flatten(list),
		"flat with indents":   strings.ReplaceAll(list, "\n", " "),
		"flat below a title":  "Events\n" + flatten(list),
		"flat documents":      flatten(documents),
		"JSON":                convertToJSON(t, list),
		"JSON array":          convertToJSON(t, items),
		"JSON below a title":  "Events:\n" + convertToJSON(t, list),
		"JSON after document": "---\n" + convertToJSON(t, list),
	} {
		t.Run(name, func(t *testing.T) { assertEqual(t, formatRecords(mustRead(t, "f", content)), listedEvents) })
	}
}

func TestReaderIgnoresColors(t *testing.T) {
	list := readFixture(t, "events.yaml")
	for _, content := range []string{list, flatten(list), convertToJSON(t, list), copiedPage} {
		// Enough copies that sequences straddle the reader's buffer.
		content = strings.Repeat(content+"\n", 200)
		colored := strings.NewReplacer("e", "\x1b[1;34me\x1b[0m", "0", "\x1b[32m0\x1b[m").Replace(content)
		assertEqual(t, mustRead(t, "f", colored), mustRead(t, "f", content))
	}
}

func TestReaderLineNumbers(t *testing.T) {
	for name, expected := range map[string][]int{"events.yaml": {4, 34, 54}, "pod.yaml": {22, 31, 38}, "event-filter.html": {6, 11}} {
		var actual []int
		for _, rec := range mustRead(t, name, readFixture(t, name)) {
			actual = append(actual, rec.Line)
		}
		assertEqual(t, actual, expected)
	}
}

func TestReaderEventsV1API(t *testing.T) {
	const event = `apiVersion: events.k8s.io/v1
eventTime: "2026-03-05T00:00:00.000000Z"
kind: Event
metadata:
  name: cart-0.4
note: |-
  0/2 nodes are available: no reason: given
reason: FailedScheduling
regarding:
  kind: Pod
  name: cart-0
  namespace: shop
reportingController: default-scheduler
series:
  count: 4
  lastObservedTime: "2026-03-05T00:09:00.000000Z"
type: Warning
`
	for _, content := range []string{event, flatten(event), convertToJSON(t, event)} {
		assertEqual(t, formatRecords(mustRead(t, "f", content)), []string{
			"2026-03-05T00:00:00 2026-03-05T00:09:00 x4 warning|Pod|||default-scheduler Warning FailedScheduling shop/cart-0: 0/2 nodes are available: no reason: given",
		})
	}
}

var podStates = []string{
	"- 2026-03-05T00:03:00 x3 error|Pod|api|worker-1| container api of shop/cart-0: terminated: OOMKilled, exit code 137: heap exhausted",
	"- - x3 warning|Pod|api|worker-1| container api of shop/cart-0: waiting: CrashLoopBackOff",
	"- 2026-03-04T23:58:30 x0 info|Pod|migrate|worker-1| container migrate of shop/cart-0: terminated: Completed, exit code 0",
}

func TestReaderContainerStates(t *testing.T) {
	pod := readFixture(t, "pod.yaml")
	for _, content := range []string{pod, convertToJSON(t, pod), "apiVersion: v1\nkind: Secret\n" + pod} {
		assertEqual(t, formatRecords(mustRead(t, "f", content)), podStates)
	}
	evicted := "apiVersion: v1\nkind: Pod\nmetadata: {name: big, namespace: shop}\nstatus:\n  message: Low on memory.\n  reason: Evicted\n"
	assertEqual(t, formatRecords(mustRead(t, "f", evicted)), []string{"- - x0 error|Pod||| pod shop/big: terminated: Evicted: Low on memory."})
}

const copiedPage = "Events\n\nTime\tNamespace\tComponent\tRelatedObject\tReason\tMessage\n" +
	"23:58:01\tshop\t\tcart-0\tScheduled\tSuccessfully assigned\nshop/cart-0 to worker-1\n" +
	"00:01:00 (x7)\tshop\tkubelet\tcart-0\tUnhealthy\t" + probeFailed + "\nShowing 1 to 2 of 2 rows"

func TestReaderEventPage(t *testing.T) {
	assertEqual(t, formatRecords(mustRead(t, "f", readFixture(t, "event-filter.html"))), []string{
		"- 2026-03-04T23:58:01 x1 |||worker-1| Scheduled shop/cart-0: Successfully assigned shop/cart-0 to worker-1",
		"2026-03-04T23:59:00 2026-03-05T00:01:00 x7 ||||kubelet Unhealthy shop/cart-0: " + probeFailed,
	})
	assertEqual(t, formatRecords(mustRead(t, "f", copiedPage)), []string{
		"- 0000-01-01T23:58:01 x1 |||| Scheduled shop/cart-0: Successfully assigned shop/cart-0 to worker-1",
		"- 0000-01-01T00:01:00 x7 ||||kubelet Unhealthy shop/cart-0: " + probeFailed,
	})
}

func TestReadEventPageKeepsUnescapedReason(t *testing.T) {
	page := strings.Replace(readFixture(t, "event-filter.html"), ">Scheduled<", "><unknown>Created<", 1)
	assertEqual(t, mustRead(t, "f", page)[0].Reason, "<unknown>Created")
}

func TestReaderParsesEmbeddedLog(t *testing.T) {
	const log = "==== START logs for container api of pod shop/cart-0 ====\n" + `{"level":"error","msg":"no disk"}` + "\n"
	list := readFixture(t, "events.yaml")
	for _, stream := range []string{
		`{"kind": "NodeList", "apiVersion": "v1", "items": []}` + "\n" + log + convertToJSON(t, list),
		"apiVersion: v1\nitems: []\nkind: PodList\n" + log + list,
	} {
		records := mustRead(t, "f", stream)
		assertEqual(t, formatRecords(records), listedEvents)
		actual := records[1]
		line := strings.Count(cutBefore(stream, "no disk"), "\n") + 1
		assertEqual(t, []any{actual.Message, actual.Namespace, actual.Object, actual.Container, actual.Line}, []any{"no disk", "shop", "cart-0", "api", line})
	}
}

func TestReaderReportsDamagedFile(t *testing.T) {
	list := readFixture(t, "events.yaml")
	for name, tc := range map[string]struct{ content, expected string }{
		"YAML":           {cutBefore(list, "  reason: Unhealthy"), "line 49: unexpected end of file inside a list"},
		"YAML in quotes": {cutBefore(list, "late -"), "line 44: YAML value"},
		"flat":           {cutBefore(flatten(list), "late -"), "line 1: unexpected end of file inside a list"},
		"JSON":           {cutBefore(convertToJSON(t, list), "late -"), "line 1: unexpected end of file inside a JSON document"},
		"malformed JSON": {strings.Replace(convertToJSON(t, list), `"count":7`, "\n?", 1), "line 2: malformed JSON"},
		"page":           {cutBefore(readFixture(t, "event-filter.html"), "late -"), "line 14: unexpected end of file inside the table"},
		"copied page":    {cutBefore(copiedPage, "Unhealthy"), "line 6: row has 5 tab-separated cells, expected 6"},
	} {
		t.Run(name, func(t *testing.T) {
			records, err := read("f", tc.content)
			if err == nil || !strings.Contains(err.Error(), tc.expected) {
				t.Errorf("error %v, expected %q", err, tc.expected)
			}
			if len(records) == 0 || records[0].Reason != "Scheduled" {
				t.Errorf("the first event is lost: %v", records)
			}
		})
	}
}

func TestReaderReturnsReadError(t *testing.T) {
	list, broken := readFixture(t, "events.yaml"), errors.New("bad checksum")
	for _, content := range []string{list, flatten(list), convertToJSON(t, list), copiedPage, readFixture(t, "event-filter.html")[:600]} {
		r := io.MultiReader(strings.NewReader(content), iotest.ErrReader(broken))
		if err := Detect([]byte(content))(r, Output{File: "f", Emit: func(*ci.Record) {}}); !errors.Is(err, broken) {
			t.Errorf("%.20q: error %v", content, err)
		}
	}
}

func TestDetectRejectsOtherFiles(t *testing.T) {
	const settings = "apiVersion: v1\ndata:\n  alert: leader election lost\nkind: ConfigMap\n"
	for content, manifest := range map[string]bool{
		settings:                                             true,
		"# generated\n---\n" + settings:                      true,
		convertToJSON(t, settings):                           true,
		settings + "--- FAIL: TestCart (0.00s)\n":            false,
		convertToJSON(t, settings) + "\nmake: *** Error 1\n": false,
		"+ make e2e\n" + readFixture(t, "pod.yaml") + "FAIL\tshop/cart\t1.2s\n": false,
		`{"level":"info","msg":"involvedObject","apiVersion":"v1"}`:             false,
		`{"kind":"Event","apiVersion":"audit.k8s.io/v1","resource":"PodList"}`:  false,
		"error: involvedObject: apiVersion: v1\n":                               false,
		"<html><table id=\"events\"></table>":                                   false,
		"":                                                                      false,
	} {
		t.Run(fmt.Sprintf("%.30q", content), func(t *testing.T) {
			if Detect([]byte(content)) != nil || IsManifest([]byte(content)) != manifest {
				t.Errorf("%q: expected no reader, and IsManifest %t", content, manifest)
			}
		})
	}
}

// Whatever quoting and wrapping the Kubernetes libraries choose, a message comes back.
func TestReaderRoundTripsMessages(t *testing.T) {
	words := []string{"probe", "failed:", "-", "#", "'", `"`, `\`, "it's", "\n", "\n\n", "\t", "é", "null", "|", "{x}", "type:", strings.Repeat("long", 12)}
	seeded.Check(t, func(t *rapid.T) {
		message := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 12).Draw(t, "words"), " ")
		event := map[string]any{
			"apiVersion": "v1", "kind": "Event", "involvedObject": map[string]string{"name": "a"},
			"message": message, "metadata": map[string]string{"name": "a.1"}, "reason": "Why",
		}
		list, err := yaml.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": []any{event, event}})
		if err != nil {
			t.Fatal(err)
		}
		for _, content := range []string{string(list), flatten(string(list))} {
			records, err := read("f", content)
			if err != nil || len(records) != 2 || slices.ContainsFunc(records, func(r ci.Record) bool {
				return r.Reason != "Why" || flatten(r.Message) != flatten(message)
			}) {
				t.Fatalf("%s\ngave %q, %v", content, formatRecords(records), err)
			}
		}
	})
}

func FuzzReaders(f *testing.F) {
	list, pod := readFixture(f, "events.yaml"), readFixture(f, "pod.yaml")
	for _, seed := range []string{list, flatten(list), convertToJSON(f, list), pod, convertToJSON(f, pod), copiedPage, readFixture(f, "event-filter.html")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		Detect([]byte(content))
		IsManifest([]byte(content))
		lines := strings.Count(content, "\n") + 1
		for _, format := range formats {
			_ = format.read(strings.NewReader(content), Output{File: "f", Inventory: new(Inventory), Emit: func(rec *ci.Record) {
				if rec.Line < 1 || rec.Line > lines || rec.Kind == ci.Event && rec.Count < 1 || rec.Kind != ci.Log && strings.Contains(rec.Text, "\n") {
					t.Errorf("of %d lines: %+v", lines, rec)
				}
			}})
		}
	})
}
