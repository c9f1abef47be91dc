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
	cadence cadence
	lead    *lead
	queue   []queued
	// unselect, if set, puts the selection back as it was before this run of keys.
	unselect func()
	// released is when the last key that changes something left the queue.
	released time.Time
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

func (r *root) press(msg tea.KeyPressMsg) tea.Cmd {
	k := &r.keyboard
	key := queued{stroke: r.strokeOf(msg), msg: msg, due: r.now(), front: r.front, dialog: r.topDialog()}
	if !k.cadence.continues(key.at) && key.dialog == nil {
		k.lead = nil
	}
	if !k.cadence.continues(key.at) || !key.written {
		k.unselect = nil
	}
	k.cadence.hear(key.stroke)
	first := slices.IndexFunc(k.queue, func(q queued) bool { return q.due.After(key.at) })
	if key.role == commits && (msg.IsRepeat || k.cadence.repeating()) && !k.cadence.text {
		return r.ignoreRepeat(key)
	}
	if first >= 0 {
		return r.pressBehind(key, first)
	}
	if key.role == fills {
		return r.fill(key)
	}
	if k.lead != nil && key.written {
		k.lead.follow(key.at, k.cadence.gap)
	} else if key.dialog == nil {
		k.lead = nil
	}
	switch {
	case k.cadence.text && key.role != steers:
		if key.role != stray || k.cadence.pace.gaps > 0 {
			r.ignoreText(key.key)
		}
		return nil
	case key.role != commits:
		k.queue = append(k.queue, key)
		return nil
	case k.cadence.doubtful || r.bound(key).action == actEdit:
		// Text that reached the editor could not be taken back.
		return r.hold(key, longWait)
	}
	return r.hold(key, shortWait)
}

// pressBehind takes a key that has come while those from first on still wait to see what follows them.
func (r *root) pressBehind(key queued, first int) tea.Cmd {
	k := &r.keyboard
	waiting := k.queue[first:]
	previous := waiting[len(waiting)-1]
	// Words seldom go on with these: "a q" may be approving and quitting.
	leaves := r.bound(key).action == actQuit || (key.role == steers && !key.letter && key.key != "enter")
	switch {
	case key.key == "esc":
		k.queue = k.queue[:first]
		r.notice("Cancelled " + waiting[0].key)
		return nil
	case !key.written:
		k.dueAt(key.at)
		if key.role == commits {
			return r.hold(key, shortWait)
		}
		k.queue = append(k.queue, key)
		return nil
	case key.key == previous.key && key.role == commits && k.cadence.repeats > 1:
		// Words start with a double letter, but not with a triple one.
		k.dueAt(key.at)
		return r.hold(key, shortWait)
	case previous.role == commits && (key.key == previous.key || leaves):
		for i := range waiting {
			waiting[i].due = key.at.Add(longWait)
		}
		return r.hold(key, longWait)
	}
	if k.lead != nil {
		k.lead.follow(key.at, k.cadence.gap)
	}
	r.heardText(key.at)
	return nil
}

// dueAt ends the wait of every key, now that something other than text has followed them.
func (k *keyboard) dueAt(now time.Time) {
	for i := range k.queue {
		k.queue[i].due = now
	}
}

// heardText drops the keys that still wait to see what follows them.
func (r *root) heardText(now time.Time) {
	k := &r.keyboard
	k.cadence.text = true
	if first := slices.IndexFunc(k.queue, func(q queued) bool { return q.due.After(now) }); first >= 0 {
		r.ignoreText(k.queue[first].key)
		k.queue = k.queue[:first]
	}
}

func (r *root) ignoreText(key string) {
	// That a key was taken back matters more than that the next ones are ignored.
	if !r.toast.lasting || !r.now().Before(r.toast.until) {
		r.notice("Ignored " + key + ": that looks like typing. To act, pause and press one key")
	}
}

// ignoreRepeat handles a held key. Most terminals do not mark repeats, and the first looks just like
// a second press. Only the next gives it away, so that one takes the first out of the queue.
func (r *root) ignoreRepeat(key queued) tea.Cmd {
	k := &r.keyboard
	if last := len(k.queue) - 1; last >= 0 && k.cadence.repeats == 2 && !key.msg.IsRepeat {
		if before := k.queue[last]; before.key == key.key && key.at.Sub(before.at) == k.cadence.gap {
			k.queue = k.queue[:last]
		}
	}
	r.notice("Ignored a held " + key.key + ": press it once for each decision")
	return nil
}

// hold queues a key, and shows at once what it is about to do.
func (r *root) hold(key queued, wait time.Duration) tea.Cmd {
	key.due = key.at.Add(wait)
	r.keyboard.queue = append(r.keyboard.queue, key)
	if key.role == commits {
		r.post(key.key+": "+r.intent(key)+"…", tonePending)
	}
	return r.wakeAfter(wait)
}

