package tui

import (
	tea "charm.land/bubbletea/v2"

	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/keyboard"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// route acts on a key that the keyboard has let through.
func (r *Model) route(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	warned := r.warned
	r.warned = ""
	if top := r.Dialogs.Top(); key == "ctrl+c" || (key == "esc" && top != nil) {
		return r.leave(key, warned == key)
	}
	if cmd, taken := r.typeInto(msg); taken {
		return cmd
	}
	b, bound := r.Keys.Lookup(r.Front, key)
	if !bound {
		return nil
	}
	if b.Action == keys.Back || (r.Toast.Tone == ui.ToneNotice && !r.Keyboard.AmidText()) {
		r.Toast.Clear()
	}
	return r.perform(b)
}

// quit ends the app once the enforcer has answered the writes on their way. Asked twice, it does not wait.
func (r *Model) quit() tea.Cmd {
	if r.Writes.Pending == 0 || r.quitting {
		return tea.Quit
	}
	r.quitting = true
	r.Toast.Post("Quitting when that is saved…", ui.TonePending)
	return r.After(keyboard.WriteWait, func() tea.Cmd { return tea.Quit })
}

// leave closes the top dialog on esc and quits on ctrl+c, but not over typing without a warning.
func (r *Model) leave(key string, warned bool) tea.Cmd {
	top := r.Dialogs.Top()
	losing := top != nil && top.Unsaved()
	if key == "ctrl+c" {
		losing = r.Dialogs.AnyUnsaved()
	}
	switch {
	case losing && !warned:
		r.warned = key
		r.Toast.Notice("What you typed is not saved. Press " + key + " again to discard it")
	case key == "ctrl+c":
		return r.quit()
	default:
		r.Toast.Clear()
		r.Dialogs.Close(top)
		if c, ok := top.(dialog.Canceller); ok {
			c.Cancel()
		}
	}
	return nil
}

// typeInto gives input to the top dialog or an active text field.
func (r *Model) typeInto(msg tea.Msg) (cmd tea.Cmd, taken bool) {
	if top := r.Dialogs.Top(); top != nil {
		return top.Input(msg), true
	}
	if t, ok := r.tabs.Current().(core.TextInput); ok && t.Typing() {
		return t.Typed(msg), true
	}
	return nil, false
}

func (r *Model) mouse(msg tea.MouseMsg) tea.Cmd {
	m := msg.Mouse()
	at := ui.Pointer{X: m.X, Y: m.Y - r.chrome.bodyTop()}
	_, click := msg.(tea.MouseClickMsg)
	switch {
	case m.Button == tea.MouseWheelUp:
		at.Wheel = -1
	case m.Button == tea.MouseWheelDown:
		at.Wheel = 1
	case !click || m.Button != tea.MouseLeft:
		return nil
	}
	// A key that waits was meant for what is under the cursor before the mouse moves it.
	earlier, done := r.Keyboard.Flush()
	if !done {
		return earlier
	}
	return tea.Batch(earlier, r.point(at, click))
}

func (r *Model) point(at ui.Pointer, click bool) tea.Cmd {
	switch top := r.Dialogs.Top(); {
	case top != nil && at.Wheel != 0:
		return top.Input(at)
	case top != nil:
	case at.Y >= 0:
		return r.tabs.Current().Point(at)
	case at.Y == -1 && click:
		for i, end := range r.chrome.tabEnds {
			if at.X < end {
				return r.tabs.show(r.tabs.all[i].scope)
			}
		}
	}
	return nil
}
