package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
)

func main() {
	os.Exit(run(context.Background(), cli.NewEnv(buildVersion()), os.Args[1:]))
}

// run runs one command line, prints its error if it has one, and returns the exit status.
func run(ctx context.Context, env *cli.Env, args []string) int {
	root := rootCommand(env)
	root.SetArgs(args)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		// Cobra checks these only after this hook, too late for a missing flag to count as wrong usage.
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if unwritten := env.Out.Flush(); err == nil {
		err = unwritten
	}
	if err == nil {
		return cli.ExitDone
	}
	if status, ok := errors.AsType[cli.ExitStatus](err); ok {
		return int(status)
	}
	lines := strings.FieldsFunc(env.Out.Masker.Safe(err.Error()), func(r rune) bool { return r == '\n' })
	fmt.Fprintf(os.Stderr, "familiar: %s\n", strings.Join(lines, "\n  "))
	// Whatever fails before the command starts is cobra's reading of the command line.
	if _, wrong := errors.AsType[cli.UsageError](err); wrong || !started {
		fmt.Fprintf(os.Stderr, "  see `%s --help`\n", cmd.CommandPath())
		return cli.ExitUsage
	}
	return cli.ExitFailed
}
