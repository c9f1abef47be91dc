package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"familiar/memory/digest"
	"familiar/model/words"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

const (
	// From listWidth on, the other cards are listed beside the one that is open.
	listWidth = 110
	// A pane with fewer rows than stripHeight loses the strip at its top.
	stripHeight = 9
	// spinFrame is how often the sign of a running drafter turns.
	spinFrame = 120 * time.Millisecond
)

func (p *pane) View(width, height int) []string {
	a := p.app
	if rows := a.Offline(width, height); rows != nil {
		return rows
	}
	var above []string
	if height >= stripHeight {
		above = []string{ui.FitBy(a.Cells, p.strip(width), width)}
	}
	p.top = len(above)
	height -= p.top
	card, ok := p.split.List.Selected()
	if !ok {
		frame := ui.Frame{Title: "Digest", Focused: true}
		return append(above, a.Box(frame, p.summary(width-ui.BoxInset, height-2), width, height)...)
	}
	face := cardFace{app: a, card: card, preview: p.previews[card.ID], height: height - 2, whole: p.split.Reading}
	p.split.Detail.Show(card.ID, ui.Page{ui.Live(face.rows)})
	frame := face.frame()
	frame.Note = fmt.Sprintf("%d of %d", len(p.decided)+p.split.List.Cursor+1, len(p.decided)+len(p.split.List.Items))
	if width < listWidth {
		p.split.ListWidth = 0
		frame.Focused = true
		return append(above, p.split.Detail.Boxed(a.Look, frame, width, height)...)
	}
	p.split.List.Tall = func(digest.Card) int { return 2 }
	left := ui.Frame{Title: "Digest", Note: "best first"}
	return append(above, p.split.View(a.Look, width, height, left, frame, p.listRows)...)
}

func (p *pane) listRows(card digest.Card, width int) []string {
	a := p.app
	sign, verb := signOf(a, card)
	return []string{
		ui.Clip(sign+" "+a.Text.Render(a.PlainLine(gist(card))), width),
		ui.Clip("  "+a.Faint.Render(verb+" "+cmp.Or(a.PlainLine(card.Section), a.SafeLine(card.File))), width),
	}
}

// strip has a mark for each card, the period, and who drafts.
func (p *pane) strip(width int) string {
	a := p.app
	var marks []string
	for _, d := range p.decided {
		if d.accepted {
			marks = append(marks, a.Good.Render("✓"))
		} else {
			marks = append(marks, a.Faint.Render("–"))
		}
	}
	marks = marks[max(len(marks)-digest.MaxCards, 0):]
	for i := range p.split.List.Items {
		if i == p.split.List.Cursor {
			marks = append(marks, a.Accent.Render("●"))
		} else {
			marks = append(marks, a.Faint.Render("○"))
		}
	}
	left := "  " + strings.Join(marks, " ")
	right := p.period()
	if run := p.drafting.run; run != nil {
		const turns = "◐◓◑◒"
		elapsed := a.Now().Sub(run.began)
		a.RedrawAt(a.Now().Add(spinFrame))
		right = a.Accent.Render(string([]rune(turns)[elapsed/spinFrame%4])) + " " +
			a.Text.Render(a.SafeLine(run.progress(elapsed)))
	}
	if ui.Width(left+right)+4 > width {
		left = "  " + strings.Join(marks, "")
	}
	return ui.Spread(left, right+"  ", width)
}

func (p *pane) period() string {
	a := p.app
	if len(p.digest.Entries) == 0 {
		return ""
	}
	days := strings.Join(slices.Compact([]string{a.ShortDay(p.digest.From), a.ShortDay(p.digest.To)}), " – ")
	return a.Muted.Render(ui.Dotted(days, "from "+words.Count(len(p.digest.Entries), "entry")))
}

// summary stands in for the cards when none is left.
func (p *pane) summary(width, height int) []string {
	a := p.app
	key := a.Keys.For
	switch {
	case p.err != nil:
		return a.EmptyState("The digest cannot be read", ui.Sentence(a.Safe(p.err.Error())), width, height)
	case !p.loaded:
		return a.EmptyState("Reading the logs…", "", width, height)
	}
	headline := "Nothing new to decide"
	var advice []string
	if len(p.decided) > 0 {
		headline = "Every card is decided"
		accepted := len(slices.DeleteFunc(slices.Clone(p.decided), func(d decision) bool { return !d.accepted }))
		advice = append(advice, fmt.Sprintf("`%d` accepted and `%d` dismissed.", accepted, len(p.decided)-accepted))
	}
	if m := a.Memory.File; m != nil && m.Content != nil && m.Budget.Limit > 0 {
		advice = append(advice,
			fmt.Sprintf("%s takes `%d%%` of what the agent loads.", a.SafeLine(m.Path), m.Budget.Percent()))
	}
	if problems := p.digest.Problems; len(problems) > 0 {
		advice = append(advice, words.Count(len(problems), "log")+" to look at: "+a.SafeLine(problems[0].File))
	}
	if len(p.digest.Entries) > 0 {
		advice = append(advice, "",
			fmt.Sprintf("`%s` finishes the week, and marks the rest as reviewed.", key(keys.Finish)),
			fmt.Sprintf("`%s` has your own model look for more.", key(keys.Draft)),
			fmt.Sprintf("`%s` reads the logs entry by entry.", key(keys.InLogs.Action())))
	} else {
		if len(p.decided) > 0 {
			headline = "The week is done"
		}
		advice = append(advice, "", "Cards appear here as the familiar writes its logs.")
	}
	return a.EmptyState(headline, strings.TrimSpace(strings.Join(advice, "\n")), width, height)
}
