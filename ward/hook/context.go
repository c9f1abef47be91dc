package hook

import (
	"context"

	"familiar/ward/harness"
	"familiar/ward/wire"
)

func (r *run) contextAt(moment wire.Moment) wire.ContextParams {
	return wire.ContextParams{
		Harness: r.Call.Harness, Session: r.Call.Session, Agent: r.Call.Agent, Cwd: r.Call.Cwd,
		Shared: r.Shared, Moment: moment, Part: r.part,
	}
}

// endBatch says that the calls of one reply are over. An enforcer that misses it only holds a little later.
func (r *run) endBatch(ctx context.Context) {
	_, _ = wire.Context.Call(ctx, withToken(wire.Socket(r.socket)), r.contextAt(wire.BetweenBatches))
}

// giveContext answers the start of a session or of a subagent, or a prompt.
func (r *run) giveContext(ctx context.Context) ([]byte, error) {
	moment := wire.AtStart
	switch r.Occasion {
	case harness.Prompt:
		moment = wire.AtPrompt
	case harness.SubagentStart:
		moment = wire.AtSubagent
	}
	told, err := wire.Context.Call(ctx, r.enforcer(), r.contextAt(moment))
	if err != nil || told.Text == "" {
		return nil, withAdvice(err)
	}
	return r.Dialect.Context(r.Event, told.Text), nil
}

// endTurn never extends a turn that a hook asked for, so it cannot loop. Nor is it worth starting an enforcer for.
func (r *run) endTurn(ctx context.Context) ([]byte, error) {
	if r.Continuing || r.Dialect.Continue == nil {
		return nil, nil
	}
	told, _ := wire.EndTurn.Call(ctx, withToken(wire.Socket(r.socket)), // a failure asks for nothing
		wire.EndTurnParams{Harness: r.Call.Harness, Session: r.Call.Session})
	if told.Text == "" {
		return nil, nil
	}
	return r.Dialect.Continue(told.Text), nil
}
