package enforcer

import (
	"slices"
	"sync"
	"time"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const (
	// flushDelay gathers judged calls into one write, which no verdict waits for.
	flushDelay = 50 * time.Millisecond
	// maxUnflushed bounds memory when calls outrun the disk; past it they wait for the write.
	maxUnflushed = 4096
	feedLength   = 200
)

const lastCalls ledger.Setting[[]wire.LastCall] = "last_calls"

// recorder holds the judged calls that are not yet in the ledger.
type recorder struct {
	mu      sync.Mutex
	calls   []model.Activity
	callers []wire.LastCall
	timer   *time.Timer
}

// note records a verdict, and that its harness called in.
func (e *enforcer) note(from peer, call model.Call, verdict model.Verdict) {
	if call.Session == wire.SelfTest && call.Kind == model.ToolRead {
		return
	}
	activity := model.Activity{
		At: e.now(), Harness: excerpt(call.Harness, maxLabel), Session: excerpt(call.Session, maxLabel),
		Tool: excerpt(call.Tool, maxLabel), Text: excerpt(callLine(call), e.policy.Load().habits().AuditChars),
		Effect: verdict.Effect, Layer: verdict.Layer, Rule: excerpt(verdict.Rule, maxListedCall),
	}
	r := &e.recorder
	r.mu.Lock()
	r.calls = append(r.calls, activity)
	full := len(r.calls) >= maxUnflushed
	r.mu.Unlock()
	// This arms the flush, so it comes after the call is there to be flushed.
	e.calledIn(from, call.Harness)
	if full {
		e.flushNow()
	}
}

func (e *enforcer) calledIn(from peer, agent string) {
	_, known := harness.Named(agent)
	if !known && agent != kitHarness {
		agent = "other"
	}
	call := wire.LastCall{Harness: agent, At: e.now(), Confined: from.confined()}
	r := &e.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.callers, func(c wire.LastCall) bool { return c.Harness == agent })
	if at < 0 {
		at = len(r.callers)
		r.callers = append(r.callers, wire.LastCall{})
	}
	// Screens show the age to the minute, so a busy agent need not redraw them on every call.
	if last := r.callers[at]; last.Confined != call.Confined || !last.At.Truncate(10*time.Second).Equal(call.At.Truncate(10*time.Second)) {
		defer e.updates.announce(wire.Update{Overview: true})
	}
	r.callers[at] = call
	if r.timer == nil {
		r.timer = time.AfterFunc(flushDelay, e.flushNow)
	}
}

func (r *recorder) lastCalls() []wire.LastCall {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.callers)
}

func (e *enforcer) flushNow() {
	e.mu.Lock()
	defer e.mu.Unlock()
	_ = e.flush() // it sets the fault
}

// flush stores the judged calls and the sessions' counts. While that fails, every call is denied.
func (e *enforcer) flush() error {
	r := &e.recorder
	r.mu.Lock()
	calls := r.calls
	callers := slices.Clone(r.callers)
	due := r.timer != nil
	if due {
		r.timer.Stop()
	}
	r.calls = nil
	r.timer = nil
	r.mu.Unlock()
	// With the ledger gone, every call is denied already, and a write could start a new file in its place.
	if !due && len(calls) == 0 || !e.footing.hasLedger() {
		return nil
	}
	var batch ledger.Batch
	batch.Record(e.maskCalls(calls))
	lastCalls.Set(&batch, callers)
	failedBefore := e.fault.Load() != nil
	for _, s := range e.sessions.all() {
		s.save(&batch, failedBefore)
	}
	err := e.ledger.Commit(&batch)
	if err != nil {
		e.fault.Store(&err)
	} else {
		e.fault.Store(nil)
	}
	e.updates.announce(wire.Update{Activity: true, Overview: failedBefore != (err != nil)})
	return err
}

func (e *enforcer) activity(peer, wire.None) ([]model.Activity, error) {
	if e.Mode != "" {
		e.flushNow()
	}
	return e.ledger.Activity(feedLength)
}
