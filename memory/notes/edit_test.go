package notes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/model/mdscan"
	"familiar/model/textdiff"
)

var memoryFile notes.File

func TestDocumentListsItsNotes(t *testing.T) {
	doc := notes.Parse(memtest.GardenMemory())
	memtest.Expect(t, memtest.Each(doc.Notes, func(n notes.Note) string {
		return fmt.Sprint(n.Line, " ", n.Section, ": ", mdscan.FirstLine(n.Text), " ", n.Cites)
	}),
		"5 🌱 Garden: The north bed floods after heavy rain <nil>",
		"6 🌱 Garden: Tomatoes go under glass until the middle of May <nil>",
		"11 Preferences: Odile wants messages kept short <nil>",
		"15 Tools: The timer is set like this: <nil>",
		"25 Promoted From Short-Term Memory (2026-03-09): Glass ordered &{memory/2026-03-02.md 5}",
		"33 Consolidated Memory (2026-03-10) › Global: Soil at 41% &{memory/2026-03-03.md 11}",
		"36 : *Kept by Odile.* <nil>")
	memtest.Expect(t, doc.Targets(), "🌱 Garden", "Preferences", "Tools")
}

func TestAddKeepsTheFilesStyle(t *testing.T) {
	for name, c := range map[string]struct{ doc, section, text, want string }{
		"after the last bullet": {"## A\n- one\n  - child\n\n## B\n- two\n", "a", "new", "## A\n- one\n  - child\n- new\n\n## B\n- two\n"},
		"BOM, CRLF and stars":   {"\ufeff## A\r\n* one\r\n", "A", "new\n- child", "\ufeff## A\r\n* one\r\n* new\r\n  - child\r\n"},
		"lone returns":          {"## A\r- one\r## B\r", "A", "new", "## A\r- one\r- new\r## B\r"},
		"no final newline":      {"## A\n- one", "A", "new", "## A\n- one\n- new"},
		"a loose list":          {"## A\n\n+ one\n\n+ two\n", "A", "new", "## A\n\n+ one\n\n+ two\n\n+ new\n"},
		"after prose":           {"## A\nProse.\n## B\n", "A", "new", "## A\nProse.\n\n- new\n\n## B\n"},
		"above a subsection":    {"## A\n- one\n### Sub\n- two\n", "A", "new", "## A\n- one\n- new\n### Sub\n- two\n"},
		"above a bold heading":  {"## A\n- one\n\n**Dislikes:**\n- two\n", "A", "new", "## A\n- one\n- new\n\n**Dislikes:**\n- two\n"},
		"a list with no title":  {"- one\n", "", "new", "- one\n- new\n"},
		"an empty file":         {"", "", "new", "# Memory\n\n## Notes\n\n- new\n"},
		"before the footer":     {"## A\n- one\n\n---\n_End._\n", "B", "new", "## A\n- one\n\n## B\n- new\n\n---\n_End._\n"},
		"a heading in a fence":  {"```\n## A\n```\n", "A", "new", "```\n## A\n```\n\n## A\n\n- new\n"},
		"above an open fence":   {"## A\n\n```\ncode\n", "A", "new", "## A\n\n- new\n\n```\ncode\n"},
		"a section, fence open": {"# M\n\n## A\n```\ncode\n", "B", "new", "# M\n\n## B\n\n- new\n\n## A\n```\ncode\n"},
		"before a machine's": {"## A\n- one\n\n## Consolidated Memory (2026-03-10)\n### Global\n- two\n", "Global", "new",
			"## A\n- one\n\n## Global\n- new\n\n## Consolidated Memory (2026-03-10)\n### Global\n- two\n"},
		"headings stay text":  {"- one\n", "", "# x\n## y\n> # z\n---", "- one\n- \\# x\n  \\## y\n  > \\# z\n  \\---\n"},
		"markers stay text":   {"- one\n", "", "x <!-- openclaw-memory-promotion:k -->", "- one\n- x <\\!-- openclaw-memory-promotion:k -->\n"},
		"a fence gets closed": {"- one\n", "", "run:\n```sh\n# note", "- one\n- run:\n  ```sh\n  # note\n  ```\n"},
		"a section is a line": {"- one\n", "## B\n# C <!--", "new", "- one\n\n## B # C <\\!--\n\n- new\n"},
	} {
		t.Run(name, func(t *testing.T) {
			memtest.ExpectBytes(t, memtest.Must(memoryFile.Add([]byte(c.doc), c.section, c.text)).Content, c.want)
		})
	}
}

func TestAddRefuses(t *testing.T) {
	for _, c := range []struct {
		doc           []byte
		section, text string
		want          error
	}{
		{memtest.GardenMemory(), "Tools", "odile wants  messages kept short", notes.ErrAlreadyThere},
		{memtest.GardenMemory(), "Promoted From Short-Term Memory (2026-03-09)", "new", notes.ErrMachineSection},
		{nil, "promoted from short-term memory (2027-01-01)", "new", notes.ErrMachineSection},
		{nil, "", " \n", notes.ErrEmpty},
		{[]byte("\xff\xfe-\x00 \x00a\x00"), "", "new", notes.ErrNotUTF8},
	} {
		if _, err := memoryFile.Add(c.doc, c.section, c.text); !errors.Is(err, c.want) {
			t.Errorf("%q in %q: %v, want %v", c.text, c.section, err, c.want)
		}
	}
}

