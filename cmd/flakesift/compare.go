package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze/compare"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newCompareCommand(a *app) *cobra.Command {
	var o pipeline.CompareOptions
	cmd := &cobra.Command{
		Use:   "compare {BEFORE AFTER | RUN}",
		Short: "Say what a rerun changed, and whether another is worth it",
		Long: `Compare says what passed this time, what failed the same way, what failed
differently, what is new and what did not run.

BEFORE and AFTER are anything that classify accepts. RUN is the URL of a run, or a
directory that holds several attempts of one; its last two are compared.`,
		Example: `  flakesift compare attempt-1/ attempt-2/
  flakesift compare https://github.com/acme/shop/actions/runs/8841 --markdown -`,
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Refs = refs
			_, err := a.pipeline.Compare(cmd.Context(), o)
			return err
		},
	}
	addConfigFlag(cmd, &o.Project)
	addOutputFlags[*compare.Comparison](cmd, &o.Outputs)
	return cmd
}
