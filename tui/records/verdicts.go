package records

import (
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// NoCallsYet stands in for an empty list of verdicts.
const NoCallsYet = "No tool call has been judged yet."

// FeedRows is the latest verdicts, one row each.
func FeedRows(a *core.App, feed []model.Activity, width, height int) []string {
	rows := []string{a.Muted.Render(NoCallsYet)}
	if len(feed) > 0 {
		rows = nil
	}
	for _, v := range feed[:min(len(feed), height)] {
		rule := ""
		if v.Effect != model.Allow && width >= ui.NarrowWidth {
			rule = a.Muted.Render(VerdictRule(a, v))
		}
		rows = append(rows, ui.Spread(VerdictLead(a, v)+VerdictCall(a, v), rule, width))
	}
	return rows
}

// VerdictLead is a verdict's time and effect.
func VerdictLead(a *core.App, v model.Activity) string {
	return a.Faint.Render(v.At.In(a.Now().Location()).Format("15:04:05")) + " " + Effect(a, v.Effect)
}

// VerdictCall is the tool and the text of the call that was judged.
func VerdictCall(a *core.App, v model.Activity) string {
	return ui.Joined(" ", a.Muted.Render(a.SafeLine(v.Tool)), a.Text.Render(a.SafeLine(v.Text)))
}

// VerdictRule names the layer and the rule that decided.
func VerdictRule(a *core.App, v model.Activity) string {
	return a.SafeLine(ui.Joined(": ", string(v.Layer), v.Rule))
}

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
