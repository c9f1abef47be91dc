package tui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/config"
	"familiar/tui/dialog"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

// ChoiceKind is which way the person went from the welcome screen.
type ChoiceKind int

// The ways on from the welcome screen.
const (
	ChoseQuit ChoiceKind = iota
	ChoseDemo
	ChoseCreate
	ChoseMemory
)

// Choice is the person's answer. Name, Person and the absolute Folder are set for ChoseCreate.
type Choice struct {
	Kind                 ChoiceKind
	Name, Person, Folder string
}

// Welcome is the screen for when there is no workspace: it offers the demo, or creating one.
// With hasMemory it first offers to open the memory that Claude Code keeps for this project.
func Welcome(ctx context.Context, hasMemory bool) (Choice, error) {
	settings, err := prepare()
	if err != nil {
		return Choice{}, err
	}
	here, err := os.Getwd()
	if err != nil {
		return Choice{}, err
	}
	home, _ := os.UserHomeDir()
	w := newWelcome(settings, here, home, hasMemory)
	err = runProgram(ctx, newProgram(ctx, w))
	return w.choice, err
}

const (
	nameField = iota
	personField
	folderField
)

type welcome struct {
	*ui.Look
	appearance    appearance
	here, home    string
	width, height int

	ways ui.List[way]
	// creating means the form shows; at is its field with the cursor.
	creating bool
	fields   [folderField + 1]ui.Field
	at       int
	choice   Choice
}

type way struct {
	kind              ChoiceKind
	key, label, about string
}

func newWelcome(c config.Config, here, home string, hasMemory bool) *welcome {
	w := &welcome{Look: ui.NewLook(c.Dark, c.Keys), here: here, home: home}
	w.appearance = appearance{look: w.Look, themes: c.ThemePair}
	w.fields = [...]ui.Field{
		ui.NewField("what it will be called"), ui.NewField("what it should call you"), ui.NewField(""),
	}
	w.ways = ui.List[way]{Tall: func(way) int { return 2 }, Items: []way{
		{ChoseDemo, "d", "Try the demo", "A throwaway familiar, already at work"},
		{ChoseCreate, "c", "Create a familiar", "A new folder with a soul, a ward and habits"},
		{ChoseQuit, "q", "Quit", "To open one elsewhere: familiar -C DIR"},
	}}
	if hasMemory {
		w.ways.Items = slices.Insert(w.ways.Items, 0,
			way{ChoseMemory, "m", "Open Claude Code's memory", "Read and prune what it keeps of this project"})
	}
	return w
}

func (w *welcome) Init() tea.Cmd { return tea.RequestBackgroundColor }

func (w *welcome) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		w.width = msg.Width
		w.height = msg.Height
	case tea.ColorProfileMsg, tea.BackgroundColorMsg:
		w.appearance.follow(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		switch {
		case ui.KeyOf(msg) == "ctrl+c":
			return w, tea.Quit
		case ui.KeyOf(msg) == "ctrl+z":
			return w, tea.Suspend
		case w.creating:
			return w, w.fill(msg)
		}
		return w, w.pick(ui.KeyOf(msg))
	}
	return w, nil
}

func (w *welcome) pick(key string) tea.Cmd {
	if i := slices.IndexFunc(w.ways.Items, func(way way) bool { return way.key == key }); i >= 0 {
		w.ways.MoveTo(i)
	} else if key != "enter" {
		b, _ := w.Keys.Lookup(keys.Everywhere, key)
		w.ways.Act(b.Action)
		return nil
	}
	if chosen, _ := w.ways.Selected(); chosen.kind != ChoseCreate {
		w.choice.Kind = chosen.kind
		return tea.Quit
	}
	w.creating = true
	return nil
}

func (w *welcome) value(field int) string { return strings.TrimSpace(w.fields[field].Value()) }

