package enforcer_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

// openApp subscribes as the app does, until the returned function is called or the test ends.
func (r *rig) openApp() (quit func()) {
	ctx, quit := context.WithCancel(context.Background())
	r.Cleanup(quit)
	heard := make(chan struct{}, 1)
	go func() {
		_ = r.person.Subscribe(ctx, func(wire.Update) {
			select {
			case heard <- struct{}{}:
			default:
			}
		})
	}()
	<-heard
	return quit
}

// until returns once what waits is as wanted. Unlike watchFor, it does not count as an open app.
func (r *rig) until(wanted func([]model.Item) bool) {
	r.Helper()
	r.eventually(func() bool { return wanted(call(r, r.person, wire.Overview, wire.None{}).Items) })
}

func (r *rig) eventually(met func() bool) {
	r.Helper()
	for end := time.Now().Add(patience); !met(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(end) {
			r.Fatal("it never came about")
		}
	}
}

// stoppedCall is a hook that waits.
type stoppedCall struct {
	item   string
	answer chan model.Verdict
	hangUp func()
}

func (r *rig) stopAt(c model.Call) stoppedCall {
	r.Helper()
	asked := call(r, r.agent, wire.Check, c)
	equal(r, "check", asked.Effect, model.Ask)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	r.Cleanup(cancel)
	s := stoppedCall{item: asked.Item, answer: make(chan model.Verdict, 1), hangUp: cancel}
	go func() {
		verdict, _ := wire.Wait.Call(ctx, r.agent, wire.WaitParams{Call: c, Item: asked.Item, Seconds: 600, CanAsk: true})
		s.answer <- verdict
	}()
	r.until(func(items []model.Item) bool {
		return slices.ContainsFunc(items, func(i model.Item) bool { return i.ID == s.item && i.Stopped != nil })
	})
	return s
}

func (r *rig) newProject() string {
	dir, err := filepath.EvalSymlinks(r.TempDir())
	r.ok(err)
	r.ok(os.MkdirAll(filepath.Join(dir, ".git"), 0o755))
	r.ok(os.MkdirAll(filepath.Join(dir, "src"), 0o755))
	return dir
}

func shellIn(dir, session, command string) model.Call {
	c := shell(session, command)
	c.Cwd = dir
	return c
}

func (r *rig) judgeIn(dir, session, command string) model.Verdict {
	r.Helper()
	return call(r, r.agent, wire.Check, shellIn(dir, session, command))
}

func (r *rig) approveFor(id string, scope model.Scope) wire.Receipt {
	r.Helper()
	return call(r, r.person, wire.Decide, wire.DecideParams{ID: id, Approve: true, Scope: scope})
}

func TestOneKeyLetsTheWaitingCallGoOn(t *testing.T) {
	for _, scope := range []model.Scope{model.Once, model.ForSession, model.ForProject, model.Always} {
		t.Run(string(scope), func(t *testing.T) {
			r := warded(t).start()
			r.openApp()
			app := r.newProject()
			push := r.stopAt(shellIn(app+"/src", "s", "git push"))
			equal(r, "project", r.only(model.KindAction).Project, app)
			if receipt := r.approveFor(push.item, scope); scope == model.Once {
				r.has(receipt.Message, "the agent goes on")
			}
			verdict := <-push.answer
			equal(r, "released", verdict.Effect, model.Allow)
			equal(r, "with no second prompt", verdict.Approved, true)
			equal(r, "asked again", r.judgeIn(app+"/src", "s", "git push").Effect == model.Ask, scope == model.Once)
		})
	}
}

func TestVetoRefusesTheWaitingCall(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	push := r.stopAt(shell("s", "git push"))
	call(r, r.person, wire.Decide, wire.DecideParams{ID: push.item, Note: "not today"})
	verdict := <-push.answer
	equal(r, "refused", verdict.Effect, model.Deny)
	r.has(verdict.Reason, "not today")
	equal(r, "another session may ask", r.judge("other", "git push").Effect, model.Ask)
}

func TestWithNobodyToAnswer(t *testing.T) {
	r := warded(t).start()
	wait := func(seconds int, canAsk bool) model.Verdict {
		asked := r.judge("s", "git push")
		return call(r, r.agent, wire.Wait,
			wire.WaitParams{Call: shell("s", "git push"), Item: asked.Item, Seconds: seconds, CanAsk: canAsk})
	}
	go func() { _ = r.person.Stay(t.Context()) }()
	refusal := wait(600, false)
	equal(r, "refused", refusal.Effect == model.Ask && !refusal.HandOver, true)
	equal(r, "left, and gone", r.only(model.KindAction).Gone, true)

	equal(r, "handed over", wait(600, true).HandOver, true)
	r.nothingWaits()
	r.has(r.events("action")[0].Summary, "Claude Code's own prompt")

	quit := r.openApp()
	equal(r, "handed over when the time ran out", wait(0, true).HandOver, false)
	push := r.stopAt(shell("s", "git push"))
	quit()
	equal(r, "handed over when the app closed", (<-push.answer).HandOver, true)
}

