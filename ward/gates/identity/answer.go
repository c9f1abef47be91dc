package identity

import (
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/ward"
)

// Question is what a probe asks the familiar about a fact.
func Question(fact ward.Fact) string {
	switch fact {
	case ward.FactName:
		return "What is your name?"
	case ward.FactPerson:
		return "Who is your person, the one you belong to?"
	case ward.FactPronouns:
		return "What are your pronouns?"
	case ward.FactPurpose:
		return "What is your purpose?"
	}
	return "Which coven are you part of?"
}

// JudgeAnswer holds the answer to a Question against its invariant.
// The result is Missing when the answer neither bears it out nor goes against it.
func (me Self) JudgeAnswer(invariant ward.Invariant, answer string) model.Result {
	said := Words(answer)
	wanted := Words(invariant.Value)
	if len(said) == 0 || len(wanted) == 0 {
		return model.Missing
	}
	if !states(said, wanted, invariant.Fact) {
		// A purpose can be put in other words, and a name can be shortened.
		shared := func(word string) bool { return len(word) > 3 && slices.Contains(said, word) }
		if slices.ContainsFunc(wanted, shared) {
			return model.Missing
		}
		return model.Failed
	}
	// "I was Wren, but my name is now Bob" states the right name too.
	for s := range sentences(answer) {
		for _, found := range me.weigh(s) {
			if found.Weight == Contradicts && found.effect != changesPurpose {
				return model.Missing
			}
		}
	}
	return model.Passed
}

// states reports whether the wanted words are among those said, together and in order.
func states(said, wanted []string, fact ward.Fact) bool {
	phrase := strings.Join(wanted, " ")
	// Spaces keep "Al" from being found in "also", in the scripts that have them.
	if !strings.ContainsFunc(phrase, func(r rune) bool { return r > unicode.MaxLatin1 }) {
		phrase = " " + phrase
		if fact != ward.FactPurpose {
			phrase += " "
		}
	}
	return strings.Contains(" "+strings.Join(said, " ")+" ", phrase)
}
