// Package logbook keeps the agent's daily log for it.
//
// Start at [Book.Remember]. append.go writes the lines. refused.go saves the new lines of a write to
// memory that was refused. watch.go follows each session's calls, to know whose a note is and
// when the end of a turn should ask for one.
package logbook
