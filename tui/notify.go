package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
)

// notifier tells the person, outside the app's own screen, that something waits.
type notifier struct {
	*app
	notify, bell bool
	// announced holds the ids of the items that the person has been told of.
	announced map[string]bool
}

func (n *notifier) follow(msg tea.Msg) tea.Cmd {
	if _, changed := msg.(snapshotChanged); changed {
		return n.announce()
	}
	return nil
}

// calling counts the items that call for the person now.
func (n *notifier) calling() (count int) {
	now := n.now()
	for i := range n.snapshot.Items {
		if n.snapshot.Items[i].NeedsAttention(now) {
			count++
		}
	}
	return count
}

func (n *notifier) windowTitle() string {
	title := clip(n.name(), 40) + " · familiar"
	if n.link.state == disconnected {
		return "(disconnected) " + title
	}
	if count := n.calling(); count > 0 {
		return fmt.Sprintf("(%d) %s", count, title)
	}
	return title
}

// announce notifies the person of what has begun to call for them since the app opened.
func (n *notifier) announce() tea.Cmd {
	if !n.connected() {
		return nil
	}
	now := n.now()
	known := n.announced
	n.announced = make(map[string]bool, len(known))
	var fresh []model.Item
	for _, item := range n.snapshot.Items {
		if item.NeedsAttention(now) {
			n.announced[item.ID] = true
			if known != nil && !known[item.ID] {
				fresh = append(fresh, item)
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	body := clip(n.masker.SafeLine(fresh[0].Title), 120)
	if len(fresh) > 1 {
		body += fmt.Sprintf(", and %d more", len(fresh)-1)
	}
	var cmds []tea.Cmd
	if n.notify {
		cmds = append(cmds, tea.SendNotification(tea.Notification{Title: n.name() + " is waiting for you", Body: body, OnlyWhenUnfocused: true}))
	}
	if n.bell {
		cmds = append(cmds, tea.Raw("\a"))
	}
	return tea.Batch(cmds...)
}
