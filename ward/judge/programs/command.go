package programs

import (
	"path"
	"strings"

	"familiar/ward/judge/shell"
)

// Command is an invocation with its arguments taken apart, and what was learnt of it.
type Command struct {
	shell.Invocation
	Arguments
	// Name is the one name of its program: see ProgramName.
	Name string
	// Code is the inline script that it runs.
	Code string
	// Wraps is set when all that it does is to run another command, which is followed by itself.
	Wraps bool
	// RunsInput is set when it runs what it is fed as a program.
	RunsInput bool
	// ReadsOnly is set when it is no work in itself. What it writes when asked to is still reported.
	ReadsOnly bool
	// acknowledges is set for `familiar ack` and `familiar await`.
	acknowledges bool
}

func newCommand(in shell.Invocation) *Command {
	c := &Command{Invocation: in, Name: ProgramName(shell.Plain(in.Typed))}
	c.Arguments = ParseArguments(c.Name, c.Args)
	return c
}

// ProgramName is the one name of a program: /usr/bin/python3.12 is python, and GNU's gsed is sed.
func ProgramName(typed string) string {
	name := strings.ToLower(typed[strings.LastIndexByte(typed, '/')+1:])
	switch bare := strings.TrimRight(name, "0123456789."); bare {
	case "python", "pip", "perl", "ruby", "php", "lua":
		return bare
	case "pypy", "ipython":
		return "python"
	case "nodejs":
		return "node"
	case "gawk", "mawk", "nawk":
		return "awk"
	case "bsdtar":
		return "tar"
	case "gsed", "gtar", "grm", "gcp", "gmv", "gln", "gfind", "gxargs", "gtimeout", "gdd":
		return bare[1:]
	}
	return name
}

// IsShell reports whether the program is a shell.
func IsShell(name string) bool {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		return true
	}
	return false
}

// IsInstalled reports whether the program is the one that its name suggests, and not a file of the agent's.
func (c *Command) IsInstalled() bool {
	switch dir, _ := path.Split(c.Typed); dir {
	case "", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/":
		return true
	}
	return false
}
