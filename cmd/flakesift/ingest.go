package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
)

func newIngestCommand(a *app) *cobra.Command {
	var o pipeline.IngestOptions
	cmd := &cobra.Command{
		Use:   "ingest SOURCE...",
		Short: "Store passed and failed jobs in the history",
		Long: `Ingest stores which tests passed and how the others failed, so that classify
can tell a known flake from a new failure. Ingesting twice changes nothing.

A SOURCE is anything that classify accepts. With --since, a URL stands for every
run of its workflow, Prow job or OCI repository. Runs that an earlier ingest
fetched are skipped, so an interrupted ingest resumes.`,
		Example: `  flakesift ingest jobs/
  flakesift ingest junit.xml --job e2e --run 8841 --commit 9f2c1e7 --branch main
  flakesift ingest https://github.com/acme/shop/actions/workflows/e2e.yml --since 14d --max-requests 800`,
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			_, err := a.pipeline.Ingest(cmd.Context(), o)
			return err
		},
	}
	addRuleFlags(cmd, &o.Project)
	addHistoryFlag(cmd, &o.Project)
	addSourceFlags(cmd, &o.Source)
	cmd.Flags().Var(&o.Since, "since", "ingest every run of a URL's workflow or job since this `AGE` or date")
	cmd.Flags().UintVar(&o.MaxRequests, "max-requests", 0, "stop after `N` requests to GitHub's API (default no limit)")
	// These facts identify one run, and --since selects many.
	for _, fact := range []string{"run", "attempt", "conclusion", "commit", "base", "pr", "started", "finished", "url"} {
		cmd.MarkFlagsMutuallyExclusive("since", fact)
	}
	return cmd
}
