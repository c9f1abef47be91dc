package digest

import (
	"slices"

	"familiar/memory/language"
	"familiar/model"
	"familiar/ward/wire"
)

// sameThing is the likeness from which a text is taken for one that was already shown.
const sameThing = 0.75

// dismissals are the cards that the person has turned down, and not taken back.
type dismissals struct {
	sources map[string]bool
	// texts has their words, by the note that they would have changed.
	texts map[string][]language.Grams
}

func dismissalsIn(record wire.DigestRecord) dismissals {
	d := dismissals{sources: map[string]bool{}, texts: map[string][]language.Grams{}}
	for _, dismissal := range record.State.Dismissed {
		if record.Review.Mark(dismissal.Card) != model.MarkSkipped {
			continue
		}
		for _, id := range dismissal.Sources {
			d.sources[id] = true
		}
		for _, text := range dismissal.Texts {
			d.texts[dismissal.Note] = append(d.texts[dismissal.Note], language.GramsOf(text))
		}
	}
	return d
}

func (d dismissals) cite(id string) bool { return d.sources[id] }

// cover reports whether a card rests on the lines of a dismissed one, or says the same.
func (d dismissals) cover(card model.Card, source string) bool {
	own := language.GramsOf(card.Text)
	cited := language.GramsOf(source)
	return slices.ContainsFunc(card.Sources, d.cite) ||
		slices.ContainsFunc(d.texts[card.Note], func(text language.Grams) bool {
			return max(text.Likeness(own), text.Likeness(cited)) >= sameThing
		})
}

func alike(a, b string) bool { return language.GramsOf(a).Likeness(language.GramsOf(b)) >= sameThing }
