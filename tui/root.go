package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/tui/config"
	"familiar/tui/core"
	"familiar/tui/keyboard"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// Model is the one Bubble Tea model. Keys pass the keyboard, and go to the top dialog, else
// to a pane's text field, else through the key table. Other messages go to every pane.
type Model struct {
	*core.App
	Keyboard   *keyboard.Keyboard
	config     config.Config
	tabs       *tabSet
	chrome     *chrome
	notifier   *notifier
	appearance appearance
	// feeds sends news of the enforcer and the files for as long as the app runs.
	feeds tea.Cmd

	// screen is drawn in Update, which then knows when it next changes by itself.
	screen string
	// alarm is when the timer that is running will ask for a frame.
	alarm time.Time
	// starting is true until the panes have read what they show first.
	starting bool
	quitting bool
	// warned is the key that was just told that it would lose typing.
	warned string
}

// NewModel returns the app with no feeds: Run adds those, and a test plays their part.
func NewModel(ctx context.Context, o Options, c config.Config) *Model {
	a := core.NewApp(ctx, o.Paths, ui.NewLook(c.Dark, c.Keys))
	a.Demo = o.Demo
	a.Drafter = o.Drafter
	a.ConfigDir = c.Dir
	r := &Model{App: a, config: c, tabs: newTabSet(a)}
	r.Keyboard = keyboard.New(a, r.tabs, r.route)
	r.chrome = &chrome{App: a, tabs: r.tabs}
	r.appearance = appearance{look: a.Look, themes: c.ThemePair}
	r.notifier = &notifier{App: a, notify: c.Notify, bell: c.Bell, bellForAgents: c.BellForAgents}
	a.Listen(r.notifier.follow)
	return r
}

// Init starts the feeds and the panes.
func (r *Model) Init() tea.Cmd {
	r.starting = true
	return tea.Batch(r.feeds, tea.RequestBackgroundColor, r.Broadcast(core.Started{}))
}

// Update handles a message, acts on the keys whose turn has come, and draws the frame.
func (r *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, released := msg.(tea.KeyReleaseMsg); released {
		return r, nil
	}
	cmd := tea.Batch(r.handle(msg), r.Link.FollowWrites(), r.Keyboard.Release(), r.finishStarting())
	if r.quitting && r.Writes.Pending == 0 {
		return r, tea.Batch(cmd, tea.Quit)
	}
	r.Redraw = time.Time{}
	r.screen = r.chrome.draw()
	return r, tea.Batch(cmd, r.setAlarm())
}

// View returns the frame that Update drew.
func (r *Model) View() tea.View {
	view := tea.NewView(r.screen)
	view.AltScreen = true
	view.ReportFocus = true
	view.WindowTitle = r.notifier.windowTitle()
	view.BackgroundColor = r.Theme.Background
	view.ForegroundColor = r.Theme.Foreground
	// Terminals that can will then say which presses are a key being held.
	view.KeyboardEnhancements.ReportEventTypes = true
	if r.config.Mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

// finishStarting begins the search for secrets once the first screen is out, since that reads every
// log on every core. Meanwhile all that could be a secret is masked.
func (r *Model) finishStarting() tea.Cmd {
	if !r.starting || !r.Idle() {
		return nil
	}
	r.starting = false
	return r.After(timeToDraw, r.Secrets.Start)
}

// setAlarm starts a timer only if the frame shows something that changes before the next one fires.
func (r *Model) setAlarm() tea.Cmd {
	at := r.Redraw
	if at.IsZero() || (!r.alarm.IsZero() && !at.Before(r.alarm)) {
		return nil
	}
	r.alarm = at
	return r.After(at.Sub(r.Now()), func() tea.Cmd {
		if r.alarm.Equal(at) {
			r.alarm = time.Time{}
		}
		return r.notifier.announce()
	})
}

func (r *Model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.Resume:
		return msg()
	case tea.KeyPressMsg:
		return tea.Batch(r.Visit.Attend(), r.Keyboard.Press(msg))
	case tea.PasteMsg:
		if r.Keyboard.Paste() {
			cmd, _ := r.typeInto(msg)
			return cmd
		}
	case tea.MouseMsg:
		return tea.Batch(r.Visit.Attend(), r.mouse(msg))
	case tea.WindowSizeMsg:
		r.chrome.width = msg.Width
		r.chrome.height = msg.Height
		return r.Broadcast(msg)
	case tea.BackgroundColorMsg, tea.ColorProfileMsg:
		r.appearance.follow(msg)
	case tea.ModeReportMsg:
		// The renderer makes the same switch on the same report.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			r.Cells = ansi.GraphemeWidth
		}
	case wire.Update:
		return r.Link.Heard(msg)
	case core.FilesChanged:
		return r.Secrets.Learn(msg)
	case core.LinkLost:
		return r.Link.Lost(msg)
	case core.Jump:
		return tea.Batch(r.tabs.show(msg.To), r.tabs.Current().Update(msg.Msg))
	default:
		return r.Broadcast(msg)
	}
	return nil
}

// perform does what a row of the key table asks, from a key or from the palette.
func (r *Model) perform(b keys.Binding) tea.Cmd {
	if why := r.tabs.WhyNot(b); why != "" {
		r.Toast.Notice(why)
		return nil
	}
	for _, t := range r.tabs.all {
		if t.scope.Action() == b.Action {
			return r.goTo(t.scope)
		}
	}
	switch b.Action {
	case keys.NextPane:
		return r.tabs.step(1)
	case keys.PrevPane:
		return r.tabs.step(-1)
	case keys.Search:
		// Not by GoTo, since the next key must find the field open.
		return r.handle(core.Jump{To: keys.InLogs, Msg: core.OpenSearch{From: r.Front}})
	case keys.Undo:
		return r.Writes.Undo()
	case keys.Reveal:
		r.Reveal = !r.Reveal
		return r.toggled(r.Reveal, "Secrets are revealed", "Secrets are masked")
	case keys.Source:
		r.Source = !r.Source
		return r.toggled(r.Source, "Showing Markdown as source", "Showing Markdown rendered")
	case keys.Refresh:
		r.Toast.Done("Reading everything again")
		return tea.Batch(r.Secrets.Learn(core.FilesChanged{All: true}), r.Link.Refetch(), tea.ClearScreen)
	case keys.Theme:
		return r.pickTheme()
	case keys.Palette:
		r.openPalette()
	case keys.Help:
		r.openHelp()
	case keys.Suspend:
		return tea.Suspend
	case keys.Quit:
		return r.quit()
	default:
		return r.tabs.Current().Act(b.Action)
	}
	return nil
}

// goTo shows a pane, at the place that the one in front tells of.
func (r *Model) goTo(to keys.Scope) tea.Cmd {
	if to == keys.InProposals && r.Front == to { // its key leads to a stopped agent from anywhere
		return r.tabs.Current().Update(core.Entered{})
	}
	if guide, ok := r.tabs.Current().(core.Guide); ok {
		return r.handle(core.Jump{To: to, Msg: guide.Toward(to)})
	}
	return r.tabs.show(to)
}

func (r *Model) toggled(on bool, whenOn, whenOff string) tea.Cmd {
	r.Edition++
	if on {
		r.Toast.Done(whenOn)
	} else {
		r.Toast.Done(whenOff)
	}
	return r.Broadcast(core.ViewToggled{})
}
