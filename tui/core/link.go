package core

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

type linkState int

// The states of the link. Connecting is only before the first answer.
const (
	Connecting linkState = iota
	Connected
	Disconnected
)

// link is the connection to the enforcer.
type link struct {
	app   *App
	State linkState
	// Reason is why it is down.
	Reason error
	// subscribed is true from the first update, which comes before the first snapshot.
	subscribed bool

	overview Slot
	// writesAsked and writesShown count the writes answered before the last snapshot was asked for,
	// and before the last one that has arrived.
	writesAsked, writesShown int
}

// LinkLost says that the subscription has ended, and why.
type LinkLost struct{ Reason error }

// Connected reports whether the snapshot is up to date and the enforcer can be asked.
func (a *App) Connected() bool { return a.Link.State == Connected }

const (
	// firstRetry leaves a service time to take over before an embedded enforcer is started again.
	firstRetry = 300 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// KeepConnected subscribes to the enforcer until ctx ends, starting one whenever none answers.
func KeepConnected(ctx context.Context, socket wire.Socket, start func(context.Context) error, send func(tea.Msg)) {
	pause := firstRetry
	subscribe := func() error {
		return socket.Subscribe(ctx, func(update wire.Update) {
			pause = firstRetry
			send(update)
		})
	}
	for {
		err := subscribe()
		if errors.Is(err, wire.ErrDown) && start != nil {
			if err = start(ctx); err == nil {
				err = subscribe()
			}
		}
		send(LinkLost{err})
		if !model.Pause(ctx, pause) {
			return
		}
		pause = min(2*pause, lastRetry)
	}
}

// Heard acts on an update from the enforcer.
func (l *link) Heard(update wire.Update) tea.Cmd {
	a := l.app
	l.subscribed = true
	var cmds []tea.Cmd
	if update.Overview || update.Ledger {
		cmds = append(cmds, a.Secrets.lookAgain(), a.Secrets.findExposed())
	}
	if update.Overview {
		cmds = append(cmds, l.Refetch())
	}
	if update.Memory && a.Connected() {
		cmds = append(cmds, a.Broadcast(MemoryChanged{}))
	}
	if update.Events && a.Connected() {
		cmds = append(cmds, a.Broadcast(LedgerChanged{}))
	}
	if update.Activity && a.Connected() {
		cmds = append(cmds, a.Broadcast(ActivityChanged{}))
	}
	return tea.Batch(cmds...)
}

// Lost tells the panes that the enforcer has gone.
func (l *link) Lost(msg LinkLost) tea.Cmd {
	a := l.app
	l.State = Disconnected
	l.Reason = msg.Reason
	l.subscribed = false
	return a.Broadcast(SnapshotChanged{})
}

// FollowWrites fetches the snapshot after the app's own writes, so that the next key knows when it has one.
func (l *link) FollowWrites() tea.Cmd {
	a := l.app
	if l.writesAsked == a.Writes.answered {
		return nil
	}
	return l.Refetch()
}

// Behind reports whether the snapshot is older than the app's own last write.
func (l *link) Behind() bool {
	return l.app.Writes.Pending > 0 || l.writesShown < l.app.Writes.answered
}

// Refetch asks for a new snapshot, and tells the panes when it has come.
func (l *link) Refetch() tea.Cmd {
	a := l.app
	writes := a.Writes.answered
	l.writesAsked = writes
	return LoadLatest(a, &l.overview, Request(a, wire.Overview, wire.None{}), func(s wire.Snapshot, err error) tea.Cmd {
		l.writesShown = writes
		if !l.subscribed {
			return nil
		}
		if err != nil {
			l.State = Disconnected
			l.Reason = err
			return tea.Batch(a.Broadcast(SnapshotChanged{}), a.After(lastRetry, l.Refetch))
		}
		was := l.State
		a.Snapshot = s
		a.Identity = s.Identity
		l.State = Connected
		l.Reason = nil
		cmds := []tea.Cmd{a.Broadcast(SnapshotChanged{})}
		if was != Connected {
			cmds = append(cmds, a.Broadcast(LedgerChanged{}), a.Broadcast(MemoryChanged{}),
				a.Broadcast(ActivityChanged{}))
		}
		if was == Disconnected {
			a.Toast.Done("Connected to the enforcer")
		} else if was == Connecting && s.FirstSight && !a.Demo {
			a.Toast.Done("First sight: these files count as yours; later changes will be shown")
		}
		return tea.Batch(cmds...)
	})
}

// Offline is the empty state of a pane that needs the enforcer, or nil while connected.
func (a *App) Offline(width, height int) []string {
	var rows []string
	switch a.Link.State {
	case Connected:
		return nil
	case Connecting:
		rows = a.EmptyState("Connecting to the enforcer…", "", width-ui.BoxInset, height-2)
	case Disconnected:
		advice := ui.Sentence(a.Safe(a.Link.Reason.Error())) + "\n\nThings may be waiting that cannot be shown. " +
			"This keeps trying by itself; `familiar doctor` looks for the fault. Soul and Logs can still be read."
		rows = a.EmptyState("Disconnected from the enforcer", advice, width-ui.BoxInset, height-2)
	}
	return a.Box(ui.Frame{}, rows, width, height)
}
