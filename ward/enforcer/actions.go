package enforcer

import (
	"cmp"
	"fmt"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// decisionLasts is how long an approval waits to be used, and how long a veto answers retries.
const decisionLasts = time.Hour

// echoWithin is how soon the second firing of one call follows the first.
const echoWithin = 5 * time.Second

// actionKey is the same for a retry: that call, in that folder and session.
func actionKey(call model.Call) string {
	call.ID = ""
	if call.Command != "" {
		// The rest of a shell call's input is the agent's description of it, which varies.
		call.Input = ""
	}
	return "action:" + fingerprint(call)
}

func (e *enforcer) hasGrant(call model.Call) bool {
	item, _ := e.liveItem(actionKey(call))
	return item.GrantedUntil.After(e.now())
}

// ask lets a call through on the person's one pass, or else puts it to them.
func (e *enforcer) ask(from peer, call model.Call, ruling judge.Ruling) model.Verdict {
	verdict := ruling.Verdict
	err := e.update(func(t *txn) error {
		key := actionKey(call)
		item, _, err := e.ledger.LastItem(key)
		switch {
		case err != nil:
			return err
		case item.GrantedUntil.After(t.now):
			item.GrantedUntil = time.Time{}
			item.UsedBy = call.ID
			verdict = passOnce(t.put(item), ruling)
			return nil
		case (callID{item.UsedBy, call.Tool}).echoedBy(call) && t.now.Sub(item.Updated) < echoWithin:
			item.UsedBy = ""
			verdict = passOnce(t.put(item), ruling)
			return nil
		case item.State == model.Vetoed && t.now.Sub(item.Updated) < decisionLasts:
			verdict.Effect = model.Deny
			verdict.Item = item.ID
			verdict.Reason = e.outcomeOf(item).Message
			return nil
		case item.State == model.Waiting:
			item.Repeats++
		default:
			t.expireGrants()
			if item, err = t.newAction(key, call, ruling); err != nil {
				return err
			}
		}
		t.put(item)
		verdict.Item = item.ID
		verdict.Reason = fmt.Sprintf("This call is waiting for your person as %s. %s\n"+
			"Tell them, or go on with other work. To wait, call the familiar MCP tool `status` with that id and a wait, "+
			"or run `familiar await --socket %s %[1]s`. Once it is approved, retry exactly this call from the same folder.", item.ID, ruling.Reason, habits.ShellWord(from.socket))
		return nil
	})
	if err != nil {
		return faulted(err)
	}
	return verdict
}

func passOnce(item ledger.Item, ruling judge.Ruling) model.Verdict {
	return model.Verdict{Effect: model.Allow, Layer: ruling.Layer, Rule: "approved once", Item: item.ID}
}

func (t *txn) newAction(key string, call model.Call, ruling judge.Ruling) (ledger.Item, error) {
	item, err := t.newItem(model.KindAction, key)
	if err != nil {
		return item, err
	}
	describeCall(&item, call)
	item.Title = firstLine(callLine(call), maxLabel)
	item.Why = ruling.Reason
	item.Pattern = ruling.Pattern
	t.record(itemEntry(item, model.ProposalSubmitted, "asked"))
	return item, nil
}

func describeCall(item *ledger.Item, call model.Call) {
	item.Revision = 1
	item.Call = redact.Mask(describe(call))
	item.Cwd = excerpt(call.Cwd, maxListedCall)
	item.Harness = excerpt(call.Harness, maxLabel)
	item.Session = excerpt(call.Session, maxLabel)
}

func (t *txn) grant(item ledger.Item, d wire.DecideParams) (string, error) {
	entry := itemEntry(item, model.ProposalApproved, "approved")
	entry.Note = d.Note
	message := "Approved " + item.ID + "; it may run once in the next hour"
	var revisions []revision
	if d.Always {
		r, err := t.allowFromNowOn(item)
		if err != nil {
			return "", err
		}
		revisions = []revision{r}
		entry.Type = model.PrincipalWrite
		entry.Summary += " and allowed its pattern"
		message = fmt.Sprintf("Approved %s and allowed %q from now on", item.ID, item.Pattern)
	}
	t.byPerson(entry, revisions...)
	item.GrantedUntil = t.now.Add(decisionLasts)
	t.end(item, model.Approved, d.Note)
	return message, nil
}

func (t *txn) allowFromNowOn(item ledger.Item) (revision, error) {
	if item.Pattern == "" {
		return revision{}, model.Errorf("%s has no pattern that could be allowed from now on", item.ID).
			WithHint("approve it once instead")
	}
	path := t.policy.path(model.PolicyFile)
	disk, committed, err := t.both(path)
	if err != nil {
		return revision{}, err
	}
	onDisk, diskErr := habits.AllowPattern(disk, item.Pattern)
	inForce, committedErr := habits.AllowPattern(committed, item.Pattern)
	return revision{path: path, disk: step{disk, onDisk}, committed: step{committed, inForce}}, cmp.Or(diskErr, committedErr)
}

func (t *txn) expireGrants() {
	for _, item := range *t.e.live.Load() {
		if !item.GrantedUntil.IsZero() && !item.GrantedUntil.After(t.now) {
			item.GrantedUntil = time.Time{}
			t.end(item, model.Closed, "the approval expired unused")
		}
	}
}
