package curation

import (
	"maps"
	"slices"

	"familiar/model"
	"familiar/ward/ledger"
)

// Provenance returns where each note that was promoted came from, by its id. It reads only the memory
// file and those that the person has promoted or moved notes to, since there can be thousands of others.
func (c Curator) Provenance() (map[string]model.Provenance, error) {
	view := c.Store.View()
	layout := view.Layout()
	files := map[string]bool{layout.Main: true}
	for _, kind := range []model.Kind{model.KindPromotion, model.KindPrune} {
		err := view.Ledger.Walk(ledger.Filter{Kind: string(kind)}, func(event ledger.Entry) error {
			for _, file := range event.Files {
				files[file] = true
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	var ids []string
	for file := range files {
		doc, err := view.Disk.Read(file)
		if err != nil && file == layout.Main {
			return nil, err
		}
		ids = slices.AppendSeq(ids, maps.Keys(layout.File(file).Parse(doc).IDs()))
	}
	return view.Ledger.Origins(ids)
}
