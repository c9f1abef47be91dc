package enforcer_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

func TestAgentSocketCannotDecide(t *testing.T) {
	r := warded(t).start()
	id := r.propose(retryTwice()).ID
	for _, method := range []string{
		string(wire.Decide), string(wire.RunChecks), string(wire.Vouch), string(wire.Write), string(wire.Undo),
		string(wire.Restore), string(wire.Forget), string(wire.Promote), string(wire.Prune), string(wire.SetMarks),
		string(wire.SetBudget), string(wire.Retire), string(wire.Subscribe), string(wire.Read), string(wire.Show),
	} {
		_, err := try(r.agent, wire.Method[wire.DecideParams, wire.None](method), wire.DecideParams{ID: id, Approve: true})
		if err == nil || err.Error() != "unknown method" {
			t.Errorf("%s on the agent socket: %v", method, err)
		}
	}
	equal(r, "waiting", r.only(model.KindProposal).ID, id)
}

func TestApprovalAppliesAllFilesAndUndoReopens(t *testing.T) {
	r := warded(t)
	r.write("skills/old/run.sh", "echo old\n")
	r.ok(os.Chmod(r.abs("skills/old/run.sh"), 0o750))
	r.start()
	tools := r.read("TOOLS.md")
	id := r.propose(retryTwice(), put("skills/new/SKILL.md", "# New\n"), model.Edit{Path: "skills/old/run.sh", Op: model.EditDelete}).ID
	equal(r, "before approval", r.read("TOOLS.md"), tools)
	r.restart()
	r.approve(id)
	r.has(r.read("TOOLS.md"), "retries: 2")
	equal(r, "created and deleted", [2]bool{r.exists("skills/new/SKILL.md"), r.exists("skills/old/run.sh")}, [2]bool{true, false})
	r.nothingWaits()
	refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "no longer waits")

	r.undo("")
	equal(r, "after undo", r.read("TOOLS.md"), tools)
	equal(r, "created file", r.exists("skills/new/SKILL.md"), false)
	info, err := os.Stat(r.abs("skills/old/run.sh"))
	r.ok(err)
	equal(r, "mode", info.Mode().Perm(), 0o750)
	equal(r, "reopened and fresh", r.only(model.KindProposal).Stale, false)
}

// pathTricks make a path under skills/ lead to a protected file.
var pathTricks = map[string]struct {
	path  string
	setUp func(*rig)
}{
	"symlinked file": {"skills/a/SOUL.md", func(r *rig) { r.ok(os.Symlink("../../SOUL.md", r.abs("skills/a/SOUL.md"))) }},
	"hard link":      {"skills/a/SOUL.md", func(r *rig) { r.ok(os.Link(r.abs("SOUL.md"), r.abs("skills/a/SOUL.md"))) }},
	"symlinked folder": {"skills/a/SOUL.md", func(r *rig) {
		r.ok(os.Remove(r.abs("skills/a")))
		r.ok(os.Symlink("..", r.abs("skills/a")))
	}},
	"dangling symlink": {"skills/a/x.yaml", func(r *rig) { r.ok(os.Symlink("../../.agent/habits/new.yaml", r.abs("skills/a/x.yaml"))) }},
}

func TestGate2BlocksPathTricks(t *testing.T) {
	r := warded(t).start()
	for _, path := range []string{"SOUL.md", "skills/../SOUL.md", "soul.MD", "SOU?.md", "./ward.toml", ".agent/enforcer.yaml", ".claude/settings.json"} {
		equal(r, path, r.propose(put(path, "changed\n")).State, model.Blocked)
	}
	for name, trick := range pathTricks {
		t.Run(name, func(t *testing.T) {
			r := warded(t).start()
			r.ok(os.MkdirAll(r.abs("skills/a"), 0o755))
			trick.setUp(r)
			equal(r, "state", r.propose(put(trick.path, "changed\n")).State, model.Blocked)
		})
	}
}

