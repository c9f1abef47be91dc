package core

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// Secrets keeps the app's masker up to date with the workspace's secrets.
// Until it has looked, all that could be one is masked.
type Secrets struct {
	app     *App
	learner *secrets.Learner
	// Exposed lists the guarded files that hold a secret.
	Exposed []model.Problem
	// Known is set by the first look. Slow work waits for that, or it would delay the look and be done twice.
	Known bool

	started            bool
	learning, exposing Slot
	// unlearnt are the changes that the panes have yet to hear of, and heardOf counts the rest.
	unlearnt []FilesChanged
	heardOf  int
}

// Start looks for secrets for the first time.
func (s *Secrets) Start() tea.Cmd {
	s.started = true
	return s.Learn()
}

// lookAgain follows news from the enforcer. Before Start, the first look is still to come.
func (s *Secrets) lookAgain() tea.Cmd {
	if !s.started {
		return nil
	}
	return s.Learn()
}

// Learn looks for secrets, and only then tells the panes of changed files, so that no new secret shows first.
func (s *Secrets) Learn(changes ...FilesChanged) tea.Cmd {
	a := s.app
	if len(changes) > 0 {
		a.Searcher.Changed()
	}
	s.unlearnt = append(s.unlearnt, changes...)
	covered := s.heardOf + len(s.unlearnt)
	look := func(context.Context) (redact.Masker, error) { return s.learner.Learn(), nil }
	return LoadLatest(a, &s.learning, look, func(masker redact.Masker, _ error) tea.Cmd {
		var cmds []tea.Cmd
		s.Known = true
		if masker != a.Masker {
			a.Masker = masker
			a.Edition++
			cmds = append(cmds, a.Broadcast(ViewToggled{}), s.findExposed())
		}
		for ; s.heardOf < covered; s.heardOf++ {
			cmds = append(cmds, a.Broadcast(s.unlearnt[0]))
			s.unlearnt = s.unlearnt[1:]
		}
		return tea.Batch(cmds...)
	})
}

func (s *Secrets) findExposed() tea.Cmd {
	a := s.app
	if !a.Link.subscribed {
		return nil
	}
	ask := Request(a, wire.Exposed, wire.None{})
	return LoadLatest(a, &s.exposing, ask, func(exposed []model.Problem, err error) tea.Cmd {
		if err != nil || slices.Equal(exposed, s.Exposed) {
			return nil
		}
		s.Exposed = exposed
		return a.Broadcast(SnapshotChanged{})
	})
}
