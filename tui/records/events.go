package records

import (
	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// EventRows is an event in a list: what it was about, then what was done and when.
func EventRows(a *core.App, e model.Event, width int) []string {
	title := e.Summary
	did := e.ID
	if e.Label != "" {
		title = e.Label
		did = e.Summary
	}
	return []string{
		ui.Clip(EventMark(a, e)+a.Text.Render(a.SafeLine(title)), width),
		ui.Spread("  "+a.Muted.Render(a.SafeLine(did)), a.Muted.Render(a.AgoWithin(e.At, width/3)), width),
	}
}

// EventMark is a sign for what kind of event this is, and a space.
func EventMark(a *core.App, e model.Event) string {
	switch {
	case e.Kind == model.KindUndo || e.Kind == model.KindRestore:
		return a.Warn.Render("↶ ")
	case e.Kind == model.KindForget:
		return a.Warn.Render("∅ ")
	case e.Type == model.MemoryAdmitted:
		return a.Second.Render("✦ ")
	case e.Type == model.ProposalApproved:
		return a.Good.Render("✓ ")
	case e.Type == model.ProposalVetoed || e.Type == model.ProposalRejected:
		return a.Bad.Render("✗ ")
	case e.Type == model.ProposalSubmitted:
		return a.Muted.Render("○ ")
	case e.Type == model.WardUpdated:
		return a.Accent.Render("◆ ")
	}
	return a.Info.Render("✎ ")
}
