package tui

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
	"familiar/themes"
	"familiar/ward/wire"
)

// To accept changed frames: go test ./tui -run Golden -update
func TestGoldenFrames(t *testing.T) {
	r := newRig(t).busy()
	hash := regexp.MustCompile(`[0-9a-f]{16}`) // differs from one ledger to the next
	for i, name := range []string{"soul", "proposals", "holds", "logs", "memory", "history"} {
		r.keys(fmt.Sprint(i + 1))
		t.Run(name, func(t *testing.T) {
			var frames []string
			for _, size := range [][2]int{{44, 14}, {80, 24}, {120, 40}} {
				r.resize(size[0], size[1])
				frames = append(frames, hash.ReplaceAllString(r.shown(), strings.Repeat("#", 16)))
			}
			golden.RequireEqual(t, strings.Join(frames, "\n\n")+"\n")
		})
	}
}

// tour visits every pane, page and dialog of a busy rig, and changes nothing.
func (r *rig) tour(look func()) {
	for _, keys := range []string{
		"1", "]", "]", "]", "]", "]", "?", "esc :", "esc T",
		"esc 2", "enter", "G", "esc j", "X", "esc j", "j", "j", "j", "/", "esc g",
		"3", "enter", "esc i", "enter", "esc j", "j", "j", "n", "esc g",
		"4", "p", "esc 5", "6", "enter", "esc f", "esc j D", "esc",
	} {
		r.keys(keys)
		look()
	}
}

func TestEveryFrameFitsEverySize(t *testing.T) {
	r := newRig(t).busy()
	random := rand.New(rand.NewPCG(1, 2))
	sweep := func() {
		sizes := [][2]int{{20, 5}, {21, 6}, {20, 60}, {200, 5}, {79, 9}, {80, 10}, {80, 24}, {150, 7}, {200, 60}}
		for range 6 {
			sizes = append(sizes, [2]int{20 + random.IntN(150), 5 + random.IntN(36)})
		}
		for _, size := range sizes {
			r.resize(size[0], size[1])
			r.fitsExactly()
		}
	}
	r.tour(sweep)
	r.stopEnforcer()
	r.deliver(linkLost{wire.ErrDown})
	for pane := range 6 {
		r.keys(fmt.Sprint(pane + 1))
		sweep()
	}
}

func TestResizingKeepsThePlace(t *testing.T) {
	r := newRig(t)
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "Step %d is long enough to wrap when the screen is narrow, and not when it is wide.\n", i)
	}
	r.propose("Steps", "skills/steps.md", text.String())
	r.resize(200, 30)
	r.keys("2 enter pgdown pgdown pgdown")
	_, top, _ := strings.Cut(r.shown(), "+ Step ")
	r.resize(40, 12)
	r.sees("Step " + top[:3])
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "\x1b]52;c;eA==\a\x1b[2J\x1b[5;31m\u009b2J\r\b\u202egnp\u200b\U000e0041&#27;[2J 日本語👩‍🔬⚠️ "
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	text := hostile + secret + " "
	r := newRig(t, func(workspace string) {
		for path, content := range map[string]string{
			"IDENTITY.md":              fmt.Sprintf("- **Name:** Wren\n- **Creature:** %[1]s\n- **Emoji:** %[1]s\n- **Pronouns:** %[1]s\n- **Person:** Mara\n", text),
			"USER.md":                  "# " + text + "\n\n`" + text + "`\n",
			"MEMORY.md":                "## " + text + "\n\n- " + text + "\n",
			"memory/2026-03-04.md":     "## " + text + "\n\n- " + text + "\n",
			".agent/habits/first.yaml": fmt.Sprintf("name: a_habit\nprompt: %[1]q\nbehavior:\n  assert: %[1]q\n", text),
		} {
			must(t, os.WriteFile(filepath.Join(workspace, path), []byte(content), 0o644))
		}
	})
	_, err := wire.Propose.Call(r.Context(), r.agent, wire.ProposeParams{Title: text + "\n" + text, Why: text, Harness: text, Session: text,
		Edits: []model.Edit{{Path: "skills/\u202edm.日本.md", Op: model.EditWrite, Content: text + "\n"}}})
	must(t, err)
	_, err = wire.Check.Call(r.Context(), r.agent, model.Call{Harness: text, Session: text, Tool: text, Kind: model.ToolShell, Command: "git push '" + text + "'"})
	must(t, err)
	_, err = wire.Context.Call(r.Context(), r.agent, wire.ContextParams{Harness: "claude"})
	must(t, err)
	r.hold(text, "make '"+hostile+"'")
	_, err = wire.Acknowledge.Call(r.Context(), r.agent, wire.AckParams{Session: text, Statement: "Habit: " + text})
	must(t, err)
	r.writeFile("TOOLS.md", text+"\xff\x9b")
	r.busy()

	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		r.cells = method
		r.resize(170, 50)
		r.tour(func() {
			r.fitsExactly()
			r.lacks(secret[:12])
			if strings.Contains(r.frame(), "[5;31m\u009b") || strings.Contains(r.frame(), "\x1b[5;31m") {
				t.Fatalf("a forged style got through:\n%q", r.frame())
			}
		})
		r.keys("v")
	}
	if outside := r.View().WindowTitle + strings.Join(r.sent, ""); strings.ContainsFunc(outside, isControl) || strings.Contains(outside, secret) {
		t.Fatalf("the title or a notification holds %q", outside)
	}
	r.keys("1 ] ] *")
	r.sees(secret, "secrets shown")
	r.fitsExactly()
}

