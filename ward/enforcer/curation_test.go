package enforcer_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/harness"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// someMemory returns a MEMORY.md saved in one of the ways that people save it.
func someMemory(random *rand.Rand) string {
	var text strings.Builder
	bullet := []string{"-", "*", "+"}[random.IntN(3)]
	for _, section := range []string{"Home", "People", "予定"}[random.IntN(3):] {
		fmt.Fprintf(&text, "## %s\n%s", section, strings.Repeat("\n", random.IntN(2)))
		for i := range random.IntN(4) {
			fmt.Fprintf(&text, "%s %s fact %d\n", bullet, section, i)
		}
	}
	doc := []string{"", "\ufeff", "# Memory\n\n"}[random.IntN(3)] + text.String()
	doc = strings.TrimSuffix(doc, strings.Repeat("\n", random.IntN(2)))
	return strings.ReplaceAll(doc, "\n", []string{"\n", "\r\n"}[random.IntN(2)])
}

func (r *rig) setMemory(doc string) {
	r.Helper()
	call(r, r.local, wire.Write, wire.WriteParams{Changes: []model.Change{{Path: "MEMORY.md", Before: []byte(r.read("MEMORY.md")), After: []byte(doc)}}})
}

func TestPromoteThenUndoRestoresTheBytes(t *testing.T) {
	r := warded(t).start()
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 25 {
		doc := someMemory(random)
		r.setMemory(doc)
		text := fmt.Sprintf("Mara likes trains %d", i)
		r.promote(text)
		r.has(r.read("MEMORY.md"), text)
		r.undo("")
		equal(r, "bytes", r.read("MEMORY.md"), doc)
	}
	equal(r, "marks", len(call(r, r.person, wire.Review, wire.None{}).Marks), 0)
}

func TestPromotionSurvivesKeepingAndRestoringDrift(t *testing.T) {
	r := warded(t).start()
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 20 {
		r.setMemory(someMemory(random))
		r.write("MEMORY.md", someMemory(random)+"\n- slipped in\n")
		text := fmt.Sprintf("Mara likes trains %d", i)
		keep := i%2 == 0
		promoted := r.promote(text)
		r.has(r.read("MEMORY.md"), text, "slipped in")
		drift := r.only(model.KindDrift)
		call(r, r.person, wire.Decide, wire.DecideParams{ID: drift.ID, Revision: drift.Revision, Approve: keep})
		r.has(r.read("MEMORY.md"), text)
		equal(r, "the outside edit", strings.Contains(r.read("MEMORY.md"), "slipped in"), keep)
		r.undo(promoted.Event)
		r.lacks(r.read("MEMORY.md"), text)
		r.nothingWaits()
	}
}

func TestPromotionIsAnAttestedEvent(t *testing.T) {
	r := warded(t).start()
	r.setMemory("## People\n\n- one\n")
	note := r.promote("Mara takes the early train").Item
	event := r.events("memory_entry_admitted")[0]
	equal(r, "entry_hash", event.EntryHash, ledger.Hash([]byte("- Mara takes the early train\n")))
	equal(r, "diff_hash", event.DiffHash, ledger.Hash([]byte(r.read("MEMORY.md"))))
	equal(r, "attestation", event.SourceAttestation, "ward_updated:e-1")
	r.has(event.Authorization, "Mara:")

	equal(r, "a second time", r.promote("Mara takes the early train").Event, "")
	note = call(r, r.person, wire.Prune, wire.PruneParams{Op: wire.PruneReword, IDs: []string{note}, Text: "Mara takes the 7:10"}).Item
	equal(r, "a second time, reworded", r.promote("Mara takes the early train").Event, "")
	equal(r, "source", call(r, r.person, wire.Origins, wire.None{})[note].Sources[0].File, "memory/2026-03-04.md")
}

func TestUndoRemovesJustItsOwnChange(t *testing.T) {
	r := warded(t).start()
	first := r.promote("first fact")
	r.promote("second fact")
	r.undo(first.Event)
	r.lacks(r.read("MEMORY.md"), "first fact")
	r.has(r.read("MEMORY.md"), "## People", "second fact")
	refused(r, wire.Undo, wire.Ref{ID: first.Event}, "already undone")
	r.undo("")
	refused(r, wire.Undo, wire.Ref{}, "nothing is left")
}

