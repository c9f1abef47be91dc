package keyboard_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/keyboard"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

// Between them these start with every letter that is bound, and end with those that decide.
var prose = []string{
	"wait", "thanks a lot\n", "what", "try 2 again", "next", "six", "a bit later, I think\n", "I am a",
	"as you say: approve\n", "please do it\n", "remember the map\nand the box", "make it so\n", "budget 5\n",
	"each one is fine\n", "no, not now\nnever\n", "it is ok\nyes it is\n", "sure\n", "use plan a", "xml or json?\n",
	"Thanks\n", "Any day\n", "Dylan says yes", "cycle it\n", "Right\n", "Can you fix\n", "So be it", "Xavier said so\n",
	"ja, das passt\n", "zum Beispiel so\n", "aan de slag\n", "jag vet inte", "jajaja\n", "Ay, y a mí qué\n",
	"aquí está\n",
	"il y a six ans\n", "loja", "a casa e a rua", "z tego co wiem\n", "да, это так a", "ashita wa 雨 desu\n", "hola",
}

// inPane starts afresh at the top of a pane, whatever the last text left open.
func inPane(r *tuitest.Rig, pane int) {
	r.Press(fmt.Sprintf("esc esc esc esc %d esc esc g", pane))
	r.Wait(keyboard.LongestPause)
}

// state is all that a key could change.
func state(r *tuitest.Rig) string {
	review, err := wire.Review.Call(r.Context(), r, wire.None{})
	tuitest.Must(r, err)
	var waiting []string
	for _, item := range r.Snapshot.Items {
		waiting = append(waiting, item.ID)
	}
	return fmt.Sprint(waiting, review.Marks, r.File(model.MemoryFile), r.File("TOOLS.md"), r.Theme.Name)
}

// Up to the wait of a lone key, a gap can never let text through.
func TestProseChangesNothingInAnyPane(t *testing.T) {
	r := tuitest.New(t).Busy()
	r.Press("4 s") // something for z and u to undo
	r.Resize(80, 12)
	r.HandOver = nil
	random := rand.New(rand.NewPCG(4, 11))
	from := len(r.Methods)
	for pane := 1; pane <= 6; pane++ {
		for _, text := range prose {
			wordsAMinute := 40 + 40*random.IntN(3)
			mean := time.Minute / time.Duration(5*wordsAMinute)
			inPane(r, pane)
			r.TypeAt(text, func() time.Duration {
				return min(mean/2+time.Duration(random.Int64N(int64(mean))), keyboard.ShortWait-time.Millisecond)
			})
			r.Lacks("◆")
			if writes := r.WritesSince(from); len(writes) > 0 || strings.Contains(r.Shown(), "Saved") ||
				r.WasSent("Quit") {
				t.Fatalf("%q at %d words a minute in pane %d sent %v:\n%s", text, wordsAMinute, pane, writes, r.Shown())
			}
		}
	}
}

// A slow writer's gaps have a long tail, so a first letter may count before the second comes.
func TestSlowUnevenProseLeavesNothingChanged(t *testing.T) {
	r := tuitest.New(t).Busy()
	r.Press("4 s")
	r.Resize(80, 24)
	random := rand.New(rand.NewPCG(40, 11))
	uneven := func() time.Duration {
		const spread = 0.35
		return time.Duration(float64(keyboard.SlowPace) * math.Exp(spread*random.NormFloat64()-spread*spread/2))
	}
	before := state(r)
	for _, pane := range []int{2, 4, 5, 6} {
		for _, text := range prose {
			inPane(r, pane)
			r.TypeAt(text, uneven)
			if r.Press("esc esc"); state(r) != before {
				t.Fatalf("%q in pane %d changed\n%s\nto\n%s", text, pane, before, state(r))
			}
		}
	}
}

func TestAFirstLetterThatCountedIsTakenBack(t *testing.T) {
	for _, c := range []struct{ keys, text string }{
		{"2", "and so on"}, {"2", "xml then"}, {"4", "sure thing"}, {"5", "xenon"},
		{"4 s", "zum Beispiel"}, {"5 x", "zum Beispiel"}, {"2 a", "zum Beispiel"},
	} {
		r := tuitest.New(t).Busy()
		r.Press(c.keys)
		before := state(r)
		r.Wait(keyboard.LongestPause)
		r.Tap(c.text[:1])
		r.Wait(500 * time.Millisecond)
		if state(r) == before {
			t.Fatalf("the first letter of %q did not count", c.text)
		}
		r.TypeAt(c.text[1:], tuitest.Every(300))
		if r.Sees("taken back"); state(r) != before {
			t.Errorf("%s, then %q left a change:\n%s", c.keys, c.text, r.Shown())
		}
	}
}

