package holds_test

import (
	"testing"

	"familiar/model"
	"familiar/tui/tuitest"
)

func TestAHoldIsReleased(t *testing.T) {
	r := tuitest.New(t)
	r.Hold("s", "make survey")
	r.Press("3")
	r.Sees("Claude Code is held", "0/2", "make survey")
	r.Press("a")
	r.Sees("Nobody is held")
	if got := r.Shell("s", "make survey"); got.Effect != model.Allow {
		t.Fatalf("got %+v", got)
	}
}

func TestAnAcknowledgmentIsJudgedAsItIsTyped(t *testing.T) {
	r := tuitest.New(t)
	r.Hold("s", "make survey")
	r.Press("3 i enter")
	r.TypeText("yes")
	r.Lacks("would be accepted")
	r.Press("enter")
	r.Sees("Habit: check_first because yes")
	r.TypeText(", I fixed the dates in survey.md")
	r.Sees("would be accepted")
	r.Press("enter")
	r.Sees("1/2", "typed by you", "rejected")
}

func TestAHabitIsCreated(t *testing.T) {
	r := tuitest.New(t)
	r.Press("3 n")
	r.TypeText("Ask twice")
	r.Press("enter")
	r.TypeText(`Is it: "really" so? #1`)
	r.Press("enter /")
	r.TypeText("twice")
	r.Press("enter G")
	r.Sees("ask_twice", `Is it: "really" so? #1`)
}

func TestTheLayersAreListed(t *testing.T) {
	r := tuitest.New(t)
	r.Resize(120, 44)
	r.Press("3 j")
	r.Sees("1 Habits", "5 The model's defaults", "not machine-checked", "git push")
}
