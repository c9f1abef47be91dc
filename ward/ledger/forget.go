package ledger

import (
	"bytes"

	"familiar/model"
)

// Forget erases an event's words. The event itself stays in the chain.
func (b *Batch) Forget(id string) {
	b.exec(`INSERT OR REPLACE INTO contents (seq, label, details, forgotten) VALUES (?, '', '{}', 1)`, Seq(id))
}

// Unlabel erases the words of an event that stays reversible.
func (b *Batch) Unlabel(id string) {
	b.exec(`UPDATE contents SET label = '', details = json_object('sources', json((
		SELECT json_group_array(json_remove(value, '$.text')) FROM json_each(details, '$.sources')
	))) WHERE seq = ?`, Seq(id))
}

// Scrub replaces a stored version of a text file, or what is left of it by then, with what
// scrub leaves of it. by is the forget event, appended earlier in the batch.
func (b *Batch) Scrub(version string, scrub func([]byte) []byte, by *Entry) {
	b.add(func(c *commit) {
		doomed := c.chainOf(c.remains(version).Hash)
		if len(doomed) == 0 {
			return
		}
		var content bytes.Buffer
		c.copyVersion(&content, doomed)
		left := scrub(content.Bytes())
		if bytes.Equal(left, content.Bytes()) {
			return
		}
		successor := versionRow{hash: Hash(left), size: int64(len(left)), generation: doomed.version().generation}
		var heir chain
		if left != nil && !c.has(successor.hash) {
			heir = c.insertVersion(successor, bytes.NewReader(left), doomed.bases())
			c.revive(successor.hash)
		}
		c.claim(successor.hash, forGood)
		c.deleteVersion(doomed, heir)
		c.noteErasure(doomed.version().hash, successor.hash, by)
	})
}

// Erase is Scrub that leaves nothing.
func (b *Batch) Erase(version string, by *Entry) {
	b.add(func(c *commit) {
		if doomed := c.chainOf(version); len(doomed) > 0 {
			c.deleteVersion(doomed, nil)
		}
		c.noteErasure(version, "", by)
	})
}

func (t *transaction) noteErasure(hash, successor string, by *Entry) {
	t.exec(`INSERT OR REPLACE INTO erased (hash, event, successor) VALUES (?, ?, ?)`, hash, Seq(by.ID), successor)
}

// Shred empties the write-ahead log, where erased content would otherwise linger.
// The file then shrinks by what was erased.
func (l *Ledger) Shred() error {
	l.writing.Lock()
	defer l.writing.Unlock()
	var busy, pages, moved int
	if err := l.db.QueryRow(`PRAGMA wal_checkpoint(truncate)`).Scan(&busy, &pages, &moved); err != nil {
		return l.explain(err)
	}
	if busy != 0 {
		return model.Errorf("another program is reading %s, so a copy may remain in its log", l.path).
			WithHint("close it and forget again")
	}
	return nil
}
