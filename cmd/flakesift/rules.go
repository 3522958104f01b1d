package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/rules/author"
)

func newRulesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Test, lint, list and draft rules",
		Long: `A rule, or signature, gives a verdict to the text of a failure or to a job's
evidence. These commands help to write one.`,
		Example: `  flakesift rules suggest artifacts/ --test test_checkout
  flakesift rules test`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRulesTestCommand(a), newRulesLintCommand(a), newRulesListCommand(a), newRulesSuggestCommand(a), newRulesSchemaCommand(a))
	return cmd
}

func newRulesTestCommand(a *app) *cobra.Command {
	return withRuleCheck(a.pipeline.TestRules, &cobra.Command{
		Use:   "test [PATH]...",
		Short: "Run the examples of rules",
		Long: `Test runs the examples of your rules, or of the built-in rules if you have none.
An example that must match also fails if a noise rule hides it or a regression
rule takes precedence. The exit status is 1 if an example fails.`,
		Example: `  flakesift rules test
  flakesift rules test ci/rules/ledger.yaml`,
	})
}

func newRulesLintCommand(a *app) *cobra.Command {
	return withRuleCheck(a.pipeline.LintRules, &cobra.Command{
		Use:   "lint [PATH]...",
		Short: "Find rules that are too broad, slow, repeated, untested or expired",
		Long: `Lint checks your rules, or the built-in rules if you have none. It finds rules
that match what any failure or a healthy cluster prints, have no literal to
search for, repeat another rule, have no example, or have expired. The exit
status is 1 if it finds one.`,
		Example: `  flakesift rules lint`,
	})
}

// withRuleCheck makes cmd run check on its PATH arguments, and exit with exitFailed if it finds a problem.
func withRuleCheck(check func(pipeline.ProjectOptions) ([]author.Problem, error), cmd *cobra.Command) *cobra.Command {
	var o pipeline.ProjectOptions
	addRuleFlags(cmd, &o)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		o.RuleDirs = slices.Concat(o.RuleDirs, paths)
		problems, err := check(o)
		if err == nil && len(problems) > 0 {
			return exitStatus(exitFailed)
		}
		return err
	}
	return cmd
}

func newRulesListCommand(a *app) *cobra.Command {
	var o pipeline.ListRulesOptions
	cmd := &cobra.Command{
		Use:   "list [WORD]...",
		Short: "List the active rules",
		Long: `List shows your rules and then the built-in ones. Each WORD must be a rule's
verdict, category or owner, or a part of its id or summary.`,
		Example: `  flakesift rules list flake registry
  flakesift rules list --json -`,
		RunE: func(_ *cobra.Command, words []string) error {
			o.Filters = words
			_, err := a.pipeline.ListRules(o)
			return err
		},
	}
	addRuleFlags(cmd, &o.Project)
	addOutputFlags[[]author.Entry](cmd, &o.Outputs)
	return cmd
}

func newRulesSchemaCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a rule file",
		Long:    `Schema prints the JSON Schema that editors use to complete and check rule files.`,
		Example: `  flakesift rules schema > .flakesift/rules.schema.json`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := author.Schema()
			if err == nil {
				_, err = a.stdout.Write(schema)
			}
			return err
		},
	}
}
