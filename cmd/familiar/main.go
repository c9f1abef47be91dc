// Command familiar is the person's side of an AI agent whose identity, limits and memory are files in a folder.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// exitStatus is an error that ends the program with that status and no message:
// the command has already said what there is to say.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// usageError is a command line that cannot be right, whatever the workspace holds.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func main() {
	os.Exit(newApp().run(context.Background(), os.Args[1:]))
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if unwritten := a.out.Flush(); err == nil {
		err = unwritten
	}
	if err == nil {
		return exitDone
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	lines := strings.FieldsFunc(a.masker.Safe(err.Error()), func(r rune) bool { return r == '\n' })
	fmt.Fprintf(os.Stderr, "familiar: %s\n", strings.Join(lines, "\n  "))
	// Whatever fails before the command starts is cobra's reading of the command line.
	if _, wrong := errors.AsType[usageError](err); wrong || !a.started {
		fmt.Fprintf(os.Stderr, "  see `%s --help`\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailed
}
