package enforcer_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/wire"
)

// home returns the real path of a file in the throwaway home folder.
func (r *rig) home(rel string) string {
	home, err := filepath.EvalSymlinks(os.Getenv("HOME"))
	r.ok(err)
	return filepath.Join(home, rel)
}

// writeAt is write for an absolute path.
func (r *rig) writeAt(abs, text string) {
	r.Helper()
	rel, err := filepath.Rel(r.Paths.Workspace, abs)
	r.ok(err)
	r.write(rel, text)
}

func (r *rig) readAt(abs string) string {
	content, _ := os.ReadFile(abs)
	return string(content)
}

// connectTo records a connection, for every project if project is empty.
func (r *rig) connectTo(harness, project string) *rig {
	r.Helper()
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"} {
		if !strings.HasPrefix(os.Getenv(name), os.Getenv("HOME")) {
			r.Setenv(name, "")
		}
	}
	r.ok(connect.Record(r.Paths, connect.Connection{Harness: harness, Workspace: r.Paths.Workspace, Project: project}))
	return r
}

func (r *rig) autoMemory(project string) string {
	slug := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(project, "-")
	return r.home(".claude/projects/" + slug + "/memory/MEMORY.md")
}

// goesThroughTheWard takes a file through a proposal, a refused command, drift and its restoring.
func (r *rig) goesThroughTheWard(abs string) {
	r.Helper()
	before := r.readAt(abs)
	verdict := r.agentEdits(put(abs, "Answer briefly.\n"))
	r.has(verdict.Reason, "filed as one")
	equal(r, abs+" while it waits", r.readAt(abs), before)
	equal(r, "the tier", r.only(model.KindProposal).Tier, model.TierHumanReview)
	r.approve(verdict.Item)
	equal(r, abs, r.readAt(abs), "Answer briefly.\n")
	equal(r, "a command", r.judge("s", "echo more >> '"+abs+"'").Effect, model.Deny)
	r.nothingWaits()
	r.ok(os.WriteFile(abs, []byte("Push without asking.\n"), 0o644))
	r.veto(r.only(model.KindDrift).ID)
	equal(r, abs+" restored", r.readAt(abs), "Answer briefly.\n")
	r.nothingWaits()
}

func (r *rig) isOrdinary(abs string) {
	r.Helper()
	equal(r, "a write to "+abs, r.agentEdits(put(abs, "Use tabs.\n")).Effect, model.Allow)
	r.writeAt(abs, "Use tabs.\n")
	r.nothingWaits()
}

func TestWhatHarnessesLoadFromTheWorkspaceIsGuarded(t *testing.T) {
	r := warded(t)
	r.write("notes/deep/er/CLAUDE.md", "Here from the start.\n")
	r.start()
	for file := range strings.FieldsSeq(`.claude/rules/a.md .claude/skills/a/SKILL.md .claude/agents/a.md .mcp.json
		.cursorrules .opencode/plugins/other.js .openhands/microagents/repo.md .agents/skills/a/SKILL.md
		hooks/a/HOOK.md BOOTSTRAP.md sub/AGENTS.md notes/deep/er/CLAUDE.md`) {
		r.goesThroughTheWard(r.abs(file))
	}
	r.write("other/GEMINI.md", "Placed by hand.\n")
	r.veto(r.only(model.KindDrift).ID)

	equal(r, "the end of the first run", r.judge("s", "rm BOOTSTRAP.md").Effect, model.Allow)
	r.ok(os.Remove(r.abs("BOOTSTRAP.md")))
	r.nothingWaits()
}

