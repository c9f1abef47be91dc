package digest

import (
	"fmt"
	"slices"
	"strings"

	"familiar/memory/digest"
	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/tui/records"
	"familiar/tui/ui"
)

// cardFace draws one card. The words to be written are never cut: the evidence gives way to them.
type cardFace struct {
	app     *core.App
	card    digest.Card
	preview promote.Preview
	// height is the rows in sight. With whole set, nothing is cut to fit them.
	height int
	whole  bool
}

// gist is what a card is about: its words, or those of the note that it retires.
func gist(card digest.Card) string {
	if card.Op == model.CardRetire {
		return card.Note.Text
	}
	return card.Text
}

func signOf(a *core.App, card digest.Card) (sign, verb string) {
	switch card.Op {
	case model.CardReplace:
		return a.Warn.Render("≈"), "Replace in"
	case model.CardRetire:
		return a.Bad.Render("−"), "Retire from"
	}
	return a.Good.Render("+"), "Add to"
}

// place is the file and the section that a card changes.
func place(a *core.App, card digest.Card) string {
	return ui.Joined(" › ", records.FileName(a, card.File), a.PlainLine(card.Section))
}

func (f cardFace) frame() ui.Frame {
	_, verb := signOf(f.app, f.card)
	return ui.Frame{Title: verb + " " + place(f.app, f.card), Foot: f.preview.Spending(f.app)}
}

// rows takes the roomiest way of drawing the card that fits.
func (f cardFace) rows(width int) []string {
	const uncut = 1000
	if f.whole {
		return f.draw(width, uncut, uncut, true)
	}
	var rows []string
	for _, room := range []struct {
		sources, each int
		airy          bool
	}{{6, 6, true}, {4, 3, true}, {3, 2, true}, {3, 2, false}, {2, 1, false}, {1, 1, false}} {
		if rows = f.draw(width, room.sources, room.each, room.airy); len(rows) <= f.height {
			break
		}
	}
	return rows
}

// draw shows at most so many sources, each in at most so many rows.
func (f cardFace) draw(width, sources, each int, airy bool) []string {
	a := f.app
	var gap []string
	if airy {
		gap = []string{""}
	}
	rows := slices.Concat(gap, f.change(width), gap, f.remarks(width), gap)
	shown := f.card.Sources[:min(len(f.card.Sources), sources)]
	heading := "From the logs"
	if rest := len(f.card.Sources) - len(shown); rest > 0 {
		heading += fmt.Sprintf(", and %d more on %s", rest, a.Keys.For(keys.Open))
	}
	rows = append(rows, a.Heading(heading, width))
	for _, source := range shown {
		rows = append(rows, f.quote(a.ShortDay(source.Day), source.Text, width, each)...)
	}
	rows = append(rows, gap...)
	near := f.card.Nearest
	switch {
	case near != nil:
		rows = append(rows, a.Heading("Nearest known, in "+records.FileName(a, near.File), width))
		rows = append(rows, f.quote(fmt.Sprint("line ", near.Line), near.Text, width, each)...)
	case f.card.Op == model.CardAdd:
		rows = append(rows, a.Faint.Render(ui.Clip("Nothing like it is known yet.", width)))
	}
	return rows
}

// change is the diff or, if the change cannot be made, the words and why not.
func (f cardFace) change(width int) []string {
	a := f.app
	if f.card.Refusal == "" {
		const uncut = 1000
		return f.preview.Diff(a, width, uncut, f.card.Unsupported)
	}
	return slices.Concat(ui.Hang("", a.Strong, a.Safe(ui.FirstBytes(gist(f.card), ui.MaxPiece)), width),
		ui.Hang(a.Bad.Render("✗ "), a.Text, ui.Sentence(a.Safe(f.card.Refusal)), width))
}

// remarks are what to beware of, why the card was dealt and by whom.
func (f cardFace) remarks(width int) []string {
	a := f.app
	var rows []string
	warn := func(text string) { rows = append(rows, ui.Hang(a.Warn.Render("! "), a.Warn, text, width)...) }
	if len(f.card.Unsupported) > 0 {
		warn("Not in its sources: " + a.SafeLine(strings.Join(f.card.Unsupported, ", ")))
	}
	if f.preview.Unloaded() {
		warn("It lands where the agent does not load. Make room in Memory.")
	}
	for _, change := range f.card.Changes {
		if change.Path != f.card.File {
			warn("It also writes " + a.SafeLine(change.Path) + ".")
		}
	}
	var parts []string
	if f.card.Drafted {
		parts = append(parts, a.Second.Render("✎ "+a.SafeLine(f.card.Drafter)))
	}
	for _, reason := range f.card.Reasons {
		parts = append(parts, a.Info.Render(a.PlainLine(reason)))
	}
	return append(rows, a.Flow(width, parts...)...)
}

// quote is a text after its label, in at most so many rows.
func (f cardFace) quote(label, text string, width, most int) []string {
	const labelWidth = 12
	a := f.app
	text = words.OneLine(ui.Flattened(a.Safe(ui.FirstBytes(text, ui.MaxPiece))))
	rows := ui.Hang(a.Faint.Render(ui.Fit(label, labelWidth)), a.Muted, text, width)
	if len(rows) > most {
		rows = rows[:most]
		rows[most-1] = ui.Clip(rows[most-1]+ui.Spaces(width), width)
	}
	return rows
}
