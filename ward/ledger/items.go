package ledger

import (
	"time"

	"familiar/model"
)

// Item is a waiting item with what the enforcer needs to decide it.
type Item struct {
	model.Item
	// Key is shared by the repeats that collapse into this item.
	Key string `json:"key,omitempty"`
	// Versions holds the change as Offered steps.
	Versions []model.Version  `json:"versions,omitempty"`
	Evidence []model.Evidence `json:"evidence,omitempty"`
	// GrantedUntil is when an approved action's one pass expires; zero once it is used.
	GrantedUntil time.Time `json:"granted_until,omitzero"`
	// UsedBy is the id of the call that used the pass.
	UsedBy string `json:"used_by,omitempty"`
	// Expired means that its window has ended and its evidence is being replayed.
	Expired bool `json:"expired,omitempty"`
	// LastEdit is a fingerprint of the edit last folded into a proposal, so that a retry changes nothing.
	LastEdit string `json:"last_edit,omitempty"`
	// Executable lists the new files of a proposal that are programs.
	Executable []string `json:"executable,omitempty"`

	// Arrived is when the last of a drift's files changed, by the file system's clock.
	Arrived time.Time `json:"arrived,omitzero"`
	// FileAlerts are a drift's alerts by file, so that each leaves with its file.
	FileAlerts map[string][]string `json:"file_alerts,omitempty"`
	// Link is where a drifted protected file newly leads.
	Link string `json:"link,omitempty"`
	// Oversized means that the drifted file is too large to store, so its Offered step has no After.
	Oversized bool `json:"oversized,omitempty"`
}

// Live reports whether the item waits, or still has a pass to give.
func (i Item) Live() bool { return i.State == model.Waiting || !i.GrantedUntil.IsZero() }

// Put stores an item.
func (b *Batch) Put(item Item) {
	b.items = append(b.items, item)
	var decided *int64
	answered := item.Kind == model.KindBlocked && item.Note != ""
	if item.State != model.Waiting && (item.Kind == model.KindProposal || item.Kind == model.KindAction || answered) {
		decided = new(item.Updated.UnixNano())
	}
	b.add(func(w *writer) {
		w.exec(`INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)`, Seq(item.ID), item.Key, item.Live(), decided, w.json(item))
	})
}

// LiveItems returns the live items, oldest first.
func (l *Ledger) LiveItems() ([]Item, error) {
	return records[Item](l, `SELECT record FROM items WHERE live ORDER BY seq`)
}

// Item returns the item that has the number in this id.
func (l *Ledger) Item(id string) (Item, bool, error) {
	return record[Item](l, `SELECT record FROM items WHERE seq = ?`, Seq(id))
}

// LastItem returns the newest item with this key.
func (l *Ledger) LastItem(key string) (Item, bool, error) {
	return record[Item](l, `SELECT record FROM items WHERE key = ? ORDER BY seq DESC LIMIT 1`, key)
}

// Decided returns the proposals, actions and blocked attempts with a note that ended last, newest first.
func (l *Ledger) Decided(limit int) ([]Item, error) {
	return records[Item](l, `SELECT record FROM items WHERE decided IS NOT NULL ORDER BY decided DESC, seq DESC LIMIT ?`, limit)
}

// ItemCount returns the number in the newest item's id.
func (l *Ledger) ItemCount() (int64, error) {
	count, _, err := record[int64](l, `SELECT coalesce(max(seq), 0) FROM items`)
	return count, err
}
