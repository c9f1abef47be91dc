package inbox

import (
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

// phase is where an item stands in its life. It is stored as the public State and the flags that
// refine it: phaseOf reads those, and only the moves in this file write them.
type phase string

const (
	// unfiled is an item that is being made, and has not been stored.
	unfiled phase = "unfiled"

	// checking is a proposal whose Gate 3 is running. It may turn stale meanwhile, which shows afterwards.
	checking phase = "checking"
	// replaying is checking at the end of a veto window. If the checks hold, the proposal applies by itself.
	replaying phase = "replaying"
	// stale is a proposal whose files have changed since, so that it cannot apply.
	stale phase = "stale"
	// needsRun is a proposal whose checks cannot be confined, and run only at the person's key.
	needsRun phase = "needs_run"
	// counting is a proposal whose veto window is open.
	counting phase = "counting"
	// waiting is any item that only the person, or the end of its cause, can settle.
	waiting phase = "waiting"

	// granted is an approved action whose one pass has not been used, or whose grant still stands.
	granted  phase = "granted"
	approved phase = "approved"
	vetoed   phase = "vetoed"
	// rejected is a proposal that a gate refused, which includes a failed trial.
	rejected phase = "rejected"
	blocked  phase = "blocked"
	closed   phase = "closed"
)

func phaseOf(item ledger.Item) phase {
	switch {
	case item.State == "":
		return unfiled
	case item.State == model.Approved && !item.GrantedUntil.IsZero():
		return granted
	case item.State != model.Waiting:
		return phase(item.State)
	case item.Checking && item.Expired:
		return replaying
	case item.Checking:
		return checking
	case item.Stale:
		return stale
	case item.NeedsRun:
		return needsRun
	case item.Deadline != nil:
		return counting
	}
	return waiting
}

// move is something that happens to an item. Each reads after "it cannot".
type move string

const (
	moveList         move = "be listed"
	moveRevise       move = "be revised"
	moveRecheck      move = "be checked again"
	moveReplay       move = "replay its checks"
	moveFinishChecks move = "finish its checks"
	moveMarkStale    move = "be compared with the disk"
	moveRetime       move = "have its window changed"
	moveHandOver     move = "be handed to the person"
	moveApprove      move = "be approved"
	moveRegrant      move = "be granted again"
	moveUsePass      move = "use its pass"
	moveVeto         move = "be vetoed"
	moveReject       move = "be rejected"
	moveBlock        move = "be blocked"
	moveClose        move = "be closed"
	moveReopen       move = "wait again"
)

// rule says in which phases one kind of item may make a move, and where that may leave it.
type rule struct{ from, to []phase }

// rulesOf is the whole state machine. A move that is not here is not allowed.
func rulesOf(kind model.Kind) map[move]rule {
	in := func(phases ...phase) []phase { return phases }
	switch kind {
	case model.KindProposal:
		checked := in(stale, needsRun, counting, waiting)
		open := append(in(checking, replaying), checked...)
		return map[move]rule{
			moveRevise:       {append(in(unfiled), open...), in(checking)},
			moveRecheck:      {open, in(checking)},
			moveReplay:       {in(counting), in(replaying)},
			moveFinishChecks: {in(checking, replaying), checked},
			moveMarkStale:    {open, open},
			moveRetime:       {in(counting), in(counting, waiting)},
			moveHandOver:     {open, in(stale, needsRun, waiting)},
			// Only a command with no enforcer behind it approves during checks, since nothing is running them.
			moveApprove: {in(checking, replaying, needsRun, counting, waiting), in(approved)},
			moveVeto:    {open, in(vetoed)},
			moveReject:  {append(in(unfiled), open...), in(rejected)},
			moveBlock:   {open, in(blocked)},
			moveClose:   {open, in(closed)},
			moveReopen:  {in(approved, vetoed), checked},
		}
	case model.KindAction:
		return map[move]rule{
			moveList:    {in(unfiled), in(waiting)},
			moveApprove: {in(waiting), in(granted)},
			moveUsePass: {in(granted), in(approved)},
			moveVeto:    {in(waiting), in(vetoed)},
			moveClose:   {in(waiting, granted), in(closed)},
			moveRegrant: {in(closed), in(granted)},
			moveReopen:  {in(granted, vetoed, closed), in(waiting)},
		}
	case model.KindDrift:
		return map[move]rule{
			moveList:    {in(unfiled), in(waiting)},
			moveApprove: {in(waiting), in(approved)},
			moveVeto:    {in(waiting), in(vetoed)},
			moveClose:   {in(waiting), in(closed)},
			// Its files are decided one by one, so an undo may find it in any of these.
			moveReopen: {in(waiting, approved, vetoed, closed), in(waiting)},
		}
	case model.KindLoss:
		return map[move]rule{
			moveList:    {in(unfiled), in(waiting)},
			moveApprove: {in(waiting), in(approved)},
			moveVeto:    {in(waiting), in(vetoed)},
			moveClose:   {in(waiting), in(closed)},
		}
	case model.KindBlocked:
		return map[move]rule{
			moveList:   {in(unfiled), in(waiting)},
			moveBlock:  {in(unfiled), in(blocked)}, // when the list has no room
			moveVeto:   {in(waiting), in(vetoed)},
			moveReopen: {in(vetoed), in(waiting)},
		}
	case model.KindHold:
		return map[move]rule{
			moveList:    {in(unfiled), in(waiting)},
			moveApprove: {in(waiting), in(approved)},
			moveClose:   {in(waiting), in(closed)},
			moveReopen:  {in(approved), in(waiting)},
		}
	default:
		return nil
	}
}

// advance makes a move, whose effect on the item is change. One that the rules do not allow fails
// the transaction. Moves do not store the item: their callers Put it.
func advance(t *store.Tx, item *ledger.Item, m move, change func()) {
	allowed := rulesOf(item.Kind)[m]
	from := phaseOf(*item)
	if !slices.Contains(allowed.from, from) {
		t.Fail(fmt.Errorf("the %s %s is %s, so it cannot %s", item.Kind, item.ID, from, m))
		return
	}
	change()
	if to := phaseOf(*item); !slices.Contains(allowed.to, to) {
		t.Fail(fmt.Errorf("internal error: %s cannot %s and so go from %s to %s", item.ID, m, from, to))
	}
}

// list makes a new item wait.
func list(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveList, func() { item.State = model.Waiting })
}

