package enforcer_test

import (
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

func choices(ids ...string) (all []wire.Choice) {
	for _, id := range ids {
		all = append(all, wire.Choice{ID: id})
	}
	return all
}

func TestIDsMatchExactly(t *testing.T) {
	r := warded(t).start()
	r.judge("s", "git push")
	for range 8 {
		r.veto(r.propose(retryTwice()).ID)
	}
	equal(r, "id", r.propose(retryTwice()).ID, "p-10")
	for _, id := range []string{"p-1", "p", "p-", "", "p-010", "a-10"} {
		refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "no item has the id")
	}
	r.approve("P-10")
}

func TestNobodysLookBindsARevisedItem(t *testing.T) {
	r := warded(t).start()
	id := r.agentEdits(retryTwice()).Item
	r.agentEdits(put("skills/unseen.md", "Slipped in\n"))
	for range 2 {
		r.show(id)
		refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "revision 2")
		refused(r, wire.Decide, wire.DecideParams{ID: id}, "revision 2")
		refused(r, wire.RunChecks, wire.DecideParams{ID: id}, "revision 2")
	}
	equal(r, "written", r.exists("skills/unseen.md"), false)
	call(r, r.person, wire.Decide, wire.DecideParams{ID: id, Revision: 2, Approve: true})
}

func TestSeveralItemsAreOneStep(t *testing.T) {
	r := warded(t).start()
	soul := r.read("SOUL.md")
	r.write("SOUL.md", soul+"More.\n")
	drift := r.only(model.KindDrift).ID
	proposal := r.propose(retryTwice()).ID
	rival := r.propose(swap("TOOLS.md", "60 s", "90 s")).ID
	action := r.judge("s", "git push").Item
	blocked := r.judge("s", "echo x > USER.md").Item
	for words, ids := range map[string][]string{
		"cannot be approved": {drift, proposal, blocked},
		"both change":        {proposal, rival},
		"named twice":        {action, action},
		"no item":            {drift, "p-99"},
	} {
		refused(r, wire.Decide, wire.DecideParams{Items: choices(ids...), Approve: true}, words)
		equal(r, "still waiting", len(r.overview().Items), 5)
	}

	all := wire.DecideParams{Items: choices(drift, proposal, action), Approve: true}
	r.undo(call(r, r.person, wire.Decide, all).Event)
	equal(r, "waiting again", len(r.overview().Items), 5)
	r.has(r.read("TOOLS.md"), "retries: 1")
	equal(r, "in force", call(r, r.agent, wire.Identity, wire.None{}).Soul, soul)

	call(r, r.person, wire.Decide, all)
	r.has(r.read("TOOLS.md"), "retries: 2")
	equal(r, "the call", r.judge("s", "git push").Effect, model.Allow)
	r.has(call(r, r.person, wire.Undo, wire.Ref{}).Message, "2 items", "already run", action)
	r.has(r.read("TOOLS.md"), "retries: 1")
}
