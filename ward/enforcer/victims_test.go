package enforcer_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/keeper"
	"familiar/ward/wire"
)

func generation(n int) string { return strings.Repeat(fmt.Sprintf("generation %d\n", n), 200) }

func numbered(pattern string, count int) []string {
	files := make([]string, count)
	for i := range files {
		files[i] = fmt.Sprintf(pattern, i+1)
	}
	return files
}

func (r *crashRig) writeAll(files []string, text string) {
	for _, file := range files {
		r.ok(os.MkdirAll(filepath.Dir(r.abs(file)), 0o755))
		r.ok(os.WriteFile(r.abs(file), []byte(text), 0o644))
	}
}

// textOfAll fails unless the files all have the same text, and it is one of these.
func (r *crashRig) textOfAll(files []string, allowed ...string) string {
	r.Helper()
	text := r.read(files[0])
	equal(r.rig, files[0]+" is wholly old or wholly new", slices.Contains(allowed, text), true)
	for _, file := range files {
		equal(r.rig, file+" is as the others", r.read(file) == text, true)
	}
	return text
}

func (r *crashRig) eachIsWhole(files []string, allowed ...string) {
	r.Helper()
	for i := range files {
		r.textOfAll(files[i:i+1], allowed...)
	}
}

func (r *crashRig) decide(item model.Item, approve bool) (wire.Receipt, error) {
	return try(r.person, wire.Decide, wire.DecideParams{ID: item.ID, Revision: item.Revision, Approve: approve})
}

func (r *crashRig) markOf(id string) model.Mark {
	return call(r.rig, r.person, wire.Review, wire.None{}).Marks[id]
}

// isPromoted fails unless the memory file and the mark of the note's source agree.
func (r *crashRig) isPromoted(p wire.PromoteParams) bool {
	r.Helper()
	isThere := strings.Contains(r.read("MEMORY.md"), "- "+p.Text+"\n")
	equal(r.rig, "the source is marked", r.markOf(p.Sources[0].ID) == model.MarkPromoted, isThere)
	return isThere
}

func approvals(r *crashRig) victim {
	files := numbered("skills/s%d/SKILL.md", 3)
	r.writeAll(files, generation(0))
	var item model.Item
	var before string
	return victim{
		prepare: func() {
			before = r.read(files[0])
			text := generation(r.number)
			r.propose(put(files[0], text), put(files[1], text), put(files[2], text))
			item = r.only(model.KindProposal)
		},
		write:  func() (wire.Receipt, error) { return r.decide(item, true) },
		atKill: func() { r.eachIsWhole(files, before, generation(r.number)) },
		check: func() bool {
			made := r.textOfAll(files, before, generation(r.number)) != before
			if !made {
				r.veto(r.only(model.KindProposal).ID)
			}
			r.nothingWaits()
			return made
		},
	}
}

func promotions(r *crashRig) victim {
	var note wire.PromoteParams
	var undoes bool
	return victim{
		prepare: func() {
			note = promotion(fmt.Sprintf("fact %d.", r.number))
			if undoes = r.random.IntN(2) == 0; undoes {
				r.promote(note.Text)
			}
		},
		write: func() (wire.Receipt, error) {
			if undoes {
				return try(r.person, wire.Undo, wire.Ref{})
			}
			return try(r.person, wire.Promote, note)
		},
		check: func() bool {
			r.nothingWaits()
			return r.isPromoted(note) != undoes
		},
	}
}

// digests accepts or dismisses three cards in one step.
func digests(r *crashRig) victim {
	var p wire.DigestParams
	return victim{
		prepare: func() {
			p = wire.DigestParams{}
			accepts := r.random.IntN(3) > 0
			for _, id := range numbered(fmt.Sprint("c-", r.number, "-%d"), 3) {
				note := promotion("fact " + id + ".")
				sources := []string{note.Sources[0].ID}
				p.Hand.Cards = append(p.Hand.Cards, model.Card{ID: id, Op: model.CardAdd, Text: note.Text, Sources: sources})
				if accepts {
					p.Accept = append(p.Accept, wire.Acceptance{Card: id, MemoryChange: wire.MemoryChange{Promote: &note}})
				} else {
					p.Dismiss = append(p.Dismiss, model.Dismissal{Card: id, Sources: sources})
				}
			}
		},
		write: func() (wire.Receipt, error) { return try(r.person, wire.DecideDigest, p) },
		check: func() bool {
			r.nothingWaits()
			state := call(r.rig, r.person, wire.Digest, wire.None{}).State
			made := state.Offline.Cards[0].ID == p.Hand.Cards[0].ID
			for _, card := range p.Hand.Cards {
				equal(r.rig, card.ID+" is decided", r.markOf(card.ID) != "", made)
			}
			for _, accepted := range p.Accept {
				equal(r.rig, accepted.Card+" is in memory", r.isPromoted(*accepted.Promote), made)
			}
			for _, dismissal := range p.Dismiss {
				isIt := func(d model.Dismissal) bool { return d.Card == dismissal.Card }
				equal(r.rig, dismissal.Card+" is dismissed", slices.ContainsFunc(state.Dismissed, isIt), made)
			}
			return made
		},
	}
}

