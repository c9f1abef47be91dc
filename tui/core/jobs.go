package core

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/ward/wire"
)

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// Resume is the rest of a job, to be run in Update.
type Resume func() tea.Cmd

// Load runs work in a command, and then the rest in Update.
func Load[T any](a *App, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	ctx := a.ctx
	a.jobs++
	return func() tea.Msg {
		result, err := work(ctx)
		return Resume(func() tea.Cmd {
			a.jobs--
			return then(result, err)
		})
	}
}

// callTimeout allows for Gate 3 being replayed inside an approval.
const callTimeout = 3 * time.Minute

// Request is a call as work for Load or LoadLatest.
func Request[P, R any](a *App, method wire.Method[P, R], params P) func(context.Context) (R, error) {
	client := a.Client
	return func(ctx context.Context) (R, error) {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		return method.Call(ctx, client, params)
	}
}

// Slot runs one job at a time and keeps only the newest of those that wait,
// so that a burst costs two jobs and results never arrive out of order.
type Slot struct {
	Busy bool
	next tea.Cmd
}

// LoadLatest is Load in a Slot. A result may be for an earlier request, with the newest still to come.
func LoadLatest[T any](a *App, s *Slot, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	job := Load(a, work, func(result T, err error) tea.Cmd {
		next := s.next
		s.Busy = next != nil
		s.next = nil
		return tea.Batch(then(result, err), next)
	})
	if s.Busy {
		if s.next != nil {
			a.jobs-- // that one will never run
		}
		s.next = job
		return nil
	}
	s.Busy = true
	return job
}

// After runs then in Update once d has passed.
func (a *App) After(d time.Duration, then func() tea.Cmd) tea.Cmd {
	return a.Timer(d, func(time.Time) tea.Msg { return Resume(then) })
}

// Idle reports whether no background work is under way.
func (a *App) Idle() bool { return a.jobs == 0 }
