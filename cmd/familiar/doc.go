// Command familiar is the person's side of an AI agent whose identity, limits and memory are
// files in a folder.
//
// It holds flags, wiring and printing only. Start with root.go, which lists every command.
// Each is a function of a *cli.Env in one of the packages under internal. The tests here run
// the built programs; most are the scripts in testdata/script.
package main
