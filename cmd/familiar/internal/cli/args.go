package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
)

// OneArg accepts exactly one argument, and says where to find it when it is missing.
func OneArg(what, hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return Usagef("%s takes one %s, not %d", cmd.Name(), what, len(args))
		case len(args) == 0 || strings.TrimSpace(args[0]) == "":
			return Usagef("%s is missing", what).
				WithHint("%s", hint)
		}
		return nil
	}
}

// SomeIDs accepts one id or more, and says where to find them when there is none.
func SomeIDs(hint string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 || slices.Contains(args, "") {
			return Usagef("ID is missing").
				WithHint("%s", hint)
		}
		return nil
	}
}

// ReadInput reads a file or a pipe that the command line names; "-" is standard input.
func ReadInput(name string, limit int64) ([]byte, error) {
	input := os.Stdin
	if name != "-" {
		var err error
		if input, err = os.Open(name); err != nil {
			return nil, err
		}
		defer input.Close()
	}
	content, err := io.ReadAll(io.LimitReader(input, limit+1))
	if int64(len(content)) > limit {
		return nil, &model.TooLargeError{What: input.Name(), Limit: limit}
	}
	return content, err
}

// Parent makes a command that only holds others refuse a name that is none of them.
func Parent(cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}
