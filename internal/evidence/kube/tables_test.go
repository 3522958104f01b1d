package kube

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/ci"
)

// readTables feeds one line at a time through a buffer that it then overwrites.
func readTables(file, content string) (records []ci.Record) {
	tables := NewTableReader(Output{File: file, Emit: func(rec *ci.Record) { records = append(records, *rec) }})
	number := 1
	for line := range strings.Lines(content) {
		buffer := []byte(line)
		tables.Feed(buffer, number)
		clear(buffer)
		number++
	}
	tables.Close()
	return records
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

const jobLogPrefix = "2026-03-05T00:04:00.1234567Z "

func TestTableReaderEvents(t *testing.T) {
	const once, repeated = "- 2026-03-05T00:01:00 x1 ", "2026-03-04T23:04:00 2026-03-05T00:01:00 x5 "
	for name, tc := range map[string]struct{ table, expected string }{
		"get events": {`
LAST SEEN   TYPE      REASON    OBJECT       MESSAGE
3m          Warning   BackOff   pod/cart-0   Back-off  again
step done`, once + "warning|Pod||| Warning BackOff cart-0: Back-off again"},
		"kubectl events -A": {`
NAMESPACE   LAST SEEN          TYPE      REASON    OBJECT       MESSAGE
shop        3m (x5 over 60m)   Warning   BackOff   Pod/cart-0   Back-off`, repeated + "warning|Pod||| Warning BackOff shop/cart-0: Back-off"},
		"wide": {`
LAST SEEN   TYPE     REASON   OBJECT       SUBOBJECT              SOURCE              MESSAGE     FIRST SEEN   COUNT   NAME
3m          Normal   Pulled   pod/cart-0   spec.containers{api}   kubelet, worker-1   Pulled it   1h           5       cart-0.1`,
			repeated + "info|Pod|api|worker-1|kubelet Normal Pulled cart-0: Pulled it"},
		"wide with empty cells": {`
LAST SEEN   TYPE     REASON   OBJECT       SUBOBJECT   SOURCE   MESSAGE   FIRST SEEN   COUNT   NAME
3m          Normal   Bound    pod/cart-0                        Done      3m           1       cart-0.1`, once + "info|Pod||| Normal Bound cart-0: Done"},
		"no type": {`
LAST SEEN   TYPE   REASON    OBJECT       MESSAGE
2m60s              Elected   lease/main   It leads`, once + "|Lease||| Elected main: It leads"},
		"alignment lost": {`
LAST SEEN TYPE REASON OBJECT MESSAGE
<unknown> Normal Bound pod/cart-0 All done`, "- - x1 info|Pod||| Normal Bound cart-0: All done"},
		"no header": {`
shop   3m   Warning   BackOff   pod/cart-0   Back-off
12s   Warning   low on disk, it seems`, once + "warning|Pod||| Warning BackOff shop/cart-0: Back-off"},
	} {
		t.Run(name, func(t *testing.T) {
			assertEqual(t, formatRecords(readTables("f", prefixLines(jobLogPrefix, tc.table))), []string{tc.expected})
			if !slices.ContainsFunc(TableMarkers(), func(marker string) bool { return strings.Contains(tc.table, marker) }) {
				t.Error("no marker announces it")
			}
			if bare := readTables("f", tc.table); len(bare) != 1 || !bare[0].Time.IsZero() {
				t.Errorf("without timestamps: %q", formatRecords(bare))
			}
		})
	}
}

func TestTableReaderDescribe(t *testing.T) {
	expected := []string{
		podStates[2], podStates[1], podStates[0],
		"- 2026-03-04T23:58:00 x1 info|Pod||worker-1| Normal Scheduled shop/cart-0: Successfully assigned shop/cart-0 to worker-1",
		"2026-03-04T23:59:00 2026-03-05T00:01:00 x7 warning|Pod|api|worker-1|kubelet Warning Unhealthy shop/cart-0: Readiness probe failed: timeout",
		"- 2026-03-05T00:03:50 x1 warning|Pod||worker-1|kubelet Warning BackOff shop/cart-0: Back-off restarting failed container",
	}
	described := readFixture(t, "describe.txt")
	for _, prefix := range []string{jobLogPrefix, jobLogPrefix + "[step-e2e] ", jobLogPrefix + "    "} {
		assertEqual(t, formatRecords(readTables("f", prefixLines(prefix, described))), expected)
	}
	twice := readTables("f", described+"\n"+strings.ReplaceAll(described, "cart-0", "cart-1"))
	assertEqual(t, []any{len(twice), twice[5].Object, twice[6].Object, twice[11].Line}, []any{12, "cart-0", "cart-1", 67})
	cut := cutBefore(described, "Volumes:")
	assertEqual(t, formatRecords(readTables("f", cut)), expected[:3])
}

func FuzzTables(f *testing.F) {
	f.Add(readFixture(f, "describe.txt"))
	f.Add("LAST SEEN  TYPE  REASON  OBJECT  MESSAGE  COUNT\n3m (x2 over 1h)  Normal  Why  pod/a  said  2\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, rec := range readTables("f", content) {
			if rec.Line < 1 || rec.Kind == ci.Event && rec.Count < 1 || strings.Contains(rec.Text, "\n") {
				t.Errorf("%+v", rec)
			}
		}
	})
}

func FuzzFeedSkipsOnlyUnrelatedLines(f *testing.F) {
	const description = "Name:  cart-0\nContainers:\n  app:\n    State:  Waiting\n      Reason:  ErrImagePull\n"
	const row = "3m   Warning   BackOff   pod/cart-0   Back-off\n"
	unrelated := strings.Repeat("Normal output\n", maxUnknownLines+2)
	f.Add(unrelated + row + unrelated + description + unrelated + "LAST SEEN   TYPE   REASON   OBJECT   MESSAGE\n" + row + unrelated + strings.TrimSpace(row))
	f.Add(prefixLines(jobLogPrefix, "a Message\n\n"+description+row))
	f.Fuzz(func(t *testing.T, content string) {
		var actual, expected []ci.Record
		skipping := NewTableReader(Output{Emit: func(rec *ci.Record) { actual = append(actual, *rec) }})
		skipping.Feed([]byte(content), 1)
		skipping.Close()
		reference := NewTableReader(Output{Emit: func(rec *ci.Record) { expected = append(expected, *rec) }})
		for i, line := range strings.Split(content, "\n") {
			reference.read([]byte(line), i+1)
		}
		reference.Close()
		if !reflect.DeepEqual(actual, expected) {
			t.Errorf("got records %+v, expected %+v", actual, expected)
		}
	})
}
