package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// notifier tells the person, outside the app's own screen, that something waits.
type notifier struct {
	*core.App
	notify, bell, bellForAgents bool
	told                        model.Told
}

func (n *notifier) follow(msg tea.Msg) tea.Cmd {
	if _, changed := msg.(core.SnapshotChanged); changed {
		return n.announce()
	}
	return nil
}

// calling counts the items that call for the person now.
func (n *notifier) calling() (count int) {
	now := n.Now()
	for i := range n.Snapshot.Items {
		if n.Snapshot.Items[i].NeedsAttention(now) {
			count++
		}
	}
	return count
}

func (n *notifier) windowTitle() string {
	title := ui.Clip(n.Name(), 40) + " · familiar"
	if n.Link.State == core.Disconnected {
		return "(disconnected) " + title
	}
	if count := n.calling(); count > 0 {
		return fmt.Sprintf("(%d) %s", count, title)
	}
	return title
}

// keepsAgentWaiting goes by the kind, since an action is listed a moment before its hook begins to wait.
func keepsAgentWaiting(item model.Item) bool {
	return item.Kind == model.KindAction || item.Kind == model.KindHold
}

// announce notifies the person of what has begun to call for them since the app opened.
func (n *notifier) announce() tea.Cmd {
	if !n.Connected() {
		return nil
	}
	justOpened := n.told == nil
	told, fresh := n.told.News(n.Snapshot.Items, n.Now())
	n.told = told
	if justOpened || len(fresh) == 0 {
		return nil
	}
	body := ui.Clip(n.Masker.SafeLine(fresh[0].Title), 120)
	if len(fresh) > 1 {
		body += fmt.Sprintf(", and %d more", len(fresh)-1)
	}
	var cmds []tea.Cmd
	if n.notify {
		cmds = append(cmds, tea.SendNotification(tea.Notification{
			Title: n.Name() + " " + n.Masker.SafeLine(fresh[0].Headline()), Body: body, OnlyWhenUnfocused: true,
		}))
	}
	// The bell is the one signal that every terminal has, and that tmux passes on by default.
	if n.bell || n.bellForAgents && slices.ContainsFunc(fresh, keepsAgentWaiting) {
		cmds = append(cmds, tea.Raw("\a"))
	}
	return tea.Batch(cmds...)
}
