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
	state linkState
	// reason is why it is down.
	reason error
	// subscribed is true from the first update, which comes before the first snapshot.
	subscribed bool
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

func (r *root) heard(update wire.Update) tea.Cmd {
	r.link.subscribed = true
	var cmds []tea.Cmd
	if update.Overview || update.Ledger {
		cmds = append(cmds, r.learn(), r.findExposed())
	}
	if update.Overview {
		cmds = append(cmds, r.refetch())
	}
	if update.Memory && r.connected() {
		cmds = append(cmds, r.broadcast(memoryChanged{}))
	}
	if update.Events && r.connected() {
		cmds = append(cmds, r.broadcast(ledgerChanged{}))
	}
	if update.Activity && r.connected() {
		cmds = append(cmds, r.broadcast(activityChanged{}))
	}
	return tea.Batch(cmds...)
}

func (r *root) lost(msg linkLost) tea.Cmd {
	r.link = link{state: disconnected, reason: msg.reason}
	return r.broadcast(snapshotChanged{})
}

// followWrites fetches the snapshot after the app's own writes, so that the next key knows when it has one.
func (r *root) followWrites() tea.Cmd {
	if r.writesAsked == r.writes {
		return nil
	}
	return r.refetch()
}

func (r *root) refetch() tea.Cmd {
	writes := r.writes
	r.writesAsked = writes
	return reload(r.app, &r.overview, asking(r.app, wire.Overview, wire.None{}), func(s wire.Snapshot, err error) tea.Cmd {
		r.writesShown = writes
		if !r.link.subscribed {
			return nil
		}
		if err != nil {
			r.link.state = disconnected
			r.link.reason = err
			return tea.Batch(r.broadcast(snapshotChanged{}), r.after(lastRetry, r.refetch))
		}
		was := r.link.state
		r.snapshot = s
		r.identity = s.Identity
		r.link.state = connected
		r.link.reason = nil
		cmds := []tea.Cmd{r.broadcast(snapshotChanged{}), r.announce()}
		if was != connected {
			cmds = append(cmds, r.broadcast(ledgerChanged{}), r.broadcast(memoryChanged{}), r.broadcast(activityChanged{}))
		}
		if was == disconnected {
			r.say("Connected to the enforcer")
		} else if was == connecting && s.FirstSight && !r.demo {
			r.say("First sight: these files count as yours; later changes will be shown")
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
