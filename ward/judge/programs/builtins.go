package programs

import (
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

// builtin follows the commands that change the shell itself, and reports whether c is one.
func builtin(t *Tracer, c *Command) bool {
	switch c.Name {
	case "cd", "pushd":
		target := strings.Join(t.state.Variable("HOME"), " ")
		if len(c.Operands) > 0 {
			target = c.Operands[0]
		}
		if target == "-" {
			target = t.state.Variable("OLDPWD")[0]
		}
		if c.Name == "pushd" {
			t.state.PushDir()
		}
		t.shell.ChangeDir(target)
	case "popd":
		if !t.state.PopDir() {
			t.shell.ChangeDir(t.state.Variable("OLDPWD")[0])
		}
	case "set":
		t.state.StopsAtUnset = isSwitchedOn(c, 'u', "nounset", t.state.StopsAtUnset)
		t.state.StopsAtFailure = isSwitchedOn(c, 'e', "errexit", t.state.StopsAtFailure)
		if c.Dashes >= 0 {
			t.state.Params = append([]string{"sh"}, c.Operands...)
		}
	case "shift":
		if len(t.state.Params) > 1 {
			t.state.Params = t.state.Params[1:]
		}
	case "mapfile", "readarray":
		if len(c.Operands) > 0 {
			t.state.Set(c.Operands[len(c.Operands)-1], orElse(shell.Lines(t.shell.Drain(c.Stdin)), "")...)
		}
	case "read":
		value := shell.Unknown
		if len(c.Operands) == 1 && c.Stdin != nil && c.Stdin.Text != "" {
			value, _, _ = strings.Cut(c.Stdin.Text, "\n")
		}
		for _, name := range c.Operands {
			t.state.Set(name, value)
		}
	case "unset":
		for _, name := range c.Operands {
			t.state.Set(name, "")
		}
	case "shopt":
		t.state.DotGlob = t.state.DotGlob || slices.Contains(c.Operands, "dotglob")
	case "trap":
		t.effects.Work()
		if len(c.Operands) > 1 {
			t.state.Subshell(func() { t.shell.Script(c.Operands[0]) })
		}
	case "alias":
		t.effects.Work()
		for _, definition := range c.Operands {
			if _, body, ok := strings.Cut(definition, "="); ok {
				t.state.Subshell(func() { t.shell.Script(body) })
			}
		}
	default:
		return false
	}
	return true
}

// isSwitchedOn reports whether an option of the shell's is on after a `set`.
func isSwitchedOn(c *Command, letter rune, name string, on bool) bool {
	for i, arg := range c.Args {
		switch {
		case arg == "--":
			return on
		case arg == name && i > 0:
			on = strings.HasPrefix(c.Args[i-1], "-")
		case shell.HasAnyPrefix(arg, "-", "+") && strings.ContainsRune(arg, letter):
			on = arg[0] == '-'
		}
	}
	return on
}
