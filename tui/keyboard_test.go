package tui

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/ward/wire"
)

// Between them these start with every letter that is bound, and end with those that decide.
var prose = []string{
	"wait", "thanks a lot\n", "what", "try 2 again", "next", "six", "a bit later, I think\n", "I am a",
	"as you say: approve\n", "please do it\n", "remember the map\nand the box", "make it so\n", "budget 5\n",
	"each one is fine\n", "no, not now\nnever\n", "it is ok\nyes it is\n", "sure\n", "use plan a", "xml or json?\n",
	"Thanks\n", "Any day\n", "Dylan says yes", "cycle it\n", "Right\n", "Can you fix\n", "So be it", "Xavier said so\n",
	"ja, das passt\n", "zum Beispiel so\n", "aan de slag\n", "jag vet inte", "jajaja\n", "Ay, y a mí qué\n", "aquí está\n",
	"il y a six ans\n", "loja", "a casa e a rua", "z tego co wiem\n", "да, это так a", "ashita wa 雨 desu\n", "hola",
}

// typeAt types text with gaps drawn from gap.
func (r *rig) typeAt(text string, gap func() time.Duration) {
	for _, char := range text {
		if char == '\n' {
			r.tap("enter")
		} else {
			r.tap(string(char))
		}
		r.wait(gap())
	}
	r.wait(longestPause)
}

func every(ms time.Duration) func() time.Duration {
	return func() time.Duration { return ms * time.Millisecond }
}

// inPane starts afresh at the top of a pane, whatever the last text left open.
func (r *rig) inPane(pane int) {
	r.keys(fmt.Sprintf("esc esc esc esc %d esc esc g", pane))
	r.wait(longestPause)
}

// state is all that a key could change.
func (r *rig) state() string {
	review, err := wire.Review.Call(r.Context(), r, wire.None{})
	must(r, err)
	var waiting []string
	for _, item := range r.snapshot.Items {
		waiting = append(waiting, item.ID)
	}
	return fmt.Sprint(waiting, review.Marks, r.file(model.MemoryFile), r.file("TOOLS.md"), r.theme.Name)
}

// Up to the wait of a lone key, a gap can never let text through.
func TestProseChangesNothingInAnyPane(t *testing.T) {
	r := newRig(t).busy()
	r.keys("4 s") // something for z and u to undo
	r.resize(80, 12)
	r.handOver = nil
	random := rand.New(rand.NewPCG(4, 11))
	from := len(r.methods)
	for pane := 1; pane <= 6; pane++ {
		for _, text := range prose {
			wordsAMinute := 40 + 40*random.IntN(3)
			mean := time.Minute / time.Duration(5*wordsAMinute)
			r.inPane(pane)
			r.typeAt(text, func() time.Duration {
				return min(mean/2+time.Duration(random.Int64N(int64(mean))), shortWait-time.Millisecond)
			})
			r.lacks("◆")
			if writes := r.writesSince(from); len(writes) > 0 || strings.Contains(r.shown(), "Saved") || r.wasSent("Quit") {
				t.Fatalf("%q at %d words a minute in pane %d sent %v:\n%s", text, wordsAMinute, pane, writes, r.shown())
			}
		}
	}
}

// A slow writer's gaps have a long tail, so a first letter may count before the second comes.
func TestSlowUnevenProseLeavesNothingChanged(t *testing.T) {
	r := newRig(t).busy()
	r.keys("4 s")
	r.resize(80, 24)
	random := rand.New(rand.NewPCG(40, 11))
	uneven := func() time.Duration {
		const spread = 0.35
		return time.Duration(float64(slowPace) * math.Exp(spread*random.NormFloat64()-spread*spread/2))
	}
	before := r.state()
	for _, pane := range []int{2, 4, 5, 6} {
		for _, text := range prose {
			r.inPane(pane)
			r.typeAt(text, uneven)
			if r.keys("esc esc"); r.state() != before {
				t.Fatalf("%q in pane %d changed\n%s\nto\n%s", text, pane, before, r.state())
			}
		}
	}
}

