package notes_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/model/textdiff"
	"familiar/model/words"
)

func textsOf(doc []byte) []string {
	return memtest.Each(notes.Parse(doc).Notes, func(n notes.Note) string { return n.Text })
}

// checkAdd holds a promotion to its promises: one insertion, one new note, no new structure, and an exact undo.
func checkAdd(t rapid.TB, doc []byte, section, text string) {
	edited, err := memoryFile.Add(doc, section, text)
	if err != nil {
		if !slices.ContainsFunc([]error{notes.ErrEmpty, notes.ErrAlreadyThere, notes.ErrMachineSection, notes.ErrNotUTF8, notes.ErrNoPlace}, func(known error) bool { return errors.Is(err, known) }) {
			t.Fatalf("%v", err)
		}
		return
	}
	inserted := false
	for at := range len(doc) + 1 {
		inserted = inserted || bytes.Equal(edited.Content, slices.Concat(doc[:at], edited.Added, doc[at:]))
	}
	before := notes.Parse(doc)
	after := notes.Parse(edited.Content)
	at := slices.IndexFunc(after.Notes, func(n notes.Note) bool { return n.ID == edited.ID })
	isItsMachineSection := func(s notes.Section) bool { return s.Machine && s.Name == after.Notes[at].Section }
	switch {
	case !inserted || bytes.Contains(edited.Added, []byte("<!--")):
		t.Fatalf("adding %q gave %q", edited.Added, edited.Content)
	case !slices.Equal(slices.Delete(textsOf(edited.Content), at, at+1), textsOf(doc)):
		t.Fatalf("other notes changed in %q", edited.Content)
	case len(after.Sections) > max(len(before.Sections), 1)+1 || slices.ContainsFunc(after.Sections, isItsMachineSection):
		t.Fatalf("the sections are wrong in %q", edited.Content)
	}
	if undone, err := textdiff.Rebase(edited.Content, doc, edited.Content); err != nil || !textdiff.SameFile(undone, doc) {
		t.Fatalf("undo gave %q, %v", undone, err)
	}
	if _, err := memoryFile.Add(edited.Content, section, text); !errors.Is(err, notes.ErrAlreadyThere) {
		t.Fatalf("promoting twice: %v in %q", err, edited.Content)
	}
}

func someSection(t *rapid.T, doc []byte) string {
	return rapid.SampledFrom(append(notes.Parse(doc).Targets(), "", "Fresh")).Draw(t, "section")
}

func TestPromoteThenUndoRestoresTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := memtest.Saved(t, memtest.WildLines())
		checkAdd(t, doc, someSection(t, doc), memtest.Markdown(memtest.WildLines(), "new").Draw(t, "text"))
	})
}

func TestUndoRemovesOnlyItsOwnPromotion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions := [][]byte{memtest.Saved(t, memtest.TidyLines())}
		sections := map[string]string{}
		const promotions = 4
		for i := range promotions {
			edited, err := memoryFile.Add(versions[i], someSection(t, versions[i]), fmt.Sprint("kept ", i))
			if err != nil {
				t.Fatalf("%v in %q", err, versions[i])
			}
			versions = append(versions, edited.Content)
			sections[edited.ID] = edited.Section
		}
		current := versions[promotions]
		for _, i := range rapid.Permutation([]int{0, 1, 2, 3}).Draw(t, "order") {
			want := slices.DeleteFunc(textsOf(current), func(text string) bool { return text == fmt.Sprint("kept ", i) })
			undone, err := textdiff.Rebase(versions[i+1], versions[i], current)
			if err != nil || !slices.Equal(textsOf(undone), want) {
				t.Fatalf("undoing %d in %q gave %q, %v", i, current, undone, err)
			}
			for _, n := range notes.Parse(undone).Notes {
				if section, ok := sections[n.ID]; ok && n.Section != section {
					t.Fatalf("%q left its section in %q", n.Text, undone)
				}
			}
			current = undone
		}
	})
}

func TestAPromotionCarriesOverToADriftedFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		committed := []byte(memtest.Markdown(memtest.TidyLines(), "n").Draw(t, "committed"))
		lines := slices.Collect(strings.Lines(string(committed)))
		at := rapid.IntRange(0, len(lines)).Draw(t, "at")
		gone := min(rapid.IntRange(0, 1).Draw(t, "gone"), len(lines)-at)
		drifted := strings.Join(slices.Replace(lines, at, at+gone, "- by the agent\n"), "")
		edited := memtest.Must(memoryFile.Add(committed, someSection(t, committed), "promoted"))
		merged, err := textdiff.Rebase(committed, edited.Content, []byte(drifted))
		if err != nil || strings.Count(string(merged), " promoted\n") != 1 {
			t.Fatalf("got %q, %v", merged, err)
		}
		for line := range strings.Lines(drifted) {
			if !strings.Contains(string(merged), line) {
				t.Fatalf("%q is lost from %q", line, merged)
			}
		}
	})
}

func TestPruningLeavesTheOtherNotes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := memtest.Saved(t, memtest.TidyLines())
		kept := notes.Parse(doc).Notes
		if len(kept) == 0 {
			return
		}
		at := rapid.IntRange(0, len(kept)-1).Draw(t, "note")
		id := kept[at].ID
		others := slices.Delete(textsOf(doc), at, at+1)
		for _, edited := range []notes.Edited{memtest.Must(memoryFile.Retire(doc, []string{id})), memtest.Must(memoryFile.Reword(doc, id, "new words")), memtest.Must(memoryFile.Move(doc, id, someSection(t, doc)))} {
			// Markdown may nest the neighbours anew once a note is gone, so compare their words.
			left := words.OneLine(string(edited.Content))
			for _, other := range others {
				if !strings.Contains(left, words.OneLine(other)) {
					t.Fatalf("%q is lost from %q", other, edited.Content)
				}
			}
		}
	})
}

func FuzzEdit(f *testing.F) {
	memtest.AddSamples(func(content []byte) { f.Add(content, "Garden", "a fact\n## heading") })
	f.Fuzz(func(t *testing.T, doc []byte, section, text string) {
		checkAdd(t, doc, section, text)
		_, _ = memoryFile.ClearMachine(doc)
		for _, n := range notes.Parse(doc).Notes {
			if edited, err := memoryFile.Retire(doc, []string{n.ID}); err == nil && len(edited.Content)+len(edited.Removed) < len(doc) {
				t.Fatalf("retiring %q gave %q", n.Text, edited.Content)
			}
		}
	})
}

func TestMain(m *testing.M) { memtest.Main(m) }
