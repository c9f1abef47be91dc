package tests

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"familiar/memory/blocks"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model/mdscan"
	"familiar/model/textdiff"
)

func TestMain(m *testing.M) {
	// Defaults that the command line can still change: -rapid.seed=0 draws a new seed.
	_ = errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300"), flag.Set("rapid.nofailfile", "true"))
	m.Run()
}

var (
	tidyLines = []string{"", "", "## Topic @", "### Part @", "- fact @", "- fact @", "* star @", "  - child @", "prose @", "**Label @**", "1. step @", "---"}
	wildLines = append([]string{"# Title @", "## 14:05 Check", "- same", "- same", "-", "   - deep @", "\t- tab @", "    code @", "```", "```go", "~~~", "  ```", "===", "> quote @",
		"| a | b |", "|---|---|", "<!-- open @", "-->", "<!-- note -->", "<div>", "*footer*", "intro @:", "**Cause:**", "user: hi @", "assistant: ok @", "## Conversation Summary",
		"Remember: this @", "09:30 timed @", "[ref]: url", "<!-- openclaw:dreaming:rem:start -->", "<!-- openclaw:dreaming:rem:end -->",
		"## Promoted From Short-Term Memory (2026-03-09)", "<!-- openclaw-memory-promotion:k -->", "日本語 @", " "}, tidyLines...)
)

// markdown draws a file of these lines, with a number of its own for each @.
func markdown(lines []string, tag string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		drawn := rapid.SliceOfN(rapid.SampledFrom(lines), 0, 24).Draw(t, "lines")
		for i := range drawn {
			drawn[i] = strings.ReplaceAll(drawn[i], "@", fmt.Sprint(tag, i)) + "\n"
		}
		return strings.Join(drawn, "")
	})
}

// saved draws a file as some editor saved it.
func saved(t *rapid.T, lines []string) []byte {
	text := markdown(lines, "n").Draw(t, "file")
	if rapid.Bool().Draw(t, "unended") {
		text = strings.TrimSuffix(text, "\n")
	}
	if rapid.Bool().Draw(t, "crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(rapid.SampledFrom([]string{"", mdscan.ByteOrderMark}).Draw(t, "mark") + text)
}

// checkLog holds a log to its promises: ranges lie in the file, ids differ, and no text is unreachable.
func checkLog(t rapid.TB, content []byte) {
	log := logs.Parse(someLog, content)
	lines := strings.Split(log.Text, "\n")
	reached := make([]bool, len(lines))
	reach := func(first, last int, text string) {
		if first < 1 || last < first || last > len(lines) || mdscan.TrimEnd(strings.Join(lines[first-1:last], "\n")) != text {
			t.Fatalf("lines %d to %d are not %q", first, last, text)
		}
		for i := first - 1; i < last; i++ {
			if reached[i] {
				t.Fatalf("line %d is in two places", i+1)
			}
			reached[i] = true
		}
	}
	ids := map[string]bool{}
	for _, e := range log.Entries {
		reach(e.Line, e.EndLine, e.Raw)
		if _ = curate.Draft(e); ids[e.ID] || mdscan.IsBlank(e.Text) {
			t.Fatalf("entry %+v is empty or shares its id", e)
		}
		ids[e.ID] = true
	}
	for _, f := range log.Folds {
		reach(f.Line, f.EndLine, f.Text)
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		underlined := i+1 < len(lines) && !mdscan.IsBlank(lines[i+1]) && strings.Trim(lines[i+1], "-= \t\r") == ""
		heads := mdscan.HeadingLevel(line) > 0 || blocks.IsBoldLine(line) || mdscan.EndsInColon(line) || blocks.StandsAlone(line) || underlined
		if !reached[i] && !heads && strings.Trim(line, "-=*_ \t\r") != "" {
			t.Fatalf("line %d, %q, is unreachable", i+1, line)
		}
	}
}

func TestNoTextOfALogIsUnreachable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkLog(t, saved(t, wildLines)) })
}

func TestIdsOutliveTextAboveAndBelow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := "## Middle\n" + markdown(tidyLines, "n").Draw(t, "log")
		grown := markdown(tidyLines, "above").Draw(t, "above") + "\n" + log + "\n## Later\n" + markdown(tidyLines, "below").Draw(t, "below")
		after := idsOf(logs.Parse(someLog, []byte(grown)).Entries)
		for _, e := range logs.Parse(someLog, []byte(log)).Entries {
			if !slices.Contains(after, e.ID) {
				t.Fatalf("%q lost its id in %q", e.Text, grown)
			}
		}
	})
}

func TestAnyHeadAgreesWithTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := []byte(markdown(wildLines, "a").Draw(t, "top") + inventedLog(1, 2*blocks.MaxSteps) + markdown(wildLines, "b").Draw(t, "end"))
		head := logs.ParseHead(someLog, content[:rapid.IntRange(blocks.MaxSteps, len(content)).Draw(t, "cut")])
		whole := logs.Parse(someLog, content)
		if n := len(head.Entries); n > len(whole.Entries) || !slices.Equal(head.Entries, whole.Entries[:n]) {
			t.Fatalf("the head differs: %q", idsOf(head.Entries))
		}
	})
}

func textsOf(doc []byte) []string {
	return each(notes.Parse(doc).Notes, func(n notes.Note) string { return n.Text })
}

