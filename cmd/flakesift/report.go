package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze/trend"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newReportCommand(a *app) *cobra.Command {
	o := pipeline.ReportOptions{Since: pipeline.Days(pipeline.DefaultReportDays)}
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Rank the causes of a period's failures, and say what to fix first",
		Long: `Report reads history and says how each job did, which causes had the most impact
and who owns them, what is failing now, what is new and what is probably fixed.
It also drafts rules for the largest unexplained causes, checks the rules' health,
and lists the tests that could be quarantined.

With --issue it keeps one tracking issue on GitHub up to date, which needs a
token with "issues: write". The exit status is 0 whatever the report says, and 2
if it could not be built or published.`,
		Example: `  flakesift report --history ci.db --since 14d --html report.html
  flakesift report --since 2026-10-01 --until 2026-11-01 --json -
  flakesift report --owner @acme/checkout
  flakesift report --draft 3f9c2a71be04 > .flakesift/rules/ledger.yaml
  flakesift report --issue --cause-issues 3 --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := a.pipeline.Report(cmd.Context(), o)
			return err
		},
	}
	addRuleFlags(cmd, &o.Project)
	addHistoryFlag(cmd, &o.Project)
	addOutputFlags[*trend.Report](cmd, &o.Outputs)
	flags := cmd.Flags()
	flags.Var(&o.Since, "since", "start the period this `AGE` before its end, or at a date")
	flags.Var(&o.Until, "until", "end the period this `AGE` ago, or at a date (default now)")
	flags.StringVar(&o.Repo, "repo", "", "report on `OWNER/NAME`, if the history holds several repositories")
	flags.StringVar(&o.CodeownersPath, "codeowners", "", "read the tests' owners from `FILE` (default CODEOWNERS in .github, . or docs)")
	flags.StringVar(&o.Owner, "owner", "", "report only the causes of this `OWNER`")
	flags.StringVar(&o.GroupBy, "group-by", "", "group the causes by `KEY`; the only key is owner")
	flags.StringVar(&o.Draft, "draft", "", "print a draft rule for the cause with this `FINGERPRINT`, instead of the report")
	flags.BoolVar(&o.Issue, "issue", false, "keep one tracking issue up to date")
	flags.IntVar(&o.Tracking.Causes, "cause-issues", 0, "with --issue, give the worst `N` causes an issue each")
	flags.BoolVar(&o.Tracking.DryRun, "dry-run", false, "with --issue, print what would change, and change nothing")
	return cmd
}
