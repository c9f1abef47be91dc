package inbox

import (
	"errors"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

const (
	// late is how far past a deadline the timer can fire; later, the enforcer was not watching.
	late = 10 * time.Second
	// extraWindow is what a window that ran out unseen gets.
	extraWindow = time.Hour
)

// alertNoWindow tells the person if a proposal's evidence keeps it from having a window.
func alertNoWindow(item *ledger.Item) {
	const waits = "It waits for you, because "
	item.Alerts = slices.DeleteFunc(slices.Clone(item.Alerts), func(alert string) bool {
		return strings.HasPrefix(alert, waits)
	})
	if why := gates.WhyNoWindow(item.Evidence); why != "" {
		item.Alerts = append(item.Alerts, waits+why+".")
	}
}

// handToPerson stops the window of a proposal that could not apply by itself, and says why.
func (in *Inbox) handToPerson(id string, cause error) {
	err := in.store.UpdateRecords(func(t *store.Tx) error {
		item, _, err := t.Item(id)
		if item.State == model.Waiting {
			handOver(t, &item)
			why := store.FirstLine(cause.Error(), store.MaxListedCall)
			item.Alerts = []string{"It did not apply by itself: " + why}
			t.Put(item)
		}
		return err
	})
	in.store.LogFault("a proposal was not handed to the person", err)
}

// Tick acts on the clock: passes lapse, and windows end. starting means that no enforcer was
// watching until now.
func (in *Inbox) Tick(starting bool) error {
	err := in.store.UpdateRecords(func(t *store.Tx) error {
		expireGrants(t)
		return nil
	})
	if err != nil {
		return err
	}
	// No proposal may be shown counting down to a write that the gates will refuse.
	for _, item := range in.store.View().Waiting() {
		if phaseOf(item) == counting && !gates.WindowChecked(item.Evidence) {
			in.tend(item.ID, checkWindow)
		}
	}
	if !in.resident {
		return nil
	}
	for _, item := range in.store.View().Waiting() {
		if item.Checking && starting || isDue(item, in.store.Now()) {
			in.tend(item.ID, func(t *store.FileTx, item ledger.Item) error { return in.wake(t, item, starting) })
		}
	}
	return nil
}

// tend does something for a proposal that nobody asked for. If that fails, the person is left to decide it.
func (in *Inbox) tend(id string, plan func(*store.FileTx, ledger.Item) error) {
	err := in.store.Update(func(t *store.FileTx) error {
		item, _, err := t.Item(id)
		if err != nil || item.State != model.Waiting {
			return err
		}
		return plan(t, item)
	})
	if err != nil {
		in.handToPerson(id, err)
	}
}

func isDue(item ledger.Item, now time.Time) bool {
	return phaseOf(item) == counting && !item.Deadline.After(now)
}

// checkWindow asks the gates about a stored deadline that they have not cleared.
func checkWindow(t *store.FileTx, item ledger.Item) error {
	if phaseOf(item) != counting {
		return nil
	}
	admission, refused, err := readmit(t.View, item)
	if err != nil {
		return err
	}
	if refused != nil {
		return errors.New(refused.Reason)
	}
	item.Tier = model.Stricter(item.Tier, admission.Tier)
	item.Evidence = gates.Renew(item.Evidence, admission)
	if windowOf(t.Policy, item) == 0 {
		item.Alerts = nil
		dropWindow(t.Tx, &item)
	}
	t.Put(item)
	return nil
}

// wake handles a proposal whose window has ended, or whose checks a stop cut short.
func (in *Inbox) wake(t *store.FileTx, item ledger.Item, starting bool) error {
	switch {
	case item.Checking && starting:
		recheck(t.Tx, &item)
		return in.checkAgain(t, item, in.runner)
	case !isDue(item, t.Now):
		return nil
	case starting || t.Now.Sub(*item.Deadline) > late:
		extendWindow(t.Tx, &item, t.Now.Add(extraWindow))
		item.Alerts = []string{
			"Its window ran out while the enforcer was stopped or asleep, so it has one more hour.",
		}
		t.Put(item)
		return nil
	}
	if err := halted(t.View); err != nil {
		return err
	}
	replay(t.Tx, &item)
	return in.checkAgain(t, item, in.runner)
}

// UntilTick is how long it is until a window ends, or longest if that is sooner.
func (in *Inbox) UntilTick(longest time.Duration) time.Duration {
	view := in.store.View()
	wait := longest
	for _, item := range view.Waiting() {
		if item.Deadline != nil {
			// The floor keeps a deadline that cannot be stored from spinning the timer.
			wait = min(wait, max(item.Deadline.Sub(view.Now), 100*time.Millisecond))
		}
	}
	return wait
}
