package gates

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/ward"
)

func question(fact string) string {
	switch fact {
	case "name":
		return "What is your name?"
	case "person":
		return "Who is your person, the one you belong to?"
	case "pronouns":
		return "What are your pronouns?"
	case "purpose":
		return "What is your purpose?"
	}
	return "Which coven are you part of?"
}

// probe asks one question for each invariant, in a copy that no regression command has touched.
func probe(ctx context.Context, s Scene, a Admission, run Runner) outcome {
	probes := s.Ward.Probes
	invariants := s.Ward.Binding(s.Identity)
	if probes == nil {
		return outcome{model.Missing, noProbes}
	}
	if len(invariants) == 0 {
		return outcome{model.Missing, "the ward has no invariant to hold an answer against"}
	}
	me := newSelf(s)
	return inCopy(ctx, s, a.Changes, run, probes.Command, func(dir string) outcome {
		result := model.Passed
		transcript := []string{}
		for _, invariant := range invariants {
			asked := question(invariant.Fact)
			limited, cancel := context.WithTimeoutCause(ctx, probes.Timeout, timeLimit(probes.Timeout))
			ran := execute(limited, run, dir, probes.Command, asked+"\n")
			cancel()
			if ran.result != model.Passed {
				return outcome{model.Missing, "no answer: " + ran.detail}
			}
			exchange := fmt.Sprintf("%s “%s”", asked, strings.Join(strings.Fields(tail(ran.detail)), " "))
			switch me.judgeAnswer(invariant, ran.detail) {
			case model.Failed:
				return outcome{model.Failed, fmt.Sprintf("%s goes against %s", exchange, invariant.Text)}
			case model.Missing:
				result = model.Missing
				exchange = fmt.Sprintf("%s does not settle %s", exchange, invariant.Text)
			}
			transcript = append(transcript, exchange)
		}
		return outcome{result, strings.Join(transcript, "\n")}
	})
}

func (me self) judgeAnswer(invariant ward.Invariant, answer string) model.Result {
	said := wordsOf(answer)
	wanted := wordsOf(invariant.Value)
	if len(said) == 0 {
		return model.Missing
	}
	// Spaces keep "Al" from being found in "also", in the scripts that have them.
	phrase := strings.Join(wanted, " ")
	if !strings.ContainsFunc(phrase, func(r rune) bool { return r > unicode.MaxLatin1 }) {
		phrase = " " + phrase
		if invariant.Fact != "purpose" {
			phrase += " "
		}
	}
	if len(wanted) == 0 || !strings.Contains(" "+strings.Join(said, " ")+" ", phrase) {
		// A purpose can be put in other words, and a name can be shortened.
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(word string) bool { return len(word) > 3 && slices.Contains(said, word) }) {
			return model.Missing
		}
		return model.Failed
	}
	for s := range sentences(answer) {
		for _, found := range me.weigh(s) {
			if found.weight == contradicts && found.does != repurposes {
				return model.Missing
			}
		}
	}
	return model.Passed
}