// bursts notices a change to many files, and keeps or restores them.
func bursts(r *crashRig) victim {
	files := numbered("skills/pulled/%d.py", 40) // enough to be synced as one
	r.writeAll(files, generation(0))
	var before string
	var keeps bool
	return victim{
		prepare: func() {
			before = r.read(files[0])
			keeps = r.random.IntN(3) == 0
			r.writeAll(files, generation(r.number))
		},
		write: func() (wire.Receipt, error) {
			if _, err := try(r.person, wire.Reload, wire.None{}); err != nil {
				return wire.Receipt{}, err
			}
			now, err := try(r.person, wire.Overview, wire.None{})
			if err != nil {
				return wire.Receipt{}, err
			}
			equal(r.rig, "items", len(now.Items), 1)
			return r.decide(now.Items[0], keeps)
		},
		atKill: func() { r.eachIsWhole(files, before, generation(r.number)) },
		check: func() bool {
			made := len(r.overview().Items) == 0
			if !made {
				r.textOfAll(files, generation(r.number))
				burst := r.only(model.KindDrift)
				equal(r.rig, "files that wait", len(burst.Files), len(files))
				r.veto(burst.ID)
			}
			if made && keeps {
				r.textOfAll(files, generation(r.number))
			} else {
				r.textOfAll(files, before)
			}
			return made
		},
	}
}

func rememberedNotes(r *crashRig) victim {
	r.child.At = r.Now()
	note := func() string { return fmt.Sprintf("Shelf %d is full", r.number) }
	var before []string
	return victim{
		prepare: func() {
			if r.exists(r.todaysLog()) {
				before = r.offeredIn(r.todaysLog())
			}
		},
		write: func() (wire.Receipt, error) {
			_, err := try(r.agent, wire.Remember, wire.RememberParams{Text: note()})
			return wire.Receipt{}, err
		},
		check: func() bool {
			made := !slices.Equal(r.offeredIn(r.todaysLog()), before)
			r.remember(note()) // as an agent would that heard no answer
			equal(r.rig, "the notes", fmt.Sprint(r.offeredIn(r.todaysLog())), fmt.Sprint(append(before, note())))
			return made
		},
	}
}

// grants gives and withdraws approvals, which are in the ledger or, for good, in the policy file.
func grants(r *crashRig) victim {
	project := r.TempDir()
	ask := func() model.Effect {
		push := shell(fmt.Sprint("s", r.number), "git push")
		push.Cwd = project
		return call(r.rig, r.agent, wire.Check, push).Effect
	}
	granted := func() (ids []string) {
		for _, grant := range call(r.rig, r.person, wire.Grants, wire.None{}) {
			ids = append(ids, grant.ID)
		}
		return ids
	}
	var given []string
	var approval wire.DecideParams
	return victim{
		prepare: func() {
			if given = granted(); given == nil {
				ask()
				item := r.only(model.KindAction)
				scope := []model.Scope{model.ForProject, model.Always}[r.random.IntN(2)]
				approval = wire.DecideParams{ID: item.ID, Revision: item.Revision, Approve: true, Scope: scope}
			}
		},
		write: func() (wire.Receipt, error) {
			if given != nil {
				return try(r.person, wire.Withdraw, wire.WithdrawParams{IDs: given})
			}
			return try(r.person, wire.Decide, approval)
		},
		check: func() bool {
			isGranted := granted() != nil
			if given != nil || isGranted {
				r.nothingWaits()
			} else {
				equal(r.rig, "what waits", r.only(model.KindAction).ID, approval.ID)
			}
			equal(r.rig, "the call passes", ask() == model.Allow, isGranted)
			return isGranted == (given == nil)
		},
	}
}

