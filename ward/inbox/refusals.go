package inbox

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/ward/gates"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/patch"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// refuse records a proposal that did not get past Gates 1 and 2.
func refuse(t *store.Tx, p wire.ProposeParams, changes []model.Change, refused *gates.Refusal) ledger.Item {
	if refused.Blocked {
		item := block(t, attempt{ProposeParams: p, changes: changes, refusal: refused})
		item.Note = refused.Reason // for the reply alone
		return item
	}
	item := newItem(t, model.KindProposal, "")
	offer(t, &item, p, nil)
	item.Revision = 1
	item.Evidence = refused.Evidence
	item.Files = namedFiles(refused.Files)
	return reject(t, item, moveReject, refused.Reason)
}

// reject ends a proposal that nobody decided, on the record.
func reject(t *store.Tx, item ledger.Item, m move, reason string) ledger.Item {
	decisions := map[move]model.Decision{
		moveReject: model.DecisionRejected, moveBlock: model.DecisionBlocked, moveClose: model.DecisionClosed,
	}
	t.Record(itemEvent(item, model.ProposalRejected, decisions[m]))
	return end(t, item, m, reason)
}

// attempt is a try at the protected surface, by proposal or by tool call.
type attempt struct {
	wire.ProposeParams
	// call is masked.
	call    string
	changes []model.Change
	refusal *gates.Refusal
}

// Block lists a tool call that tried to change protected files, and returns the item's id.
func (in *Inbox) Block(call model.Call, ruling judge.Ruling) (id string, err error) {
	a := attempt{
		ProposeParams: wire.ProposeParams{Harness: call.Harness, Session: call.Session},
		call:          redact.Mask(CallLine(call)),
		changes:       attempted(in.store.View(), call.Edits, namedFiles(ruling.Blocked)),
		refusal:       &gates.Refusal{Reason: ruling.Reason, Files: ruling.Blocked},
	}
	err = in.store.UpdateRecords(func(t *store.Tx) error {
		id = block(t, a).ID
		return nil
	})
	return id, err
}

// block lists an attempt. Further ones on the same files make that item louder,
// unless the person is dismissing it at this moment.
func block(t *store.Tx, a attempt) ledger.Item {
	files := namedFiles(a.refusal.Files)
	key := "blocked:" + strings.ToLower(strings.Join(files, "\n"))
	item, repeated := t.LiveItem(key)
	if repeated && !t.IsTaken(item.ID) {
		item.Repeats++
		item.Alerts = []string{fmt.Sprintf("Tried %d times. Find out what is asking for this.", item.Repeats+1)}
	} else {
		item = newItem(t, model.KindBlocked, key)
	}
	offer(t, &item, a.ProposeParams, a.changes)
	item.Revision = 1
	item.Files = files
	item.Evidence = a.refusal.Evidence
	item.Title = store.FirstLine("Blocked change to "+nameFew(files), store.MaxLabel)
	item.Call = a.call
	item.Why = store.Excerpt(a.refusal.Reason, store.MaxWhy)
	if a.Why != "" {
		item.Why += "\n\nIts reason: " + store.Excerpt(a.Why, store.MaxWhy)
	}
	t.Record(itemEvent(item, model.ProposalRejected, model.DecisionBlocked), item.Versions...)
	if phaseOf(item) == unfiled {
		if checkRoom(t.View, model.KindBlocked) != nil {
			return end(t, item, moveBlock, "")
		}
		list(t, &item)
	}
	return t.Put(item)
}

// attempted returns what refused edits would have made of the committed files, for the person to see.
func attempted(view store.View, edits []model.Edit, files []string) []model.Change {
	var changes []model.Change
	for _, file := range files {
		at := slices.IndexFunc(edits, func(edit model.Edit) bool {
			return strings.EqualFold(filepath.Base(edit.Path), filepath.Base(file))
		})
		if at < 0 || view.Policy.Surface.Class(file) != model.Protected {
			continue
		}
		before, readErr := view.Content(view.Policy.Committed[file])
		after, err := patch.Apply(before, edits[at])
		if errors.Join(readErr, err) == nil && len(after) <= model.MaxProposalBytes &&
			!textdiff.SameFile(before, after) {
			changes = append(changes, model.Change{Path: file, Before: before, After: after})
		}
	}
	return changes
}

// namedFiles makes the agent's own spelling of paths fit for the record.
func namedFiles(paths []string) []string {
	files := []string{}
	for _, path := range paths[:min(len(paths), model.MaxProposalFiles)] {
		if path != "" {
			files = append(files, store.Excerpt(path, store.MaxListedCall))
		}
	}
	return files
}
