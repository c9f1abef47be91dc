package enforcer_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"familiar/cmd/familiar/scaffold"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/enforcer"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// secret is planted by tests; no event may ever hold it.
const secret = "ghp_" + "Zq8LmN3xVb7TkR2wYc5HdJ9sFg4PaE6uXo1B"

// patience only bounds a test that is already failing.
const patience = time.Minute

// rig is a workspace with a real enforcer on real sockets, and a clock of its own.
type rig struct {
	testing.TB
	enforcer.Options
	agent, person wire.Socket
	local         wire.Caller
	clock         atomic.Int64
	stop          func()
}

// plain returns a workspace with only these files, and no enforcer yet.
func plain(t testing.TB, files map[string]string) *rig {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	workspace, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{TB: t, stop: func() {}}
	r.clock.Store(time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC).UnixNano())
	r.Now = func() time.Time { return time.Unix(0, r.clock.Load()) }
	r.Runner = gates.Unconfined
	r.moveTo(model.LocateIn(t.TempDir(), workspace))
	for path, text := range files {
		r.write(path, text)
	}
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) moveTo(paths model.Paths) {
	r.Paths = paths
	r.agent = wire.Socket(paths.AgentSocket)
	r.person = wire.Socket(paths.PersonSocket)
	r.local = enforcer.Local(r.Options)
	if paths.Sockets != paths.State {
		r.Cleanup(func() { _ = os.RemoveAll(paths.Sockets) })
	}
}

// warded returns what `familiar init` makes, with no enforcer yet.
func warded(t testing.TB) *rig {
	t.Helper()
	r := plain(t, nil)
	r.ok(scaffold.Create(r.Paths.Workspace, scaffold.Options{Name: "Wren", Person: "Mara"}))
	return r
}

// start runs the enforcer. When the test ends, its ledger must verify and meet the RFC's schema.
func (r *rig) start() *rig {
	r.Helper()
	r.serve()
	r.Cleanup(r.audit)
	return r
}

func (r *rig) serve() <-chan struct{} {
	r.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	options := r.Options
	listening := make(chan struct{})
	ended := make(chan struct{})
	options.Listening = func() { close(listening) }
	var err error
	go func() {
		defer close(ended)
		err = enforcer.Serve(ctx, options)
	}()
	earlier := r.stop
	r.stop = func() { cancel(); <-ended; earlier() }
	select {
	case <-listening:
	case <-ended:
		r.Fatal(err)
	}
	return ended
}

func (r *rig) restart() {
	r.Helper()
	r.stop()
	r.serve()
}

func (r *rig) audit() {
	if v := call(r, r.local, wire.Verify, wire.None{}); !v.OK {
		r.Errorf("the ledger does not verify: %+v", v)
	}
	for _, event := range r.events("") {
		record, _ := json.Marshal(event)
		if problems := ward.CheckRecord(event.ID, record); len(problems) > 0 || strings.Contains(string(record), secret) {
			r.Errorf("bad event %s: %v", record, problems)
		}
	}
}

