//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/testutil/testoutput"
)

// growthCase is timed at a tenth of its usual size, at that size, and at ten times that.
type growthCase struct {
	name, unit string
	usualSize  int
	// prepare writes an input of the given size, and returns the command to time.
	prepare func(in *inputs, size int) invocation
}

// listGrowthCases returns the cases. The Action sends its requests to apiURL.
func listGrowthCases(apiURL string) []growthCase {
	var cases []growthCase
	for _, format := range testoutput.ListFormats() {
		cases = append(cases, newReaderCase(format))
	}
	const job, db = "job", "--history=ci.db"
	return append(cases,
		growthCase{"`classify` of a job log without tests", "KB", 1000, func(in *inputs, size int) invocation {
			in.writeFile("job/job.log", func(w io.Writer) { writeJobLog(w, size*1000) })
			return invocation{args: classifyArgs(job)}
		}},
		newJobCase("`classify` in every format", invocation{args: classifyArgs(job, "--junit", "out.xml", "--markdown", "out.md", "--html", "out.html")}),
		newJobCase("`explain`", invocation{args: []string{"explain", job, "--test", "test_case_0[variant-0]"}}),
		newJobCase("`evidence`", invocation{args: []string{"evidence", job}}),
		newJobCase("`compare`", invocation{args: []string{"compare", job, "rerun"}}),
		newJobCase("`doctor`", invocation{args: []string{"doctor", job}}),
		newJobCase("`ingest`", invocation{args: []string{"ingest", job, "--history=new.db"}}),
		newJobCase("`mark`", invocation{args: []string{"mark", job, "--test", "test_case_0[variant-0]", "--as", "flake", "--by", "bench", "--history=new.db"}}),
		newJobCase("`rules suggest`", invocation{args: []string{"rules", "suggest", job, "--test", "test_case_0[variant-0]"}}),
		newJobCase("The Action", invocation{args: []string{"action"}, environment: []string{
			"INPUT_SOURCE=job", "RUNNER_TEMP=.", "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=new.md", "GITHUB_API_URL=" + apiURL,
			"GITHUB_EVENT_NAME=push", "GITHUB_REPOSITORY=acme/shop", "GITHUB_RUN_ID=1",
		}}),
		newJobCase("MCP `classify`", newToolCall("classify", `{"sources": ["job"]}`)),
		newJobCase("MCP `explain`", newToolCall("explain", `{"sources": ["job"], "test": "test_case_0[variant-0]"}`)),

		newRunsCase("`classify` with history", invocation{args: classifyArgs(job, db)}),
		newRunsCase("`report`", invocation{args: []string{"report", db, "--since", "29d", "--json", "-", "--markdown", "out.md", "--html", "out.html"}}),
		newRunsCase("`backtest`", invocation{args: []string{"backtest", db}}),
		newRunsCase("`history search`", invocation{args: []string{"history", "search", "timeout", db}}),
		newRunsCase("`history search --similar`", invocation{args: []string{"history", "search", "--similar", "TimeoutError: cart-0 was not Ready after 60s", db}}),
		newRunsCase("`history test`", invocation{args: []string{"history", "test", "checkout", db}}),
		newRunsCase("`history export`", invocation{args: []string{"history", "export", db}}),
		newRunsCase("MCP `search_history`", newToolCall("search_history", `{"text": "timeout"}`, db)),
		newRunsCase("MCP `get_test_history`", newToolCall("get_test_history", `{"name": "checkout"}`, db)),
		newRunsCase("MCP `get_flake_report`", newToolCall("get_flake_report", `{}`, db)),
		growthCase{"`history import`", "runs", 500, func(in *inputs, size int) invocation {
			in.writeHistory(size, historyTestCount)
			in.runCommand("sh", "-c", `"$0" history export --history ci.db >export.jsonl`, in.binary)
			return invocation{args: []string{"history", "import", "export.jsonl", "--history=new.db"}}
		}},
		growthCase{"`rules lint`", "rules", 50, func(in *inputs, size int) invocation {
			in.writeRules(size)
			return invocation{args: []string{"rules", "lint", "--rules", "rules"}}
		}},
		growthCase{"`init`", "workflows", 30, func(in *inputs, size int) invocation {
			for i := range size {
				in.writeFile(fmt.Sprintf(".github/workflows/%d.yml", i), writeWorkflow)
			}
			return invocation{args: []string{"init"}}
		}},
	)
}

// historyTestCount is the number of tests in each stored run.
const historyTestCount = 500

// newReaderCase classifies one run in the given format, in which one test in 100 fails.
func newReaderCase(format testoutput.Format) growthCase {
	return growthCase{"`classify` of " + string(format), "tests", 5000, func(in *inputs, size int) invocation {
		cases := make([]testoutput.Case, size)
		for i := range cases {
			if cases[i].Name = fmt.Sprint("Case", i); i%100 == 0 {
				cases[i].Message = fmt.Sprintf("AssertionError: expected %d %ss, got 0", i, nouns[i%len(nouns)])
			}
		}
		in.writeFile("job/"+string(format), func(w io.Writer) { in.recordError(format.Write(w, cases)) })
		return invocation{args: classifyArgs("job")}
	}}
}

// newJobCase runs a command on two attempts of a job, with a pod log of a kilobyte for each test.
func newJobCase(name string, command invocation) growthCase {
	return growthCase{name, "tests", 1000, func(in *inputs, size int) invocation {
		in.writeJob("job", size)
		in.writeJob("rerun", size)
		in.writeFile("job/pods/cart.log", func(w io.Writer) { writePodLog(w, 1, size*1000) })
		return command
	}}
}

func newRunsCase(name string, command invocation) growthCase {
	return growthCase{name, "runs", 500, func(in *inputs, size int) invocation {
		in.writeSmallJob("job")
		in.writeHistory(size, historyTestCount)
		return command
	}}
}

// newToolCall returns an MCP session that calls one tool.
func newToolCall(tool, arguments string, flags ...string) invocation {
	return invocation{args: slices.Concat([]string{"mcp"}, flags), requests: strings.Join([]string{
		`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}}`,
		`{"jsonrpc": "2.0", "method": "notifications/initialized"}`,
		fmt.Sprintf(`{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, tool, arguments),
		"",
	}, "\n")}
}

// removeOutputs deletes the files named "new.*", so that each run starts from the same state.
func removeOutputs(dir string) error {
	paths, err := filepath.Glob(filepath.Join(dir, "new.*"))
	for _, path := range paths {
		if err == nil {
			err = os.Remove(path)
		}
	}
	return err
}