// checkAdd holds a promotion to its promises: one insertion, one new note, no new structure, and an exact undo.
func checkAdd(t rapid.TB, doc []byte, section, text string) {
	edited, err := notes.Add(doc, section, text)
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
	switch {
	case !inserted || bytes.Contains(edited.Added, []byte("<!--")):
		t.Fatalf("adding %q gave %q", edited.Added, edited.Content)
	case !slices.Equal(slices.Delete(textsOf(edited.Content), at, at+1), textsOf(doc)):
		t.Fatalf("other notes changed in %q", edited.Content)
	case len(after.Sections) > max(len(before.Sections), 1)+1 || notes.Editor{Document: after}.InMachineSection(after.Notes[at]):
		t.Fatalf("the sections are wrong in %q", edited.Content)
	}
	if undone, err := textdiff.Rebase(edited.Content, doc, edited.Content); err != nil || !textdiff.SameFile(undone, doc) {
		t.Fatalf("undo gave %q, %v", undone, err)
	}
	if _, err := notes.Add(edited.Content, section, text); !errors.Is(err, notes.ErrAlreadyThere) {
		t.Fatalf("promoting twice: %v in %q", err, edited.Content)
	}
}

func someSection(t *rapid.T, doc []byte) string {
	return rapid.SampledFrom(append(notes.Parse(doc).Targets(), "", "Fresh")).Draw(t, "section")
}

func TestPromoteThenUndoRestoresTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := saved(t, wildLines)
		checkAdd(t, doc, someSection(t, doc), markdown(wildLines, "new").Draw(t, "text"))
	})
}

func TestUndoRemovesOnlyItsOwnPromotion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		versions := [][]byte{saved(t, tidyLines)}
		sections := map[string]string{}
		const promotions = 4
		for i := range promotions {
			edited, err := notes.Add(versions[i], someSection(t, versions[i]), fmt.Sprint("kept ", i))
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
		committed := []byte(markdown(tidyLines, "n").Draw(t, "committed"))
		lines := slices.Collect(strings.Lines(string(committed)))
		at := rapid.IntRange(0, len(lines)).Draw(t, "at")
		gone := min(rapid.IntRange(0, 1).Draw(t, "gone"), len(lines)-at)
		drifted := strings.Join(slices.Replace(lines, at, at+gone, "- by the agent\n"), "")
		edited := must(notes.Add(committed, someSection(t, committed), "promoted"))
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

func TestRebaseLosesNoLineThatTheChangeKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := slices.Collect(strings.Lines(markdown(tidyLines, "n").Draw(t, "base")))
		vary := func(tag string) []string {
			lines := slices.Clone(base)
			for round := range rapid.IntRange(1, 3).Draw(t, "edits") {
				from := rapid.IntRange(0, len(lines)).Draw(t, "from")
				to := min(from+rapid.IntRange(0, 2).Draw(t, "count"), len(lines))
				lines = slices.Replace(lines, from, to, slices.Collect(strings.Lines(markdown(tidyLines, fmt.Sprint(tag, round, "-")).Draw(t, tag)))...)
			}
			return lines
		}
		ours := vary("ours")
		theirs := vary("theirs")
		join := func(lines []string) []byte { return []byte(strings.Join(lines, "")) }
		merged, err := textdiff.Rebase(join(base), join(ours), join(theirs))
		for _, line := range slices.Concat(ours, theirs) {
			removed := slices.Contains(base, line) && (!slices.Contains(ours, line) || !slices.Contains(theirs, line))
			if err == nil && strings.ContainsFunc(line, mdscan.IsWordRune) && !removed && strings.Count("\n"+string(merged), "\n"+line) != 1 {
				t.Fatalf("%q is lost or doubled in %q", line, merged)
			}
		}
	})
}

func TestPruningLeavesTheOtherNotes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := saved(t, tidyLines)
		kept := notes.Parse(doc).Notes
		if len(kept) == 0 {
			return
		}
		at := rapid.IntRange(0, len(kept)-1).Draw(t, "note")
		id := kept[at].ID
		others := slices.Delete(textsOf(doc), at, at+1)
		for _, edited := range []notes.Edited{must(notes.Retire(doc, []string{id})), must(notes.Reword(doc, id, "new words")), must(notes.Move(doc, id, someSection(t, doc)))} {
			// Markdown may nest the neighbours anew once a note is gone, so compare their words.
			left := mdscan.OneLine(string(edited.Content))
			for _, other := range others {
				if !strings.Contains(left, mdscan.OneLine(other)) {
					t.Fatalf("%q is lost from %q", other, edited.Content)
				}
			}
		}
	})
}

func addSamples(add func(content []byte)) {
	for _, file := range must(filepath.Glob(garden + "/memory/*.md")) {
		add(must(os.ReadFile(file)))
	}
	add(must(os.ReadFile(garden + "/MEMORY.md")))
}

func FuzzParseLog(f *testing.F) {
	addSamples(func(content []byte) { f.Add(content) })
	f.Fuzz(func(t *testing.T, content []byte) {
		checkLog(t, content)
		logs.ParseHead(someLog, content)
	})
}

func FuzzEdit(f *testing.F) {
	addSamples(func(content []byte) { f.Add(content, "Garden", "a fact\n## heading") })
	f.Fuzz(func(t *testing.T, doc []byte, section, text string) {
		checkAdd(t, doc, section, text)
		_, _ = notes.ClearMachine(doc)
		for _, n := range notes.Parse(doc).Notes {
			if edited, err := notes.Retire(doc, []string{n.ID}); err == nil && len(edited.Content)+len(edited.Removed) < len(doc) {
				t.Fatalf("retiring %q gave %q", n.Text, edited.Content)
			}
		}
	})
}
