package curation

import (
	"fmt"
	"slices"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Curator changes and reads a workspace's memory.
type Curator struct{ Store *store.Store }

// Review returns the first day in the review queue, and the marks on entries.
func (c Curator) Review() (model.Review, error) {
	view := c.Store.View()
	marks, err := view.Ledger.Marks()
	return model.Review{Since: view.Policy.ReviewSince(), UnusualSince: c.Store.UnusualSince(), Marks: marks}, err
}

// SetMarks marks entries as skipped or as new.
func (c Curator) SetMarks(p wire.MarkParams) (wire.Receipt, error) {
	verbs := map[model.Mark]string{model.MarkSkipped: "Skipped ", model.MarkNew: "Marked as new: "}
	verb, known := verbs[p.Mark]
	if !known {
		return wire.Receipt{}, fmt.Errorf("an entry can be marked %s or %s", model.MarkSkipped, model.MarkNew)
	}
	marked := 0
	err := c.Store.UpdateRecords(func(t *store.Tx) error {
		for _, id := range p.IDs {
			mark, notes, err := t.Ledger.Mark(id)
			if err != nil {
				return err
			}
			// An entry whose text MEMORY.md already had is marked promoted with no event, so only this frees it.
			if mark != model.MarkPromoted || p.Mark == model.MarkNew && slices.Equal(notes, []string{""}) {
				t.SetMark(id, p.Mark, nil)
				marked++
			}
		}
		t.Announce(wire.Update{Ledger: true, Memory: true})
		return nil
	})
	return wire.Receipt{Message: verb + words.Count(marked, "entry")}, err
}
