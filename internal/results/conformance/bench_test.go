package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/formats"
	"github.com/flakesift/flakesift/internal/results/resultstest"
	"github.com/flakesift/flakesift/internal/testutil/testoutput"
)

func BenchmarkRead(b *testing.B) {
	cases := make([]testoutput.Case, 5000)
	for i := range cases {
		if cases[i].Name = fmt.Sprint("Case", i); i%100 == 0 {
			cases[i].Message = realMessages[0]
		}
	}
	for _, format := range testoutput.ListFormats() {
		b.Run(string(format), func(b *testing.B) {
			files := resultstest.Files{string(format): formatOutput(b, execution{Format: format, Cases: cases})}
			b.SetBytes(int64(len(files[string(format)])))
			for b.Loop() {
				files.Read(resultstest.FailedJob)
			}
		})
	}
}

// BenchmarkUnrelatedLines measures what an active console reader costs on the other lines of a log.
func BenchmarkUnrelatedLines(b *testing.B) {
	lines := []string{
		"[INFO] Downloaded from central: https://repository.example/org/shop/cart/1.2/cart-1.2.pom (12 kB at 80 kB/s)",
		"  Downloading cart-1.2-py3-none-any.whl (12 kB)",
		"2026-10-30 18:00:00,123 DEBUG shop.cart: took 12 ms to reserve the stock of order 4711",
		"src/cart/total.c:12: note: in expansion of macro 'TAX'",
	}
	for i, format := range formats.List() {
		if format.NewConsoleReader == nil {
			continue
		}
		b.Run(fmt.Sprint(i, "-", strings.TrimSpace(format.Markers[0])), func(b *testing.B) {
			reader := format.NewConsoleReader(&results.Report{})
			for number := 0; b.Loop(); number++ {
				reader.ReadLine(results.Line{Text: lines[number%len(lines)], Number: number})
			}
		})
	}
}
