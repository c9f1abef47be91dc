package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// repeatGap is longer than the gap between repeats of a held key, and shorter than a double tap.
	repeatGap = 120 * time.Millisecond
	// repeatDelay is longer than the wait before a held key starts to repeat.
	repeatDelay = time.Second
)

// guard keeps a held key from deciding. Most terminals do not mark repeats,
// and the first one looks just like a second press. So a second press waits
// for repeatGap: if a third follows in that time, the key is being held.
type guard struct {
	key     string
	at      time.Time
	waiting *binding
}

func (r *root) press(msg tea.KeyPressMsg) tea.Cmd {
	key, now := msg.String(), r.now()
	last := r.guard
	r.guard = guard{key: key, at: now}
	same := key == last.key
	held := msg.IsRepeat || (same && now.Sub(last.at) < repeatGap)

	var earlier tea.Cmd
	if last.waiting != nil && !held {
		earlier = r.perform(*last.waiting)
	}
	r.pressed = now
	return tea.Batch(earlier, r.route(msg, held, same && now.Sub(last.at) < repeatDelay))
}

func (r *root) route(msg tea.KeyPressMsg, held, again bool) tea.Cmd {
	key, warned := msg.String(), r.warned
	r.warned = ""
	if top := r.topDialog(); key == "ctrl+c" || (key == "esc" && top != nil) {
		return r.leave(key, warned == key)
	}
	if cmd, taken := r.typeInto(msg); taken {
		return cmd
	}
	b, bound := r.keys.lookup(r.front, key)
	switch {
	case !bound:
		return nil
	case b.is(guarded) && held:
		r.notice("Ignored a held " + key + ": press it once for each decision")
		return nil
	case b.is(guarded) && again:
		r.guard.waiting = &b
		return r.after(repeatGap, func() tea.Cmd {
			if r.guard.waiting != &b {
				return nil
			}
			r.guard.waiting = nil
			return r.perform(b)
		})
	case b.action == actBack || r.toast.tone == toneNotice:
		r.toast = toast{}
	}
	return r.perform(b)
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
		return tea.Quit
	default:
		r.toast = toast{}
		r.close(top)
		if c, ok := top.(canceller); ok {
			c.cancel()
		}
	}
	return nil
}

// typeInto gives input to the top dialog or an active text field. A paste reaches nothing else.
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
	r.guard.waiting = nil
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
