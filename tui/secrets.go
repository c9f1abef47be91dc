package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/notes"
	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// secrecy is what the app knows of the workspace's secrets. Until it has looked, it masks all that could be one.
type secrecy struct {
	veil
	secrets *secrets.Learner
	// exposed lists the guarded files that hold a secret.
	exposed []model.Problem

	learning, exposing slot
	// unlearnt are the changes that the panes have yet to hear of.
	unlearnt []filesChanged
	heardOf  int
}

func newSecrecy(paths model.Paths) secrecy {
	return secrecy{veil: veil{masker: redact.WaryMasker()}, secrets: secrets.NewLearner(paths)}
}

// learn looks for secrets, and only then tells the panes of changed files, so that no new secret shows first.
func (r *root) learn(changes ...filesChanged) tea.Cmd {
	r.unlearnt = append(r.unlearnt, changes...)
	secrets := r.secrets
	covered := r.heardOf + len(r.unlearnt)
	look := func(context.Context) (redact.Masker, error) { return secrets.Learn(), nil }
	return reload(r.app, &r.learning, look, func(masker redact.Masker, _ error) tea.Cmd {
		var cmds []tea.Cmd
		if masker != r.masker {
			r.masker = masker
			r.edition++
			cmds = append(cmds, r.broadcast(viewToggled{}), r.findExposed())
		}
		for ; r.heardOf < covered; r.heardOf++ {
			cmds = append(cmds, r.broadcast(r.unlearnt[0]))
			r.unlearnt = r.unlearnt[1:]
		}
		return tea.Batch(cmds...)
	})
}

// holdsSecret reports whether a note has a secret, also one that only another file gives away.
func (s *secrecy) holdsSecret(file *memoryFile, note notes.Note) bool {
	learnt := s.masker != redact.WaryMasker()
	return file.secret[note.ID] || learnt && len(s.masker.Find(firstBytes(note.Text, maxPiece))) > 0
}

func (r *root) findExposed() tea.Cmd {
	if !r.link.subscribed {
		return nil
	}
	ask := asking(r.app, wire.Exposed, wire.None{})
	return reload(r.app, &r.exposing, ask, func(exposed []model.Problem, err error) tea.Cmd {
		if err != nil || slices.Equal(exposed, r.exposed) {
			return nil
		}
		r.exposed = exposed
		return r.broadcast(snapshotChanged{})
	})
}
