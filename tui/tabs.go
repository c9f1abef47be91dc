package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/panes/activity"
	"familiar/tui/panes/digest"
	"familiar/tui/panes/history"
	"familiar/tui/panes/holds"
	"familiar/tui/panes/inbox"
	"familiar/tui/panes/logs"
	"familiar/tui/panes/memory"
	"familiar/tui/panes/soul"
)

// tab is a pane and its place in the row of tabs.
type tab struct {
	scope keys.Scope
	pane  core.Pane
}

// tabSet is the panes, one of which is in front.
type tabSet struct {
	app *core.App
	all []tab
}

// newTabSet is the one place that knows every pane.
func newTabSet(a *core.App) *tabSet {
	all := []tab{
		{keys.InSoul, soul.New(a)},
		{keys.InProposals, inbox.New(a)},
		{keys.InHolds, holds.New(a)},
		{keys.InLogs, logs.New(a)},
		{keys.InMemory, memory.New(a)},
		{keys.InHistory, history.New(a)},
		{keys.InActivity, activity.New(a)},
		{keys.InDigest, digest.New(a)},
	}
	for _, t := range all {
		a.Listen(t.pane.Update)
	}
	a.Front = all[0].scope
	return &tabSet{app: a, all: all}
}

func (s *tabSet) frontIndex() int {
	return slices.IndexFunc(s.all, func(t tab) bool { return t.scope == s.app.Front })
}

// Current is the pane in front.
func (s *tabSet) Current() core.Pane { return s.all[s.frontIndex()].pane }

func (s *tabSet) show(to keys.Scope) tea.Cmd {
	if to == s.app.Front {
		return nil
	}
	s.app.Front = to
	return s.Current().Update(core.Entered{})
}

// step shows the next pane, or with -1 the previous, going round at the ends.
func (s *tabSet) step(by int) tea.Cmd {
	n := len(s.all)
	return s.show(s.all[(s.frontIndex()+by+n)%n].scope)
}

// WhyNot says why a key does nothing now, or returns "".
func (s *tabSet) WhyNot(b keys.Binding) string {
	a := s.app
	switch {
	case b.Action == keys.Undo && a.Writes.UndoCount()+a.Writes.Pending == 0:
		return "Nothing to undo in this run; History can reverse older events"
	case b.Is(keys.NeedsEnforcer) && !a.Connected():
		return "The enforcer is not connected, so nothing can be changed"
	}
	return s.Current().Disabled(b.Action)
}

// FooterWord is what the pane in front calls a key now.
func (s *tabSet) FooterWord(b keys.Binding) string {
	if l, ok := s.Current().(core.Labeller); ok {
		return l.Label(b.Action, b.Footer)
	}
	return b.Footer
}