func (w *welcome) fill(msg tea.Msg) tea.Cmd {
	n := len(w.fields)
	switch key := ui.KeyOf(msg); {
	case key == "esc":
		w.creating = false
	case key == "shift+tab" || key == "up":
		w.at = (w.at + n - 1) % n
	case key == "tab" || key == "down" || (key == "enter" && w.at < folderField):
		w.at = (w.at + 1) % n
	case key != "enter":
		w.fields[w.at].Edit(msg)
	case w.value(nameField) == "":
		w.at = nameField
	case w.value(personField) == "":
		w.at = personField
	default:
		w.choice = Choice{ChoseCreate, w.value(nameField), w.value(personField), w.folder()}
		return tea.Quit
	}
	return nil
}

// folder is the one typed, or else one here that is named after the familiar.
func (w *welcome) folder() string {
	typed := model.ExpandHome(w.value(folderField), w.home)
	switch {
	case typed == "":
		return filepath.Join(w.here, cmp.Or(ui.Slug(w.value(nameField), "-"), "familiar"))
	case filepath.IsAbs(typed):
		return filepath.Clean(typed)
	}
	return filepath.Join(w.here, typed)
}

func (w *welcome) View() tea.View {
	view := tea.NewView(w.draw())
	view.AltScreen = true
	view.WindowTitle = "familiar"
	view.BackgroundColor = w.Theme.Background
	view.ForegroundColor = w.Theme.Foreground
	return view
}

func (w *welcome) draw() string {
	if w.width < minWidth || w.height < minHeight {
		return ui.Clip("Too small", w.width)
	}
	width := min(w.width, 54)
	room := w.height - 1
	body := w.menuBox(width, room)
	keys := []ui.Hint{{Key: "↑↓", Does: "move"}, {Key: "enter", Does: "choose"}, {Key: "q", Does: "quit"}}
	if w.creating {
		body = w.formBox(width, room)
		keys = []ui.Hint{{Key: "enter", Does: "next"}, {Key: "esc", Does: "back"}}
		if w.at == folderField {
			keys[0].Does = "create"
		}
	}
	for _, above := range [][]string{
		slices.Concat([]string{w.Title.Render("f a m i l i a r")},
			ui.Hang("", w.Muted, "See who your agent is, decide what it asks for, "+
				"and choose what it remembers.", width-ui.BoxInset), []string{""}),
		append(w.Sigil(ui.LargeRing, "", [5]bool{true, true, true, true, true}, 0), ""),
	} {
		if len(above)+len(body) <= room {
			body = slices.Concat(above, body)
		}
	}
	rows := ui.Centred(body, w.width, room)
	rows = append(rows, make([]string, room-len(rows))...)
	return strings.Join(append(rows, " "+w.Hints(keys, w.width-2)), "\n")
}

func (w *welcome) menuBox(width, room int) []string {
	height := min(room, 2*len(w.ways.Items)+2)
	return w.ways.Boxed(w.Look, ui.Frame{Title: "No workspace here", Focused: true}, width, height,
		func(way way, width int) []string {
			return []string{
				ui.Spread(w.Strong.Render(way.label), w.Key.Render(way.key), width), w.Muted.Render(way.about),
			}
		})
}

func (w *welcome) formBox(width, room int) []string {
	const labelWidth = 11
	inner := width - ui.BoxInset - labelWidth
	// The end of a long path says more than its start.
	folder := redact.SafeLine(w.folder())
	if over := ui.Width(folder) - inner + 2; over > 0 {
		folder = ansi.TruncateLeft(folder, over+1, "…")
	}
	w.fields[folderField].SetPlaceholder(folder)
	var rows []string
	for i, label := range []string{"Its name", "Your name", "Folder"} {
		f := &w.fields[i]
		switch {
		case i == w.at:
			rows = append(rows, w.Title.Render(ui.Fit(label, labelWidth))+f.View(w.Look, inner))
		case f.Value() == "":
			rows = append(rows, w.Muted.Render(ui.Fit(label, labelWidth))+w.Faint.Render(f.Placeholder()))
		default:
			rows = append(rows, w.Muted.Render(ui.Fit(label, labelWidth))+w.Text.Render(redact.SafeLine(f.Value())))
		}
	}
	if room >= 8 {
		rows = append(rows, "", w.Muted.Render("No file that is already there is overwritten."))
	}
	return dialog.NewStack(w.Look, nil).Box("Create a familiar", rows[max(w.at+3-room, 0):], width, min(room, 9))
}
