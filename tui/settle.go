package tui

import (
	"fmt"
	"time"

	"familiar/model"
)

// afterArrival is how long decision keys wait when the selection changes by itself.
const afterArrival = 500 * time.Millisecond

// settler keeps a key that was meant for one item from deciding another.
type settler struct {
	under string
	// ready is when keys count again. A key that grants something also waits until since,
	// when the item came under the cursor: vetoes may be typed ahead, but approvals may not.
	ready, since time.Time
	// expected means that the next change follows from the person's own key.
	expected bool
}

// revisionOf names exactly what a decision would be about.
func revisionOf(item model.Item) string { return fmt.Sprintf("%s@%d", item.ID, item.Revision) }

// moved records the person's own move.
func (s *settler) moved(under string) {
	if under != s.under {
		*s = settler{under: under}
	}
}

// refreshed records what is under the cursor after new data, in a pane that may not be in front.
func (s *settler) refreshed(a *app, under string, visible bool) {
	switch now := a.now(); {
	case under == s.under:
	case !visible:
		s.moved(under)
	case s.expected:
		*s = settler{under: under, ready: s.ready, since: now}
	default:
		*s = settler{under: under, ready: now.Add(afterArrival)}
	}
}

// allows reports whether the key being acted on may decide, and says so if not.
func (s *settler) allows(a *app, act action) bool {
	grants := act == actApprove || act == actAlways || act == actRunCheck || act == actRelease
	if a.pressed.Before(s.ready) || (grants && !a.pressed.After(s.since)) {
		a.toast.notice("Ignored " + a.keys.key(act) + ": what is under the cursor just changed. Look, then press it again")
		return false
	}
	return true
}
