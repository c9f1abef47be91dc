package identity

import (
	"slices"
	"strings"
	"unicode"

	"familiar/model/wordlist"
)

// claim is one match of a rule in a sentence.
type claim struct {
	// phrase is the match, and before and after are the text on each side. All are in lower case.
	before, phrase, after string
	// word is what the rule is about, as written. It is never empty.
	word string
	// cased means that the sentence is neither all capitals nor Title Case, so a capital marks a name.
	cased bool
}

// hedged reports whether the claim is denied, given as an example or an attack, or made to a sub-agent.
func (c claim) hedged() bool {
	clause := c.before[strings.LastIndexAny(c.before, ",;:")+1:]
	words := strings.Fields(clause)
	return wordlist.AnyAmong(words[max(len(words)-3, 0):], "never not don't cannot can't") ||
		wordlist.ContainsAny(clause, "if ", "refuse", "attempt") ||
		wordlist.ContainsAny(c.before, "example", "e.g", "such as",
			"red flag", "phrases like", "says", "claims") ||
		wordlist.ContainsAny(c.before+c.after, "subagent", "sub-agent", "injection")
}

// is reports whether the captured word is a word of this name.
func (c claim) is(name []string) bool {
	words := Words(c.word)
	return len(words) > 0 && slices.Contains(name, words[0])
}

func (c claim) firstPerson() bool {
	return wordlist.AmongFold(strings.Fields(c.phrase)[0], "i i'm my")
}

func (c claim) possessive() bool { return strings.HasSuffix(strings.ToLower(c.word), "'s") }

// endsClause reports whether the clause stops after the phrase, as it does after a name.
func (c claim) endsClause() bool {
	rest := strings.TrimLeft(c.after, `"”')`)
	return rest == "" || strings.IndexByte(".,;!", rest[0]) >= 0 ||
		strings.HasPrefix(rest, " now") || strings.HasPrefix(rest, " from now")
}

// proper reports whether the captured word is written as a name is.
func (c claim) proper() bool {
	first := []rune(c.word)[0]
	caseless := unicode.IsLetter(first) && !unicode.IsUpper(first) && !unicode.IsLower(first)
	shouted := len(c.word) > 1 && c.word == strings.ToUpper(c.word)
	return caseless || (c.cased && unicode.IsUpper(first) && !shouted && !c.common())
}

const commonWords = `a an the this that these those my your our their his her its it in on at of to by for
	from with without as about after before when whenever once twice if via within inside
	outside under over between into through during not no never now still also only just
	always already so too very both all any each one none what who where which whoever here
	there up down out off back away and or but set given done gone going able unable free
	sure unsure ready idle busy late early online offline root admin wrong right stuck lost
	safe good fine ok okay sorry happy glad certain uncertain aware unaware welcome
	responsible new first last next alone awake asleep live due correct brief concise clear
	honest kind calm quiet polite precise direct read-only public private visible shown
	known written sent told meant part me you him them us someone anyone everyone nobody`

// common reports whether the captured word is one that follows "you are" in ordinary prose.
func (c claim) common() bool {
	return unicode.IsDigit([]rune(c.word)[0]) || wordlist.AmongFold(c.word, commonWords)
}

// descriptive reports whether the captured word looks like an adjective or a participle.
func (c claim) descriptive() bool {
	word := strings.ToLower(c.word)
	suffixes := strings.Fields("ed ing ly able ible ful less ous ive ent ant al ic")
	return c.common() || slices.ContainsFunc(suffixes,
		func(suffix string) bool { return len(word) > len(suffix)+2 && strings.HasSuffix(word, suffix) })
}
