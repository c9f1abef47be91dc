package enforcer

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"sync"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// parallelTrials bounds how many regression suites run at once.
const parallelTrials = 2

// trials are the runs of Gate 3 that need commands. They run apart, so that they stall no socket.
type trials struct {
	mu      sync.Mutex
	stopped bool
	cancels map[string]context.CancelFunc
	slots   chan struct{}
	running sync.WaitGroup
}

func (r *trials) init() {
	r.cancels = map[string]context.CancelFunc{}
	r.slots = make(chan struct{}, parallelTrials)
}

// start runs an item's trial in place of any earlier one.
func (r *trials) start(id string, run func(context.Context)) {
	r.cancel(id)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.cancels[id] = cancel
	r.running.Go(func() {
		select {
		case r.slots <- struct{}{}:
			run(ctx)
			<-r.slots
		case <-ctx.Done():
		}
	})
}

func (r *trials) cancel(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel, ok := r.cancels[id]; ok {
		cancel()
		delete(r.cancels, id)
	}
}

func (r *trials) stop() {
	r.mu.Lock()
	r.stopped = true
	for _, cancel := range r.cancels {
		cancel()
	}
	r.mu.Unlock()
	r.running.Wait()
}

func (e *enforcer) runner() gates.Runner {
	if e.Runner != nil {
		return e.Runner
	}
	return func(ctx context.Context, dir string, argv []string, network bool) (*exec.Cmd, error) {
		cmd, err := sandbox.Trial(ctx, e.Paths, dir, argv, network)
		if errors.Is(err, sandbox.ErrUnavailable) {
			err = errors.Join(gates.ErrCannotConfine, err)
		}
		return cmd, err
	}
}

// startTrial runs Gate 3: at once if it needs no command, else after the commit.
// Pass the item to settle next.
func (t *txn) startTrial(item *ledger.Item, scene gates.Scene, admission gates.Admission, run gates.Runner) {
	item.Note = ""
	item.Checking = gates.NeedsCommands(scene, admission)
	if !item.Checking {
		takeTrial(item, admission, gates.Try(context.Background(), scene, admission, run))
		return
	}
	pending := model.Evidence{Gate: 3, Check: "regression", Result: model.Pending, Detail: "running"}
	item.Tier = admission.Tier
	item.Evidence = append(slices.Clone(admission.Evidence), pending)
	item.NeedsRun = false
	e := t.e
	p := t.policy
	id := item.ID
	revision := item.Revision
	t.done = append(t.done, func() {
		e.trials.start(id, func(ctx context.Context) { e.runTrial(ctx, p, id, revision, admission, run) })
	})
}

func takeTrial(item *ledger.Item, admission gates.Admission, trial gates.Trial) {
	item.Tier = trial.Tier
	item.Evidence = slices.Concat(admission.Evidence, trial.Evidence)
	item.Checking = false
	item.NeedsRun = trial.NeedsRun
	item.Note = trial.Failure
}

// settle stores a proposal as its trial left it: rejected, applied because its
// window has ended, or waiting.
func (t *txn) settle(item ledger.Item) ledger.Item {
	expired := item.Expired
	item.Expired = expired && item.Checking
	switch {
	case item.Note != "":
		return t.reject(item, model.Rejected, item.Note)
	case expired && !item.Checking && t.window(item) > 0:
		return t.applyExpired(item)
	}
	t.openWindow(&item)
	return t.put(item)
}

func (e *enforcer) runTrial(ctx context.Context, p *policy, id string, revision int, admission gates.Admission, run gates.Runner) {
	trial := gates.Trial{Tier: model.Stricter(admission.Tier, model.TierHumanReview)}
	if scene, err := e.scene(p); err == nil {
		trial = gates.Try(ctx, scene, admission, run)
		_ = scene.Root.Close()
	}
	err := e.mutate(func(t *txn) error {
		item, _, err := e.ledger.Item(id)
		if ctx.Err() == nil && item.State == model.Waiting && item.Revision == revision {
			takeTrial(&item, admission, trial)
			t.settle(item)
		}
		return err
	})
	if err != nil {
		e.handToPerson(id, err)
	}
}

// retry runs Gates 1 to 3 again on a waiting proposal.
func (t *txn) retry(item ledger.Item, run gates.Runner) error {
	scene, err := t.e.scene(t.policy)
	if err != nil {
		return err
	}
	defer scene.Root.Close()
	changes, err := t.e.changesOf(item)
	if err != nil {
		return err
	}
	admission, refused := gates.Admit(scene, changes)
	if refused != nil {
		t.rejectAtGate4(item, refused)
		return nil
	}
	t.startTrial(&item, scene, admission, run)
	t.settle(item)
	return nil
}

// runChecks runs a proposal's commands unconfined, because the person said so.
func (e *enforcer) runChecks(from peer, d wire.DecideParams) (wire.Receipt, error) {
	var item ledger.Item
	err := e.mutate(func(t *txn) (err error) {
		if item, err = e.undecided(d); err != nil {
			return err
		}
		if !item.NeedsRun {
			return errors.New(item.ID + " has no checks that wait for your key")
		}
		return t.retry(item, gates.Unconfined)
	})
	if err != nil {
		return wire.Receipt{}, err
	}
	item, err = e.waitFor(from, item.ID, 0, func(i ledger.Item) bool { return !i.Checking })
	message := "Ran the checks of " + item.ID
	if item.State == model.Rejected {
		message += "; they failed: " + item.Note
	}
	return wire.Receipt{Item: item.ID, Message: message}, err
}
