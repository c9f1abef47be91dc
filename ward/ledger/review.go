package ledger

import (
	"encoding/json"

	"familiar/model"
)

// Marks returns the promoted and skipped log entries.
func (l *Ledger) Marks() (map[string]model.Mark, error) {
	marks := map[string]model.Mark{}
	var entry string
	var mark model.Mark
	return marks, l.each(`SELECT entry, mark FROM marks`, nil, []any{&entry, &mark}, func() error {
		marks[entry] = mark
		return nil
	})
}

// Mark returns the mark of a log entry and, if it was promoted, the ids that
// its note in MEMORY.md has had since.
func (l *Ledger) Mark(entry string) (mark model.Mark, notes []string, err error) {
	mark = model.MarkNew
	var note string
	err = l.each(`SELECT mark, coalesce(note, '') FROM marks LEFT JOIN origins USING (event) WHERE entry = ?`,
		[]any{entry}, []any{&mark, &note}, func() error {
			notes = append(notes, note)
			return nil
		})
	return mark, notes, err
}

// SetMark marks a log entry. by is the promotion, appended earlier in the batch, or nil.
func (b *Batch) SetMark(entry string, mark model.Mark, by *Entry) {
	b.add(func(w *writer) {
		switch {
		case mark == model.MarkNew:
			w.exec(`DELETE FROM marks WHERE entry = ?`, entry)
		case by == nil:
			w.exec(`INSERT OR REPLACE INTO marks VALUES (?, ?, NULL)`, entry, string(mark))
		default:
			w.exec(`INSERT OR REPLACE INTO marks VALUES (?, ?, ?)`, entry, string(mark), Seq(by.ID))
		}
	})
}

// SetOrigin says that a note came from a promotion, appended earlier in the batch.
func (b *Batch) SetOrigin(note string, by *Entry) {
	b.add(func(w *writer) { w.exec(`INSERT OR REPLACE INTO origins VALUES (?, ?)`, note, Seq(by.ID)) })
}

// CarryOrigin gives a reworded or moved note the origin that it had under its old id.
func (b *Batch) CarryOrigin(from, to string) {
	b.add(func(w *writer) {
		w.exec(`INSERT OR REPLACE INTO origins SELECT ?, event FROM origins WHERE note = ?`, to, from)
	})
}

// Origins returns the provenance of those of the notes that were promoted.
func (l *Ledger) Origins(notes []string) (map[string]model.Provenance, error) {
	list, err := json.Marshal(notes)
	if err != nil {
		return nil, err
	}
	origins := map[string]model.Provenance{}
	var note string
	var text []byte
	return origins, l.each(`SELECT note, json_object('event', record ->> 'event_id', 'at', record ->> 'recorded_at',
			'sources', details -> 'sources')
		FROM origins JOIN events ON events.seq = origins.event LEFT JOIN contents USING (seq)
		WHERE note IN (SELECT value FROM json_each(?))`, []any{string(list)}, []any{&note, &text}, func() error {
		var origin model.Provenance
		if err := json.Unmarshal(text, &origin); err != nil {
			return l.damaged(err)
		}
		origins[note] = origin
		return nil
	})
}
