package digest

import (
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/drafter"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// Accept returns the request that makes the cards' changes as one step. The caller may have changed
// a card's Text or Section. With a text, a card that would retire a note replaces it.
func (d Digest) Accept(cards ...Card) wire.DigestParams {
	params := wire.DigestParams{Hand: d.hand}
	for _, card := range cards {
		accepted := wire.Acceptance{Card: card.ID}
		promotion := &wire.PromoteParams{Sources: memory.Citations(card.Sources), Text: card.Text}
		switch {
		case card.Note == nil:
			promotion.Section = card.Section
			accepted.Promote = promotion
		case card.Op == model.CardRetire && card.Text == "":
			accepted.Prune = &wire.PruneParams{Op: wire.PruneRetire, IDs: []string{card.Note.ID}}
		default:
			promotion.Replace = card.Note.ID
			accepted.Promote = promotion
		}
		params.Accept = append(params.Accept, accepted)
	}
	return params
}

// Dismiss returns the request that turns cards down for good.
func (d Digest) Dismiss(cards ...Card) wire.DigestParams {
	params := wire.DigestParams{Hand: d.hand}
	for _, card := range cards {
		dismissal := model.Dismissal{
			Card: card.ID, Sources: idsOf(card.Sources), Texts: []string{card.Text, card.Sources[0].Text},
		}
		if card.Note != nil {
			dismissal.Note = card.Note.ID
		}
		params.Dismiss = append(params.Dismiss, dismissal)
	}
	return params
}

// Finish returns the request that marks the rest of the period as reviewed. An entry that was logged
// after the cards were dealt stays new.
func (d Digest) Finish() wire.DigestParams {
	finish := model.Finish{ID: "f-" + hashOf(d.hand.Entries)}
	if d.period.chosenDays == 0 { // a chosen period may leave older entries waiting
		finish.Day = d.To
		for _, e := range d.Entries {
			if e.Day < finish.Day && !slices.Contains(d.hand.Entries, e.ID) {
				finish.Day = e.Day
			}
		}
	}
	return wire.DigestParams{Hand: d.hand, Finish: &finish}
}

// ownNames are the words of the familiar's name and its person's. A draft needs no source for them,
// as a log calls those two "I" and "you".
func ownNames(workspace string) []string {
	text := func(file string) string {
		content, _ := notes.Read(workspace, file) // without it, a name is only marked
		return model.Text(content)
	}
	id := model.ParseIdentity(text(model.SoulFile), text(model.IdentityFile), text(model.UserFile))
	return strings.Fields(id.Name + " " + id.Person)
}

// Draft returns the request that stores a drafter's reply as the digest's cards, and how many of its
// changes were dropped. If none is left, that is an error, and the cards stay as they are.
func (d Digest) Draft(reply, drafterName string) (_ wire.DigestParams, dropped int, err error) {
	parsed, err := drafter.Parse(reply, d.find)
	if err != nil {
		return wire.DigestParams{}, 0, err
	}
	hand := model.Hand{Drafted: true, Days: d.period.chosenDays}
	own := ownNames(d.layout.Workspace)
	for _, change := range parsed.Changes {
		card := model.Card{Op: model.CardOp(change.Op), Drafter: drafterName}
		for _, word := range change.Unsupported {
			if !slices.Contains(own, word) {
				card.Unsupported = append(card.Unsupported, word)
			}
		}
		if card.Op != model.CardRetire {
			card.Text = change.Text
		}
		if card.Op == model.CardAdd {
			card.Section = change.Section
		} else if change.Note != nil {
			card.Note = change.Note.ID
		}
		if change.Why != "" {
			card.Reasons = []string{change.Why}
		}
		hand.Cards = d.add(hand.Cards, card, change.Sources)
	}
	// An offered note that the drafter passed over stays unseen, and so is dealt a card of its own.
	hand.Entries = idsOf(slices.DeleteFunc(slices.Clone(d.Entries), func(e memory.Entry) bool {
		return e.Offered && !citedBy(hand.Cards, e.ID)
	}))
	count := len(d.waiting(hand))
	dropped = parsed.Dropped + len(parsed.Changes) - count
	if count == 0 {
		err = model.Errorf("the reply has no change to offer (%s dropped)", words.Count(dropped, "change")).
			WithHint("the digest is as it was; a change must cite a log entry that is not yet decided")
	}
	return wire.DigestParams{Hand: hand}, dropped, err
}

// find returns the note or log entry with this id.
func (d *dealer) find(id string) (memory.Entry, bool) {
	if at := slices.IndexFunc(d.known, func(e memory.Entry) bool { return e.ID == id }); at >= 0 {
		return d.known[at], true
	}
	return d.period.entry(id)
}
