package ledger

import (
	"slices"

	"familiar/model"
)

// A waiting item can change again and again, as when a skill keeps writing its own database.
// When it does, it lets go of the version that it offered before, unless anything else names that.
// The column versions.holder knows which without a search.

// forGood is the holder of a version that something other than one item's offer needs.
const forGood int64 = 0

// claim notes one more use of a version. A second holder makes it stay for good.
func (t *transaction) claim(hash string, holder int64) {
	if hash != "" {
		t.exec(`UPDATE versions SET holder = iif(holder IS NULL, ?2, 0)
			WHERE hash = ?1 AND (holder IS NULL OR holder NOT IN (0, ?2))`, hash, holder)
	}
}

// claimVersions notes every version that the batch's events and items name.
func (c *commit) claimVersions(b *Batch) {
	type use struct {
		hash   string
		holder int64
	}
	claimed := map[use]bool{}
	claim := func(hashes []string, holder int64) {
		for _, hash := range hashes {
			if !claimed[use{hash, holder}] {
				claimed[use{hash, holder}] = true
				c.claim(hash, holder)
			}
		}
	}
	for _, entry := range b.entries {
		offered, needed := usesOf(entry.Event)
		claim(offered, Seq(entry.Item))
		claim(needed, forGood)
	}
	for _, item := range b.items {
		offered, needed := usesOf(model.Event{Type: model.ProposalSubmitted, Versions: item.Versions})
		claim(offered, Seq(item.ID))
		claim(needed, forGood)
	}
}

// usesOf sorts the versions that an event names. It can do without those that it only submits.
func usesOf(e model.Event) (offered, needed []string) {
	if e.Type == model.ProposalSubmitted {
		e.Versions = slices.Clone(e.Versions)
		for i, v := range e.Versions {
			offered = append(offered, v.Offered.After)
			e.Versions[i].Offered.After = ""
		}
	}
	return offered, Hashes(e)
}

// supersededBy lists what a waiting item offered, and has now replaced. A deletion replaces
// nothing: the last content of a file that has gone may be the only copy.
func supersededBy(now, was Item) []string {
	if now.State != model.Waiting || was.State != model.Waiting {
		return nil
	}
	hasContent := map[string]bool{}
	stillOffered := map[string]bool{"": true}
	for _, v := range now.Versions {
		hasContent[v.Path] = v.Offered.After != ""
		stillOffered[v.Offered.After] = true
	}
	var replaced []string
	for _, v := range was.Versions {
		if hasContent[v.Path] && !stillOffered[v.Offered.After] {
			replaced = append(replaced, v.Offered.After)
		}
	}
	return replaced
}

// LetGo deletes those of the versions that no event or item has ever named.
func (b *Batch) LetGo(hashes ...string) {
	b.add(func(c *commit) {
		c.claimVersions(b)
		for _, hash := range hashes {
			unnamed := c.row(`SELECT id FROM versions WHERE hash = ? AND holder IS NULL`, hash)(new(int64))
			if doomed := c.chainOf(hash); unnamed && len(doomed) > 0 {
				c.deleteVersion(doomed, nil)
			}
		}
	})
}

// Unnamed lists the versions that were kept for a write that never came to be.
func (l *Ledger) Unnamed() ([]string, error) {
	return records[string](l.query(`SELECT json_quote(hash) FROM versions WHERE holder IS NULL`))
}

// dropSuperseded deletes the superseded versions that only their item held.
func (c *commit) dropSuperseded(b *Batch) {
	// A batch may put an item more than once, and only the last counts.
	for _, item := range slices.Backward(b.items) {
		for _, hash := range supersededBy(item, c.replaced[item.ID]) {
			held := c.row(`SELECT id FROM versions WHERE hash = ? AND holder = ?`, hash, Seq(item.ID))(new(int64))
			if doomed := c.chainOf(hash); held && len(doomed) > 0 {
				c.deleteVersion(doomed, nil)
				c.exec(`INSERT OR REPLACE INTO superseded (hash, item) VALUES (?, ?)`, hash, item.ID)
			}
		}
		delete(c.replaced, item.ID)
	}
}
