//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/flakesift/flakesift/internal/atomicfile"
)

// inputs writes one case's files. It keeps its first error.
type inputs struct {
	dir, binary string
	scale       float64
	err         error
}

func (in *inputs) recordError(err error) { in.err = cmp.Or(in.err, err) }

func (in *inputs) scaleSize(size int) int { return max(int(float64(size)*in.scale), 1) }

// writeFile streams its content, because a child process inherits its parent's peak memory.
func (in *inputs) writeFile(name string, write func(io.Writer)) {
	in.recordError(atomicfile.Write(filepath.Join(in.dir, name), func(w io.Writer) error {
		write(w)
		return nil
	}))
}

func (in *inputs) runCommand(command ...string) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = in.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		in.recordError(fmt.Errorf("%v: %w\n%s", command, err, out))
	}
}

// writeHistory runs in another process, for the same reason that writeFile streams.
func (in *inputs) writeHistory(runCount, testCount int) {
	self, err := os.Executable()
	in.recordError(cmp.Or(err, os.MkdirAll(in.dir, 0o755)))
	in.runCommand(self, "-write-history", fmt.Sprintf("%d %d", runCount, testCount))
}

// writeJob writes a failed job of a pull request, in which one test in 20 fails.
func (in *inputs) writeJob(dir string, testCount int) {
	in.writeFile(dir+"/junit.xml", func(w io.Writer) { writeJUnit(w, testCount, 20) })
	in.writeFile(dir+"/flakesift.job.json", func(w io.Writer) {
		fmt.Fprintf(w, `{"repo": "acme/shop", "name": "upgrade", "run": %q, "branch": "main", "pr": 1, "conclusion": "failure", "started": %q}`,
			dir, time.Now().Format(time.RFC3339))
	})
}

func (in *inputs) writeSmallJob(dir string) { in.writeJob(dir, 60) }

func (in *inputs) writeLogs(size int) {
	const fileSize = 4 * mb
	for i := range max(in.scaleSize(size)/fileSize, 1) {
		in.writeFile(fmt.Sprintf("job/pods/%d.log", i), func(w io.Writer) { writePodLog(w, i, fileSize) })
	}
}

// writeRules writes the same patterns as rules and as a list, and returns the arguments with the flags to use them.
func (in *inputs) writeRules(count int, args ...string) []string {
	in.writeFile("patterns", func(w io.Writer) {
		for i := range count {
			fmt.Fprintln(w, formatPattern(i))
		}
	})
	in.writeFile("rules/all.yaml", func(w io.Writer) {
		fmt.Fprintln(w, "rules:")
		for i := range count {
			fmt.Fprintf(w, "- {id: p%d, summary: s, verdict: note, in: log, match: {text: '%s'}}\n", i, formatPattern(i))
		}
	})
	return append(args, "--no-builtin-rules", "--rules", "rules")
}

func (in *inputs) writeMustGather() {
	in.writeFile("job/junit.xml", func(w io.Writer) { writeJUnit(w, 300, 100) })
	for i := range in.scaleSize(1150) {
		namespace := fmt.Sprintf("job/gather/namespaces/team-%d", i/23)
		if i%23 == 0 {
			in.writeFile(namespace+"/core/events.yaml", func(w io.Writer) { writeEvents(w, 200) })
		}
		pod := fmt.Sprintf("%s/pods/cart-%d", namespace, i)
		in.writeFile(pod+"/pod.yaml", func(w io.Writer) { writeResource(w, "Pod", i) })
		in.writeFile(pod+"/app/app/logs/current.log", func(w io.Writer) { writePodLog(w, i, 65_000) })
		in.writeFile(fmt.Sprintf("%s/apps/cart-%d.yaml", namespace, i), func(w io.Writer) { writeResource(w, "Deployment", i) })
	}
}
