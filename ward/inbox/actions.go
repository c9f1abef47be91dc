package inbox

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

const (
	// vetoLasts is how long a veto answers the retries of its session.
	vetoLasts = time.Hour
	// echoWithin is how soon the second firing of one call follows the first.
	echoWithin = 5 * time.Second
)

// Question is a call that a rule puts to the person. Making one is slow, so it comes before any lock.
type Question struct {
	call   model.Call
	ruling judge.Ruling
	shown  ShownCall
	// key is the same for that call in that folder, whoever makes it; asker is the same for one session.
	key, asker string
	project    string
	// socket is where the agent can wait for the answer.
	socket string
}

// NewQuestion prepares a call for [Inbox.Ask] and [Inbox.Resume].
func (in *Inbox) NewQuestion(call model.Call, ruling judge.Ruling, socket string) Question {
	dir := in.folderOf(call)
	key := actionKey(call, dir)
	if item, isLive := in.store.View().LiveItem(sessionsKey(call)); isLive {
		key = item.Key
	}
	return Question{
		call: call, ruling: ruling, shown: ShowCall(call), socket: socket,
		key: key, asker: askerOf(call), project: model.ProjectOf(dir),
	}
}

func (in *Inbox) folderOf(call model.Call) string {
	if filepath.IsAbs(call.Cwd) {
		return filepath.Clean(call.Cwd)
	}
	return filepath.Join(in.store.View().Paths.Workspace, call.Cwd)
}

func actionKey(call model.Call, dir string) string {
	same := model.Call{
		Cwd: dir, Tool: call.Tool, Kind: call.Kind,
		Command: call.Command, Edits: call.Edits, Paths: call.Paths, Input: call.Input, Options: call.Options,
	}
	if call.Kind == model.ToolShell {
		same.Tool = ""
		same.Command = judge.Gist(call.Command, dir)
	}
	return "action:" + fingerprint(same)
}

// sessionsKey is what earlier releases stored an action under: that call, in that folder and session.
func sessionsKey(call model.Call) string {
	call.ID = ""
	if call.Command != "" {
		call.Input = ""
	}
	return "action:" + fingerprint(call)
}

func askerOf(call model.Call) string { return fingerprint([]string{call.Harness, call.Session}) }

// HasPass reports whether the person has approved this call once, and it has not run yet.
func (in *Inbox) HasPass(q Question) bool {
	_, found := passFor(in.store.View(), q)
	return found
}

func passFor(view store.View, q Question) (ledger.Item, bool) {
	for _, item := range view.Live() {
		if item.Key == q.key && !item.Scope.IsStanding() && item.GrantedUntil.After(view.Now) {
			return item, true
		}
	}
	return ledger.Item{}, false
}

// Ask lets a call through on the person's one pass, or else puts it to them.
func (in *Inbox) Ask(q Question) (model.Verdict, error) { return in.Resume(q, "") }

// Resume is Ask for a call that has been waiting as an item. Its ruling may by now allow it.
func (in *Inbox) Resume(q Question, id string) (verdict model.Verdict, err error) {
	err = in.store.UpdateRecords(func(t *store.Tx) (err error) {
		verdict, err = q.answer(t, id)
		return err
	})
	return verdict, err
}

