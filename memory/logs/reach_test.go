package logs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/model"
)

func shown(entries []memory.Entry) []string {
	return memtest.Each(entries, func(e memory.Entry) string {
		return fmt.Sprintf("%d-%d %s[%s] %s", e.Line, e.EndLine, e.Speaker, e.Heading, e.Text)
	})
}

func parse(text string) []memory.Entry { return logs.Parse(memtest.SomeLog, []byte(text)).Entries }

func TestWalkSaysWhatEachFileIs(t *testing.T) {
	workspace := t.TempDir()
	for file := range strings.FieldsSeq("2026/03/04.md notes-2026-03-04.md people.md topics/boat.md MEMORY.md " +
		"HISTORY.md state.json .cursor .git/a.md dreaming/2026-03-04.md") {
		memtest.Write(t, workspace, "memory/"+file, "- a\n")
	}
	if err := os.Symlink("topics", filepath.Join(workspace, "memory/again")); err != nil {
		t.Fatal(err)
	}
	tree := logs.Walk(workspace)
	memtest.Expect(t, logs.FilesOf(tree.Days), "memory/notes-2026-03-04.md", "memory/2026/03/04.md")
	memtest.Expect(t, tree.Topics, "memory/HISTORY.md", "memory/people.md", "memory/topics/boat.md")
	memtest.Expect(t, memtest.Each(tree.Unread, func(u logs.Unread) string { return u.Path + " " + string(u.Why[:6]) }),
		"memory/.cursor hidden", "memory/.git/ hidden", "memory/again/ a link", "memory/dreaming/ OpenCl",
		"memory/state.json not Ma")
}

func TestWhatALogStatesIsAnEntry(t *testing.T) {
	const session = "# Session: 2026-03-01 10:00:00 UTC\n## Conversation Summary\n"
	for text, want := range map[string][]string{
		"## Evening\n\n**Moved all scans to ~/scans**\n\nLinks changed in:\n- notes.md": {
			"3-3 [Evening] Moved all scans to ~/scans", "6-6 [Evening › Links changed in] notes.md",
		},
		"# March 4th, 2026 - Daily Log\n## Open questions\n## Mira moved to Lisbon\n## 米拉搬到了里斯本\n## Remember: bins": {
			"3-3 [] Mira moved to Lisbon", "4-4 [] 米拉搬到了里斯本", "5-5 [] Remember: bins",
		},
		"# 2026-03-04 Mira moved to Lisbon\n- boxes":    {"1-1 [] 2026-03-04 Mira moved to Lisbon", "2-2 [] boxes"},
		`# 2026-03-04\n\n- Remember: no walnuts\n- tea`: {"1-1 [] Remember: no walnuts", "1-1 [] tea"},
		"- good\n" + `## Evening\n- the gate sticks` + "\n- late": {
			"1-1 [] good", "2-2 [Evening] the gate sticks", "3-3 [Evening] late",
		},
		`- in C:\notes, run printf "a\n\nb"`:         {`1-1 [] in C:\notes, run printf "a\n\nb"`},
		"<!-- open\n\n## Next\n- a\n\n<!-- shut -->": {"1-1 [] <!-- open", "4-4 [Next] a"},
		session + "user: why?\nassistant: Two causes.\n\n## Dough\nOld.\n\nThen:\n\n### Oven\n- hot": {
			"3-3 user[Conversation Summary] why?",
			"4-12 assistant[Conversation Summary] Two causes.\n\n## Dough\nOld.\n\nThen:\n\n### Oven\n- hot",
		},
		session + "assistant:\n# Plan\n- a\nuser: ?\nassistant: NO_REPLY\nuser: System: [10:00] Model switched\nuser: ok": {
			"3-5 assistant[Conversation Summary] # Plan\n- a", "9-9 user[Conversation Summary] ok",
		},
		session + "assistant: Bye.\n## 14:00 Later\n- a note": {
			"3-3 assistant[Conversation Summary] Bye.", "5-5 [14:00 Later] a note",
		},
	} {
		memtest.Expect(t, shown(parse(text)), want...)
	}
}

func TestEntriesThatAreJoinedOrCutKeepTheirIds(t *testing.T) {
	name := func(text string) string { return memory.NewNamer("20260304-", memtest.SomeLog, 0).Name("", text) }
	workspace := t.TempDir()
	memtest.Write(t, workspace, memtest.SomeLog, "# Session: 1\nassistant: Two causes.\n## Dough\nOld.\n")
	found := memtest.Must(logs.Find(workspace, []string{name("Old."), name("Two causes.")}))
	memtest.Expect(t, memtest.IDs(found), name("Two causes."))

	cut := parse(`- tea\n- milk` + "\n## Mira moved away\n## Then\n- Mira moved away")
	memtest.Expect(t, []string{cut[0].ID, cut[3].ID}, name(`tea\n- milk`), name("Mira moved away"))
	review := model.Review{Since: "2026-01-01", UnusualSince: "2026-03-05"}
	memtest.Expect(t, memtest.Each(cut, func(e memory.Entry) string { return fmt.Sprint(e.Queued(review)) }),
		"true", "false", "false", "true")
}

func TestAHistoryIsALogOfManyDays(t *testing.T) {
	var ids [][]string
	for file, c := range map[string]struct {
		text string
		want []string
	}{
		model.HistoryFile: {
			"[2026-03-04 09:15-10:00] Mira asked for tea.\n\n[2026-03-05 08:00] - no walnuts\n- early train\n\n" +
				"[2026-03-04 23:00] [RAW] 1 messages\n[2026-03-04T22:58] USER: good night\n",
			[]string{"3-3 [08:00] no walnuts", "4-4 [08:00] early train",
				"1-1 [09:15-10:00] Mira asked for tea.", "7-7 user[22:58] good night"},
		},
		model.HistoryJSONFile: {
			`{"cursor": 1, "timestamp": "2026-03-09 00:00", "content": "[2026-03-04 09:15-10:00] Mira asked for tea."}
{"cursor": 2, "timestamp": "2026-03-05 08:00", "content": "- no walnuts\n- early train"}
{"cursor": 3, "timest
{"cursor": 4, "timestamp": "2026-03-04 23:00", "content": "[RAW] 1 messages\n[2026-03-04T22:58] USER: good night"}`,
			[]string{"2-2 [08:00] no walnuts", "2-2 [08:00] early train",
				"1-1 [09:15-10:00] Mira asked for tea.", "4-4 user[22:58] good night"},
		},
	} {
		workspace := t.TempDir()
		memtest.Write(t, workspace, file, c.text)
		days, _ := logs.List(workspace)
		memtest.Expect(t, memtest.Each(days, func(d logs.Day) string { return d.Label }), "2026-03-05", "2026-03-04")
		log := memtest.Must(logs.Read(workspace, file))
		memtest.Expect(t, shown(log.Entries), c.want...)
		memtest.Expect(t, shown(log.On("2026-03-04").Entries), c.want[2:]...)
		memtest.Expect(t, shown(memtest.Must(logs.Find(workspace, []string{log.Entries[1].ID}))), c.want[1])
		if damaged := file == model.HistoryJSONFile; damaged != (len(log.Warnings) == 1 && log.Warnings[0].Line == 3) {
			t.Errorf("%s: warnings %v", file, log.Warnings)
		}
		ids = append(ids, memtest.IDs(log.Entries))
	}
	memtest.Expect(t, ids[0], ids[1]...)
}
