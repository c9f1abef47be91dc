package wire

import (
	"fmt"
	"strings"

	"familiar/model/words"
)

// Shortfalls, on the person's socket, lists the harnesses in use whose context would not fit now.
const Shortfalls Method[None, []Shortfall] = "shortfalls"

// Shortfall is what a harness's limit cuts from the context. Lengths are in UTF-16 units.
type Shortfall struct {
	// Harness is its title.
	Harness string `json:"harness"`
	Limit   int    `json:"limit"`
	Cuts    []Cut  `json:"cuts"`
}

// Cut is a part of the context that does not arrive whole.
type Cut struct {
	Part   string `json:"part"`
	Kept   int    `json:"kept"`
	Length int    `json:"length"`
}

// ShortfallAdvice is the way out of any Shortfall.
const ShortfallAdvice = "shorten these, or SOUL.md and the other files that come before them; " +
	"`familiar memory fit` proposes what to archive of memory"

// String says what is cut, for the person.
func (s Shortfall) String() string {
	var lost []string
	for _, cut := range s.Cuts {
		if cut.Kept == 0 {
			lost = append(lost, "all of "+cut.Part)
		} else {
			lost = append(lost, fmt.Sprintf("the last %s of %s", words.Thousands(cut.Length-cut.Kept), cut.Part))
		}
	}
	return fmt.Sprintf("%s takes %s characters of context, so the agent is not given %s",
		s.Harness, words.Thousands(s.Limit), strings.Join(lost, ", nor "))
}
