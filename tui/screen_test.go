package tui_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

// To accept changed frames: go test ./tui -run Golden -update
func TestGoldenFrames(t *testing.T) {
	r := tuitest.New(t).Busy()
	hash := regexp.MustCompile(`[0-9a-f]{16}`) // differs from one ledger to the next
	for _, name := range []string{"soul", "proposals", "holds", "logs", "memory", "history", "activity", "digest"} {
		r.Press(r.Keys.For(keys.Action(name)))
		t.Run(name, func(t *testing.T) {
			var frames []string
			for _, size := range [][2]int{{44, 14}, {80, 24}, {120, 40}} {
				r.Resize(size[0], size[1])
				frames = append(frames, hash.ReplaceAllString(r.Shown(), strings.Repeat("#", 16)))
			}
			golden.RequireEqual(t, strings.Join(frames, "\n\n")+"\n")
		})
	}
}

// tour visits every pane, page and dialog of a busy rig, and changes nothing.
func tour(r *tuitest.Rig, look func()) {
	for _, keys := range []string{
		"1", "]", "]", "]", "]", "]", "?", "esc :", "esc T",
		"esc 2", "enter", "G", "esc j", "X", "esc j", "j", "j", "j", "/", "esc g",
		"3", "enter", "esc i", "enter", "esc j", "j", "j", "n", "esc g",
		"4", "p", "esc 5", "6", "enter", "esc f", "esc j D", "esc",
		"7", "l", "esc G", "enter", "s", "l", "esc /", "esc esc",
		"0", "enter", "esc r", "ctrl+s", "esc esc",
	} {
		r.Press(keys)
		look()
	}
}

func TestEveryFrameFitsEverySize(t *testing.T) {
	r := tuitest.New(t).Busy()
	random := rand.New(rand.NewPCG(1, 2))
	sweep := func() {
		sizes := [][2]int{{20, 5}, {21, 6}, {20, 60}, {200, 5}, {79, 9}, {80, 10}, {80, 24}, {150, 7}, {200, 60}}
		for range 6 {
			sizes = append(sizes, [2]int{20 + random.IntN(150), 5 + random.IntN(36)})
		}
		for _, size := range sizes {
			r.Resize(size[0], size[1])
			r.FitsExactly()
		}
	}
	tour(r, sweep)
	r.StopEnforcer()
	r.Deliver(core.LinkLost{Reason: wire.ErrDown})
	for pane := range 6 {
		r.Press(fmt.Sprint(pane + 1))
		sweep()
	}
}

