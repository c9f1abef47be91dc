package ledger

import "familiar/model"

// Batch is a set of changes that are committed together or not at all.
type Batch struct {
	steps    []func(*commit)
	entries  []*Entry
	items    []Item
	expected []model.Version
}

// commit is a batch while it is being written.
type commit struct {
	*transaction
	// predecessors has, for each version that the batch's events and items make, the one that it changes.
	predecessors map[string]string
	// replaced has the batch's items as they were stored before it, by id.
	replaced map[string]Item
}

func (b *Batch) add(step func(*commit)) { b.steps = append(b.steps, step) }

// exec adds a step of one statement.
func (b *Batch) exec(query string, args ...any) { b.add(func(c *commit) { c.exec(query, args...) }) }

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
	return l.write(func(t *transaction) {
		c := &commit{transaction: t, predecessors: b.predecessors(), replaced: map[string]Item{}}
		for _, step := range b.steps {
			step(c)
		}
		c.claimVersions(b)
		c.dropSuperseded(b)
	})
}
