package tuitest

import (
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/keyboard"
)

// KeyToFrame times Update and View for each key in turn. The commands that a
// key starts are run outside the timing, as they are outside the event loop.
func (r *Rig) KeyToFrame(b *testing.B, keys string) {
	names := strings.Fields(keys)
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		key := KeyNamed(names[i%len(names)])
		start := time.Now()
		_, cmd := r.Update(key)
		r.View()
		times = append(times, time.Since(start))
		b.StopTimer()
		r.Run(cmd)
		b.StartTimer()
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "p99-µs")
}

// KeyNamed is a press of a key such as "a", "enter" or "ctrl+r".
func KeyNamed(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift, "alt+": tea.ModAlt} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			key.Mod = mod
			name = rest
		}
	}
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
		"up": tea.KeyUp, "down": tea.KeyDown,
		"left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp,
		"pgdown": tea.KeyPgDown,
	}
	if name == "space" {
		name = " "
	}
	key.Code = named[name]
	if key.Code == 0 {
		key.Code = []rune(name)[0]
		if key.Mod == 0 {
			key.Text = name
		}
	}
	return key
}

// Tap presses a key with no time passing.
func (r *Rig) Tap(key string) { r.Step(func() { r.Deliver(KeyNamed(key)) }) }

// Press presses each of the space-separated keys as an unhurried person would.
func (r *Rig) Press(names string) {
	for name := range strings.FieldsSeq(names) {
		r.Wait(keyboard.LongestPause)
		r.Tap(name)
		r.Settle()
	}
}

// Settle waits until the keys pressed so far have counted.
func (r *Rig) Settle() {
	if due, waits := r.Keyboard.LastDue(); waits {
		r.Wait(due.Sub(r.Now()))
	}
}

// Withhold presses a key that changes something, and returns its work undone, as a slow enforcer would leave it.
func (r *Rig) Withhold(key string) tea.Cmd {
	r.Wait(keyboard.LongestPause)
	r.Tap(key)
	r.nanos.Add(int64(keyboard.ShortWait))
	_, inFlight := r.Update(nil)
	return inFlight
}

// TypeText pauses, and then types a text with no time passing.
func (r *Rig) TypeText(text string) {
	r.Wait(keyboard.LongestPause)
	for _, char := range text {
		r.Tap(string(char))
	}
}

// TypeAt types text with gaps drawn from gap.
func (r *Rig) TypeAt(text string, gap func() time.Duration) {
	for _, char := range text {
		if char == '\n' {
			r.Tap("enter")
		} else {
			r.Tap(string(char))
		}
		r.Wait(gap())
	}
	r.Wait(keyboard.LongestPause)
}

// Every is an even gap of some milliseconds, for TypeAt.
func Every(ms time.Duration) func() time.Duration {
	return func() time.Duration { return ms * time.Millisecond }
}
