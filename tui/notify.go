package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
)

// calling counts the items that call for the person now.
func (r *root) calling() (n int) {
	now := r.now()
	for i := range r.snapshot.Items {
		if r.snapshot.Items[i].NeedsAttention(now) {
			n++
		}
	}
	return n
}

func (r *root) windowTitle() string {
	title := clip(r.name(), 40) + " · familiar"
	if r.link.state == disconnected {
		return "(disconnected) " + title
	}
	if n := r.calling(); n > 0 {
		return fmt.Sprintf("(%d) %s", n, title)
	}
	return title
}

// announce notifies the person of what has begun to call for them since the app opened.
func (r *root) announce() tea.Cmd {
	if !r.connected() {
		return nil
	}
	now := r.now()
	known := r.announced
	r.announced = make(map[string]bool, len(known))
	var fresh []model.Item
	for _, item := range r.snapshot.Items {
		if item.NeedsAttention(now) {
			r.announced[item.ID] = true
			if known != nil && !known[item.ID] {
				fresh = append(fresh, item)
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	body := clip(r.masker.SafeLine(fresh[0].Title), 120)
	if len(fresh) > 1 {
		body += fmt.Sprintf(", and %d more", len(fresh)-1)
	}
	var cmds []tea.Cmd
	if r.config.notify {
		cmds = append(cmds, tea.SendNotification(tea.Notification{Title: r.name() + " is waiting for you", Body: body, OnlyWhenUnfocused: true}))
	}
	if r.config.bell {
		cmds = append(cmds, tea.Raw("\a"))
	}
	return tea.Batch(cmds...)
}
