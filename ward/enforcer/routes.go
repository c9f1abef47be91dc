package enforcer

import (
	"familiar/model"
	"familiar/ward/activity"
	"familiar/ward/curation"
	"familiar/ward/history"
	"familiar/ward/questions"
	"familiar/ward/sessions"
	"familiar/ward/wire"
)

// agentRoutes can ask, propose and acknowledge. None of them decides anything.
func (e *enforcer) agentRoutes() routes {
	briefer := sessions.Briefer{Store: e.store, Recorder: e.recorder}
	r := routes{}
	add(r, wire.Check, writes, func(from peer, call model.Call) (model.Verdict, error) {
		return e.guard.Check(from.Caller, call), nil
	})
	add(r, wire.Context, writes, func(from peer, p wire.ContextParams) (wire.ContextReply, error) {
		return briefer.Context(from.Caller, p)
	})
	add(r, wire.TakeApproval, writes, withParams(e.recorder.TakeApproval))
	add(r, wire.Remember, writes, withParams(e.logbook.Remember))
	add(r, wire.EndTurn, writes, withParams(e.logbook.EndTurn))
	add(r, wire.Propose, writes, waiting(e.inbox.Propose))
	add(r, wire.Await, reads, waiting(e.inbox.Await))
	add(r, wire.Outcomes, reads, noParams(e.inbox.Outcomes))
	add(r, wire.Acknowledge, writes, withParams(e.sessions.Acknowledge))
	add(r, wire.Habits, reads, noParams(e.sessions.Habits))
	add(r, wire.Identity, reads, noParams(briefer.Identity))
	add(r, wire.Recall, reads, waiting(e.recaller.Recall))

	add(r, wire.KitStatus, reads, noParams(e.kitStatus))
	addEncoded(r, wire.ExecuteTool, writes, e.executeTool)
	add(r, wire.ToolTick, writes, e.toolTick)
	add(r, wire.GetHabit, reads, withParams(e.getHabit))
	add(r, wire.PickPrompt, reads, withParams(e.pickPrompt))
	add(r, wire.Heartbeat, reads, noParams(e.heartbeat))
	add(r, wire.ValidateWorkspace, reads, noParams(e.violations))
	add(r, wire.Reload, writes, noParams(e.reload))
	return r.masked(e.store.View().Secrets)
}

func (e *enforcer) personRoutes() routes {
	r := routes{}
	add(r, wire.Overview, reads, noParams(e.overview))
	add(r, wire.Exposed, reads, noParams(func() ([]model.Problem, error) { return e.store.View().Exposed(), nil }))
	add(r, wire.Reload, writes, noParams(e.reload))

	add(r, wire.Show, reads, withParams(e.inbox.Show))
	add(r, wire.ShowFiles, reads, withParams(e.inbox.ShowFiles))
	add(r, wire.Decide, writes, withParams(e.keeper.Deciding(e.inbox.Decide)))
	add(r, wire.RunChecks, writes, waiting(e.inbox.RunChecks))
	grants := questions.Grants{Store: e.store}
	add(r, wire.Grants, reads, noParams(grants.List))
	add(r, wire.Withdraw, writes, withParams(grants.Withdraw))

	briefer := sessions.Briefer{Store: e.store, Recorder: e.recorder}
	add(r, wire.Explain, reads, func(_ peer, call model.Call) (model.Verdict, error) {
		return e.guard.Rule(call).Verdict, nil
	})
	add(r, wire.Vouch, writes, withParams(e.sessions.Vouch))
	add(r, wire.TryVouch, reads, withParams(e.sessions.TryAcknowledge))
	add(r, wire.Habits, reads, noParams(e.sessions.Habits))
	add(r, wire.Activity, reads, noParams(e.recorder.Activity))
	add(r, wire.Injected, reads, noParams(briefer.Injected))
	add(r, wire.Shortfalls, reads, noParams(briefer.Shortfalls))
	add(r, wire.Identity, reads, noParams(briefer.Identity))
	add(r, wire.Budget, reads, noParams(briefer.Budget))
	add(r, wire.SetBudget, writes, withParams(briefer.SetBudget))

	record := activity.Record{Store: e.store, Recorder: e.recorder}
	add(r, wire.Sessions, reads, withParams(record.Sessions))
	add(r, wire.Calls, reads, withParams(record.Calls))

	past := history.History{Store: e.store, Inbox: e.inbox, Keeper: e.keeper}
	add(r, wire.Read, reads, withParams(past.Document))
	add(r, wire.Write, writes, withParams(past.Edit))
	add(r, wire.Events, reads, withParams(past.Events))
	add(r, wire.ShowEvent, reads, withParams(past.ShowEvent))
	add(r, wire.Undo, writes, withParams(past.Undo))
	add(r, wire.Restore, writes, withParams(past.Restore))
	add(r, wire.Forget, writes, withParams(past.Forget))
	add(r, wire.Verify, reads, noParams(past.Verify))

	curator := curation.Curator{Store: e.store}
	add(r, wire.Review, reads, noParams(curator.Review))
	add(r, wire.Digest, reads, noParams(curator.Digest))
	add(r, wire.DecideDigest, writes, withParams(curator.DecideDigest))
	add(r, wire.SetMarks, writes, withParams(curator.SetMarks))
	add(r, wire.Promote, writes, withParams(curator.Promote))
	add(r, wire.Prune, writes, withParams(curator.Prune))
	add(r, wire.Curate, writes, withParams(curator.Curate))
	add(r, wire.Origins, reads, noParams(curator.Provenance))
	return r
}
