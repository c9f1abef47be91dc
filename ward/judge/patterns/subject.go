package patterns

import (
	"strings"

	"familiar/model"
	"familiar/ward/judge/options"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// Subject is one call that has been followed to its end, for patterns to be tried on.
type Subject struct {
	Call   *model.Call
	Used   *Uses
	Tracer *programs.Tracer
	Budget *shell.Budget

	// toolWords and arguments are the tool's name and input, taken apart when first needed.
	toolWords []string
	arguments []options.Flag
	// statements are those given to statementsOf, the command that was last asked about.
	statements   []string
	statementsOf *programs.Command
	// used holds the answers of usedText.
	used [Deleting + 1]joinedPaths
}

// joinedPaths is so many paths as one text.
type joinedPaths struct {
	count int
	text  string
}

// usedText returns the paths of one use in lower case, so that one search passes over most patterns.
func (m *Subject) usedText(use PathUse) string {
	if paths := m.Used.Paths(use); m.used[use].count != len(paths) {
		m.used[use] = joinedPaths{len(paths), strings.ToLower(strings.Join(paths, "\n"))}
	}
	return m.used[use].text
}

// Uses is what a call does with files.
type Uses struct {
	// Reads and Writes are the absolute paths that the call names, for patterns to match.
	Reads, Writes []string
	// Deletes are those that it would lose for good, for a pattern that begins with `Delete`.
	Deletes []string
	// Busy is set once the call does more than read.
	Busy bool
}

// Paths returns those that the call reads, writes or deletes.
func (u *Uses) Paths(use PathUse) []string {
	switch use {
	case Writing:
		return u.Writes
	case Deleting:
		return u.Deletes
	default:
		return u.Reads
	}
}

// IsOurs reports whether the call is one of the agent's ways to reach us. No list of tools shuts
// those: a hold could never be lifted.
func (m *Subject) IsOurs() bool {
	return m.Call.Kind == model.ToolFamiliar || m.Call.Kind == model.ToolDiscovery ||
		!m.Used.Busy && m.Tracer.IsLoneAcknowledgment()
}
