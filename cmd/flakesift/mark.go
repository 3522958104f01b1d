package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newMarkCommand(a *app) *cobra.Command {
	o := pipeline.MarkOptions{Expires: pipeline.Days(pipeline.DefaultMarkDays)}
	cmd := &cobra.Command{
		Use:   "mark SOURCE... [--test NAME] --as flake|regression",
		Short: "Record your own decision about a failure",
		Long: `Mark records that a failure is a flake or a regression. Until the mark expires,
classify gives that verdict to the failure and to similar failures of the same
test. It does not apply if the test fails in another way.

Omit --test for a job-level failure.`,
		Example: `  flakesift mark artifacts/ --test test_cart --as flake --issue https://github.com/acme/shop/issues/7
  flakesift mark https://github.com/acme/shop/actions/runs/8841 --as regression
  flakesift mark list`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			return a.pipeline.Mark(cmd.Context(), o)
		},
	}
	addConfigFlag(cmd, &o.Project)
	addHistoryFlag(cmd, &o.Project)
	addSourceFlags(cmd, &o.Source)
	flags := cmd.Flags()
	flags.StringVar(&o.Selector.Test, "test", "", "the full `NAME` of the test that failed")
	flags.StringVar(&o.Selector.Containing, "containing", "", "of several failures, the one whose message contains `TEXT`")
	flags.StringVar((*string)(&o.Verdict), "as", "", "the `VERDICT`: flake or regression")
	flags.StringVar(&o.IssueURL, "issue", "", "the `URL` at which the failure is tracked")
	flags.StringVar(&o.Author, "by", "", "your `NAME` (default $GITHUB_ACTOR, or your login)")
	flags.Var(&o.Expires, "expires", "let the mark expire at this `AGE`, or on a date")
	cmd.AddCommand(newMarkListCommand(a), newMarkRemoveCommand(a))
	return cmd
}

func newMarkListCommand(a *app) *cobra.Command {
	var o pipeline.ListMarksOptions
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the marks",
		Long:    "List shows each mark with its id, oldest first. Expired ones stay until the history is pruned.",
		Example: "  flakesift mark list --json -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := a.pipeline.ListMarks(cmd.Context(), o)
			return err
		},
	}
	addHistoryFlag(cmd, &o.Project)
	addOutputFlags[[]ci.Mark](cmd, &o.Outputs)
	cmd.Flags().StringVar(&o.Repo, "repo", "", "list only those of the repository `OWNER/NAME`")
	return cmd
}

func newMarkRemoveCommand(a *app) *cobra.Command {
	var o pipeline.ProjectOptions
	cmd := &cobra.Command{
		Use:     "remove ID...",
		Short:   "Remove marks",
		Long:    "Remove takes the ids that flakesift mark list shows. If one is unknown, no mark is removed.",
		Example: "  flakesift mark remove b5928b556485",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.pipeline.RemoveMarks(cmd.Context(), o, ids)
		},
	}
	addHistoryFlag(cmd, &o)
	return cmd
}
