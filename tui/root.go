package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/ward/wire"
)

// tab is a pane and its place in the row of tabs.
type tab struct {
	scope  scope
	name   string
	action action
	pane   pane
}

// root is the one Bubble Tea model. Keys pass the keyboard, and go to the top dialog, else
// to a pane's text field, else through the key table. Other messages go to every pane.
type root struct {
	*app
	config config
	demo   bool
	tabs   []tab
	// feeds sends news of the enforcer and the files for as long as the app runs.
	feeds tea.Cmd
	// dark is the terminal's own background, as far as it has said.
	dark bool

	width, height int
	// screen is drawn in Update, which then knows when it next changes by itself.
	screen string
	// tabEnds holds the column at which each tab ends, for clicks.
	tabEnds []int
	// alarm is when the timer that is running will ask for a frame.
	alarm time.Time

	keyboard keyboard
	quitting bool
	overview slot
	// writesAsked and writesShown are app.writes as of the last snapshot asked for, and received.
	writesAsked, writesShown int

	announced map[string]bool
	// warned is the key that was just told that it would lose typing.
	warned string
}

func newRoot(ctx context.Context, o Options, c config) *root {
	a := &app{
		ctx: ctx, paths: o.Paths, client: wire.Socket(o.Paths.PersonSocket),
		keys: c.keys, now: time.Now, timer: tea.Tick, handOver: tea.ExecProcess, front: inSoul,
	}
	a.secrecy = newSecrecy(o.Paths)
	a.restyle(c.dark)
	r := &root{app: a, config: c, demo: o.Demo, dark: true}
	newInLogs := func() (string, bool) { return r.tabs[3].pane.badge() }
	r.tabs = []tab{
		{inSoul, "Soul", actSoul, newSoulPane(a, newInLogs)},
		{inProposals, "Proposals", actProposals, newProposalsPane(a)},
		{inHolds, "Holds", actHolds, newHoldsPane(a)},
		{inLogs, "Logs", actLogs, newLogsPane(a)},
		{inMemory, "Memory", actMemory, newMemoryPane(a)},
		{inHistory, "History", actHistory, newHistoryPane(a)},
	}
	return r
}

func (r *root) Init() tea.Cmd {
	return tea.Batch(r.feeds, tea.RequestBackgroundColor, r.learn(), r.broadcast(started{}))
}

func (r *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, released := msg.(tea.KeyReleaseMsg); released {
		return r, nil
	}
	cmd := tea.Batch(r.handle(msg), r.followWrites(), r.release())
	if r.quitting && r.writing == 0 {
		return r, tea.Batch(cmd, tea.Quit)
	}
	r.redraw = time.Time{}
	r.screen = r.indexer.frame(r.draw())
	return r, tea.Batch(cmd, r.setAlarm())
}

func (r *root) View() tea.View {
	view := tea.NewView(r.screen)
	view.AltScreen = true
	view.ReportFocus = true
	view.WindowTitle = r.windowTitle()
	view.BackgroundColor = r.theme.Background
	view.ForegroundColor = r.theme.Foreground
	// Terminals that can will then say which presses are a key being held.
	view.KeyboardEnhancements.ReportEventTypes = true
	if r.config.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

// setAlarm starts a timer only if the frame shows something that changes before the next one fires.
func (r *root) setAlarm() tea.Cmd {
	at := r.redraw
	if at.IsZero() || (!r.alarm.IsZero() && !at.Before(r.alarm)) {
		return nil
	}
	r.alarm = at
	return r.after(at.Sub(r.now()), func() tea.Cmd {
		if r.alarm.Equal(at) {
			r.alarm = time.Time{}
		}
		return r.announce()
	})
}

func (r *root) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case resume:
		return msg()
	case tea.KeyPressMsg:
		return r.press(msg)
	case tea.PasteMsg:
		return r.paste(msg)
	case tea.MouseMsg:
		return r.mouse(msg)
	case tea.WindowSizeMsg:
		r.width = msg.Width
		r.height = msg.Height
		return r.broadcast(msg)
	case tea.BackgroundColorMsg:
		// With a theme that paints the background, the answer may be our own paint.
		if r.theme.Background == nil {
			r.dark = msg.IsDark()
			r.restyle(r.config.theme(r.dark))
		}
	case tea.ColorProfileMsg:
		r.config.skin = r.suit(r.config.skin, msg.Profile)
		r.restyle(r.config.theme(r.dark))
	case tea.ModeReportMsg:
		// The renderer makes the same switch on the same report.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			r.cells = ansi.GraphemeWidth
		}
	case wire.Update:
		return r.heard(msg)
	case filesChanged:
		return r.learn(msg)
	case linkLost:
		return r.lost(msg)
	case jump:
		return tea.Batch(r.show(msg.to), r.current().update(msg.msg))
	default:
		return r.broadcast(msg)
	}
	return nil
}

func (r *root) broadcast(msg tea.Msg) tea.Cmd {
	cmds := make([]tea.Cmd, len(r.tabs))
	for i, t := range r.tabs {
		cmds[i] = t.pane.update(msg)
	}
	return tea.Batch(cmds...)
}

func (r *root) frontIndex() int {
	for i, t := range r.tabs {
		if t.scope == r.front {
			return i
		}
	}
	return 0
}

func (r *root) current() pane { return r.tabs[r.frontIndex()].pane }

func (r *root) show(to scope) tea.Cmd {
	if to == r.front {
		return nil
	}
	r.front = to
	return r.current().update(entered{})
}

// disabled says why a key does nothing now, or returns "".
func (r *root) disabled(b binding) string {
	switch {
	case b.action == actUndo && len(r.undos)+r.writing == 0:
		return "Nothing to undo in this run; History can reverse older events"
	case b.is(writes) && !r.connected():
		return "The enforcer is not connected, so nothing can be changed"
	}
	return r.current().disabled(b.action)
}

// perform does what a row of the key table asks, from a key or from the palette.
func (r *root) perform(b binding) tea.Cmd {
	if why := r.disabled(b); why != "" {
		r.notice(why)
		return nil
	}
	for _, t := range r.tabs {
		if t.action == b.action {
			return r.show(t.scope)
		}
	}
	switch n := len(r.tabs); b.action {
	case actNextPane:
		return r.show(r.tabs[(r.frontIndex()+1)%n].scope)
	case actPrevPane:
		return r.show(r.tabs[(r.frontIndex()+n-1)%n].scope)
	case actUndo:
		return r.undo()
	case actReveal:
		r.reveal = !r.reveal
		return r.toggled(r.reveal, "Secrets are revealed", "Secrets are masked")
	case actSource:
		r.source = !r.source
		return r.toggled(r.source, "Showing Markdown as source", "Showing Markdown rendered")
	case actRefresh:
		r.say("Reading everything again")
		return tea.Batch(r.learn(filesChanged{all: true}), r.refetch(), tea.ClearScreen)
	case actTheme:
		return r.pickTheme()
	case actPalette:
		r.openPalette()
	case actHelp:
		r.openHelp()
	case actSuspend:
		return tea.Suspend
	case actQuit:
		return r.quit()
	default:
		return r.current().act(b.action)
	}
	return nil
}

// viewToggled follows a change of app.veil or app.source.
type viewToggled struct{}

func (r *root) toggled(on bool, whenOn, whenOff string) tea.Cmd {
	r.edition++
	if r.say(whenOff); on {
		r.say(whenOn)
	}
	return r.broadcast(viewToggled{})
}
