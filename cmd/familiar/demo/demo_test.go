package demo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/wire"
)

// paused is a demo whose agent steps only when the test says so.
func paused(t *testing.T) *Demo {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	d := &Demo{cancel: cancel}
	t.Cleanup(func() { _ = d.Stop() })
	if err := d.prepare(ctx, "test"); err != nil {
		t.Fatal(err)
	}
	return d
}

func call[P, R any](t *testing.T, d *Demo, method wire.Method[P, R], params P) R {
	t.Helper()
	result, err := method.Call(t.Context(), d.person(), params)
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
	return result
}

func step(t *testing.T, d *Demo, times int) {
	t.Helper()
	for range times {
		if err := d.agent.step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}

func TestItOpensWithOneOfEverything(t *testing.T) {
	d := paused(t)
	call(t, d, wire.Reload, wire.None{})
	now := call(t, d, wire.Overview, wire.None{})
	var got []string
	for _, item := range now.Items {
		got = append(got, string(item.Kind))
		if item.Kind == model.KindProposal {
			got[len(got)-1] = string(item.Tier)
		}
		if item.Stale || item.NeedsRun || item.Checking || !item.NeedsAttention(time.Now()) {
			t.Errorf("not ready to decide: %+v", item)
		}
	}
	want := []string{"auto", "blocked", "familiar_review", "human_review", "human_required", "drift", "action", "hold"}
	if !slices.Equal(got, want) {
		t.Errorf("waiting: %v, want %v", got, want)
	}
	if now.Identity.Name != "Fennel" || now.Ward != wire.WardSealed || len(now.Problems) > 0 {
		t.Errorf("%+v, ward %s, problems %v", now.Identity, now.Ward, now.Problems)
	}
	for _, property := range now.Properties {
		if len(property.Unmet) > 0 {
			t.Errorf("%+v", property)
		}
	}
	if days, problems := logs.List(d.Paths.Workspace); len(days) != 21 || days[0].Label != time.Now().Format(time.DateOnly) || len(problems) > 0 {
		t.Errorf("days %v, problems %v", days, problems)
	}
	if verified := call(t, d, wire.Verify, wire.None{}); !verified.OK {
		t.Errorf("%+v", verified)
	}
}

func TestTheStandInReactsToEachDecision(t *testing.T) {
	d := paused(t)
	for _, item := range call(t, d, wire.Overview, wire.None{}).Items {
		approve := item.Kind != model.KindBlocked && item.Title != retriesTitle
		call(t, d, wire.Decide, wire.DecideParams{ID: item.ID, Approve: approve, Note: "as we said"})
	}
	step(t, d, 1)
	log, err := os.ReadFile(d.agent.log)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"scripted stand-in", "approved “Let me read the tram rota”", "was vetoed", "gone to 86 members", "stocktake is finished", "“as we said”"} {
		if !strings.Contains(string(log), want) {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
	if items := call(t, d, wire.Overview, wire.None{}).Items; len(items) != 1 || !strings.Contains(items[0].Title, "twice") {
		t.Errorf("want only its second try to wait: %+v", items)
	}
}

func TestTheStandInLiftsItsOwnHoldsAndWorksOn(t *testing.T) {
	d := paused(t)
	step(t, d, 60)
	if d.agent.chores < 30 || d.agent.acknowledged <= len(reflections()) || d.agent.acknowledged > 12 {
		t.Errorf("%d chores and %d acknowledgments in 60 steps", d.agent.chores, d.agent.acknowledged)
	}
}

func TestStopLeavesNothing(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	deep := filepath.Join(t.TempDir(), strings.Repeat("deep", 25))
	if err := os.Mkdir(deep, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", deep)
	d, err := Start(t.Context(), "test")
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Stop(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(deep); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	if _, err := os.Stat(d.Paths.Sockets); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the sockets' folder is left: %v", err)
	}
}

func TestTheProbeRunsNothingElse(t *testing.T) {
	if _, err := standInProbe(t.Context(), t.TempDir(), []string{"make", "check"}, false); !errors.Is(err, gates.ErrCannotConfine) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		d, err := Start(b.Context(), "test")
		if err != nil {
			b.Fatal(err)
		}
		_ = d.Stop()
	}
}
