package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
)

func newFetchCommand(a *app) *cobra.Command {
	var o pipeline.FetchOptions
	cmd := &cobra.Command{
		Use:   "fetch SOURCE... --out DIR",
		Short: "Save CI jobs to classify offline",
		Long: `Fetch saves each job of a GitHub run, job or PR, a Prow build or an OCI artifact
in a directory of its own, with a flakesift.job.json, and prints the directories.
Fetching a job again updates its copy. A file that cannot be fetched is named on
standard error and recorded as a problem of its job.`,
		Example: `  flakesift fetch https://github.com/acme/shop/actions/runs/8841 --out jobs
  flakesift fetch oci://registry.example/acme/artifacts:e2e-x7k2p --pr 12 --out jobs
  flakesift classify jobs`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			_, err := a.pipeline.Fetch(cmd.Context(), o)
			return err
		},
	}
	cmd.Flags().StringVarP(&o.OutputDir, "out", "o", "", "save the jobs below `DIR`")
	cmd.Flags().BoolVar(&o.IncludeGreen, "green", false, "also save the test results of a GitHub run's green jobs, for ingest")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	addConfigFlag(cmd, &o.Project)
	addSourceFlags(cmd, &o.Source)
	return cmd
}
