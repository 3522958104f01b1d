package logs

import (
	"bytes"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
)

// splitEntries walks a log, and checks that every line of a record gives its bounds.
func splitEntries(t *testing.T, log string) (found []string) {
	t.Helper()
	lines := []byte(log)
	for at := 0; at < len(lines); {
		start, end := FindEntry(lines, at)
		if start != at {
			t.Fatalf("the record after %q starts at %d, not %d", found, start, at)
		}
		for ; at <= end && at < len(lines); at = lex.LineEnd(lines, at) + 1 {
			for _, offset := range []int{at, min(lex.LineEnd(lines, at), len(lines)-1)} {
				if s, e := FindEntry(lines, offset); s != start || e != end {
					t.Fatalf("offset %d gives %d-%d, not %d-%d", offset, s, e, start, end)
				}
			}
		}
		found = append(found, log[start:end])
	}
	return found
}

const (
	klogBlock = "E0305 00:01:00.500000 7 hook.go:9] \"Hook failed\" err=<\n\tno such file\n\texit 1\n > output=<\n\tnone\n > pod=\"shop/cart-0\""
	goPanic   = "panic: nil map [recovered]\n\tpanic: nil map\n[signal SIGSEGV: segmentation violation]\n\ngoroutine 1 [running]:\n" +
		"main.(*cart).add(0x0, {0x1, 0x2})\n\t/src/cart.go:12 +0x1d\ncreated by main.main in goroutine 1\n\t/src/main.go:5 +0x2"
	javaTrace = "2026-03-05 00:01:00 ERROR Cart:7 - failed\njava.io.IOException: closed\n\tat shop.Cart.add(Cart.java:7)\n" +
		"Caused by: java.net.SocketException: reset\n\tat shop.Db.get(Db.java:3)\n\t... 4 more"
	pythonTrace = "Traceback (most recent call last):\n  File \"cart.py\", line 3, in add\n    total[key] += 1\n    ~~~~~^^^^^\nKeyError: 'a'"
	zapTrace    = "2026-03-05T00:01:00.000Z\tERROR\tcart\tmain.go:9\tSync failed\t{\"error\": \"no disk\"}\nmain.sync\n\t/src/main.go:9\nruntime.main\n\t/go/proc.go:2"
	journalHead = "Mar  5 00:01:00.250000 worker-1 kubelet[7]: "
)

var completeEntries = []string{
	klogBlock, "plain", goPanic, "", "goroutine 2 [select]:\nmain.wait()\n\t/src/main.go:8 +0x1", javaTrace, pythonTrace, "ValueError: another",
	zapTrace, "settings:", "  retries: 3", "\tlook at (this)", "example.test", "    cart_test.go:12: got 2", `{"msg":"a"}`, `{"msg":"b"}`,
}

func TestFindEntry(t *testing.T) {
	for name, wrap := range map[string]func(string) string{
		"bare": func(record string) string { return record + "\n" },
		"CRLF": func(record string) string { return strings.ReplaceAll(record+"\n", "\n", "\r\n") },
		"CRI":  func(record string) string { return prefixLines("2026-03-05T00:01:00.1Z stderr F ", record) },
		"journal": func(record string) string {
			return prefixLines(journalHead, strings.ReplaceAll(record, "\n\t", "\n        "))
		},
	} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			var expected []string
			for _, record := range completeEntries {
				log.WriteString(wrap(record))
				expected = append(expected, strings.TrimRight(wrap(record), "\r\n"))
			}
			assertEqual(t, splitEntries(t, log.String()), expected)
		})
	}
}

func TestFindEntryLimitsSize(t *testing.T) {
	found := splitEntries(t, "java.lang.StackOverflowError\n"+strings.Repeat("\tat a.B.c(B.java:1)\n", maxEntryLines+9))
	assertEqual(t, []int{len(found), strings.Count(found[0], "\n") + 1}, []int{11, maxEntryLines})
	long := "\tat a.B.c(" + strings.Repeat("x", MaxEntryBytes) + ")"
	assertEqual(t, splitEntries(t, "a\n"+long+"\n"+long), []string{"a\n" + long, long})
}

func TestLastEntryStartNeverSplitsRecord(t *testing.T) {
	log := []byte(strings.Join(completeEntries, "\n") + "\n")
	for end := range log {
		if log[end] != '\n' {
			continue
		}
		cut := LastEntryStart(log[:end+1])
		if start, _ := FindEntry(log, cut); start != cut {
			t.Errorf("after %q, cuts inside a record", log[bytes.LastIndexByte(log[:end], '\n')+1:end])
		}
	}
}

func FuzzLogs(f *testing.F) {
	for _, record := range completeEntries {
		f.Add(record)
	}
	for _, tc := range logCases {
		f.Add(tc.entry)
	}
	f.Fuzz(func(t *testing.T, log string) {
		LastEntryStart([]byte(log))
		FindReconciledKinds([]byte(log))
		for _, entry := range splitEntries(t, log) {
			if rec := parse(log, entry); rec.Text != entry {
				t.Errorf("text %q, want %q", rec.Text, entry)
			}
		}
	})
}
