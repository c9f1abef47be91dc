// Package harness holds all that familiar knows of each agent program that can call the hook.
//
// A harness is one file, such as gemini.go, with one type whose five methods each serve a reader:
//
//	facts        a [Harness]: its names, its limits and its hook files, for everyone
//	dialect      a [Dialect]: its tools, payloads and replies, for ward/hook
//	wiring       a [Wiring]: the files that make it call the hook, for ward/connect
//	confinement  a [Confinement]: the folders that it needs, for ward/sandbox
//	loads        a [Loads]: the files that it feeds to the model, for the ward to guard
//
// To add one, write such a file and name its type in harness.go. No other package asks which
// harness it has before it: a new quirk becomes a field here.
//
// The hook links this package and starts before every tool call. So it has no package
// variables and imports no library. The parts are methods, not fields, because
// the linker then leaves out of the hook those that it never calls.
package harness
