package tui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/ward/wire"
)

type linkState int

const (
	connecting linkState = iota
	connected
	disconnected
)

// link is the connection to the enforcer.
type link struct {
	app   *app
	state linkState
	// reason is why it is down.
	reason error
	// subscribed is true from the first update, which comes before the first snapshot.
	subscribed bool

	overview slot
	// writesAsked and writesShown count the writes answered before the last snapshot was asked for,
	// and before the last one that has arrived.
	writesAsked, writesShown int
}

type linkLost struct{ reason error }

func (a *app) connected() bool { return a.link.state == connected }

const (
	// firstRetry leaves a service time to take over before an embedded enforcer is started again.
	firstRetry = 300 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// keepConnected subscribes to the enforcer until ctx ends, starting one whenever none answers.
func keepConnected(ctx context.Context, socket wire.Socket, start func(context.Context) error, send func(tea.Msg)) {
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
		send(linkLost{err})
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			pause = min(2*pause, lastRetry)
		}
	}
}

func (l *link) heard(update wire.Update) tea.Cmd {
	a := l.app
	l.subscribed = true
	var cmds []tea.Cmd
	if update.Overview || update.Ledger {
		cmds = append(cmds, a.secrets.learn(), a.secrets.findExposed())
	}
	if update.Overview {
		cmds = append(cmds, l.refetch())
	}
	if update.Memory && a.connected() {
		cmds = append(cmds, a.broadcast(memoryChanged{}))
	}
	if update.Events && a.connected() {
		cmds = append(cmds, a.broadcast(ledgerChanged{}))
	}
	if update.Activity && a.connected() {
		cmds = append(cmds, a.broadcast(activityChanged{}))
	}
	return tea.Batch(cmds...)
}

func (l *link) lost(msg linkLost) tea.Cmd {
	a := l.app
	l.state = disconnected
	l.reason = msg.reason
	l.subscribed = false
	return a.broadcast(snapshotChanged{})
}

// followWrites fetches the snapshot after the app's own writes, so that the next key knows when it has one.
func (l *link) followWrites() tea.Cmd {
	a := l.app
	if l.writesAsked == a.writes.answered {
		return nil
	}
	return l.refetch()
}

// behind reports whether the snapshot is older than the app's own last write.
func (l *link) behind() bool {
	return l.app.writes.pending > 0 || l.writesShown < l.app.writes.answered
}

// refetch asks for a new snapshot, and tells the panes when it has come.
func (l *link) refetch() tea.Cmd {
	a := l.app
	writes := a.writes.answered
	l.writesAsked = writes
	return reload(a, &l.overview, asking(a, wire.Overview, wire.None{}), func(s wire.Snapshot, err error) tea.Cmd {
		l.writesShown = writes
		if !l.subscribed {
			return nil
		}
		if err != nil {
			l.state = disconnected
			l.reason = err
			return tea.Batch(a.broadcast(snapshotChanged{}), a.after(lastRetry, l.refetch))
		}
		was := l.state
		a.snapshot = s
		a.identity = s.Identity
		l.state = connected
		l.reason = nil
		cmds := []tea.Cmd{a.broadcast(snapshotChanged{})}
		if was != connected {
			cmds = append(cmds, a.broadcast(ledgerChanged{}), a.broadcast(memoryChanged{}), a.broadcast(activityChanged{}))
		}
		if was == disconnected {
			a.toast.say("Connected to the enforcer")
		} else if was == connecting && s.FirstSight && !a.demo {
			a.toast.say("First sight: these files count as yours; later changes will be shown")
		}
		return tea.Batch(cmds...)
	})
}

// offline is the empty state of a pane that needs the enforcer, or nil while connected.
func (a *app) offline(width, height int) []string {
	var rows []string
	switch a.link.state {
	case connected:
		return nil
	case connecting:
		rows = a.calm("Connecting to the enforcer…", "", width-boxInset, height-2)
	case disconnected:
		advice := sentence(a.safe(a.link.reason.Error())) + "\n\nThings may be waiting that cannot be shown. " +
			"This keeps trying by itself; `familiar doctor` looks for the fault. Soul and Logs can still be read."
		rows = a.calm("Disconnected from the enforcer", advice, width-boxInset, height-2)
	}
	return a.box(frame{}, rows, width, height)
}
