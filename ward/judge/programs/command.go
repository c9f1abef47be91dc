package programs

import (
	"path"

	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// Command is an invocation with its arguments taken apart, and what was learnt of it.
type Command struct {
	shell.Invocation
	options.Arguments
	// Name is the one name of its program: see options.ProgramName.
	Name string
	// Code is the inline script that it runs.
	Code string
	// Wraps is set when all that it does is to run another command, which is followed by itself.
	Wraps bool
	// RunsInput is set when it runs what it is fed as a program.
	RunsInput bool
	// ReadsOnly is set when it is no work in itself. What it writes when asked to is still reported.
	ReadsOnly bool
	// Unfamiliar is set when the program is in none of the families whose effects are known.
	Unfamiliar bool
	// acknowledges is set for `familiar ack` and `familiar await`.
	acknowledges bool
}

func newCommand(in shell.Invocation) *Command {
	c := &Command{Invocation: in, Name: options.ProgramName(shell.Plain(in.Typed))}
	c.Arguments = options.Parse(c.Name, c.Args)
	return c
}

// IsInstalled reports whether the program is the one that its name suggests, and not a file of the agent's.
func (c *Command) IsInstalled() bool {
	switch dir, _ := path.Split(c.Typed); dir {
	case "", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/":
		return true
	}
	return false
}
