package enforcer

import (
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/gates"
	"familiar/ward/judge"
	"familiar/ward/wire"
)

// check answers a hook. An ordinary call takes no lock but its session's.
func (e *enforcer) check(from peer, call model.Call) (model.Verdict, error) {
	verdict := e.verdict(from, call, e.rule(call), true)
	e.note(from, call, verdict)
	return verdict, nil
}

func (e *enforcer) explain(_ peer, call model.Call) (model.Verdict, error) {
	return e.rule(call).Verdict, nil
}

// rule is what the files say of a call, before holds and the person's passes.
func (e *enforcer) rule(call model.Call) judge.Ruling {
	if err := e.footing.check(); err != nil {
		verdict := faulted(err)
		verdict.Reason += ".\nStop and tell your person: those commands are theirs."
		return judge.Ruling{Verdict: verdict}
	}
	if fault := e.fault.Load(); fault != nil {
		return judge.Ruling{Verdict: faulted(*fault)}
	}
	p := e.policy.Load()
	ruling := p.judge().Judge(call)
	if ruling.Free && ruling.Effect == model.Allow || len(ruling.Blocked) > 0 {
		return ruling
	}
	for _, broken := range [][]model.Problem{p.habits().Problems, e.findings.Load().unloadable} {
		if len(broken) > 0 {
			return judge.Ruling{Verdict: model.Verdict{
				Effect: model.Deny, Layer: model.LayerPolicy, Rule: "unloadable " + broken[0].File,
				Reason: redact.Mask("Only reads pass until your person mends " + broken[0].Error()),
			}}
		}
	}
	if ruling.Effect == model.Allow {
		return e.guardElsewhere(p, call, ruling)
	}
	return ruling
}

// verdict acts on a ruling. counted is false for a call that a later tick will count.
func (e *enforcer) verdict(from peer, call model.Call, ruling judge.Ruling, counted bool) model.Verdict {
	if ruling.Effect == model.Deny && len(ruling.Propose) == 0 {
		return e.denied(call, ruling)
	}
	passes := ruling.Effect == model.Allow && len(ruling.Propose) == 0
	granted := ruling.Effect == model.Ask && e.hasGrant(call)
	if !ruling.Free && !e.policy.Load().habits().Exempt(call.Tool) {
		hold, held, err := e.countCall(from, call, counted && (passes || granted))
		if err != nil {
			return faulted(err)
		}
		if held {
			return hold
		}
	}
	switch {
	case passes:
		return ruling.Verdict
	case ruling.Effect == model.Ask:
		return e.ask(from, call, ruling)
	}
	return e.proposeEdit(call, ruling)
}

func (e *enforcer) denied(call model.Call, ruling judge.Ruling) model.Verdict {
	if len(ruling.Blocked) > 0 {
		// The call is denied whether or not this is recorded.
		_ = e.update(func(t *txn) error {
			ruling.Item = t.block(attempt{
				ProposeParams: wire.ProposeParams{Edits: call.Edits, Harness: call.Harness, Session: call.Session},
				call:          callLine(call), refusal: &gates.Refusal{Reason: ruling.Reason, Files: ruling.Blocked},
			}).ID
			return nil
		})
	}
	return ruling.Verdict
}

// proposeEdit files an agent's own edit of editable files as a proposal, and denies the write.
func (e *enforcer) proposeEdit(call model.Call, ruling judge.Ruling) model.Verdict {
	item, err := e.submit(wire.ProposeParams{Edits: ruling.Propose, Harness: call.Harness, Session: call.Session},
		"session:"+fingerprint([]string{call.Harness, call.Session}))
	if err != nil {
		return faulted(err)
	}
	verdict := model.Verdict{Effect: model.Deny, Layer: model.LayerWard, Rule: ruling.Rule, Item: item.ID}
	verdict.Reason = "Nothing was written. " + e.outcomeOf(item).Message
	if item.State == model.Waiting {
		verdict.Reason = fmt.Sprintf("Nothing was written: %s changes only through a proposal, so your edit was filed as one. %s "+
			"Do not retry; further edits from this session fold into it.", listFiles(item.Files), e.outcomeOf(item).Message)
	}
	if len(call.Edits) > len(ruling.Propose) {
		verdict.Reason += " Make this call's changes to other files in a call of their own."
	}
	verdict.Reason = redact.Mask(verdict.Reason)
	return verdict
}

// faulted fails closed.
func faulted(err error) model.Verdict {
	return model.Verdict{
		Effect: model.Deny, Layer: model.LayerBuiltin, Rule: "fail closed",
		Reason: redact.Mask("The enforcer cannot clear this call: " + strings.ReplaceAll(err.Error(), "\n", "; ")),
	}
}
