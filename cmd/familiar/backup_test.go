package main

import (
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
)

func TestAConnectedAgentWorksOnAfterARestore(t *testing.T) {
	n, _ := connectedNewcomer(t)
	before := n.enforcerStatus().PID
	n.run(0, "backup "+n.home+"/backup.db")
	n.run(0, "backup --restore "+n.home+"/backup.db")
	if n.enforcerStatus().PID == before {
		t.Error("the enforcer that had the replaced ledger open still runs")
	}
	n.hookGives(0, "ls")
	n.run(0, "audit verify")
}

func TestNothingInARestoredBackupActsByItself(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.run(0, "status")
	withLedger := func(use func(*ledger.Ledger)) {
		book, err := ledger.Open(n.paths.State)
		n.must(err)
		use(book)
		n.must(book.Close())
	}
	later := time.Now().Add(time.Hour)
	withLedger(func(book *ledger.Ledger) {
		var batch ledger.Batch
		batch.Put(ledger.Item{Item: model.Item{
			ID: "p-1", Kind: model.KindProposal, State: model.Waiting, Tier: model.TierAuto, Deadline: &later,
		}})
		batch.Put(ledger.Item{Item: model.Item{ID: "a-2", Kind: model.KindAction, State: model.Approved}, GrantedUntil: later})
		// This one has no window now, but would get one when its files came back.
		batch.Put(ledger.Item{Item: model.Item{
			ID: "p-3", Kind: model.KindProposal, State: model.Waiting, Tier: model.TierAuto, Stale: true,
		}})
		n.must(book.Commit(&batch))
	})
	n.run(0, "backup "+n.home+"/backup.db")
	n.run(0, "backup --restore "+n.home+"/backup.db")
	withLedger(func(book *ledger.Ledger) {
		live, err := book.LiveItems()
		n.must(err)
		if len(live) != 2 {
			t.Errorf("what is live: %+v", live)
		}
		for _, item := range live {
			if item.Deadline != nil || item.Tier != model.TierHumanReview || !item.PersonOnly {
				t.Errorf("this could apply by itself: %+v", item)
			}
		}
	})
}
