package enforcer_test

import (
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

func TestTheClockNeverPutsBackWhatWasUndone(t *testing.T) {
	for name, apply := range map[string]func(r *rig, id string){
		"approved":      func(r *rig, id string) { r.approve(id) },
		"by its window": func(r *rig, _ string) { r.after(48 * time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			r := warded(t).start()
			tools := r.read("TOOLS.md")
			id := r.agentEdits(retryTwice()).Item
			apply(r, id)
			r.has(r.read("TOOLS.md"), "retries: 2")
			for _, event := range r.events("") {
				if event.Type == model.ProposalApproved {
					r.undo(event.ID)
				}
			}
			r.after(48 * time.Hour)
			equal(r, "two days later", r.read("TOOLS.md"), tools)

			equal(r, "a further edit's item", r.agentEdits(swap("TOOLS.md", "60 s", "90 s")).Item, id)
			r.after(48 * time.Hour)
			equal(r, "after a further edit", r.read("TOOLS.md"), tools)
			r.approve(id)
			r.has(r.read("TOOLS.md"), "retries: 2")
		})
	}
}

func TestAProposalThatForgetAlteredDoesNotWaitAgain(t *testing.T) {
	r := warded(t).start()
	edit := addToTools("Ring the clinic on Tuesdays.")
	vetoed := r.veto(r.agentEdits(edit).Item)
	r.replace("TOOLS.md", "60 s\n", "60 s\nRing the clinic on Tuesdays.\n")
	restored := r.veto(r.only(model.KindDrift).ID)
	call(r, r.local, wire.Forget, wire.ForgetParams{ID: restored.Event, Everywhere: true})

	refused(r, wire.Undo, wire.Ref{ID: vetoed.Event}, "cannot wait again")
	r.has(r.agentEdits(retryTwice()).Reason, "filed as one")
}
