package memory

import (
	"fmt"
	"strings"

	"familiar/memory/upkeep"
	"familiar/model/words"
	"familiar/tui/ui"
)

// weight is a section's share of the budget, or its size if the file has none.
func (p *pane) weight(s *upkeep.Section) string {
	limit := p.file.Budget.Limit
	switch {
	case limit == 0:
		return words.Thousands(s.Size)
	case 100*s.Size < limit:
		return "<1%"
	}
	return fmt.Sprintf("%d%%", 100*s.Size/limit)
}

func (p *pane) dayOf(s *upkeep.Section) string {
	if s.Day == "" {
		return ""
	}
	return p.app.ShortDay(s.Day)
}

// withFacts is a section's name with its age and weight at the right, as far as there is room.
func (p *pane) withFacts(name string, in ui.Style, s *upkeep.Section, width int) string {
	const leastName = 14
	facts := ui.Joined(" ", p.dayOf(s), fmt.Sprintf("%4s", p.weight(s)))
	room := width - ui.Width(facts) - 1
	if room < leastName {
		return in.Render(ui.Clip(name, width))
	}
	return ui.Spread(in.Render(ui.Clip(name, room)), p.app.Muted.Render(facts), width)
}

func (p *pane) drawSection(s *upkeep.Section, width int) string {
	a := p.app
	mark := a.Faint.Render("·")
	switch {
	case p.picked.hasAll(s.Notes):
		mark = a.Accent.Render("●")
	case p.file.Budget.Outside(s.Line, s.Line):
		mark = a.Bad.Render("✂")
	}
	indent := ui.Spaces(min(max(s.Level-2, 0), 2))
	return indent + mark + " " + p.withFacts(a.PlainLine(s.Name), a.Text, s, max(width-len(indent)-2, 1))
}

func (p *pane) sectionFacts(s *upkeep.Section, width int) []string {
	a := p.app
	size := words.Count(s.Size, strings.TrimSuffix(string(p.unit()), "s"))
	if p.file.Budget.Limit > 0 {
		size += ", " + p.weight(s) + " of the budget"
	}
	age := "undated"
	if s.Day != "" {
		age = "newest from " + p.dayOf(s)
	}
	return a.Flow(width, a.Text.Render(words.Count(len(s.Notes), "note")), a.Muted.Render(size), a.Muted.Render(age))
}
