// Package holds is the Holds pane: who is held, and the habits and rules that hold them.
// Start with holds.go; pages.go is the right-hand side, and dialogs.go asks the questions.
package holds
