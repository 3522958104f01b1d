package logs

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

func parse(file, entry string) (rec ci.Record) {
	NewParser(file).Parse(entry, &rec)
	return rec
}

func formatObject(r ci.Record) string {
	return fmt.Sprintf("%s/%s|%s|%s|%s|%s", r.Namespace, r.Object, r.ObjectKind, r.Container, r.Node, r.Component)
}

const noObject = "/||||"

var logCases = []struct{ name, entry, timeAndLevel, object, message string }{
	{"zap", `{"level":"error","ts":"2026-03-05T01:01:00+01:00","logger":"sync","msg":"Failed","controllerKind":"Cart","Name":"x","namespace":"shop","name":"a","name":"b","error":"no \"disk\""}`,
		"2026-03-05T00:01:00 error", "shop/a|Cart|||sync", `Failed: no "disk"`},
	{"zap with epoch seconds", `{"level":"warn","ts":1.7726688605e9,"msg":"Slow","pod":{"name":"a","namespace":"shop"},"error":null}`,
		"2026-03-05T00:01:00.5 warning", "shop/a|Pod|||", "Slow"},
	{"bunyan", `{"name":"web","level":50,"time":1772668860000,"msg":"Down"}`, "2026-03-05T00:01:00 error", noObject, "Down"},
	{"truncated JSON", `{"level":"error","msg":"lease lo`, "- error", noObject, "lease lo"},
	{"JSON without a message", `{"status":503}`, "- ", noObject, `{"status":503}`},
	{"klog", `W0305 00:01:00.500000       1 a.go:1] Failed to get status for pod "shop"/"a": timeout`,
		"0000-03-05T00:01:00.5 warning", "shop/a|Pod|||", `Failed to get status for pod "shop"/"a": timeout`},
	{"klog with a UID", `I0305 00:01:00.500000 1 a.go:1] Killing "a_shop(0f8e2d1c-1111-2222-3333-444455556666)"`,
		"0000-03-05T00:01:00.5 info", "shop/a|Pod|||", `Killing "a_shop(0f8e2d1c-1111-2222-3333-444455556666)"`},
	{"klog that opens with a quote", `I0305 00:01:00.500000 1 a.go:1] "cart" is late`, "0000-03-05T00:01:00.5 info", noObject, `"cart" is late`},
	{"klog's event", `I0305 00:01:00.500000 1 a.go:1] Event(v1.ObjectReference{Kind:"Job", Namespace:"shop", Name:"a"})`,
		"0000-03-05T00:01:00.5 info", "shop/a|Job|||", `Event(v1.ObjectReference{Kind:"Job", Namespace:"shop", Name:"a"})`},
	{"klogr", `E0305 00:01:00.500000 1 a.go:1] sync "msg"="Failed" "error"="late" "name"="a" "namespace"="shop"`,
		"0000-03-05T00:01:00.5 error", "shop/a||||", "Failed: late"},
	{"klog block", klogBlock, "0000-03-05T00:01:00.5 error", "shop/cart-0|Pod|||", "Hook failed: no such file\nexit 1"},
	{"journal and klog", journalHead + `E0305 00:01:00.100000 7 a.go:1] "Probe failed" ids=["a b"] err="Get \"x\": late" pod="shop/a" containerName="api"`,
		"0000-03-05T00:01:00.25 error", "shop/a|Pod|api|worker-1|kubelet", `Probe failed: Get "x": late`},
	{"journal with ISO times", `2026-03-05T01:01:00+0100 worker-1 systemd[1]: Stopped.`, "2026-03-05T00:01:00 ", "/|||worker-1|systemd", "Stopped."},
	{"journal JSON", `{"MESSAGE":"E0305 00:01:00.1 7 a.go:1] \"Lost\" pod=\"shop/a\"","PRIORITY":"6","_HOSTNAME":"n","_SYSTEMD_UNIT":"kubelet.service","__REALTIME_TIMESTAMP":"1772668860250000"}`,
		"2026-03-05T00:01:00.25 error", "shop/a|Pod||n|kubelet", "Lost"},
	{"Docker", `{"log":"WARN low\n","stream":"stderr","time":"2026-03-05T00:01:00Z"}`, "2026-03-05T00:01:00 warning", noObject, "WARN low"},
	{"logfmt", `time="2026-03-05T00:01:00Z" level=warning msg="Pull failed" error="too many" namespace=shop`,
		"2026-03-05T00:01:00 warning", "shop/||||", "Pull failed: too many"},
	{"an assignment", `GOFLAGS=-mod=mod go test`, "- ", noObject, "GOFLAGS=-mod=mod go test"},
	{"zap console", zapTrace, "2026-03-05T00:01:00 error", "/||||cart", "Sync failed: no disk"},
	{"log4j", `2026-03-05 00:01:00,250 [main] ERROR cart: closed`, "2026-03-05T00:01:00.25 error", noObject, "[main] ERROR cart: closed"},
	{"Kubernetes e2e", `Mar  5 00:01:00.250: INFO: waiting`, "0000-03-05T00:01:00.25 info", noObject, "INFO: waiting"},
	{"prose", `no error was found`, "- ", noObject, "no error was found"},
	{"split by the CRI", "2026-03-05T00:01:00Z stdout P {\"msg\":\"le\n2026-03-05T00:01:00Z stdout F ase lost\"}", "2026-03-05T00:01:00 ", noObject, "lease lost"},
	{"printed later by a job", `2027-01-01T00:30:00.1234567Z E1231 23:50:00.000000 1 a.go:1] Lost`, "2026-12-31T23:50:00 error", noObject, "Lost"},
	{"printed later with timestamps", jobLogPrefix + `2026-03-05T00:01:00Z Lost`, "2026-03-05T00:01:00 ", noObject, "Lost"},
	{"written in local time", `2026-03-05T00:01:00.1Z I0305 09:01:00.000000 1 a.go:1] Up`, "2026-03-05T00:01:00.1 info", noObject, "Up"},
}

