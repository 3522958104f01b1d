package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newExplainCommand(a *app) *cobra.Command {
	var o pipeline.ExplainOptions
	cmd := &cobra.Command{
		Use:   "explain SOURCE...",
		Short: "Show how a failure got its verdict",
		Long: `Explain shows each decision step, the model's features, the rules that matched,
the rules that nearly matched with the condition that failed, and a timeline of
the evidence around the test. Without --test it explains every failure.`,
		Example: `  flakesift explain artifacts/ --test test_checkout`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			_, err := a.pipeline.Explain(cmd.Context(), o)
			return err
		},
	}
	addInputFlags(cmd, &o.InputOptions)
	addOutputFlags[[]analyze.Explanation](cmd, &o.Outputs)
	cmd.Flags().StringVar(&o.Test, "test", "", "the test's `NAME`, or a substring of it")
	return cmd
}
