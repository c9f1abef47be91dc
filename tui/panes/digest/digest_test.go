package digest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/memory/drafter"
	"familiar/model"
	"familiar/tui/keyboard"
	"familiar/tui/tuitest"
)

const week = `## Morning

- Remember: Mara prefers maps with north at the top.

## Sluice

- Lesson: the sluice gate only closes if you lift the handle first. It took an hour to find out.

## Herons

- Decision: we always count the herons from the east hide, because the sun is behind it.

## Calls

- Mara never wants phone calls before nine, as she is out on the water.
- Three fetches failed and worked later.
`

// opened shows the digest of a small week at 80 by 24. No agent is on its PATH.
func opened(t *testing.T) *tuitest.Rig {
	t.Setenv("PATH", t.TempDir())
	r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog, week))
	r.Resize(80, 24)
	r.Sees("cards to digest", "0 digest")
	r.Press("0")
	if len(r.Cards) < 3 {
		t.Fatalf("too few cards:\n%s", r.Shown())
	}
	return r
}

func hasCards(r *tuitest.Rig, n int) {
	r.Helper()
	if len(r.Cards) != n {
		r.Fatalf("%d cards wait, want %d:\n%s", len(r.Cards), n, r.Shown())
	}
}

func notesIn(r *tuitest.Rig) int { return strings.Count(r.File(model.MemoryFile), "\n- ") }

func TestEachDecisionIsOneKeyAndIsUndone(t *testing.T) {
	r := opened(t)
	cards := len(r.Cards)
	before := r.File(model.MemoryFile)
	r.Sees("Add to MEMORY.md ›", "+ - ", "From the logs", "1 of ", "a accept", "x dismiss", "W finish")
	r.FitsExactly()
	r.Press("a x")
	hasCards(r, cards-2)
	r.Sees("✓ – ●", "3 of ")
	if notesIn(r) != 3 {
		t.Errorf("one note should be new:\n%s", r.File(model.MemoryFile))
	}
	r.Press("4")
	r.Sees(" 1 of ")
	r.Press("0 W")
	r.Sees("The week is done")
	r.LeftToReview(0)
	r.Press("z")
	hasCards(r, cards-2)
	r.Press("z z")
	hasCards(r, cards)
	r.Sees("1 of ")
	if got := r.File(model.MemoryFile); got != before {
		t.Errorf("undo left\n%s", got)
	}
	r.Press("x")
	r.Restart()
	r.Sync()
	hasCards(r, cards-1)
}

func TestQuickPressesLandAndTypingDoesNot(t *testing.T) {
	r := opened(t)
	cards := len(r.Cards)
	r.TypeText("a warm day, and x marks it")
	r.Settle()
	hasCards(r, cards)
	r.Press("esc")
	r.TypeAt("aaa", tuitest.Every(200))
	r.Settle()
	hasCards(r, cards-3)
	r.Press("z z z")
	r.Wait(keyboard.LongestPause)
	r.TypeAt("axa", tuitest.Every(550))
	r.Settle()
	hasCards(r, cards-3)
	if notesIn(r) != 4 {
		t.Errorf("two notes should be new:\n%s", r.File(model.MemoryFile))
	}
}

func TestRewordingAcceptsTheCard(t *testing.T) {
	r := opened(t)
	cards := len(r.Cards)
	r.Press("r")
	r.TypeText(" Truly.")
	r.Press("enter")
	r.Remembers(" Truly.\n")
	hasCards(r, cards-1)
	r.Press("z")
	r.HasForgotten("Truly")
	hasCards(r, cards)
}

func script() *drafter.Program {
	return new(drafter.Scripted(
		drafter.Cue{Source: "east hide", Text: "Count the 40 herons from the east hide.", Section: "Projects"},
		drafter.Cue{Source: "north at the top", Note: "metric units", Text: "Mara wants metric units, and north on top."},
	))
}

func TestDraftingAsksFirstAndMarksWhatItsSourcesLack(t *testing.T) {
	r := opened(t)
	cards := len(r.Cards)
	r.Drafter = script()
	r.Press("d")
	r.Sees("Draft with scripted demo drafter?")
	r.Press("n")
	hasCards(r, cards)
	r.Press("d y")
	hasCards(r, 2)
	r.Sees("✎ scripted demo drafter", "Not in its sources: 40")
	r.Press("x")
	r.Sees("Replace in MEMORY.md › Preferences", "- - Mara wants metric units.", "+ - Mara wants metric units, and")
	r.Press("a")
	r.Remembers("and north on top")
	r.Sees("1 accepted and 1 dismissed", "finishes the week")
}

func TestADraftBlocksNothingAndCanBeCancelled(t *testing.T) {
	r := opened(t)
	r.Drafter = script()
	r.Press("d y")
	r.Press("x")
	_, drafting := r.Update(r.Withhold("d")())
	r.Sees("is drafting", "d cancel")
	r.Press("d")
	r.Run(drafting)
	r.Sees("Drafting cancelled")
	r.Lacks("is drafting")
	hasCards(r, 1)
}

func TestTheChoiceIsSavedAndAFailureLeavesTheCards(t *testing.T) {
	r := opened(t)
	cards := len(r.Cards)
	r.Press("d")
	r.Sees("No agent or model runner was found")
	standIn := filepath.Join(os.Getenv("PATH"), "claude")
	tuitest.Must(t, os.WriteFile(standIn, []byte("#!/bin/sh\nexit 3\n"), 0o755))
	r.Press("d")
	r.Sees("claude will get")
	r.Press("y")
	r.Sees("Not drafted")
	hasCards(r, cards)
	if saved, ok, err := drafter.Saved(r.App.ConfigDir); !ok || err != nil || saved.Name != "claude" {
		t.Errorf("saved %v, %v, %v", saved, ok, err)
	}
	r.Press("esc d")
	r.Lacks("will get")
	r.Sees("Not drafted")
}
