package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newBacktestCommand(a *app) *cobra.Command {
	var o pipeline.BacktestOptions
	cmd := &cobra.Command{
		Use:   "backtest",
		Short: "Measure how often the verdicts would have been right",
		Long: `Replay history, judging each failure with only what was known at the time, and
score the verdicts by what happened next:

  caught    flakes that were called flake
  excused   lasting failures that were called flake
  named     lasting failures that were called regression or broken
  blamed    flakes that were called regression or broken

With --rules, the draft is added to the built-in and the project's rules, and
the verdicts that it would have changed are listed.`,
		Example: `  flakesift backtest --history ci.db
  flakesift backtest --since 30d --rules drafts/ --json backtest.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := a.pipeline.Backtest(cmd.Context(), o)
			return err
		},
	}
	cmd.Flags().StringArrayVar(&o.Project.RuleDirs, "rules", nil, "show what the draft rules in `DIR` would have changed; repeatable")
	cmd.Flags().BoolVar(&o.Project.NoBuiltinRules, "no-builtin-rules", false, "disable the built-in rules")
	addHistoryFlag(cmd, &o.Project)
	addOutputFlags[*backtest.Result](cmd, &o.Outputs)
	cmd.Flags().Var(&o.Since, "since", "classify only the jobs since this `AGE` or date (default all)")
	cmd.Flags().StringVar(&o.Repo, "repo", "", "replay only the repository `OWNER/NAME` (default all)")
	return cmd
}
