package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/mcp"
)

func newMCPCommand(a *app) *cobra.Command {
	var server mcp.Server
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve verdicts and history to coding agents over MCP",
		Long: `This runs a Model Context Protocol server on standard input and output. Its tools
are classify, explain, search_history, get_test_history and get_flake_report,
and each returns the JSON of its command, redacted and limited in size.

The server writes nothing. It reads local sources below the working directory
and each --dir, and URLs on the GitHub server or allowed by fetch.hosts.`,
		Example: `  flakesift mcp --history ci.db`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server.Dirs = append([]string{"."}, server.Dirs...)
			server.Version, server.Getenv, server.Now, server.Log, server.Redactor = getVersion(), a.getenv, a.now, a.log, a.pipeline.Redactor
			return server.Serve(cmd.Context(), a.stdin, a.stdout)
		},
	}
	addRuleFlags(cmd, &server.Project)
	addHistoryFlag(cmd, &server.Project)
	cmd.Flags().StringArrayVar(&server.Dirs, "dir", nil, "also allow local sources below `DIR`; repeatable")
	return cmd
}