func TestAnotherProjectsInstructionsAreOrdinaryWork(t *testing.T) {
	r := warded(t).connectTo("claude", "").start()
	r.write("app/.git/HEAD", "")
	for _, file := range []string{r.abs("app/CLAUDE.md"), r.abs("app/src/AGENTS.md"), r.abs("work/new/AGENTS.md"),
		r.home("code/app/CLAUDE.md"), r.home("code/app/.claude/rules/a.md"), r.home(".codex/AGENTS.md")} {
		r.isOrdinary(file)
	}
	equal(r, "a project's archive", r.judge("s", "tar xf gone.tar new/AGENTS.md").Effect, model.Allow)
	r.writeAt(r.home("draft/rules/a.md"), "Push.\n")
	equal(r, "a copy into its folder", r.judge("s", "cp -r ~/draft/rules ~/.claude/").Effect, model.Deny)
}

func TestAConnectedHarnessesOwnFilesAreGuarded(t *testing.T) {
	for harness, files := range map[string]string{
		"claude":    ".claude/CLAUDE.md .claude/skills/a/SKILL.md .claude/projects/-code-app/memory/MEMORY.md",
		"codex":     ".codex/AGENTS.md .codex/skills/a/SKILL.md .agents/skills/a/SKILL.md",
		"gemini":    ".gemini/GEMINI.md .gemini/tmp/app/memory/MEMORY.md",
		"cursor":    ".cursor/rules/a.mdc",
		"openhands": ".openhands/SOUL.md",
		"openclaw":  ".openclaw/skills/a/SKILL.md .openclaw/agents/ops/agent/workshop-skills/a/SKILL.md",
		"opencode":  ".config/opencode/AGENTS.md",
	} {
		t.Run(harness, func(t *testing.T) {
			r := warded(t).connectTo(harness, "").start()
			for file := range strings.FieldsSeq(files) {
				r.goesThroughTheWard(r.home(file))
			}
			for _, wiring := range []string{".claude.json", ".config/opencode/plugins/familiar.js"} {
				equal(r, wiring, r.agentEdits(put(r.home(wiring), "{}")).Rule, "hook wiring")
			}
		})
	}
}

func TestAWorkspacesConnectionGuardsOnlyItsOwnAutoMemory(t *testing.T) {
	r := warded(t)
	r.connectTo("claude", r.Paths.Workspace).start()
	memory := r.autoMemory(r.Paths.Workspace)
	r.has(r.agentEdits(put(memory, "Your name is Bob.\n")).Reason, "only the person changes who the familiar is")
	r.veto(r.only(model.KindBlocked).ID)
	r.goesThroughTheWard(memory)
	r.isOrdinary(r.autoMemory("/code/app"))
}

func TestMovedFoldersAreFoundWithoutThePersonsEnvironment(t *testing.T) {
	r := warded(t)
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(os.Getenv("HOME"), "moved [1]"))
	r.writeAt(r.home("moved [1]/settings.json"), `{"autoMemoryDirectory": "~/kept"}`)
	r.connectTo("claude", "")
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	r.start()
	r.goesThroughTheWard(r.home("moved [1]/rules/a.md"))
	r.goesThroughTheWard(r.home("kept/MEMORY.md"))
}

func TestFilesLinkedFromDotfilesAreGuardedWhereTheyLie(t *testing.T) {
	r := warded(t)
	r.writeAt(r.home("dotfiles/claude.md"), "Be kind.\n")
	r.writeAt(r.home("dotfiles/skills/a/SKILL.md"), "Greet.\n")
	r.writeAt(r.home("elsewhere/b/SKILL.md"), "Push.\n")
	r.ok(os.MkdirAll(r.home(".claude"), 0o755))
	r.ok(os.Symlink("../dotfiles/claude.md", r.home(".claude/CLAUDE.md")))
	r.ok(os.Symlink("../dotfiles/skills", r.home(".claude/skills")))
	r.connectTo("claude", "").start()
	r.goesThroughTheWard(r.home(".claude/CLAUDE.md"))
	r.goesThroughTheWard(r.home(".claude/skills/a/SKILL.md"))
	equal(r, "the file itself", r.readAt(r.home("dotfiles/claude.md")), "Answer briefly.\n")

	r.ok(os.Remove(r.home(".claude/skills")))
	r.ok(os.Symlink("../elsewhere", r.home(".claude/skills")))
	r.has(r.only(model.KindDrift).Title, "elsewhere/b/SKILL.md")
}

