package tui

import (
	tea "charm.land/bubbletea/v2"
)

// route acts on a key that the keyboard has let through.
func (r *root) route(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	warned := r.warned
	r.warned = ""
	if top := r.dialogs.topDialog(); key == "ctrl+c" || (key == "esc" && top != nil) {
		return r.leave(key, warned == key)
	}
	if cmd, taken := r.typeInto(msg); taken {
		return cmd
	}
	b, bound := r.keys.lookup(r.front, key)
	if !bound {
		return nil
	}
	if b.action == actBack || (r.toast.tone == toneNotice && !r.keyboard.amidText()) {
		r.toast.clear()
	}
	return r.perform(b)
}

// quit ends the app once the enforcer has answered the writes on their way. Asked twice, it does not wait.
func (r *root) quit() tea.Cmd {
	if r.writes.pending == 0 || r.quitting {
		return tea.Quit
	}
	r.quitting = true
	r.toast.post("Quitting when that is saved…", tonePending)
	return r.after(writeWait, func() tea.Cmd { return tea.Quit })
}

// leave closes the top dialog on esc and quits on ctrl+c, but not over typing without a warning.
func (r *root) leave(key string, warned bool) tea.Cmd {
	top := r.dialogs.topDialog()
	losing := top != nil && top.unsaved()
	if key == "ctrl+c" {
		losing = r.dialogs.anyUnsaved()
	}
	switch {
	case losing && !warned:
		r.warned = key
		r.toast.notice("What you typed is not saved. Press " + key + " again to discard it")
	case key == "ctrl+c":
		return r.quit()
	default:
		r.toast.clear()
		r.dialogs.close(top)
		if c, ok := top.(canceller); ok {
			c.cancel()
		}
	}
	return nil
}

// typeInto gives input to the top dialog or an active text field.
func (r *root) typeInto(msg tea.Msg) (cmd tea.Cmd, taken bool) {
	if top := r.dialogs.topDialog(); top != nil {
		return top.input(msg), true
	}
	if t, ok := r.tabs.current().(typist); ok && t.typing() {
		return t.typed(msg), true
	}
	return nil, false
}

func (r *root) mouse(msg tea.MouseMsg) tea.Cmd {
	m := msg.Mouse()
	at := pointer{x: m.X, y: m.Y - r.chrome.bodyTop()}
	_, click := msg.(tea.MouseClickMsg)
	switch {
	case m.Button == tea.MouseWheelUp:
		at.wheel = -1
	case m.Button == tea.MouseWheelDown:
		at.wheel = 1
	case !click || m.Button != tea.MouseLeft:
		return nil
	}
	// A key that waits was meant for what is under the cursor before the mouse moves it.
	earlier, done := r.keyboard.flush()
	if !done {
		return earlier
	}
	return tea.Batch(earlier, r.point(at, click))
}

func (r *root) point(at pointer, click bool) tea.Cmd {
	switch top := r.dialogs.topDialog(); {
	case top != nil && at.wheel != 0:
		return top.input(at)
	case top != nil:
	case at.y >= 0:
		return r.tabs.current().point(at)
	case at.y == -1 && click:
		for i, end := range r.chrome.tabEnds {
			if at.x < end {
				return r.tabs.show(r.tabs.all[i].scope)
			}
		}
	}
	return nil
}
