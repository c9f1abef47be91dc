package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/store"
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

// HasGrant reports whether the person has approved this call, and it has not run yet.
func (in *Inbox) HasGrant(call model.Call) bool {
	view := in.store.View()
	item, _ := view.LiveItem(actionKey(call))
	return item.GrantedUntil.After(view.Now)
}

// Ask lets a call through on the person's one pass, or else puts it to them.
// socket is where the agent can wait for the answer.
func (in *Inbox) Ask(call model.Call, ruling judge.Ruling, socket string) (model.Verdict, error) {
	key := actionKey(call)
	shown := ShowCall(call)
	var verdict model.Verdict
	err := in.store.UpdateRecords(func(t *store.Tx) error {
		item, _, err := t.Ledger.LastItem(key)
		taken := t.IsTaken(item.ID)
		echoes := CallID{item.UsedBy, call.Tool}.EchoedBy(call) && t.Now.Sub(item.Updated) < echoWithin
		switch {
		case err != nil:
			return err
		case taken && item.Live():
			// The person is deciding it, or taking their approval back, at this moment.
			verdict = waitVerdict(item, ruling, socket)
		case item.GrantedUntil.After(t.Now):
			usePass(t, &item, call.ID)
			verdict = passOnce(t.Put(item), ruling)
		case echoes && !taken:
			item.UsedBy = ""
			verdict = passOnce(t.Put(item), ruling)
		case item.State == model.Vetoed && t.Now.Sub(item.Updated) < decisionLasts:
			verdict = ruling.Verdict
			verdict.Effect = model.Deny
			verdict.Item = item.ID
			verdict.Reason = OutcomeOf(item, t.Now).Message
		case item.State == model.Waiting:
			item.Repeats++
			verdict = waitVerdict(t.Put(item), ruling, socket)
		default:
			expireGrants(t)
			verdict = waitVerdict(listAction(t, key, shown, ruling), ruling, socket)
		}
		return nil
	})
	return verdict, err
}

func waitVerdict(item ledger.Item, ruling judge.Ruling, socket string) model.Verdict {
	verdict := ruling.Verdict
	verdict.Item = item.ID
	verdict.Reason = fmt.Sprintf("This call is waiting for your person as %s. %s\n"+
		"Tell them, or go on with other work. "+
		"To wait, call the familiar MCP tool `status` with that id and a wait, "+
		"or run `familiar await --socket %s %[1]s`. "+
		"Once it is approved, retry exactly this call from the same folder.",
		item.ID, ruling.Reason, words.Shell(socket))
	return verdict
}

func passOnce(item ledger.Item, ruling judge.Ruling) model.Verdict {
	return model.Verdict{Effect: model.Allow, Layer: ruling.Layer, Rule: "approved once", Item: item.ID}
}

func listAction(t *store.Tx, key string, call ShownCall, ruling judge.Ruling) ledger.Item {
	t.Fail(checkRoom(t.View, model.KindAction))
	item := listCall(t, model.KindAction, key, call)
	item.Why = ruling.Reason
	item.Pattern = ruling.Pattern
	t.Record(itemEvent(item, model.ProposalSubmitted, model.DecisionAsked))
	return t.Put(item)
}

func grant(t *store.FileTx, item ledger.Item, d wire.DecideParams) (string, error) {
	entry := itemEvent(item, model.ProposalApproved, model.DecisionApproved)
	entry.Note = d.Note
	message := "Approved " + item.ID + "; it may run once in the next hour"
	var changes []store.FileChange
	if d.Always {
		change, err := allowFromNowOn(t, item)
		if err != nil {
			return "", err
		}
		changes = append(changes, change)
		entry.Type = model.PrincipalWrite
		entry.Summary += " and allowed its pattern"
		message = fmt.Sprintf("Approved %s and allowed %q from now on", item.ID, item.Pattern)
	}
	t.ApplyByPerson(entry, changes...)
	end(t.Tx, item, moveApprove, d.Note)
	return message, nil
}

func allowFromNowOn(t *store.FileTx, item ledger.Item) (store.FileChange, error) {
	if item.Pattern == "" {
		err := model.Errorf("%s has no pattern that could be allowed from now on", item.ID).
			WithHint("approve it once instead")
		return store.FileChange{}, err
	}
	path := t.Policy.Path(model.PolicyFile)
	disk, committed, err := t.Both(path)
	if err != nil {
		return store.FileChange{}, err
	}
	onDisk, diskErr := habits.AllowPattern(disk, item.Pattern)
	inForce, committedErr := habits.AllowPattern(committed, item.Pattern)
	return store.FileChange{
		Path:      path,
		Disk:      store.Sides{Before: disk, After: onDisk},
		Committed: store.Sides{Before: committed, After: inForce},
	}, cmp.Or(diskErr, committedErr)
}

func expireGrants(t *store.Tx) {
	for _, item := range t.Live() {
		if phaseOf(item) == granted && !item.GrantedUntil.After(t.Now) && !t.IsTaken(item.ID) {
			end(t, item, moveClose, "the approval expired unused")
		}
	}
}

// HasRun reports whether an item is an action whose pass has been used.
func HasRun(item ledger.Item) bool {
	return item.Kind == model.KindAction && phaseOf(item) == approved
}

// HasRunError refuses the undo of actions that have run.
func HasRunError(ids ...string) error {
	return errors.New(words.Few(ids) + " has already run, which cannot be undone")
}
