package tui

import (
	"cmp"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// writeWait is how long a key, or quitting, waits for the enforcer to finish with the key before.
const writeWait = 3 * time.Second

// keyboard stands between the keys and the app, so that typing is never a decision. A key that
// changes something is refused when text comes before it, and waits to see that none comes after.
type keyboard struct {
	*app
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
	current() pane
	// whyNot says why a key does nothing now, or returns "".
	whyNot(b binding) string
	footerWord(b binding) string
}

// newKeyboard returns a keyboard that gives route each key that counts.
func newKeyboard(a *app, panes paneSet, route func(tea.KeyPressMsg) tea.Cmd) *keyboard {
	return &keyboard{app: a, panes: panes, route: route}
}

// amidText reports whether the latest keys were taken for writing.
func (k *keyboard) amidText() bool { return k.cadence.text }

// lastDue is when the last key that waits will count, if one waits.
func (k *keyboard) lastDue() (at time.Time, waits bool) {
	if len(k.queue) == 0 {
		return at, false
	}
	return k.queue[len(k.queue)-1].due, true
}

// paste reports whether a paste goes to a text field. Anywhere else it is text like any other.
func (k *keyboard) paste() (forField bool) {
	if k.roleOf("paste") != fills {
		k.cadence.hear(stroke{key: "paste", at: k.now(), role: stray, written: true})
		k.heardText(k.now())
		return false
	}
	if k.lead != nil && k.lead.typed > 0 {
		k.lead.warned = false
	}
	return true
}

// flush acts on the keys that wait, since the mouse has shown that no text follows them.
// It reports whether none is left.
func (k *keyboard) flush() (cmd tea.Cmd, done bool) {
	k.dueAt(k.now())
	cmd = k.release()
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
	front  scope
	dialog dialog
}

// laggard is a pane that needs a moment to load what has come under the cursor.
type laggard interface{ lagging() bool }

// selector is a pane in which several rows can be selected.
type selector interface {
	// selection returns what restores the selection as it is now.
	selection() (restore func())
}

func (k *keyboard) press(msg tea.KeyPressMsg) tea.Cmd {
	key := queued{stroke: k.strokeOf(msg), msg: msg, due: k.now(), front: k.front, dialog: k.dialogs.topDialog()}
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
	case k.cadence.doubtful || k.bound(key).action == actEdit:
		// Text that reached the editor could not be taken back.
		return k.hold(key, longWait)
	}
	return k.hold(key, shortWait)
}

