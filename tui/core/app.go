package core

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/digest"
	"familiar/memory/drafter"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// App is what the panes and dialogs share. Only Update touches it: a command
// takes what it needs first, and hands its result back through Load.
type App struct {
	*ui.Look
	*ui.Clock
	Toast   *ui.Toast
	Dialogs *dialog.Stack
	Link    *link
	Writes  *writes
	Secrets *Secrets
	Memory  *Memory
	Visit   *Visit
	// Searcher hears of changed files before the panes do. Close it when the app has ended.
	Searcher *recall.Searcher

	Paths model.Paths
	// Demo labels the workspace as a throwaway one.
	Demo bool
	// Drafter, if set, is the only drafter on offer, in place of those on PATH and in config.toml.
	Drafter *drafter.Program
	// Snapshot is the last one received; it is out of date unless connected.
	Snapshot wire.Snapshot
	// Identity is the committed one while connected, and else what the files say.
	Identity model.Identity
	// Unreviewed is how many log entries wait for review, as far as they have been counted.
	Unreviewed int
	// Cards are those that wait in the digest.
	Cards []digest.Card
	// Outdated are the notes of the memory file that a later log speaks against.
	Outdated []notes.Note
	// ConfigDir holds config.toml.
	ConfigDir string

	// Front is the pane on screen.
	Front keys.Scope
	// Pressed is when the key that is being acted on went down.
	Pressed time.Time

	// Client is the person's socket. A test may replace it, and the two below.
	Client wire.Caller
	// Timer is tea.Tick.
	Timer func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	// HandOver is tea.ExecProcess.
	HandOver func(*exec.Cmd, tea.ExecCallback) tea.Cmd

	ctx       context.Context
	listeners []func(tea.Msg) tea.Cmd
	// jobs counts the work that Load has begun and not finished.
	jobs int
}

// NewApp touches neither the files nor the enforcer. Its jobs end with ctx.
func NewApp(ctx context.Context, paths model.Paths, look *ui.Look) *App {
	a := &App{
		Look:     look,
		Clock:    &ui.Clock{Now: time.Now},
		Paths:    paths,
		Client:   wire.Socket(paths.PersonSocket),
		Timer:    tea.Tick,
		HandOver: tea.ExecProcess,
		ctx:      ctx,
	}
	a.Masker = redact.WaryMasker()
	a.Toast = ui.NewToast(look, a.Clock)
	a.Dialogs = dialog.NewStack(look, a.Toast)
	a.Link = &link{app: a}
	a.Writes = &writes{app: a}
	a.Secrets = &Secrets{app: a, learner: secrets.NewLearner(paths)}
	a.Memory = &Memory{app: a}
	a.Visit = &Visit{app: a}
	a.Searcher = recall.NewSearcher(recall.Options{
		Paths: paths, Secrets: a.Secrets.learner, Now: func() time.Time { return a.Now() }, Watched: true,
	})
	a.Listen(a.Memory.follow)
	a.Listen(a.Visit.follow)
	a.Listen(a.Dialogs.Update)
	return a
}

// Listen adds to those who get what is broadcast.
func (a *App) Listen(update func(tea.Msg) tea.Cmd) { a.listeners = append(a.listeners, update) }

// Broadcast gives a message to every pane, open dialog and other listener, before it returns.
func (a *App) Broadcast(msg tea.Msg) tea.Cmd {
	cmds := make([]tea.Cmd, len(a.listeners))
	for i, update := range a.listeners {
		cmds[i] = update(msg)
	}
	return tea.Batch(cmds...)
}

// CopyText puts text on the clipboard as it is shown, so masked unless secrets are revealed.
func (a *App) CopyText(what, text string) tea.Cmd {
	a.Toast.Done("Copied " + what)
	return tea.SetClipboard(a.Safe(text))
}

// Name is the familiar's name, or else its folder's, made safe to show.
func (a *App) Name() string {
	return redact.SafeLine(ui.FirstBytes(cmp.Or(a.Identity.Name, filepath.Base(a.Paths.Workspace)), ui.MaxPiece))
}
