package memory

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/notes"
	"familiar/memory/upkeep"
	"familiar/tui/core"
	"familiar/ward/wire"
)

const (
	// The check reads a year of logs, so it lets the first screen go first, and does not follow each new line.
	firstLook = 250 * time.Millisecond
	nextLook  = time.Minute
)

// lookout keeps App.Outdated up to date, whichever pane is in front.
type lookout struct {
	app *core.App
	// checker is nil until the first look.
	checker *checker
	due     bool
	looking core.Slot
}

func (l *lookout) follow(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.MemoryRead:
		if l.checker == nil {
			return l.lookAnew(firstLook)
		}
		return l.look()
	case core.ViewToggled: // the first one says that the secrets are known
		if l.checker == nil {
			return l.lookAnew(firstLook)
		}
	case core.FilesChanged:
		if l.checker != nil && (msg.All || slices.ContainsFunc(msg.Paths, isLog)) {
			return l.lookAnew(nextLook)
		}
	}
	return nil
}

func (l *lookout) lookAnew(wait time.Duration) tea.Cmd {
	a := l.app
	if l.due || !a.Connected() || a.Memory.File == nil || !a.Secrets.Known {
		return nil
	}
	l.due = true
	return a.After(wait, func() tea.Cmd {
		l.due = false
		l.checker = &checker{workspace: a.Paths.Workspace}
		return l.look()
	})
}

func (l *lookout) look() tea.Cmd {
	a := l.app
	if len(a.Memory.File.Parsed.Notes) == 0 {
		a.Outdated = nil
		return nil
	}
	check := l.checker
	today := a.Now()
	askReview := core.Request(a, wire.Review, wire.None{})
	m := upkeep.Memory{Doc: a.Memory.File.Parsed, Masker: a.Masker, Origins: a.Memory.Origins}
	return core.LoadLatest(a, &l.looking, func(ctx context.Context) (outdated []notes.Note, _ error) {
		review, err := askReview(ctx)
		if err != nil {
			return nil, err
		}
		m.Marks = review.Marks
		for _, found := range check.outdated(m, today) {
			if found.Confident {
				outdated = append(outdated, found.Note)
			}
		}
		return outdated, nil
	}, func(outdated []notes.Note, _ error) tea.Cmd {
		a.Outdated = outdated
		return nil
	})
}
