package store

import (
	"slices"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/ledger"
	"familiar/ward/loaded"
	"familiar/ward/wire"
)

// followed is what was loaded when files were last taken as committed for that reason.
// It is empty in a ledger that was begun before any were.
const followed ledger.Setting[ward.Loaded] = "loaded"

// followLoaded commits the files that have come under guard through an upgrade, a connection or an
// import of the person's, so that they do not show as drift. Each round may find further imports.
func (s *Store) followLoaded() error {
	places := loaded.Find(s.options.Paths)
	for range loaded.MaxHops + 2 {
		p := s.Policy()
		before, err := followed.Get(s.ledger)
		if err != nil || before.Equal(p.reading.Loaded) && places.Equal(p.reading.Places.Loaded) {
			return err
		}
		_, err = s.runFileTx(func(t *FileTx) error {
			next := *p
			next.reading.Places = places
			t.Policy = &next
			t.setCommitted(p.Committed)
			followed.Set(&t.Batch, t.Policy.reading.Loaded)
			if slices.Equal(before.Instructions, places.Instructions) {
				before.Targets = places.Targets // what a link newly leads to is drift
			}
			known := before.Surface(p.Ward, p.MemoryFile)
			t.adopt(t.unseenFiles(p.Committed[p.Path(model.WardFile)], func(path string) bool {
				return known.Class(path) == model.Ordinary
			}))
			t.Announce(wire.Update{Ledger: true}) // there may be new folders to watch
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
