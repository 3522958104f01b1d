package pattern

import (
	"fmt"
	"strings"
	"testing"
)

// generateLog returns about size bytes of structured log lines, whose words resemble those of the benchmarks' literals.
func generateLog(size int) string {
	phrases := []string{"status update failed", "lease renewed", "connection established", "container is not ready", "request timeout is 30s", "sync error count is 0"}
	var log strings.Builder
	for i := 0; log.Len() < size; i++ {
		fmt.Fprintf(&log, `{"level":"info","ts":"2026-03-01T12:%02d:%02dZ","msg":%q,"namespace":"e2e-%05x","name":"cart-%d"}`+"\n", i/60%60, i%60, phrases[i%len(phrases)], i*7919, i%13)
	}
	return log.String()
}

// BenchmarkMatch compares the automaton with package regexp, on a line that the literals do not reject.
func BenchmarkMatch(b *testing.B) {
	const line = `{"level":"error","msg":"sync failed","error":"failed calling webhook \"pods.shop.example\": dial tcp 10.0.3.7:9743: connect: connection refused"}`
	p := New(`failed calling webhook .*dial tcp [0-9.:]+: .*(connection refused|i/o timeout)`)
	for name, match := range map[string]func(string) bool{"automaton": p.Match, "regexp": p.Regexp().MatchString} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if !match(line) {
					b.Fatal("no match")
				}
			}
		})
	}
}

// BenchmarkScan compares the filter with and without tuning to the text.
func BenchmarkScan(b *testing.B) {
	var literals []Literal
	for _, subject := range []string{"webhook", "etcd", "volume", "image pull", "kubelet", "quota"} {
		for _, problem := range []string{" update failed", " lease renewed late", " connection established twice", " is not ready", " request timeout", " sync error"} {
			literals = append(literals, Literal{Text: subject + problem})
		}
	}
	log := []byte(generateLog(128 << 10))
	for name, isTuned := range map[string]bool{"tuned": true, "untuned": false} {
		b.Run(name, func(b *testing.B) {
			filter := NewFilter(literals)
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				if filter.Scan(log, nil); !isTuned {
					filter.scanned.Store(0)
				}
			}
		})
	}
}
