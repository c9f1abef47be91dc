package tui

import (
	tea "charm.land/bubbletea/v2"
)

// route acts on a key that the keyboard has let through.
func (r *root) route(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	warned := r.warned
	r.warned = ""
	if top := r.topDialog(); key == "ctrl+c" || (key == "esc" && top != nil) {
		return r.leave(key, warned == key)
	}
	if cmd, taken := r.typeInto(msg); taken {
		return cmd
	}
	b, bound := r.keys.lookup(r.front, key)
	if !bound {
		return nil
	}
	if b.action == actBack || (r.toast.tone == toneNotice && !r.keyboard.cadence.text) {
		r.toast = toast{}
	}
	return r.perform(b)
}

// quit ends the app once the enforcer has answered the writes on their way. Asked twice, it does not wait.
func (r *root) quit() tea.Cmd {
	if r.writing == 0 || r.quitting {
		return tea.Quit
	}
	r.quitting = true
	r.post("Quitting when that is saved…", tonePending)
	return r.after(writeWait, func() tea.Cmd { return tea.Quit })
}

// paste reaches only a text field. Anywhere else it is text like any other.
func (r *root) paste(msg tea.PasteMsg) tea.Cmd {
	k := &r.keyboard
	if r.roleOf("paste") != fills {
		k.cadence.hear(stroke{key: "paste", at: r.now(), role: stray, written: true})
		r.heardText(r.now())
		return nil
	}
	if k.lead != nil && k.lead.typed > 0 {
		k.lead.warned = false
	}
	cmd, _ := r.typeInto(msg)
	return cmd
}

// leave closes the top dialog on esc and quits on ctrl+c, but not over typing without a warning.
func (r *root) leave(key string, warned bool) tea.Cmd {
	top := r.topDialog()
	losing := top != nil && top.unsaved()
	for _, d := range r.dialogs {
		losing = losing || (key == "ctrl+c" && d.unsaved())
	}
	switch {
	case losing && !warned:
		r.warned = key
		r.notice("What you typed is not saved. Press " + key + " again to discard it")
	case key == "ctrl+c":
		return r.quit()
	default:
		r.toast = toast{}
		r.close(top)
		if c, ok := top.(canceller); ok {
			c.cancel()
		}
	}
	return nil
}

// typeInto gives input to the top dialog or an active text field.
func (r *root) typeInto(msg tea.Msg) (cmd tea.Cmd, taken bool) {
	if top := r.topDialog(); top != nil {
		return top.input(msg), true
	}
	if t, ok := r.current().(typist); ok && t.typing() {
		return t.typed(msg), true
	}
	return nil, false
}

func (r *root) mouse(msg tea.MouseMsg) tea.Cmd {
	m := msg.Mouse()
	at := pointer{x: m.X, y: m.Y - r.bodyTop()}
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
	r.keyboard.dueAt(r.now())
	earlier := r.release()
	if len(r.keyboard.queue) > 0 {
		return earlier
	}
	r.keyboard.cadence = cadence{}
	return tea.Batch(earlier, r.point(at, click))
}

func (r *root) point(at pointer, click bool) tea.Cmd {
	switch top := r.topDialog(); {
	case top != nil && at.wheel != 0:
		return top.input(at)
	case top != nil:
	case at.y >= 0:
		return r.current().point(at)
	case at.y == -1 && click:
		for i, end := range r.tabEnds {
			if at.x < end {
				return r.show(r.tabs[i].scope)
			}
		}
	}
	return nil
}
