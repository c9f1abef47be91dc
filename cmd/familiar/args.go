package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
)

// needs accepts exactly one argument, and says where to find it when it is missing.
func needs(what, hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return usagef("%s takes one %s, not %d", cmd.Name(), what, len(args))
		case len(args) == 0 || strings.TrimSpace(args[0]) == "":
			return usagef("%s is missing\n%s", what, hint)
		}
		return nil
	}
}

// someIDs accepts one id or more, and says where to find them when there is none.
func someIDs(hint string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 || slices.Contains(args, "") {
			return usagef("ID is missing\n%s", hint)
		}
		return nil
	}
}

// readInput reads a file or a pipe that the command line names; "-" is standard input.
func readInput(name string, limit int64) ([]byte, error) {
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
