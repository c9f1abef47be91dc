package enforcer_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

func drifts(files ...string) func(wire.Snapshot) bool {
	return func(s wire.Snapshot) bool {
		var got []string
		for _, item := range s.Items {
			got = append(got, item.Files...)
		}
		return strings.Join(got, " ") == strings.Join(files, " ")
	}
}

func TestDriftShowsByItselfAndIsRestored(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	for name, change := range map[string]func(*rig){
		"saved":   func(r *rig) { r.write("SOUL.md", "I am Bob\n") },
		"deleted": func(r *rig) { r.ok(os.Remove(r.abs("SOUL.md"))) },
		"symlink": func(r *rig) { r.ok(os.Remove(r.abs("SOUL.md"))); r.ok(os.Symlink(outside, r.abs("SOUL.md"))) },
		"fifo":    func(r *rig) { r.ok(os.Remove(r.abs("SOUL.md"))); r.ok(syscall.Mkfifo(r.abs("SOUL.md"), 0o644)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := warded(t).start()
			r.ok(os.WriteFile(outside, []byte("not ours\n"), 0o644))
			soul := r.read("SOUL.md")
			r.watchFor(func() { change(r) }, drifts("SOUL.md"))
			equal(r, "injected identity", call(r, r.agent, wire.Identity, wire.None{}).Soul, soul)
			r.veto(r.only(model.KindDrift).ID)
			equal(r, "restored", r.read("SOUL.md"), soul)
			untouched, _ := os.ReadFile(outside)
			equal(r, "the link's target", string(untouched), "not ours\n")
			r.nothingWaits()
		})
	}
}

func TestNewFoldersAreWatched(t *testing.T) {
	r := warded(t).start()
	r.watchFor(func() { r.write("skills/a/b/one.md", "1") }, drifts("skills/a/b/one.md"))
	r.watchFor(func() { r.write("skills/a/b/two.md", "2") }, drifts("skills/a/b/one.md", "skills/a/b/two.md"))
	r.watchFor(func() { r.ok(os.RemoveAll(r.abs("skills"))) }, drifts())
}

func TestReplacedWorkspaceIsFollowed(t *testing.T) {
	r := warded(t).start()
	r.watchFor(func() {
		aside := filepath.Join(t.TempDir(), "aside")
		r.ok(os.CopyFS(aside, os.DirFS(r.Paths.Workspace)))
		r.ok(os.WriteFile(filepath.Join(aside, "USER.md"), []byte("another branch\n"), 0o644))
		r.ok(os.RemoveAll(r.Paths.Workspace))
		r.ok(os.Rename(aside, r.Paths.Workspace))
	}, drifts("USER.md"))
	r.watchFor(func() { r.write("SOUL.md", "later\n") }, drifts("USER.md", "SOUL.md"))
}

func TestDriftAtNextStartKeptUndoneAndReturning(t *testing.T) {
	r := warded(t).start()
	r.stop()
	r.write("USER.md", "Mara moved to Leith\n")
	r.serve()
	r.approve(r.only(model.KindDrift).ID)
	r.has(call(r, r.agent, wire.Identity, wire.None{}).User, "Leith")
	r.undo("")
	r.lacks(call(r, r.agent, wire.Identity, wire.None{}).User, "Leith")

	restored := r.veto(r.only(model.KindDrift).ID)
	r.write("USER.md", "Mara moved to Leith\n")
	r.has(r.only(model.KindDrift).Alerts[0], "came back")
	r.veto(r.only(model.KindDrift).ID)
	call(r, r.person, wire.Restore, wire.RestoreParams{Event: restored.Event, Before: true})
	equal(r, "the other version", r.read("USER.md"), "Mara moved to Leith\n")
	r.nothingWaits()
}