// pressBehind takes a key that has come while those from first on still wait to see what follows them.
func (k *keyboard) pressBehind(key queued, first int) tea.Cmd {
	waiting := k.queue[first:]
	previous := waiting[len(waiting)-1]
	// Words seldom go on with these: "a q" may be approving and quitting.
	leaves := k.bound(key).action == actQuit || (key.role == steers && !key.letter && key.key != "enter")
	switch {
	case key.key == "esc":
		k.queue = k.queue[:first]
		k.toast.notice("Cancelled " + waiting[0].key)
		return nil
	case !key.written:
		k.dueAt(key.at)
		if key.role == commits {
			return k.hold(key, shortWait)
		}
		k.queue = append(k.queue, key)
		return nil
	case key.key == previous.key && key.role == commits && k.cadence.repeats > 1:
		// Words start with a double letter, but not with a triple one.
		k.dueAt(key.at)
		return k.hold(key, shortWait)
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
func (k *keyboard) dueAt(now time.Time) {
	for i := range k.queue {
		k.queue[i].due = now
	}
}

// heardText drops the keys that still wait to see what follows them.
func (k *keyboard) heardText(now time.Time) {
	k.cadence.text = true
	if first := slices.IndexFunc(k.queue, func(q queued) bool { return q.due.After(now) }); first >= 0 {
		k.ignoreText(k.queue[first].key)
		k.queue = k.queue[:first]
	}
}

func (k *keyboard) ignoreText(key string) {
	// That a key was taken back matters more than that the next ones are ignored.
	if !k.toast.lasting || !k.toast.showing() {
		k.toast.notice("Ignored " + key + ": that looks like typing. To act, pause and press one key")
	}
}

// ignoreRepeat handles a held key. Most terminals do not mark repeats, and the first looks just like
// a second press. Only the next gives it away, so that one takes the first out of the queue.
func (k *keyboard) ignoreRepeat(key queued) tea.Cmd {
	if last := len(k.queue) - 1; last >= 0 && k.cadence.repeats == 2 && !key.msg.IsRepeat {
		if before := k.queue[last]; before.key == key.key && key.at.Sub(before.at) == k.cadence.gap {
			k.queue = k.queue[:last]
		}
	}
	k.toast.notice("Ignored a held " + key.key + ": press it once for each decision")
	return nil
}

// hold queues a key, and shows at once what it is about to do.
func (k *keyboard) hold(key queued, wait time.Duration) tea.Cmd {
	key.due = key.at.Add(wait)
	k.queue = append(k.queue, key)
	if key.role == commits {
		k.toast.post(key.key+": "+k.intent(key)+"…", tonePending)
	}
	return k.wakeAfter(wait)
}

func (k *keyboard) wakeAfter(d time.Duration) tea.Cmd {
	return k.after(d, func() tea.Cmd { return nil })
}

// intent is a word or two for what a key will do.
func (k *keyboard) intent(key queued) string {
	if key.dialog != nil {
		answer, _ := hintFor(key.dialog, key.key)
		return answer.does
	}
	b := k.bound(key)
	return cmp.Or(k.panes.footerWord(b), b.help)
}

// fill gives a key to a text field. The enter of a sentence whose first letter opened the dialog is ignored.
func (k *keyboard) fill(key queued) tea.Cmd {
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
		k.toast.notice("Ignored enter: this opened in the middle of typing. If you mean it, pause and press enter again")
		return nil
	}
	k.queue = append(k.queue, key)
	return nil
}

// release acts on the keys whose turn has come. It runs after every message.
func (k *keyboard) release() tea.Cmd {
	cmds := []tea.Cmd{k.retract()}
	for len(k.queue) > 0 && !k.queue[0].due.After(k.now()) {
		key := k.queue[0]
		if key.role == commits && k.catchingUp() && k.now().Before(k.released.Add(writeWait)) {
			cmds = append(cmds, k.wakeAfter(k.released.Add(writeWait).Sub(k.now())))
			break
		}
		k.queue = k.queue[1:]
		cmds = append(cmds, k.obey(key))
	}
	return tea.Batch(cmds...)
}

// catchingUp reports whether the screen has yet to show what the last change left under the cursor.
func (k *keyboard) catchingUp() bool {
	pane, ok := k.panes.current().(laggard)
	return k.link.behind() || (ok && pane.lagging())
}

func (k *keyboard) obey(key queued) tea.Cmd {
	if key.role == commits {
		if key.front != k.front || key.dialog != k.dialogs.topDialog() {
			k.toast.notice("Ignored " + key.key + ": the screen changed before it counted")
			return nil
		}
		k.released = k.now()
		k.unselect = nil
		k.writes.nextKey()
		if k.toast.tone == tonePending {
			k.toast.clear()
		}
	}
	if key.role == commits || key.role == prepares {
		if key.letter {
			k.lead = &lead{at: key.at, undos: k.writes.undoCount(), dialogs: k.dialogs.depth()}
			k.lead.committed = key.role == commits && k.writes.pending == 0
		} else if key.key != "space" {
			k.lead = nil
		}
	}
	if pane, ok := k.panes.current().(selector); ok && k.bound(key).selects() && k.unselect == nil {
		k.unselect = pane.selection()
	}
	k.pressed = key.at
	return k.route(key.msg)
}

// retract takes back a letter that was obeyed before the rest of its word had come.
func (k *keyboard) retract() tea.Cmd {
	if k.cadence.text && k.unselect != nil {
		k.unselect()
		k.unselect = nil
	}
	l := k.lead
	if !k.cadence.text || !l.beganText() || l.typed < 2 || k.writes.pending > 0 {
		return nil
	}
	if top := k.dialogs.topDialog(); k.dialogs.depth() > l.dialogs && asksForLetter(top) {
		k.dialogs.close(top)
	}
	if !l.committed || (k.writes.undoCount() <= l.undos && !k.writes.lastKeyUndid()) {
		return nil
	}
	k.lead = nil
	return k.writes.takeBack()
}

// bound is the row of the key table that a key triggers, or the zero binding.
func (k *keyboard) bound(key queued) binding {
	if key.dialog != nil {
		return binding{}
	}
	b, _ := k.keys.lookup(key.front, key.key)
	return b
}

func (k *keyboard) strokeOf(msg tea.KeyPressMsg) stroke {
	key := msg.String()
	return stroke{
		key:     key,
		at:      k.now(),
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

func (k *keyboard) roleOf(key string) role {
	top := k.dialogs.topDialog()
	_, inHelp := top.(reader)
	field, hasField := k.panes.current().(typist)
	switch {
	case key == "esc" || key == "ctrl+c":
		return steers
	case top != nil && asksForLetter(top):
		return roleOfAnswer(top, key)
	case !inHelp && (top != nil || (hasField && field.typing())):
		return fills
	}
	b, bound := k.keys.lookup(k.front, key)
	queueing := len(k.queue) > 0 || k.catchingUp()
	switch {
	case !bound:
		return stray
	case b.action == actPalette:
		return prepares
	case b.steers():
		return steers
	case inHelp || (!queueing && k.panes.whyNot(b) != ""):
		return shows
	case b.is(leadsOn):
		return prepares
	case b.is(guarded):
		return commits
	}
	return shows
}

// asksForLetter reports whether a dialog is answered with one letter, and so has no text field.
func asksForLetter(d dialog) bool {
	return slices.ContainsFunc(d.hints(), func(h hint) bool { return isLetter(h.key) })
}

func roleOfAnswer(d dialog, key string) role {
	answer, offered := hintFor(d, key)
	switch {
	case answer.does == cancelWord || key == "enter":
		return shows
	case offered:
		return commits
	}
	return stray
}

func hintFor(d dialog, key string) (hint, bool) {
	for _, h := range d.hints() {
		if h.key == key {
			return h, true
		}
	}
	return hint{}, false
}
