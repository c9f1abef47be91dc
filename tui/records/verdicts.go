package records

import (
	"familiar/model"
	"familiar/tui/core"
)

// Effect is a verdict's mark and word, padded to a column.
func Effect(a *core.App, effect model.Effect) string {
	switch effect {
	case model.Allow:
		return a.Good.Render("✓ allow ")
	case model.Ask:
		return a.Warn.Render("? ask   ")
	}
	return a.Bad.Render("✗ deny  ")
}
