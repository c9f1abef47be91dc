package core

import (
	"context"
	"os"
	"path/filepath"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	visitFile = "last-visit"
	// absence without a key ends a visit, since the app may stay open for days.
	absence = 30 * time.Minute
	// saveEvery bounds what is told twice after the app was killed.
	saveEvery = time.Minute
)

// VisitBegan follows each change of Visit.Since.
type VisitBegan struct{}

// Visit knows when the person last looked at this workspace.
type Visit struct {
	app *App
	// Since is when the visit before this one ended. It is zero until it has been read.
	Since time.Time
	// First means that no visit is known, and Since is a day ago.
	First bool
	// Began is when this visit did.
	Began time.Time

	// seen is when the person was last here with the enforcer connected, so with the news to read.
	seen, saved time.Time
}

func (v *Visit) path() string { return filepath.Join(v.app.Paths.State, visitFile) }

func (v *Visit) follow(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case Started:
		return v.read()
	case SnapshotChanged, VisitBegan:
		if v.seen.IsZero() {
			return v.Attend()
		}
	}
	return nil
}

func (v *Visit) read() tea.Cmd {
	path := v.path()
	return Load(v.app, func(context.Context) (time.Time, error) {
		text, _ := os.ReadFile(path) // a file that is missing or torn makes this a first visit
		return time.Parse(time.RFC3339Nano, string(text))
	}, func(last time.Time, err error) tea.Cmd {
		now := v.app.Now()
		v.First = err != nil || last.After(now)
		if v.First {
			last = now.Add(-24 * time.Hour)
		}
		return v.begin(last)
	})
}

func (v *Visit) begin(since time.Time) tea.Cmd {
	v.Since = since
	v.Began = v.app.Now()
	return v.app.Broadcast(VisitBegan{})
}

// Attend notes that the person is here.
func (v *Visit) Attend() tea.Cmd {
	if v.Since.IsZero() || !v.app.Connected() {
		return nil
	}
	left := v.seen
	v.seen = v.app.Now()
	var began tea.Cmd
	if !left.IsZero() && v.seen.Sub(left) >= absence {
		v.First = false
		began = v.begin(left)
	}
	if v.seen.Sub(v.saved) < saveEvery {
		return began
	}
	v.saved = v.seen
	asItIs := *v
	return tea.Batch(began, func() tea.Msg {
		asItIs.Save()
		return nil
	})
}

// Save keeps the visit for the next run. If it cannot, that run tells of some things again.
func (v *Visit) Save() {
	if !v.seen.IsZero() {
		_ = os.WriteFile(v.path(), []byte(v.seen.Format(time.RFC3339Nano)), 0o600)
	}
}