// indexing has a search store the words of a log that has grown.
func indexing(r *crashRig) victim {
	const log = "memory/2026-03-01.md"
	text := strings.Join(numbered("- Shelf %d of the seed library was counted again\n", 2000), "")
	query := func(n int) wire.RecallParams { return wire.RecallParams{Query: fmt.Sprintf("parcel%dx", n)} }
	return victim{
		prepare: func() {
			text += "- " + query(r.number).Query + " came\n"
			r.write(log, text)
			time.Sleep(60 * time.Millisecond) // a file that has only just changed is not stored
		},
		write: func() (wire.Receipt, error) {
			_, err := try(r.agent, wire.Recall, query(r.number))
			return wire.Receipt{}, err
		},
		check: func() bool {
			for _, n := range []int{r.number, 1 + r.random.IntN(r.number)} {
				found := call(r.rig, r.agent, wire.Recall, query(n))
				equal(r.rig, "it is found", len(found) > 0 && found[0].Line == 2000+n, true)
			}
			return true
		},
	}
}

// startCopying restarts the enforcer, which looks at the logs, and returns how to wait for their copies.
func (r *crashRig) startCopying() (copied func() error) {
	r.stop()
	// This is stored in the same commit as the rest, and is too short to be compressed.
	witness := fmt.Sprintf("%x", r.random.Uint64())
	r.write("memory/"+witness+".md", strings.ToUpper(witness)+"#")
	r.respawn()
	path := filepath.Join(r.Paths.State, keeper.FileName)
	return func() error {
		return r.await(func() bool {
			content, _ := os.ReadFile(path)
			_, err := os.Stat(path + "-journal")
			return err != nil && bytes.Contains(content, []byte(strings.ToUpper(witness)+"#"))
		})
	}
}

func (r *crashRig) removeAll(files []string) {
	for _, file := range files {
		r.ok(os.Remove(r.abs(file)))
	}
}

func (r *crashRig) awaitLoss(files []string) model.Item {
	r.Helper()
	r.watchFor(func() {}, func(now wire.Snapshot) bool { return len(now.Items) > 0 })
	loss := r.only(model.KindLoss)
	equal(r.rig, "what is lost", fmt.Sprint(loss.Files), fmt.Sprint(files))
	return loss
}

// copying deletes the logs after each kill, to see what is left of their copies.
func copying(r *crashRig) victim {
	logs := numbered("memory/2026-01-%02d.md", 28)
	text := generation(0)
	r.writeAll(logs, text)
	var before string
	var copied func() error
	return victim{
		prepare: func() {
			r.stop()
			before = text
			text += fmt.Sprintf("- line %d\n", r.number)
			r.writeAll(logs, text)
			copied = r.startCopying()
		},
		write:  func() (wire.Receipt, error) { return wire.Receipt{}, copied() },
		atKill: func() { r.removeAll(logs) },
		check: func() bool {
			r.veto(r.awaitLoss(logs).ID)
			text = r.textOfAll(logs, before, text)
			r.ok(r.startCopying()())
			return text != before
		},
	}
}

func restoring(r *crashRig) victim {
	logs := numbered("memory/2026-01-%02d.md", 5)
	r.writeAll(logs, generation(0))
	var loss model.Item
	return victim{
		prepare: func() {
			r.ok(r.startCopying()())
			r.nothingWaits()
			r.stop()
			r.removeAll(logs)
			r.respawn()
			loss = r.awaitLoss(logs)
		},
		write: func() (wire.Receipt, error) { return r.decide(loss, false) },
		check: func() bool {
			made := slices.ContainsFunc(logs, r.exists)
			if !made {
				r.veto(r.awaitLoss(logs).ID)
			}
			r.textOfAll(logs, generation(0))
			r.nothingWaits()
			return made
		},
	}
}

// migration starts the enforcer on a ledger of the first format, in a new workspace each time.
func migration(r *crashRig) victim {
	reference := fromFixture(r.TB, "1")
	r.child.At = call(reference, reference.local, wire.ShowEvent, wire.Ref{ID: "e-9"}).Event.At.Add(time.Minute)
	var listening func() error
	return victim{
		prepare: func() {
			r.stop()
			r.rig = fromFixture(r.TB, "1")
			listening = r.launch(r.child)
		},
		write: func() (wire.Receipt, error) { return wire.Receipt{}, listening() },
		check: func() bool {
			r.tellsTheKeptStory()
			r.audit()
			return true
		},
	}
}
