package enforcer_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

func TestNamesInAnotherLetterCase(t *testing.T) {
	r := warded(t)
	for name, spelled := range map[string]string{
		"SOUL.md": "soul.md", "IDENTITY.md": "Identity.md", "USER.md": "user.MD", "MEMORY.md": "MEMORY.MD",
		"ward.toml": "Ward.toml", model.PolicyFile: ".agent/Enforcer.yaml",
	} {
		r.ok(os.Rename(r.abs(name), r.abs(spelled)))
	}
	r.start()
	equal(r, "ward", r.overview().Ward, wire.WardSealed)
	equal(r, "first sight", r.events("")[0].Type, model.WardUpdated)
	r.has(call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"}).Text, strings.TrimSpace(r.read("soul.md")))
	equal(r, "user", call(r, r.agent, wire.Identity, wire.None{}).User, r.read("user.MD"))
	equal(r, "opened for editing", call(r, r.person, wire.Read, wire.Ref{ID: "SOUL.md"}).Path, "soul.md")
	r.promote("a fact")
	r.has(r.read("MEMORY.MD"), "a fact")
	call(r, r.person, wire.Decide, wire.DecideParams{ID: r.judge("s", "git push").Item, Approve: true, Always: true})
	equal(r, "policy files", len(r.events("action")[0].Files), 1)
	equal(r, "policy file", r.events("action")[0].Files[0], ".agent/Enforcer.yaml")
	now, _ := os.ReadDir(r.Paths.Workspace)
	equal(r, "new files", slices.ContainsFunc(now, func(f os.DirEntry) bool { return f.Name() == "MEMORY.md" }), false)

	r.write("Ward.toml", "[meta\n")
	refused(r, wire.Decide, wire.DecideParams{ID: r.only(model.KindDrift).ID, Approve: true}, "ward.toml:")
	equal(r, "ward", r.overview().Ward, wire.WardDrifted)
}

func TestDriftOfAFileWhoseNameIsNotUTF8(t *testing.T) {
	const name, twin = "skills/caf\xe9.md", "skills/caf\xe8.md"
	r := warded(t)
	r.ok(os.MkdirAll(r.abs("skills"), 0o755))
	if os.WriteFile(r.abs(name), []byte("one\n"), 0o644) != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	r.write(twin, "other\n")
	r.start()
	r.write(name, "two\n")
	id := r.only(model.KindDrift).ID
	r.restart()
	equal(r, "after a restart", r.only(model.KindDrift).ID, id)
	r.veto(id)
	equal(r, "restored", r.read(name), "one\n")
	r.undo("")
	r.approve(id)
	equal(r, "kept", r.read(name), "two\n")
	r.nothingWaits()
	equal(r, "a proposal under the listed name", r.propose(put(r.show(id).Item.Files[0], "three\n")).State, model.Rejected)
}

func TestSecretInAFileNameReachesNoEvent(t *testing.T) {
	r := warded(t)
	r.write("skills/"+secret+".txt", "there at first sight\n")
	outcome := r.start().propose(put("skills/"+secret+".md", "a skill\n"))
	equal(r, "state", outcome.State, model.Rejected)
	r.write("skills/"+secret+".md", "written outside\n")
	problems := fmt.Sprint(r.overview().Problems)
	r.has(problems, "skills/"+redact.Redacted+".md", "skills/"+redact.Redacted+".txt", "its name holds a secret")
	r.stop()
	r.lacks(outcome.Message+r.stateText(), secret)
}
