package history_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func edited(r *tuitest.Rig, path string, contents ...string) {
	for _, content := range contents {
		change := model.Change{Path: path, Before: []byte(r.File(path)), After: []byte(content)}
		_, err := wire.Write.Call(r.Context(), r, wire.WriteParams{Changes: []model.Change{change}})
		tuitest.Must(r.TB, err)
	}
	r.Sync()
}

func TestForgetListsTheOtherEventsAndThenOffersThem(t *testing.T) {
	r := tuitest.New(t)
	edited(r, "USER.md", "# Mara\nSees a cardiologist\n", "# Mara\nSees a cardiologist\nKeeps bees\n", "# Mara\n")
	r.Press("6 j j D")
	r.Sees("Other events hold the same text", "keeps 1 line")
	r.Press("y")
	r.Sees("from the other events too?", "loses 1 line")
	r.Press("y g j j j")
	r.Sees("Not the original", "Keeps bees")
	r.Lacks("cardiologist")
	r.Press("R")
	r.Sees("less erased lines")
}

func TestHistoryShowsABinaryFileByItsSize(t *testing.T) {
	r := tuitest.New(t)
	binary := model.Change{Path: "skills/model.bin", After: []byte(strings.Repeat("weights\x00\x01\n", 300))}
	_, err := wire.Write.Call(r.Context(), r, wire.WriteParams{Changes: []model.Change{binary}})
	tuitest.Must(t, err)
	r.Sync()
	r.Press("6")
	r.Sees("binary file, 3000 bytes")
	r.Lacks("weights")
}
