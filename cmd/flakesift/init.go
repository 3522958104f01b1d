package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/internal/workflows"
)

func newInitCommand(a *app) *cobra.Command {
	var o pipeline.InitOptions
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write the GitHub workflows and the configuration for a repository",
		Long: `Init selects the workflows whose steps run tests, and reads .tekton and Prow files
for further jobs, their artifact hosts and their rerun command. It writes the
workflows that classify failed runs, classify on request and report nightly, and
.flakesift/config.yaml. It prints what it selected, what it left out, and why.

It replaces a workflow file only with --force, and never replaces the configuration.`,
		Example: `  flakesift init
  flakesift init --workflow e2e.yml --workflow "Upgrade tests" --rerun
  flakesift init --source oci://registry.example/acme/artifacts:shop-e2e`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Dir = cmp.Or(append(args, ".")...)
			return a.pipeline.Init(cmd.Context(), o)
		},
	}
	cmd.Flags().StringArrayVar(&o.WorkflowNames, "workflow", nil, "watch the workflow with this `NAME` or file; repeatable (default those that run tests)")
	cmd.Flags().StringArrayVar(&o.Sources, "source", nil, "add a Konflux pipeline or a Prow job to the nightly workflow, as a `URL`; repeatable")
	cmd.Flags().BoolVar(&o.External, "external", false, "add the workflow for Konflux and Prow jobs")
	cmd.Flags().BoolVar(&o.Rerun, "rerun", false, "let the workflows rerun a run whose every failure is a flake")
	cmd.Flags().StringVar(&o.Ref, "ref", workflows.SelectRef(getVersion()), "the tag, commit or branch of the action, as a `REF`")
	cmd.Flags().BoolVar(&o.Force, "force", false, "replace workflow files that differ")
	return cmd
}
