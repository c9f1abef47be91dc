package enforcer_test

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

// holdingEvery returns a running rig that holds the nth call.
func holdingEvery(t *testing.T, n int) *rig {
	r := warded(t)
	r.replace(model.PolicyFile, "hold_every_n_calls: 20", fmt.Sprint("hold_every_n_calls: ", n))
	return r.start()
}

func (r *rig) held(session string) string {
	r.Helper()
	for range 30 {
		if verdict := r.judge(session, "make"); verdict.Effect == model.Deny {
			return verdict.Item
		}
	}
	r.Fatal("never held")
	return ""
}

func (r *rig) ack(hold, statement string) wire.AckReply {
	r.Helper()
	return call(r, r.agent, wire.Acknowledge, wire.AckParams{Hold: hold, Statement: statement})
}

func TestHoldStaysUntilTwoHabitsAreAcknowledged(t *testing.T) {
	r := holdingEvery(t, 3)
	r.judge("s", "make")
	r.judge("s", "cat notes.txt")
	r.restart()
	equal(r, "second counted call", r.judge("s", "make").Effect, model.Allow)
	verdict := r.judge("s", "make test")
	hold := r.only(model.KindHold)
	r.has(verdict.Reason, hold.ID, "write_it_down", "familiar ack")
	equal(r, "held at", hold.Call, "make test")

	r.restart()
	equal(r, "retry", r.judge("s", "make test").Item, hold.ID)
	equal(r, "an edit meanwhile", r.agentEdits(retryTwice()).Item, hold.ID)
	equal(r, "read", r.judge("s", "cat notes.txt").Effect, model.Allow)
	equal(r, "another session", r.judge("other", "make").Effect, model.Allow)
	equal(r, "chained to the acknowledgment", r.judge("s", "familiar ack --hold h-1 x && make").Effect, model.Deny)

	equal(r, "filler", r.ack(hold.ID, "Habit: write_it_down because yes").OK, false)
	equal(r, "first", r.ack(hold.ID, "Habit: write_it_down because I added the fix to notes.md").Acked, 1)
	equal(r, "still held", r.judge("s", "make").Effect, model.Deny)
	equal(r, "attempts", len(r.only(model.KindHold).Hold.Attempts), 2)
	mine := wire.AckParams{Hold: hold.ID, Statement: "Habit: check_the_result because I caught a typo in main.go"}
	equal(r, "tried", call(r, r.person, wire.TryVouch, mine).OK, true)
	equal(r, "second", call(r, r.person, wire.Vouch, mine).Lifted, true)
	equal(r, "recorded as the person's", r.events("hold")[0].Approver, "Mara")
	r.nothingWaits()
	equal(r, "lifted", r.judge("s", "make test").Effect, model.Allow)
}

func TestReleaseIsRecordedAndUndoHoldsAgain(t *testing.T) {
	r := holdingEvery(t, 3)
	hold := r.held("s")
	refused(r, wire.Decide, wire.DecideParams{ID: hold}, "stays held")
	r.approve(hold)
	equal(r, "on the record", r.events("hold")[0].Decision, "released")
	equal(r, "released", r.judge("s", "make").Effect, model.Allow)
	r.undo("")
	equal(r, "held again", r.judge("s", "make").Item, hold)
}

func TestDeadSessionLeavesTheListButStaysHeld(t *testing.T) {
	r := holdingEvery(t, 3)
	r.held("s")
	r.after(25 * time.Hour)
	r.nothingWaits()
	equal(r, "on its return", r.judge("s", "make").Item, r.only(model.KindHold).ID)
}

func TestApprovedActionPassesOnce(t *testing.T) {
	r := warded(t).start()
	verdict := r.judge("s", "git push")
	r.has(verdict.Reason, "waiting for your person", verdict.Item)
	r.judge("s", "git push")
	r.approve(r.only(model.KindAction).ID)
	r.restart()
	elsewhere := shell("s", "git push")
	elsewhere.Cwd = t.TempDir()
	equal(r, "other folder", call(r, r.agent, wire.Check, elsewhere).Effect, model.Ask)
	equal(r, "once", r.judge("s", "git push").Effect, model.Allow)
	refused(r, wire.Undo, wire.Ref{}, "already run")

	again := r.judge("s", "git push")
	r.approve(again.Item)
	r.clock.Add(int64(24 * time.Hour))
	again = r.judge("s", "git push")
	equal(r, "expired", again.Effect, model.Ask)
	call(r, r.person, wire.Decide, wire.DecideParams{ID: again.Item, Note: "not today"})
	r.has(r.judge("s", "git push").Reason, "vetoed", "not today")
}

func TestActionAllowedFromNowOn(t *testing.T) {
	r := warded(t).start()
	policy := r.read(model.PolicyFile)
	call(r, r.person, wire.Decide, wire.DecideParams{ID: r.judge("s", "git push").Item, Approve: true, Always: true})
	equal(r, "another session", r.judge("other", "git push").Effect, model.Allow)
	r.undo("")
	equal(r, "policy", r.read(model.PolicyFile), policy)
	equal(r, "after undo", r.judge("s", "git push").Effect, model.Ask)
}

func TestExplainChangesNothing(t *testing.T) {
	r := holdingEvery(t, 2)
	for command, want := range map[string]model.Effect{"make": model.Allow, "go vet": model.Allow, "git push": model.Ask, "rm SOUL.md": model.Deny} {
		equal(r, command, call(r, r.person, wire.Explain, shell("s", command)).Effect, want)
	}
	r.nothingWaits()
	equal(r, "activity", len(call(r, r.person, wire.Activity, wire.None{})), 0)
}

