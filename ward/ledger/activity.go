package ledger

import (
	"slices"
	"time"

	"familiar/model"
)

// Record stores judged calls, oldest first.
func (b *Batch) Record(calls []model.Activity) {
	if len(calls) > 0 {
		b.add(func(w *writer) {
			w.exec(`INSERT INTO activity (at, calls) VALUES (?, ?)`, calls[len(calls)-1].At.Unix(), w.json(calls))
		})
	}
}

// Activity returns the latest judged calls, newest first.
func (l *Ledger) Activity(limit int) ([]model.Activity, error) {
	latest := []model.Activity{}
	for skip := 0; len(latest) < limit; skip++ {
		calls, found, err := record[[]model.Activity](l, `SELECT calls FROM activity ORDER BY seq DESC LIMIT 1 OFFSET ?`, skip)
		if !found {
			return latest, err
		}
		slices.Reverse(calls)
		latest = append(latest, calls...)
	}
	return latest[:limit], nil
}

// PruneActivity drops the calls judged before a time. Events are never pruned.
func (b *Batch) PruneActivity(before time.Time) {
	b.add(func(w *writer) { w.exec(`DELETE FROM activity WHERE at < ?`, before.Unix()) })
}

// PutSession stores the state of an agent session.
func PutSession[T any](b *Batch, id string, state T) {
	b.add(func(w *writer) { w.exec(`INSERT OR REPLACE INTO sessions VALUES (?, ?)`, id, w.json(state)) })
}

// Session returns the state of an agent session, which is zero for a new one.
func Session[T any](l *Ledger, id string) (T, error) {
	state, _, err := record[T](l, `SELECT record FROM sessions WHERE id = ?`, id)
	return state, err
}
