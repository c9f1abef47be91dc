package core

import (
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/tui/keys"
)

// AfterArrival is how long decision keys wait when the selection changes by itself.
const AfterArrival = 500 * time.Millisecond

// CursorGuard keeps a key that was meant for one item from deciding another.
type CursorGuard struct {
	Under string
	// Ready is when keys count again. A key that grants something also waits until since,
	// when the item came under the cursor: vetoes may be typed ahead, but approvals may not.
	Ready, since time.Time
	// Expected means that the next change follows from the person's own key.
	Expected bool
}

// RevisionOf names exactly what a decision would be about.
func RevisionOf(item model.Item) string { return fmt.Sprintf("%s@%d", item.ID, item.Revision) }

// Moved records the person's own move.
func (s *CursorGuard) Moved(under string) {
	if under != s.Under {
		*s = CursorGuard{Under: under}
	}
}

// Refreshed records what is under the cursor after new data, in a pane that may not be in front.
func (s *CursorGuard) Refreshed(a *App, under string, visible bool) {
	switch now := a.Now(); {
	case under == s.Under:
	case !visible:
		s.Moved(under)
	case s.Expected:
		*s = CursorGuard{Under: under, Ready: s.Ready, since: now}
	default:
		*s = CursorGuard{Under: under, Ready: now.Add(AfterArrival)}
	}
}

// Allows reports whether the key being acted on may decide, and says so if not.
func (s *CursorGuard) Allows(a *App, act keys.Action) bool {
	grants := slices.Contains([]keys.Action{
		keys.Approve, keys.ForSession, keys.ForProject, keys.Always, keys.RunCheck, keys.Release,
	}, act)
	if a.Pressed.Before(s.Ready) || (grants && !a.Pressed.After(s.since)) {
		a.Toast.Notice("Ignored " + a.Keys.For(act) +
			": what is under the cursor just changed. Look, then press it again")
		return false
	}
	return true
}
