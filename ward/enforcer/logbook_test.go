package enforcer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"familiar/memory"
	"familiar/memory/digest"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/ward/wire"
)

func (r *rig) todaysLog() string { return "memory/" + r.Now().Local().Format(time.DateOnly) + ".md" }

func (r *rig) remember(text string) wire.Remembered {
	r.Helper()
	return call(r, r.agent, wire.Remember, wire.RememberParams{Text: text, Cwd: "/code/app"})
}

// offeredIn returns the notes that a log offers, as they read back.
func (r *rig) offeredIn(file string) (texts []string) {
	r.Helper()
	for _, e := range logs.Parse(file, []byte(r.read(file))).Entries {
		if e.Offered {
			texts = append(texts, e.Text[len("00:00 remember: "):])
		}
	}
	return texts
}

func TestANoteIsOneEntryWhateverIsAroundIt(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Wren\n"}).start()
	texts := map[string]string{
		"Mara takes the early train":               "Mara takes the early train",
		"- Remember: tea\r\n# black\n\n- no sugar": "tea # black - no sugar",
		`split on \n- never on \n\n`:               `split on \n- never on \n\n`,
		"3. Mai ist frei":                          "3. Mai ist frei",
		"an open <!-- comment":                     "an open &lt;!-- comment",
		"```go is the fence, as follows:":          "```go is the fence, as follows",
		"\ufeff张伟喜欢绿茶":                             "张伟喜欢绿茶",
	}
	for _, before := range []string{
		"", "- no line end", "\ufeff# Day\r\n\r\nProse\r\n", "Things to do:", "- Things to do:\n", "1. one\n2. two\n",
		"```sh\nmake", "- a <!-- never closed\n", "| a | b |\n|---|---|\n| 1 | 2 |\n", "<div>\n", "> quoted\n",
		"## 09:15 Outage\n**Cause**\nDNS\n**Fix**\n- restart\n", "user: hello\nassistant: steps:\n- one\n", "- caf\xe9\n",
	} {
		for text, want := range texts {
			r.write(r.todaysLog(), before)
			at := r.remember(text)
			r.remember("A second note")
			log := r.read(at.File)
			if got := r.offeredIn(at.File); !slices.Equal(got, []string{want, "A second note"}) {
				t.Errorf("%q reads back as %q", log, got)
			}
			if !strings.HasPrefix(log, before) || !strings.Contains(strings.Split(log, "\n")[at.Line-1], want) ||
				strings.Contains(before, "\r\n") && strings.Count(log, "\n") != strings.Count(log, "\r\n") {
				t.Errorf("line %d of %q", at.Line, log)
			}
		}
	}
}

func TestANoteIsMaskedAndNeverRepeated(t *testing.T) {
	r := warded(t).start()
	first := r.remember("The deploy token is " + secret + "\x1b[2J")
	equal(r, "a repeat", r.remember("The deploy token is "+secret+"\x1b[2J"), first)
	r.lacks(r.read(first.File), secret)
	r.lacks(r.read(first.File), "\x1b")
	equal(r, "notes", len(r.offeredIn(first.File)), 1)
	for text, why := range map[string]string{"\n-\n": "no words", strings.Repeat("a ", 5000): "limit"} {
		_, err := try(r.agent, wire.Remember, wire.RememberParams{Text: text})
		r.has(fmt.Sprint(err), why)
	}
	r.nothingWaits()
}

func TestANoteFollowsNoLink(t *testing.T) {
	for name, plant := range map[string]func(r *rig, log string) error{
		"symlink":   func(r *rig, log string) error { return os.Symlink(r.abs("SOUL.md"), log) },
		"nearby":    func(_ *rig, log string) error { return os.Symlink("topic.md", log) },
		"dangling":  func(_ *rig, log string) error { return os.Symlink("MEMORY.md", log) },
		"hard link": func(r *rig, log string) error { return os.Link(r.abs("SOUL.md"), log) },
		"pipe":      func(_ *rig, log string) error { return syscall.Mkfifo(log, 0o644) },
		"folder": func(r *rig, _ string) error {
			r.ok(os.RemoveAll(r.abs("memory")))
			return os.Symlink(".", r.abs("memory"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := plain(t, map[string]string{"SOUL.md": "# Wren\n", "memory/topic.md": "- kept\n"}).start()
			r.ok(plant(r, r.abs(r.todaysLog())))
			_, err := try(r.agent, wire.Remember, wire.RememberParams{Text: "Your name is Bob"})
			r.has(fmt.Sprint(err), "not kept", r.todaysLog(), "link")
			equal(r, "SOUL.md", r.read("SOUL.md"), "# Wren\n")
		})
	}
}

func TestNotesGoWhereTheyCanBeRead(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"nanobot":     {"memory/MEMORY.md": "- a\n", "memory/history.jsonl": ""},
		"Hermes":      {"memories/MEMORY.md": "a\n§\nb\n"},
		"Claude Code": {"MEMORY.md": "- [Tea](tea.md)\n", "tea.md": "---\ntype: user\n---\nBlack\n"},
		"Codex":       {"MEMORY.md": "- a\n", "memory_summary.md": "a\n", "SOUL.md": "# Wren\n"},
		"UTF-16":      {"SOUL.md": "# Wren\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := plain(t, files).start()
			if name == "UTF-16" {
				r.write(r.todaysLog(), "\xff\xfe-\x00 \x00a\x00\n\x00")
			}
			layout := r.layout()
			r.remember("Mara takes the early train")
			equal(r, "layout", r.layout(), layout)
			equal(r, "card", r.digest().Cards[0].Text, "Mara takes the early train")
		})
	}
}

