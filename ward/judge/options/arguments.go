package options

import (
	"slices"
	"strings"
)

// maxJoinedFlags is how many letters of an argument such as -abc are read.
const maxJoinedFlags = 120

// Flag is an option under its one name, whichever way it was spelled.
type Flag struct{ Name, Value string }

// IsProse reports whether the flag's value is text for people, such as a commit message.
func (f Flag) IsProse() bool {
	return f.Name == "message" || f.Name == "body" || f.Name == "title" || f.Name == "grep"
}

// Arguments is a command line taken apart.
type Arguments struct {
	Flags    []Flag
	Operands []string
	// Dashes is how many operands come before "--", or -1 without one.
	Dashes int
}

// Has reports whether any of the flags is given.
func (a *Arguments) Has(names ...string) bool {
	return slices.ContainsFunc(a.Flags, func(f Flag) bool { return slices.Contains(names, f.Name) })
}

// Value returns a flag's last value, or nothing.
func (a *Arguments) Value(name string) string {
	for _, f := range slices.Backward(a.Flags) {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

// Values returns every value of the flags, in order.
func (a *Arguments) Values(names ...string) []string {
	var values []string
	for _, f := range a.Flags {
		if slices.Contains(names, f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Operand returns the operand at i, or nothing.
func (a *Arguments) Operand(i int) string {
	if i < len(a.Operands) {
		return a.Operands[i]
	}
	return ""
}

// From returns the operands from i on.
func (a *Arguments) From(i int) []string { return a.Operands[min(i, len(a.Operands)):] }

// Parse reads args as the program would.
func Parse(program string, args []string) Arguments {
	a := Arguments{Dashes: -1, Operands: make([]string, 0, len(args))}
	spec := optionsOf(program)
	if program == "tar" && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args = dashedTarOptions(args)
	}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			a.Dashes = len(a.Operands)
			a.Operands = append(a.Operands, args[i+1:]...)
			return a
		case len(arg) > 1 && arg[0] == '-':
			if a.option(spec, arg) && i+1 < len(args) {
				i++
				a.Flags[len(a.Flags)-1].Value = args[i]
			}
		case strings.HasPrefix(arg, "+") && IsShell(program):
			if strings.ContainsAny(arg, "oO") { // it switches off the option that the next word names
				i++
			}
		case strings.HasPrefix(spec, "+"):
			a.Operands = append(a.Operands, args[i:]...)
			return a
		case program == "cargo" && strings.HasPrefix(arg, "+"):
		default:
			if program == "git" && len(a.Operands) == 0 {
				spec = gitOptionsOf(arg)
			}
			a.Operands = append(a.Operands, arg)
		}
	}
	return a
}

// option adds the flags in one argument, and reports whether the last takes the next argument.
func (a *Arguments) option(spec, arg string) bool {
	if arg[1] == '-' || strings.HasPrefix(spec, "-") {
		name, value, attached := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		name, takes := lookUp(spec, name)
		if value != "false" || takes != 0 {
			a.Flags = append(a.Flags, Flag{name, value})
		}
		return takes == '=' && !attached
	}
	for i := 1; i < len(arg) && i < maxJoinedFlags; i++ {
		name, takes := lookUp(spec, arg[i:i+1])
		if takes != 0 {
			a.Flags = append(a.Flags, Flag{name, arg[i+1:]})
			return takes == '=' && i+1 == len(arg)
		}
		for name := range strings.SplitSeq(name, "+") {
			a.Flags = append(a.Flags, Flag{Name: name})
		}
	}
	return false
}

// lookUp returns a flag's one name, and '=' or '?' if it takes a value. Like
// getopt, it accepts the beginning of a long name.
func lookUp(spec, name string) (string, byte) {
	found := name
	foundTakes := byte(0)
	for group := range strings.SplitSeq(strings.TrimLeft(spec, "+-"), " ") {
		if !strings.Contains(group, name) {
			continue
		}
		var takes byte
		if strings.HasSuffix(group, "=") || strings.HasSuffix(group, "?") {
			takes = group[len(group)-1]
			group = group[:len(group)-1]
		}
		main := group[strings.LastIndexByte(group, ',')+1:]
		for spelling := range strings.SplitSeq(group, ",") {
			if spelling == name {
				return main, takes
			}
			if len(name) > 1 && found == name && strings.HasPrefix(spelling, name) {
				found = main
				foundTakes = takes
			}
		}
	}
	return found, foundTakes
}

// dashedTarOptions turns `tar xfC a b` into `tar -x -f a -C b`.
func dashedTarOptions(args []string) []string {
	var dashed []string
	rest := args[1:]
	for _, letter := range args[0] {
		dashed = append(dashed, "-"+string(letter))
		if strings.ContainsRune("fCTX", letter) && len(rest) > 0 {
			dashed = append(dashed, rest[0])
			rest = rest[1:]
		}
	}
	return append(dashed, rest...)
}