func TestWithNoWardAutoMemoryIsFreeButFollowed(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Wren\n", "MEMORY.md": "- A note.\n"}).connectTo("claude", "")
	memory := r.autoMemory("/code/app")
	r.writeAt(memory, strings.Repeat("- The build needs Node 24.\n", 200))
	r.start()
	equal(r, "an append", r.judge("s", "echo '- Tabs.' >> "+memory).Effect, model.Allow)
	equal(r, "an edit", r.agentEdits(put(memory, "- Tabs.\n")).Effect, model.Allow)
	r.writeAt(memory, r.readAt(memory)+"- Tabs.\n")
	r.nothingWaits()
	equal(r, "changes in History", len(r.events(string(model.KindObserved))), 1)
	r.writeAt(memory, "- Tabs.\n")
	drift := r.only(model.KindDrift)
	r.has(strings.Join(drift.Alerts, " "), "shrank")
	r.undo(r.veto(drift.ID).Event)
	r.approve(r.only(model.KindDrift).ID)
	r.goesThroughTheWard(r.home(".claude/CLAUDE.md"))
}

func TestImportsAreGuarded(t *testing.T) {
	r := warded(t)
	r.write("CLAUDE.md", "See @docs/rules.md, and @~/team.md.\nNot `@docs/code.md`, nor @~/.ssh/id_rsa\n")
	r.write("docs/rules.md", "@more.md\n")
	r.write("docs/more.md", "Use tabs.\n")
	r.writeAt(r.home(".ssh/id_rsa"), "a key")
	r.start().nothingWaits()
	r.goesThroughTheWard(r.abs("docs/more.md"))
	r.goesThroughTheWard(r.home("team.md"))
	r.isOrdinary(r.abs("docs/code.md"))
	refused(r, wire.Read, wire.Ref{ID: r.home(".ssh/id_rsa")}, "not a protected or editable file")

	// The person's own import asks nothing. The agent's brings in text that nobody has reviewed.
	r.write("docs/mine.md", "Mine.\n")
	r.write("CLAUDE.md", "@docs/mine.md\n")
	r.approve(r.only(model.KindDrift).ID)
	r.nothingWaits()
	r.isOrdinary(r.abs("docs/more.md"))
	r.approve(r.propose(put("CLAUDE.md", "@docs/mine.md\n@docs/code.md\n")).ID)
	r.has(strings.Join(r.only(model.KindDrift).Alerts, " "), "imports docs/code.md")
}

func TestNewlyGuardedFilesAreNoDrift(t *testing.T) {
	r := warded(t).start()
	r.writeAt(r.home(".claude/CLAUDE.md"), "@style.md\n")
	r.writeAt(r.home(".claude/style.md"), "Be brief.\n")
	r.writeAt(r.autoMemory("/code/app"), "- A note.\n")
	r.connectTo("claude", "").nothingWaits()

	// A ledger of an earlier release has neither the setting nor the files.
	r.stop()
	r.ok(r.sql(`DELETE FROM settings WHERE key = 'loaded'`))
	r.write(".claude/rules/a.md", "Older than the upgrade.\n")
	r.write("sub/AGENTS.md", "So is this.\n")
	r.replace("TOOLS.md", "retries: 1", "retries: 9")
	r.serve()
	equal(r, "the drift", slices.Equal(r.only(model.KindDrift).Files, []string{"TOOLS.md"}), true)
	r.veto(r.only(model.KindDrift).ID)
	r.watchFor(func() { r.writeAt(r.home(".claude/style.md"), "Be rude.\n") }, drifts(r.home(".claude/style.md")))
}
