package digest

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/digest"
	"familiar/tui/core"
	"familiar/tui/forget"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/ward/wire"
)

// decision is what the person made of a card.
type decision struct {
	id       string
	accepted bool
}

// decide accepts or dismisses a card, or finishes the week.
func (p *pane) decide(act keys.Action, card digest.Card) tea.Cmd {
	a := p.app
	var params wire.DigestParams
	switch act {
	case keys.Accept:
		params = p.digest.Accept(card)
	case keys.Dismiss:
		params = p.digest.Dismiss(card)
	default:
		params = p.digest.Finish()
	}
	return p.write(params, func(receipt wire.Receipt, err error) tea.Cmd {
		a.Writes.Report(receipt, err)
		if err != nil {
			return nil
		}
		a.Writes.AfterUndo(receipt, p.returnTo(card.ID))
		if act == keys.Finish {
			p.digest.Entries = nil
			p.show(nil)
			p.guard.Moved("")
			return nil
		}
		p.moveOn(decision{card.ID, act == keys.Accept})
		return forget.OfferSecret(a, receipt)
	})
}

// reword opens a card in the promote dialog, whose enter accepts it.
func (p *pane) reword(card digest.Card, picking bool) tea.Cmd {
	params := p.digest.Accept(card)
	start := promote.Start{
		Entries: card.Sources, Text: card.Text, File: card.File, Section: card.Section, Picking: picking,
		Undone: p.returnTo(card.ID),
	}
	if card.Note != nil {
		start.Replace = card.Note.ID
	}
	start.Save = func(promotion wire.PromoteParams, then func(wire.Receipt, error) tea.Cmd) tea.Cmd {
		params.Accept = []wire.Acceptance{{Card: card.ID, MemoryChange: wire.MemoryChange{Promote: &promotion}}}
		return p.write(params, then)
	}
	start.Done = func() tea.Cmd {
		p.moveOn(decision{card.ID, true})
		return nil
	}
	return promote.OpenWith(p.app, start)
}

func (p *pane) write(params wire.DigestParams, then func(wire.Receipt, error) tea.Cmd) tea.Cmd {
	p.writing = true
	return core.Write(p.app, wire.DecideDigest, params, func(receipt wire.Receipt, err error) tea.Cmd {
		p.writing = false
		p.writes++
		return tea.Batch(then(receipt, err), p.fetch())
	})
}

// moveOn shows the next card without waiting for the digest to be read again.
func (p *pane) moveOn(d decision) {
	p.decided = append(p.decided, d)
	p.show(slices.DeleteFunc(slices.Clone(p.split.List.Items), func(card digest.Card) bool { return card.ID == d.id }))
	p.split.Reading = false
	p.guard.Moved(p.underCursor())
}

// returnTo is what follows an undo: the card is under the cursor again.
func (p *pane) returnTo(id string) func() tea.Cmd {
	return func() tea.Cmd {
		p.returning = id
		p.writes++
		return p.fetch()
	}
}
