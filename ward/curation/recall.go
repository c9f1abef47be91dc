package curation

import (
	"maps"
	"slices"

	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Origins returns where each note that was promoted came from, by its id.
func (c Curator) Origins() (map[string]model.Provenance, error) {
	view := c.Store.View()
	doc, err := view.Disk.Read(view.Policy.MemoryFile)
	if err != nil {
		return nil, err
	}
	return view.Ledger.Origins(slices.Collect(maps.Keys(notes.Parse(doc).IDs())))
}

// Recall searches the logs and the committed memory for the agent.
func (c Curator) Recall(p wire.RecallParams) ([]wire.Recalled, error) {
	view := c.Store.View()
	inForce := view.Policy
	doc, err := view.Ledger.Exact(inForce.Committed[inForce.MemoryFile])
	if err != nil {
		return nil, err
	}
	limit := 20
	if p.Limit > 0 {
		limit = min(p.Limit, 200)
	}
	entries, _ := recall.Search(view.Paths.Workspace, inForce.MemoryFile, doc, p.Query, limit)
	found := []wire.Recalled{}
	for _, entry := range entries {
		found = append(found, wire.Recalled{
			File: entry.File, Line: entry.Line, Day: entry.Day,
			Heading: store.Excerpt(entry.Heading, store.MaxListedCall),
			Text:    store.Excerpt(entry.Masked(), 4*store.MaxListedCall),
		})
	}
	return found, nil
}
