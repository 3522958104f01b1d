package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze/doctor"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newDoctorCommand(a *app) *cobra.Command {
	var o pipeline.DoctorOptions
	cmd := &cobra.Command{
		Use:   "doctor [SOURCE...]",
		Short: "Check which missing inputs limit the verdicts",
		Long: `Doctor checks the test results, job facts, test times, cluster evidence and
linked hosts of a job, and the history, its base-branch runs and the GitHub
token's read permissions. It prints the fix for each check that fails.

A SOURCE is a file, directory, archive or URL that classify accepts; a failed
job shows the most. Without one, the checks of a job are skipped.

The exit status is 0 if no check fails, 1 if one does, and 2 on an error.`,
		Example: `  flakesift doctor artifacts/
  flakesift doctor https://github.com/acme/shop/actions/runs/8841 --json -`,
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			result, err := a.pipeline.RunDoctor(cmd.Context(), o)
			if err == nil && !result.OK {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	addRuleFlags(cmd, &o.Project)
	addHistoryFlag(cmd, &o.Project)
	addSourceFlags(cmd, &o.Source)
	addOutputFlags[*doctor.Report](cmd, &o.Outputs)
	return cmd
}
