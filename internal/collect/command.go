package collect

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// The shell's exit codes for a command that did not run, or was killed.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
	exitSignalBase    = 128
)

// pipeCloseTimeout is how long output is still read after the command has
// exited. A background process that it started may hold the pipes open.
const pipeCloseTimeout = time.Second

// runCommand runs the command with its streams and signals passed through, and
// copies its output to the job log.
func runCommand(options *Options, output *output) (exitCode int, conclusion ci.Conclusion) {
	jobLog := output.newAppendFile(jobLogName, &output.jobLogBudget)
	defer jobLog.close()
	stdoutLog, stderrLog := newJobLogWriter(jobLog, options.Now), newJobLogWriter(jobLog, options.Now)
	defer stderrLog.flush()
	defer stdoutLog.flush()

	cmd := exec.Command(options.Command[0], options.Command[1:]...)
	cmd.Env, cmd.Stdin, cmd.WaitDelay = options.Environ, options.Stdin, pipeCloseTimeout
	cmd.Stdout, cmd.Stderr = io.MultiWriter(options.Stdout, stdoutLog), io.MultiWriter(options.Stderr, stderrLog)

	signals := make(chan os.Signal, 8)
	signal.Notify(signals, getForwardedSignals()...)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		fmt.Fprintf(cmd.Stderr, "flakesift collect: cannot run the command: %v\n", err)
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return exitNotFound, ci.Failure
		}
		return exitNotExecutable, ci.Failure
	}

	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // cmd.ProcessState has the outcome
		close(exited)
	}()
	conclusion = ci.Failure
	for {
		select {
		case received := <-signals:
			if received == os.Interrupt || received == syscall.SIGTERM {
				conclusion = ci.Cancelled
			}
			if !isDeliveredByTerminal(received) {
				_ = cmd.Process.Signal(received) // fails only if the command has exited
			}
		case <-exited:
			if cmd.ProcessState.Success() && conclusion != ci.Cancelled {
				conclusion = ci.Success
			}
			return getExitCode(cmd.ProcessState), conclusion
		}
	}
}

func getExitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitSignalBase + int(status.Signal())
	}
	return state.ExitCode()
}
