package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
)

func newHistoryCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Query, export, import and prune the stored history",
		Long: `History is what flakesift ingest has stored of past jobs, in a SQLite file or
in PostgreSQL. These commands query it, move it and keep it small.`,
		Example: `  flakesift history search 'connection reset'
  flakesift history test test_checkout
  flakesift history export | flakesift history import --history postgres://db.example/flakes
  flakesift history prune --keep 90d`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newHistorySearchCommand(a), newHistoryTestCommand(a), newHistoryVerifyCommand(a), newHistorySuspectsCommand(a))
	cmd.AddCommand(newExportCommand(a), newImportCommand(a), newPruneCommand(a))
	return cmd
}

func newExportCommand(a *app) *cobra.Command {
	var o pipeline.ExportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the history to standard output as JSON lines",
		Long: `Export writes one line for each job, visited run and mark. Equal histories give
equal bytes, and every later release can import them.`,
		Example: `  flakesift history export | zstd > history.jsonl.zst`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.pipeline.ExportHistory(cmd.Context(), o)
		},
	}
	addHistoryFlag(cmd, &o.Project)
	cmd.Flags().StringVar(&o.Repo, "repo", "", "export only the repository `OWNER/NAME`")
	return cmd
}

func newImportCommand(a *app) *cobra.Command {
	var o pipeline.ImportOptions
	cmd := &cobra.Command{
		Use:   "import [FILE]...",
		Short: "Add exported history to this one",
		Long: `Import reads an export from files or standard input. Importing it twice changes
nothing. An invalid line is reported and gives exit status 2, but the other
lines are still added; after ten invalid lines the import stops.`,
		Example: `  flakesift history import history.jsonl
  zstd -dc history.jsonl.zst | flakesift history import`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			o.Paths = paths
			return a.pipeline.ImportHistory(cmd.Context(), o)
		},
	}
	addHistoryFlag(cmd, &o.Project)
	return cmd
}

func newPruneCommand(a *app) *cobra.Command {
	o := pipeline.PruneOptions{Keep: pipeline.Days(90)}
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove old jobs and expired marks",
		Long: `Prune removes the jobs that are older than --keep, and the marks that have
expired. Verdicts look back 30 days, and a report compares its period with the
one before. A history of several repositories needs --repo or --all.`,
		Example: `  flakesift history prune --keep 90d
  flakesift history prune --history postgres://db.example/flakes --repo acme/shop`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.pipeline.PruneHistory(cmd.Context(), o)
		},
	}
	addHistoryFlag(cmd, &o.Project)
	cmd.Flags().Var(&o.Keep, "keep", "keep the jobs since this `AGE` or date")
	cmd.Flags().StringVar(&o.Repo, "repo", "", "prune only the repository `OWNER/NAME`")
	cmd.Flags().BoolVar(&o.AllRepos, "all", false, "prune every repository")
	cmd.MarkFlagsMutuallyExclusive("repo", "all")
	return cmd
}
