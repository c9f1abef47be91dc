package enforcer

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
)

const (
	// late is how far past a deadline the timer can fire; later, the enforcer was not watching.
	late = 10 * time.Second
	// extraWindow is what a window that ran out unseen gets.
	extraWindow = time.Hour
	// idleTick bounds how long a sleep of the machine or a missed file event goes unnoticed.
	idleTick = 30 * time.Second
	day      = 24 * time.Hour
)

// window is how long a proposal waits before it applies by itself; zero if it never does.
func (t *txn) window(item ledger.Item) time.Duration {
	if item.Stale || item.Checking || item.NeedsRun {
		return 0
	}
	return t.policy.ward.Window(item.Tier)
}

// openWindow starts a proposal's window afresh, or tells the person why it has none.
func (t *txn) openWindow(item *ledger.Item) {
	item.Deadline = nil
	if window := t.window(*item); window > 0 {
		item.Deadline = new(t.now.Add(window))
	}
	const waits = "It waits for you, because "
	item.Alerts = slices.DeleteFunc(slices.Clone(item.Alerts), func(a string) bool { return strings.HasPrefix(a, waits) })
	if why := gates.WhyNoWindow(item.Evidence); why != "" {
		item.Alerts = append(item.Alerts, waits+why+".")
	}
}

// applyExpired applies a proposal whose window ended and whose evidence held on replay.
func (t *txn) applyExpired(item ledger.Item) ledger.Item {
	applied, err := t.apply(item, nil)
	t.err = cmp.Or(t.err, err)
	return applied
}

// handToPerson stops the window of a proposal that could not apply by itself, and says why.
func (e *enforcer) handToPerson(id string, cause error) {
	_ = e.update(func(t *txn) error {
		item, _, err := e.ledger.Item(id)
		if item.State == model.Waiting {
			item.Tier = model.Stricter(item.Tier, model.TierHumanReview)
			item.Deadline = nil
			item.Checking = false
			item.Expired = false
			item.Alerts = []string{"It did not apply by itself: " + firstLine(cause.Error(), maxListedCall)}
			t.put(item)
		}
		return err
	})
}

// tick looks at the disk and the clock. starting means that no enforcer was watching until now.
func (e *enforcer) tick(starting bool) error {
	err := e.mutate(func(t *txn) error {
		t.expireGrants()
		t.pruneActivity()
		return t.expireHolds()
	})
	if err != nil {
		return err
	}
	e.checkWindows()
	if e.Mode == "" {
		return nil
	}
	for _, item := range e.waiting() {
		if item.Checking && starting || item.Deadline != nil && !item.Deadline.After(e.now()) {
			if err := e.mutate(func(t *txn) error { return t.wake(item.ID, starting) }); err != nil {
				e.handToPerson(item.ID, err)
			}
		}
	}
	return nil
}

// checkWindows asks the gates about each stored deadline that they have not cleared,
// so that no proposal is shown counting down to a write that will not happen.
func (e *enforcer) checkWindows() {
	for _, item := range e.waiting() {
		if item.Deadline != nil && !gates.WindowChecked(item.Evidence) {
			if err := e.mutate(func(t *txn) error { return t.checkWindow(item.ID) }); err != nil {
				e.handToPerson(item.ID, err)
			}
		}
	}
}

func (t *txn) checkWindow(id string) error {
	item, _, err := t.e.ledger.Item(id)
	if err != nil || item.Deadline == nil {
		return err
	}
	admission, refused, err := t.readmit(item)
	if err != nil {
		return err
	}
	if refused != nil {
		return errors.New(refused.Reason)
	}
	item.Tier = model.Stricter(item.Tier, admission.Tier)
	item.Evidence = gates.Renew(item.Evidence, admission)
	if t.window(item) == 0 {
		item.Alerts = nil
		t.openWindow(&item)
	}
	t.put(item)
	return nil
}

// wake handles a proposal whose window has ended, or whose trial a stop cut short.
func (t *txn) wake(id string, starting bool) error {
	item, _, err := t.e.ledger.Item(id)
	due := item.Deadline != nil && !item.Deadline.After(t.now)
	switch {
	case err != nil || item.State != model.Waiting:
		return err
	case item.Checking && starting:
		item.Expired = false
		return t.retry(item, t.e.runner())
	case !due:
		return nil
	case starting || t.now.Sub(*item.Deadline) > late:
		item.Deadline = new(t.now.Add(extraWindow))
		item.Alerts = []string{"Its window ran out while the enforcer was stopped or asleep, so it has one more hour."}
		t.put(item)
		return nil
	}
	if err := t.halted(); err != nil {
		return err
	}
	item.Expired = true
	return t.retry(item, t.e.runner())
}

// halted says why no proposal may apply just now.
func (t *txn) halted() error {
	switch {
	case t.policy.hasWard() && t.policy.ward == nil:
		return errors.New("proposals are halted: " + t.policy.wardProblems[0].Error())
	case t.e.findings.Load().wardLost:
		return model.Errorf("proposals are halted: ward.toml on disk is gone or does not load").
			WithHint("restore it from `familiar inbox`, or mend it")
	}
	return nil
}

// untilTick is how long the timer may sleep.
func (e *enforcer) untilTick() time.Duration {
	wait := idleTick
	for _, item := range e.waiting() {
		if item.Deadline != nil {
			// The floor keeps a deadline that cannot be stored from spinning the timer.
			wait = min(wait, max(item.Deadline.Sub(e.now()), 100*time.Millisecond))
		}
	}
	return wait
}

// pruneActivity applies retention_days, once a day.
func (t *txn) pruneActivity() {
	if t.now.Sub(t.e.pruned) < day {
		return
	}
	days := 365
	if w := t.policy.ward; w != nil && w.Audit.RetentionDays > 0 {
		days = w.Audit.RetentionDays
	}
	t.PruneActivity(t.now.AddDate(0, 0, -days))
	t.done = append(t.done, func() { t.e.pruned = t.now })
}
