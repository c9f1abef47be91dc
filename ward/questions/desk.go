package questions

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/sessions"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const (
	mostSeconds = 24 * 60 * 60
	// lookEvery is how often a call that waits looks whether anybody is left to answer.
	lookEvery = 200 * time.Millisecond
)

// Desk is where calls wait.
type Desk struct {
	Guard    sessions.Guard
	Notifier *Notifier
	// AppIsOpen reports whether the person has the app open.
	AppIsOpen func() bool
}

// Wait returns the last verdict on a call that was put to the person. It fails only if ctx ends first.
func (d Desk) Wait(ctx context.Context, from sessions.Caller, p wire.WaitParams) (model.Verdict, error) {
	changes := d.Guard.Store.Updates().Listen()
	defer changes.Stop()
	timeUp, cancel := context.WithTimeout(ctx, time.Duration(min(p.Seconds, mostSeconds))*time.Second)
	defer cancel()
	since := d.Guard.Store.Now()
	notified := d.Notifier.IsSet()
	canAnswer := func() bool { return notified || d.AppIsOpen() }

	verdict := d.Guard.Resume(from, p.Call, p.Item)
	for verdict.Effect == model.Ask && timeUp.Err() == nil && canAnswer() {
		verdict = d.stay(timeUp, changes, since, verdict, canAnswer, func(id string) model.Verdict {
			return d.Guard.Resume(from, p.Call, id)
		})
	}
	if verdict.Effect == model.Ask && ctx.Err() != nil {
		return model.Verdict{}, ctx.Err()
	}
	if verdict.Effect == model.Ask && p.CanAsk && !canAnswer() {
		verdict = d.handOver(from, p.Call, verdict)
	}
	return verdict, nil
}

// stay waits at one item, and returns a verdict once it is no longer about that. Two calls can share an
// item, and its one pass, so the second may be asked about afresh.
func (d Desk) stay(
	ctx context.Context, changes *store.Listener, since time.Time, verdict model.Verdict,
	canAnswer func() bool, resume func(id string) model.Verdict,
) model.Verdict {
	id := verdict.Item
	defer d.Guard.Inbox.Stopped(id, since)()
	look := time.NewTicker(lookEvery)
	defer look.Stop()
	for verdict.Effect == model.Ask && verdict.Item == id && canAnswer() {
		select {
		case <-ctx.Done():
			return verdict
		case <-changes.Ready():
			if !changes.Take().Events {
				continue
			}
		case <-look.C:
			if item, _, err := d.Guard.Store.View().Ledger.Item(id); err == nil && item.State == model.Waiting {
				continue
			}
		}
		// A decision is announced a moment before it lets go of its item.
		for d.Guard.Store.View().IsTaken(id) && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		verdict = resume(id)
	}
	return verdict
}

func (d Desk) handOver(from sessions.Caller, call model.Call, asked model.Verdict) model.Verdict {
	caller, _ := harness.Named(call.Harness)
	handed, err := d.Guard.Inbox.HandOver(asked.Item, cmp.Or(caller.Title, "the harness"))
	d.Guard.Store.LogFault("a question was not handed to its harness", err)
	if !handed || err != nil {
		return d.Guard.Resume(from, call, asked.Item)
	}
	asked.HandOver = true
	asked.Reason = fmt.Sprintf("This call needs your approval (%s rule: %s).", asked.Layer, asked.Rule)
	return asked
}
