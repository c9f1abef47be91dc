package shell_test

import (
	"fmt"

	"familiar/ward/judge/shell"
)

// printer stands in for the later stages, and prints what the shell tells them.
type printer struct{}

func (printer) Run(in shell.Invocation)             { fmt.Printf("run %s %q\n", in.Typed, in.Args) }
func (printer) Declare(shell.Invocation, []string)  {}
func (printer) Output(*shell.Invocation) string     { return shell.Unknown }
func (printer) Read(word string)                    { fmt.Println("read", word) }
func (p printer) Overwrite(word string)             { p.Write(word) }
func (printer) Write(word string)                   { fmt.Println("write", word) }
func (printer) Enter(string)                        {}
func (printer) Work()                               {}
func (printer) Raise(hazard shell.Hazard, _ string) { fmt.Println("hazard:", hazard) }

func ExampleShell_CommandLine() {
	env := &shell.Env{Home: "/home/mara", Workspace: "/home/mara/wren"}
	text := `to=~/notes; for name in a "b c"; do cp "$name".{md,txt} $to; done; sort <in >out
		echo "never closed`
	shell.New(env, env.Workspace, len(text), printer{}, printer{}).CommandLine(text)
	// Output:
	// hazard: bad syntax
	// run cp ["a.md" "a.txt" "/home/mara/notes"]
	// run cp ["b c.md" "b c.txt" "/home/mara/notes"]
	// read in
	// write out
	// run sort []
}
