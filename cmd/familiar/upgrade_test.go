package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"familiar/ward/ledger"
)

func TestALongUpgradeIsShownAndNeverStartedByAPrompt(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	path := filepath.Join(n.paths.State, ledger.FileName)
	n.must(os.RemoveAll(n.paths.State))
	n.must(os.MkdirAll(n.paths.State, 0o700))
	n.put(path, n.get("../../testdata/ledgers/1/ledger.db"))
	db, err := sql.Open("sqlite", path)
	n.must(err)
	large := make([]byte, 2<<20)
	_, err = db.Exec(`INSERT INTO blobs VALUES (?, ?)`, ledger.Hash(large), large)
	n.must(err)
	n.must(db.Close())
	before := n.get(path)

	n.run(0, "status --prompt", "see familiar status")
	if n.get(path) != before {
		t.Error("the prompt changed the ledger")
	}
	n.run(0, "audit verify", "Upgrading the ledger", "100%", "intact")
}
