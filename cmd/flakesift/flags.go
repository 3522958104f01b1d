package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flakesift/flakesift/internal/pipeline"
)

func addConfigFlag(cmd *cobra.Command, o *pipeline.ProjectOptions) {
	cmd.Flags().StringVar(&o.ConfigPath, "config", "", "read the configuration from `FILE` (default "+pipeline.DefaultConfigPath+")")
}

func addHistoryFlag(cmd *cobra.Command, o *pipeline.ProjectOptions) {
	cmd.Flags().StringVar(&o.History, "history", "", "history `DB`: a file, a postgres:// URL or none (default "+pipeline.DefaultHistoryPath+")")
}

// addRuleFlags adds --config, --rules and --no-builtin-rules.
func addRuleFlags(cmd *cobra.Command, o *pipeline.ProjectOptions) {
	addConfigFlag(cmd, o)
	cmd.Flags().StringArrayVar(&o.RuleDirs, "rules", nil, "read rules from `DIR`; repeatable (default "+pipeline.DefaultRulesDir+")")
	cmd.Flags().BoolVar(&o.NoBuiltinRules, "no-builtin-rules", false, "disable the built-in rules")
}

// addSourceFlags adds the job facts and the artifact filters.
func addSourceFlags(cmd *cobra.Command, o *pipeline.SourceOptions) {
	flags, facts := new(pflag.FlagSet), &o.Facts
	flags.StringVar(&facts.Repo, "repo", "", "the job's repository, as `OWNER/NAME`")
	flags.StringVar(&facts.Name, "job", "", "the job's `NAME`, if there is only one job")
	flags.StringVar(&facts.Run, "run", "", "the `ID` of the job's run")
	flags.IntVar(&facts.Attempt, "attempt", 0, "the run's attempt `N`")
	flags.Func("conclusion", "the job's `RESULT`: success, failure, timed_out, cancelled or skipped", func(text string) error {
		return facts.Conclusion.UnmarshalText([]byte(text))
	})
	flags.StringVar(&facts.Commit, "commit", "", "the `SHA` that was tested")
	flags.StringVar(&facts.Base, "base", "", "the `SHA` of the PR's target")
	flags.StringVar(&facts.Branch, "branch", "", "the `NAME` of the branch that ran, or of the PR's target")
	flags.IntVar(&facts.PR, "pr", 0, "the PR's number `N`")
	flags.StringVar(&facts.Author, "author", "", "the `LOGIN` of the PR's author")
	flags.Func("started", "the `TIME` at which the job started, as in "+exampleTime, newTimeParser(&facts.Started))
	flags.Func("finished", "the `TIME` at which the job finished", newTimeParser(&facts.Finished))
	flags.StringVar(&facts.URL, "url", "", "the `URL` of the job's page")
	addFlagGroup(cmd, jobFactsHeading, flags)

	flags = new(pflag.FlagSet)
	flags.StringArrayVar(&o.Fetch.Include, "include", nil, "download the artifacts that match `GLOB`, whatever their size; repeatable")
	flags.StringArrayVar(&o.Fetch.Exclude, "exclude", nil, "skip the artifacts that match `GLOB`; repeatable")
	flags.Int64Var(&o.Fetch.MaxArtifactMB, "max-artifact-mb", 0, "skip the artifacts larger than `N` MB")
	addFlagGroup(cmd, downloadFlagsHeading, flags)
}

const exampleTime = "2026-10-30T18:00:00Z"

func newTimeParser(target *time.Time) func(string) error {
	return func(text string) (err error) {
		if *target, err = time.Parse(time.RFC3339, strings.TrimSpace(text)); err != nil {
			return errors.New("expected a time with a zone, such as " + exampleTime)
		}
		return nil
	}
}

// addInputFlags adds the flags of everything that a verdict is computed from.
func addInputFlags(cmd *cobra.Command, o *pipeline.InputOptions) {
	addRuleFlags(cmd, &o.Project)
	addHistoryFlag(cmd, &o.Project)
	addSourceFlags(cmd, &o.Source)
	cmd.Flags().StringArrayVar(&o.BaselineRefs, "baseline", nil, "ignore the findings that this passed run's `SOURCE` has too; repeatable")
}

// addOutputFlags adds a flag for each format that supports the verb's result type T.
func addOutputFlags[T any](cmd *cobra.Command, outputs *pipeline.Outputs) {
	*outputs = pipeline.Outputs{}
	for _, format := range pipeline.ListFormats[T]() {
		cmd.Flags().Func(format.Name, "write "+format.Description+" to `FILE`, or - for standard output", func(path string) error {
			(*outputs)[format.Name] = path
			return nil
		})
	}
}