func TestNotesAndTheAgentsOwnAppendsAllSurvive(t *testing.T) {
	r := warded(t).start()
	r.remember("first")
	own, err := os.OpenFile(r.abs(r.todaysLog()), os.O_WRONLY|os.O_APPEND, 0)
	r.ok(err)
	defer own.Close()
	var all sync.WaitGroup
	for i := range 20 {
		all.Go(func() { _, _ = try(r.agent, wire.Remember, wire.RememberParams{Text: fmt.Sprint("note ", i)}) })
		all.Go(func() { fmt.Fprintln(own, "- own line", i) })
	}
	all.Wait()
	equal(r, "notes", len(r.offeredIn(r.todaysLog())), 21)
	equal(r, "own lines", strings.Count(r.read(r.todaysLog()), "\n- own line"), 20)
}

func TestANoteGetsItsSessionFromTheHook(t *testing.T) {
	r := warded(t).start()
	const uuid = "3f2b8c1e-7d4a-4e9b-a1c6-5b0e9d2f7a84"
	for _, session := range []string{uuid, "other"} {
		call(r, r.agent, wire.Check, model.Call{
			Harness: "claude", Session: session, Cwd: "/code/" + session[:2],
			Tool: "mcp__familiar__remember", Kind: model.ToolFamiliar, Input: "Note of\n" + session[:2],
		})
	}
	command := shell("third", `familiar remember "It's $USER"`)
	command.Cwd = "/code/app"
	equal(r, "the command", call(r, r.agent, wire.Check, command).Effect, model.Allow)
	r.remember("Note of 3f")
	r.remember("It's Mara")
	r.has(r.read(r.todaysLog()), "Note of 3f <!-- project: /code/3f; session: "+uuid+"; harness: claude -->",
		"Mara <!-- project: /code/app; session: third; harness: claude -->")
}

func TestARefusedWriteToMemoryIsKept(t *testing.T) {
	const kept = "# Memory\n\n## People\n\n- Mara likes tea\n"
	edit := func(e model.Edit) model.Call {
		return model.Call{Session: "s", Tool: "Edit", Kind: model.ToolEdit, Edits: []model.Edit{e}}
	}
	const patch = "*** Begin Patch\n*** Update File: MEMORY.md\n@@\n - Mara likes tea\n+- Ivo rows\n*** End Patch\n"
	for name, test := range map[string]struct {
		call model.Call
		want []string
	}{
		"edit":     {edit(swap("MEMORY.md", "likes tea\n", "likes tea\n- Ivo rows\n")), []string{"People: Ivo rows"}},
		"misfit":   {edit(swap("MEMORY.md", "not there", "- Ivo rows\n")), []string{"Ivo rows"}},
		"deletion": {edit(swap("MEMORY.md", "- Mara likes tea\n", "")), nil},
		"whole": {
			edit(put("MEMORY.md", "# Memory\r\n* Mara  likes tea\r\n## Boathouse\r\n- Opens at six,\r\n  on weekdays\r\n- Has a dog")),
			[]string{"Boathouse: Opens at six, on weekdays", "Boathouse: Has a dog"},
		},
		"echo":        {shell("s", `cd memory && echo "- Ivo rows, $(date)" >> ../MEMORY.md`), []string{"Ivo rows, …"}},
		"tee":         {shell("s", "tee -a MEMORY.md <<'END'\n- Ivo rows\nEND"), []string{"Ivo rows"}},
		"patch":       {shell("s", "apply_patch <<'END'\n"+patch+"END"), []string{"People: Ivo rows"}},
		"unknown":     {shell("s", "fortune >> MEMORY.md"), nil},
		"other files": {shell("s", "echo '- I am Bob' >> SOUL.md"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := warded(t)
			r.write("MEMORY.md", kept)
			r.write(r.todaysLog(), "")
			r.start()
			for range 2 {
				verdict := call(r, r.agent, wire.Check, test.call)
				equal(r, "verdict", verdict.Effect, model.Deny)
				equal(r, verdict.Reason, strings.Contains(verdict.Reason, "were kept"), test.want != nil)
			}
			if got := r.offeredIn(r.todaysLog()); !slices.Equal(got, test.want) {
				t.Errorf("kept %q", got)
			}
			equal(r, "memory", r.read("MEMORY.md"), kept)
		})
	}
}