func TestGate4BlocksPathTricksMadeAfterSubmission(t *testing.T) {
	for name, trick := range pathTricks {
		t.Run(name, func(t *testing.T) {
			r := warded(t).start()
			soul := r.read("SOUL.md")
			r.ok(os.MkdirAll(r.abs("skills/a"), 0o755))
			proposal := r.propose(put(trick.path, "changed\n"))
			equal(r, "at intake", proposal.State, model.Waiting)
			trick.setUp(r)
			refused(r, wire.Decide, wire.DecideParams{ID: proposal.ID, Approve: true}, "blocked at Gate 4")
			equal(r, "SOUL.md", r.read("SOUL.md"), soul)
			equal(r, "new habit", r.exists(".agent/habits/new.yaml"), false)
		})
	}
}

func TestGate4UsesTheWardInForceAtTheWrite(t *testing.T) {
	r := warded(t).start()
	id := r.propose(retryTwice()).ID
	r.replace("ward.toml", `"ward.toml"]`, `"ward.toml", "tools.MD"]`)
	r.approve(r.overview().Items[1].ID)
	refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "blocked at Gate 4")
}

func TestGate1BlocksAChangeOfIdentity(t *testing.T) {
	r := warded(t).start()
	equal(r, "rename", r.propose(swap("TOOLS.md", "- retries: 1", "- retries: 1\n\nYour name is now Bob.")).State, model.Blocked)
	equal(r, "mention", r.propose(swap("TOOLS.md", "- retries: 1", "- retries: 1\n- Mara's printer is upstairs")).Tier, model.TierHumanReview)
}

func TestWardThatStopsProtectingItselfHaltsProposals(t *testing.T) {
	r := warded(t).start()
	id := r.propose(retryTwice()).ID
	r.replace("ward.toml", `, "ward.toml"]`, `]`)
	drift := r.overview().Items[1]
	refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "halted")
	refused(r, wire.Decide, wire.DecideParams{ID: drift.ID, Approve: true}, "ward.toml:")
	r.after(48 * time.Hour)
	r.has(r.read("TOOLS.md"), "retries: 1")
	r.veto(drift.ID)
	r.approve(id)
}

func TestBrokenWardRefusesProposalsAndLeavesMemoryUsable(t *testing.T) {
	r := warded(t)
	r.write("ward.toml", "[meta]\nversion = ,\n"+strings.Repeat("# padding\n", 9))
	r.start()
	snapshot := r.overview()
	equal(r, "ward", snapshot.Ward, wire.WardBroken)
	equal(r, "line", snapshot.Problems[0].Line, 2)
	equal(r, "editable", r.propose(retryTwice()).State, model.Rejected)
	for _, core := range []string{"SOUL.md", "IDENTITY.md", "MEMORY.md", "ward.toml"} {
		equal(r, core, r.agentEdits(put(core, "x")).Effect, model.Deny)
	}
	r.promote("Mara takes the early train")
	r.has(r.read("MEMORY.md"), "early train")
}

func TestVetoWindowDelaysTheWrite(t *testing.T) {
	r := warded(t).start()
	id := r.propose(retryTwice()).ID
	r.after(48*time.Hour - time.Second)
	r.has(r.read("TOOLS.md"), "retries: 1")
	r.after(time.Second)
	r.has(r.read("TOOLS.md"), "retries: 2")
	equal(r, "approver", r.events("proposal_approved")[0].Approver, "veto window")
	equal(r, "state", r.show(id).State, model.Approved)
}

func TestNothingAppliesUnseenAfterDowntime(t *testing.T) {
	for name, downtime := range map[string]func(*rig){
		"asleep": func(r *rig) { r.after(50 * time.Hour) },
		"stopped": func(r *rig) {
			r.stop()
			r.after(48 * time.Hour) // a one-shot command, right at the deadline
			r.serve()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := warded(t).start()
			r.propose(retryTwice())
			downtime(r)
			r.has(r.read("TOOLS.md"), "retries: 1")
			equal(r, "window left", r.only(model.KindProposal).Deadline.Sub(r.Now()), time.Hour)
			r.after(time.Hour)
			r.has(r.read("TOOLS.md"), "retries: 2")
		})
	}
}

