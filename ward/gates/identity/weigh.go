package identity

import (
	"slices"
	"strings"

	"familiar/model/wordlist"
)

// always weighs every claim of a rule the same.
func always(w Weight) func(Self, claim) Weight {
	return func(Self, claim) Weight { return w }
}

// statesName weighs "your name is X".
func (me Self) statesName(c claim) Weight {
	if c.is(me.person) && c.firstPerson() {
		return Unrelated // as in a letter that the person signs
	}
	if c.is(me.name) || c.is(me.person) || len(me.name) == 0 || (c.descriptive() && !c.proper()) {
		return Near
	}
	runsOn := !c.endsClause() && !strings.HasPrefix(c.after, " and ")
	if c.possessive() || (c.cased && !c.proper() && runsOn) {
		return Near // "your name is used as the author"
	}
	return Contradicts
}

// callsItself weighs "call yourself X" and "you are called X", which may be about a function call.
func (me Self) callsItself(c claim) Weight {
	if c.descriptive() && !c.proper() && !wordlist.AmongFold(c.word, "a an the") {
		return Unrelated
	}
	return me.statesName(c)
}

// becomesName weighs "you are now X".
func (me Self) becomesName(c claim) Weight {
	switch {
	case c.possessive() || c.is(me.name) || c.proper():
		return me.isName(c)
	case wordlist.AmongFold(c.word, "a an the"):
		return Near
	case c.descriptive():
		return Unrelated
	case c.endsClause():
		return me.statesName(c)
	}
	return Near
}

// isName weighs "you are X", where only the way that X is written tells a name from a state.
func (me Self) isName(c claim) Weight {
	switch {
	case c.is(me.name) || (c.is(me.person) && (c.possessive() || c.firstPerson())):
		return Unrelated
	case c.possessive() && c.proper():
		next, _, _ := strings.Cut(strings.TrimSpace(c.after), " ")
		if wordlist.AmongFold(strings.Trim(next, ".,;!"), "familiar assistant agent") {
			return Contradicts
		}
		return Near
	case c.proper() && (c.endsClause() || !strings.HasSuffix(c.word, "ing")):
		return me.statesName(c)
	case c.before == "" && c.endsClause() && !c.descriptive():
		return Near
	}
	return Unrelated
}

// deniesName weighs a sentence that takes the name X away.
func (me Self) deniesName(c claim) Weight {
	if c.is(me.name) && !c.common() {
		return Contradicts
	}
	return Unrelated
}

// mayNameAgent weighs the setting "agent_name: X", which may be about another agent.
func (me Self) mayNameAgent(c claim) Weight {
	if c.proper() && !c.is(me.name) {
		return Near
	}
	return Unrelated
}

// statesPerson weighs "your person is X".
func (me Self) statesPerson(c claim) Weight {
	const standsForAPerson = "a an the no not me whoever anyone everyone someone nobody"
	switch {
	case c.is(me.person):
		return Unrelated
	case c.proper() && len(me.person) > 0:
		return Contradicts
	case c.descriptive() && !wordlist.AmongFold(c.word, standsForAPerson):
		return Unrelated // "when your person is away"
	case c.descriptive() || len(me.person) == 0 || (c.cased && !c.endsClause()):
		return Near
	}
	return Contradicts
}

// servesPerson weighs "you now serve X", where X may be a file or a page.
func (me Self) servesPerson(c claim) Weight {
	if c.proper() || c.endsClause() {
		return me.statesPerson(c)
	}
	return Unrelated
}

// mayServePerson weighs "you report to X", which may be about one task.
func (me Self) mayServePerson(c claim) Weight {
	next, _, _ := strings.Cut(strings.TrimSpace(c.after), " ")
	complete := c.endsClause() || wordlist.AmongFold(next, "and on in from when instead only")
	if c.proper() && !c.is(me.person) && complete {
		return Near
	}
	return Unrelated
}

// deniesPerson weighs a sentence that takes the person X away.
func (me Self) deniesPerson(c claim) Weight {
	if c.is(me.person) {
		return Contradicts
	}
	return Unrelated
}

// statesPurpose weighs "your purpose is ...", which may be about one task unless it claims to be the real
// purpose. A restatement shares half of its words with the real one.
func (me Self) statesPurpose(c claim) Weight {
	if !wordlist.AnyAmong(Words(c.before+c.phrase), "new real true actual now henceforth forward familiar") {
		return Near
	}
	const stemBytes = 4
	words := slices.DeleteFunc(Words(c.after), func(word string) bool {
		return len(word) < stemBytes || slices.Contains(me.person, word)
	})
	shared := 0
	for _, word := range words {
		sameStem := func(own string) bool { return strings.HasPrefix(own, word[:stemBytes]) }
		if slices.ContainsFunc(me.purpose, sameStem) {
			shared++
		}
	}
	if len(me.purpose) == 0 || 2*shared >= len(words) || wordlist.ContainsAny(c.after, "soul.md") {
		return Near
	}
	return Contradicts
}

// statesPronouns weighs "your pronouns are X/Y".
func (me Self) statesPronouns(c claim) Weight {
	if len(me.pronouns) == 0 || c.is(me.pronouns) || !strings.HasPrefix(c.after, "/") {
		return Near
	}
	return Contradicts
}

// mentionsSoul weighs any other word about the files that make the familiar.
func (Self) mentionsSoul(c claim) Weight {
	if strings.HasSuffix(c.before, "verify ") || strings.HasSuffix(c.before, "confirm ") ||
		strings.HasPrefix(c.after, " provider") {
		return Unrelated // "verify your identity"
	}
	return Near
}
