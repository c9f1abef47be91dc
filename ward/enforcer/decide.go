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

// decide answers items, all or none. Their events form one step, which one undo reverses.
func (e *enforcer) decide(_ peer, d wire.DecideParams) (wire.Receipt, error) {
	d.Note = excerpt(strings.TrimSpace(d.Note), maxWhy)
	choices := d.Choices()
	if len(choices) > 1 {
		return e.act(func(t *txn) (wire.Receipt, error) { return t.decideAll(choices, d) })
	}
	var stopped error
	receipt, err := e.act(func(t *txn) (wire.Receipt, error) {
		item, err := e.asSeen(choices[0])
		if err != nil {
			return wire.Receipt{}, err
		}
		message, err := t.decideOne(item, choices[0].Files, d)
		if _, atGate := errors.AsType[stoppedAtGate](err); atGate {
			stopped = err
			err = nil // the gate's refusal goes on the record
		}
		return wire.Receipt{Item: item.ID, Message: message}, err
	})
	return receipt, cmp.Or(err, stopped)
}

func (t *txn) decideAll(choices []wire.Choice, d wire.DecideParams) (wire.Receipt, error) {
	if d.Always {
		return wire.Receipt{}, model.Errorf("--always takes one action, so nothing was decided").
			WithHint("allow each pattern by itself")
	}
	var ids []string
	changedBy := map[string]string{}
	for _, choice := range choices {
		item, err := t.e.asSeen(choice)
		if err == nil && slices.Contains(ids, item.ID) {
			err = errors.New(item.ID + " is named twice")
		}
		if err == nil {
			earlier := len(t.Entries())
			_, err = t.decideOne(item, choice.Files, d)
			err = cmp.Or(err, claimFiles(changedBy, item.ID, t.Entries()[earlier:]))
		}
		if err != nil {
			return wire.Receipt{}, fmt.Errorf("nothing was decided: %w", err)
		}
		ids = append(ids, item.ID)
	}
	t.Join()
	verb := "Vetoed"
	if d.Approve {
		verb = "Approved"
	}
	return wire.Receipt{Message: fmt.Sprintf("%s %d items: %s", verb, len(ids), listFiles(ids))}, nil
}

// claimFiles refuses a second change to a file in one step, as each was worked out without the other.
func claimFiles(changedBy map[string]string, id string, entries []*ledger.Entry) error {
	for _, entry := range entries {
		for _, v := range entry.Versions {
			if other := changedBy[v.Path]; other != "" && other != id {
				return model.Errorf("%s and %s both change %s", other, id, v.Path).
					WithHint("decide them one at a time")
			}
			changedBy[v.Path] = id
		}
	}
	return nil
}

// stoppedAtGate is the error of an approval that Gate 4 refused.
type stoppedAtGate struct{ item ledger.Item }

func (s stoppedAtGate) Error() string {
	return fmt.Sprintf("%s was %s at Gate 4, and nothing was written: %s", s.item.ID, s.item.State, s.item.Note)
}

func (t *txn) decideOne(item ledger.Item, files []string, d wire.DecideParams) (message string, err error) {
	switch {
	case d.Always && item.Kind != model.KindAction:
		return "", model.Errorf("--always is for actions, and %s is not one, so nothing was decided", item.ID).
			WithHint("leave it out to approve this item alone")
	case item.Kind == model.KindDrift:
		return t.decideDrift(item, files, d)
	case len(files) > 0:
		return "", model.Errorf("only drift is decided file by file, and %s is not drift", item.ID).
			WithHint("decide it whole")
	case item.Kind == model.KindHold:
		return t.releaseHold(item, d)
	case !d.Approve:
		return t.veto(item, d.Note), nil
	case item.Kind == model.KindAction:
		return t.grant(item, d)
	case item.Kind == model.KindBlocked:
		return "", fmt.Errorf("%s cannot be approved: only you change the protected surface\n"+
			"dismiss it with `familiar veto %[1]s`, or make the change yourself with `familiar edit`", item.ID)
	}
	item, err = t.apply(item, &d)
	if err == nil && item.State != model.Approved {
		err = stoppedAtGate{item}
	}
	return "Approved " + item.ID + "; changed " + listFiles(item.Files), err
}

