package ledger

// Setting is a named value of type T.
type Setting[T any] string

// Get returns the value, which is zero if it was never set.
func (s Setting[T]) Get(l *Ledger) (T, error) {
	value, _, err := record[T](l, `SELECT value FROM settings WHERE key = ?`, string(s))
	return value, err
}

// Set stores the value when the batch is committed.
func (s Setting[T]) Set(b *Batch, value T) {
	b.add(func(w *writer) {
		w.exec(`INSERT OR REPLACE INTO settings VALUES (?, ?)`, string(s), w.json(value))
	})
}
