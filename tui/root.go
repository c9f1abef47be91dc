package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/ward/wire"
)

// root is the one Bubble Tea model. Keys pass the keyboard, and go to the top dialog, else
// to a pane's text field, else through the key table. Other messages go to every pane.
type root struct {
	*app
	keyboard   *keyboard
	config     config
	tabs       *tabSet
	chrome     *chrome
	notifier   *notifier
	appearance appearance
	// feeds sends news of the enforcer and the files for as long as the app runs.
	feeds tea.Cmd

	// screen is drawn in Update, which then knows when it next changes by itself.
	screen string
	// alarm is when the timer that is running will ask for a frame.
	alarm    time.Time
	quitting bool
	// warned is the key that was just told that it would lose typing.
	warned string
}

// newRoot returns the app with no feeds: Run adds those, and a test plays their part.
func newRoot(ctx context.Context, o Options, c config) *root {
	a := newApp(ctx, o.Paths, newLook(c.dark, c.keys))
	a.demo = o.Demo
	r := &root{app: a, config: c, tabs: newTabSet(a)}
	r.keyboard = newKeyboard(a, r.tabs, r.route)
	r.chrome = &chrome{app: a, tabs: r.tabs}
	r.appearance = appearance{look: a.look, skin: c.skin}
	r.notifier = &notifier{app: a, notify: c.notify, bell: c.bell}
	a.listen(r.notifier.follow)
	return r
}

// learnAfter lets the first screen come before the search for secrets, which reads every log on
// every core. Meanwhile all that could be a secret is masked.
const learnAfter = 50 * time.Millisecond

// Init starts the feeds and the panes.
func (r *root) Init() tea.Cmd {
	learn := r.after(learnAfter, func() tea.Cmd { return r.secrets.learn() })
	return tea.Batch(r.feeds, tea.RequestBackgroundColor, learn, r.broadcast(started{}))
}

func (r *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, released := msg.(tea.KeyReleaseMsg); released {
		return r, nil
	}
	cmd := tea.Batch(r.handle(msg), r.link.followWrites(), r.keyboard.release())
	if r.quitting && r.writes.pending == 0 {
		return r, tea.Batch(cmd, tea.Quit)
	}
	r.redraw = time.Time{}
	r.screen = r.chrome.draw()
	return r, tea.Batch(cmd, r.setAlarm())
}

func (r *root) View() tea.View {
	view := tea.NewView(r.screen)
	view.AltScreen = true
	view.ReportFocus = true
	view.WindowTitle = r.notifier.windowTitle()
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
		return r.notifier.announce()
	})
}

func (r *root) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case resume:
		return msg()
	case tea.KeyPressMsg:
		return r.keyboard.press(msg)
	case tea.PasteMsg:
		if r.keyboard.paste() {
			cmd, _ := r.typeInto(msg)
			return cmd
		}
	case tea.MouseMsg:
		return r.mouse(msg)
	case tea.WindowSizeMsg:
		r.chrome.width = msg.Width
		r.chrome.height = msg.Height
		return r.broadcast(msg)
	case tea.BackgroundColorMsg, tea.ColorProfileMsg:
		r.appearance.follow(msg)
	case tea.ModeReportMsg:
		// The renderer makes the same switch on the same report.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			r.cells = ansi.GraphemeWidth
		}
	case wire.Update:
		return r.link.heard(msg)
	case filesChanged:
		return r.secrets.learn(msg)
	case linkLost:
		return r.link.lost(msg)
	case jump:
		return tea.Batch(r.tabs.show(msg.to), r.tabs.current().update(msg.msg))
	default:
		return r.broadcast(msg)
	}
	return nil
}

// perform does what a row of the key table asks, from a key or from the palette.
func (r *root) perform(b binding) tea.Cmd {
	if why := r.tabs.whyNot(b); why != "" {
		r.toast.notice(why)
		return nil
	}
	for _, t := range r.tabs.all {
		if t.scope.action() == b.action {
			return r.tabs.show(t.scope)
		}
	}
	switch b.action {
	case actNextPane:
		return r.tabs.step(1)
	case actPrevPane:
		return r.tabs.step(-1)
	case actUndo:
		return r.writes.undo()
	case actReveal:
		r.reveal = !r.reveal
		return r.toggled(r.reveal, "Secrets are revealed", "Secrets are masked")
	case actSource:
		r.source = !r.source
		return r.toggled(r.source, "Showing Markdown as source", "Showing Markdown rendered")
	case actRefresh:
		r.toast.say("Reading everything again")
		return tea.Batch(r.secrets.learn(filesChanged{all: true}), r.link.refetch(), tea.ClearScreen)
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
		return r.tabs.current().act(b.action)
	}
	return nil
}

// viewToggled follows a change of app.veil or app.source.
type viewToggled struct{}

func (r *root) toggled(on bool, whenOn, whenOff string) tea.Cmd {
	r.edition++
	if on {
		r.toast.say(whenOn)
	} else {
		r.toast.say(whenOff)
	}
	return r.broadcast(viewToggled{})
}