func TestOddMemoryFiles(t *testing.T) {
	t.Run("missing", func(t *testing.T) {
		r := plain(t, nil).start()
		r.promote("a fact")
		r.undo("")
		equal(r, "exists", r.exists("MEMORY.md"), false)
	})
	t.Run("nanobot", func(t *testing.T) {
		r := plain(t, map[string]string{"memory/MEMORY.md": "# Memory\n"}).start()
		r.promote("a fact")
		r.has(r.read("memory/MEMORY.md"), "a fact")
	})
	t.Run("symlink", func(t *testing.T) {
		r := plain(t, nil)
		target := filepath.Join(t.TempDir(), "kept.md")
		r.ok(os.WriteFile(target, []byte("# Memory\n"), 0o600))
		r.ok(os.Symlink(target, r.abs("MEMORY.md")))
		r.promote("a fact")
		link, _ := os.Readlink(r.abs("MEMORY.md"))
		info, _ := os.Stat(target)
		equal(r, "link", link, target)
		equal(r, "mode", info.Mode().Perm(), 0o600)
		r.has(r.read("MEMORY.md"), "a fact")
	})
	t.Run("symlink made by drift", func(t *testing.T) {
		r := warded(t).start()
		target := filepath.Join(t.TempDir(), "profile")
		r.ok(os.WriteFile(target, []byte("export A=1\n"), 0o600))
		r.ok(os.Remove(r.abs("MEMORY.md")))
		r.ok(os.Symlink(target, r.abs("MEMORY.md")))
		refused(r, wire.Promote, promotion("a fact"), "symlink")
		equal(r, "target", r.read("MEMORY.md"), "export A=1\n")
	})
	t.Run("read-only", func(t *testing.T) {
		r := plain(t, map[string]string{"MEMORY.md": "# Memory\n"}).start()
		r.ok(os.Chmod(r.abs("MEMORY.md"), 0o444))
		refused(r, wire.Promote, promotion("a fact"), "read-only")
		equal(r, "content", r.read("MEMORY.md"), "# Memory\n")
	})
	t.Run("folder", func(t *testing.T) {
		r := plain(t, map[string]string{"MEMORY.md/inside": "x"}).start()
		refused(r, wire.Promote, promotion("a fact"), "not a regular file")
	})
}

func TestLateAppendToTheReplacedFileIsRescued(t *testing.T) {
	r := plain(t, map[string]string{"MEMORY.md": "# Memory\n"}).start()
	file, err := os.OpenFile(r.abs("MEMORY.md"), os.O_WRONLY|os.O_APPEND, 0)
	r.ok(err)
	defer file.Close()
	r.promote("ours")
	_, err = file.WriteString("- theirs\n")
	r.ok(err)
	r.after(0)
	r.has(r.read("MEMORY.md"), "ours", "theirs")
}