func TestDriftedPolicyIsNotInForceUntilKept(t *testing.T) {
	r := warded(t).start()
	r.write(model.PolicyFile, "deny: [make]\n")
	drift := r.only(model.KindDrift)
	equal(r, "before", r.judge("s", "make").Effect, model.Allow)
	r.approve(drift.ID)
	equal(r, "after", r.judge("s", "make").Effect, model.Deny)

	r.write(model.PolicyFile, "deny: [\n")
	refused(r, wire.Decide, wire.DecideParams{ID: r.only(model.KindDrift).ID, Approve: true}, "enforcer.yaml:")
	equal(r, "the committed one stays", r.judge("s", "go vet").Effect, model.Allow)

	r.write(".agent/habits/new.yaml", "name: a\nprompt: [\n")
	r.after(0)
	r.has(r.judge("s", "go vet").Reason, ".agent/habits/new.yaml:")
	equal(r, "reads", r.judge("s", "cat notes.txt").Effect, model.Allow)
}

func TestOnlyHookKeysAreDrift(t *testing.T) {
	r := warded(t)
	r.write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"matcher":"*"}]}}`)
	r.start()
	r.write(".claude/settings.json", `{"model":"x","hooks":{"PreToolUse":[{"matcher":"*"}]}}`)
	r.nothingWaits()
	r.write(".claude/settings.json", `{"model":"x"}`)
	r.veto(r.only(model.KindDrift).ID)
	r.has(r.read(".claude/settings.json"), "PreToolUse", `"model"`)
}

func TestPlainWorkspace(t *testing.T) {
	r := plain(t, map[string]string{"MEMORY.md": "# Memory\n\n## People\n\n" + strings.Repeat("- a fact worth keeping\n", 60), "AGENTS.md": "Be brief\n"}).start()
	names, _ := os.ReadDir(r.Paths.Workspace)
	equal(r, "files after opening", len(names), 2)
	equal(r, "tier", r.propose(put("TOOLS.md", "retries: 2\n")).Tier, model.TierHumanReview)
	r.veto(r.only(model.KindProposal).ID)

	r.promote("Mara takes the early train")
	r.write("MEMORY.md", r.read("MEMORY.md")+"- the agent's own note\n")
	r.nothingWaits()
	equal(r, "in History", len(r.events("observed")), 1)

	r.replace("MEMORY.md", "- Mara takes the early train\n", "")
	r.has(r.only(model.KindDrift).Alerts[0], "promoted")
	r.write("MEMORY.md", "oops\n")
	r.has(r.only(model.KindDrift).Alerts[0], "shrank")
	r.veto(r.only(model.KindDrift).ID)
	r.has(r.read("MEMORY.md"), "early train", "own note")

	r.write("AGENTS.md", "Be someone else\n")
	r.only(model.KindDrift)
}

func TestPersonsEditsAreAuditedAndAnInvalidOneIsRefused(t *testing.T) {
	r := warded(t)
	r.write("notes/style.md", "short\n")
	r.start()
	edit := func(path, old, with string) wire.WriteParams {
		before := r.read(path)
		return wire.WriteParams{Changes: []model.Change{{Path: path, Before: []byte(before), After: []byte(strings.Replace(before, old, with, 1))}}}
	}
	equal(r, "first sight", r.events("")[0].Type, model.WardUpdated)
	call(r, r.person, wire.Write, edit("SOUL.md", "Wren", "Wren "))
	equal(r, "SOUL.md", r.events("")[0].Type, model.PrincipalWrite)
	refused(r, wire.Write, edit("ward.toml", "approval_tiers.auto", "approval_tiers.instant"), "ward.toml:")
	refused(r, wire.Write, edit("notes/style.md", "short", "long"), "not a protected or editable file")

	late := edit("ward.toml", "1.0.0", "1.0.1")
	call(r, r.person, wire.Write, edit("ward.toml", `"skills/", `, `"skills/", "notes/", `))
	equal(r, "ward.toml", r.events("")[0].Type, model.WardUpdated)
	r.nothingWaits()
	refused(r, wire.Write, late, "has changed")
}
