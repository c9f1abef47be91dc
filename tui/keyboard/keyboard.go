package keyboard

import (
	"cmp"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// WriteWait is how long a key, or quitting, waits for the enforcer to finish with the key before.
const WriteWait = 3 * time.Second

// Keyboard stands between the keys and the app, so that typing is never a decision. A key that
// changes something is refused when text comes before it, and waits to see that none comes after.
type Keyboard struct {
	*core.App
	panes paneSet
	// route acts on a key that has been let through.
	route func(tea.KeyPressMsg) tea.Cmd

	cadence cadence
	lead    *lead
	queue   []queued
	// unselect, if set, puts the selection back as it was before this run of keys.
	unselect func()
	// released is when the last key that changes something left the queue.
	released time.Time
}

// paneSet is what the keyboard asks about the pane in front.
type paneSet interface {
	Current() core.Pane
	// WhyNot says why a key does nothing now, or returns "".
	WhyNot(b keys.Binding) string
	FooterWord(b keys.Binding) string
}

// New returns a keyboard that gives route each key that counts.
func New(a *core.App, panes paneSet, route func(tea.KeyPressMsg) tea.Cmd) *Keyboard {
	return &Keyboard{App: a, panes: panes, route: route}
}

// AmidText reports whether the latest keys were taken for writing.
func (k *Keyboard) AmidText() bool { return k.cadence.text }

// LastDue is when the last key that waits will count, if one waits.
func (k *Keyboard) LastDue() (at time.Time, waits bool) {
	if len(k.queue) == 0 {
		return at, false
	}
	return k.queue[len(k.queue)-1].due, true
}

// Paste reports whether a paste goes to a text field. Anywhere else it is text like any other.
func (k *Keyboard) Paste() (forField bool) {
	if k.roleOf("paste") != fills {
		k.cadence.hear(stroke{key: "paste", at: k.Now(), role: stray, written: true})
		k.heardText(k.Now())
		return false
	}
	if k.lead != nil && k.lead.typed > 0 {
		k.lead.warned = false
	}
	return true
}

// Flush acts on the keys that wait, since the mouse has shown that no text follows them.
// It reports whether none is left.
func (k *Keyboard) Flush() (cmd tea.Cmd, done bool) {
	k.dueAt(k.Now())
	cmd = k.Release()
	if len(k.queue) > 0 {
		return cmd, false
	}
	k.cadence = cadence{}
	return cmd, true
}

// queued is a key that has not been acted on yet.
type queued struct {
	stroke
	msg tea.KeyPressMsg
	// due is when it counts, unless text comes first.
	due time.Time
	// front and dialog are what it was pressed in.
	front  keys.Scope
	dialog dialog.Dialog
}

// Press takes a key and queues or ignores it. Release acts on the queue.
func (k *Keyboard) Press(msg tea.KeyPressMsg) tea.Cmd {
	key := queued{stroke: k.strokeOf(msg), msg: msg, due: k.Now(), front: k.Front, dialog: k.Dialogs.Top()}
	if !k.cadence.continues(key.at) && key.dialog == nil {
		k.lead = nil
	}
	if !k.cadence.continues(key.at) || !key.written {
		k.unselect = nil
	}
	k.cadence.hear(key.stroke)
	first := slices.IndexFunc(k.queue, func(q queued) bool { return q.due.After(key.at) })
	if key.role == commits && (msg.IsRepeat || k.cadence.repeating()) && !k.cadence.text {
		return k.ignoreRepeat(key)
	}
	if first >= 0 {
		return k.pressBehind(key, first)
	}
	if key.role == fills {
		return k.fill(key)
	}
	if k.lead != nil && key.written {
		k.lead.follow(key.at, k.cadence.gap)
	} else if key.dialog == nil {
		k.lead = nil
	}
	switch {
	case k.cadence.text && key.role != steers:
		if key.role != stray || k.cadence.pace.gaps > 0 {
			k.ignoreText(key.key)
		}
		return nil
	case key.role != commits:
		k.queue = append(k.queue, key)
		return nil
	case k.cadence.doubtful || k.bound(key).Action == keys.Edit:
		// Text that reached the editor could not be taken back.
		return k.hold(key, longWait)
	}
	return k.hold(key, ShortWait)
}

// pressBehind takes a key that has come while those from first on still wait to see what follows them.
func (k *Keyboard) pressBehind(key queued, first int) tea.Cmd {
	waiting := k.queue[first:]
	previous := waiting[len(waiting)-1]
	// Words seldom go on with these: "a q" may be approving and quitting.
	leaves := k.bound(key).Action == keys.Quit || (key.role == steers && !key.letter && key.key != "enter")
	switch {
	case key.key == "esc":
		k.queue = k.queue[:first]
		k.Toast.Notice("Cancelled " + waiting[0].key)
		return nil
	case !key.written:
		k.dueAt(key.at)
		if key.role == commits {
			return k.hold(key, ShortWait)
		}
		k.queue = append(k.queue, key)
		return nil
	case key.key == previous.key && key.role == commits && k.cadence.repeats > 1:
		// Words start with a double letter, but not with a triple one.
		k.dueAt(key.at)
		return k.hold(key, ShortWait)
	case previous.role == commits && (key.key == previous.key || leaves):
		for i := range waiting {
			waiting[i].due = key.at.Add(longWait)
		}
		return k.hold(key, longWait)
	}
	if k.lead != nil {
		k.lead.follow(key.at, k.cadence.gap)
	}
	k.heardText(key.at)
	return nil
}

// dueAt ends the wait of every key, now that something other than text has followed them.
func (k *Keyboard) dueAt(now time.Time) {
	for i := range k.queue {
		k.queue[i].due = now
	}
}

// heardText drops the keys that still wait to see what follows them.
func (k *Keyboard) heardText(now time.Time) {
	k.cadence.text = true
	if first := slices.IndexFunc(k.queue, func(q queued) bool { return q.due.After(now) }); first >= 0 {
		k.ignoreText(k.queue[first].key)
		k.queue = k.queue[:first]
	}
}

func (k *Keyboard) ignoreText(key string) {
	// That a key was taken back matters more than that the next ones are ignored.
	if !k.Toast.Lasting || !k.Toast.Showing() {
		k.Toast.Notice("Ignored " + key + ": that looks like typing. To act, pause and press one key")
	}
}

// ignoreRepeat handles a held key. Most terminals do not mark repeats, and the first looks just like
// a second press. Only the next gives it away, so that one takes the first out of the queue.
func (k *Keyboard) ignoreRepeat(key queued) tea.Cmd {
	if last := len(k.queue) - 1; last >= 0 && k.cadence.repeats == 2 && !key.msg.IsRepeat {
		if before := k.queue[last]; before.key == key.key && key.at.Sub(before.at) == k.cadence.gap {
			k.queue = k.queue[:last]
		}
	}
	k.Toast.Notice("Ignored a held " + key.key + ": press it once for each decision")
	return nil
}

// hold queues a key, and shows at once what it is about to do.
func (k *Keyboard) hold(key queued, wait time.Duration) tea.Cmd {
	key.due = key.at.Add(wait)
	k.queue = append(k.queue, key)
	if key.role == commits {
		k.Toast.Post(key.key+": "+k.intent(key)+"…", ui.TonePending)
	}
	return k.wakeAfter(wait)
}

func (k *Keyboard) wakeAfter(d time.Duration) tea.Cmd {
	return k.After(d, func() tea.Cmd { return nil })
}

// intent is a word or two for what a key will do.
func (k *Keyboard) intent(key queued) string {
	if key.dialog != nil {
		answer, _ := hintFor(key.dialog, key.key)
		return answer.Does
	}
	b := k.bound(key)
	return cmp.Or(k.panes.FooterWord(b), b.Help)
}

// fill gives a key to a text field. The enter of a sentence whose first letter opened the dialog is ignored.
func (k *Keyboard) fill(key queued) tea.Cmd {
	l := k.lead
	switch {
	case l == nil || key.dialog == nil:
		k.lead = nil
	case key.key != "enter":
		l.warned = false
		if key.written && key.key != "tab" {
			l.follow(key.at, k.cadence.gap)
		}
	case l.typed == 0:
		l.at = key.at // the next dialog starts here
	case !l.beganText():
		k.lead = nil
	case l.warned && k.cadence.gap >= longWait:
		key.role = commits
		return k.hold(key, longWait)
	default:
		l.warned = true
		k.Toast.Notice("Ignored enter: this opened in the middle of typing. If you mean it, " +
			"pause and press enter again")
		return nil
	}
	k.queue = append(k.queue, key)
	return nil
}

// Release acts on the keys whose turn has come. It runs after every message.
func (k *Keyboard) Release() tea.Cmd {
	cmds := []tea.Cmd{k.retract()}
	for len(k.queue) > 0 && !k.queue[0].due.After(k.Now()) {
		key := k.queue[0]
		if key.role == commits && k.catchingUp() && k.Now().Before(k.released.Add(WriteWait)) {
			cmds = append(cmds, k.wakeAfter(k.released.Add(WriteWait).Sub(k.Now())))
			break
		}
		k.queue = k.queue[1:]
		cmds = append(cmds, k.obey(key))
	}
	return tea.Batch(cmds...)
}

// catchingUp reports whether the screen has yet to show what the last change left under the cursor.
func (k *Keyboard) catchingUp() bool {
	pane, ok := k.panes.Current().(core.Loader)
	return k.Link.Behind() || (ok && pane.Loading())
}

func (k *Keyboard) obey(key queued) tea.Cmd {
	if key.role == commits {
		if key.front != k.Front || key.dialog != k.Dialogs.Top() {
			k.Toast.Notice("Ignored " + key.key + ": the screen changed before it counted")
			return nil
		}
		k.released = k.Now()
		k.unselect = nil
		k.Writes.NextKey()
		if k.Toast.Tone == ui.TonePending {
			k.Toast.Clear()
		}
	}
	if key.role == commits || key.role == prepares {
		if key.letter {
			k.lead = &lead{at: key.at, undos: k.Writes.UndoCount(), dialogs: k.Dialogs.Depth()}
			k.lead.committed = key.role == commits && k.Writes.Pending == 0
		} else if key.key != "space" {
			k.lead = nil
		}
	}
	if pane, ok := k.panes.Current().(core.Selector); ok && k.bound(key).Selects() && k.unselect == nil {
		k.unselect = pane.Selection()
	}
	k.Pressed = key.at
	return k.route(key.msg)
}

// retract takes back a letter that was obeyed before the rest of its word had come.
func (k *Keyboard) retract() tea.Cmd {
	if k.cadence.text && k.unselect != nil {
		k.unselect()
		k.unselect = nil
	}
	l := k.lead
	if !k.cadence.text || !l.beganText() || l.typed < 2 || k.Writes.Pending > 0 {
		return nil
	}
	if top := k.Dialogs.Top(); k.Dialogs.Depth() > l.dialogs && asksForLetter(top) {
		k.Dialogs.Close(top)
	}
	if !l.committed || (k.Writes.UndoCount() <= l.undos && !k.Writes.LastKeyUndid()) {
		return nil
	}
	k.lead = nil
	return k.Writes.TakeBack()
}

// bound is the row of the key table that a key triggers, or the zero binding.
func (k *Keyboard) bound(key queued) keys.Binding {
	if key.dialog != nil {
		return keys.Binding{}
	}
	b, _ := k.Keys.Lookup(key.front, key.key)
	return b
}

func (k *Keyboard) strokeOf(msg tea.KeyPressMsg) stroke {
	key := msg.String()
	return stroke{
		key:     key,
		at:      k.Now(),
		role:    k.roleOf(key),
		written: msg.Text != "" || isWritten(key),
		letter:  isLetter(key),
	}
}

// isWritten is true of the keys that writing needs and that have no text of their own.
func isWritten(key string) bool {
	// Chat programs start a new line with a modified enter, and a word is rubbed out with a modified backspace.
	return slices.Contains([]string{
		"space", "enter", "tab", "backspace", "delete", "shift+space", "shift+backspace",
		"shift+enter", "alt+enter", "ctrl+j", "ctrl+w", "ctrl+h", "alt+backspace", "ctrl+backspace",
	}, key)
}

func isLetter(key string) bool {
	char, size := utf8.DecodeRuneInString(key)
	return size == len(key) && unicode.IsLetter(char)
}

func (k *Keyboard) roleOf(key string) role {
	top := k.Dialogs.Top()
	_, inHelp := top.(dialog.Reader)
	field, hasField := k.panes.Current().(core.TextInput)
	switch {
	case key == "esc" || key == "ctrl+c":
		return steers
	case top != nil && asksForLetter(top):
		return roleOfAnswer(top, key)
	case !inHelp && (top != nil || (hasField && field.Typing())):
		return fills
	}
	b, bound := k.Keys.Lookup(k.Front, key)
	queueing := len(k.queue) > 0 || k.catchingUp()
	switch {
	case !bound:
		return stray
	case b.Action == keys.Palette:
		return prepares
	case b.Steers():
		return steers
	case inHelp || (!queueing && k.panes.WhyNot(b) != ""):
		return shows
	case b.Is(keys.LeadsOn):
		return prepares
	case b.Is(keys.Guarded):
		return commits
	}
	return shows
}

// asksForLetter reports whether a dialog is answered with one letter, and so has no text field.
func asksForLetter(d dialog.Dialog) bool {
	return slices.ContainsFunc(d.Hints(), func(h ui.Hint) bool { return isLetter(h.Key) })
}

func roleOfAnswer(d dialog.Dialog, key string) role {
	answer, offered := hintFor(d, key)
	switch {
	case answer.Does == dialog.CancelWord || key == "enter":
		return shows
	case offered:
		return commits
	}
	return stray
}

func hintFor(d dialog.Dialog, key string) (ui.Hint, bool) {
	for _, h := range d.Hints() {
		if h.Key == key {
			return h, true
		}
	}
	return ui.Hint{}, false
}
