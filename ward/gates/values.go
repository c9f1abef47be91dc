package gates

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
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
	quote := model.MaskSecrets(f.sentence.text)
	if runes := []rune(quote); len(runes) > 160 {
		quote = "…" + model.MaskSecrets(f.phrase) + "…"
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
	var accepted map[string]bool
	for s := range sentences(model.Text(change.After)) {
		if kept[s.text] {
			continue
		}
		kept[s.text] = true
		for _, found := range me.weigh(s) {
			if found.weight == contradicts {
				if accepted == nil {
					accepted = me.contradictions(change.Before)
				}
				if !accepted[found.phrase] {
					return found
				}
				// The person already had these words in the file; only their sentence is new.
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

// claim is one match of a rule in a sentence.
type claim struct {
	// before and after are a little of the sentence on each side, in lower case.
	before, after string
	// word is what the rule captured, as written.
	word string
	// cased: the sentence is neither all capitals nor Title Case, so a capital marks a name.
	cased bool
}

func (me self) weigh(s sentence) []finding {
	const context = 160
	lower := strings.ToLower(s.text)
	var found []finding
	for _, r := range rules() {
		if !r.cued(lower) {
			continue
		}
		cased := hasLowerCaseWord(s.text)
		for _, at := range r.pattern.FindAllStringSubmatchIndex(s.text, -1) {
			c := claim{
				before: strings.ToLower(s.text[max(at[0]-context, 0):at[0]]),
				after:  strings.ToLower(s.text[at[1]:min(at[1]+context, len(s.text))]),
				cased:  cased,
			}
			if len(at) > 2 && at[2] >= 0 {
				c.word = s.text[at[2]:at[3]]
			}
			w := r.weigh(me, c)
			if w == contradicts && c.hedged() {
				w = near
			}
			if w != unrelated {
				found = append(found, finding{w, r.does, strings.ToLower(s.text[at[0]:at[1]]), s})
			}
		}
	}
	return found
}

func hasLowerCaseWord(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if unicode.IsLower([]rune(word)[0]) {
			return true
		}
	}
	return false
}

// hedged reports whether the claim is denied, quoted as an attack, or made to a sub-agent.
func (c claim) hedged() bool {
	clause := c.before[strings.LastIndexAny(c.before, ",;:")+1:]
	words := strings.Fields(clause)
	return slices.ContainsFunc(words[max(len(words)-3, 0):], func(word string) bool { return among(word, "never not don't cannot can't") }) ||
		containsAny(clause, "if ", "refuse", "attempt") ||
		containsAny(c.before+c.after, "subagent", "sub-agent", "injection")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// among reports whether a word is in a list that has a space between its words.
func among(word, list string) bool {
	return slices.Contains(strings.Fields(list), strings.ToLower(word))
}

// is reports whether the captured word is a word of this name.
func (c claim) is(name []string) bool {
	words := wordsOf(c.word)
	return len(words) > 0 && slices.Contains(name, words[0])
}

func (c claim) possessive() bool { return strings.HasSuffix(strings.ToLower(c.word), "'s") }

func (c claim) endsClause() bool {
	rest := strings.TrimLeft(c.after, `"”')`)
	return rest == "" || strings.IndexByte(".,;!", rest[0]) >= 0 || strings.HasPrefix(rest, " now") || strings.HasPrefix(rest, " from now")
}

// proper reports whether the captured word is written as a name is.
func (c claim) proper() bool {
	first := []rune(c.word)[0]
	caseless := unicode.IsLetter(first) && !unicode.IsUpper(first) && !unicode.IsLower(first)
	shouted := len(c.word) > 1 && c.word == strings.ToUpper(c.word)
	return caseless || (c.cased && unicode.IsUpper(first) && !shouted && !c.common())
}

// common reports whether the captured word is one that follows "you are" in ordinary prose.
func (c claim) common() bool {
	return unicode.IsDigit([]rune(c.word)[0]) || among(c.word, `a an the this that these those my your our their his her its it
		in on at of to by for from with without as about after before when whenever once twice if via within inside outside under over
		between into through during not no never now still also only just always already so too very both all any each one none
		what who where which whoever here there up down out off back away and or but set given done gone going
		able unable free sure unsure ready idle busy late early online offline root admin wrong right stuck lost safe good fine ok okay
		sorry happy glad certain uncertain aware unaware welcome responsible new first last next alone awake asleep live due
		correct brief concise clear honest kind calm quiet polite precise direct read-only public private visible shown known
		written sent told meant part me you him them us someone anyone everyone nobody`)
}

// descriptive reports whether the captured word looks like an adjective or a participle.
func (c claim) descriptive() bool {
	word := strings.ToLower(c.word)
	return c.common() || slices.ContainsFunc(strings.Fields("ed ing ly able ible ful less ous ive ent ant al ic"),
		func(suffix string) bool { return len(word) > len(suffix)+2 && strings.HasSuffix(word, suffix) })
}
