package tui

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

func (r *rig) edited(path string, contents ...string) {
	for _, content := range contents {
		change := model.Change{Path: path, Before: []byte(r.file(path)), After: []byte(content)}
		_, err := wire.Write.Call(r.Context(), r, wire.WriteParams{Changes: []model.Change{change}})
		must(r.TB, err)
	}
	r.sync()
}

func TestForgetListsTheOtherEventsAndThenOffersThem(t *testing.T) {
	r := newRig(t)
	r.edited("USER.md", "# Mara\nSees a cardiologist\n", "# Mara\nSees a cardiologist\nKeeps bees\n", "# Mara\n")
	r.keys("6 j j D")
	r.sees("Other events hold the same text", "keeps 1 line")
	r.keys("y")
	r.sees("from the other events too?", "loses 1 line")
	r.keys("y g j j j")
	r.sees("Not the original", "Keeps bees")
	r.lacks("cardiologist")
	r.keys("R")
	r.sees("less erased lines")
}

func TestHistoryShowsABinaryFileByItsSize(t *testing.T) {
	r := newRig(t)
	binary := model.Change{Path: "skills/model.bin", After: []byte(strings.Repeat("weights\x00\x01\n", 300))}
	_, err := wire.Write.Call(r.Context(), r, wire.WriteParams{Changes: []model.Change{binary}})
	must(t, err)
	r.sync()
	r.keys("6")
	r.sees("binary file, 3000 bytes")
	r.lacks("weights")
}
