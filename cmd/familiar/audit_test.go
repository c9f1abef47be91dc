package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"

	"familiar/model"
	"familiar/ward/ledger"
)

// addEvents lengthens the desk's chain without the cost of a write for each event.
func (d *desk) addEvents(count int) {
	d.t.Helper()
	book, err := ledger.Open(d.status().State)
	if err != nil {
		d.t.Fatal(err)
	}
	defer book.Close()
	var batch ledger.Batch
	for i := range count {
		batch.Append(&ledger.Entry{Event: model.Event{
			Type: model.ProposalVetoed, Kind: model.KindProposal, Familiar: "wren", Item: fmt.Sprint("p-", i),
			Summary: "Vetoed", Label: "a title", Note: `<not> "this" & café`,
		}})
	}
	if err := book.Commit(&batch); err != nil {
		d.t.Fatal(err)
	}
}

func TestAuditPagesInOrderAndStaysTrueToItsHashes(t *testing.T) {
	d := newDesk(t)
	const eventsPerPage = 1000
	const total = 2*eventsPerPage + 1
	d.addEvents(total - 1)
	for last, want := range map[int]int{1: 1, eventsPerPage: eventsPerPage, eventsPerPage + 5: eventsPerPage + 5, total: total, total + 1: total} {
		var records []json.RawMessage
		if err := json.Unmarshal(d.familiar("", "audit", "--json", "--last", fmt.Sprint(last)), &records); err != nil || len(records) != want {
			t.Fatalf("--last %d: %d records, %v", last, len(records), err)
		}
		for i, record := range records {
			var event model.Event
			if err := json.Unmarshal(record, &event); err != nil || event.ID != ledger.EventID(int64(total-want+i+1)) {
				t.Fatalf("--last %d: record %d is %s, %v", last, i, record, err)
			}
			hashed := bytes.Replace(record, fmt.Appendf(nil, `,"hash":%q`, event.Hash), nil, 1)
			if fmt.Sprintf("%x", sha256.Sum256(hashed)) != event.Hash {
				t.Fatalf("does not match its hash: %s", record)
			}
		}
	}
}

func TestVerifyFailsOnAnEventThatCannotBeTrue(t *testing.T) {
	d := newDesk(t)
	book, err := ledger.Open(d.status().State)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	var batch ledger.Batch
	batch.Append(&ledger.Entry{Event: model.Event{Type: model.MemoryAdmitted, Kind: model.KindPromotion, Familiar: "wren", SourceAttestation: "ward_updated:e-99"}})
	if err := book.Commit(&batch); err != nil {
		t.Fatal(err)
	}
	cmd := d.command("familiar", "audit", "verify")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(out, []byte("not intact at e-2")) {
		t.Errorf("%v: %s", err, out)
	}
}
