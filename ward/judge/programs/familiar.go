package programs

import (
	"os"
	"path"
	"slices"
	"strings"

	"familiar/ward/commands"
	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// isPersonVerb reports whether the word is a command of ours that no other program is likely to have.
func isPersonVerb(word string) bool { return word == "approve" || word == "veto" || word == "enforcer" }

// isOurPackage reports whether `go run` would build our program from the word.
func isOurPackage(word string) bool {
	name, _, _ := strings.Cut(word, "@")
	return path.Base(name) == "familiar"
}

// looksLikeItemID reports whether the word is like p-12.
func looksLikeItemID(word string) bool {
	return len(word) > 2 && word[1] == '-' && strings.Trim(word[2:], "0123456789") == ""
}

// isFamiliar recognises our program by its name, or under another name by its size.
func isFamiliar(t *Tracer, c *Command) bool {
	if c.Name == "familiar" {
		return true
	}
	if !strings.Contains(c.Typed, "/") || len(c.Operands) == 0 {
		return false
	}
	actual, info := t.disk.Resolve(t.state.Abs(c.Typed), true)
	same := path.Base(actual) == "familiar" || slices.ContainsFunc(t.host.Programs, func(program string) bool {
		ours, err := os.Stat(program)
		return err == nil && info != nil && ours.Size() == info.Size() && !strings.HasSuffix(program, "-hook")
	})
	if same {
		c.Name = "familiar"
		c.Arguments = options.Parse("familiar", c.Args)
	}
	return same
}

// ourProgram follows a command of ours, by what package commands says of it.
func ourProgram(t *Tracer, c *Command) {
	name := c.Operand(0)
	if commands.IsMixed(name) {
		name = strings.TrimSpace(name + " " + c.Operand(1))
	}
	if hidesVerb(c, len(strings.Fields(name))) {
		name = strings.Join(c.Operands, " ")
	}
	known := commands.Named(name)
	for _, flag := range known.PersonFlags {
		if c.Has(flag) {
			known.Access = commands.Person
			name += " --" + flag
		}
	}
	switch {
	case known.Access == commands.Acknowledges:
		c.ReadsOnly = true
		c.acknowledges = true
	case known.Access == commands.Works:
		mentions(t, c)
	case known.Access == commands.Reads || asksForHelp(c):
		c.ReadsOnly = true
	default:
		t.effects.Raise(PersonsCommand, strings.TrimSpace("familiar "+name))
	}
}

// hidesVerb reports whether a flag comes before the verb's last word and may take a
// word as its value, as in `familiar --note status approve`.
func hidesVerb(c *Command, words int) bool {
	for i := 0; i < len(c.Args) && words > 0; i++ {
		switch arg := c.Args[i]; {
		case arg == "-C" || arg == "--dir" || arg == "--socket":
			i++
		case !strings.HasPrefix(arg, "-"):
			words--
		case arg != "--json" && !shell.HasAnyPrefix(arg, "-C", "--dir=", "--socket="):
			return true
		}
	}
	return false
}

// asksForHelp reports whether --help or --version is there as a flag, and not as the value of one.
func asksForHelp(c *Command) bool {
	for i, arg := range c.Args {
		if arg == "--" {
			break
		}
		isFlag := i == 0 || !strings.HasPrefix(c.Args[i-1], "-")
		if isFlag && (arg == "--help" || arg == "-h" || arg == "--version" && len(c.Operands) == 0) {
			return !anyHasPrefix(c.Args, "--help=", "-h=", "--version=")
		}
	}
	return false
}
