// Package shell is the judge's first stage: it reads command text as bash or zsh would, and runs none
// of it. It expands each command's words and hands the Invocation to a Runner. What the shell does
// by itself, such as a redirection, it reports to Effects. It knows no program and no rule.
//
// Start at Shell.CommandLine, and then statements.go. A Shell serves one call, and has three parts
// that the later stages use too: the State holds the variables and the folder, the Disk says what a
// name leads to, and the Budget bounds the work.
//
// A word is a string in which control bytes mark wildcards and what cannot be known: see word.go.
// Every branch is followed, since any may be the one that is taken.
package shell
