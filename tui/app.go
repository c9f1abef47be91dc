package tui

import (
	"context"
	"os/exec"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/ward/wire"
)

// app is what every pane and dialog shares. Only Update touches it: a command
// takes what it needs first, and hands its result back through load.
type app struct {
	look
	secrecy
	ctx    context.Context
	paths  model.Paths
	client wire.Caller
	keys   keymap
	now    func() time.Time
	// timer is tea.Tick, or a test's clock.
	timer func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	// handOver is tea.ExecProcess, or a test's way to run a program.
	handOver func(*exec.Cmd, tea.ExecCallback) tea.Cmd
	// cells is how the terminal measures text, which decides where a border lands.
	cells   ansi.Method
	indexer indexer

	link link
	// snapshot is the last one received; it is out of date unless connected.
	snapshot wire.Snapshot
	// identity is the committed one while connected, and else what the files say.
	identity model.Identity

	// source shows Markdown as it is written.
	source bool
	// edition rises whenever text drawn earlier would now be drawn differently.
	edition int

	front   scope
	dialogs []dialog
	toast   toast
	undos   []undoStep
	// writing counts the writes that the enforcer has yet to answer; undoNext means undo was pressed meanwhile.
	writing  int
	undoNext bool
	// writes counts those that it has answered.
	writes int
	// undone, if set, is the step that the last key undid.
	undone *undoStep
	// pressed is when the key that is being acted on went down.
	pressed time.Time
	// redraw is when something in the last frame next changes by itself.
	redraw time.Time
}

// pane is one of the six screens.
type pane interface {
	// update gets every message but input, whether or not the pane is in front.
	update(msg tea.Msg) tea.Cmd
	// act does what a key asks. It is not called while disabled gives a reason.
	act(act action) tea.Cmd
	// disabled says why an action cannot be done now, or returns "".
	disabled(act action) string
	point(at pointer) tea.Cmd
	// view returns exactly height rows of exactly width cells.
	view(width, height int) []string
	// badge is the plain text after the tab's name, and whether it calls for attention.
	badge() (text string, loud bool)
}

// typist is a pane with a text field. While typing, it gets keys and pastes as they are.
type typist interface {
	typing() bool
	typed(msg tea.Msg) tea.Cmd
}

// labeller is a pane whose footer words depend on the selection. It returns
// usual to keep the table's word, and "" to leave the key out.
type labeller interface {
	label(act action, usual string) string
}

// pointer is a click or a turn of the wheel, relative to the pane's top left cell.
type pointer struct {
	x, y int
	// wheel is -1 for up, 1 for down and 0 for a click.
	wheel int
}

// The messages that every pane gets.
type (
	// started comes once, before the first frame.
	started struct{}
	// entered goes only to the pane that has just come to the front.
	entered struct{}
	// snapshotChanged follows a new app.snapshot, and any change of app.link.
	snapshotChanged struct{}
	// ledgerChanged means new events. Like the next two, it also follows each connection.
	ledgerChanged struct{}
	// memoryChanged means that the review marks, the budget or the committed memory may differ.
	memoryChanged   struct{}
	activityChanged struct{}
	// filesChanged names files by workspace-relative paths. With all set, anything may have changed.
	filesChanged struct {
		paths []string
		all   bool
	}
)

func (c filesChanged) has(path string) bool { return c.all || slices.Contains(c.paths, path) }

// jump brings a pane to the front and then hands it a message.
type jump struct {
	to  scope
	msg tea.Msg
}

func goTo(to scope, msg tea.Msg) tea.Cmd { return send(jump{to, msg}) }

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// resume is the rest of a job, to be run in Update.
type resume func() tea.Cmd

// load runs work in a command, and then the rest in Update.
func load[T any](a *app, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	ctx := a.ctx
	return func() tea.Msg {
		result, err := work(ctx)
		return resume(func() tea.Cmd { return then(result, err) })
	}
}

// callTimeout allows for Gate 3 being replayed inside an approval.
const callTimeout = 3 * time.Minute

// call asks the enforcer. It counts the calls that write, which the next key and quitting wait for.
func call[P, R any](a *app, method wire.Method[P, R], params P, then func(R, error) tea.Cmd) tea.Cmd {
	_, hasReceipt := any(*new(R)).(wire.Receipt)
	if !hasReceipt && string(method) != string(wire.Forget) && string(method) != string(wire.Vouch) {
		return load(a, asking(a, method, params), then)
	}
	a.writing++
	write := asking(a, method, params)
	return load(a, write, func(result R, err error) tea.Cmd {
		steps := len(a.undos)
		cmd := then(result, err)
		if len(a.undos) > steps {
			a.undos[steps].again, _ = any(write).(func(context.Context) (wire.Receipt, error))
		}
		return tea.Batch(cmd, a.written(len(a.undos) > steps))
	})
}

// asking is a call as work for load or reload.
func asking[P, R any](a *app, method wire.Method[P, R], params P) func(context.Context) (R, error) {
	client := a.client
	return func(ctx context.Context) (R, error) {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		return method.Call(ctx, client, params)
	}
}

// slot runs one job at a time and keeps only the newest of those that wait,
// so that a burst costs two jobs and results never arrive out of order.
type slot struct {
	busy bool
	next tea.Cmd
}

// reload is load in a slot. A result may be for an earlier request, with the newest still to come.
func reload[T any](a *app, s *slot, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	job := load(a, work, func(result T, err error) tea.Cmd {
		next := s.next
		s.busy = next != nil
		s.next = nil
		return tea.Batch(then(result, err), next)
	})
	if s.busy {
		s.next = job
		return nil
	}
	s.busy = true
	return job
}

// after runs then in Update once d has passed.
func (a *app) after(d time.Duration, then func() tea.Cmd) tea.Cmd {
	return a.timer(d, func(time.Time) tea.Msg { return resume(then) })
}

// copyText puts text on the clipboard as it is shown, so masked unless secrets are revealed.
func (a *app) copyText(what, text string) tea.Cmd {
	a.say("Copied " + what)
	return tea.SetClipboard(a.safe(text))
}