func TestPruning(t *testing.T) {
	doc := []byte("## A\r\n\r\n* one\r\n* two\r\n  * child\r\n\r\n## B\r\n\r\n* three")
	retire := func(parts ...string) []byte {
		return memtest.Must(memoryFile.Retire(doc, memtest.Each(parts, func(part string) string { return memtest.NoteID(doc, part) }))).Content
	}
	memtest.ExpectBytes(t, retire("two"), "## A\r\n\r\n* one\r\n\r\n## B\r\n\r\n* three")
	memtest.ExpectBytes(t, retire("one", "two", "three"), "")
	memtest.ExpectBytes(t, memtest.Must(memoryFile.Reword(doc, memtest.NoteID(doc, "two"), "2")).Content, "## A\r\n\r\n* one\r\n* 2\r\n\r\n## B\r\n\r\n* three")
	steps := []byte("Causes\n1. one\n2. two\n")
	memtest.ExpectBytes(t, memtest.Must(memoryFile.Retire(steps, []string{memtest.NoteID(steps, "one")})).Content, "Causes\n\n2. two\n")
	commented := []byte("- old <!-- seen: May -->\n")
	memtest.ExpectBytes(t, memtest.Must(memoryFile.Reword(commented, memtest.NoteID(commented, "old"), "new <!-- seen: May --> <!-- x -->")).Content, "- new <!-- seen: May --> <\\!-- x -->\n")
	moved := memtest.Must(memoryFile.Move(doc, memtest.NoteID(doc, "two"), "b"))
	memtest.ExpectBytes(t, moved.Content, "## A\r\n\r\n* one\r\n\r\n## B\r\n\r\n* three\r\n* two\r\n  * child")
	memtest.Expect(t, []string{moved.ID, moved.Section}, memtest.NoteID(doc, "two"), "B")
	if _, err := memoryFile.Retire(doc, []string{"m-zz"}); !errors.Is(err, notes.ErrNoSuchNote) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestMachinePromotionsGoWithTheirMarkers(t *testing.T) {
	doc := memtest.GardenMemory()
	own, _, _ := strings.Cut(string(doc), "## Promoted")
	cleared := memtest.Must(memoryFile.ClearMachine(doc)).Content
	memtest.ExpectBytes(t, cleared, own+"---\n*Kept by Odile.*\n")
	if _, err := memoryFile.ClearMachine(cleared); !errors.Is(err, notes.ErrNoMachineNotes) {
		t.Errorf("clearing twice: %v", err)
	}

	adopted := memtest.Must(memoryFile.Move(doc, memtest.NoteID(doc, "Glass ordered"), "Garden")).Content
	memtest.ExpectBytes(t, memtest.Must(memoryFile.ClearMachine(adopted)).Content, strings.Replace(string(cleared), "a week\n", "a week\n- Glass ordered\n", 1))
	if strings.Contains(string(adopted), "Short-Term") {
		t.Errorf("the emptied section stayed: %s", adopted)
	}

	const section = "## Promoted From Short-Term Memory (2026-03-09)\n\n"
	memtest.ExpectBytes(t, memtest.Must(memoryFile.ClearMachine([]byte(section+"<!-- openclaw-memory-promotion:k -->\n- its\n- mine\n"))).Content, section+"- mine\n")
}

func TestUndoingThePromotionThatMadeTheFile(t *testing.T) {
	first := memtest.Must(memoryFile.Add(nil, "A", "one")).Content
	if undone := memtest.Must(textdiff.Rebase(first, nil, first)); undone != nil {
		t.Errorf("the file stayed: %q", undone)
	}
	memtest.ExpectBytes(t, memtest.Must(textdiff.Rebase(first, nil, memtest.Must(memoryFile.Add(first, "A", "two")).Content)), "# Memory\n\n## A\n\n- two\n")
}

func TestSharpShrink(t *testing.T) {
	doc := memtest.GardenMemory()
	if !notes.SharpShrink(doc, doc[:24]) || !notes.SharpShrink([]byte("- a\n"), nil) || notes.SharpShrink(doc, doc[:len(doc)*3/4]) || notes.SharpShrink(nil, nil) {
		t.Error("a shrink is sharp when half or all of the file is gone")
	}
}

func TestAHeadingTypedWithNoBreakSpacesIsASection(t *testing.T) {
	const doc = "##\u00a0Good\u00a0friends\n\n- Sam\n\n## Work\n\n- Ships\n"
	got := memtest.Must(memoryFile.Add([]byte(doc), "Good friends", "Mira")).Content
	memtest.Expect(t, []string{string(got)}, strings.Replace(doc, "Sam\n", "Sam\n- Mira\n", 1))
}

func TestLikeliestSection(t *testing.T) {
	doc := notes.Parse(memtest.GardenMemory())
	memtest.Expect(t, memtest.Each([]string{"Tomatoes need shade under glass in July", "Odile dislikes emoji", "The timer loses a minute a week", "Quiz is at 8"}, doc.Likeliest),
		"🌱 Garden", "Preferences", "Tools", "Notes")
}
