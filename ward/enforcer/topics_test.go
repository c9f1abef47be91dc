package enforcer_test

import (
	"os"
	"path/filepath"
	"testing"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/ward/wire"
)

func promotionTo(file, text string) wire.PromoteParams {
	params := promotion(text)
	params.File = file
	return params
}

func TestTopicFileHasHistoryAndNoDrift(t *testing.T) {
	r := warded(t).start()
	kept := call(r, r.person, wire.Promote, promotionTo("people", "Mara keeps bees"))
	equal(r, "the new file", r.read("memory/people.md"), "# People\n\n- Mara keeps bees\n")
	equal(r, "its origin", call(r, r.person, wire.Origins, wire.None{})[kept.Item].Event, kept.Event)
	equal(r, "a second time", call(r, r.person, wire.Promote, promotionTo("People.md", "Mara keeps bees")).Event, "")
	equal(r, "the same id in MEMORY.md", r.promote("Mara keeps bees").Item == kept.Item, false)

	r.write("memory/people.md", r.read("memory/people.md")+"\n## Family\n\n- Oskar is her brother\n")
	r.nothingWaits()
	retired := call(r, r.person, wire.Prune, wire.PruneParams{Op: wire.PruneRetire, IDs: []string{kept.Item}})
	r.lacks(r.read("memory/people.md"), "bees")
	r.undo(retired.Event)
	r.has(r.read("memory/people.md"), "bees", "Oskar")

	opened := call(r, r.person, wire.Read, wire.Ref{ID: "memory/people.md"})
	edit := model.Change{Path: opened.Path, Before: opened.Disk, After: []byte("- By hand\n")}
	edited := call(r, r.person, wire.Write, wire.WriteParams{Changes: []model.Change{edit}})
	equal(r, "the edit", r.read("memory/people.md"), "- By hand\n")
	r.undo(edited.Event)
	r.has(r.read("memory/people.md"), "Oskar")
	r.nothingWaits()
}

func TestTargetStaysInsideMemory(t *testing.T) {
	r := warded(t).start()
	outside := t.TempDir()
	r.write("memory/boat/engine.md", "- It is a diesel\n")
	r.ok(os.Symlink(outside, r.abs("memory/linked")))
	r.ok(os.Symlink(r.abs("SOUL.md"), r.abs("memory/soul.md")))
	for _, name := range []string{
		"../x", "memory/../../x", filepath.Join(outside, "x.md"), "SOUL.md", "memory/../AGENTS.md",
		"2026-03-04", "memory/.hidden/x", "x.txt", "memory/",
	} {
		refused(r, wire.Promote, promotionTo(name, "planted"), "nor a topic file")
	}
	for _, name := range []string{"linked/x", "memory/soul.md"} {
		refused(r, wire.Promote, promotionTo(name, "planted"), "symlink")
	}

	// Undo, too, must not go through a folder that has become a link since.
	gone := model.Change{Path: "memory/boat/engine.md", Before: []byte("- It is a diesel\n")}
	removed := call(r, r.person, wire.Write, wire.WriteParams{Changes: []model.Change{gone}})
	r.ok(os.RemoveAll(r.abs("memory/boat")))
	r.ok(os.Symlink(outside, r.abs("memory/boat")))
	refused(r, wire.Undo, wire.Ref{ID: removed.Event}, "symlink")
	left, err := os.ReadDir(outside)
	r.ok(err)
	equal(r, "files outside", len(left), 0)
}

func TestArchivingLeavesEarlierPointers(t *testing.T) {
	const earlier = "## Boat\n\n- More in `memory/engine.md`\n"
	r := warded(t).start()
	r.setMemory(earlier + "- It leaks\n")
	archiveAll := func() wire.PruneParams {
		ids := notes.IDs(notes.Parse([]byte(r.read("MEMORY.md"))).Notes)
		return wire.PruneParams{Op: wire.PruneArchive, IDs: ids, File: "boat"}
	}
	equal(r, "receipt", call(r, r.person, wire.Prune, archiveAll()).Message, "Archived 1 entry")
	equal(r, "memory", r.read("MEMORY.md"), earlier+"- More in `memory/boat.md`\n")
	equal(r, "the archive", r.read("memory/boat.md"), "# Boat\n\n- It leaks\n")
	refused(r, wire.Prune, archiveAll(), "nothing to archive")
}

func TestSeveralChangesAreOneStep(t *testing.T) {
	const before = "## Setup\n\n- Model: alpha\n- Fern reminder on Fridays\n\n## Boat\n\n- It is blue\n- It leaks\n"
	r := warded(t).start()
	r.setMemory(before)
	had := notes.Parse([]byte(before)).Notes
	replacement := promotion("Model: beta")
	replacement.Replace = had[0].ID
	changes := []wire.MemoryChange{
		{Promote: &replacement},
		{Promote: new(promotionTo("people", "Mara keeps bees"))},
		{Prune: &wire.PruneParams{Op: wire.PruneRetire, IDs: []string{had[1].ID}}},
		{Prune: &wire.PruneParams{Op: wire.PruneArchive, IDs: []string{had[2].ID, had[3].ID}, File: "boat"}},
	}
	refused(r, wire.Curate, wire.CurateParams{Changes: append(changes, changes[2])}, "no such entry")
	equal(r, "after a refusal", r.read("MEMORY.md"), before)
	equal(r, "a file after a refusal", r.exists("memory/people.md"), false)

	call(r, r.person, wire.Curate, wire.CurateParams{Changes: changes})
	equal(r, "memory", r.read("MEMORY.md"), "## Setup\n\n- Model: beta\n\n## Boat\n\n- More in `memory/boat.md`\n")
	equal(r, "the archive", r.read("memory/boat.md"), "# Boat\n\n- It is blue\n- It leaks\n")
	origins := call(r, r.person, wire.Origins, wire.None{})
	equal(r, "origins", len(origins), 2)
	for _, origin := range origins {
		equal(r, "sources of one note", len(origin.Sources), 1)
	}
	r.nothingWaits()

	r.undo("")
	equal(r, "after undo", r.read("MEMORY.md"), before)
	equal(r, "topic files", r.exists("memory/people.md") || r.exists("memory/boat.md"), false)
	equal(r, "marks", len(call(r, r.person, wire.Review, wire.None{}).Marks), 0)
	r.nothingWaits()
}

func TestBothOfHermessFilesAreWatched(t *testing.T) {
	for _, file := range []string{model.HermesMemoryFile, model.HermesUserFile} {
		r := plain(t, map[string]string{
			"SOUL.md": "Be kind.\n", model.HermesMemoryFile: "One\n§\nTwo", model.HermesUserFile: "Mara\n§\nBees",
		}).start()
		r.write(file, r.read(file)+"\n§\nThe agent may add this")
		r.nothingWaits()
		r.write(file, "")
		equal(r, "the drift", r.only(model.KindDrift).Files[0], file)
	}
}
