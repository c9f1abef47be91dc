package enforcer_test

import (
	"os"
	"path/filepath"
	"testing"

	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// The first release wrote this ledger. It edited USER.md three times (e-2 to e-4), saw three versions of a
// binary file (e-6 to e-8), and forgot e-4 and e-7, which cut lines out of the versions around them.
func TestWhatAnEarlierReleaseScrubbedNeverPassesForTheOriginal(t *testing.T) {
	const kept = "../../testdata/ledgers/1-scrubbed"
	r := plain(t, nil)
	book, err := os.ReadFile(filepath.Join(kept, ledger.FileName))
	r.ok(err)
	r.ok(os.CopyFS(r.Paths.Workspace, os.DirFS(kept+"/workspace")))
	r.ok(os.MkdirAll(r.Paths.State, 0o700))
	r.ok(os.WriteFile(filepath.Join(r.Paths.State, ledger.FileName), book, 0o600))
	r.start()
	before := r.read("USER.md") + r.read("skills/store.bin")

	for _, id := range []string{"e-2", "e-3", "e-6", "e-8"} {
		if call(r, r.person, wire.ShowEvent, wire.Ref{ID: id}).Changes[0].Altered == nil {
			t.Errorf("%s is shown as the original", id)
		}
		refused(r, wire.Undo, wire.Ref{ID: id}, "erased")
	}
	refused(r, wire.Restore, wire.RestoreParams{Event: "e-3"}, "--partial")
	refused(r, wire.Restore, wire.RestoreParams{Event: "e-6", Partial: true}, "nothing was restored")
	equal(r, "the files", r.read("USER.md")+r.read("skills/store.bin"), before)

	partial := call(r, r.person, wire.Restore, wire.RestoreParams{Event: "e-3", Partial: true})
	r.has(partial.Message, "without the lines that e-5 erased")
}
