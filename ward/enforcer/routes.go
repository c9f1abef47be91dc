package enforcer

import (
	"encoding/json"
	"errors"
	"fmt"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// encoded is a reply that is already a line of JSON.
type encoded []byte

// route answers one method.
type route struct {
	answer func(from peer, params json.RawMessage) (encoded, error)
	// writes means that a command in its own process keeps the lock while it answers.
	writes bool
}

type routes map[string]route

const (
	reads  = false
	writes = true
)

func add[P, R any](to routes, method wire.Method[P, R], access bool, handler func(peer, P) (R, error)) {
	addEncoded(to, method, access, func(from peer, params P) (encoded, error) {
		result, err := handler(from, params)
		if err != nil {
			return nil, err
		}
		return wire.Encode(result)
	})
}

func addEncoded[P, R any](to routes, method wire.Method[P, R], access bool, handler func(peer, P) (encoded, error)) {
	to[string(method)] = route{writes: access, answer: func(from peer, raw json.RawMessage) (encoded, error) {
		var params P
		if len(raw) > 0 && json.Unmarshal(raw, &params) != nil {
			return nil, errInvalidRequest
		}
		return handler(from, params)
	}}
}

// agentRoutes can ask, propose and acknowledge. None of them decides anything.
func (e *enforcer) agentRoutes() routes {
	r := routes{}
	add(r, wire.Check, writes, e.check)
	add(r, wire.Context, writes, e.sessionContext)
	add(r, wire.Propose, writes, e.propose)
	add(r, wire.Await, reads, e.await)
	add(r, wire.Outcomes, reads, e.outcomes)
	add(r, wire.Acknowledge, writes, func(_ peer, p wire.AckParams) (wire.AckReply, error) { return e.acknowledge(p, false) })
	add(r, wire.Habits, reads, e.habitsInForce)
	add(r, wire.Identity, reads, e.identity)
	add(r, wire.Recall, reads, e.recall)

	add(r, wire.KitStatus, reads, e.kitStatus)
	addEncoded(r, wire.ExecuteTool, writes, e.executeTool)
	add(r, wire.ToolTick, writes, e.toolTick)
	add(r, wire.GetHabit, reads, e.getHabit)
	add(r, wire.PickPrompt, reads, e.pickPrompt)
	add(r, wire.Heartbeat, reads, e.heartbeat)
	add(r, wire.ValidateWorkspace, reads, e.violations)
	add(r, wire.Reload, writes, e.reload)
	return e.maskReplies(r)
}

func (e *enforcer) personRoutes() routes {
	r := routes{}
	add(r, wire.Overview, reads, e.overview)
	add(r, wire.Show, reads, e.show)
	add(r, wire.ShowFiles, reads, e.showFiles)
	add(r, wire.Decide, writes, e.decide)
	add(r, wire.RunChecks, writes, e.runChecks)
	add(r, wire.Vouch, writes, func(_ peer, p wire.AckParams) (wire.AckReply, error) { return e.acknowledge(p, true) })
	add(r, wire.TryVouch, reads, e.tryAcknowledge)
	add(r, wire.Explain, reads, e.explain)
	add(r, wire.Activity, reads, e.activity)
	add(r, wire.Exposed, reads, e.exposed)
	add(r, wire.Injected, reads, e.injected)
	add(r, wire.Habits, reads, e.habitsInForce)
	add(r, wire.Identity, reads, e.identity)
	add(r, wire.Reload, writes, e.reload)

	add(r, wire.Read, reads, e.document)
	add(r, wire.Write, writes, e.edit)
	add(r, wire.Events, reads, e.events)
	add(r, wire.ShowEvent, reads, e.showEvent)
	add(r, wire.Undo, writes, e.undo)
	add(r, wire.Restore, writes, e.restore)
	add(r, wire.Forget, writes, e.forget)
	add(r, wire.Verify, reads, e.verify)

	add(r, wire.Review, reads, e.review)
	add(r, wire.SetMarks, writes, e.setMarks)
	add(r, wire.Promote, writes, e.promote)
	add(r, wire.Prune, writes, e.prune)
	add(r, wire.Origins, reads, e.origins)
	add(r, wire.Budget, reads, e.budget)
	add(r, wire.SetBudget, writes, e.setBudget)
	return r
}

// needing makes each route refuse while check fails. The verdicts check for themselves, since the
// kit's clients take a refusal for an outage, and status is how the process is found.
func (r routes) needing(check func() error) routes {
	for method, plain := range r {
		switch method {
		case string(wire.Check), string(wire.ExecuteTool), string(wire.ToolTick), string(wire.KitStatus):
			continue
		}
		r[method] = route{writes: plain.writes, answer: func(from peer, params json.RawMessage) (encoded, error) {
			if err := check(); err != nil {
				return nil, err
			}
			return plain.answer(from, params)
		}}
	}
	return r
}

type request = wire.Request[json.RawMessage]

func parseRequest(line []byte) (request, error) {
	var r *request
	if json.Unmarshal(line, &r) != nil || r == nil {
		return request{}, errInvalidRequest
	}
	return *r, nil
}

// answer always returns one line. A handler's panic fails its request, and so fails closed.
func (r routes) answer(from peer, req request) (reply encoded) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = failure(fmt.Errorf("internal error in %s: %v", req.Method, cause))
		}
	}()
	found, ok := r[req.Method]
	if !ok {
		return failure(errors.New("unknown method"))
	}
	reply, err := found.answer(from, req.Params)
	if err != nil {
		return failure(err)
	}
	return reply
}

func failure(err error) encoded {
	explained := model.Explain(err)
	reply := wire.Refusal{Text: redact.Mask(explained.Error()), Code: explained.Code, Hint: redact.Mask(explained.Hint)}
	line, _ := wire.Encode(reply)
	return line
}
