package tui

import (
	"context"
	"os/exec"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// app is what the panes and dialogs share. Only Update touches it: a command
// takes what it needs first, and hands its result back through Load.
type app struct {
	*look
	*clock
	toast   *toast
	dialogs *dialogStack
	link    *link
	writes  *writes
	secrets *secrecy
	memory  *sharedMemory

	paths model.Paths
	// demo labels the workspace as a throwaway one.
	demo bool
	// snapshot is the last one received; it is out of date unless connected.
	snapshot wire.Snapshot
	// identity is the committed one while connected, and else what the files say.
	identity model.Identity
	// unreviewed is how many log entries wait for review, as far as they have been counted.
	unreviewed int

	// front is the pane on screen.
	front scope
	// pressed is when the key that is being acted on went down.
	pressed time.Time

	// client is the person's socket. A test may replace it, and the two below.
	client wire.Caller
	// timer is tea.Tick.
	timer func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	// handOver is tea.ExecProcess.
	handOver func(*exec.Cmd, tea.ExecCallback) tea.Cmd

	ctx       context.Context
	listeners []func(tea.Msg) tea.Cmd
}

// newApp touches neither the files nor the enforcer. Its jobs end with ctx.
func newApp(ctx context.Context, paths model.Paths, look *look) *app {
	a := &app{
		look:     look,
		clock:    &clock{now: time.Now},
		paths:    paths,
		client:   wire.Socket(paths.PersonSocket),
		timer:    tea.Tick,
		handOver: tea.ExecProcess,
		ctx:      ctx,
	}
	a.masker = redact.WaryMasker()
	a.toast = newToast(look, a.clock)
	a.dialogs = newDialogStack(look, a.toast)
	a.link = &link{app: a}
	a.writes = &writes{app: a}
	a.secrets = &secrecy{app: a, learner: secrets.NewLearner(paths)}
	a.memory = &sharedMemory{app: a}
	a.listen(a.memory.follow)
	a.listen(a.dialogs.update)
	return a
}

// listen adds to those who get what is broadcast.
func (a *app) listen(update func(tea.Msg) tea.Cmd) { a.listeners = append(a.listeners, update) }

// broadcast gives a message to every pane, open dialog and other listener, before it returns.
func (a *app) broadcast(msg tea.Msg) tea.Cmd {
	cmds := make([]tea.Cmd, len(a.listeners))
	for i, update := range a.listeners {
		cmds[i] = update(msg)
	}
	return tea.Batch(cmds...)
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
	a.toast.say("Copied " + what)
	return tea.SetClipboard(a.safe(text))
}
