package judge

import (
	"slices"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/judge/patterns"
)

// findings is what is known of one call so far, and what the rules that are always on say of it.
type findings struct {
	patterns.Uses
	// created are the paths that it writes where nothing is yet.
	created []string
	// moves are what it has moved, in order.
	moves []move
	// losses are what the built-in lines about files may ask about.
	losses []loss
	// removes is set if the call takes anything away, and destroyed names the most that would go.
	removes   bool
	destroyed string
	// secret is set if it holds a literal credential.
	secret bool
	// credentials are those that the person is asked about, and tool is what is given them.
	credentials []redact.Credential
	tool        string

	// denial and question are the one of each that is cited.
	denial, question model.Verdict
	// blocked are the protected files that the call would change.
	blocked []string
	// proposed are its edits of editable files, and direct is set if it edits other files too.
	proposed []model.Edit
	direct   bool
	// spelled are those other edits, with absolute paths.
	spelled []model.Edit
}

// add notes that the call breaks a rule that is always on. Subjects fill the places in its reason.
func (f *findings) add(o objection, subjects ...string) {
	cited := &f.denial
	if o.effect == model.Ask {
		cited = &f.question
	}
	if cited.Effect == "" || o.outranks(*cited) {
		*cited = o.verdict(subjects)
	}
}

func (f *findings) block(rel string) {
	if len(f.blocked) < model.MaxProposalFiles && !slices.Contains(f.blocked, rel) {
		f.blocked = append(f.blocked, rel)
	}
}
