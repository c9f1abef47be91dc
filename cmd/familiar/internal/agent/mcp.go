package agent

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/mcp"
)

// MCP is `familiar mcp`.
func MCP(env *cli.Env) *cobra.Command {
	var socket string
	var harness string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the agent's tools over MCP",
		Long: `Serve MCP on standard input and output, with the tools remember, memory_search,
propose, status, acknowledge, habits and identity. None of them decides anything.
A harness starts this itself, once ` + "`familiar connect`" + ` has told it to.`,
		Example: `  familiar -C ~/wren mcp`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			enforcer, err := agentCaller(env, socket)
			if err != nil {
				return err
			}
			options := mcp.Options{Enforcer: enforcer, Version: env.Version, Harness: harness, Cwd: workingFolder()}
			return mcp.Serve(cmd.Context(), options)
		},
	}
	socketFlag(cmd, &socket)
	cmd.Flags().StringVar(&harness, "harness", "", "put `NAME` on proposals (default: the client's own name)")
	return cmd
}
