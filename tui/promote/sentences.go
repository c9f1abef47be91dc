package promote

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/clipperhouse/uax29/v2/sentences"

	"familiar/memory/curate"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/model/words"
	"familiar/tui/dialog"
	"familiar/tui/ui"
)

// sentence is a part of the text, or of an entry behind it, that the note may keep.
type sentence struct {
	number int
	text   string
	kept   bool
}

// picker is the dialog that builds a promotion's text from whole sentences.
type picker struct {
	of   *promotion
	list ui.List[*sentence]
}

// pickSentences offers the sentences of the text, and then those of its entries that it leaves out.
func (d *promotion) pickSentences() {
	const most = 200
	p := &picker{of: d}
	var all []*sentence
	said := ""
	offer := func(text string, kept bool) {
		for parts := sentences.FromString(text); len(all) < most && parts.Next(); {
			part := words.OneLine(strings.TrimPrefix(strings.TrimSpace(parts.Value()), "- "))
			if plain := language.Words(part); plain != "" && (kept || !strings.Contains(said, plain)) {
				all = append(all, &sentence{len(all) + 1, part, kept})
				said += " " + plain
			}
		}
	}
	merged := []string{d.text()}
	if len(d.entries) > 1 {
		merged = strings.Split(d.text(), "; ")
	}
	for _, part := range merged {
		offer(part, true)
	}
	for _, e := range d.entries {
		e.Heading = "" // with its subject in front, a sentence that the text has would seem new
		offer(d.app.Masker.Mask(notes.Readable(curate.Draft(e))), false)
	}
	p.list.ID = func(s *sentence) string { return strconv.Itoa(s.number) }
	p.list.Set(all)
	d.app.Dialogs.Open(p)
}

func (p *picker) Input(msg tea.Msg) tea.Cmd {
	if at, ok := msg.(ui.Pointer); ok {
		p.list.Move(at.Wheel)
	}
	key := ui.KeyOf(msg)
	if number, err := strconv.Atoi(key); err == nil && number >= 1 && number <= len(p.list.Items) {
		p.list.MoveTo(number - 1)
		key = "space"
	}
	switch key {
	case "up", "k":
		p.list.Move(-1)
	case "down", "j":
		p.list.Move(1)
	case "space":
		if s, ok := p.list.Selected(); ok {
			s.kept = !s.kept
		}
	case "enter":
		return p.use()
	}
	return nil
}

func (p *picker) use() tea.Cmd {
	d := p.of
	var kept []string
	for _, s := range p.list.Items {
		if s.kept {
			kept = append(kept, s.text)
		}
	}
	if len(kept) == 0 {
		d.app.Toast.Notice("Pick a sentence first, or press esc")
		return nil
	}
	d.app.Dialogs.Close(p)
	d.write(joinSentences(kept))
	d.refusal = nil
	return d.check()
}

// joinSentences parts with a semicolon those that end in a word, as the lines of a list do.
func joinSentences(parts []string) string {
	var text strings.Builder
	for i, part := range parts {
		text.WriteString(part)
		if i < len(parts)-1 {
			if strings.TrimRight(part, ".!?:;…。！？") == part {
				text.WriteString(";")
			}
			text.WriteString(" ")
		}
	}
	return text.String()
}

func (p *picker) View(width, height int) []string {
	a := p.of.app
	width = dialog.Width(width)
	inner := width - ui.BoxInset
	draw := func(s *sentence, _ int) []string {
		mark := a.Faint.Render("○")
		style := a.Muted
		if s.kept {
			mark = a.Good.Render("●")
			style = a.Text
		}
		digit := " "
		if s.number <= 9 {
			digit = a.Key.Render(strconv.Itoa(s.number))
		}
		rows := ui.Hang(digit+" "+mark+" ", style, a.PlainLine(s.text), inner-ui.Gutter)
		return slices.Clip(rows[:min(len(rows), 4)])
	}
	p.list.Tall = func(s *sentence) int { return len(draw(s, 0)) }
	return a.Dialogs.Box("Keep which sentences?", p.list.View(a.Look, inner, max(height-4, 1), draw), width, height)
}

func (p *picker) Hints() []ui.Hint {
	return []ui.Hint{
		{Key: "1-9", Does: "keep or drop"}, {Key: "↑↓", Does: "move"}, {Key: "space", Does: "this one"},
		{Key: "enter", Does: "use them"},
	}
}

func (p *picker) Unsaved() bool { return false }