func TestRandomKeysNeverPanicOrDecideByAccident(t *testing.T) {
	var harmless, all []string
	for _, b := range defaultKeys() {
		all = append(all, b.keys...)
	}
	for _, key := range all {
		if !slices.ContainsFunc(defaultKeys(), func(b binding) bool { return b.is(needsEnforcer) && slices.Contains(b.keys, key) }) && key != ":" {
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
			keys = slices.Concat(keys, strings.Fields(strings.Repeat("esc x s ", 8)))
		}
		keys = slices.Concat(keys, strings.Fields("enter enter esc esc space backspace 2 2 3 é 日"))
		r := newRig(t).busy()
		random := rand.New(rand.NewPCG(seed, 7))
		from := len(r.methods)
		for range 400 {
			x := random.IntN(r.width)
			y := random.IntN(r.height)
			switch random.IntN(20) {
			case 0:
				r.resize(20+random.IntN(160), 5+random.IntN(45))
			case 1:
				r.deliver(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			case 2:
				r.deliver(tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelUp + tea.MouseButton(random.IntN(2))})
			case 3:
				r.deliver(tea.PasteMsg{Content: "a\nx\x1b[2Jy"})
			default:
				r.wait(time.Duration(random.IntN(2500)) * time.Millisecond)
				r.tap(keys[random.IntN(len(keys))])
			}
			r.fitsExactly()
		}
		if writes := r.writesSince(from); careful != (len(writes) == 0) {
			t.Fatalf("seed %d, without decision keys %v: sent %v", seed, careful, writes)
		}
	}
}

// The quick ways to measure and cut must agree with the library's.
func TestQuickMeasuresAgreeWithTheLibrary(t *testing.T) {
	for r := range rune(0x3000) {
		if text := string(r); takesOneCell(r) && (ansi.StringWidth(text) != 1 || ansi.StringWidthWc(text) != 1) {
			t.Errorf("%U does not take one cell", r)
		}
	}
	theme, _ := themes.Named(themes.Default, true)
	a := newLook(theme, nil)
	random := rand.New(rand.NewPCG(3, 4))
	parts := []string{"word ", "é", "e\u0301", "─", "語", "⚠️", "👩‍🔬", "дом", a.good.on("✓ ok"), a.selected.under("a" + a.bad.on("m") + "b")}
	for range 2000 {
		var row string
		for range 1 + random.IntN(6) {
			row += parts[random.IntN(len(parts))]
		}
		for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
			full := method.StringWidth(row)
			width := random.IntN(full + 1)
			end := lastCells(method, row, full, width)
			if measure(method, row) != full || method.StringWidth(fitBy(method, row, width)) != width ||
				method.StringWidth(end) > width || !strings.HasSuffix(ansi.Strip(row), ansi.Strip(end)) {
				t.Fatalf("%q at %d: fitted %q, end %q", row, width, fitBy(method, row, width), end)
			}
		}
	}
}
