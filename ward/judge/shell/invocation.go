package shell

import "strings"

// Invocation is one program that the shell would start, with its words expanded.
type Invocation struct {
	// Typed is the program as written.
	Typed string
	Args  []string
	// Dirs are the folders that it may run in, the likeliest first.
	Dirs []string
	// Stdin is nil for the terminal, and Stdout is nil if nothing in the call reads it.
	Stdin, Stdout *Pipe
	// Sources are the substitutions and files that its words or its code come from.
	Sources []*Pipe
	// Variables are those of unknown value that its words hold whole.
	Variables []string
	// assigned is the latest of the call's assignments that it sees.
	assigned *assignment
	// Index is the Runner's to set, so that it can find its own record of a pipe's writer.
	Index int
}

type assignment struct {
	name    string
	values  []string
	earlier *assignment
}

// maxAssignments is how far back Assigned looks.
const maxAssignments = 256

// Assigned returns the value that the call has given to a variable by then, if any.
func (in *Invocation) Assigned(name string) (value string, set bool) {
	a := in.assigned
	for n := 0; a != nil && n < maxAssignments; n++ {
		if a.name == name {
			return strings.Join(a.values, " "), true
		}
		a = a.earlier
	}
	return "", false
}

// Runner is the next stage: it knows what programs do.
type Runner interface {
	// Run follows one program. It may call back into the Shell, as `sh -c` and `cd` do.
	Run(Invocation)
	// Declare notes a command such as export or local, whose variables the shell has already set.
	Declare(keyword Invocation, names []string)
	// Output is what an invocation prints, as far as that can be known.
	Output(*Invocation) string
}

// Effects is told what the shell itself would do, as each step is reached.
type Effects interface {
	// Read, Write and Overwrite are given the word that names a file. Overwrite keeps nothing of what
	// the file held.
	Read(word string)
	Write(word string)
	Overwrite(word string)
	// Enter is given each folder that a cd may lead to.
	Enter(dir string)
	// Work says that the call does more than read.
	Work()
	// Raise reports a hazard. The subject is the word that it concerns, if any.
	Raise(hazard Hazard, subject string)
}

// Hazard is something that a call would do, or may hide, and that is not the use of a file.
type Hazard string

// The hazards of shell text.
const (
	ControlBytes Hazard = "control bytes"
	// BadSyntax has the parser's message as its subject.
	BadSyntax Hazard = "bad syntax"
	TooDeep   Hazard = "nested too deep"
	TooMuch   Hazard = "expands to too much"
	ForkBomb  Hazard = "fork bomb"
	// CodeInWildcard has zsh's glob qualifier as its subject.
	CodeInWildcard Hazard = "code in a wildcard"
)