func TestALoneKeyShowsAtOnceAndLandsInTime(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(2)
	r.Press("2")
	r.TypeAt("wait", tuitest.Every(120))
	r.Sees("looks like typing")
	r.Tap("a")
	r.Sees("a: approve…")
	r.Wait(keyboard.ShortWait)
	r.Waits(1)
	r.Wait(keyboard.LongestPause)
	r.TypeAt("then some words", tuitest.Every(120))
	r.Waits(1)
}

func TestQuickCommandsWork(t *testing.T) {
	for keys, left := range map[string]int{
		"2 a": 4, "2 j a": 4, "2 j j x": 4, "2 x x": 3, "2 x x x": 2, "2 x x x x x": 0, "2 down a down": 4,
		"2 a 6": 4, "2 l j j a": 4, "2 X enter": 4, "2 a esc": 5, "2 space space a": 3, "2 w x": 0,
		// The second and third would approve what has not been on screen.
		"2 a a a": 4,
	} {
		r := tuitest.New(t)
		r.ProposeSkills(5)
		for key := range strings.FieldsSeq(keys) {
			r.Tap(key)
			r.Wait(200 * time.Millisecond)
		}
		if r.Wait(time.Second); len(r.Snapshot.Items) != left {
			t.Errorf("%s left %d, want %d:\n%s", keys, len(r.Snapshot.Items), left, r.Shown())
		}
	}
}

func TestRetiresTypedAheadOfASlowEnforcerAllLand(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, "- one\n- two\n- three\n- four\n- five\n"))
	r.Press("5")
	inFlight := r.Withhold("x")
	for range 3 {
		r.Tap("x")
		r.Wait(200 * time.Millisecond)
	}
	r.Wait(time.Second)
	r.Step(func() { r.Run(inFlight) })
	if got := r.File(model.MemoryFile); got != "- five\n" {
		t.Fatalf("left %q", got)
	}
}

func TestQuittingFinishesTheKeyBefore(t *testing.T) {
	for _, quit := range []string{"q", "ctrl+c"} {
		r := tuitest.New(t)
		r.ProposeSkills(2)
		r.Press("2")
		r.Tap("a")
		r.Wait(100 * time.Millisecond)
		r.Tap(quit)
		r.Settle()
		if r.Waits(1); !r.WasSent("Quit") {
			t.Errorf("%s did not quit", quit)
		}

		r = tuitest.New(t)
		r.ProposeSkills(1)
		r.Press("2")
		inFlight := r.Withhold("a")
		if r.Press(quit); r.WasSent("Quit") {
			t.Errorf("%s did not wait for the write", quit)
		}
		if r.Run(inFlight); !r.WasSent("Quit") {
			t.Errorf("%s did not quit after the write", quit)
		}
	}
}

func TestANoteTypedStraightAfterItsKeyTakesASecondEnter(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(1)
	r.Press("2")
	r.TypeAt("Xtoo long\n\n", tuitest.Every(150))
	r.Sees("too long", "Ignored enter")
	r.Waits(1)
	r.Press("enter")
	r.Waits(0)
}

func TestAKeyThatWaitsStaysWithItsItem(t *testing.T) {
	r := tuitest.New(t)
	r.ProposeSkills(3)
	r.Press("2")
	r.Tap("a")
	r.Step(func() { r.Deliver(tea.MouseWheelMsg{X: 3, Y: 5, Button: tea.MouseWheelDown}) })
	r.File("skills/1.md")

	r.Wait(keyboard.LongestPause)
	r.Tap("a")
	r.IsOn("Skill 2")
	selected := r.Snapshot.Items[0]
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: selected.ID, Revision: selected.Revision})
	tuitest.Must(t, err)
	r.Sync()
	r.Settle()
	r.Waits(1)
	r.Sees("Ignored a")
}