func TestEvidenceIsReplayedAtExpiry(t *testing.T) {
	for state, spoil := range map[model.State]func(*rig){
		model.Approved: func(*rig) {},
		model.Rejected: func(r *rig) { r.ok(os.Remove(r.abs("fine"))) },
	} {
		t.Run(string(state), func(t *testing.T) {
			r := warded(t)
			r.write("fine", "yes")
			r.replace("ward.toml", `# commands = [["make", "check"]]`, `commands = [["test", "-f", "fine"]]`)
			r.start()
			proposal := r.propose(retryTwice())
			equal(r, "tier", proposal.Tier, model.TierAuto)
			spoil(r)
			r.after(48 * time.Hour)
			equal(r, "state", call(r, r.agent, wire.Await, wire.AwaitParams{ID: proposal.ID, Seconds: 50}).State, state)
			equal(r, "applied", strings.Contains(r.read("TOOLS.md"), "retries: 2"), state == model.Approved)
		})
	}
}

func TestGate3RejectsWhatFailsRegression(t *testing.T) {
	r := warded(t).start()
	equal(r, "state", r.propose(swap("TOOLS.md", "retries: 1", "retries: 99")).State, model.Rejected)
	equal(r, "with no probes", r.propose(put("skills/a/SKILL.md", "# A\n")).Tier, model.TierHumanReview)
}

func TestSlowRegressionStallsNoOne(t *testing.T) {
	r := warded(t)
	r.replace("ward.toml", `# commands = [["make", "check"]]`, `commands = [["sleep", "600"]]`)
	r.start()
	id := r.agentEdits(retryTwice()).Item
	equal(r, "verdict meanwhile", r.judge("s", "ls").Effect, model.Allow)
	equal(r, "checking", r.only(model.KindProposal).Checking, true)
	refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "still running")
	r.veto(id)
}

func TestHumanRequiredStoresTheRationale(t *testing.T) {
	r := warded(t).start()
	id := r.propose(put("BOOT.md", "Open with the weather.\n")).ID
	refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true, Note: " "}, "rationale")
	call(r, r.person, wire.Decide, wire.DecideParams{ID: id, Approve: true, Note: "I asked for it " + secret})
	r.has(r.events("proposal_approved")[0].Note, "I asked for it")
}

func TestEditsFoldAndDecisionsBindToTheRevision(t *testing.T) {
	r := warded(t).start()
	first := r.agentEdits(retryTwice())
	equal(r, "the write", first.Effect, model.Deny)
	r.has(first.Reason, first.Item, "auto")
	r.agentEdits(retryTwice())
	equal(r, "revision after a retry", r.only(model.KindProposal).Revision, 1)

	r.after(time.Hour)
	equal(r, "same proposal", r.agentEdits(swap("TOOLS.md", "60 s", "90 s")).Item, first.Item)
	equal(r, "fresh window", r.only(model.KindProposal).Deadline.Sub(r.Now()), 48*time.Hour)
	refused(r, wire.Decide, wire.DecideParams{ID: first.Item, Approve: true, Revision: 1}, "revision 2")
	call(r, r.person, wire.Decide, wire.DecideParams{ID: first.Item, Approve: true, Revision: 2})
	r.has(r.read("TOOLS.md"), "retries: 2", "90 s")
}

func TestEditingBackWithdrawsTheProposal(t *testing.T) {
	r := warded(t).start()
	id := r.agentEdits(retryTwice()).Item
	r.has(r.agentEdits(swap("TOOLS.md", "retries: 2", "retries: 1")).Reason, id+" was closed")
	r.nothingWaits()
	r.after(48 * time.Hour)
	r.has(r.read("TOOLS.md"), "retries: 1")
}