// revise starts the checks of a proposal's first or next revision.
func revise(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveRevise, func() {
		item.State = model.Waiting
		item.Revision++
		item.Stale = false
		item.Alerts = nil
		beginChecks(item, false)
	})
}

// recheck starts the checks of the same revision again.
func recheck(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveRecheck, func() { beginChecks(item, false) })
}

// replay starts the checks again because the veto window has ended.
func replay(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveReplay, func() { beginChecks(item, true) })
}

func beginChecks(item *ledger.Item, windowEnded bool) {
	item.Checking = true
	item.Expired = windowEnded
	item.NeedsRun = false
	item.Deadline = nil
}

// finishChecks ends the checks, and opens the veto window if the proposal has one.
// due means that they were a replay, and that nothing now keeps it from applying by itself.
func finishChecks(t *store.Tx, item *ledger.Item, couldNotRun bool) (due bool) {
	replayed := phaseOf(*item) == replaying
	advance(t, item, moveFinishChecks, func() {
		item.Checking = false
		item.Expired = false
		item.NeedsRun = couldNotRun
		openWindow(t, item)
	})
	return replayed && phaseOf(*item) == counting
}

// markStale notes whether a proposal's files are still as it found them. Either way its window starts afresh.
func markStale(t *store.Tx, item *ledger.Item, isStale bool) {
	advance(t, item, moveMarkStale, func() {
		item.Stale = isStale
		openWindow(t, item)
	})
}

// extendWindow moves the end of a veto window.
func extendWindow(t *store.Tx, item *ledger.Item, until time.Time) {
	advance(t, item, moveRetime, func() { item.Deadline = &until })
}

// dropWindow ends the countdown of a proposal whose tier no longer has a window.
func dropWindow(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveRetime, func() { openWindow(t, item) })
}

// handOver leaves a proposal that could not apply by itself to the person.
func handOver(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveHandOver, func() {
		item.Tier = model.Stricter(item.Tier, model.TierHumanReview)
		item.Deadline = nil
		item.Checking = false
		item.Expired = false
	})
}

// end makes one of the moves that end an item, and stores it.
// note is what the person said, or else why it ended.
func end(t *store.Tx, item ledger.Item, m move, note string) ledger.Item {
	states := map[move]model.State{
		moveApprove: model.Approved, moveRegrant: model.Approved,
		moveVeto: model.Vetoed, moveReject: model.Rejected,
		moveBlock: model.Blocked, moveClose: model.Closed,
	}
	advance(t, &item, m, func() {
		item.State = states[m]
		item.Note = store.Excerpt(note, store.MaxWhy)
		item.Deadline = nil
		item.Checking = false
		item.Expired = false
		item.GrantedUntil = time.Time{}
		if item.State == model.Approved && item.Kind == model.KindAction {
			item.GrantedUntil = grantEnds(item.Scope, t.Now)
		}
	})
	return t.Put(item)
}

// usePass spends an approved action's one pass on a call.
func usePass(t *store.Tx, item *ledger.Item, callID string) {
	advance(t, item, moveUsePass, func() {
		item.GrantedUntil = time.Time{}
		item.UsedBy = callID
	})
}

// reopen makes an item wait again, because its decision was undone.
func reopen(t *store.Tx, item *ledger.Item) {
	advance(t, item, moveReopen, func() {
		item.State = model.Waiting
		item.Note = ""
		item.Scope = ""
		item.GrantedUntil = time.Time{}
		item.Expired = false
		if item.Kind == model.KindProposal {
			openWindow(t, item)
		}
	})
}

// windowOf is how long a proposal waits before it applies by itself; zero if it never does.
func windowOf(p *store.Policy, item ledger.Item) time.Duration {
	if item.Stale || item.Checking || item.NeedsRun {
		return 0
	}
	return p.Ward.Window(item.Tier)
}

// openWindow starts a proposal's window afresh, or tells the person why it has none.
func openWindow(t *store.Tx, item *ledger.Item) {
	item.Deadline = nil
	if window := windowOf(t.Policy, *item); window > 0 {
		item.Deadline = new(t.Now.Add(window))
	}
	alertNoWindow(item)
}
