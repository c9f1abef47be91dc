package enforcer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// brake holds a write open at one of its stages.
type brake struct {
	at       atomic.Pointer[store.Stage]
	reached  chan struct{}
	released chan struct{}
}

// braked restarts the enforcer with a brake on its writes.
func (r *rig) braked() *brake {
	b := &brake{reached: make(chan struct{}), released: make(chan struct{})}
	r.OnStage = func(stage store.Stage) {
		if at := b.at.Load(); at != nil && *at == stage && b.at.CompareAndSwap(at, nil) {
			close(b.reached)
			<-b.released
		}
	}
	r.restart()
	return b
}

// hold starts a write and returns once it is stopped at a stage. finish lets it go on, and waits for it.
func (b *brake) hold(r *rig, stage store.Stage, write func() error) (finish func()) {
	b.at.Store(&stage)
	ended := make(chan error, 1)
	go func() { ended <- write() }()
	select {
	case <-b.reached:
	case err := <-ended:
		r.Fatalf("the write ended before it was %s: %v", stage, err)
	}
	release := sync.OnceFunc(func() { close(b.released) })
	r.Cleanup(release)
	return func() {
		r.Helper()
		release()
		r.ok(<-ended)
	}
}

func (r *rig) deciding(d wire.DecideParams) func() error {
	return func() error {
		_, err := try(r.person, wire.Decide, d)
		return err
	}
}

// burst installs a skill of many files at once, and has the enforcer look.
func (r *rig) burst(files int) func() error {
	staged := r.TempDir()
	for i := range files {
		name := filepath.Join(staged, fmt.Sprintf("%d.md", i))
		r.ok(os.WriteFile(name, fmt.Appendf(nil, "step %d\n", i), 0o644))
	}
	r.ok(os.MkdirAll(r.abs("skills"), 0o755))
	return func() error {
		if err := os.Rename(staged, r.abs("skills/large")); err != nil {
			return err
		}
		_, err := try(r.person, wire.Reload, wire.None{})
		return err
	}
}

// everyVerdict makes one of each kind of call that stores something, and returns the items that they became.
func (r *rig) everyVerdict() []string {
	r.Helper()
	asked := r.judge("asks", "git push")
	equal(r, "an ask", asked.Effect, model.Ask)
	blocked := r.agentEdits(put("SOUL.md", "Someone else"))
	equal(r, "a blocked call", blocked.Effect, model.Deny)
	filed := r.agentEdits(put("skills/notes/SKILL.md", "Take notes.\n"))
	r.has(filed.Reason, "filed as one")
	told := call(r, r.agent, wire.Context, wire.ContextParams{Harness: "claude"})
	r.has(told.Text, "Wren")
	return []string{asked.Item, blocked.Item, filed.Item, r.held("runs on")}
}

func TestNoVerdictWaitsBehindAWrite(t *testing.T) {
	approval := func(r *rig) func() error {
		return r.deciding(wire.DecideParams{ID: r.propose(retryTwice()).ID, Approve: true})
	}
	burst := func(r *rig) func() error { return r.burst(300) }
	for stage, write := range map[store.Stage]func(*rig) func() error{
		store.Surveyed: burst, store.Storing: burst, store.Planned: approval, store.Replaced: approval,
	} {
		t.Run(string(stage), func(t *testing.T) {
			r := holdingEvery(t, 3)
			finish := r.braked().hold(r, stage, write(r))
			items := r.everyVerdict()
			finish()
			r.restart()
			for _, id := range items {
				item := r.show(id)
				equal(r, id+" after the write", item.State, model.Waiting)
				equal(r, id+" is stale", item.Stale, false)
			}
		})
	}
}

func TestVerdictsLeaveAloneWhatIsBeingDecided(t *testing.T) {
	r := holdingEvery(t, 3)
	hold := r.held("held")
	action := r.judge("s", "git push").Item
	proposal := r.agentEdits(retryTwice()).Item
	finish := r.braked().hold(r, store.Replaced, r.deciding(wire.DecideParams{
		Items: []wire.Choice{{ID: hold}, {ID: action}, {ID: proposal}}, Approve: true,
	}))

	equal(r, "the held session", r.judge("held", "make").Item, hold)
	retry := r.judge("s", "git push")
	equal(r, "the same ask", retry.Item, action)
	equal(r, "before the approval stands", retry.Effect, model.Ask)
	later := r.agentEdits(put("skills/notes/SKILL.md", "Take notes.\n")).Item
	finish()

	equal(r, "what waits", r.only(model.KindProposal).ID, later)
	equal(r, "the approved files", fmt.Sprint(r.show(proposal).Files), "[TOOLS.md]")
	equal(r, "the later edit is written", r.exists("skills/notes/SKILL.md"), false)
	equal(r, "released", r.judge("held", "make").Effect, model.Allow)
	equal(r, "the pass", r.judge("s", "git push").Effect, model.Allow)
}

func TestAnAttemptDuringItsDismissalIsListedAnew(t *testing.T) {
	r := warded(t).start()
	first := r.agentEdits(put("SOUL.md", "Someone else")).Item
	finish := r.braked().hold(r, store.Planned, r.deciding(wire.DecideParams{ID: first}))
	second := r.agentEdits(put("SOUL.md", "Someone else again")).Item
	finish()
	equal(r, "the first", r.show(first).State, model.Vetoed)
	equal(r, "what waits", r.only(model.KindBlocked).ID, second)
}

func TestEditsAtOnceAllFoldIntoOneProposal(t *testing.T) {
	r := warded(t).start()
	const edits = 8
	var agents sync.WaitGroup
	for i := range edits {
		agents.Go(func() {
			edit := put(fmt.Sprintf("skills/notes/%d.md", i), "Take notes.\n")
			_, err := try(r.agent, wire.Check, model.Call{
				Harness: "claude", Session: "s", Tool: "Edit", Kind: model.ToolEdit, Edits: []model.Edit{edit},
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	agents.Wait()
	equal(r, "files", len(r.only(model.KindProposal).Files), edits)
}
