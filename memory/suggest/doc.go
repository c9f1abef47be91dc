// Package suggest ranks the log entries that look worth keeping, and finds notes that say the same.
// It uses wording, grammar and how often a line recurs, and no model.
//
// Start with [Rank]. grammar.go tells a lasting statement from an event, and routine.go learns what
// a workspace logs day after day. [Similar] and [Duplicates] compare notes.
package suggest
