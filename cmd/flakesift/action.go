package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/action"
)

func newActionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Run as the GitHub Action",
		Long:   "Action is what action.yml runs. It takes its inputs and the event from the environment.",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := action.Run(cmd.Context(), a.pipeline)
			if errors.Is(err, action.ErrGate) {
				a.log.Error(err)
				return exitStatus(exitFailed)
			}
			return err
		},
	}
}