func TestParse(t *testing.T) {
	for _, tc := range logCases {
		t.Run(tc.name, func(t *testing.T) {
			assertEqual(t, splitEntries(t, tc.entry), []string{tc.entry})
			rec := parse("f", tc.entry)
			assertEqual(t, []string{formatTime(rec.Time) + " " + rec.Level, formatObject(rec), rec.Message}, []string{tc.timeAndLevel, tc.object, tc.message})
			assertEqual(t, rec.Clock == ci.NoYear, rec.Time.Year() == 0)
		})
	}
}

func TestParseTakesSourceFromPath(t *testing.T) {
	for file, expected := range map[string]string{
		"g.tar.gz/namespaces/shop/pods/a/api/api/logs/rotated/0.log": "shop/a|Pod|api||api",
		"kind-worker/pods/shop_a_123/api/0.log":                      "shop/a|Pod|api|kind-worker|api",
		"kind-worker/containers/a_shop_my-api-12ab.log":              "shop/a|Pod|my-api||my-api",
		"artifacts/pods/shop_a_api_previous.log.gz":                  "shop/a|Pod|api||api",
		"e2e/pod-logs/shop/a.log":                                    "shop/a|Pod|||a",
		"dump/shop/a/logs.txt":                                       "shop/a|Pod|||a",
		"artifacts/nodes/n1/journal.gz":                              "/|||n1|",
		"build-log.txt":                                              noObject,
	} {
		t.Run(file, func(t *testing.T) { assertEqual(t, formatObject(parse(file, "hello")), expected) })
	}
	assertEqual(t, formatObject(parse("pod-logs/system/operator.log", `{"msg":"x","namespace":"shop","name":"a"}`)), "shop/a||||operator")
}

func TestFindReconciledKinds(t *testing.T) {
	log := jobLogPrefix + `{"msg":"a","controllerKind":"Order"}` + "\n" +
		"2026-03-05T00:01:00Z\tINFO\tStarting\t{\"reconciler kind\": \"Cart\"}\n" +
		`I0305 00:01:00.000000 1 a.go:1] "Starting" controllerKind="Order"` + "\nno controllerKind here\n"
	assertEqual(t, FindReconciledKinds([]byte(log)), []string{"Cart", "Order"})
}

func assertEqual[T any](t testing.TB, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("-expected +actual:\n%s", diff)
	}
}

func formatTime(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Format("2006-01-02T15:04:05.999")
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

const jobLogPrefix = "2026-03-05T00:04:00.1234567Z "

func BenchmarkParse(b *testing.B) {
	log := NewParser("f")
	for _, tc := range logCases {
		lines := []byte(strings.Repeat(tc.entry+"\n", 3))
		b.Run(tc.name, func(b *testing.B) {
			b.ReportAllocs()
			var rec ci.Record
			for b.Loop() {
				start, end := FindEntry(lines, len(lines)/2)
				log.Parse(string(lines[start:end]), &rec)
			}
		})
	}
}