func TestResizingKeepsThePlace(t *testing.T) {
	r := tuitest.New(t)
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "Step %d is long enough to wrap when the screen is narrow, and not when it is wide.\n", i)
	}
	r.Propose("Steps", "skills/steps.md", text.String())
	r.Resize(200, 30)
	r.Press("2 enter pgdown pgdown pgdown")
	_, top, _ := strings.Cut(r.Shown(), "+ Step ")
	r.Resize(40, 12)
	r.Sees("Step " + top[:3])
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "\x1b]52;c;eA==\a\x1b[2J\x1b[5;31m\u009b2J\r\b\u202egnp\u200b\U000e0041&#27;[2J 日本語👩‍🔬⚠️ "
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	text := hostile + secret + " "
	r := tuitest.New(t, func(workspace string) {
		for path, content := range map[string]string{
			"IDENTITY.md": fmt.Sprintf("- **Name:** Wren\n- **Creature:** %[1]s\n- **Emoji:** "+
				"%[1]s\n- **Pronouns:** %[1]s\n- **Person:** Mara\n", text),
			"USER.md":                  "# " + text + "\n\n`" + text + "`\n",
			"MEMORY.md":                "## " + text + "\n\n- " + text + "\n",
			"memory/2026-03-04.md":     "## " + text + "\n\n- " + text + "\n",
			".agent/habits/first.yaml": fmt.Sprintf("name: a_habit\nprompt: %[1]q\nbehavior:\n  assert: %[1]q\n", text),
		} {
			tuitest.Must(t, os.WriteFile(filepath.Join(workspace, path), []byte(content), 0o644))
		}
	})
	_, err := wire.Propose.Call(r.Context(), r.Agent,
		wire.ProposeParams{Title: text + "\n" + text, Why: text, Harness: text, Session: text,
			Edits: []model.Edit{{Path: "skills/\u202edm.日本.md", Op: model.EditWrite, Content: text + "\n"}}})
	tuitest.Must(t, err)
	_, err = wire.Check.Call(r.Context(), r.Agent, model.Call{Harness: text, Session: text, Tool: text,
		Kind: model.ToolShell, Command: "git push '" + text + "'"})
	tuitest.Must(t, err)
	_, err = wire.Context.Call(r.Context(), r.Agent, wire.ContextParams{Harness: "claude"})
	tuitest.Must(t, err)
	r.Hold(text, "make '"+hostile+"'")
	_, err = wire.Acknowledge.Call(r.Context(), r.Agent, wire.AckParams{Session: text, Statement: "Habit: " + text})
	tuitest.Must(t, err)
	r.WriteFile("TOOLS.md", text+"\xff\x9b")
	r.Busy()

	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		r.Cells = method
		r.Resize(170, 50)
		tour(r, func() {
			r.FitsExactly()
			r.Lacks(secret[:12])
			if strings.Contains(r.Frame(), "[5;31m\u009b") || strings.Contains(r.Frame(), "\x1b[5;31m") {
				t.Fatalf("a forged style got through:\n%q", r.Frame())
			}
		})
		r.Press("v")
	}
	const bell = "tea.RawMsg {\a}"
	outside := r.View().WindowTitle + strings.ReplaceAll(strings.Join(r.Sent, ""), bell, "")
	if strings.ContainsFunc(outside, tuitest.IsControl) || strings.Contains(outside, secret) {
		t.Fatalf("the title or a notification holds %q", outside)
	}
	r.Press("1 ] ] *")
	r.Sees(secret, "secrets shown")
	r.FitsExactly()
}

func TestRandomKeysNeverPanicOrDecideByAccident(t *testing.T) {
	var harmless, all []string
	for _, b := range keys.Default() {
		all = append(all, b.Keys...)
	}
	for _, key := range all {
		if !slices.ContainsFunc(keys.Default(), func(b keys.Binding) bool {
			return b.Is(keys.NeedsEnforcer) &&
				slices.Contains(b.Keys, key)
		}) && key != ":" {
			harmless = append(harmless, key)
		}
	}
	for seed := range uint64(4) {
		keys := all
		careful := seed%2 == 0
		if careful {
			keys = harmless
		}
		if !careful {
			keys = slices.Concat(keys, strings.Fields(strings.Repeat("esc x s 2 ", 12)))
		}
		keys = slices.Concat(keys, strings.Fields("enter enter esc esc space backspace 2 2 3 é 日"))
		r := tuitest.New(t).Busy()
		random := rand.New(rand.NewPCG(seed, 7))
		from := len(r.Methods)
		for range 400 {
			x := random.IntN(r.Width)
			y := random.IntN(r.Height)
			switch random.IntN(20) {
			case 0:
				r.Resize(20+random.IntN(160), 5+random.IntN(45))
			case 1:
				r.Deliver(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			case 2:
				r.Deliver(tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelUp + tea.MouseButton(random.IntN(2))})
			case 3:
				r.Deliver(tea.PasteMsg{Content: "a\nx\x1b[2Jy"})
			default:
				r.Wait(time.Duration(random.IntN(2500)) * time.Millisecond)
				r.Tap(keys[random.IntN(len(keys))])
			}
			r.FitsExactly()
		}
		if writes := r.WritesSince(from); careful != (len(writes) == 0) {
			t.Fatalf("seed %d, without decision keys %v: sent %v", seed, careful, writes)
		}
	}
}
