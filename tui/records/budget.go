package records

import (
	"familiar/memory/notes"
	"familiar/tui/core"
	"familiar/tui/ui"
)

func Gauge(a *core.App, b notes.Budget, width int) string {
	share := float64(b.Percent()) / 100
	return a.Theme.Gauge(share, width, a.Theme.Level(share))
}

func LevelStyle(a *core.App, b notes.Budget) ui.Style {
	return ui.StyleOf(a.Theme.Level(float64(b.Percent()) / 100))
}
