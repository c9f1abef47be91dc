// Package options takes a command line apart as its program would, so that `rm -fr`, `rm -r -f`
// and `rm --recursive --force` are the same. The judge reads both commands and the patterns of
// rules with it.
//
// Start at Parse. table.go lists, for each program, the options that take a value or have several
// spellings; names.go gives a program its one name.
package options
