package inbox

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// checks is Gate 3 for one revision of a proposal that has passed Gates 1 and 2.
type checks struct {
	admission gates.Admission
	run       gates.Runner
	// result is nil until the commands have run.
	result *gates.Trial
}

// prepareChecks runs Gate 3 at once if it needs no command.
func prepareChecks(scene gates.Scene, admission gates.Admission, run gates.Runner) checks {
	c := checks{admission: admission, run: run}
	if !gates.NeedsCommands(scene, admission) {
		c.result = new(gates.Try(context.Background(), scene, admission, run))
	}
	return c
}

// show puts the tier and the evidence so far on the item.
func (c checks) show(item *ledger.Item) {
	pending := model.Evidence{Gate: 3, Check: "regression", Result: model.Pending, Detail: "running"}
	result := cmp.Or(c.result, &gates.Trial{Tier: c.admission.Tier, Evidence: []model.Evidence{pending}})
	item.Tier = result.Tier
	if item.PersonOnly {
		item.Tier = model.Stricter(item.Tier, model.TierHumanReview)
	}
	item.Evidence = slices.Concat(c.admission.Evidence, result.Evidence)
}

// takeChecks stores a proposal that is being checked: rejected, waiting, or still checking while its
// commands run. due means that it should now apply by itself, and then it is left for the caller to store.
func (in *Inbox) takeChecks(t *store.Tx, item ledger.Item, c checks) (_ ledger.Item, due bool) {
	c.show(&item)
	if c.result == nil {
		alertNoWindow(&item)
		view := in.store.View()
		view.Policy = t.Policy
		t.AfterCommit(func() {
			in.trials.start(item.ID, func(ctx context.Context) { in.runTrial(ctx, view, item, c) })
		})
		return t.Put(item), false
	}
	in.stopTrial(t, item.ID)
	if c.result.Failure != "" {
		return reject(t, item, moveReject, c.result.Failure), false
	}
	if finishChecks(t, &item, c.result.NeedsRun) {
		return item, true
	}
	return t.Put(item), false
}

// takeChecksAndApply is takeChecks for checks that may be a replay.
func (in *Inbox) takeChecksAndApply(t *store.FileTx, item ledger.Item, c checks) error {
	item, due := in.takeChecks(t.Tx, item, c)
	if !due {
		return nil
	}
	_, err := in.apply(t, item, nil)
	return err
}

func (in *Inbox) stopTrial(t *store.Tx, id string) {
	t.AfterCommit(func() { in.trials.cancel(id) })
}

// runTrial runs the commands of Gate 3, and stores the result if the proposal still waits for it.
func (in *Inbox) runTrial(ctx context.Context, view store.View, tried ledger.Item, c checks) {
	defer in.store.LogCrash()
	c.result = &gates.Trial{Tier: model.Stricter(c.admission.Tier, model.TierHumanReview)}
	if scene, err := sceneOf(view); err == nil {
		c.result = new(gates.Try(ctx, scene, c.admission, c.run))
		_ = scene.Root.Close()
	}
	awaits := func(item ledger.Item) bool {
		return ctx.Err() == nil && item.Revision == tried.Revision && phaseOf(item) == phaseOf(tried)
	}
	var err error
	if phaseOf(tried) == replaying {
		err = in.store.Update(func(t *store.FileTx) error {
			item, _, err := t.Item(tried.ID)
			if err != nil || !awaits(item) {
				return err
			}
			return in.takeChecksAndApply(t, item, c)
		})
	} else {
		// No file can change, so the item is not taken, and the agent's next edit can still fold into it.
		err = in.store.UpdateRecords(func(t *store.Tx) error {
			item, _, err := t.Item(tried.ID)
			if err == nil && awaits(item) {
				in.takeChecks(t, item, c)
			}
			return err
		})
	}
	if err != nil {
		in.handToPerson(tried.ID, err)
	}
}

// checkAgain runs Gates 1 to 3 on a stored proposal that has just moved to checking or replaying.
func (in *Inbox) checkAgain(t *store.FileTx, item ledger.Item, run gates.Runner) error {
	scene, err := sceneOf(t.View)
	if err != nil {
		return err
	}
	defer scene.Root.Close()
	changes, err := changesOf(t.View, item)
	if err != nil {
		return err
	}
	admission, refused := gates.Admit(scene, changes)
	if refused != nil {
		rejectAtGate4(t.Tx, item, refused)
		return nil
	}
	return in.takeChecksAndApply(t, item, prepareChecks(scene, admission, run))
}

// RunChecks runs a proposal's commands unconfined, because the person said so.
func (in *Inbox) RunChecks(ctx context.Context, d wire.DecideParams) (wire.Receipt, error) {
	choices := d.Choices()
	if len(choices) > 1 || len(choices[0].Files) > 0 {
		return wire.Receipt{}, errors.New("checks are run for one whole proposal at a time")
	}
	var item ledger.Item
	err := in.store.Update(func(t *store.FileTx) (err error) {
		if item, err = takeAsSeen(t, choices[0]); err != nil {
			return err
		}
		if !item.NeedsRun {
			return errors.New(item.ID + " has no checks that wait for your key")
		}
		recheck(t.Tx, &item)
		return in.checkAgain(t, item, gates.Unconfined)
	})
	if err != nil {
		return wire.Receipt{}, err
	}
	item, err = in.waitFor(ctx, item.ID, func(i ledger.Item) bool { return !i.Checking })
	message := "Ran the checks of " + item.ID
	if item.State == model.Rejected {
		message += "; they failed: " + item.Note
	}
	return wire.Receipt{Item: item.ID, Message: message}, err
}