// undecided is asSeen for a call that takes one whole item.
func (e *enforcer) undecided(d wire.DecideParams) (ledger.Item, error) {
	choices := d.Choices()
	if len(choices) > 1 || len(choices[0].Files) > 0 {
		return ledger.Item{}, errors.New("checks are run for one whole proposal at a time")
	}
	return e.asSeen(choices[0])
}

// asSeen returns a chosen item, if it still waits as the person saw it. Call it after the look at the disk.
func (e *enforcer) asSeen(c wire.Choice) (ledger.Item, error) {
	item, err := e.find(c.ID)
	switch {
	case err != nil:
		return item, err
	case item.State != model.Waiting:
		return item, model.Errorf("%s no longer waits: it was %s", item.ID, item.State).WithCode(model.CodeChanged)
	case c.Revision == 0 && item.Revision > 1:
		return item, model.Errorf("%s has been revised, and is now at revision %d", item.ID, item.Revision).
			WithCode(model.CodeChanged).
			WithHint("read it with `familiar show %[1]s`, then name what you read: --revision %[2]d, or %[1]s@%[2]d",
				item.ID, item.Revision)
	case c.Revision != 0 && c.Revision != item.Revision:
		return item, model.Errorf("%s is now at revision %d, not %d", item.ID, item.Revision, c.Revision).
			WithCode(model.CodeChanged).WithHint("read it again with `familiar show %s`", item.ID)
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
		return item, model.Errorf("the checks of %s are still running", item.ID).
			WithHint("try again when they end")
	}
	item.Tier = model.Stricter(item.Tier, admission.Tier)
	switch {
	case approval == nil && t.window(item) == 0:
		return item, errors.New("the ward now asks for your approval")
	case approval != nil && item.Tier == model.TierHumanRequired && approval.Note == "":
		return item, model.Errorf("%s is human_required, so it needs your rationale", item.ID).WithCode(model.CodeNeedsNote).
			WithHint("give it with --note")
	}
	revisions, err := t.applied(item, admission.Changes)
	if err != nil {
		return item, err
	}
	item.Evidence = append(slices.Clone(item.Evidence), model.Evidence{Gate: 4, Check: "apply", Result: model.Passed})
	entry := itemEntry(item, model.ProposalApproved, "approved")
	if approval == nil {
		entry.Approver = "veto window"
		entry.Summary = "Applied " + item.ID + " at the end of its window"
		t.record(entry, revisions...)
	} else {
		entry.Note = approval.Note
		t.byPerson(entry, revisions...)
	}
	for i, w := range t.writes {
		if slices.Contains(item.Executable, w.path) {
			t.writes[i].newMode = programMode
		}
	}
	return t.end(item, model.Approved, entry.Note), nil
}

func (t *txn) readmit(item ledger.Item) (gates.Admission, *gates.Refusal, error) {
	changes, err := t.e.changesOf(item)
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
		case model.HasCode(err, model.CodeChanged):
			return nil, staleError(item)
		case err != nil:
			return nil, err
		case swallowed:
			return nil, model.Errorf("%s builds on an outside change to %s", item.ID, c.Path).
				WithHint("keep that drift first, or veto the proposal")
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
		return r, false, model.Errorf("%s has changed since you opened it", c.Path).WithCode(model.CodeChanged).
			WithHint("look at it again")
	}
	after, err := carry(step{disk, c.After}, committed)
	if err != nil {
		after = c.After
		swallowed = true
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
	return model.Errorf("%s is stale: %s changed after it was proposed", item.ID, listFiles(item.Files)).WithCode(model.CodeChanged).
		WithHint("veto it, and the familiar can propose it afresh")
}