func try[P, R any](c wire.Caller, method wire.Method[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return method.Call(ctx, c, params)
}

func call[P, R any](r *rig, c wire.Caller, method wire.Method[P, R], params P) R {
	r.Helper()
	result, err := try(c, method, params)
	if err != nil {
		r.Fatalf("%s: %v", method, err)
	}
	return result
}

// refused fails unless the person's call is refused with these words.
func refused[P, R any](r *rig, method wire.Method[P, R], params P, words string) {
	r.Helper()
	if _, err := try(r.local, method, params); err == nil || !strings.Contains(err.Error(), words) {
		r.Fatalf("%s: got %v, want a refusal with %q", method, err, words)
	}
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func equal[T comparable](r *rig, what string, got, want T) {
	r.Helper()
	if got != want {
		r.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func (r *rig) has(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func (r *rig) lacks(text, part string) {
	r.Helper()
	if strings.Contains(text, part) {
		r.Fatalf("%q should not be in:\n%.2000s", part, text)
	}
}

func (r *rig) abs(path string) string { return filepath.Join(r.Paths.Workspace, path) }

// write saves a file as a careful editor does, so that it is never seen half-written.
func (r *rig) write(path, text string) {
	r.Helper()
	staged := filepath.Join(r.TempDir(), "staged")
	r.ok(os.MkdirAll(filepath.Dir(r.abs(path)), 0o755))
	r.ok(os.WriteFile(staged, []byte(text), 0o644))
	r.ok(os.Rename(staged, r.abs(path)))
}

func (r *rig) read(path string) string {
	r.Helper()
	content, err := os.ReadFile(r.abs(path))
	r.ok(err)
	return string(content)
}

func (r *rig) replace(path, old, with string) {
	r.Helper()
	r.has(r.read(path), old)
	r.write(path, strings.Replace(r.read(path), old, with, 1))
}

func (r *rig) exists(path string) bool {
	_, err := os.Lstat(r.abs(path))
	return err == nil
}

// after moves the clock and lets the enforcer notice.
func (r *rig) after(d time.Duration) {
	r.Helper()
	r.clock.Add(int64(d))
	call(r, r.local, wire.Reload, wire.None{})
}

func (r *rig) overview() wire.Snapshot {
	r.Helper()
	r.after(0)
	return call(r, r.local, wire.Overview, wire.None{})
}

// only returns the one item that waits.
func (r *rig) only(kind model.Kind) model.Item {
	r.Helper()
	items := r.overview().Items
	if len(items) != 1 || items[0].Kind != kind {
		r.Fatalf("want one %s to wait, got %+v", kind, items)
	}
	return items[0]
}

func (r *rig) nothingWaits() {
	r.Helper()
	if items := r.overview().Items; len(items) > 0 {
		r.Fatalf("want nothing to wait, got %+v", items)
	}
}

func (r *rig) show(id string) wire.Detail {
	r.Helper()
	return call(r, r.local, wire.Show, wire.Ref{ID: id})
}

func (r *rig) events(kind string) []model.Event {
	r.Helper()
	return call(r, r.local, wire.Events, wire.EventsParams{Kind: kind})
}

func put(path, content string) model.Edit {
	return model.Edit{Path: path, Op: model.EditWrite, Content: content}
}

func swap(path, old, with string) model.Edit {
	return model.Edit{Path: path, Op: model.EditReplace, Replacements: []model.Replacement{{Old: old, New: with}}}
}

func retryTwice() model.Edit { return swap("TOOLS.md", "retries: 1", "retries: 2") }

func (r *rig) propose(edits ...model.Edit) wire.Outcome {
	r.Helper()
	return call(r, r.agent, wire.Propose, wire.ProposeParams{Edits: edits, Why: "It failed on Tuesday"})
}

func (r *rig) approve(id string) wire.Receipt {
	r.Helper()
	return call(r, r.local, wire.Decide, wire.DecideParams{ID: id, Revision: r.show(id).Revision, Approve: true})
}

func (r *rig) veto(id string) wire.Receipt {
	r.Helper()
	return call(r, r.local, wire.Decide, wire.DecideParams{ID: id, Revision: r.show(id).Revision})
}

func (r *rig) undo(event string) {
	r.Helper()
	call(r, r.local, wire.Undo, wire.Ref{ID: event})
}

func promotion(text string) wire.PromoteParams {
	return wire.PromoteParams{Text: text, Section: "People", Sources: []model.Citation{
		{ID: ledger.Hash([]byte(text))[:8], Day: "2026-03-04", File: "memory/2026-03-04.md", Line: 3, Text: text},
	}}
}

func (r *rig) promote(text string) wire.Receipt {
	r.Helper()
	return call(r, r.local, wire.Promote, promotion(text))
}

func shell(session, command string) model.Call {
	return model.Call{Harness: "claude", Session: session, Tool: "Bash", Kind: model.ToolShell, Command: command}
}

func (r *rig) judge(session, command string) model.Verdict {
	r.Helper()
	return call(r, r.agent, wire.Check, shell(session, command))
}

func (r *rig) agentEdits(edit model.Edit) model.Verdict {
	r.Helper()
	return call(r, r.agent, wire.Check, model.Call{Harness: "claude", Session: "s", Tool: "Edit", Kind: model.ToolEdit, Edits: []model.Edit{edit}})
}

// watchFor returns once the overview is as wanted, asking only when the enforcer says that it changed.
func (r *rig) watchFor(change func(), wanted func(wire.Snapshot) bool) {
	r.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	met := false
	_ = r.person.Subscribe(ctx, func(wire.Update) {
		change()
		change = func() {}
		if met = met || wanted(call(r, r.person, wire.Overview, wire.None{})); met {
			cancel()
		}
	})
	if !met {
		r.Fatalf("never saw it; waiting: %+v", call(r, r.person, wire.Overview, wire.None{}).Items)
	}
}
