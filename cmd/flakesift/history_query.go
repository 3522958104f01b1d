package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze/query"
	"github.com/flakesift/flakesift/internal/pipeline"
)

// addQueryFlags adds the flags of every history query, for the result type T.
func addQueryFlags[T any](cmd *cobra.Command, o *pipeline.HistoryQueryOptions) {
	addHistoryFlag(cmd, &o.Project)
	addOutputFlags[T](cmd, &o.Outputs)
	cmd.Flags().StringVar(&o.Repo, "repo", "", "read only the repository `OWNER/NAME`")
	cmd.Flags().StringVar(&o.Job, "job", "", "read only the jobs with this `NAME`")
	cmd.Flags().Var(&o.Since, "since", "read only the jobs since this `AGE` or date, such as 14d or 2026-10-30")
}

func newHistorySearchCommand(a *app) *cobra.Command {
	var o pipeline.SearchOptions
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find where and since when an error has occurred",
		Long: `Search finds the stored failures whose excerpt contains TEXT, in any letter
case. With --regex, TEXT is an RE2 expression. With --similar, it is a pasted
error, and failures with the same cause match whatever their IDs and times.
A TEXT of - is read from standard input.`,
		Example: `  flakesift history search 'connection reset' --since 14d
  flakesift history search --similar - < error.txt`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Text, o.FromStdin = args[0], args[0] == "-"
			_, err := a.pipeline.SearchHistory(cmd.Context(), o)
			return err
		},
	}
	addQueryFlags[*query.SearchResult](cmd, &o.HistoryQueryOptions)
	cmd.Flags().BoolVar(&o.Similar, "similar", false, "TEXT is a pasted error")
	cmd.Flags().BoolVar(&o.Regex, "regex", false, "TEXT is an RE2 expression")
	cmd.Flags().StringVar(&o.Test, "test", "", "search only the tests whose name contains `NAME`")
	cmd.Flags().IntVar(&o.Limit, "limit", pipeline.DefaultQueryLimit, "list at most `N` occurrences")
	return cmd
}

func newHistoryTestCommand(a *app) *cobra.Command {
	var o pipeline.TestHistoryOptions
	cmd := &cobra.Command{
		Use:   "test NAME",
		Short: "Show a test's failure rate, causes and breaks",
		Long: `Test summarizes each stored test whose name contains NAME, in any letter case:
its failure rate over time, its causes, and each break with its last good, first
bad and first fixed commit. CLASS::NAME selects among tests with one name.`,
		Example: `  flakesift history test test_checkout --since 30d`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Name = args[0]
			_, err := a.pipeline.GetTestHistory(cmd.Context(), o)
			return err
		},
	}
	addQueryFlags[*query.TestHistories](cmd, &o.HistoryQueryOptions)
	cmd.Flags().IntVar(&o.Limit, "limit", pipeline.DefaultQueryLimit, "list at most `N` tests")
	return cmd
}

func newHistoryVerifyCommand(a *app) *cobra.Command {
	var o pipeline.VerifyFixOptions
	cmd := &cobra.Command{
		Use:   "verify NAME --fix COMMIT|DATE",
		Short: "Tell whether a fix for a test worked",
		Long: `Verify counts a test's passes since a fix, and gives their probability at the
earlier failure rate and how many more would settle the question. The exit
status is 0 whatever the answer.`,
		Example: `  flakesift history verify test_checkout --fix 9f2c41d
  flakesift history verify test_checkout --fix 2026-10-30`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Name = args[0]
			_, err := a.pipeline.VerifyFix(cmd.Context(), o)
			return err
		},
	}
	addQueryFlags[*query.FixReport](cmd, &o.HistoryQueryOptions)
	cmd.Flags().StringVar(&o.Fix, "fix", "", "the fix, as a `COMMIT`, a date or an age")
	cobra.CheckErr(cmd.MarkFlagRequired("fix"))
	cmd.Flags().StringVar(&o.Cause, "cause", "", "count only the cause with this `ID`, from flakesift history test")
	return cmd
}

func newHistorySuspectsCommand(a *app) *cobra.Command {
	var o pipeline.SuspectsOptions
	cmd := &cobra.Command{
		Use:   "suspects NAME",
		Short: "List the commits and PRs that may have broken a test",
		Long: `Suspects takes a test's latest break, or increase in its failure rate, on a base
branch, and lists the commits and PRs of that range from GitHub. Those that
change the test's file or a file in its stack trace come first. A private
repository needs GITHUB_TOKEN with contents: read and pull-requests: read.`,
		Example: `  flakesift history suspects test_checkout`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Name = args[0]
			_, err := a.pipeline.FindSuspects(cmd.Context(), o)
			return err
		},
	}
	addQueryFlags[*query.SuspectReport](cmd, &o.HistoryQueryOptions)
	cmd.Flags().StringVar(&o.FirstBad, "first-bad", "", "select the break or rate increase with this first bad `COMMIT`")
	return cmd
}
