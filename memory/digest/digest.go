package digest

import (
	"context"
	"slices"
	"sync"

	"familiar/memory"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// MaxCards is the most that one digest has.
const MaxCards = 15

// Options choose a digest.
type Options struct {
	// Days is how many of the last days with a log to read. Zero means all since the last digest.
	Days int
	// Offline passes over a drafter's cards.
	Offline bool
	Masker  redact.Masker
}

// Digest is the cards for one period.
type Digest struct {
	// Cards are those that wait, best first, and Decided is how many no longer do.
	Cards   []Card
	Decided int
	// Entries are the period's that wait for review, masked. From and To are their first and last day.
	Entries  []memory.Entry
	From, To string
	// Problems are the logs that could not be read.
	Problems []model.Problem

	*dealer
	hand model.Hand
}

// Load builds the digest from the period's logs, memory and the ledger.
func Load(ctx context.Context, enforcer wire.Caller, layout notes.Layout, o Options) (Digest, error) {
	record, err := wire.Digest.Call(ctx, enforcer, wire.None{})
	if err != nil {
		return Digest{}, err
	}
	content, err := notes.Read(layout.Workspace, layout.Main)
	if err != nil {
		return Digest{}, err
	}
	var known []memory.Entry
	var reading sync.WaitGroup
	reading.Go(func() { known = suggest.Known(layout) })
	period := readPeriod(layout.Workspace, record, o)
	reading.Wait()
	layout = layout.Remembering() // each card is planned on the same files
	d := Digest{Entries: period.waiting, Problems: period.problems, dealer: &dealer{
		layout: layout, masker: o.Masker, review: record.Review, period: period,
		doc: layout.File(layout.Main).Parse(content), known: known,
		dismissed: dismissalsIn(record),
	}}
	if count := len(d.Entries); count > 0 {
		d.From = d.Entries[count-1].Day
		d.To = d.Entries[0].Day
	}
	d.hand = d.extend(d.storedHand(record.State, o.Offline))
	d.Cards = d.waiting(d.hand)
	for _, card := range d.hand.Cards[d.hand.Spent:] {
		if d.review.Mark(card.ID) != model.MarkNew && d.inUse(d.hand) {
			d.Decided++
		}
	}
	d.findNearest(d.Cards)
	return d, nil
}

func (d *dealer) storedHand(state model.DigestState, offline bool) model.Hand {
	switch {
	case !offline && d.inUse(state.Drafted):
		return state.Drafted
	case state.Offline.Days == d.period.chosenDays:
		return state.Offline
	}
	return model.Hand{Days: d.period.chosenDays}
}

// inUse reports whether a hand has anything left to decide or to finish.
func (d *dealer) inUse(hand model.Hand) bool {
	return slices.ContainsFunc(hand.Entries, d.period.waits) || len(d.waiting(hand)) > 0
}

// Drafted reports whether the cards began as a drafter's.
func (d Digest) Drafted() bool { return d.hand.Drafted }