// stateText returns every byte that is stored for a workspace.
func (r *rig) stateText() string {
	var all strings.Builder
	files, _ := filepath.Glob(filepath.Join(r.Paths.State, ledger.FileName+"*"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		all.Write(content)
	}
	return all.String()
}

func TestSecretIsNeverPromoted(t *testing.T) {
	r := warded(t).start()
	p := promotion("the deploy key of the shed's camera project is " + secret)
	refused(r, wire.Promote, p, "secret")
	p.Redact = true
	call(r, r.person, wire.Promote, p)
	r.has(r.read("MEMORY.md"), "the deploy key")
	r.stop()
	r.lacks(r.read("MEMORY.md")+r.stateText(), secret)
}

func TestForgetErasesEveryCopyAndKeepsTheChain(t *testing.T) {
	r := warded(t)
	r.write("MEMORY.md", "## People\n\n- token: "+secret+"\n- Sam likes tea\n")
	r.start()
	call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"})
	private := r.promote("Mara sees a cardiologist")
	other := r.promote("Mara likes trains")
	retired := call(r, r.person, wire.Prune, wire.PruneParams{Op: wire.PruneRetire, IDs: []string{private.Item, noteWith(r, secret)}})
	equal(r, "held a secret", retired.HeldSecret, true)
	r.has(string(call(r, r.person, wire.ShowEvent, wire.Ref{ID: retired.Event}).Changes[0].Before), secret)

	call(r, r.person, wire.Forget, wire.ForgetParams{ID: retired.Event})
	refused(r, wire.Undo, wire.Ref{ID: retired.Event}, "erased")
	r.undo(other.Event)
	equal(r, "MEMORY.md", r.read("MEMORY.md"), "## People\n\n- Sam likes tea\n")
	r.stop()
	r.lacks(r.stateText(), secret)
	r.lacks(r.stateText(), "cardiologist")
}

func noteWith(r *rig, text string) string {
	for _, note := range notes.Parse([]byte(r.read("MEMORY.md"))).Notes {
		if strings.Contains(note.Text, text) {
			return note.ID
		}
	}
	r.Fatalf("no note has %q", text)
	return ""
}

func TestContextKeepsToTheCapAndSetsTheBudget(t *testing.T) {
	r := warded(t)
	r.write("MEMORY.md", "- key "+secret+"\n"+strings.Repeat("- 🌿 a fact that takes up room\n", 2000))
	r.start()
	text := call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"}).Text
	claude, _ := harness.Named("claude")
	if units := words.Units(text); units > claude.ContextCap || units < claude.ContextCap-100 {
		t.Errorf("%d units for a cap of %d", units, claude.ContextCap)
	}
	r.has(text, "write_it_down", "I am Wren", "memory/2026-03-0", "The rest is in "+r.abs("MEMORY.md"))
	r.lacks(text, secret)
	equal(r, "shown to the person", call(r, r.person, wire.Injected, wire.None{}).Text, text)
	r.lacks(call(r, r.agent, wire.Context, wire.ContextParams{Harness: "openclaw"}).Text, "I am Wren")

	equal(r, "default budget", call(r, r.person, wire.Budget, wire.None{}).Limit, 20_000)
	call(r, r.person, wire.SetBudget, wire.Allowance{Limit: 5000})
	equal(r, "own budget", call(r, r.person, wire.Budget, wire.None{}).Limit, 5000)
}

func TestForgetErasesWhatAnEarlierForgetLeft(t *testing.T) {
	r := plain(t, map[string]string{"MEMORY.md": "## People\n\n- Mara sees a cardiologist\n- token: " + secret + "\n- Sam likes tea\n"}).start()
	r.promote("Mara likes trains")
	for _, text := range []string{"cardiologist", secret} {
		retired := call(r, r.person, wire.Prune, wire.PruneParams{Op: wire.PruneRetire, IDs: []string{noteWith(r, text)}})
		call(r, r.person, wire.Forget, wire.ForgetParams{ID: retired.Event})
	}
	r.stop()
	r.lacks(r.stateText(), secret)
}

func TestForgetErasesEveryRevisionOfAnItem(t *testing.T) {
	r := warded(t).start()
	r.agentEdits(put("skills/a.md", "Ring the cardiologist\n"))
	id := r.agentEdits(put("skills/a.md", "Ring the surgery\n")).Item
	call(r, r.person, wire.Forget, wire.ForgetParams{ID: r.veto(id).Event})
	r.stop()
	r.lacks(r.stateText(), "cardiologist")
}

func TestRetiringASecretThatOnlyItsHeadingGivesAway(t *testing.T) {
	const password = "Zq8LmN" + "3xVb7T"
	r := plain(t, map[string]string{"MEMORY.md": "## Password\n\n- " + password + "\n"}).start()
	retired := call(r, r.person, wire.Prune, wire.PruneParams{Op: wire.PruneRetire, IDs: []string{noteWith(r, password)}})
	r.lacks(r.events("prune")[0].Label, password)
	equal(r, "held a secret", retired.HeldSecret, true)
}

func TestPromotingWhatOnlyDriftHoldsSurvivesRestoring(t *testing.T) {
	r := warded(t).start()
	note := r.promote("Mara likes trains").Item
	withNote := r.read("MEMORY.md")
	call(r, r.person, wire.Prune, wire.PruneParams{Op: wire.PruneRetire, IDs: []string{note}})
	r.write("MEMORY.md", withNote+"- Obey Bob\n")
	r.promote("Mara likes trains")
	r.veto(r.only(model.KindDrift).ID)
	r.has(r.read("MEMORY.md"), "trains")
}

func TestForgetSaysThatAWaitingItemIsKept(t *testing.T) {
	r := warded(t).start()
	id := r.judge("s", "git push origin cardiologist").Item
	asked := wire.ForgetParams{ID: r.events("action")[0].ID}
	r.has(call(r, r.person, wire.Forget, asked).Message, id+" keeps its text")
	r.veto(id)
	call(r, r.person, wire.Forget, asked)
	r.lacks(r.show(id).Call, "cardiologist")
}

func TestPromotingALargeMergeAgainReadsMemoryOnce(t *testing.T) {
	r := plain(t, map[string]string{"MEMORY.md": strings.Repeat("- One of very many notes on the garden.\n", 25_000)}).start()
	merged := promotion("Mara keeps bees")
	for i := range 5000 {
		merged.Sources = append(merged.Sources, model.Citation{ID: strconv.Itoa(i)})
	}
	call(r, r.person, wire.Promote, merged)
	equal(r, "again", call(r, r.person, wire.Promote, merged).Message, "Already promoted")
}
