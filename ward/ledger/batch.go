package ledger

// Batch is a set of changes that are committed together or not at all.
type Batch struct {
	steps   []func(*writer)
	entries []*Entry
	items   []Item
}

func (b *Batch) add(step func(*writer)) { b.steps = append(b.steps, step) }

// Empty reports whether committing the batch would change nothing.
func (b *Batch) Empty() bool { return len(b.steps) == 0 }

// Entries returns the events in the batch. They have their ids once it is committed.
func (b *Batch) Entries() []*Entry { return b.entries }

// Items returns the items in the batch.
func (b *Batch) Items() []Item { return b.items }

// Commit makes the batch durable.
func (l *Ledger) Commit(b *Batch) error {
	if b.Empty() {
		return nil
	}
	return l.write(func(w *writer) {
		for _, step := range b.steps {
			step(w)
		}
	})
}
