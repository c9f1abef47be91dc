package ledger

import (
	"bytes"
	"database/sql"
	"errors"

	"familiar/model"
)

// Forget erases an event's words. The event itself stays in the chain.
func (b *Batch) Forget(id string) {
	b.add(func(w *writer) { w.exec(`INSERT OR REPLACE INTO contents VALUES (?, '', '{}', 1)`, Seq(id)) })
}

// Unlabel erases the words of an event that stays reversible.
func (b *Batch) Unlabel(id string) {
	b.add(func(w *writer) {
		w.exec(`UPDATE contents SET label = '', details = json_object('sources',
			json((SELECT json_group_array(json_remove(value, '$.text')) FROM json_each(details, '$.sources')))) WHERE seq = ?`, Seq(id))
	})
}

// Scrub replaces a stored version of a text file, or what is left of it by then, with what
// scrub leaves of it. by is the forget event, appended earlier in the batch.
func (b *Batch) Scrub(version string, scrub func([]byte) []byte, by *Entry) {
	b.add(func(w *writer) {
		var hash string
		var content []byte
		err := w.tx.QueryRow(`WITH RECURSIVE remains (hash) AS (SELECT ? UNION SELECT successor FROM erased JOIN remains USING (hash))
			SELECT hash, content FROM remains JOIN blobs USING (hash)`, version).Scan(&hash, &content)
		if errors.Is(err, sql.ErrNoRows) {
			return
		}
		w.err = errors.Join(w.err, err)
		if left := scrub(content); !bytes.Equal(left, content) {
			successor := Hash(left)
			w.keep(successor, section(left))
			w.erase(hash, successor, by)
		}
	})
}

// Erase is Scrub that leaves nothing.
func (b *Batch) Erase(version string, by *Entry) {
	b.add(func(w *writer) { w.erase(version, "", by) })
}

func (w *writer) erase(hash, successor string, by *Entry) {
	w.exec(`DELETE FROM blobs WHERE hash = ?`, hash)
	w.exec(`INSERT OR REPLACE INTO erased VALUES (?, ?, ?)`, hash, Seq(by.ID), successor)
}

// Shred empties the write-ahead log, where erased content would otherwise linger.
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
