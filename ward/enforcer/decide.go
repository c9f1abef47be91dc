package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func (e *enforcer) decide(_ peer, d wire.DecideParams) (wire.Receipt, error) {
	// The person approves the item as they were last shown it, or else as it stood before this last look at the disk.
	if seen, err := e.find(d.ID); err == nil && d.Revision == 0 {
		d.ID, d.Revision = seen.ID, seen.Revision
		if shown, ok := e.lastShown.Load(seen.ID); ok && d.Approve {
			d.Revision = shown.(int)
		}
	}
	d.Note = excerpt(strings.TrimSpace(d.Note), maxWhy)
	var stopped error
	receipt, err := e.act(func(t *txn) (wire.Receipt, error) {
		item, err := e.undecided(d)
		if err != nil {
			return wire.Receipt{}, err
		}
		var message string
		switch {
		case d.Always && item.Kind != model.KindAction:
			err = fmt.Errorf("--always is for actions, and %s is not one, so nothing was decided\nleave it out to approve this item alone", item.ID)
		case item.Kind == model.KindDrift:
			message, err = t.decideDrift(item, d)
		case item.Kind == model.KindHold:
			message, err = t.releaseHold(item, d)
		case !d.Approve:
			message = t.veto(item, d.Note)
		case item.Kind == model.KindAction:
			message, err = t.grant(item, d)
		case item.Kind == model.KindBlocked:
			err = fmt.Errorf("%s cannot be approved: only you change the protected surface\n"+
				"dismiss it with `familiar veto %s`, or make the change yourself with `familiar edit`", item.ID, item.ID)
		default:
			item, err = t.apply(item, &d)
			message = "Approved " + item.ID + "; changed " + listFiles(item.Files)
			if err == nil && item.State != model.Approved {
				stopped = fmt.Errorf("%s was %s at Gate 4, and nothing was written: %s", item.ID, item.State, item.Note)
			}
		}
		return wire.Receipt{Item: item.ID, Message: message}, err
	})
	return receipt, cmp.Or(err, stopped)
}

// undecided returns the item that a decision is about, if it is still what the person saw.
func (e *enforcer) undecided(d wire.DecideParams) (ledger.Item, error) {
	item, err := e.find(d.ID)
	switch {
	case err != nil:
		return item, err
	case item.State != model.Waiting:
		return item, refusal(wire.CodeChanged, "%s no longer waits: it was %s", item.ID, item.State)
	case d.Revision != 0 && d.Revision != item.Revision:
		e.lastShown.Store(item.ID, item.Revision)
		return item, refusal(wire.CodeChanged, "%s is now at revision %d, not %d\nread it again with `familiar show %s`",
			item.ID, item.Revision, d.Revision, item.ID)
	}
	return item, nil
}

func (t *txn) veto(item ledger.Item, note string) string {
	entry := itemEntry(item, model.ProposalVetoed, "vetoed")
	if item.Kind == model.KindBlocked {
		entry = itemEntry(item, model.ProposalVetoed, "dismissed")
	}
	entry.Note = note
	t.byPerson(entry)
	t.end(item, model.Vetoed, note)
	return entry.Summary
}

// apply is Gate 4 and the write, for the person's approval or, without one, at
// the end of a window. If the gate refuses, the proposal ends and nothing is written.
func (t *txn) apply(item ledger.Item, approval *wire.DecideParams) (ledger.Item, error) {
	if err := t.halted(); err != nil {
		return item, err
	}
	admission, refused, err := t.readmit(item)
	switch {
	case err != nil:
		return item, err
	case refused != nil:
		return t.rejectAtGate4(item, refused), nil
	case item.Stale:
		return item, staleError(item)
	case item.Checking && t.e.Mode != "":
		return item, errors.New("the checks of " + item.ID + " are still running\ntry again when they end")
	}
	item.Tier = model.Stricter(item.Tier, admission.Tier)
	switch {
	case approval == nil && t.window(item) == 0:
		return item, errors.New("the ward now asks for your approval")
	case approval != nil && item.Tier == model.TierHumanRequired && approval.Note == "":
		return item, refusal(wire.CodeNeedsNote, "%s is human_required, so it needs your rationale\ngive it with --note", item.ID)
	}
	revisions, err := t.applied(item, admission.Changes)
	if err != nil {
		return item, err
	}
	item.Evidence = append(slices.Clone(item.Evidence), model.Evidence{Gate: 4, Check: "apply", Result: model.Passed})
	entry := itemEntry(item, model.ProposalApproved, "approved")
	if approval == nil {
		entry.Approver, entry.Summary = "veto window", "Applied "+item.ID+" at the end of its window"
		t.record(entry, revisions...)
	} else {
		entry.Note = approval.Note
		t.byPerson(entry, revisions...)
	}
	return t.end(item, model.Approved, entry.Note), nil
}

func (t *txn) readmit(item ledger.Item) (gates.Admission, *gates.Refusal, error) {
	changes, err := t.e.changesOf(item.Versions)
	if err != nil {
		return gates.Admission{}, nil, err
	}
	scene, err := t.e.scene(t.policy)
	if err != nil {
		return gates.Admission{}, nil, err
	}
	defer scene.Root.Close()
	admission, refused := gates.Admit(scene, changes)
	if refused != nil && !refused.Blocked && item.Stale {
		return admission, nil, staleError(item)
	}
	for i, c := range admission.Changes {
		if refused == nil && c.Path != changes[i].Path {
			refused = &gates.Refusal{Blocked: true, Reason: changes[i].Path + " now leads to " + c.Path}
		}
	}
	return admission, refused, nil
}

func (t *txn) applied(item ledger.Item, changes []model.Change) ([]revision, error) {
	var revisions []revision
	for _, c := range changes {
		r, swallowed, err := t.change(c)
		switch {
		case wire.Refused(err, wire.CodeChanged):
			return nil, staleError(item)
		case err != nil:
			return nil, err
		case swallowed:
			return nil, fmt.Errorf("%s builds on an outside change to %s\nkeep that drift first, or veto the proposal", item.ID, c.Path)
		}
		r.how = forAgent
		revisions = append(revisions, r)
	}
	return revisions, nil
}

// change makes a change on disk, and the same one in the committed version,
// so that drift stays drift. swallowed means that the two overlap, so that the
// committed version would take the drift in.
func (t *txn) change(c model.Change) (r revision, swallowed bool, err error) {
	disk, committed, err := t.both(c.Path)
	if err != nil {
		return r, false, err
	}
	if (step{c.Before, disk}).changed() {
		return r, false, refusal(wire.CodeChanged, "%s has changed since you opened it\nlook at it again", c.Path)
	}
	after, err := carry(step{disk, c.After}, committed)
	if err != nil {
		after, swallowed = c.After, true
	}
	return revision{path: c.Path, disk: step{disk, c.After}, committed: step{committed, after}}, swallowed, nil
}

func (t *txn) rejectAtGate4(item ledger.Item, refused *gates.Refusal) ledger.Item {
	item.Evidence = append(slices.Clone(item.Evidence), model.Evidence{Gate: 4, Check: "apply", Result: model.Failed, Detail: refused.Reason})
	if refused.Blocked {
		return t.reject(item, model.Blocked, refused.Reason)
	}
	return t.reject(item, model.Rejected, refused.Reason)
}

func staleError(item ledger.Item) error {
	return refusal(wire.CodeChanged, "%s is stale: %s changed after it was proposed\nveto it, and the familiar can propose it afresh",
		item.ID, listFiles(item.Files))
}