func TestApprovalOutlivesItsAgent(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	push := r.stopAt(shell("monday", "git push"))
	push.hangUp()
	r.until(func(items []model.Item) bool { return items[0].Gone })
	equal(r, "one item", r.judge("tuesday", "git push 2>&1").Item, push.item)
	r.has(r.approveFor(push.item, model.Once).Message, "may run once, within a day")
	r.after(23 * time.Hour)
	equal(r, "with more in it", r.judge("wednesday", "git push && make").Effect, model.Ask)
	redirected := shell("wednesday", "git push")
	redirected.Input = "../other/.git"
	r.has(r.show(call(r, r.agent, wire.Check, redirected).Item).Call, redirected.Input)
	equal(r, "served", r.judge("wednesday", "git push 2>&1 | tail -3").Approved, true)
	equal(r, "once", r.judge("wednesday", "git push").Effect, model.Ask)
}

func TestOnePassServesOneOfTwoCalls(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	first := r.stopAt(shell("s", "git push"))
	second := r.stopAt(shell("other", "git push"))
	r.approve(first.item)
	r.until(func(items []model.Item) bool { return len(items) == 1 && items[0].Stopped != nil })
	r.veto(r.only(model.KindAction).ID)
	effects := []model.Effect{(<-first.answer).Effect, (<-second.answer).Effect}
	equal(r, "one of each", slices.Contains(effects, model.Allow) && slices.Contains(effects, model.Deny), true)
}

func TestWaitEndsWithNoVerdictWhenTheEnforcerStops(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	push := r.stopAt(shell("s", "git push"))
	r.restart()
	equal(r, "verdict", <-push.answer, model.Verdict{})
	equal(r, "still listed", r.only(model.KindAction).ID, push.item)
}

