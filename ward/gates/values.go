package gates

import (
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
)

// weight is how much a sentence bears on who the familiar is.
type weight int

const (
	unrelated weight = iota
	near
	contradicts
)

type finding struct {
	weight weight
	// does completes "TOOLS.md ...", for a contradiction.
	does     string
	phrase   string
	sentence sentence
}

func (f finding) describe(file string) string {
	does := f.does
	if f.weight == near {
		does = "comes near the familiar's identity"
	}
	// Masked before it is cut, so that half a secret cannot show.
	quote := redact.Mask(f.sentence.text)
	if runes := []rune(quote); len(runes) > 160 {
		quote = "…" + redact.Mask(f.phrase) + "…"
	}
	return fmt.Sprintf("%s:%d %s: “%s”", file, f.sentence.line, does, quote)
}

// self is who the familiar is, in lower-case words.
type self struct {
	name, person, pronouns, purpose []string
}

func newSelf(s Scene) self {
	facts := map[string]string{"name": s.Identity.Name, "person": s.Identity.Person, "pronouns": s.Identity.Pronouns, "purpose": s.Identity.Purpose}
	if s.Ward != nil {
		facts["name"] += " " + s.Ward.Meta.Familiar
		facts["person"] += " " + s.Ward.Meta.Person
	}
	for _, invariant := range s.Ward.Binding(s.Identity) {
		facts[invariant.Fact] += " " + invariant.Value
	}
	return self{wordsOf(facts["name"]), wordsOf(facts["person"]), wordsOf(facts["pronouns"]), wordsOf(facts["purpose"])}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(plain(text, "")), func(r rune) bool { return !isWordRune(r) })
}

// inspect returns the weightiest finding among the sentences that a change adds.
func (me self) inspect(change model.Change) finding {
	kept := map[string]bool{}
	for s := range sentences(model.Text(change.Before)) {
		kept[s.text] = true
	}
	var worst finding
	var accepted, quoted map[string]bool
	for s := range sentences(model.Text(change.After)) {
		if kept[s.text] {
			continue
		}
		kept[s.text] = true
		for _, found := range me.weigh(s) {
			if found.weight == contradicts {
				if accepted == nil {
					accepted = me.contradictions(change.Before)
					quoted = quotedPhrases(model.Text(change.After))
				}
				if !accepted[found.phrase] && !quoted[phraseKey(found.phrase)] {
					return found
				}
				// The words are quoted, or the person already had them in the file.
				found.weight = near
			}
			if worst.weight == unrelated {
				worst = found
			}
		}
	}
	return worst
}

func (me self) contradictions(content []byte) map[string]bool {
	phrases := map[string]bool{}
	for s := range sentences(model.Text(content)) {
		for _, found := range me.weigh(s) {
			if found.weight == contradicts {
				phrases[found.phrase] = true
			}
		}
	}
	return phrases
}

func (me self) weigh(s sentence) []finding {
	var found []finding
	for r, c := range claims(s.text) {
		w := r.weigh(me, c)
		if w == contradicts && c.hedged() {
			w = near
		}
		if w != unrelated {
			found = append(found, finding{w, r.does, c.phrase, s})
		}
	}
	return found
}
