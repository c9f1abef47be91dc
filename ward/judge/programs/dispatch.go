package programs

import (
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

func dispatch(t *Tracer, c *Command) {
	switch {
	case isFamiliar(t, c):
		ourProgram(t, c)
	case builtin(t, c):
		c.ReadsOnly = true
	case reader(t, c), launcher(t, c):
	default:
		mentions(t, c)
		if !writer(t, c) && !transfer(t, c) && !interpreter(t, c) && !process(t, c) {
			otherProgram(t, c)
		}
	}
}

// mentions looks for private paths in the arguments of a program that could open them.
func mentions(t *Tracer, c *Command) {
	for _, operand := range c.Operands {
		t.effects.Mention(operand)
	}
	for _, f := range c.Flags {
		if f.Value != "" && !f.IsProse() {
			t.effects.Mention(f.Value)
		}
	}
}

func changeAll(t *Tracer, names []string, how Access) {
	for _, name := range names {
		t.effects.Change(name, how)
	}
}

// otherProgram follows a program that is not known by the conventions that most follow.
func otherProgram(t *Tracer, c *Command) {
	if c.Name == "git" {
		git(t, c)
		return
	}
	if strings.Contains(c.Typed, "/") && t.disk.HasWritten() {
		runFile(t, c, c.Typed, c.Args)
	}
	if shell.IsUnknown(c.Name) {
		unknownProgram(t, c)
	}
	if verb, id := c.Operand(0), c.Operand(1); isPersonVerb(verb) && len(id) > 2 && id[1] == '-' && strings.Trim(id[2:], "0123456789") == "" {
		t.effects.Raise(RenamedCommand, verb)
	}
	if len(c.Args) == 1 && (c.Args[0] == "--version" || c.Args[0] == "--help") {
		c.ReadsOnly = true
	}
	if c.Name == "go" && c.Operand(0) == "run" && path.Base(strings.Split(c.Operand(1), "@")[0]) == "familiar" {
		t.shell.Run(append([]string{"familiar"}, c.Args[slices.Index(c.Args, c.Operand(1))+1:]...), c.Sources)
		return
	}
	t.effects.Read(c.value("in"))
	inPlace := c.has("write", "fix", "in-place", "inplace") || c.has("w") && (c.Name == "prettier" || c.Name == "gofmt")
	for i, arg := range c.Args {
		switch name, value, attached := strings.Cut(arg, "="); {
		case name == "-o", name == "-out", name == "--out", name == "--output", name == "--outfile", name == "--output-file":
			if !attached && i+1 < len(c.Args) {
				value = c.Args[i+1]
			}
			t.effects.Write(value)
		case inPlace && !strings.HasPrefix(arg, "-"):
			t.effects.Write(arg)
		}
	}
}

// unknownProgram follows a command whose program is known only when it runs, as in $CMD SOUL.md.
func unknownProgram(t *Tracer, c *Command) {
	if len(c.Args) == 0 && len(c.Sources) > 0 {
		runText(t, c, c.Typed)
	}
	for _, operand := range c.Operands {
		if isPersonVerb(operand) && operand == c.Operands[0] {
			t.effects.Raise(UnknownProgram, operand)
		} else {
			t.effects.HandToUnknown(operand, c.has("recursive"))
		}
	}
}
