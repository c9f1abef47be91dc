package promote

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/tui/core"
	"familiar/tui/dialog"
)

// nearEnough is the likeness below which two texts share little more than their language.
const nearEnough = 0.3

// likeNote is a note with its likeness to some text, from 0 to 1.
type likeNote struct {
	note     *notes.Note
	likeness float64
}

// nearestFirst sorts notes by how much they are like a text.
func nearestFirst(all []notes.Note, text string) []likeNote {
	grams := language.GramsOf(text)
	ranked := make([]likeNote, len(all))
	for i := range all {
		ranked[i] = likeNote{&all[i], grams.Dice(language.GramsOf(all[i].Text))}
	}
	slices.SortStableFunc(ranked, func(a, b likeNote) int { return cmp.Compare(b.likeness, a.likeness) })
	return ranked
}

func nearest(all []notes.Note, text string) *notes.Note {
	if ranked := nearestFirst(all, text); len(ranked) > 0 && ranked[0].likeness >= nearEnough {
		return ranked[0].note
	}
	return nil
}

// toggleReplace keeps both notes again, or takes the place of a near-duplicate. Short of one, it asks which note.
func (d *promotion) toggleReplace() tea.Cmd {
	switch {
	case d.replace != "":
		return d.replaceNote("")
	case d.outcome.Similar != nil:
		return d.replaceNote(d.outcome.Similar.ID)
	case len(d.file.Parsed.Notes) == 0:
		d.app.Toast.Notice("This file has no note to replace")
		return nil
	}
	a := d.app
	all := d.file.Parsed.Notes
	text := d.text()
	rank := func(context.Context) ([]likeNote, error) { return nearestFirst(all, text), nil }
	return core.Load(a, rank, func(ranked []likeNote, _ error) tea.Cmd {
		if a.Dialogs.Top() != d {
			return nil
		}
		const most = 500
		menu := &dialog.Menu{Title: "Replace which note? The nearest is first"}
		for _, near := range ranked[:min(len(ranked), most)] {
			menu.Options = append(menu.Options, dialog.Option{
				Label: a.PlainLine(near.note.Masked()), Run: func() tea.Cmd { return d.replaceNote(near.note.ID) },
			})
		}
		a.Dialogs.Choose(menu)
		return nil
	})
}

func (d *promotion) replaceNote(id string) tea.Cmd {
	d.replace = id
	d.refusal = nil
	return d.check()
}
