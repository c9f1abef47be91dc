// Package programs is the judge's second stage: it knows what programs do with their arguments.
// For each invocation that the shell finds, it reports to Effects what would be read, written or
// removed, and hands back to the shell whatever would be run. It gives no verdict.
//
// Start at Tracer.Run, and then dispatch, which tries each family of programs in turn. A family is
// one file, with one switch on the program's name: readers.go, writers.go, launchers.go and so on.
// A program that none knows is taken to follow the usual conventions, such as -o for its output.
package programs
