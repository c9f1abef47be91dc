package judge

import (
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
)

// isListed reports whether a more exact line is about the command's program, or with none about the tool.
// That line alone then decides, so that lifting it does not bring on a second question.
func (m *matcher) isListed(c *programs.Command) bool {
	builtin := m.rules.builtin()
	if c != nil {
		return len(builtin.entriesFor(c.Name)) > 0 ||
			slices.ContainsFunc(m.rules.asked, func(e *entry) bool { return m.MatchesCommand(&e.Pattern, c) })
	}
	return slices.ContainsFunc(builtin.tools, func(e *entry) bool {
		return !e.line.WhenUnlisted && m.MatchesTool(&e.Pattern)
	})
}

// unlistedEntry names the one tool or subcommand that such a line asks about: the line itself is too wide
// to be allowed by one answer.
func (m *matcher) unlistedEntry(r *rule) string {
	for _, c := range m.Tracer.Commands() {
		asks := func(e *entry) bool { return e.rule == r && m.MatchesCommand(&e.Pattern, c) && !m.isLifted(e, c) }
		if slices.ContainsFunc(m.rules.builtin().anyProgram, asks) && !strings.ContainsFunc(c.Typed, isOutsideName) {
			words := patterns.Subcommand(c)
			return strings.Join(append([]string{c.Typed}, words[:min(len(words), 2)]...), " ")
		}
	}
	if m.Call.Kind != model.ToolShell {
		return m.Call.Tool
	}
	return ""
}

func isOutsideName(r rune) bool { return r != '/' && isOutsideAddress(r) }
