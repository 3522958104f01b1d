package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/rules"
)

func newRulesSuggestCommand(a *app) *cobra.Command {
	var o pipeline.SuggestOptions
	cmd := &cobra.Command{
		Use:   "suggest SOURCE...",
		Short: "Draft a rule from an unknown failure",
		Long: `Suggest prints a rule file with a rule for each unknown failure, or for each
failure that --test names. Each rule matches its failure and that failure's
occurrences in history, is limited to its test, and has the redacted failure as
an example. A flake rule expires in 90 days. A failure that holds a programming
error gets a note instead of a flake rule.

Suggest cannot know whether the failure is a flake: find that out first. The exit
status is 1 if there is nothing to draft.`,
		Example: `  flakesift rules suggest artifacts/ --test test_checkout > .flakesift/rules/checkout.yaml
  flakesift rules suggest job.log --verdict regression`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Input.Source.Refs = refs
			err := a.pipeline.SuggestRules(cmd.Context(), o)
			if errors.Is(err, pipeline.ErrNothingToDraft) {
				a.pipeline.Log.Error(err)
				return exitStatus(exitFailed)
			}
			return err
		},
	}
	addInputFlags(cmd, &o.Input)
	cmd.Flags().StringVar(&o.Test, "test", "", "draft for the test with this `NAME`, or a part of it, whatever its verdict")
	cmd.Flags().StringVar((*string)(&o.Verdict), "verdict", string(rules.Flake), "the rule's `VERDICT`: flake, regression or note")
	return cmd
}
