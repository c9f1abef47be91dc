package tui

import tea "charm.land/bubbletea/v2"

type pendingPane struct{ app *app }

func newPendingPane(a *app) *pendingPane      { return &pendingPane{a} }
func (p *pendingPane) update(tea.Msg) tea.Cmd { return nil }
func (p *pendingPane) act(action) tea.Cmd     { return nil }
func (p *pendingPane) disabled(action) string { return "" }
func (p *pendingPane) point(pointer) tea.Cmd  { return nil }
func (p *pendingPane) badge() (string, bool)  { return "", false }
func (p *pendingPane) view(w, h int) []string {
	return p.app.box(frame{}, p.app.calm("Not built yet", "", w-boxInset, h-2), w, h)
}
