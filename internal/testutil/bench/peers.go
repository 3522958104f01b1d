//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
)

const mb = 1_000_000

// peerCase is a large input, timed beside another tool where one exists. prepare writes its inputs, and returns
// flakesift's arguments and, if there is a peer, its command.
type peerCase struct {
	name, peer string
	prepare    func(*inputs) (args, peer []string)
}

func classifyArgs(more ...string) []string {
	return append([]string{"classify", "--json", "-"}, more...)
}

// newSingleFileCase returns a case that classifies one file, with no peer.
func newSingleFileCase(name string, write func(*inputs, io.Writer)) peerCase {
	return peerCase{name: name, prepare: func(in *inputs) (args, peer []string) {
		in.writeFile("job/input", func(w io.Writer) { write(in, w) })
		return classifyArgs("job"), nil
	}}
}

func newHistoryCase(name string, args ...string) peerCase {
	return peerCase{name: name + ", on 5,000 runs of 2,000 tests", prepare: func(in *inputs) (_, _ []string) {
		in.writeSmallJob("job")
		in.writeHistory(in.scaleSize(5000), 2000)
		return append(args, "--history", "ci.db"), nil
	}}
}

func newRipgrepCase(patterns int) peerCase {
	return peerCase{fmt.Sprintf("600 MB of logs, %d rules", patterns), "ripgrep", func(in *inputs) (args, peer []string) {
		in.writeLogs(600 * mb)
		return classifyArgs(in.writeRules(patterns, "job")...), []string{"rg", "-ac", "-f", "patterns", "job"}
	}}
}

var peerCases = []peerCase{
	newSingleFileCase("One small JUnit file", func(_ *inputs, w io.Writer) { writeJUnit(w, 60, 20) }),
	newRipgrepCase(150),
	newRipgrepCase(1000),
	{"600 MB of logs, built-in rules", "ripgrep with 150", func(in *inputs) (args, peer []string) {
		in.writeLogs(600 * mb)
		in.writeRules(150)
		return classifyArgs("job"), []string{"rg", "-ac", "-f", "patterns", "job"}
	}},
	{"200 MB of logs as tar.gz, 150 rules", "ripgrep -z", func(in *inputs) (args, peer []string) {
		in.writeLogs(200 * mb)
		in.runCommand("tar", "czf", "job.tar.gz", "job")
		return classifyArgs(in.writeRules(150, "job.tar.gz")...), []string{"rg", "-zac", "-f", "patterns", "job.tar.gz"}
	}},
	{"One 2 GB log, 150 rules", "ripgrep", func(in *inputs) (args, peer []string) {
		in.writeFile("pod.log", func(w io.Writer) { writePodLog(w, 1, in.scaleSize(2000*mb)) })
		return classifyArgs(in.writeRules(150, "pod.log")...), []string{"rg", "-ac", "-f", "patterns", "pod.log"}
	}},
	{"200 MB log in which every line matches", "ripgrep", func(in *inputs) (args, peer []string) {
		in.writeFile("pod.log", func(w io.Writer) { writeIncidents(w, in.scaleSize(200*mb)/incidentSize) })
		return classifyArgs(in.writeRules(150, "pod.log")...), []string{"rg", "-ac", "-f", "patterns", "pod.log"}
	}},
	{"Must-gather, 100 MB in 3,500 files", "", func(in *inputs) (args, peer []string) {
		in.writeMustGather()
		return classifyArgs("job"), nil
	}},
	{"The same as tar.gz", "", func(in *inputs) (args, peer []string) {
		in.writeMustGather()
		in.runCommand("tar", "czf", "job.tar.gz", "job")
		return classifyArgs("job.tar.gz"), nil
	}},
	{"The same through `evidence`", "", func(in *inputs) (args, peer []string) {
		in.writeMustGather()
		return []string{"evidence", "job"}, nil
	}},
	{"The same with itself as `--baseline`", "", func(in *inputs) (args, peer []string) {
		in.writeMustGather()
		return classifyArgs("job", "--baseline", "job"), nil
	}},
	{"50 MB event list", "sigs.k8s.io/yaml", func(in *inputs) (args, peer []string) {
		in.writeFile("events.yaml", func(w io.Writer) { writeEvents(w, in.scaleSize(50*mb)/eventSize) })
		self, err := os.Executable()
		in.recordError(err)
		return classifyArgs("events.yaml"), []string{self, "-parse-yaml", "events.yaml"}
	}},
	{"JUnit, 200,000 cases", "Python's ElementTree", func(in *inputs) (args, peer []string) {
		in.writeFile("r.xml", func(w io.Writer) { writeJUnit(w, in.scaleSize(200_000), 1000) })
		return classifyArgs("r.xml"), []string{"python3", "-c", "import xml.etree.ElementTree as e; e.parse('r.xml')"}
	}},
	newSingleFileCase("200 MB of `go test -json`", func(in *inputs, w io.Writer) { writeGoTest(w, in.scaleSize(200*mb), true) }),
	newSingleFileCase("200 MB of `go test -v` in an Actions log", func(in *inputs, w io.Writer) { writeGoTest(w, in.scaleSize(200*mb), false) }),
	{"10,000 failures against 100,000 findings, in every format", "", func(in *inputs) (args, peer []string) {
		in.writeFile("job/r.xml", func(w io.Writer) { writeJUnit(w, in.scaleSize(10_000), 1) })
		in.writeFile("job/pods/kubelet.log", func(w io.Writer) { writeIncidents(w, in.scaleSize(100_000)) })
		return classifyArgs("job", "--junit", "out.xml", "--markdown", "out.md", "--html", "out.html"), nil
	}},
	newHistoryCase("`classify` of a small job", classifyArgs("job")...),
	newHistoryCase("`report` in every format", "report", "--since", "29d", "--json", "-", "--junit", "out.xml", "--markdown", "out.md", "--html", "out.html"),
	newHistoryCase("`backtest`", "backtest"),
	newHistoryCase("`history export`", "history", "export"),
}
