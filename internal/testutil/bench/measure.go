//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// invocation is one command line, with its input.
type invocation struct {
	args []string
	// environment is all that the process gets, so that a CI system's variables change nothing.
	environment []string
	// requests are MCP messages for standard input, which is closed once the tool has answered.
	requests string
}

type usage struct {
	wall, cpu time.Duration
	peakMiB   int64
}

// measureMedian returns the run with the median wall time, and the highest peak memory of any.
func measureMedian(dir, program string, command invocation, runCount int) (usage, error) {
	usages, peakMiB := make([]usage, runCount), int64(0)
	for i := range usages {
		var err error
		if usages[i], err = measure(dir, program, command); err != nil {
			return usage{}, err
		}
		peakMiB = max(peakMiB, usages[i].peakMiB)
	}
	slices.SortFunc(usages, func(a, b usage) int { return cmp.Compare(a.wall, b.wall) })
	median := usages[runCount/2]
	median.peakMiB = peakMiB
	return median, nil
}

func measure(dir, program string, command invocation) (usage, error) {
	if err := removeOutputs(dir); err != nil {
		return usage{}, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(program, command.args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append([]string{}, command.environment...), &stderr
	started := time.Now()
	var err error
	if command.requests != "" {
		err = runSession(cmd, command.requests)
	} else {
		// ripgrep stops at a file's first match if its output is the null device, so it gets a pipe.
		cmd.Stdout = io.Discard
		err = cmd.Run()
	}
	// Exit statuses 1 and 3 are verdicts.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 && exit.ExitCode() != 3) {
		return usage{}, fmt.Errorf("%w\n%s", err, stderr.Bytes())
	}
	state := cmd.ProcessState
	result := usage{wall: time.Since(started), cpu: state.UserTime() + state.SystemTime(), peakMiB: state.SysUsage().(*syscall.Rusage).Maxrss >> 10}
	if runtime.GOOS == "darwin" {
		result.peakMiB >>= 10 // it counts bytes
	}
	return result, nil
}

// runSession sends the requests, and waits for the answers to the handshake and the tool call.
func runSession(cmd *exec.Cmd, requests string) error {
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := cmp.Or(stdinErr, stdoutErr, cmd.Start()); err != nil {
		return err
	}
	_, err := io.WriteString(stdin, requests)
	responses := bufio.NewReader(stdout)
	for response := ""; err == nil && !strings.Contains(response, `"id":2`); {
		if response, err = responses.ReadString('\n'); strings.Contains(response, `"isError":true`) || strings.Contains(response, `"id":2,"error"`) {
			err = fmt.Errorf("the tool call failed: %s", response)
		}
	}
	return cmp.Or(err, errors.Join(stdin.Close(), cmd.Wait()))
}
