// Package history has the commands that change files on the record and look back at the ledger,
// such as edit, audit, undo and forget. Each has its own file; restore.go is the plainest, and
// a good one to copy.
package history
