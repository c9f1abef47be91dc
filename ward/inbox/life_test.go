package inbox

import (
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/store/disk"
)

func openStore(t *testing.T) *store.Store {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	paths := model.LocateIn(t.TempDir(), t.TempDir())
	lock, err := disk.LockWorkspace(paths.Workspace)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(lock.Release)
	s, err := store.Open(store.Options{Paths: paths, ListDrift: ListDrift}, lock)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestAMoveThatIsNotAllowedStoresNothing(t *testing.T) {
	s := openStore(t)
	for want, plan := range map[string]func(*store.Tx){
		"is waiting, so it cannot be vetoed": func(tx *store.Tx) {
			end(tx, listCall(tx, model.KindHold, "", ShownCall{}), moveVeto, "")
		},
		"is waiting, so it cannot be approved": func(tx *store.Tx) {
			end(tx, listCall(tx, model.KindBlocked, "", ShownCall{}), moveApprove, "")
		},
		"is approved, so it cannot use its pass": func(tx *store.Tx) {
			action := end(tx, listCall(tx, model.KindAction, "", ShownCall{}), moveApprove, "")
			usePass(tx, &action, "first")
			usePass(tx, &action, "second")
		},
		"is stale, so it cannot be approved": func(tx *store.Tx) {
			proposal := newItem(tx, model.KindProposal, "")
			revise(tx, &proposal)
			markStale(tx, &proposal, true)
			finishChecks(tx, &proposal, false)
			end(tx, proposal, moveApprove, "")
		},
	} {
		err := s.UpdateRecords(func(tx *store.Tx) error {
			plan(tx)
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if item, found, _ := s.View().Ledger.LastItem(""); found {
		t.Errorf("stored %+v", item)
	}
}

func TestEveryPhaseCanBeReachedAndEveryOpenOneLeft(t *testing.T) {
	ends := []phase{approved, vetoed, rejected, blocked, closed}
	prefixes := map[string]bool{"": true, "e": true} // events have e
	for _, kind := range model.ItemKinds() {
		if prefixes[idPrefix(kind)] {
			t.Errorf("%s has no prefix of its own", kind)
		}
		prefixes[idPrefix(kind)] = true

		reached := map[phase]bool{}
		for queue := []phase{unfiled}; len(queue) > 0; queue = queue[1:] {
			from := queue[0]
			if reached[from] {
				continue
			}
			reached[from] = true
			canEnd := from == unfiled || slices.Contains(ends, from)
			for _, r := range rulesOf(kind) {
				if slices.Contains(r.from, from) {
					queue = append(queue, r.to...)
					canEnd = canEnd || slices.Contains(ends, r.to[0])
				}
			}
			if !canEnd {
				t.Errorf("a %s that is %s can never end", kind, from)
			}
		}
		for m, r := range rulesOf(kind) {
			for _, from := range r.from {
				if !reached[from] {
					t.Errorf("a %s can %s when %s, which it never is", kind, m, from)
				}
			}
		}
	}
}
