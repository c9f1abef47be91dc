package tui

import (
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/themes"
	"familiar/tui/config"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

func TestWelcomeOffersTheDemoOrCreatesAFamiliar(t *testing.T) {
	skin, err := config.LoadTheme(t.TempDir(), themes.Default)
	if err != nil {
		t.Fatal(err)
	}
	for names, want := range map[string]Choice{
		"enter":   {Kind: ChoseDemo},
		"c esc q": {},
		"m":       {Kind: ChoseMemory},
		"j enter Q i enter enter enter M enter enter": {ChoseCreate, "Qi", "M", "/here/qi"},
		"c W enter M enter ~ / w enter":               {ChoseCreate, "W", "M", "/home/w"},
	} {
		w := newWelcome(config.Config{ThemePair: skin, Keys: keys.Default()}, "/here", "/home",
			want.Kind == ChoseMemory)
		var last tea.Cmd
		for key := range strings.FieldsSeq(names) {
			_, last = w.Update(welcomeKey(key))
			for _, size := range [][2]int{{20, 5}, {33, 7}, {54, 12}, {80, 24}} {
				w.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				rows := strings.Split(w.draw(), "\n")
				if len(rows) != size[1] ||
					slices.ContainsFunc(rows, func(row string) bool { return ui.Width(row) > size[0] }) {
					t.Fatalf("it does not fit %v:\n%s", size, ansi.Strip(w.draw()))
				}
			}
		}
		if last == nil || w.choice != want {
			t.Errorf("%s: got %+v, want %+v", names, w.choice, want)
		}
	}
}

func welcomeKey(name string) tea.KeyPressMsg {
	if code, named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape}[name]; named {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: rune(name[0]), Text: name}
}
