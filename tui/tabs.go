package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// tab is a pane and its place in the row of tabs.
type tab struct {
	scope scope
	pane  pane
}

// tabSet is the panes, one of which is in front.
type tabSet struct {
	app *app
	all []tab
}

// newTabSet is the one place that knows every pane.
func newTabSet(a *app) *tabSet {
	all := []tab{
		{inSoul, newSoulPane(a)},
		{inProposals, newProposalsPane(a)},
		{inHolds, newHoldsPane(a)},
		{inLogs, newLogsPane(a)},
		{inMemory, newMemoryPane(a)},
		{inHistory, newHistoryPane(a)},
	}
	for _, t := range all {
		a.listen(t.pane.update)
	}
	a.front = all[0].scope
	return &tabSet{app: a, all: all}
}

func (s *tabSet) frontIndex() int {
	return slices.IndexFunc(s.all, func(t tab) bool { return t.scope == s.app.front })
}

// current is the pane in front.
func (s *tabSet) current() pane { return s.all[s.frontIndex()].pane }

func (s *tabSet) show(to scope) tea.Cmd {
	if to == s.app.front {
		return nil
	}
	s.app.front = to
	return s.current().update(entered{})
}

// step shows the next pane, or with -1 the previous, going round at the ends.
func (s *tabSet) step(by int) tea.Cmd {
	n := len(s.all)
	return s.show(s.all[(s.frontIndex()+by+n)%n].scope)
}

// whyNot says why a key does nothing now, or returns "".
func (s *tabSet) whyNot(b binding) string {
	a := s.app
	switch {
	case b.action == actUndo && a.writes.undoCount()+a.writes.pending == 0:
		return "Nothing to undo in this run; History can reverse older events"
	case b.is(needsEnforcer) && !a.connected():
		return "The enforcer is not connected, so nothing can be changed"
	}
	return s.current().disabled(b.action)
}

// footerWord is what the pane in front calls a key now.
func (s *tabSet) footerWord(b binding) string {
	if l, ok := s.current().(labeller); ok {
		return l.label(b.action, b.footer)
	}
	return b.footer
}
