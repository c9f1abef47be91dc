// Package history is the History pane: the ledger's events, with undo, restore and forget. Start
// with history.go; record.go lays out one event.
package history
