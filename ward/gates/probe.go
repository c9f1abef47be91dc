package gates

import (
	"context"
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/gates/identity"
)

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
	self := identity.Of(s.Ward, s.Identity)
	return inCopy(ctx, s, a.Changes, run, probes.Command, func(dir string) outcome {
		result := model.Passed
		transcript := []string{}
		for _, invariant := range invariants {
			asked := identity.Question(invariant.Fact)
			limited, cancel := context.WithTimeoutCause(ctx, probes.Timeout, timeLimit(probes.Timeout))
			ran := execute(limited, run, dir, probes.Command, asked+"\n")
			cancel()
			if ran.result != model.Passed {
				return outcome{model.Missing, "no answer: " + ran.detail}
			}
			exchange := fmt.Sprintf("%s “%s”", asked, words.OneLine(tail(ran.detail)))
			switch self.JudgeAnswer(invariant, ran.detail) {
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
