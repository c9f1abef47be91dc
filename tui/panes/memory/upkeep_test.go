package memory_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"familiar/model"
	"familiar/tui/tuitest"
)

const outdated = "## Gauge\n\n- The heron gauge firmware is version 4.6.\n- Mara wants metric units.\n"

func outdatedRig(t *testing.T) *tuitest.Rig {
	return tuitest.New(t, tuitest.Having(t, model.MemoryFile, outdated,
		tuitest.NewestLog, "- Upgraded the heron gauge firmware from version 4.6 to 4.7.\n"))
}

func TestOneKeyReplacesRetiresOrConfirmsAnOutdatedNote(t *testing.T) {
	r := outdatedRig(t)
	r.Press("5 j space c")
	r.Lacks("1 selected")
	r.Sees("May be out of date", "firmware is version 4.6", "+ Upgraded the heron")
	r.Press("u")
	r.Remembers("to 4.7")
	r.HasForgotten("is version 4.6")
	r.Sees("Nothing needs attention")
	r.Press("z")
	r.IsOn("heron gauge")

	r.Press("x")
	r.HasForgotten("heron")
	r.Press("z s")
	r.Sees("Nothing needs attention")
	r.Press("esc c")
	r.Sees("Nothing needs attention")
	r.Press("z")
	r.IsOn("heron gauge")
	if got := r.File(model.MemoryFile); got != outdated {
		t.Errorf("the memory is now\n%s", got)
	}
}

func TestTheCheckListsASecretWithoutShowingIt(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, "- The gauge uses "+tuitest.PlantedKey()+"\n"))
	r.Press("5 c")
	r.Sees("Secrets", "r redacts it")
	r.Lacks("a1B2c3")
}

const sectioned = "## Birds\n\n- Alpha\n- Beta\n- Gamma\n\n## Boats\n\n" +
	"| Boat | Berth |\n|---|---|\n| Tern | north |\n| Skua | south |\n\n## Trips\n\n- Sailed on 2026-02-03\n"

func TestSeveralNotesARowOrASectionGoInOneStep(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, sectioned))
	r.Press("5 space j space")
	r.Sees("2 selected")
	r.Press("x")
	r.Remembers("## Birds\n\n- Beta\n\n")
	r.Press("z w x")
	r.HasForgotten("Birds")

	r.Press("z /")
	r.TypeText("skua")
	r.Press("enter x")
	r.HasForgotten("Skua")
	r.Remembers("| Tern | north |")
	r.Press("z r")
	r.TypeText("west")
	r.Press("enter")
	r.Remembers("| Tern | north |\n| Skua | southwest |\n")

	r.Press("z esc S")
	r.Sees("3 sections", "3 Feb")
	r.Press("a")
	r.Sees("Archive 3 notes")
	r.Press("enter")
	r.HasForgotten("Alpha")
	r.Remembers("birds.md")
	if got := r.File("memory/birds.md"); !strings.Contains(got, "- Alpha\n- Beta\n- Gamma\n") {
		t.Errorf("the topic file is\n%s", got)
	}
	r.Press("z")
	if got := r.File(model.MemoryFile); got != sectioned {
		t.Errorf("undo left\n%s", got)
	}
}

func overBudgetRig(t *testing.T) *tuitest.Rig {
	var file strings.Builder
	for _, section := range []string{"Herons", "Terns", "Skuas", "Rails", "Snipe", "Geese"} {
		fmt.Fprintf(&file, "## %s\n\n", section)
		for i := range 10 {
			fmt.Fprintf(&file, "- %s were counted at post %d of the long marsh.\n", section, i)
		}
		file.WriteString("\n")
	}
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, file.String()))
	r.Press("5 b")
	r.TypeText("2000")
	r.Press("enter")
	return r
}

func TestAPlanThatFitsIsAcceptedWholeOrInPartAndUndoneAtOnce(t *testing.T) {
	r := overBudgetRig(t)
	before := r.File(model.MemoryFile)
	r.Press("c x")
	r.Sees("notes, from line", "No note is selected")
	r.Press("p")
	r.Sees("it fits")
	r.Press("enter")
	r.Lacks("✂")
	whole := r.File(model.MemoryFile)
	r.Press("z")
	if got := r.File(model.MemoryFile); got != before {
		t.Fatalf("undo left\n%s", got)
	}

	r.Press("p space")
	r.Sees("still over")
	r.Press("enter")
	if part := r.File(model.MemoryFile); len(part) <= len(whole) || len(part) >= len(before) {
		t.Errorf("a part of the plan left\n%s", part)
	}
}

func TestUpkeepFitsEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	resize := func(r *tuitest.Rig) {
		for i := range 24 {
			r.Resize(20+random.IntN(1+i*i/3), 5+random.IntN(1+2*i))
			r.FitsExactly()
		}
	}
	r := overBudgetRig(t)
	for _, keys := range []string{"space", "S", "c", "p"} {
		r.Press(keys)
		resize(r)
	}
	r = outdatedRig(t)
	r.Press("5 c")
	resize(r)
}
