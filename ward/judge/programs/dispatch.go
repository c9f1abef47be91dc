package programs

import (
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

// dispatch hands a command to the family that knows its program.
func dispatch(t *Tracer, c *Command) {
	if isFamiliar(t, c) {
		ourProgram(t, c)
		return
	}
	if builtin(t, c) {
		c.ReadsOnly = true
		return
	}
	if reader(t, c) || launcher(t, c) {
		return
	}
	// Any of the rest may open what its arguments name.
	mentions(t, c)
	if !writer(t, c) && !transfer(t, c) && !interpreter(t, c) && !process(t, c) && !terminal(t, c) {
		otherProgram(t, c)
	}
}

func anyHasPrefix(words []string, prefixes ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return shell.HasAnyPrefix(word, prefixes...) })
}

func orElse(names []string, fallback string) []string {
	if len(names) == 0 {
		return []string{fallback}
	}
	return names
}

// mentions reports the arguments of a program that could open them.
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
	c.Unfamiliar = true
	if strings.Contains(c.Typed, "/") && t.disk.HasWritten() {
		runFile(t, c, c.Typed, c.Args)
	}
	if shell.IsUnknown(c.Name) {
		unknownProgram(t, c)
	}
	if verb := c.Operand(0); isPersonVerb(verb) && looksLikeItemID(c.Operand(1)) {
		t.effects.Raise(RenamedCommand, verb)
	}
	if len(c.Args) == 1 && (c.Args[0] == "--version" || c.Args[0] == "--help") {
		c.ReadsOnly = true
	}
	if c.Name == "go" && c.Operand(0) == "run" && isOurPackage(c.Operand(1)) {
		t.shell.Run(append([]string{"familiar"}, c.Args[slices.Index(c.Args, c.Operand(1))+1:]...), c.Sources)
		return
	}
	t.effects.Read(c.Value("in"))
	inPlace := c.Has("write", "fix", "in-place", "inplace") ||
		c.Has("w") && (c.Name == "prettier" || c.Name == "gofmt")
	for i, arg := range c.Args {
		switch name, value, attached := strings.Cut(arg, "="); {
		case slices.Contains([]string{"-o", "-out", "--out", "--output", "--outfile", "--output-file"}, name):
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
			t.effects.HandToUnknown(operand, c.Has("recursive"))
		}
	}
}
