package curate_test

import (
	"errors"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

const people = "# Memory\n\n## People\n\n- Mira takes the early train to work\n"

// stepOn starts a step in a workspace that has only this MEMORY.md.
func stepOn(t *testing.T, doc string) *curate.Step {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte(doc), nil }
	return curate.NewStep(notes.LayoutOf(t.TempDir(), model.MemoryFile), read)
}

func TestPlanSaysWhatAPromotionWouldDo(t *testing.T) {
	sources := []memory.Entry{{ID: "20260304-1", Day: "2026-03-04", Text: "x"}}
	change := curate.Promotion("Mira takes the early train to work today", "Travel", "", sources)
	outcome, err := stepOn(t, people).Plan(change, curate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !outcome.NewSection || outcome.Cost != len(outcome.Content)-len(people) ||
		outcome.Similar == nil || len(outcome.Dates) != 1 {
		t.Fatalf("got %+v", outcome)
	}

	change = curate.Promotion(change.Text, "", outcome.Similar.ID[:6], sources)
	replaced, err := stepOn(t, people).Plan(change, curate.Options{ResolveDates: true})
	want := strings.Replace(people, "work", "work 2026-03-04", 1)
	if err != nil || string(replaced.Content) != want || replaced.Change.Notes[0] != outcome.Similar.ID {
		t.Fatalf("got %q for %v, %v", replaced.Content, replaced.Change.Notes, err)
	}
	if gone := replaced.Gone(); len(gone) != 1 || gone[0].ID != outcome.Similar.ID {
		t.Errorf("gone: %+v", gone)
	}

	again, err := stepOn(t, string(replaced.Content)).Plan(curate.Promotion(replaced.Change.Text, "", "", nil), curate.Options{})
	if err != nil || !again.AlreadyThere || again.Cost != 0 || again.ID != replaced.ID {
		t.Errorf("got %+v, %v", again, err)
	}
}

func TestVetRefusesSecretsAndGarbledText(t *testing.T) {
	split := curate.Promotion("pass\u200bword: Xk29vLq8wZ", "", "", nil)
	if _, err := curate.Vet(split, curate.Options{}); !model.HasCode(err, model.CodeSecret) {
		t.Errorf("got %v", err)
	}
	if got, err := curate.Vet(split, curate.Options{Redact: true}); err != nil || got.Text != "password: [redacted]" {
		t.Errorf("got %q, %v", got.Text, err)
	}
	garbled := curate.Promotion("fine", "caf\xe9", "", nil)
	if _, err := curate.Vet(garbled, curate.Options{}); !errors.Is(err, logs.ErrGarbled) {
		t.Errorf("got %v", err)
	}
}

func TestReplayOnAVersionThatLacksTheNote(t *testing.T) {
	const committed = "# Memory\n\n## People\n\n- Oskar keeps bees\n"
	ids := []string{notes.Parse([]byte(people)).Notes[0].ID}
	for op, want := range map[curate.Op]string{
		curate.OpRetire: committed,
		curate.OpMove:   committed,
		curate.OpReword: committed + "- Mira cycles\n",
	} {
		edit, err := stepOn(t, people).Apply(curate.Change{Op: op, Notes: ids, Text: "Mira cycles", Section: "Travel"})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := edit.Replay([]byte(committed)); err != nil || string(got.Content) != want {
			t.Errorf("%s: got %q, %v", op, got.Content, err)
		}
	}
}
