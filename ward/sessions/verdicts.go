package sessions

import (
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/inbox"
	"familiar/ward/judge"
	"familiar/ward/logbook"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Caller is who sent a call.
type Caller struct {
	// Socket is the one that the call came in on.
	Socket string
	// Confined reports whether the caller runs in the sandbox.
	Confined func() bool
}

// Guard gives verdicts on tool calls.
type Guard struct {
	Store    *store.Store
	Inbox    *inbox.Inbox
	Sessions *Table
	Recorder *Recorder
	Logbook  *logbook.Book
}

// Check answers a hook, and records the call.
func (g Guard) Check(from Caller, call model.Call) model.Verdict {
	ruling := g.Rule(call)
	verdict := g.Enforce(from, call, ruling, true)
	g.Recorder.Note(from, call, verdict, ruling.Changes...)
	return verdict
}

// Rule is what the files say of a call, with the standing grants, before holds and passes. It changes nothing.
func (g Guard) Rule(call model.Call) judge.Ruling {
	if err := g.Store.CheckFooting(); err != nil {
		verdict := failClosed(err)
		verdict.Reason += ".\nStop and tell your person: those commands are theirs."
		return judge.Ruling{Verdict: verdict}
	}
	if err := g.Recorder.Fault(); err != nil {
		return judge.Ruling{Verdict: failClosed(err)}
	}
	view := g.Store.View()
	by := view.Policy.Judge().Owning(g.Sessions.terminals.current())
	ruling := by.Judge(call)
	if ruling.Free && ruling.Effect == model.Allow || len(ruling.Blocked) > 0 {
		return ruling
	}
	for _, broken := range [][]model.Problem{view.Policy.Habits().Problems, view.Findings().Unloadable} {
		if len(broken) > 0 {
			return judge.Ruling{Verdict: model.Verdict{
				Effect: model.Deny, Layer: model.LayerPolicy, Rule: "unloadable " + broken[0].File,
				Reason: redact.Mask("Only reads pass until your person mends " + broken[0].Error()),
			}}
		}
	}
	if ruling.Effect == model.Ask {
		changes := ruling.Changes
		ruling = g.Inbox.Lift(view, by, call, ruling)
		ruling.Changes = changes
	}
	if ruling.Effect == model.Allow && !ruling.Approved {
		return g.guardElsewhere(view, call, ruling)
	}
	return ruling
}

// Enforce acts on a ruling: it counts the call, and lists what must wait for the person.
// counted is false for a call that a later tick will count.
func (g Guard) Enforce(from Caller, call model.Call, ruling judge.Ruling, counted bool) model.Verdict {
	verdict, err := g.enforce(from, call, ruling, counted)
	return g.conclude(call, ruling, verdict, err)
}

// conclude denies a call whose verdict failed, and tells of any other those who follow what an agent does.
func (g Guard) conclude(call model.Call, ruling judge.Ruling, verdict model.Verdict, err error) model.Verdict {
	if err != nil {
		g.Store.LogFault("a verdict failed, so the call was denied", err)
		return failClosed(err)
	}
	g.Sessions.terminals.note(ruling, verdict)
	return g.Logbook.Witness(call, ruling, verdict)
}

func (g Guard) enforce(from Caller, call model.Call, ruling judge.Ruling, counted bool) (model.Verdict, error) {
	if ruling.Effect == model.Deny && len(ruling.Propose) == 0 {
		if len(ruling.Blocked) > 0 {
			// The call is denied whether or not this is recorded.
			item, err := g.Inbox.Block(call, ruling)
			g.Store.LogFault("a blocked attempt was not recorded", err)
			ruling.Item = item
		}
		return ruling.Verdict, nil
	}
	passes := ruling.Effect == model.Allow && len(ruling.Propose) == 0
	var question inbox.Question
	if ruling.Effect == model.Ask {
		question = g.Inbox.NewQuestion(call, ruling, from.Socket)
	}
	granted := ruling.Effect == model.Ask && g.Inbox.HasPass(question)
	if !ruling.Free && !g.Store.Policy().Habits().Exempt(call.Tool) {
		hold, held, err := g.Sessions.countCall(from, call, counted && (passes || granted))
		if err != nil || held {
			return hold, err
		}
	}
	switch {
	case passes:
		return ruling.Verdict, nil
	case ruling.Effect == model.Ask:
		return g.Inbox.Ask(question)
	}
	return g.proposeEdit(call, ruling)
}

// Resume judges anew a call that has been waiting as an item, since the rules may have changed too.
// It records a verdict that ends the wait.
func (g Guard) Resume(from Caller, call model.Call, item string) model.Verdict {
	ruling := g.Rule(call)
	verdict, err := g.resume(from, call, ruling, item)
	if verdict = g.conclude(call, ruling, verdict, err); verdict.Effect != model.Ask {
		g.Recorder.Note(from, call, verdict, ruling.Changes...)
	}
	return verdict
}

func (g Guard) resume(from Caller, call model.Call, ruling judge.Ruling, item string) (model.Verdict, error) {
	if ruling.Effect == model.Deny {
		return g.enforce(from, call, ruling, true)
	}
	verdict, err := g.Inbox.Resume(g.Inbox.NewQuestion(call, ruling, from.Socket), item)
	if err == nil && verdict.Effect == model.Allow && !g.Store.Policy().Habits().Exempt(call.Tool) {
		err = g.countReleased(call)
	}
	return verdict, err
}

// countReleased counts a call that the person has just let go, and neither holds nor delays it.
// A hold that it raises falls on the next call.
func (g Guard) countReleased(call model.Call) error {
	s, err := g.Sessions.get(agentName(call.Session, call.Agent))
	if err != nil || call.Kind == model.ToolControl {
		return err
	}
	if _, lingers := s.count(g.Store.Policy().Habits(), call, true, g.Store.Now()); lingers {
		go s.linger()
	}
	return nil
}

// proposeEdit files an agent's own edit of editable files as a proposal, and denies the write.
func (g Guard) proposeEdit(call model.Call, ruling judge.Ruling) (model.Verdict, error) {
	proposal := wire.ProposeParams{Edits: ruling.Propose, Harness: call.Harness, Session: call.Session}
	outcome, files, err := g.Inbox.Submit(proposal)
	if err != nil {
		return model.Verdict{}, err
	}
	reason := "Nothing was written. " + outcome.Message
	if outcome.State == model.Waiting {
		reason = fmt.Sprintf("Nothing was written: %s changes only through a proposal, "+
			"so your edit was filed as one. %s Do not retry; further edits from this session fold into it.",
			words.Few(files), outcome.Message)
	}
	if len(call.Edits) > len(ruling.Propose) {
		reason += " Make this call's changes to other files in a call of their own."
	}
	return model.Verdict{
		Effect: model.Deny, Layer: model.LayerWard, Rule: ruling.Rule, Item: outcome.ID, Reason: redact.Mask(reason),
	}, nil
}

// failClosed denies a call that could not be judged or recorded.
func failClosed(err error) model.Verdict {
	return model.Verdict{
		Effect: model.Deny, Layer: model.LayerBuiltin, Rule: "fail closed",
		Reason: redact.Mask("The enforcer cannot clear this call: " + strings.ReplaceAll(err.Error(), "\n", "; ")),
	}
}
