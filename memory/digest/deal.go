package digest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/memory/upkeep"
	"familiar/model"
	"familiar/model/redact"
)

// maxCorrections is low because, with no model, these cards are wrong more often than the others.
const maxCorrections = 2

// dealer makes cards from a period, and holds stored ones against the files as they are now.
type dealer struct {
	layout    notes.Layout
	masker    redact.Masker
	review    model.Review
	period    *period
	doc       notes.Document
	known     []memory.Entry
	dismissed dismissals
}

// extend deals from the entries that the hand has not seen. If their cards do not all fit,
// those entries are left for the next digest.
func (d *dealer) extend(hand model.Hand) model.Hand {
	seen := map[string]bool{}
	for _, id := range hand.Entries {
		seen[id] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(d.period.waiting), func(e memory.Entry) bool { return seen[e.ID] })
	if len(fresh) == 0 {
		return hand
	}
	waiting := d.waiting(hand)
	if len(waiting) == 0 {
		hand.Cards = hand.Cards[hand.Spent:]
		hand.Spent = len(hand.Cards)
	}
	cards, left := d.deal(fresh)
	cards = slices.DeleteFunc(cards, func(card model.Card) bool {
		return slices.ContainsFunc(waiting, func(other Card) bool { return alike(card.Text, other.Text) })
	})
	if room := MaxCards - len(hand.Cards[hand.Spent:]); len(cards) <= room {
		hand.Entries = idsOf(without(d.period.waiting, left))
		hand.Cards = slices.Concat(hand.Cards, cards)
	}
	return hand
}

// deal makes the offline cards: the notes that the agent offered, the best of the rest, and corrections
// of old notes. If the first kind alone overflows, all that has no card is left for the next digest.
func (d *dealer) deal(entries []memory.Entry) (cards []model.Card, left []memory.Entry) {
	entries = slices.DeleteFunc(entries, func(e memory.Entry) bool { return d.dismissed.cite(e.ID) })
	corrections := d.correct(entries)
	entries = slices.DeleteFunc(entries, func(e memory.Entry) bool { return citedBy(corrections, e.ID) })
	others := slices.DeleteFunc(slices.Clone(entries), isOffered)
	offered := without(entries, others)
	if cards, left = d.offer(corrections, offered); len(left) > 0 {
		return cards, append(left, others...)
	}
	input := suggest.Input{Entries: others, Earlier: d.period.earlier, Known: slices.Concat(d.known, offered)}
	for _, p := range curate.Propose(input, d.doc) {
		card := model.Card{Op: model.CardAdd, Text: p.Text, Section: p.Section, Reasons: p.Reasons}
		cards = d.add(cards, card, p.Sources)
	}
	return slices.Concat(cards[len(corrections):], corrections), nil
}

func without(entries, unwanted []memory.Entry) []memory.Entry {
	ids := map[string]bool{}
	for _, e := range unwanted {
		ids[e.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e memory.Entry) bool { return ids[e.ID] })
}

// correct makes the cards that replace or retire a note which one of the entries outdates.
func (d *dealer) correct(entries []memory.Entry) (cards []model.Card) {
	kept := upkeep.Memory{Doc: d.doc, Masker: d.masker, Marks: d.review.Marks}
	for _, finding := range kept.Stale(entries) {
		source := finding.Sources[:1]
		if !finding.Confident || len(cards) == maxCorrections || citedBy(cards, source[0].ID) {
			continue
		}
		card := model.Card{Op: model.CardRetire, Note: finding.Note.ID, Reasons: []string{finding.Reason}}
		if !finding.Ended {
			card.Op = model.CardReplace
			card.Text = curate.DatedDraft(source[0])
		}
		cards = d.add(cards, card, source)
	}
	return cards
}

func citedBy(cards []model.Card, id string) bool {
	return slices.ContainsFunc(cards, func(card model.Card) bool { return slices.Contains(card.Sources, id) })
}

// add names a card and appends it, unless there is no room, or the person has been asked already.
func (d *dealer) add(cards []model.Card, card model.Card, sources []memory.Entry) []model.Card {
	card.Text = d.masker.Mask(notes.Readable(card.Text))
	card.Section = d.masker.Mask(notes.Readable(card.Section))
	card.Sources = idsOf(sources)
	card.ID = "c" + daysInID(d.period.chosenDays) + "-" +
		hashOf(append([]string{string(card.Op), card.Note, card.Text, card.Section}, card.Sources...))
	repeats := func(other model.Card) bool { return other.ID == card.ID || card.Note != "" && other.Note == card.Note }
	if len(cards) == MaxCards || len(sources) == 0 || slices.ContainsFunc(cards, repeats) ||
		d.dismissed.cover(card, sources[0].Text) {
		return cards
	}
	return append(cards, card)
}

func daysInID(days int) string {
	if days == 0 {
		return ""
	}
	return strconv.Itoa(days)
}

// DaysOf returns the Options.Days under which a card with this id is dealt.
func DaysOf(id string) int {
	prefix, _, _ := strings.Cut(strings.ToLower(id), "-")
	days, _ := strconv.Atoi(strings.TrimPrefix(prefix, "c")) // the usual period has no number
	return days
}

func hashOf(parts []string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:5])
}

func idsOf(entries []memory.Entry) (ids []string) {
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return ids
}