func (r *root) wakeAfter(d time.Duration) tea.Cmd { return r.after(d, func() tea.Cmd { return nil }) }

// intent is a word or two for what a key will do.
func (r *root) intent(key queued) string {
	if key.dialog != nil {
		answer, _ := hintFor(key.dialog, key.key)
		return answer.does
	}
	b := r.bound(key)
	return cmp.Or(r.footerWord(b), b.help)
}

// fill gives a key to a text field. The enter of a sentence whose first letter opened the dialog is ignored.
func (r *root) fill(key queued) tea.Cmd {
	k := &r.keyboard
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
		return r.hold(key, longWait)
	default:
		l.warned = true
		r.notice("Ignored enter: this opened in the middle of typing. If you mean it, pause and press enter again")
		return nil
	}
	k.queue = append(k.queue, key)
	return nil
}

// release acts on the keys whose turn has come. It runs after every message.
func (r *root) release() tea.Cmd {
	k := &r.keyboard
	cmds := []tea.Cmd{r.retract()}
	for len(k.queue) > 0 && !k.queue[0].due.After(r.now()) {
		key := k.queue[0]
		if key.role == commits && r.catchingUp() && r.now().Before(k.released.Add(writeWait)) {
			cmds = append(cmds, r.wakeAfter(k.released.Add(writeWait).Sub(r.now())))
			break
		}
		k.queue = k.queue[1:]
		cmds = append(cmds, r.obey(key))
	}
	return tea.Batch(cmds...)
}

// catchingUp reports whether the screen has yet to show what the last change left under the cursor.
func (r *root) catchingUp() bool {
	pane, ok := r.current().(laggard)
	return r.writing > 0 || r.writesShown < r.writes || (ok && pane.lagging())
}

func (r *root) obey(key queued) tea.Cmd {
	k := &r.keyboard
	if key.role == commits {
		if key.front != r.front || key.dialog != r.topDialog() {
			r.notice("Ignored " + key.key + ": the screen changed before it counted")
			return nil
		}
		k.released = r.now()
		k.unselect = nil
		r.undone = nil
		if r.toast.tone == tonePending {
			r.toast = toast{}
		}
	}
	if key.role == commits || key.role == prepares {
		if key.letter {
			k.lead = &lead{at: key.at, undos: len(r.undos), dialogs: len(r.dialogs)}
			k.lead.committed = key.role == commits && r.writing == 0
		} else if key.key != "space" {
			k.lead = nil
		}
	}
	if pane, ok := r.current().(selector); ok && r.bound(key).selects() && k.unselect == nil {
		k.unselect = pane.selection()
	}
	r.pressed = key.at
	return r.route(key.msg)
}

// retract takes back a letter that was obeyed before the rest of its word had come.
func (r *root) retract() tea.Cmd {
	k := &r.keyboard
	if k.cadence.text && k.unselect != nil {
		k.unselect()
		k.unselect = nil
	}
	l := k.lead
	if !k.cadence.text || !l.beganText() || l.typed < 2 || r.writing > 0 {
		return nil
	}
	if top := r.topDialog(); len(r.dialogs) > l.dialogs && asksForLetter(top) {
		r.close(top)
	}
	if !l.committed || (len(r.undos) <= l.undos && r.undone == nil) {
		return nil
	}
	k.lead = nil
	return r.takeBack()
}

// bound is the row of the key table that a key triggers, or the zero binding.
func (r *root) bound(key queued) binding {
	if key.dialog != nil {
		return binding{}
	}
	b, _ := r.keys.lookup(key.front, key.key)
	return b
}

func (r *root) strokeOf(msg tea.KeyPressMsg) stroke {
	key := msg.String()
	return stroke{
		key:     key,
		at:      r.now(),
		role:    r.roleOf(key),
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

func (r *root) roleOf(key string) role {
	top := r.topDialog()
	_, inHelp := top.(*help)
	field, hasField := r.current().(typist)
	switch {
	case key == "esc" || key == "ctrl+c":
		return steers
	case top != nil && asksForLetter(top):
		return roleOfAnswer(top, key)
	case !inHelp && (top != nil || (hasField && field.typing())):
		return fills
	}
	b, bound := r.keys.lookup(r.front, key)
	queueing := len(r.keyboard.queue) > 0 || r.catchingUp()
	switch {
	case !bound:
		return stray
	case b.action == actPalette:
		return prepares
	case b.steers():
		return steers
	case inHelp || (!queueing && r.disabled(b) != ""):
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
