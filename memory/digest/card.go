package digest

import (
	"slices"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/model"
)

// leastNear is the likeness below which nothing known is worth showing beside a card.
const leastNear = 0.3

// Card is one change to memory that waits for the person.
type Card struct {
	ID string
	Op model.CardOp
	// Text is the words that will be written, and File and Section are where.
	Text, File, Section string
	// Note is the one that it replaces or retires.
	Note    *notes.Note
	Sources []memory.Entry
	// Nearest is the most alike of what is already known, or nil.
	Nearest *memory.Entry
	Reasons []string
	Drafted bool
	Drafter string
	// Unsupported are the names and figures of a draft that its sources lack.
	Unsupported []string
	// Changes is what accepting does to each file, unmasked. Without any, Refusal says why.
	Changes []model.Change
	Refusal string
}

// waiting returns the cards of a hand that are undecided and still apply.
func (d *dealer) waiting(hand model.Hand) (cards []Card) {
	// One line can hold two facts, so accepting a card does not settle another that cites the same.
	shared := map[string]bool{}
	for _, card := range hand.Cards {
		for _, id := range card.Sources {
			shared[id] = shared[id] || d.review.Mark(card.ID) == model.MarkPromoted && card.Drafter != ""
		}
	}
	var undecided []model.Card
	for _, stored := range hand.Cards {
		isOpen := func(id string) bool { return d.review.Mark(id) == model.MarkNew || shared[id] }
		cited := stored.Sources
		if stored.Drafter == "" {
			cited = cited[:min(len(cited), 1)] // the others only repeat it
		}
		// A drafter may find that a line reviewed long ago outdates a note.
		corrects := stored.Drafter != "" && stored.Note != ""
		if d.review.Mark(stored.ID) != model.MarkNew || !corrects && !slices.ContainsFunc(cited, isOpen) {
			continue
		}
		if !hand.Drafted && slices.ContainsFunc(cited, d.dismissed.cite) {
			continue // as a draft
		}
		undecided = append(undecided, stored)
	}
	opened := make([]Card, len(undecided))
	applies := make([]bool, len(undecided))
	memory.ForEach(len(undecided), func(i int) { opened[i], applies[i] = d.open(undecided[i]) })
	for i, card := range opened {
		if applies[i] && len(cards) < MaxCards {
			cards = append(cards, card)
		}
	}
	return offeredFirst(cards)
}

// open holds a card against the files. It no longer applies if a line or note that it
// rests on has changed, or if memory says it already.
func (d *dealer) open(stored model.Card) (card Card, applies bool) {
	card = Card{
		ID: stored.ID, Op: stored.Op, Text: stored.Text, File: d.layout.Main, Section: stored.Section,
		Reasons: stored.Reasons, Drafted: stored.Drafter != "", Drafter: stored.Drafter,
		Unsupported: stored.Unsupported,
	}
	for _, id := range stored.Sources {
		source, found := d.period.entry(id)
		if !found {
			return card, false
		}
		card.Sources = append(card.Sources, source)
	}
	step := curate.NewStep(d.layout, nil)
	if stored.Note != "" {
		named, err := step.Find([]string{stored.Note}, "")
		if err != nil {
			return card, false
		}
		card.Note = &named[0]
		card.Note.Text = d.masker.Mask(card.Note.Masked())
		card.File = card.Note.File
		card.Section = card.Note.Section
	}
	change := curate.Promotion(card.Text, card.Section, stored.Note, card.Sources)
	if card.Op == model.CardRetire {
		change = curate.Change{Op: curate.OpRetire, Notes: []string{stored.Note}}
	}
	planned, err := step.Plan(change, curate.Options{Masker: d.masker, Redact: true})
	if err != nil {
		card.Refusal = err.Error()
		return card, true
	}
	card.Changes = step.Changes()
	if card.Section == "" && planned.File == card.File {
		card.Section = planned.Section
	}
	card.File = planned.File
	return card, len(card.Changes) > 0
}

// findNearest gives each card its Nearest.
func (d *dealer) findNearest(cards []Card) {
	if len(cards) == 0 {
		return
	}
	known := make([]language.Grams, len(d.known))
	memory.ForEach(len(known), func(i int) { known[i] = language.GramsOf(d.known[i].Text) })
	memory.ForEach(len(cards), func(at int) {
		card := &cards[at]
		wanted := language.GramsOf(card.Text)
		best := leastNear
		for i, e := range d.known {
			if card.Note != nil && e.ID == card.Note.ID {
				continue
			}
			if score := wanted.Likeness(known[i]); score > best {
				best = score
				card.Nearest = new(d.period.masked(e))
			}
		}
	})
}
