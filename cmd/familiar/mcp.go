package main

import (
	"github.com/spf13/cobra"

	"familiar/ward/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var harness string
	cmd := &cobra.Command{
		Use:     "mcp",
		GroupID: groupAgent,
		Short:   "Serve the agent's tools over MCP",
		Long: `Serve MCP on standard input and output, with the tools propose, status,
acknowledge, habits, identity and memory_search. None of them decides anything.
A harness starts this itself, once ` + "`familiar connect`" + ` has told it to.`,
		Example: `  familiar -C ~/wren mcp`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			enforcer, err := a.agent()
			if err != nil {
				return err
			}
			return mcp.Serve(cmd.Context(), mcp.Options{Enforcer: enforcer, Version: buildVersion(), Harness: harness})
		},
	}
	a.socketFlag(cmd)
	cmd.Flags().StringVar(&harness, "harness", "", "put `NAME` on proposals (default: the client's own name)")
	return cmd
}
