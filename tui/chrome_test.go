package tui

import (
	"image/color"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
	"familiar/ward/wire"
)

func TestHelpAndPaletteSayWhyAKeyIsDisabled(t *testing.T) {
	r := newRig(t)
	r.keys("2 ?")
	r.sees("Approve it", "Nothing is waiting here")
	r.keys("esc :")
	r.typeText("undo")
	r.sees("Nothing to undo")
	r.keys("esc :")
	r.typeText("hist")
	r.keys("enter")
	r.sees("▸6 History")
}

func TestThePaletteDecidesOnlyWhenAskedTo(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(1)
	r.keys("2 : enter : w enter : x enter 2")
	r.waits(1)
	r.keys(":")
	r.typeText("approve")
	r.keys("enter")
	r.waits(0)
}

func TestEscNeverQuitsAndCtrlCWarnsOverTyping(t *testing.T) {
	r := newRig(t)
	r.keys("esc esc 3 n q ctrl+c")
	r.sees("not saved")
	if r.wasSent("Quit") {
		t.Fatal("it quit")
	}
	if r.keys("ctrl+c"); !r.wasSent("Quit") {
		t.Fatal("it did not quit")
	}
}

func TestTheThemeFollowsTheTerminalUntilOneIsPicked(t *testing.T) {
	r := newRig(t)
	dark := r.frame()
	r.deliver(tea.BackgroundColorMsg{Color: color.White})
	light := r.frame()
	if light == dark || ansi.Strip(light) != ansi.Strip(dark) {
		t.Fatal("a light terminal should change the colours and nothing else")
	}
	r.keys("T")
	r.typeText("nord")
	if r.View().BackgroundColor == nil {
		t.Fatal("the theme under the cursor is not previewed")
	}
	if r.keys("esc"); r.frame() != light {
		t.Fatal("esc did not put the theme back")
	}
	r.keys("T")
	r.typeText("dracula")
	r.keys("enter")
	if saved, err := loadConfig(r.configDir, ""); err != nil || saved.dark.Name != "dracula" {
		t.Fatalf("the choice was not saved: %v", err)
	}
	const draculaSelection = "\x1b[48;5;23" // one of the dark greys
	if r.deliver(tea.ColorProfileMsg{Profile: colorprofile.ANSI256}); strings.Contains(r.frame(), "8;2;") || !strings.Contains(r.frame(), draculaSelection) {
		t.Fatalf("not reduced to 256 colours: %q", r.frame())
	}
	if r.deliver(tea.ColorProfileMsg{Profile: colorprofile.Ascii}); r.View().BackgroundColor != nil {
		t.Fatal("the background is painted under NO_COLOR")
	}
}

func TestClicksChangePaneAndSelection(t *testing.T) {
	r := newRig(t).busy()
	click := func(text string) {
		t.Helper()
		r.sees(text)
		above, _, _ := strings.Cut(r.shown(), text)
		rows := strings.Split(above, "\n")
		r.deliver(tea.MouseClickMsg{X: cellsOf(rows[len(rows)-1]), Y: len(rows) - 1, Button: tea.MouseLeft})
	}
	click("Health")
	r.sees("Where things are")
	click("Proposals")
	click("Longer summaries")
	r.sees("Five sentences")
	r.deliver(tea.MouseWheelMsg{X: 3, Y: 5, Button: tea.MouseWheelDown})
	r.sees("Read the calendar")
}

func TestUndoPressedDuringAWriteIsForThatWrite(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(2)
	r.keys("2 a")
	inFlight := r.withhold("a")
	r.keys("z")
	r.wait(writeWait)
	r.step(func() { r.run(inFlight) })
	if r.waits(1); r.snapshot.Items[0].Title != "Skill 2" {
		t.Fatalf("undo reopened %q", r.snapshot.Items[0].Title)
	}
}

func TestWelcomeOffersTheDemoOrCreatesAFamiliar(t *testing.T) {
	skin, err := loadSkin(t.TempDir(), themes.Default)
	if err != nil {
		t.Fatal(err)
	}
	for keys, want := range map[string]Choice{
		"enter":   {Kind: ChoseDemo},
		"c esc q": {},
		"j enter Q i enter enter enter M enter enter": {ChoseCreate, "Qi", "M", "/here/qi"},
		"c W enter M enter ~ / w enter":               {ChoseCreate, "W", "M", "/home/w"},
	} {
		w := newWelcome(config{skin: skin, keys: defaultKeys()}, "/here", "/home")
		var last tea.Cmd
		for key := range strings.FieldsSeq(keys) {
			_, last = w.Update(welcomeKey(key))
			for _, size := range [][2]int{{20, 5}, {33, 7}, {54, 12}, {80, 24}} {
				w.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				rows := strings.Split(w.draw(), "\n")
				if len(rows) != size[1] || slices.ContainsFunc(rows, func(row string) bool { return cellsOf(row) > size[0] }) {
					t.Fatalf("it does not fit %v:\n%s", size, ansi.Strip(w.draw()))
				}
			}
		}
		if last == nil || w.choice != want {
			t.Errorf("%s: got %+v, want %+v", keys, w.choice, want)
		}
	}
}

func TestThePaletteDoesNotDecideWhatChangedBehindIt(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(2)
	r.keys("2 :")
	r.typeText("approve")
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: r.snapshot.Items[0].ID})
	must(t, err)
	r.sync()
	r.keys("enter")
	r.waits(1)
}

func welcomeKey(name string) tea.KeyPressMsg {
	if code, named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape}[name]; named {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}
