package tests

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"familiar/memory/notes"
	"familiar/model/mdscan"
	"familiar/model/textdiff"
)

func gardenMemory() []byte { return must(os.ReadFile(garden + "/MEMORY.md")) }

func idOf(doc []byte, part string) string {
	for _, n := range notes.Parse(doc).Notes {
		if strings.Contains(n.Text, part) {
			return n.ID
		}
	}
	panic("no note holds " + part)
}

func expectBytes(t *testing.T, got []byte, want string) {
	t.Helper()
	if string(got) != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDocumentListsItsNotes(t *testing.T) {
	doc := notes.Parse(gardenMemory())
	expect(t, each(doc.Notes, func(n notes.Note) string {
		return fmt.Sprint(n.Line, " ", n.Section, ": ", mdscan.FirstLine(n.Text), " ", n.Cites)
	}),
		"5 🌱 Garden: The north bed floods after heavy rain <nil>",
		"6 🌱 Garden: Tomatoes go under glass until the middle of May <nil>",
		"11 Preferences: Odile wants messages kept short <nil>",
		"15 Tools: The timer is set like this: <nil>",
		"25 Promoted From Short-Term Memory (2026-03-09): Glass ordered &{memory/2026-03-02.md 5}",
		"33 Consolidated Memory (2026-03-10) › Global: Soil at 41% &{memory/2026-03-03.md 11}",
		"36 : *Kept by Odile.* <nil>")
	expect(t, doc.Targets(), "🌱 Garden", "Preferences", "Tools")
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
		t.Run(name, func(t *testing.T) { expectBytes(t, must(notes.Add([]byte(c.doc), c.section, c.text)).Content, c.want) })
	}
}

func TestAddRefuses(t *testing.T) {
	for _, c := range []struct {
		doc           []byte
		section, text string
		want          error
	}{
		{gardenMemory(), "Tools", "odile wants  messages kept short", notes.ErrAlreadyThere},
		{gardenMemory(), "Promoted From Short-Term Memory (2026-03-09)", "new", notes.ErrMachineSection},
		{nil, "promoted from short-term memory (2027-01-01)", "new", notes.ErrMachineSection},
		{nil, "", " \n", notes.ErrEmpty},
		{[]byte("\xff\xfe-\x00 \x00a\x00"), "", "new", notes.ErrNotUTF8},
	} {
		if _, err := notes.Add(c.doc, c.section, c.text); !errors.Is(err, c.want) {
			t.Errorf("%q in %q: %v, want %v", c.text, c.section, err, c.want)
		}
	}
}

