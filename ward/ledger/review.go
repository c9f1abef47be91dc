package ledger

import (
	"cmp"
	"encoding/json"
	"time"

	"familiar/model"
)

// Marks returns the promoted and skipped log entries.
func (l *Ledger) Marks() (map[string]model.Mark, error) {
	marks := map[string]model.Mark{}
	var entry string
	var mark model.Mark
	return marks, l.query(`SELECT entry, mark FROM marks`).each([]any{&entry, &mark}, func() error {
		marks[entry] = mark
		return nil
	})
}

// Mark returns the mark of a log entry and, if it was promoted, the ids that
// its note in MEMORY.md has had since.
func (l *Ledger) Mark(entry string) (mark model.Mark, notes []string, err error) {
	mark = model.MarkNew
	var note string
	rows := l.query(`SELECT mark, coalesce(note, '') FROM marks LEFT JOIN origins USING (event) WHERE entry = ?`, entry)
	err = rows.each([]any{&mark, &note}, func() error {
		notes = append(notes, note)
		return nil
	})
	return mark, notes, err
}

// SetMark marks a log entry. by is the promotion, appended earlier in the batch, or nil.
func (b *Batch) SetMark(entry string, mark model.Mark, by *Entry) {
	b.add(func(c *commit) {
		switch {
		case mark == model.MarkNew:
			c.exec(`DELETE FROM marks WHERE entry = ?`, entry)
		case by == nil:
			c.exec(`INSERT OR REPLACE INTO marks (entry, mark) VALUES (?, ?)`, entry, string(mark))
		default:
			c.exec(`INSERT OR REPLACE INTO marks (entry, mark, event) VALUES (?, ?, ?)`,
				entry, string(mark), Seq(by.ID))
		}
	})
}

// SetOrigin says that a note came from a promotion, appended earlier in the batch.
func (b *Batch) SetOrigin(note string, by *Entry) {
	b.add(func(c *commit) {
		c.exec(`INSERT OR REPLACE INTO origins (note, event) VALUES (?, ?)`, note, Seq(by.ID))
	})
}

// CarryOrigin gives a reworded or moved note the origin that it had under its old id.
func (b *Batch) CarryOrigin(from, to string) {
	b.exec(`INSERT OR REPLACE INTO origins (note, event) SELECT ?, event FROM origins WHERE note = ?`, to, from)
}

// Origins returns the provenance of those of the notes that were promoted.
func (l *Ledger) Origins(notes []string) (map[string]model.Provenance, error) {
	list, err := json.Marshal(notes)
	if err != nil {
		return nil, err
	}
	origins := map[string]model.Provenance{}
	var note string
	var seq int64
	var recorded, details []byte
	rows := l.query(`SELECT note, seq, record -> 'recorded_at', coalesce(details, '{}')
		FROM origins JOIN events ON events.seq = origins.event LEFT JOIN contents USING (seq)
		WHERE note IN (SELECT value FROM json_each(?))`, string(list))
	return origins, rows.each([]any{&note, &seq, &recorded, &details}, func() error {
		at, atErr := decode[time.Time](recorded)
		row, rowErr := decode[detailsRow](details)
		origins[note] = model.Provenance{Event: EventID(seq), At: at, Sources: row.details().Sources}
		return cmp.Or(atErr, rowErr)
	})
}
