package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
)

func newEvidenceCommand(a *app) *cobra.Command {
	var o pipeline.EvidenceOptions
	cmd := &cobra.Command{
		Use:   "evidence SOURCE...",
		Short: "Print the records that rules see, as JSON lines",
		Long: `Evidence prints every log entry, Kubernetes event and container state in a job,
with the fields that rules can test. An event that several files repeat is
printed once. Files that cannot be read completely are named on standard error.`,
		Example: `  flakesift evidence must-gather.tar.gz | jq 'select(.type == "Warning")'
  flakesift evidence kubelet.log --started 2026-07-20T09:50:00Z`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			return a.pipeline.PrintEvidence(cmd.Context(), o)
		},
	}
	addConfigFlag(cmd, &o.Project)
	addSourceFlags(cmd, &o.Source)
	return cmd
}