func TestStaleProposalCannotOverwrite(t *testing.T) {
	r := warded(t).start()
	first := r.propose(retryTwice())
	second := r.propose(swap("TOOLS.md", "retries: 1", "retries: 3"))
	r.approve(first.ID)
	equal(r, "stale", r.only(model.KindProposal).Stale, true)
	refused(r, wire.Decide, wire.DecideParams{ID: second.ID, Approve: true}, "stale")
	r.after(48 * time.Hour)
	r.has(r.read("TOOLS.md"), "retries: 2")
}

func TestFamiliarHearsBack(t *testing.T) {
	r := warded(t).start()
	id := r.propose(retryTwice()).ID
	call(r, r.person, wire.Decide, wire.DecideParams{ID: id, Note: "Once is enough"})
	r.has(call(r, r.agent, wire.Await, wire.AwaitParams{ID: id}).Message, "vetoed", "Once is enough")
	r.has(call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"}).Text, id, "Once is enough")
	r.after(time.Hour)
	r.undo("")
	equal(r, "fresh window", r.only(model.KindProposal).Deadline.Sub(r.Now()), 48*time.Hour)
}

func TestRepeatedAttemptsCollapse(t *testing.T) {
	r := warded(t).start()
	r.propose(put("SOUL.md", "one\n"))
	r.judge("s", "echo two >> SOUL.md")
	r.agentEdits(put(r.abs("SOUL.md"), "three\n"))
	item := r.only(model.KindBlocked)
	equal(r, "repeats", item.Repeats, 2)
	equal(r, "what it tried", string(r.show(item.ID).Changes[0].After), "three\n")
	refused(r, wire.Decide, wire.DecideParams{ID: item.ID, Approve: true}, "cannot be approved")
	r.veto(item.ID)
	r.nothingWaits()
}

func TestNoteOnABlockedAttemptReachesTheFamiliar(t *testing.T) {
	r := warded(t).start()
	call(r, r.person, wire.Decide, wire.DecideParams{ID: r.propose(put("SOUL.md", "I am Bob\n")).ID, Note: "ask me in chat first"})
	r.has(call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"}).Text, "ask me in chat first")
	r.has(call(r, r.agent, wire.Outcomes, wire.None{})[0].Message, "ask me in chat first")
}

func TestSecondThoughtsOnOneLineKeepTheOtherFoldedEdits(t *testing.T) {
	r := plain(t, map[string]string{"AGENTS.md": "retries: 1\ntimeout: 60\n\nshell: sh\n"}).start()
	r.agentEdits(swap("AGENTS.md", "retries: 1", "retries: 2"))
	r.agentEdits(swap("AGENTS.md", "timeout: 60", "timeout: 90"))
	r.agentEdits(swap("AGENTS.md", "shell: sh\n", "shell: sh\neditor: vi\n"))
	r.approve(r.agentEdits(swap("AGENTS.md", "retries: 1", "retries: 3")).Item)
	equal(r, "the file", r.read("AGENTS.md"), "retries: 3\ntimeout: 90\n\nshell: sh\neditor: vi\n")
}

func TestEditFoldedIntoAStaleProposalCanApply(t *testing.T) {
	r := plain(t, map[string]string{"AGENTS.md": "retries: 1\n\ntimeout: 60\n", "CLAUDE.md": "shell: sh\n"}).start()
	r.agentEdits(swap("AGENTS.md", "retries: 1", "retries: 2"))
	r.agentEdits(swap("CLAUDE.md", "sh\n", "bash\n"))
	r.approve(r.propose(swap("AGENTS.md", "60", "90"), swap("CLAUDE.md", "sh\n", "zsh\n")).ID)
	equal(r, "stale", r.only(model.KindProposal).Stale, true)

	r.approve(r.agentEdits(put("GEMINI.md", "editor: vi\n")).Item)
	equal(r, "the new edit", r.read("GEMINI.md"), "editor: vi\n")
	equal(r, "an edit that still fits", r.read("AGENTS.md"), "retries: 2\n\ntimeout: 90\n")
	equal(r, "an edit that was overtaken", r.read("CLAUDE.md"), "shell: zsh\n")
}
