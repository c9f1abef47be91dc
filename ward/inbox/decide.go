package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Decide answers items, all or none. Their events form one step, which one undo reverses.
func (in *Inbox) Decide(d wire.DecideParams) (wire.Receipt, error) {
	d.Note = store.Excerpt(strings.TrimSpace(d.Note), store.MaxWhy)
	choices := d.Choices()
	if len(choices) > 1 {
		return in.store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
			return in.decideAll(t, choices, d)
		})
	}
	var stopped error
	receipt, err := in.store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		item, err := takeAsSeen(t, choices[0])
		if err != nil {
			return wire.Receipt{}, err
		}
		message, err := in.decideOne(t, item, choices[0].Files, d)
		if _, atGate := errors.AsType[stoppedAtGate](err); atGate {
			stopped = err
			err = nil // the gate's refusal goes on the record
		}
		return wire.Receipt{Item: item.ID, Message: message}, err
	})
	return receipt, cmp.Or(err, stopped)
}

func (in *Inbox) decideAll(t *store.FileTx, choices []wire.Choice, d wire.DecideParams) (wire.Receipt, error) {
	if d.Reach() == model.Always {
		return wire.Receipt{}, model.Errorf("--always takes one action, so nothing was decided").
			WithHint("allow each pattern by itself")
	}
	var ids []string
	changedBy := map[string]string{}
	for _, choice := range choices {
		item, err := takeAsSeen(t, choice)
		if err == nil && slices.Contains(ids, item.ID) {
			err = errors.New(item.ID + " is named twice")
		}
		if err == nil {
			earlier := len(t.Entries())
			_, err = in.decideOne(t, item, choice.Files, d)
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
	return wire.Receipt{Message: fmt.Sprintf("%s %d items: %s", verb, len(ids), words.Few(ids))}, nil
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
	return fmt.Sprintf("%s was %s at Gate 4, and nothing was written: %s",
		s.item.ID, s.item.State, s.item.Note)
}

func (in *Inbox) decideOne(t *store.FileTx, item ledger.Item, files []string, d wire.DecideParams) (string, error) {
	if item.Checking {
		in.stopTrial(t.Tx, item.ID)
	}
	switch {
	case d.Reach() != model.Once && item.Kind != model.KindAction:
		return "", model.Errorf("--%s is for actions, and %s is not one, so nothing was decided", d.Reach(), item.ID).
			WithHint("leave it out to approve this item alone")
	case item.Kind == model.KindDrift:
		return decideDrift(t, item, files, d)
	case item.Kind == model.KindLoss:
		return in.decideLoss(t, item, files, d)
	case len(files) > 0:
		return "", model.Errorf("only drift is decided file by file, and %s is not drift", item.ID).
			WithHint("decide it whole")
	case item.Kind == model.KindHold:
		return in.releaseHold(t.Tx, item, d)
	case !d.Approve:
		return veto(t.Tx, item, d.Note), nil
	case item.Kind == model.KindAction:
		message, err := grant(t, item, d)
		if d.Reach() == model.Once && in.presence.since(item.ID) != nil {
			message = "Approved " + item.ID + "; the agent goes on"
		}
		return message, err
	case item.Kind == model.KindBlocked:
		return "", model.Errorf("%s cannot be approved: only you change the protected surface", item.ID).
			WithHint("dismiss it with `familiar veto %s`, or make the change yourself with `familiar edit`",
				item.ID)
	}
	item, err := in.apply(t, item, &d)
	if err == nil && item.State != model.Approved {
		err = stoppedAtGate{item}
	}
	return "Approved " + item.ID + "; changed " + words.Few(item.Files), err
}

// takeAsSeen takes a chosen item, if it still waits as the person saw it.
func takeAsSeen(t *store.FileTx, c wire.Choice) (ledger.Item, error) {
	item, err := t.Find(c.ID)
	switch {
	case err != nil:
		return item, err
	case item.State != model.Waiting:
		return item, model.Errorf("%s no longer waits: it was %s", item.ID, item.State).
			WithCode(model.CodeChanged)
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

func veto(t *store.Tx, item ledger.Item, note string) string {
	entry := itemEvent(item, model.ProposalVetoed, model.DecisionVetoed)
	if item.Kind == model.KindBlocked {
		entry = itemEvent(item, model.ProposalVetoed, model.DecisionDismissed)
	}
	entry.Note = note
	t.RecordByPerson(entry)
	end(t, item, moveVeto, note)
	return entry.Summary
}
