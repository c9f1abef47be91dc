package sessions

import (
	"maps"
	"sync"
	"time"

	"familiar/model"
)

// promptFollows is how soon a harness's own prompt comes after the hook has let a command go on.
const promptFollows = time.Minute

// approvedCommand is all that a harness says of a command when it is about to prompt: it gives no call id.
type approvedCommand struct{ harness, session, agent, text string }

func approvedCommandOf(call model.Call) approvedCommand {
	return approvedCommand{call.Harness, call.Session, call.Agent, call.Command}
}

// approvals are the commands that have just gone on with the person's approval, and when.
type approvals struct {
	mu sync.Mutex
	at map[approvedCommand]time.Time
}

// note keeps a command's latest verdict, so that a repeat cannot use what an earlier call left.
func (a *approvals) note(call model.Call, verdict model.Verdict, now time.Time) {
	if call.Kind != model.ToolShell {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if verdict.Effect != model.Allow || !verdict.Approved {
		delete(a.at, approvedCommandOf(call))
		return
	}
	if a.at == nil {
		a.at = map[approvedCommand]time.Time{}
	}
	maps.DeleteFunc(a.at, func(_ approvedCommand, at time.Time) bool { return now.Sub(at) > promptFollows })
	a.at[approvedCommandOf(call)] = now
}

func (a *approvals) take(call model.Call, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	at, approved := a.at[approvedCommandOf(call)]
	delete(a.at, approvedCommandOf(call))
	return approved && now.Sub(at) <= promptFollows
}

// TakeApproval reports, once, that the person has just approved this command in this session.
func (r *Recorder) TakeApproval(call model.Call) (bool, error) {
	return r.approvals.take(call, r.store.Now()), nil
}