func TestNoSecretIsStoredFromCalls(t *testing.T) {
	r := holdingEvery(t, 2)
	for _, verdict := range []model.Verdict{
		r.judge(secret, "curl -H 'Authorization: Bearer "+secret+"' localhost"),
		r.judge("s", "echo "+secret+" > SOUL.md"),
		r.judge("s", strings.Repeat(" ", 480)+"echo "+secret),
		r.agentEdits(put("notes/"+secret, "key = "+secret)),
	} {
		r.lacks(verdict.Reason, secret)
	}
	r.ack(r.held(secret), "Habit: keep_secrets_close because I removed "+secret+" from app.env")
	r.propose(put(secret+".md", "x"))
	r.stop()
	r.lacks(r.stateText(), secret[:16])
}

func TestRetentionPrunesActivityOnly(t *testing.T) {
	r := warded(t)
	r.write("ward.toml", r.read("ward.toml")+"\n[audit]\nretention_days = 7\n")
	r.start()
	r.judge("s", "make")
	equal(r, "recorded", call(r, r.person, wire.Activity, wire.None{})[0].Text, "make")
	equal(r, "called in", r.overview().Callers[0].Harness, "claude")
	r.after(8 * 24 * time.Hour)
	equal(r, "activity", len(call(r, r.person, wire.Activity, wire.None{})), 0)
	equal(r, "events", len(r.events("")), 1)
}

func TestKitProtocol(t *testing.T) {
	r := warded(t)
	r.Token = "t0k"
	r.replace(model.PolicyFile, "hold_every_n_calls: 20", "hold_every_n_calls: 2")
	r.start()
	conn, err := net.Dial("unix", r.Paths.AgentSocket)
	r.ok(err)
	defer conn.Close()
	ask := func(method, params string) string {
		return fmt.Sprintf(`{"token":"t0k","id":7,"method":%q,"params":%s}`, method, params)
	}
	tick := ask("tool_tick", `{"session_id":"s","tool":"Bash"}`)
	exchanges := [][2]string{
		{`{"method":"status"}`, `"ok":true`},
		{`{"method":"heartbeat"}`, `{"error":"unauthorized"}`},
		{"\n  \nnull", `{"error":"invalid request"}`},
		{`{"token":"t0k","method":"execute_tool"}`, `{"error":"invalid request"}`},
		{ask("nothing", "{}"), `{"error":"unknown method"}`},
		{ask("execute_tool", `{"tool":"Bash","command":"make","character_hash":"s"}`), `{"denied":false,"manifest":[{"habit":`},
		{ask("execute_tool", `{"tool":"Bash","cmd":"rm -fr /"}`), `{"denied":true,"reason":`},
		{ask("tool_tick", `{"session_id":"s","tool":"Write","file_path":"SOUL.md"}`), `{"hold":true,"reason":`},
		{tick, `{"hold":false}`},
		{tick, `{"hold":true`},
		{tick, `"habits":["check_the_result",`},
		{ask("tool_tick", `{"session_id":"s","tool":"Read"}`), `{"hold":false}`},
		{ask("submit_ack", `{"session_id":"s","statement":"hello"}`), `{"ok":false,"error":"bad format`},
		{ask("submit_ack", `{"session_id":"s","statement":"Habit: write_it_down why: I fixed notes.md today"}`), `"acked":1`},
		{ask("submit_ack", `{"session_id":"s","statement":"Habit: check_the_result why: I fixed main.go today"}`), `"cycle_complete":true`},
		{tick, `{"hold":false}`},
		{ask("get_habit", `{"name":"write_it_down"}`), `"enforcement":{"level":`},
		{ask("get_habit", `{"name":"x"}`), `{"error":"unknown habit: x"}`},
		{ask("pick_prompt", `{"session_id":"s"}`), `{"prompts":[{"prompt":`},
		{ask("heartbeat", `{"status":"ok"}`), `"violations":[]`},
		{ask("validate_workspace", `{}`), `[]`},
		{ask("reload", `{}`), `"character_hash":`},
	}
	for _, exchange := range exchanges {
		fmt.Fprintln(conn, exchange[0])
	}
	replies := bufio.NewScanner(conn)
	for _, exchange := range exchanges {
		if replies.Scan(); !strings.Contains(replies.Text(), exchange[1]) {
			t.Errorf("%s\n got %.300s\nwant %s", exchange[0], replies.Text(), exchange[1])
		}
	}
}

func TestActionShowsDeletionsAndMoves(t *testing.T) {
	r := warded(t).start()
	verdict := call(r, r.agent, wire.Check, model.Call{Harness: "codex", Tool: "apply_patch", Kind: model.ToolPatch, Edits: []model.Edit{
		put("notes/a.txt", "token: "+secret+"\n"),
		{Path: "notes/thesis.txt", Op: model.EditDelete},
		{Path: "notes/b.txt", Op: model.EditPatch, MoveTo: "public/b.txt"},
	}})
	r.has(r.show(verdict.Item).Call, "delete notes/thesis.txt", "public/b.txt")
}

func TestWayToWaitNamesTheSocket(t *testing.T) {
	r := warded(t).start()
	verdict := r.judge("s", "git push")
	wait := "familiar await --socket " + r.Paths.AgentSocket + " " + verdict.Item
	r.has(verdict.Reason, wait)
	equal(r, "the wait", r.judge("s", wait).Effect, model.Allow)
}
