package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/internal/redact"
)

// Exit statuses.
const (
	exitOK      = 0 // passed or flake
	exitFailed  = 1 // regression or broken; a rule failed its examples
	exitError   = 2 // the command could not run
	exitUnknown = 3
)

// exitStatus is the error of a command that has already printed its result.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// app holds the process's streams, environment and clock.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	now            func() time.Time
	log            *logrus.Logger
	pipeline       *pipeline.Pipeline
}

func newApp(stdin io.Reader, stdout, stderr io.Writer, getenv func(string) string, now func() time.Time) *app {
	log := logrus.New()
	log.SetOutput(stderr)
	log.SetFormatter(logFormat{})
	return &app{stdin: stdin, stdout: stdout, stderr: stderr, getenv: getenv, now: now, log: log,
		pipeline: &pipeline.Pipeline{Stdin: stdin, Stdout: stdout, Stderr: stderr, Getenv: getenv, Now: now, Log: log}}
}

// redactEnvironment masks the secret values in environ, which has the form of os.Environ, in every output.
func (a *app) redactEnvironment(environ []string) {
	a.pipeline.Redactor = redact.New(environ)
	a.log.SetFormatter(logFormat{a.pipeline.Redactor})
}

// run runs one command line and returns its exit status.
func (a *app) run(ctx context.Context, args []string) int {
	var verbose bool
	root := &cobra.Command{
		Use:   "flakesift",
		Short: "Say whether a rerun will fix a failed CI job, and why",
		Example: `  flakesift classify artifacts/
  flakesift classify https://github.com/acme/shop/actions/runs/8841
  flakesift init
  flakesift doctor artifacts/`,
		Version:      getVersion(),
		SilenceUsage: true, SilenceErrors: true,
		PersistentPreRun: func(*cobra.Command, []string) {
			if verbose {
				a.log.SetLevel(logrus.DebugLevel)
			}
		},
	}
	root.PersistentFlags().BoolVarP(&verbose, "verbose", "v", false, "also log requests and retries")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newActionCommand(a),
		newBacktestCommand(a),
		newClassifyCommand(a),
		newCollectCommand(a),
		newCompareCommand(a),
		newDoctorCommand(a),
		newEvidenceCommand(a),
		newExplainCommand(a),
		newFetchCommand(a),
		newHistoryCommand(a),
		newIngestCommand(a),
		newInitCommand(a),
		newMarkCommand(a),
		newMCPCommand(a),
		newReportCommand(a),
		newRulesCommand(a),
	)
	root.SetUsageFunc(writeUsage)
	addUsageToArgumentErrors(root)
	root.SetArgs(args)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	err := root.ExecuteContext(ctx)
	if err := a.pipeline.Close(); err != nil {
		a.log.Warn(err)
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		a.log.Error(err)
		return exitError
	}
	return exitOK
}
