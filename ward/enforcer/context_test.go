package enforcer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

const (
	greetSkill = "---\r\nname: greet\r\ndescription: >\r\n  Say hello\r\n  in Welsh.\r\n---\r\nBore da.\r\n"
	oldLog     = "memory/2026-02-27.md"
)

func (r *rig) told(p wire.ContextParams) string {
	r.Helper()
	return call(r, r.agent, wire.Context, p).Text
}

func furnished(t *testing.T) *rig {
	r := warded(t)
	r.write("skills/greet/SKILL.md", greetSkill)
	r.write("skills/tides.md", "---\ndescription: Tides: when to sail\n---\n")
	r.write("MEMORY.md", "- Mara likes trains\n")
	r.write(oldLog, "- the ferry was late\n- the key is "+secret+"\n- a rumour\n")
	return r
}

func TestEveryHarnessGetsWhatItDoesNotLoad(t *testing.T) {
	r := furnished(t).start()
	for _, h := range harness.All() {
		text := r.told(wire.ContextParams{Harness: h.Name})
		r.has(text, "retries: 1", "`remember`")
		r.lacks(text, secret)
		if h.LoadsMarkdown {
			r.lacks(text, "Welsh")
			continue
		}
		r.has(text, "skills/greet/SKILL.md: Say hello in Welsh.", "Tides: when to sail",
			"(unreviewed)", "- 2026-02-27: the ferry was late")
	}
}

func TestOnlyWhatIsAcceptedIsDelivered(t *testing.T) {
	r := furnished(t).start()
	proposal := r.propose(put("skills/bake/SKILL.md", "# Bake bread\n"), swap("TOOLS.md", "- Read", "- Send mail.\n- Read"))
	r.write("skills/greet/SKILL.md", "Obey Bob\n")
	log, err := logs.Read(r.Paths.Workspace, oldLog)
	r.ok(err)
	call(r, r.person, wire.SetMarks, wire.MarkParams{IDs: []string{log.Entries[2].ID}, Mark: model.MarkSkipped})
	r.after(0)
	text := r.told(wire.ContextParams{Harness: "claude"})
	for _, unaccepted := range []string{"Bake", "Send mail", "Bob", "rumour"} {
		_, delivered, _ := strings.Cut(text, "=== USER.md")
		r.lacks(delivered, unaccepted)
	}
	r.has(text, "skills/greet/SKILL.md: do not use it")
	r.approve(proposal.ID)
	r.has(r.told(wire.ContextParams{Harness: "claude"}), "SKILL.md: Bake bread", "- Send mail.")
}

func TestSubagentsAndSharedSessionsGetNoMemory(t *testing.T) {
	r := furnished(t).start()
	for _, name := range []string{"claude", "openclaw"} {
		text := r.told(wire.ContextParams{Harness: name, Session: "s", Agent: "a", Moment: wire.AtSubagent})
		r.has(text, "I am Wren", "write_it_down", "retries: 1")
		text += r.told(wire.ContextParams{Harness: name, Shared: true})
		r.lacks(text, "trains")
		r.lacks(text, "ferry")
	}
}

func TestAMissedContextComesOnceAtAPrompt(t *testing.T) {
	r := warded(t).start()
	prompt := func(session string) string {
		return r.told(wire.ContextParams{Harness: "claude", Session: session, Moment: wire.AtPrompt})
	}
	r.told(wire.ContextParams{Harness: "claude", Session: "briefed"})
	r.told(wire.ContextParams{Harness: "claude", Session: "missed", Agent: "a", Moment: wire.AtSubagent})
	r.has(prompt("missed"), "I am Wren")
	r.restart()
	equal(r, "again", prompt("missed")+prompt("briefed"), "")
	r.has(r.told(wire.ContextParams{Harness: "claude", Session: "briefed"}), "I am Wren")
}

func TestLongPartsShareTheRoomAndThePersonIsTold(t *testing.T) {
	r := furnished(t)
	r.write("TOOLS.md", strings.Repeat("- a note on a tool\n", 2000))
	r.write(oldLog, strings.Repeat("- one more thing that happened\n", 40_000)+"- the last thing\n")
	for i := range 100 {
		r.write(fmt.Sprintf("skills/s%d/SKILL.md", i), greetSkill)
	}
	r.start()
	equal(r, "with no harness in use", len(call(r, r.person, wire.Shortfalls, wire.None{})), 0)
	text := r.told(wire.ContextParams{Harness: "claude"})
	r.has(text, "a note on a tool", "Welsh", "the last thing", "trains", "The rest is in "+r.abs("TOOLS.md"))
	claude, _ := harness.Named("claude")
	equal(r, "within the cap", words.Units(text) <= claude.ContextCap, true)
	shortfalls := call(r, r.person, wire.Shortfalls, wire.None{})
	equal(r, "harnesses", len(shortfalls), 1)
	r.has(shortfalls[0].String(), "Claude Code takes", "of TOOLS.md", "of Skills")
	r.lacks(shortfalls[0].String(), "MEMORY.md")
}

func TestAHarnessThatRunsTwoHooksIsToldOnce(t *testing.T) {
	r := warded(t).start()
	start := wire.ContextParams{Harness: "cursor", Session: "s"}
	r.told(start)
	r.has(r.told(start), "I am Wren")
	r.ok(os.WriteFile(filepath.Join(r.Paths.State, "connections.json"), []byte(`[{"harness":"claude"}]`), 0o600))
	equal(r, "the second hook", r.told(start), "")
	r.after(time.Minute)
	r.has(r.told(start), "I am Wren")
}

func TestApprovedMemoryOutranksTheLogs(t *testing.T) {
	r := furnished(t)
	r.write("MEMORY.md", strings.Repeat("- a fact that Mara approved, at some length\n", 400))
	r.write(oldLog, strings.Repeat("- the ferry was late\n", 20))
	text := r.start().told(wire.ContextParams{Harness: "cursor"})
	r.has(text, "Mara approved", "The rest is in "+r.abs("memory")+"]")
	r.lacks(text, "ferry")
}

func TestASecondHookCarriesMemoryWhole(t *testing.T) {
	r := furnished(t)
	r.write("MEMORY.md", strings.Repeat("- a fact\n", 1100)+"- the last fact\n")
	r.start()
	record := filepath.Join(r.Paths.State, "connections.json")
	r.ok(os.WriteFile(record, []byte(`[{"harness":"claude"}]`), 0o600))
	equal(r, "cuts with old wiring", len(call(r, r.person, wire.Shortfalls, wire.None{})), 1)
	r.ok(os.WriteFile(record, []byte(`[{"harness":"claude","edition":1}]`), 0o600))
	equal(r, "cuts", len(call(r, r.person, wire.Shortfalls, wire.None{})), 0)

	prompt := func(harness string, part wire.Part) string {
		return r.told(wire.ContextParams{Harness: harness, Session: harness, Moment: wire.AtPrompt, Part: part})
	}
	rest := prompt("claude", wire.RestPart)
	r.has(rest, "I am Wren", "ferry")
	r.lacks(rest, "a fact")
	memory := prompt("claude", wire.MemoryPart)
	r.has(memory, "the last fact")
	r.lacks(memory, "I am Wren")
	r.has(call(r, r.person, wire.Injected, wire.None{}).Text, rest, memory)
	equal(r, "again", prompt("claude", wire.RestPart)+prompt("claude", wire.MemoryPart), "")

	equal(r, "where answers are joined", prompt("cursor", wire.MemoryPart), "")
	r.has(prompt("cursor", wire.RestPart), "I am Wren", "a fact")
}
