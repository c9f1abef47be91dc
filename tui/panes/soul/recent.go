package soul

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/ward/wire"
)

const (
	// mostEvents is how far back the ledger is read.
	mostEvents = 500
	// sessionsEvery spares the enforcer a request for each call of a working agent.
	sessionsEvery = 2 * time.Second
)

// recent is what the ledger has from the time since the last visit.
type recent struct {
	app *core.App
	// changes are the events that changed a file, newest first. With partial set there may be older ones.
	changes []model.Event
	partial bool
	// sessions are those that made calls, the latest first.
	sessions []model.Session

	eventsSlot, sessionsSlot core.Slot
	asked                    time.Time
	due                      bool
}

func (r *recent) follow(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case core.Entered, core.VisitBegan:
		return tea.Batch(r.fetchChanges(), r.fetchSessions())
	case core.LedgerChanged:
		return r.fetchChanges()
	case core.ActivityChanged:
		return r.fetchSessionsSoon()
	}
	return nil
}

func (r *recent) isWanted() bool {
	return r.app.Front == keys.InSoul && r.app.Connected() && !r.app.Visit.Since.IsZero()
}

func (r *recent) fetchChanges() tea.Cmd {
	if !r.isWanted() {
		return nil
	}
	visit := *r.app.Visit
	// Most absences are short, so the first request is a small one.
	few := core.Request(r.app, wire.Events, wire.EventsParams{Limit: mostEvents / 10})
	many := core.Request(r.app, wire.Events, wire.EventsParams{Limit: mostEvents})
	allNew := func(events []model.Event, limit int) bool {
		return len(events) == limit && events[limit-1].At.After(visit.Since)
	}
	return core.LoadLatest(r.app, &r.eventsSlot, func(ctx context.Context) ([]model.Event, error) {
		events, err := few(ctx)
		if allNew(events, mostEvents/10) {
			return many(ctx)
		}
		return events, err
	}, func(events []model.Event, _ error) tea.Cmd {
		r.partial = allNew(events, mostEvents)
		r.changes = slices.DeleteFunc(events, func(e model.Event) bool { return !isNews(e, visit) })
		return nil
	})
}

// isNews leaves out what the person has done during this visit.
func isNews(e model.Event, visit core.Visit) bool {
	if !e.At.After(visit.Since) || e.Kind == model.KindFirstSight {
		return false
	}
	return len(changedFiles(e)) > 0 && (e.Authorization == "" || e.At.Before(visit.Began.Truncate(time.Second)))
}

func changedFiles(e model.Event) (files []string) {
	for _, version := range e.Versions {
		if version.Disk.Changed() || version.Committed.Changed() {
			files = append(files, version.Path)
		}
	}
	return files
}

func (r *recent) fetchSessionsSoon() tea.Cmd {
	wait := sessionsEvery - r.app.Now().Sub(r.asked)
	switch {
	case r.due || !r.isWanted():
		return nil
	case wait <= 0:
		return r.fetchSessions()
	}
	r.due = true
	return r.app.After(wait, func() tea.Cmd {
		r.due = false
		return r.fetchSessions()
	})
}

func (r *recent) fetchSessions() tea.Cmd {
	if !r.isWanted() {
		return nil
	}
	r.asked = r.app.Now()
	since := r.app.Visit.Since
	ask := core.Request(r.app, wire.Sessions, wire.SessionsParams{From: since, Brief: true})
	return core.LoadLatest(r.app, &r.sessionsSlot, ask, func(list wire.SessionList, _ error) tea.Cmd {
		// The enforcer widens the period to whole quarter hours.
		r.sessions = slices.DeleteFunc(list.Sessions, func(s model.Session) bool { return !s.Last.After(since) })
		slices.SortStableFunc(r.sessions, func(a, b model.Session) int { return b.Last.Compare(a.Last) })
		return nil
	})
}
