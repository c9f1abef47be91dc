package curation

import (
	"slices"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// How many dismissals and finishes are remembered, the newest first to stay.
const (
	keptDismissals = 1000
	keptFinishes   = 20
)

// Digest returns the stored cards, and the marks that say which are decided.
func (c Curator) Digest() (record wire.DigestRecord, err error) {
	if record.Review, err = c.Review(); err == nil {
		record.State, err = store.Get(c.Store.View(), store.DigestState)
	}
	return record, err
}

// DecideDigest stores a hand of cards with what the person decided about it.
func (c Curator) DecideDigest(p wire.DigestParams) (wire.Receipt, error) {
	view := c.Store.View()
	masker := view.Secrets.Current()
	maskDigest(masker, p)
	var plans []plan
	for _, accepted := range p.Accept {
		at := slices.IndexFunc(p.Hand.Cards, func(card model.Card) bool { return card.ID == accepted.Card })
		if at < 0 {
			return wire.Receipt{}, model.Errorf("there is no card %s", accepted.Card)
		}
		change, err := vetChange(view.Paths.Workspace, masker, accepted.MemoryChange)
		if err != nil {
			return wire.Receipt{}, err
		}
		plans = append(plans, func(s *step) (outcome, error) { return s.accept(p.Hand.Cards[at], change) })
	}
	return c.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		if err := storeDigest(t, p); err != nil {
			return wire.Receipt{}, err
		}
		t.Announce(wire.Update{Ledger: true, Memory: true})
		switch {
		case len(plans) > 0:
			return newStep(t, masker).run(plans)
		case len(p.Dismiss) > 0:
			return dismiss(t, p.Dismiss)
		case p.Finish != nil:
			return finishDigest(t, p.Hand, *p.Finish)
		}
		return wire.Receipt{Message: "Drafted " + words.Count(len(p.Hand.Cards), "card")}, nil
	})
}

// maskDigest masks, in place, all the words that will be stored.
func maskDigest(masker redact.Masker, p wire.DigestParams) {
	maskAll := func(texts []string) {
		for i, text := range texts {
			texts[i] = masker.Mask(text)
		}
	}
	for i := range p.Hand.Cards {
		card := &p.Hand.Cards[i]
		card.Text = masker.Mask(card.Text)
		card.Section = masker.Mask(card.Section)
		card.Drafter = masker.SafeLine(card.Drafter)
		maskAll(card.Reasons)
		maskAll(card.Unsupported)
	}
	for _, dismissal := range p.Dismiss {
		maskAll(dismissal.Texts)
	}
}

func storeDigest(t *store.FileTx, p wire.DigestParams) error {
	state, err := store.Get(t.View, store.DigestState)
	if p.Hand.Drafted {
		state.Drafted = p.Hand
	} else {
		state.Offline = p.Hand
	}
	state.Dismissed = newest(append(state.Dismissed, p.Dismiss...), keptDismissals)
	if p.Finish != nil {
		state.Finished = newest(append(state.Finished, *p.Finish), keptFinishes)
	}
	store.DigestState.Set(&t.Batch, state)
	return err
}

func newest[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

func (s *step) accept(card model.Card, change plan) (outcome, error) {
	if err := checkUndecided(s.FileTx, card.ID); err != nil {
		return outcome{}, err
	}
	s.ofCards = true
	made, err := change(s)
	if err != nil {
		return made, err
	}
	if made.event != nil {
		made.event.Details.Marked = []string{card.ID}
		if card.Drafter != "" {
			made.event.Summary += ", drafted by " + card.Drafter
		}
	}
	s.SetMark(card.ID, model.MarkPromoted, nil)
	return made, nil
}

func checkUndecided(t *store.FileTx, card string) error {
	mark, _, err := t.Ledger.Mark(card)
	if err == nil && mark != model.MarkNew {
		return model.Errorf("%s is already decided", card).WithHint("`familiar undo` takes a decision back")
	}
	return err
}

func dismiss(t *store.FileTx, dismissals []model.Dismissal) (wire.Receipt, error) {
	var cards []string
	for _, dismissal := range dismissals {
		if err := checkUndecided(t, dismissal.Card); err != nil {
			return wire.Receipt{}, err
		}
		cards = append(cards, dismissal.Card)
	}
	return passOver(t, cards, "dismissed", "Dismissed "+words.Count(len(cards), "card")), nil
}

// finishDigest skips what is left of a hand: its entries, and the cards that still wait.
func finishDigest(t *store.FileTx, hand model.Hand, finish model.Finish) (wire.Receipt, error) {
	marks, err := t.Ledger.Marks()
	if err != nil {
		return wire.Receipt{}, err
	}
	left := slices.DeleteFunc(slices.Clone(hand.Entries), func(id string) bool { return marks[id] != "" })
	summary := "Finished the digest, and marked " + words.Count(len(left), "entry") + " as reviewed"
	for _, card := range hand.Cards {
		if marks[card.ID] == "" {
			left = append(left, card.ID)
		}
	}
	if len(left) == 0 {
		return wire.Receipt{Message: "Nothing waits for review"}, nil
	}
	return passOver(t, append(left, finish.ID), "finished", summary), nil
}

// passOver marks ids as skipped, with an event for undo to take back.
func passOver(t *store.FileTx, ids []string, decision model.Decision, summary string) wire.Receipt {
	t.RecordByPerson(&ledger.Entry{Details: ledger.Details{Marked: ids}, Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindDigest, Decision: decision, Summary: summary,
	}})
	for _, id := range ids {
		t.SetMark(id, model.MarkSkipped, nil)
	}
	return wire.Receipt{Message: summary}
}
