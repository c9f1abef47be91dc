// Package model holds the records that every part of familiar shares. The hook links it, so
// nothing here may do work at start-up.
//
// Start with [Call], what an agent is about to do; [Item], what waits for the person; and [Event],
// what the ledger records. workspace.go and paths.go say where files are, limits.go how large they
// may be, and [Error] is the one error type with a code and a hint.
package model