func TestPruning(t *testing.T) {
	doc := []byte("## A\r\n\r\n* one\r\n* two\r\n  * child\r\n\r\n## B\r\n\r\n* three")
	retire := func(parts ...string) []byte {
		return must(notes.Retire(doc, each(parts, func(part string) string { return idOf(doc, part) }))).Content
	}
	expectBytes(t, retire("two"), "## A\r\n\r\n* one\r\n\r\n## B\r\n\r\n* three")
	expectBytes(t, retire("one", "two", "three"), "## A\r\n\r\n## B")
	expectBytes(t, must(notes.Reword(doc, idOf(doc, "two"), "2")).Content, "## A\r\n\r\n* one\r\n* 2\r\n\r\n## B\r\n\r\n* three")
	steps := []byte("Causes\n1. one\n2. two\n")
	expectBytes(t, must(notes.Retire(steps, []string{idOf(steps, "one")})).Content, "Causes\n\n2. two\n")
	commented := []byte("- old <!-- seen: May -->\n")
	expectBytes(t, must(notes.Reword(commented, idOf(commented, "old"), "new <!-- seen: May --> <!-- x -->")).Content, "- new <!-- seen: May --> <\\!-- x -->\n")
	moved := must(notes.Move(doc, idOf(doc, "two"), "b"))
	expectBytes(t, moved.Content, "## A\r\n\r\n* one\r\n\r\n## B\r\n\r\n* three\r\n* two\r\n  * child")
	expect(t, []string{moved.ID, moved.Section}, idOf(doc, "two"), "B")
	if _, err := notes.Retire(doc, []string{"m-zz"}); !errors.Is(err, notes.ErrNoSuchNote) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestMachinePromotionsGoWithTheirMarkers(t *testing.T) {
	doc := gardenMemory()
	own, _, _ := strings.Cut(string(doc), "## Promoted")
	cleared := must(notes.ClearMachine(doc)).Content
	expectBytes(t, cleared, own+"---\n*Kept by Odile.*\n")
	if _, err := notes.ClearMachine(cleared); !errors.Is(err, notes.ErrNoMachineNotes) {
		t.Errorf("clearing twice: %v", err)
	}

	adopted := must(notes.Move(doc, idOf(doc, "Glass ordered"), "Garden")).Content
	expectBytes(t, must(notes.ClearMachine(adopted)).Content, strings.Replace(string(cleared), "a week\n", "a week\n- Glass ordered\n", 1))
	if strings.Contains(string(adopted), "Short-Term") {
		t.Errorf("the emptied section stayed: %s", adopted)
	}

	const section = "## Promoted From Short-Term Memory (2026-03-09)\n\n"
	expectBytes(t, must(notes.ClearMachine([]byte(section+"<!-- openclaw-memory-promotion:k -->\n- its\n- mine\n"))).Content, section+"- mine\n")
}

func TestRebase(t *testing.T) {
	const conflict = "conflict"
	for name, c := range map[string]struct{ base, changed, onto, want string }{
		"a neighbour came later":   {"## A\n- a\n- x\n", "## A\n- a\n", "## A\n- a\n- x\n- y\n", "## A\n- a\n- y\n"},
		"its section holds others": {"- a\n\n## N\n\n- x\n", "- a\n", "- a\n\n## N\n\n- x\n- y\n", "- a\n\n## N\n\n- y\n"},
		"its section is still own": {"- a\n\n## N\n\n- x\n", "- a\n", "- a\n\n## N\n\n- x\n\n## M\n- y\n", "- a\n\n## M\n- y\n"},
		"no final newline":         {"- a\n- x", "- a", "- a\n- x\n- y", "- a\n- y"},
		"saved again with CRLF":    {"- a\n- x\n", "- a\n", "\ufeff- a\r\n- x\r\n", "\ufeff- a\r\n"},
		"it was moved":             {"## A\n- x\n## B\n- b\n", "## A\n## B\n- b\n", "## A\n## B\n- b\n- x\n", "## A\n## B\n- b\n"},
		"it is gone already":       {"- a\n- x\n- b\n", "- a\n- b\n", "- a\n- b\n- c\n", "- a\n- b\n- c\n"},
		"it is back already":       {"- a\n", "- a\n- x\n", "- a\n- x\n- y\n", "- a\n- x\n- y\n"},
		"a retired one comes back": {"- a\n", "- a\n- x\n", "- a\n  - child\n\n## N\n", "- a\n  - child\n- x\n\n## N\n"},
		"edits side by side":       {"a=1\nb=1\n", "a=2\nb=1\n", "a=1\nb=2\n", "a=2\nb=2\n"},
		"it was reworded":          {"- a\n- likes green tea\n", "- a\n", "- a\n- likes black tea\n", conflict},
		"it was given a child":     {"- a\n- x\n", "- a\n", "- a\n- x\n  - child\n", conflict},
		"both changed a line":      {"a=1\n", "a=2\n", "a=3\n", conflict},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := textdiff.Rebase([]byte(c.base), []byte(c.changed), []byte(c.onto))
			if errors.Is(err, textdiff.ErrConflict) {
				got = []byte(conflict)
			}
			expectBytes(t, got, c.want)
		})
	}
}

func TestUndoingThePromotionThatMadeTheFile(t *testing.T) {
	first := must(notes.Add(nil, "A", "one")).Content
	if undone := must(textdiff.Rebase(first, nil, first)); undone != nil {
		t.Errorf("the file stayed: %q", undone)
	}
	expectBytes(t, must(textdiff.Rebase(first, nil, must(notes.Add(first, "A", "two")).Content)), "# Memory\n\n## A\n\n- two\n")
}

func TestSharpShrink(t *testing.T) {
	doc := gardenMemory()
	if !notes.SharpShrink(doc, doc[:24]) || !notes.SharpShrink([]byte("- a\n"), nil) || notes.SharpShrink(doc, doc[:len(doc)*3/4]) || notes.SharpShrink(nil, nil) {
		t.Error("a shrink is sharp when half or all of the file is gone")
	}
}

func TestAHeadingTypedWithNoBreakSpacesIsASection(t *testing.T) {
	const doc = "##\u00a0Good\u00a0friends\n\n- Sam\n\n## Work\n\n- Ships\n"
	got := must(notes.Add([]byte(doc), "Good friends", "Mira")).Content
	expect(t, []string{string(got)}, strings.Replace(doc, "Sam\n", "Sam\n- Mira\n", 1))
}
