package inbox

import (
	"errors"
	"slices"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// apply is Gate 4 and the write, for the person's approval or, without one, at
// the end of a window. If the gate refuses, the proposal ends and nothing is written.
func (in *Inbox) apply(t *store.FileTx, item ledger.Item, approval *wire.DecideParams) (ledger.Item, error) {
	if err := halted(t.View); err != nil {
		return item, err
	}
	admission, refused, err := readmit(t.View, item)
	switch {
	case err != nil:
		return item, err
	case refused != nil:
		return rejectAtGate4(t.Tx, item, refused), nil
	case item.Stale:
		return item, staleError(item)
	case item.Checking && in.resident:
		return item, model.Errorf("the checks of %s are still running", item.ID).
			WithHint("try again when they end")
	}
	item.Tier = model.Stricter(item.Tier, admission.Tier)
	switch {
	case approval == nil && windowOf(t.Policy, item) == 0:
		return item, errors.New("the ward now asks for your approval")
	case approval != nil && item.Tier == model.TierHumanRequired && approval.Note == "":
		return item, model.Errorf("%s is human_required, so it needs your rationale", item.ID).
			WithCode(model.CodeNeedsNote).
			WithHint("give it with --note")
	}
	changes, err := planChanges(t, item, admission.Changes)
	if err != nil {
		return item, err
	}
	passed := model.Evidence{Gate: 4, Check: "apply", Result: model.Passed}
	item.Evidence = append(slices.Clone(item.Evidence), passed)
	entry := itemEvent(item, model.ProposalApproved, model.DecisionApproved)
	if approval == nil {
		entry.Approver = "veto window"
		entry.Summary = "Applied " + item.ID + " at the end of its window"
		t.Apply(entry, changes...)
	} else {
		entry.Note = approval.Note
		t.ApplyByPerson(entry, changes...)
	}
	return end(t.Tx, item, moveApprove, entry.Note), nil
}

// halted says why no proposal may apply just now.
func halted(view store.View) error {
	switch {
	case view.Policy.HasWard() && view.Policy.Ward == nil:
		return errors.New("proposals are halted: " + view.Policy.WardProblems[0].Error())
	case view.Findings().WardLost:
		return model.Errorf("proposals are halted: ward.toml on disk is gone or does not load").
			WithHint("restore it from `familiar inbox`, or mend it")
	}
	return nil
}

// readmit runs Gates 1 and 2 again, on the workspace as it is now.
func readmit(view store.View, item ledger.Item) (gates.Admission, *gates.Refusal, error) {
	changes, err := changesOf(view, item)
	if err != nil {
		return gates.Admission{}, nil, err
	}
	scene, err := sceneOf(view)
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

// planChanges makes an admitted proposal's changes on disk and in the committed versions.
func planChanges(t *store.FileTx, item ledger.Item, changes []model.Change) ([]store.FileChange, error) {
	var planned []store.FileChange
	for _, c := range changes {
		change, overlapsDrift, err := t.PlanChange(c)
		switch {
		case model.HasCode(err, model.CodeChanged):
			return nil, staleError(item)
		case err != nil:
			return nil, err
		case overlapsDrift:
			return nil, model.Errorf("%s builds on an outside change to %s", item.ID, c.Path).
				WithHint("keep that drift first, or veto the proposal")
		}
		change.How = store.ForAgent
		change.Executable = slices.Contains(item.Executable, c.Path)
		planned = append(planned, change)
	}
	return planned, nil
}

func rejectAtGate4(t *store.Tx, item ledger.Item, refused *gates.Refusal) ledger.Item {
	failed := model.Evidence{Gate: 4, Check: "apply", Result: model.Failed, Detail: refused.Reason}
	item.Evidence = append(slices.Clone(item.Evidence), failed)
	if refused.Blocked {
		return reject(t, item, moveBlock, refused.Reason)
	}
	return reject(t, item, moveReject, refused.Reason)
}

func staleError(item ledger.Item) error {
	return model.Errorf("%s is stale: %s changed after it was proposed", item.ID, words.Few(item.Files)).
		WithCode(model.CodeChanged).
		WithHint("veto it, and the familiar can propose it afresh")
}
