package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// secrecy keeps the app's masker up to date with the workspace's secrets.
// Until it has looked, all that could be one is masked.
type secrecy struct {
	app     *app
	learner *secrets.Learner
	// exposed lists the guarded files that hold a secret.
	exposed []model.Problem

	learning, exposing slot
	// unlearnt are the changes that the panes have yet to hear of, and heardOf counts the rest.
	unlearnt []filesChanged
	heardOf  int
}

// learn looks for secrets, and only then tells the panes of changed files, so that no new secret shows first.
func (s *secrecy) learn(changes ...filesChanged) tea.Cmd {
	a := s.app
	s.unlearnt = append(s.unlearnt, changes...)
	covered := s.heardOf + len(s.unlearnt)
	look := func(context.Context) (redact.Masker, error) { return s.learner.Learn(), nil }
	return reload(a, &s.learning, look, func(masker redact.Masker, _ error) tea.Cmd {
		var cmds []tea.Cmd
		if masker != a.masker {
			a.masker = masker
			a.edition++
			cmds = append(cmds, a.broadcast(viewToggled{}), s.findExposed())
		}
		for ; s.heardOf < covered; s.heardOf++ {
			cmds = append(cmds, a.broadcast(s.unlearnt[0]))
			s.unlearnt = s.unlearnt[1:]
		}
		return tea.Batch(cmds...)
	})
}

func (s *secrecy) findExposed() tea.Cmd {
	a := s.app
	if !a.link.subscribed {
		return nil
	}
	ask := asking(a, wire.Exposed, wire.None{})
	return reload(a, &s.exposing, ask, func(exposed []model.Problem, err error) tea.Cmd {
		if err != nil || slices.Equal(exposed, s.exposed) {
			return nil
		}
		s.exposed = exposed
		return a.broadcast(snapshotChanged{})
	})
}
