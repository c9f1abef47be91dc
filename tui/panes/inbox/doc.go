// Package inbox is the Proposals pane: all that waits for a decision, except holds. Start with
// inbox.go for the list and decide.go for the way from a key to the enforcer. card.go lays out an
// item, picks.go decides several at once, and files.go goes through an outside change file by file.
package inbox
