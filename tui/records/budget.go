package records

import (
	"familiar/memory/notes"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// Gauge is a bar of how much of the memory's budget is used.
func Gauge(a *core.App, b notes.Budget, width int) string {
	share := float64(b.Percent()) / 100
	return a.Theme.Gauge(share, width, a.Theme.Level(share))
}

// LevelStyle warns as the memory nears its budget.
func LevelStyle(a *core.App, b notes.Budget) ui.Style {
	return ui.StyleOf(a.Theme.Level(float64(b.Percent()) / 100))
}
