//go:build unix

// Command bench times flakesift, as a whole process, on inputs that it
// generates. Run it from the repository's root. It prints two tables: large
// inputs beside other tools, and every verb and reader at three sizes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

type options struct {
	scale    float64
	runCount int
	filter   *regexp.Regexp
	table    string
	binary   string
	// dir holds the current case's input.
	dir string
}

func main() {
	o := options{filter: regexp.MustCompile("")}
	flag.Float64Var(&o.scale, "scale", 1, "multiply every input's size")
	flag.IntVar(&o.runCount, "runs", 5, "the `count` of runs to take the median of")
	flag.TextVar(o.filter, "only", o.filter, "run the cases whose names match this `pattern`")
	flag.StringVar(&o.table, "table", "", "print only this `table`: peers or growth")
	flag.StringVar(&o.binary, "binary", "", "time this `file`, and build nothing")
	yamlPath := flag.String("parse-yaml", "", "internal: parse a `file` whole, as the peer of the event reader")
	historySize := flag.String("write-history", "", "internal: write ci.db with these `counts` of runs and tests")
	flag.Parse()
	// A child process inherits this one's peak memory, which must stay below any that is measured.
	debug.SetGCPercent(25)
	var err error
	switch {
	case *yamlPath != "":
		err = parseWholeYAML(*yamlPath)
	case *historySize != "":
		err = writeSyntheticHistory(*historySize)
	default:
		err = runBenchmarks(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseWholeYAML(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var list struct {
		Items []struct{ Reason, Message, Type string }
	}
	return yaml.Unmarshal(data, &list)
}

func writeSyntheticHistory(counts string) error {
	var runCount, testCount int
	if _, err := fmt.Sscan(counts, &runCount, &testCount); err != nil {
		return fmt.Errorf("-write-history is %q, expected two integers: %w", counts, err)
	}
	ctx := context.Background()
	db, err := store.Open(ctx, "ci.db")
	if err != nil {
		return err
	}
	_, err = db.Add(ctx, synthetic.History(time.Now(), runCount, testCount)...)
	return errors.Join(err, db.Close())
}

func runBenchmarks(o options) error {
	if o.runCount < 1 || o.table != "" && o.table != "peers" && o.table != "growth" {
		return fmt.Errorf("-runs is %d and -table is %q, expected a positive count, and peers or growth", o.runCount, o.table)
	}
	root, err := os.MkdirTemp("", "flakesift-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	if o.dir = filepath.Join(root, "case"); o.binary == "" {
		o.binary = filepath.Join(root, "flakesift")
		if output, err := exec.Command("go", "build", "-o", o.binary, "./cmd/flakesift").CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w\n%s", err, output)
		}
	}
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	// A failed case is reported, and the others still run.
	var errs []error
	printRow := func(name string, measureRow func() (string, error)) {
		if !o.filter.MatchString(name) {
			return
		}
		row, err := measureRow()
		if err = errors.Join(err, os.RemoveAll(o.dir)); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
			return
		}
		fmt.Printf("| %s %s|\n", name, row)
	}
	if o.table != "growth" {
		fmt.Println("| Case | Time | CPU | Memory | Against a peer |\n|---|--:|--:|--:|---|")
		for _, c := range peerCases {
			printRow(c.name, func() (string, error) { return o.measurePeerCase(c) })
		}
		fmt.Println()
	}
	if o.table != "peers" {
		fmt.Println("| Case | Usual size | CPU at a tenth | CPU | CPU at ten times | Growth | Memory at ten times |\n|---|--:|--:|--:|--:|--:|--:|")
		// Without the API, the Action classifies its local source with the facts of the environment.
		api := httptest.NewServer(http.NotFoundHandler())
		defer api.Close()
		for _, c := range listGrowthCases(api.URL) {
			printRow(c.name, func() (string, error) { return o.measureGrowthCase(c) })
		}
	}
	return errors.Join(errs...)
}

func (o options) measurePeerCase(c peerCase) (string, error) {
	in := &inputs{dir: o.dir, scale: o.scale, binary: o.binary}
	args, peerCommand := c.prepare(in)
	if in.err != nil {
		return "", in.err
	}
	own, err := measureMedian(o.dir, o.binary, invocation{args: args}, o.runCount)
	if err != nil {
		return "", err
	}
	comparison := ""
	if peerCommand != nil {
		peer, err := measureMedian(o.dir, peerCommand[0], invocation{args: peerCommand[1:], environment: os.Environ()}, o.runCount)
		if comparison = "needs " + peerCommand[0]; err == nil {
			comparison = fmt.Sprintf("%.1fx %s", peer.wall.Seconds()/own.wall.Seconds(), c.peer)
		} else if !errors.Is(err, exec.ErrNotFound) {
			return "", err
		}
	}
	return fmt.Sprintf("| %.3f s | %.2f s | %d MiB | %s ", own.wall.Seconds(), own.cpu.Seconds(), own.peakMiB, comparison), nil
}

func (o options) measureGrowthCase(c growthCase) (string, error) {
	var usages [3]usage
	in := &inputs{dir: o.dir, scale: o.scale, binary: o.binary}
	usualSize := in.scaleSize(c.usualSize)
	for i, size := range []int{max(usualSize/10, 1), usualSize, usualSize * 10} {
		in.recordError(os.RemoveAll(o.dir))
		command := c.prepare(in, size)
		if in.err == nil {
			usages[i], in.err = measureMedian(o.dir, o.binary, command, o.runCount)
		}
		if in.err != nil {
			return "", fmt.Errorf("%d %s: %w", size, c.unit, in.err)
		}
	}
	small, usual, large := usages[0].cpu.Seconds(), usages[1].cpu.Seconds(), usages[2].cpu.Seconds()
	return fmt.Sprintf("| %d %s | %.3f s | %.3f s | %.3f s | %.1fx | %d MiB ", usualSize, c.unit, small, usual, large, large/usual, usages[2].peakMiB), nil
}
