package ledger

import (
	"time"

	"familiar/model"
)

// Item is a waiting item with what the enforcer needs to decide it.
// A new field, here or in model.Item, also goes into itemRow.
type Item struct {
	model.Item
	// Key is shared by the repeats that collapse into this item.
	Key string
	// Versions holds the change as Offered steps.
	Versions []model.Version
	Evidence []model.Evidence
	// GrantedUntil is when an approved action's grant expires; zero once its one pass is used.
	GrantedUntil time.Time
	// UsedBy is the id of the call that used the pass.
	UsedBy string
	// Asker is a fingerprint of the session that last made an action's call.
	Asker string
	// Served means that the call which waited has run, under a grant that still stands.
	Served bool
	// Expired means that its window has ended and its evidence is being replayed.
	Expired bool
	// PersonOnly means that no revision of a proposal may apply by itself.
	PersonOnly bool
	// LastEdit is a fingerprint of the edit last folded into a proposal, so that a retry changes nothing.
	LastEdit string
	// Executable lists the new files of a proposal that are programs.
	Executable []string

	// Arrived is when the last of a drift's files changed, by the file system's clock.
	Arrived time.Time
	// FileAlerts are a drift's alerts by file, so that each leaves with its file.
	FileAlerts map[string][]string
	// Link is where a drifted protected file newly leads.
	Link string
	// Oversized means that the drifted file is too large to store, so its Offered step has no After.
	Oversized bool
}

// Live reports whether the item waits, or still has a pass to give.
func (i Item) Live() bool { return i.State == model.Waiting || !i.GrantedUntil.IsZero() }

// Put stores an item. If it waits, it lets go of the versions that it offered and has now replaced.
func (b *Batch) Put(item Item) {
	b.items = append(b.items, item)
	var decided *int64
	answered := item.Kind == model.KindBlocked && item.Note != ""
	if item.State != model.Waiting && (item.Kind == model.KindProposal || item.Kind == model.KindAction || answered) {
		decided = new(item.Updated.UnixNano())
	}
	b.add(func(c *commit) {
		if _, again := c.replaced[item.ID]; !again && len(item.Versions) > 0 {
			c.replaced[item.ID], _, _ = itemIn(c.query(selectItem, Seq(item.ID)))
		}
		c.exec(`INSERT OR REPLACE INTO items (seq, key, live, decided, record) VALUES (?, ?, ?, ?, ?)`,
			Seq(item.ID), item.Key, item.Live(), decided, c.json(itemRowOf(item)))
	})
}

const selectItem = `SELECT record FROM items WHERE seq = ?`

func itemIn(rows cursor) (Item, bool, error) {
	row, found, err := record[itemRow](rows)
	return row.item(), found, err
}

func itemsIn(rows cursor) ([]Item, error) {
	all, err := records[itemRow](rows)
	return convert(all, itemRow.item), err
}

// LiveItems returns the live items, oldest first.
func (l *Ledger) LiveItems() ([]Item, error) {
	return itemsIn(l.query(`SELECT record FROM items WHERE live ORDER BY seq`))
}

// Item returns the item that has the number in this id.
func (l *Ledger) Item(id string) (Item, bool, error) { return itemIn(l.query(selectItem, Seq(id))) }

// LastItem returns the newest item with this key.
func (l *Ledger) LastItem(key string) (Item, bool, error) {
	return itemIn(l.query(`SELECT record FROM items WHERE key = ? ORDER BY seq DESC LIMIT 1`, key))
}

// Decided returns the proposals, actions and blocked attempts with a note that ended last, newest first.
func (l *Ledger) Decided(limit int) ([]Item, error) {
	return itemsIn(l.query(
		`SELECT record FROM items WHERE decided IS NOT NULL ORDER BY decided DESC, seq DESC LIMIT ?`, limit))
}

// ItemCount returns the number in the newest item's id.
func (l *Ledger) ItemCount() (int64, error) {
	count, _, err := record[int64](l.query(`SELECT coalesce(max(seq), 0) FROM items`))
	return count, err
}

// LeaveToPerson ends a proposal's window for good. why follows "It does not apply by itself, because".
func (i *Item) LeaveToPerson(why string) {
	tier := model.Stricter(i.Tier, model.TierHumanReview)
	if tier != i.Tier {
		i.Alerts = append(i.Alerts, "It does not apply by itself, because "+why+".")
	}
	i.Tier = tier
	i.PersonOnly = true
	i.Deadline = nil
	i.Expired = false
}