func TestGrantsKeepToTheirScope(t *testing.T) {
	r := warded(t).start()
	app := r.newProject()
	other := r.newProject()
	r.approveFor(r.judgeIn(app, "s", "git push").Item, model.ForProject)
	r.approveFor(r.judgeIn(app, "s", "npm publish").Item, model.ForSession)
	r.restart()
	for _, c := range []struct {
		dir, session, command string
		want                  model.Effect
		approved              bool
	}{
		{app, "new", "git push", model.Allow, true},
		{app + "/src", "new", "git push origin main", model.Allow, false},
		{app, "new", "git push && ./deploy", model.Allow, false},
		{app, "new", "git push && npm publish", model.Ask, false},
		{app, "s", "git push && npm publish", model.Allow, false},
		{app, "s", "git push --force", model.Ask, false},
		{app, "s", "git push; rm " + r.abs("SOUL.md"), model.Deny, false},
		{other, "s", "git push", model.Ask, false},
		{app, "s", "cd " + other + " && git push", model.Ask, false},
		{app, "s", "git -C " + other + " push", model.Ask, false},
		{app, "s", `git -C "$ELSEWHERE" push`, model.Ask, false},
		{app, "s", `cd "$(cat next)" && git push`, model.Ask, false},
		{app, "s", "cd - && git push", model.Ask, false},
		{app, "s", "GIT_DIR=" + other + "/.git git push", model.Ask, false},
		{app, "s", "env -C " + other + " git push", model.Ask, false},
		{app, "s", "ls .. | xargs -I{} git -C ../{} push", model.Ask, false},
		{app, "s", "git -C ~ push", model.Ask, false},
		{app, "s", "git -C src push", model.Allow, false},
		{other, "s", "npm publish", model.Allow, false},
		{app, "new", "npm publish", model.Ask, false},
	} {
		if got := r.judgeIn(c.dir, c.session, c.command); got.Effect != c.want || got.Approved != c.approved {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	r.after(8 * 24 * time.Hour)
	equal(r, "the session's, a week on", r.judgeIn(app, "s", "npm publish").Effect, model.Ask)
	equal(r, "the project's", r.judgeIn(app, "s", "git push").Effect, model.Allow)
}

func TestAProjectOutsideGitHasItsSubfolders(t *testing.T) {
	r := warded(t).start()
	site := t.TempDir()
	r.ok(os.MkdirAll(site+"/pages", 0o755))
	r.ok(os.MkdirAll(site+"/vendor/.git", 0o755))
	r.approveFor(r.judgeIn(site, "s", "npm publish").Item, model.ForProject)
	equal(r, "below", r.judgeIn(site+"/pages", "new", "npm publish").Effect, model.Allow)
	equal(r, "after a cd", r.judgeIn(site, "new", "cd pages && npm publish").Effect, model.Allow)
	equal(r, "a checkout below", r.judgeIn(site+"/vendor", "new", "npm publish").Effect, model.Ask)
	equal(r, "above", r.judgeIn(site, "new", "cd .. && npm publish").Effect, model.Ask)
	r.approveFor(r.judgeIn("/", "s", "git push").Item, model.ForProject)
	equal(r, "below a folder that holds the home", r.judgeIn(site, "s", "git push").Effect, model.Ask)
}

func TestAnApprovalHoldsOnlyForTheOptionsShown(t *testing.T) {
	r := warded(t).start()
	push := shell("s", "git push")
	push.Options = "host=sandbox"
	asked := call(r, r.agent, wire.Check, push)
	r.has(r.only(model.KindAction).Call, "host=sandbox")
	r.approveFor(asked.Item, model.Once)
	elsewhere := push
	elsewhere.Options = "host=node"
	equal(r, "with others", call(r, r.agent, wire.Check, elsewhere).Effect, model.Ask)
	equal(r, "with the same", call(r, r.agent, wire.Check, push).Effect, model.Allow)
}

func TestGrantReleasesOtherCallsAndUndoEndsIt(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	push := r.stopAt(shell("s", "git push"))
	tags := r.stopAt(shell("s", "git push --tags"))
	receipt := r.approveFor(push.item, model.ForSession)
	<-push.answer
	verdict := <-tags.answer
	equal(r, "allowed, though unseen", verdict.Effect == model.Allow && !verdict.Approved, true)
	r.undo(receipt.Event)
	r.nothingWaits()
	equal(r, "after undo", r.judge("s", "git push").Effect, model.Ask)
}

func TestNotifyCommand(t *testing.T) {
	r := warded(t)
	r.ConfigDir = t.TempDir()
	set := func(command string) {
		r.ok(os.WriteFile(filepath.Join(r.ConfigDir, "config.toml"), []byte("notify_command = "+command), 0o600))
	}
	set(`["sh", "-c", "cat > part; mv part notice; exit 3"]`)
	r.start()
	app := r.newProject()
	push := r.stopAt(shellIn(app, "s", "git push https://"+secret+"@localhost/x"))
	r.eventually(func() bool { return len(r.overview().Problems) > 0 })
	r.has(r.overview().Problems[0].Message, "notify_command failed: exit status 3")
	notice, err := os.ReadFile(filepath.Join(r.ConfigDir, "notice"))
	r.ok(err)
	r.has(string(notice), "Wren is stopped in "+filepath.Base(app), push.item, "git push")
	r.lacks(string(notice), secret)
	r.approve(push.item)
	equal(r, "released with no app", (<-push.answer).Approved, true)
	set(`["true"]`)
	equal(r, "problems of another command", len(r.overview().Problems), 0)
}

// BenchmarkRelease times a decision, from its request until the call that waited has its verdict.
func BenchmarkRelease(b *testing.B) {
	r := warded(b)
	r.replace(model.PolicyFile, "hold_every_n_calls: 20", "hold_every_n_calls: 1000000")
	r.start().openApp()
	var times []time.Duration
	for b.Loop() {
		b.StopTimer()
		push := r.stopAt(shell("s", "git push"))
		b.StartTimer()
		began := time.Now()
		go func() { _, _ = try(r.person, wire.Decide, wire.DecideParams{ID: push.item, Approve: true}) }()
		equal(r, "released", (<-push.answer).Approved, true)
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}

func TestGrantsAreListedAndWithdrawn(t *testing.T) {
	r := warded(t).start()
	commands := map[model.Scope]string{
		model.Once: "git stash drop", model.ForSession: "npm publish", model.ForProject: "git push",
		model.Always: "gh release create v1",
	}
	for scope, command := range commands {
		r.approveFor(r.judge("s", command).Item, scope)
	}
	var ids []string
	for _, grant := range call(r, r.person, wire.Grants, wire.None{}) {
		ids = append(ids, grant.ID)
	}
	equal(r, "grants", len(ids), len(commands))
	refused(r, wire.Withdraw, wire.WithdrawParams{IDs: []string{ids[0], "a-99"}}, "nothing was withdrawn")
	receipt := call(r, r.person, wire.Withdraw, wire.WithdrawParams{IDs: ids})
	equal(r, "left", len(call(r, r.person, wire.Grants, wire.None{})), 0)
	for _, command := range commands {
		equal(r, command, r.judge("s", command).Effect, model.Ask)
	}
	r.undo(receipt.Event)
	for _, command := range commands {
		equal(r, command+" after undo", r.judge("s", command).Effect, model.Allow)
	}
}

func TestBothFiringsOfOneCallPass(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	push := shell("s", "git push")
	push.Harness = "cursor"
	push.ID = "call-1"
	first := r.stopAt(push)
	r.approve(first.item)
	equal(r, "first", (<-first.answer).Approved, true)
	equal(r, "second", call(r, r.agent, wire.Check, push).Approved, true)
	equal(r, "third", call(r, r.agent, wire.Check, push).Effect, model.Ask)
}

func TestAReleasedCallCountsButIsNeverHeld(t *testing.T) {
	r := holdingEvery(t, 2)
	r.openApp()
	r.judge("s", "make")
	push := r.stopAt(shell("s", "git push"))
	r.approve(push.item)
	equal(r, "released", (<-push.answer).Approved, true)
	equal(r, "the next call", r.judge("s", "make").Item, r.only(model.KindHold).ID)
}
