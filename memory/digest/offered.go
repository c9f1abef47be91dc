package digest

import (
	"slices"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/language"
	"familiar/model"
)

// offer gives each note that the agent offered for memory a card, with no ranking, and in its own words.
// It returns the entries of those notes that found no room.
func (d *dealer) offer(cards []model.Card, offered []memory.Entry) (_ []model.Card, left []memory.Entry) {
	var texts []string
	sources := map[string][]memory.Entry{}
	for _, e := range offered {
		text := language.Fold(e.Text[len(language.LeadingStamp().FindString(e.Text)):])
		if sources[text] == nil {
			texts = append(texts, text)
		}
		sources[text] = append(sources[text], e)
	}
	for _, text := range texts {
		if len(cards) == MaxCards {
			left = append(left, sources[text]...)
			continue
		}
		card := model.Card{Op: model.CardAdd, Reasons: []string{"asks to be remembered"}}
		card.Text = curate.DatedDraft(sources[text][0])
		card.Section = d.doc.Likeliest(card.Text)
		cards = d.add(cards, card, sources[text])
	}
	return cards, left
}

func isOffered(e memory.Entry) bool { return e.Offered }

// offeredFirst moves the cards that cite an offered note to the front.
func offeredFirst(cards []Card) []Card {
	var first, rest []Card
	for _, card := range cards {
		if slices.ContainsFunc(card.Sources, isOffered) {
			first = append(first, card)
		} else {
			rest = append(rest, card)
		}
	}
	return append(first, rest...)
}
