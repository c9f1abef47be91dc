// Package holds is the Holds pane: who is held, the habits and rules that hold them, and the live
// verdicts. Start with holds.go; pages.go is the right-hand side, and dialogs.go asks the
// questions.
package holds