func TestAFirstLetterThatCountedIsTakenBack(t *testing.T) {
	for _, c := range []struct{ keys, text string }{
		{"2", "and so on"}, {"2", "xml then"}, {"4", "sure thing"}, {"5", "xenon"},
		{"4 s", "zum Beispiel"}, {"5 x", "zum Beispiel"}, {"2 a", "zum Beispiel"},
	} {
		r := newRig(t).busy()
		r.keys(c.keys)
		before := r.state()
		r.wait(longestPause)
		r.tap(c.text[:1])
		r.wait(500 * time.Millisecond)
		if r.state() == before {
			t.Fatalf("the first letter of %q did not count", c.text)
		}
		r.typeAt(c.text[1:], every(300))
		if r.sees("taken back"); r.state() != before {
			t.Errorf("%s, then %q left a change:\n%s", c.keys, c.text, r.shown())
		}
	}
}

func TestALoneKeyShowsAtOnceAndLandsInTime(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(2)
	r.keys("2")
	r.typeAt("wait", every(120))
	r.sees("looks like typing")
	r.tap("a")
	r.sees("a: approve…")
	r.wait(shortWait)
	r.waits(1)
	r.wait(longestPause)
	r.typeAt("then some words", every(120))
	r.waits(1)
}

func TestQuickCommandsWork(t *testing.T) {
	for keys, left := range map[string]int{
		"2 a": 4, "2 j a": 4, "2 j j x": 4, "2 x x": 3, "2 x x x": 2, "2 x x x x x": 0, "2 down a down": 4,
		"2 a 6": 4, "2 l j j a": 4, "2 X enter": 4, "2 a esc": 5, "2 space space a": 3, "2 w x": 0,
		// The second and third would approve what has not been on screen.
		"2 a a a": 4,
	} {
		r := newRig(t)
		r.proposeSkills(5)
		for key := range strings.FieldsSeq(keys) {
			r.tap(key)
			r.wait(200 * time.Millisecond)
		}
		if r.wait(time.Second); len(r.snapshot.Items) != left {
			t.Errorf("%s left %d, want %d:\n%s", keys, len(r.snapshot.Items), left, r.shown())
		}
	}
}

func TestRetiresTypedAheadOfASlowEnforcerAllLand(t *testing.T) {
	r := newRig(t, having(t, model.MemoryFile, "- one\n- two\n- three\n- four\n- five\n"))
	r.keys("5")
	inFlight := r.withhold("x")
	for range 3 {
		r.tap("x")
		r.wait(200 * time.Millisecond)
	}
	r.wait(time.Second)
	r.step(func() { r.run(inFlight) })
	if got := r.file(model.MemoryFile); got != "- five\n" {
		t.Fatalf("left %q", got)
	}
}

func TestQuittingFinishesTheKeyBefore(t *testing.T) {
	for _, quit := range []string{"q", "ctrl+c"} {
		r := newRig(t)
		r.proposeSkills(2)
		r.keys("2")
		r.tap("a")
		r.wait(100 * time.Millisecond)
		r.tap(quit)
		r.settle()
		if r.waits(1); !r.wasSent("Quit") {
			t.Errorf("%s did not quit", quit)
		}

		r = newRig(t)
		r.proposeSkills(1)
		r.keys("2")
		inFlight := r.withhold("a")
		if r.keys(quit); r.wasSent("Quit") {
			t.Errorf("%s did not wait for the write", quit)
		}
		if r.run(inFlight); !r.wasSent("Quit") {
			t.Errorf("%s did not quit after the write", quit)
		}
	}
}

func TestANoteTypedStraightAfterItsKeyTakesASecondEnter(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(1)
	r.keys("2")
	r.typeAt("Xtoo long\n\n", every(150))
	r.sees("too long", "Ignored enter")
	r.waits(1)
	r.keys("enter")
	r.waits(0)
}

func TestAKeyThatWaitsStaysWithItsItem(t *testing.T) {
	r := newRig(t)
	r.proposeSkills(3)
	r.keys("2")
	r.tap("a")
	r.step(func() { r.deliver(tea.MouseWheelMsg{X: 3, Y: 5, Button: tea.MouseWheelDown}) })
	r.file("skills/1.md")

	r.wait(longestPause)
	r.tap("a")
	r.isOn("Skill 3")
	selected := r.snapshot.Items[1]
	_, err := wire.Decide.Call(r.Context(), r, wire.DecideParams{ID: selected.ID, Revision: selected.Revision})
	must(t, err)
	r.sync()
	r.settle()
	r.waits(1)
	r.sees("Ignored a")
}
