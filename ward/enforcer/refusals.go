package enforcer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/patch"
	"familiar/ward/wire"
)

// refuse records a proposal that did not get past Gates 1 and 2.
func (t *txn) refuse(p wire.ProposeParams, changes []model.Change, refused *gates.Refusal) ledger.Item {
	if refused.Blocked {
		item := t.block(attempt{ProposeParams: p, changes: changes, refusal: refused})
		item.State = model.Blocked
		item.Note = refused.Reason
		return item
	}
	item := t.unlisted(model.KindProposal, "")
	t.offer(&item, p, nil)
	item.Revision = 1
	item.Evidence = refused.Evidence
	item.Files = namedFiles(refused.Files)
	return t.reject(item, model.Rejected, refused.Reason)
}

func (t *txn) reject(item ledger.Item, state model.State, reason string) ledger.Item {
	t.record(itemEntry(item, model.ProposalRejected, string(state)))
	return t.end(item, state, reason)
}

// attempt is a try at the protected surface, by proposal or by tool call.
type attempt struct {
	wire.ProposeParams
	call    string
	changes []model.Change
	refusal *gates.Refusal
}

// block lists an attempt. Further ones on the same files make that item louder.
func (t *txn) block(a attempt) ledger.Item {
	files := namedFiles(a.refusal.Files)
	key := "blocked:" + strings.ToLower(strings.Join(files, "\n"))
	item, repeated := t.e.liveItem(key)
	if repeated {
		item.Repeats++
		item.Alerts = []string{fmt.Sprintf("Tried %d times. Find out what is asking for this.", item.Repeats+1)}
	} else if listed, err := t.newItem(model.KindBlocked, key); err == nil {
		item = listed
	} else {
		item = t.unlisted(model.KindBlocked, key)
		item.State = model.Blocked
	}
	if a.changes == nil {
		a.changes = t.attempted(a.Edits, files)
	}
	revisions := t.offer(&item, a.ProposeParams, a.changes)
	item.Revision = 1
	item.Files = files
	item.Evidence = a.refusal.Evidence
	item.Title = firstLine("Blocked change to "+listFiles(files), maxLabel)
	item.Call = redact.Mask(a.call)
	item.Why = excerpt(a.refusal.Reason, maxWhy)
	if a.Why != "" {
		item.Why += "\n\nIts reason: " + excerpt(a.Why, maxWhy)
	}
	t.record(itemEntry(item, model.ProposalRejected, "blocked"), revisions...)
	return t.put(item)
}

// attempted returns what refused edits would have made of the committed files, for the person to see.
func (t *txn) attempted(edits []model.Edit, files []string) []model.Change {
	var changes []model.Change
	for _, file := range files {
		at := slices.IndexFunc(edits, func(edit model.Edit) bool {
			return strings.EqualFold(filepath.Base(edit.Path), filepath.Base(file))
		})
		if at < 0 || t.policy.surface.Class(file) != model.Protected {
			continue
		}
		before, readErr := t.content(t.policy.committed[file])
		after, err := patch.Apply(before, edits[at])
		if errors.Join(readErr, err) == nil && len(after) <= model.MaxProposalBytes && (step{before, after}).changed() {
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
			files = append(files, excerpt(path, maxListedCall))
		}
	}
	return files
}