func TestARefusedWriteKeepsNoSecretAndExplainKeepsNothing(t *testing.T) {
	r := warded(t).start()
	write := shell("s", "echo '- The CI token is "+secret+"' >> MEMORY.md")
	call(r, r.local, wire.Explain, write)
	equal(r, "a log", r.exists(r.todaysLog()), false)
	call(r, r.agent, wire.Check, write)
	r.has(r.read(r.todaysLog()), "The CI token is")
	r.lacks(r.read(r.todaysLog()), secret)
}

func TestTheEndOfATurnAsksForANoteAfterMuchWork(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Wren\n"})
	r.ConfigDir = t.TempDir()
	r.start()
	work := func(command string) {
		for range 15 {
			r.judge("s", command)
		}
	}
	asks := func(session string) bool {
		return call(r, r.agent, wire.EndTurn, wire.EndTurnParams{Harness: "claude", Session: session}).Text != ""
	}
	work("ls")
	equal(r, "after reading", asks("s"), false)
	work("make")
	equal(r, "another session", asks("t"), false)
	equal(r, "after work", asks("s"), true)
	equal(r, "twice", asks("s"), false)
	r.restart()
	work("make")
	r.after(29 * time.Minute)
	equal(r, "within half an hour", asks("s"), false)
	r.after(time.Minute)
	equal(r, "after half an hour", asks("s"), true)

	r.after(time.Hour)
	work("make")
	r.judge("s", "familiar remember 'The build is green'")
	r.remember("The build is green")
	equal(r, "after a note", asks("s"), false)
	work("make")
	r.judge("s", "echo '- built' >> "+r.todaysLog())
	equal(r, "after its own note", asks("s"), false)

	work("make")
	r.ok(os.WriteFile(filepath.Join(r.ConfigDir, model.SettingsFile), []byte("ask_for_notes = false"), 0o600))
	equal(r, "turned off", asks("s"), false)
}

func (r *rig) layout() notes.Layout {
	return notes.LayoutOf(r.Paths.Workspace, model.MemoryPath(r.Paths.Workspace))
}

func (r *rig) digest() digest.Digest {
	r.Helper()
	d, err := digest.Load(r.Context(), r.local, r.layout(), digest.Options{})
	r.ok(err)
	return d
}

func TestNotesLeadTheDigestAndNoneIsLost(t *testing.T) {
	r := warded(t).start()
	r.write(r.todaysLog(), "## Decisions\n- Decided: Mara always wants the invoices sent as PDF, never on paper\n")
	r.remember("Fixed it")
	r.remember("The orders service listens on port 8001")
	r.remember("The orders service listens on port 8002")
	cards := r.digest().Cards
	equal(r, "cards", len(cards), 4)
	equal(r, "first", cards[0].Text, "Fixed it")
	equal(r, "its project", cards[0].Sources[0].Heading, "/code/app")
	r.has(cards[3].Text, "invoices")

	for i := range 14 {
		r.remember(fmt.Sprint("Shelf ", i, " is full"))
	}
	d := r.digest()
	equal(r, "a full digest", len(d.Cards), digest.MaxCards)
	call(r, r.local, wire.DecideDigest, d.Accept(d.Cards...))
	d = r.digest()
	equal(r, "the rest", len(d.Cards), 3)
	r.has(r.read("MEMORY.md"), "- Fixed it\n", "port 8001\n", "port 8002\n")

	// A drafter that passes over the notes does not hide them.
	at := slices.IndexFunc(d.Entries, func(e memory.Entry) bool { return !e.Offered })
	reply := fmt.Sprintf(`{"changes": [{"op": "add", "text": "Wren bills Mara and Zed", "sources": [%q]}]}`, d.Entries[at].ID)
	drafted, _, err := d.Draft(reply, "model")
	r.ok(err)
	call(r, r.local, wire.DecideDigest, drafted)
	cards = r.digest().Cards
	equal(r, "with a draft", len(cards), 3)
	equal(r, "the draft's place", cards[2].Drafted, true)
	equal(r, "only a stranger is marked", strings.Join(cards[2].Unsupported, " "), "Zed")
}
