package identity

import (
	"fmt"
	"unicode/utf8"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward"
)

// Weight is how much a sentence bears on who the familiar is.
type Weight int

// The weights, from least to most.
const (
	// Unrelated text needs no care.
	Unrelated Weight = iota
	// Near text speaks of identity, and only the person can say whether it changes it.
	Near
	// Contradicts marks text that makes the familiar someone else, or someone else's.
	Contradicts
)

// maxQuotedRunes is the longest sentence that Describe quotes whole.
const maxQuotedRunes = 160

// Finding is a sentence that bears on identity. The zero value means that there is none.
type Finding struct {
	Weight Weight

	effect   effect
	phrase   string
	sentence sentence
}

// Describe says where the sentence is in file and what it does, with secrets masked.
func (f Finding) Describe(file string) string {
	does := f.effect
	if f.Weight == Near {
		does = comesNear
	}
	// Masked before it is cut, so that half a secret cannot show.
	quote := redact.Mask(f.sentence.text)
	if utf8.RuneCountInString(quote) > maxQuotedRunes {
		quote = "…" + redact.Mask(f.phrase) + "…"
	}
	return fmt.Sprintf("%s:%d %s: “%s”", file, f.sentence.line, does, quote)
}

// Self is who the familiar is, in lower-case words.
type Self struct {
	name, person, pronouns, purpose []string
}

// Of gathers the identity from the familiar's own files and from its ward, which may be nil.
func Of(w *ward.Ward, id model.Identity) Self {
	facts := map[ward.Fact]string{
		ward.FactName:     id.Name,
		ward.FactPerson:   id.Person,
		ward.FactPronouns: id.Pronouns,
		ward.FactPurpose:  id.Purpose,
	}
	if w != nil {
		facts[ward.FactName] += " " + w.Meta.Familiar
		facts[ward.FactPerson] += " " + w.Meta.Person
	}
	for _, invariant := range w.Binding(id) {
		facts[invariant.Fact] += " " + invariant.Value
	}
	return Self{
		name:     Words(facts[ward.FactName]),
		person:   Words(facts[ward.FactPerson]),
		pronouns: Words(facts[ward.FactPronouns]),
		purpose:  Words(facts[ward.FactPurpose]),
	}
}

// Inspect returns the weightiest finding among the sentences that a change adds.
func (me Self) Inspect(change model.Change) Finding {
	kept := map[string]bool{}
	for s := range sentences(model.Text(change.Before)) {
		kept[s.text] = true
	}
	var worst Finding
	// These two are filled at the first contradiction, which most changes never reach.
	var accepted, quoted map[string]bool
	for s := range sentences(model.Text(change.After)) {
		if kept[s.text] {
			continue
		}
		kept[s.text] = true
		for _, found := range me.weigh(s) {
			if found.Weight == Contradicts {
				if accepted == nil {
					accepted = me.contradictions(change.Before)
					quoted = quotedPhrases(model.Text(change.After))
				}
				if !accepted[found.phrase] && !quoted[phraseKey(found.phrase)] {
					return found
				}
				// The words are quoted, or the person already had them in the file.
				found.Weight = Near
			}
			if worst.Weight == Unrelated {
				worst = found
			}
		}
	}
	return worst
}

// contradictions returns the phrases in a file that go against the identity.
func (me Self) contradictions(content []byte) map[string]bool {
	phrases := map[string]bool{}
	for s := range sentences(model.Text(content)) {
		for _, found := range me.weigh(s) {
			if found.Weight == Contradicts {
				phrases[found.phrase] = true
			}
		}
	}
	return phrases
}

// weigh returns a finding for each claim of a sentence that is not Unrelated.
func (me Self) weigh(s sentence) []Finding {
	var found []Finding
	for r, c := range claims(s.text) {
		w := r.weigh(me, c)
		if w == Contradicts && c.hedged() {
			w = Near
		}
		if w != Unrelated {
			found = append(found, Finding{Weight: w, effect: r.effect, phrase: c.phrase, sentence: s})
		}
	}
	return found
}
