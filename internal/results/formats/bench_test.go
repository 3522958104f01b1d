package formats_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/internal/results/merge"
)

func benchmarkReader(b *testing.B, content []byte) {
	read := formats.Detect("results", content[:64<<10])
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		merge.Merge(failedJob, []*results.Report{read("results", bytes.NewReader(content))}, nil)
	}
}

func BenchmarkJUnit(b *testing.B) {
	content := []byte("<testsuite>")
	for i := range 200_000 {
		content = fmt.Appendf(content, `<testcase classname="e2e.module_%d" name="test_case[%d]" time="0.25">`, i/50, i)
		if i%20 == 0 {
			content = fmt.Appendf(content, "<failure>assert %d == 403</failure>", i)
		}
		content = append(content, "</testcase>\n"...)
	}
	benchmarkReader(b, append(content, "</testsuite>"...))
}

func BenchmarkGoJSON(b *testing.B) {
	var content []byte
	for i := range 2_000 {
		head := fmt.Sprintf(`{"Time":"2026-03-01T12:00:00.123456789Z","Package":"shop.example/cart","Test":"TestCase%d","Action":`, i)
		content = fmt.Appendf(content, "%s\"run\"}\n", head)
		for range 50 {
			content = fmt.Appendf(content, "%s\"output\",\"Output\":\"    cart_test.go:14: waiting for the cart to be ready\\n\"}\n", head)
		}
		content = fmt.Appendf(content, "%s\"pass\",\"Elapsed\":0.25}\n", head)
	}
	benchmarkReader(b, content)
}

func BenchmarkConsole(b *testing.B) {
	chunk := bytes.Repeat([]byte(`2026-03-01T12:00:00.1234567Z {"level":"info","msg":"reconciled","namespace":"shop","name":"cart","took":"12ms"}`+"\n"), 10_000)
	b.SetBytes(int64(len(chunk)))
	console := joblog.NewReader("job.log", formats.List())
	console.Activate(results.AllFormats, true)
	for b.Loop() {
		console.Feed(chunk, 1)
	}
}

func BenchmarkDetect(b *testing.B) {
	head := bytes.Repeat([]byte(`{"level":"info","msg":"reconciled"}`+"\n"), 1_800)
	for b.Loop() {
		formats.Detect("pods/api/current.log", head)
	}
}
