package enforcer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"familiar/memory/secrets"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/sessions"
	"familiar/ward/wire"
)

// peer is who sent a request.
type peer struct {
	sessions.Caller
	// watch returns a context that ends when nobody is left to take the reply. Only a request that waits needs it.
	watch func() (context.Context, context.CancelFunc)
}

// jsonLine is a reply, ready to send.
type jsonLine []byte

// access says whether a request may change anything.
// A command in its own process keeps the workspace's lock only for one that does.
type access int

const (
	reads access = iota
	writes
)

// route answers one method.
type route struct {
	answer func(from peer, params json.RawMessage) (jsonLine, error)
	access access
}

type routes map[string]route

func add[P, R any](to routes, method wire.Method[P, R], a access, handler func(peer, P) (R, error)) {
	addEncoded(to, method, a, func(from peer, params P) (jsonLine, error) {
		result, err := handler(from, params)
		if err != nil {
			return nil, err
		}
		return wire.Encode(result)
	})
}

// addEncoded is add for a handler that encodes its own reply.
func addEncoded[P, R any](to routes, method wire.Method[P, R], a access, handler func(peer, P) (jsonLine, error)) {
	to[string(method)] = route{access: a, answer: func(from peer, raw json.RawMessage) (jsonLine, error) {
		var params P
		if len(raw) > 0 && json.Unmarshal(raw, &params) != nil {
			return nil, errInvalidRequest
		}
		return handler(from, params)
	}}
}

func noParams[R any](handler func() (R, error)) func(peer, wire.None) (R, error) {
	return func(peer, wire.None) (R, error) { return handler() }
}

func withParams[P, R any](handler func(P) (R, error)) func(peer, P) (R, error) {
	return func(_ peer, params P) (R, error) { return handler(params) }
}

// waiting is withParams for a handler that may wait, and must stop when its client has gone.
func waiting[P, R any](handler func(context.Context, P) (R, error)) func(peer, P) (R, error) {
	return func(from peer, params P) (R, error) {
		ctx, cancel := from.watch()
		defer cancel()
		return handler(ctx, params)
	}
}

func isVerdict(method string) bool {
	return method == string(wire.Check) || method == string(wire.ExecuteTool) || method == string(wire.ToolTick)
}

// needing makes each route refuse while check fails. The verdicts check for themselves, since the
// kit's clients take a refusal for an outage, and status is how the process is found.
func (r routes) needing(check func() error) routes {
	for method, plain := range r {
		if isVerdict(method) || method == string(wire.KitStatus) {
			continue
		}
		r[method] = route{access: plain.access, answer: func(from peer, params json.RawMessage) (jsonLine, error) {
			if err := check(); err != nil {
				return nil, err
			}
			return plain.answer(from, params)
		}}
	}
	return r
}

// masked masks all that the agent is told. Verdicts are left to mask their own reasons:
// they only quote the call, and must not wait for a look at the workspace.
func (r routes) masked(known *secrets.Learner) routes {
	for method, plain := range r {
		if isVerdict(method) {
			continue
		}
		masked := plain
		masked.answer = func(from peer, params json.RawMessage) (jsonLine, error) {
			reply, err := plain.answer(from, params)
			if err != nil {
				reply = failure(err)
			}
			return known.Current().MaskJSON(reply), nil
		}
		r[method] = masked
	}
	return r
}

var errInvalidRequest = errors.New("invalid request")

type request = wire.Request[json.RawMessage]

func parseRequest(line []byte) (request, error) {
	var r *request
	if json.Unmarshal(line, &r) != nil || r == nil {
		return request{}, errInvalidRequest
	}
	return *r, nil
}

// answer always returns one line. A handler's panic fails its request, and so fails closed.
func (r routes) answer(from peer, req request, log *slog.Logger) (reply jsonLine) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("a request panicked", "method", req.Method, "error", cause, "stack", string(debug.Stack()))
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

func failure(err error) jsonLine {
	explained := model.Explain(err)
	reply := wire.Refusal{
		Text: redact.Mask(explained.Error()), Code: explained.Code, Hint: redact.Mask(explained.Hint),
	}
	line, _ := wire.Encode(reply)
	return line
}
