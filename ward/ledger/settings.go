package ledger

// Setting is a named value of type T, stored as its JSON. A new setting needs no migration.
type Setting[T any] string

// Get returns the value, which is zero if it was never set.
func (s Setting[T]) Get(l *Ledger) (T, error) {
	value, _, err := record[T](l.query(`SELECT value FROM settings WHERE key = ?`, string(s)))
	return value, err
}

// Set stores the value when the batch is committed.
func (s Setting[T]) Set(b *Batch, value T) {
	b.add(func(c *commit) { s.store(c.transaction, value) })
}

func (s Setting[T]) store(t *transaction, value T) {
	t.exec(`INSERT OR REPLACE INTO settings (key, value) VALUES (?, ?)`, string(s), t.json(value))
}

// PutSession stores the state of an agent session.
func PutSession[T any](b *Batch, id string, state T) {
	b.add(func(c *commit) {
		c.exec(`INSERT OR REPLACE INTO sessions (id, record) VALUES (?, ?)`, id, c.json(state))
	})
}

// Session returns the state of an agent session, which is zero for a new one.
func Session[T any](l *Ledger, id string) (T, error) {
	state, _, err := record[T](l.query(`SELECT record FROM sessions WHERE id = ?`, id))
	return state, err
}
