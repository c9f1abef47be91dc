package main

import (
	"fmt"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
)

// age gives the ledger a past: vetoed proposals, two events each, and judged calls.
func (w workspace) age(events, calls int) {
	const eventsAtOnce, callsAtOnce = 100_000, 500_000
	book := must(ledger.Open(w.State))
	defer book.Close()
	now := time.Now().UTC()
	for left := events; left > 0; left -= eventsAtOnce {
		check(book.Commit(vetoes(must(book.ItemCount())+1, min(left, eventsAtOnce)/2, now)))
	}
	for left := calls; left > 0; left -= callsAtOnce {
		check(book.Commit(pastCalls(left, min(left, callsAtOnce), now)))
	}
}

func vetoes(first int64, count int, now time.Time) *ledger.Batch {
	var batch ledger.Batch
	for number := first; number < first+int64(count); number++ {
		item := ledger.Item{Item: model.Item{
			ID: fmt.Sprint("p-", number), Kind: model.KindProposal, State: model.Vetoed,
			Title: "An old idea", Files: []string{"TOOLS.md"}, Updated: now,
		}}
		offered := model.Step{After: batch.Keep(fmt.Append(nil, "retries: ", number%50_000))}
		item.Versions = []model.Version{{Path: "TOOLS.md", Offered: offered}}
		event := model.Event{
			Type: model.ProposalSubmitted, Kind: item.Kind, Item: item.ID, Familiar: "Wren", Files: item.Files,
			At: now, Summary: item.ID, Label: item.Title, Versions: item.Versions,
		}
		batch.Put(item)
		batch.Append(&ledger.Entry{Event: event})
		event.Type = model.ProposalVetoed
		event.Versions = nil
		event.Authorization = "Mara"
		batch.Append(&ledger.Entry{Event: event})
	}
	return &batch
}

// pastCalls makes so many of the calls that are left before now. There is one every three seconds,
// so ten million take most of a year, and a thousand make a session.
func pastCalls(left, count int, now time.Time) *ledger.Batch {
	const gap, inSession = 3 * time.Second, 1000
	var batch ledger.Batch
	for end := left - count; left > end; {
		calls := make([]model.Activity, min(inSession, left-end))
		session := fmt.Sprint("past-", left)
		for i := range calls {
			calls[i] = model.Activity{
				At: now.Add(-time.Duration(left) * gap), Harness: "claude", Session: session,
				Tool: "Bash", Text: "go test ./...", Effect: model.Allow,
			}
			left--
		}
		batch.Record(calls)
	}
	return &batch
}
