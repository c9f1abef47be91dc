package patterns

import (
	"slices"
	"strings"

	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// subcommandPrefix begins a pattern about the words of any program's name and subcommand.
const subcommandPrefix = "Subcommand "

// maxSubcommand is how many words deep a subcommand goes, as in `ceph osd pool delete`.
const maxSubcommand = 3

// Subcommand returns the plain words that follow a program's name and options, before any flag, file or text.
func Subcommand(c *programs.Command) []string {
	args := c.Args
	// Options may come first. Each is taken to have a value.
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if !strings.Contains(args[0], "=") && !strings.HasPrefix(args[1], "-") {
			args = args[1:]
		}
		args = args[1:]
	}
	args = args[:min(len(args), maxSubcommand)]
	isOther := func(arg string) bool {
		return arg == "" || arg[0] == '-' ||
			strings.Trim(strings.ToLower(arg), "abcdefghijklmnopqrstuvwxyz0123456789-_:") != ""
	}
	if end := slices.IndexFunc(args, isOther); end >= 0 {
		return args[:end]
	}
	return args
}

// hasSubcommand reports whether a program whose effects are not known has all the terms.
func hasSubcommand(terms []toolTerm, c *programs.Command) bool {
	if !c.Unfamiliar || c.ReadsOnly {
		return false
	}
	words := NameWords(c.Name + " " + strings.Join(Subcommand(c), " "))
	has := func(choice string) bool {
		if name, whole := strings.CutPrefix(choice, "="); whole {
			return shell.MatchText(name, c.Name)
		}
		return slices.Contains(words, choice)
	}
	return !slices.ContainsFunc(terms, func(term toolTerm) bool {
		return slices.ContainsFunc(term.choices, has) == term.negated
	})
}
