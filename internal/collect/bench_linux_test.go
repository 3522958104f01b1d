package collect

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const (
	benchmarkPodCount   = 5_000
	benchmarkEventCount = 100_000
	maxResidentMiB      = 128
)

// formatLargePod returns a pod of about 5 KB, a typical size with managed fields.
func formatLargePod(index, version int) string {
	var variables, managed []string
	for i := range 40 {
		variables = append(variables, fmt.Sprintf(`{"name":"SETTING_%d","value":"value number %[1]d"}`, i))
		managed = append(managed, fmt.Sprintf(`"k:{\"name\":\"SETTING_%d\"}":{".":{},"f:name":{},"f:value":{}}`, i))
	}
	pod := formatPod(fmt.Sprint("cart-", index), version, `,"spec":{"containers":[{"name":"api","image":"shop/api:1","env":[`+strings.Join(variables, ",")+
		`]}]},"status":{"phase":"Running","containerStatuses":[{"name":"api","state":{"running":{}}}]}`)
	return strings.Replace(pod, `"manager":"kubectl"`, `"fieldsV1":{`+strings.Join(managed, ",")+`}`, 1)
}

func formatEvent(index, version int) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Event","metadata":{"name":"e%[1]d","namespace":"shop","uid":"e%[1]d","resourceVersion":"%[2]d"},`+
		`"involvedObject":{"kind":"Pod","namespace":"shop","name":"cart-%[3]d"},"type":"Normal","reason":"Pulled","count":1,"source":{"component":"kubelet"},`+
		`"message":"Container image \"shop/api:1\" already present on machine","lastTimestamp":"2026-03-05T10:00:00Z"}`, index, version, index%benchmarkPodCount)
}

// serveGenerated lists count objects in pages, and then modifies each once.
func serveGenerated(count int, format func(index, version int) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if isWatch(r) {
			for i := range count {
				fmt.Fprint(w, formatWatchEvent("MODIFIED", format(i, 2)))
			}
			serveResource(nil)(w, r)
			return
		}
		start, _ := strconv.Atoi(r.URL.Query().Get("continue"))
		limit, _ := strconv.Atoi(r.URL.Query().Get("limit"))
		var items []string
		for i := start; i < min(start+limit, count); i++ {
			items = append(items, format(i, 1))
		}
		next := ""
		if start+limit < count {
			next = strconv.Itoa(start + limit)
		}
		writeList(w, next, items)
	}
}

// BenchmarkLargeCluster records 5,000 pods and 100,000 events, each listed and
// then modified. It reports the peak resident memory of the process, which
// includes the fake server, so run it alone.
func BenchmarkLargeCluster(b *testing.B) {
	server := newFakeServer(b, map[string]http.HandlerFunc{
		podsPath:         serveGenerated(benchmarkPodCount, formatLargePod),
		"/api/v1/events": serveGenerated(benchmarkEventCount, formatEvent),
	})
	for b.Loop() {
		options := newOptions(b, server)
		finish := startRun(b, options)
		for name, count := range map[string]int{podsFile: benchmarkPodCount, "cluster/events.jsonl": benchmarkEventCount} {
			waitForLines(b, filepath.Join(options.OutputDir, name), 2*count)
		}
		finish()
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	peakMiB := float64(usage.Maxrss) / 1024
	if b.ReportMetric(peakMiB, "peak-MiB"); peakMiB > maxResidentMiB {
		b.Errorf("peak resident memory is %.0f MiB, expected at most %d", peakMiB, maxResidentMiB)
	}
}

// waitForLines follows a growing file in constant memory.
func waitForLines(b *testing.B, name string, expected int) {
	var file *os.File
	waitUntil(b, name+" exists", func() bool {
		file, _ = os.Open(name)
		return file != nil
	})
	defer file.Close()
	buffer := make([]byte, 1<<20)
	for lineCount := 0; lineCount < expected; {
		waitUntil(b, name+" grows", func() bool {
			n, _ := file.Read(buffer)
			lineCount += bytes.Count(buffer[:n], []byte("\n"))
			return n > 0
		})
	}
}
