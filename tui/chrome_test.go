package tui_test

import (
	"image/color"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"familiar/tui/config"
	"familiar/tui/keyboard"
	"familiar/tui/tuitest"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

func TestHelpAndPaletteSayWhyAKeyIsDisabled(t *testing.T) {
	r := tuitest.New(t)
	r.Press("2 ?")
	r.Sees("Approve it", "Nothing is waiting here")
	r.Press("esc :")
	r.TypeText("undo")
	r.Sees("Nothing to undo")
	r.Press("esc :")
	r.TypeText("hist")
	r.Press("enter")
	r.Sees("▸6 History")
}

func TestAToastNeverCutsIntoTheBordersWords(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, "MEMORY.md", "- One note\n", "memory/boat.md", "- It leaks\n"))
	r.Resize(80, 24)
	r.Press("5")
	r.Sees("[ ] step")
	r.Press("ctrl+r")
	r.Sees("Reading everything again")
	r.Lacks("[ ]")
}

func TestThePaletteDecidesOnlyWhenAskedTo(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(1)
	r.Press("2 : enter : w enter : x enter 2")
	r.Waits(1)
	r.Press(":")
	r.TypeText("approve")
	r.Press("enter")
	r.Waits(0)
}

func TestEscNeverQuitsAndCtrlCWarnsOverTyping(t *testing.T) {
	r := tuitest.New(t)
	r.Press("esc esc 3 n q ctrl+c")
	r.Sees("not saved")
	if r.WasSent("Quit") {
		t.Fatal("it quit")
	}
	if r.Press("ctrl+c"); !r.WasSent("Quit") {
		t.Fatal("it did not quit")
	}
}

func TestTheThemeFollowsTheTerminalUntilOneIsPicked(t *testing.T) {
	r := tuitest.New(t)
	dark := r.Frame()
	r.Deliver(tea.BackgroundColorMsg{Color: color.White})
	light := r.Frame()
	if light == dark || ansi.Strip(light) != ansi.Strip(dark) {
		t.Fatal("a light terminal should change the colours and nothing else")
	}
	r.Press("T")
	r.TypeText("nord")
	if r.View().BackgroundColor == nil {
		t.Fatal("the theme under the cursor is not previewed")
	}
	if r.Press("esc"); r.Frame() != light {
		t.Fatal("esc did not put the theme back")
	}
	r.Press("T")
	r.TypeText("dracula")
	r.Press("enter")
	if saved, err := config.Load(r.ConfigDir, ""); err != nil || saved.Dark.Name != "dracula" {
		t.Fatalf("the choice was not saved: %v", err)
	}
	const draculaSelection = "\x1b[48;5;23" // one of the dark greys
	if r.Deliver(tea.ColorProfileMsg{Profile: colorprofile.ANSI256}); strings.Contains(r.Frame(), "8;2;") ||
		!strings.Contains(r.Frame(), draculaSelection) {
		t.Fatalf("not reduced to 256 colours: %q", r.Frame())
	}
	if r.Deliver(tea.ColorProfileMsg{Profile: colorprofile.Ascii}); r.View().BackgroundColor != nil {
		t.Fatal("the background is painted under NO_COLOR")
	}
}

func TestClicksChangePaneAndSelection(t *testing.T) {
	r := tuitest.New(t).Busy()
	click := func(text string) {
		t.Helper()
		r.Sees(text)
		above, _, _ := strings.Cut(r.Shown(), text)
		rows := strings.Split(above, "\n")
		r.Deliver(tea.MouseClickMsg{X: ui.Width(rows[len(rows)-1]), Y: len(rows) - 1, Button: tea.MouseLeft})
	}
	click("Health")
	r.Sees("Where things are")
	click("Proposals")
	click("Longer summaries")
	r.Sees("Five sentences")
	r.Deliver(tea.MouseWheelMsg{X: 3, Y: 5, Button: tea.MouseWheelDown})
	r.Sees("Read the calendar")
}

func TestUndoPressedDuringAWriteIsForThatWrite(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(2)
	r.Press("2 a")
	inFlight := r.Withhold("a")
	r.Press("z")
	r.Wait(keyboard.WriteWait)
	r.Step(func() { r.Run(inFlight) })
	if r.Waits(1); r.Snapshot.Items[0].Title != "Skill 2" {
		t.Fatalf("undo reopened %q", r.Snapshot.Items[0].Title)
	}
}

func TestThePaletteDoesNotDecideWhatChangedBehindIt(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(2)
	r.Press("2 :")
	r.TypeText("approve")
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: r.Snapshot.Items[0].ID})
	tuitest.Must(t, err)
	r.Sync()
	r.Press("enter")
	r.Waits(1)
}