func (q Question) answer(t *store.Tx, waitedAs string) (model.Verdict, error) {
	item, _, err := t.Ledger.LastItem(q.key)
	if err != nil {
		return model.Verdict{}, err
	}
	if pass, found := passFor(t.View, q); found {
		item = pass
	}
	taken := t.IsTaken(item.ID)
	isOwn := item.Asker == q.asker
	age := t.Now.Sub(item.Updated)
	switch {
	case taken && item.Live():
		// The person is deciding it, or taking their approval back, at this moment.
	case item.GrantedUntil.After(t.Now) && !item.Scope.IsStanding():
		usePass(t, &item, q.call.ID)
		item.Asker = q.asker
		return q.passOnce(t.Put(item)), nil
	case !taken && isOwn && age < echoWithin && CallID{item.UsedBy, q.call.Tool}.EchoedBy(q.call):
		item.UsedBy = ""
		return q.passOnce(t.Put(item)), nil
	case item.State == model.Vetoed && (item.ID == waitedAs || isOwn && age < vetoLasts):
		return q.vetoed(item, t.Now), nil
	case q.ruling.Effect == model.Allow:
		settleAllowed(t, item)
		return q.ruling.Verdict, nil
	case item.State == model.Waiting && waitedAs != "":
		// It only looks again, which is no repeat.
	case item.ID == waitedAs && isOwn && item.GrantedUntil.After(t.Now):
		// Its standing grant came after the ruling was made. The next ruling will know of it.
	case item.State == model.Waiting:
		item.Repeats++
		item.Asker = q.asker
		item.Harness = q.shown.harness
		item.Session = q.shown.session
		t.Put(item)
	default:
		if verdict, joined := q.joinRepeat(t, waitedAs); joined {
			return verdict, nil
		}
		expireGrants(t)
		item = q.list(t)
	}
	return q.waits(item), nil
}

// settleAllowed ends the question of a call that a grant or the policy now lets through.
func settleAllowed(t *store.Tx, item ledger.Item) {
	switch phaseOf(item) {
	case waiting:
		closeAction(t, item, "you have since allowed such calls")
	case granted:
		item.Served = true
		t.Put(item)
	default:
	}
}

func (q Question) waits(item ledger.Item) model.Verdict {
	verdict := q.ruling.Verdict
	verdict.Effect = model.Ask
	verdict.Approved = false
	verdict.Item = item.ID
	verdict.Reason = fmt.Sprintf("This call is waiting for your person as %s. %s\n"+
		"Tell them, and retry it once they approve. To wait, use the MCP tool `status` "+
		"or `familiar await --socket %s %[1]s`.",
		item.ID, q.ruling.Reason, words.Shell(q.socket))
	return verdict
}

func (q Question) vetoed(item ledger.Item, now time.Time) model.Verdict {
	verdict := q.ruling.Verdict
	verdict.Effect = model.Deny
	verdict.Item = item.ID
	verdict.Approved = false
	verdict.Reason = OutcomeOf(item, now).Message
	return verdict
}

func (q Question) passOnce(item ledger.Item) model.Verdict {
	return model.Verdict{
		Effect: model.Allow, Layer: q.ruling.Layer, Rule: "approved once", Item: item.ID, Approved: true,
	}
}

func (q Question) list(t *store.Tx) ledger.Item {
	t.Fail(checkRoom(t.View, model.KindAction))
	item := listCall(t, model.KindAction, q.key, q.shown)
	item.Why = q.ruling.Reason
	item.Pattern = q.ruling.Pattern
	item.Credential = q.ruling.Credential
	item.Project = store.Excerpt(q.project, store.MaxListedCall)
	item.Asker = q.asker
	t.Record(itemEvent(item, model.ProposalSubmitted, model.DecisionAsked))
	return t.Put(item)
}

// HandOver closes an action that a harness will put to the person itself. It reports false
// for one that no longer waits.
func (in *Inbox) HandOver(id, harnessTitle string) (handed bool, err error) {
	err = in.store.UpdateRecords(func(t *store.Tx) error {
		item, _, err := t.Item(id)
		if handed = phaseOf(item) == waiting; handed {
			closeAction(t, item, "it was left to "+harnessTitle+"'s own prompt")
		}
		return err
	})
	return handed, err
}

func closeAction(t *store.Tx, item ledger.Item, why string) {
	entry := itemEvent(item, model.ProposalRejected, model.DecisionClosed)
	entry.Summary += ": " + why
	t.Record(entry)
	end(t, item, moveClose, why)
}

// HasRun reports whether an item is an action whose pass has been used.
func HasRun(item ledger.Item) bool {
	return item.Kind == model.KindAction && phaseOf(item) == approved
}

// HasRunError refuses the undo of actions that have run.
func HasRunError(ids ...string) error {
	return errors.New(words.Few(ids) + " has already run, which cannot be undone")
}
