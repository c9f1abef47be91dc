package enforcer_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

const (
	firstKey  = "k7Qm2Xv9" + "Lp4Rt8Zb3Nc6"
	secondKey = "w3Hs8Dj5" + "Fg1Ky6Uq9Ae2"
)

func withKey(key, command string) string { return "API_TOKEN=" + key + " " + command }

func TestACredentialIsAllowedFromNowOn(t *testing.T) {
	r := warded(t).start()
	asked := r.judge("s", withKey(firstKey, "./sync"))
	equal(r, "another call with it", r.judge("t", withKey(firstKey, "./report")).Item, asked.Item)
	item := r.only(model.KindAction)
	equal(r, "repeats", item.Repeats, 1)
	r.approveFor(item.ID, model.Always)
	r.restart()
	for command, want := range map[string]model.Effect{
		withKey(firstKey, "./report"):                           model.Allow,
		"curl -H 'Authorization: Bearer " + firstKey + "' host": model.Allow,
		withKey(firstKey, "git push"):                           model.Ask,
		withKey(firstKey, withKey(secondKey, "./sync")):         model.Ask,
		withKey(firstKey+"x", "./sync"):                         model.Ask,
		withKey(firstKey, "rm SOUL.md"):                         model.Deny,
	} {
		equal(r, command, r.judge("u", command).Effect, want)
	}

	policy, err := os.ReadFile(r.abs(model.PolicyFile))
	r.ok(err)
	grants := call(r, r.person, wire.Grants, wire.None{})
	if len(grants) != 1 || grants[0].Allows != item.Pattern || !strings.HasSuffix(item.Pattern, " (API_TOKEN)") {
		t.Fatalf("%q is listed as %+v", item.Pattern, grants)
	}
	equal(r, "the value is kept", strings.Contains(fmt.Sprint(string(policy), item, grants), firstKey), false)
	equal(r, "the policy seems to hold a secret", redact.Mask(string(policy)), string(policy))
	call(r, r.person, wire.Withdraw, wire.WithdrawParams{IDs: []string{grants[0].ID}})
	equal(r, "withdrawn", r.judge("s", withKey(firstKey, "./sync")).Effect, model.Ask)

	other := warded(t).start()
	other.judge("s", withKey(firstKey, "./sync"))
	equal(r, "the same in another ledger", other.only(model.KindAction).Pattern == item.Pattern, false)
}

func TestACredentialIsAllowedForASession(t *testing.T) {
	r := warded(t).start()
	r.approveFor(r.judge("s", withKey(firstKey, withKey(secondKey, "./sync"))).Item, model.ForSession)
	equal(r, "one of the two", r.judge("s", withKey(secondKey, "./report")).Effect, model.Allow)
	equal(r, "another session", r.judge("t", withKey(secondKey, "./report")).Effect, model.Ask)
}

func TestOneApprovalAllowsARuleAndTheCredentialInItsCall(t *testing.T) {
	for _, scope := range []model.Scope{model.ForSession, model.ForProject, model.Always} {
		r := warded(t).start()
		r.approveFor(r.judge("s", withKey(firstKey, "git push")).Item, scope)
		r.restart()
		for command, want := range map[string]model.Effect{
			withKey(firstKey, "git push origin main"): model.Allow,
			withKey(firstKey, "./report"):             model.Allow,
			"git push origin next":                    model.Allow,
			withKey(secondKey, "git push"):            model.Ask,
			withKey(firstKey, "npm publish"):          model.Ask,
		} {
			equal(r, string(scope)+": "+command, r.judge("s", command).Effect, want)
		}
	}
}

func TestCallsThatShareACredentialsItem(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	shown := r.stopAt(shell("s", withKey(firstKey, "./sync")))
	unseen := r.stopAt(shell("s", withKey(firstKey, "./report")))
	r.approveFor(shown.item, model.Once)
	equal(r, "the call that was shown", (<-shown.answer).Effect, model.Allow)
	r.until(func(items []model.Item) bool { return len(items) == 1 && strings.Contains(items[0].Call, "./report") })

	third := r.stopAt(shell("s", withKey(firstKey, "./upload")))
	call(r, r.person, wire.Decide, wire.DecideParams{ID: third.item})
	equal(r, "vetoed", (<-unseen.answer).Effect, model.Deny)
	equal(r, "vetoed with it", (<-third.answer).Effect, model.Deny)
}
