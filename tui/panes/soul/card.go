package soul

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// cardRows is the Soul pane's left column. What does not fit is left out, ornament first.
func (p *pane) cardRows(width, height int) []string {
	var rows []string
	for plainness := range 5 {
		gap := []string{""}
		rows = nil
		switch plainness {
		case 0:
			rows = slices.Concat(gap, p.Sigil(ui.LargeRing, p.Identity.Emoji, p.stars(), width), gap)
		case 1:
			rows = p.Sigil(ui.LargeRing, p.Identity.Emoji, p.stars(), width)
		case 2:
			rows = slices.Concat(p.Sigil(ui.SmallRing, p.Identity.Emoji, p.stars(), width), gap)
		}
		rows = append(rows, p.nameRows(width, rows == nil)...)
		if about := cmp.Or(p.Identity.Purpose, p.Identity.Vibe); plainness == 0 && about != "" {
			lines := ui.Hang("", p.Second, ui.Sentence(p.SafeLine(about)), width)
			rows = slices.Concat(rows, gap, ui.Centred(lines[:min(len(lines), 6)], width, 0))
		}
		if p.Connected() {
			if plainness == 4 {
				gap = nil
			}
			rows = slices.Concat(rows, gap, []string{p.Heading("Contract", width)}, p.propertyRows(),
				gap, []string{p.Heading("Agents", width)}, p.callerRows(width))
		}
		if len(rows) <= height {
			break
		}
	}
	return rows
}

// stars says which of the contract's five properties are met.
func (p *pane) stars() (lit [5]bool) {
	for i, property := range p.Snapshot.Properties[:min(len(p.Snapshot.Properties), len(lit))] {
		lit[i] = p.Connected() && len(property.Unmet) == 0
	}
	return lit
}

func (p *pane) nameRows(width int, withEmblem bool) []string {
	id := p.Identity
	name := p.Title.Render(p.Name())
	if withEmblem {
		name = strings.TrimSpace(p.Emblem(id.Emoji)) + " " + name
	}
	rows := []string{ui.Clip(name, width)}
	if id.Creature != "" {
		creature := ui.Hang("", p.Text, p.SafeLine(id.Creature), width)
		rows = append(rows, creature[:min(len(creature), 3)]...)
	}
	belongs := ""
	if id.Person != "" {
		belongs = "belongs to " + id.Person
	}
	if ties := ui.Dotted(id.Pronouns, belongs); ties != "" {
		rows = append(rows, ui.Clip(p.Muted.Render(p.SafeLine(ties)), width))
	}
	return ui.Centred(rows, width, 0)
}

func (p *pane) propertyRows() []string {
	var rows []string
	for _, property := range p.Snapshot.Properties {
		rows = append(rows, p.propertyRow(property))
	}
	return rows
}

func (p *pane) propertyRow(property model.Property) string {
	if len(property.Unmet) > 0 {
		return p.Faint.Render("✧ ") + p.Muted.Render(property.Name)
	}
	return p.Accent.Render("✦ ") + p.Text.Render(property.Name)
}

// callerRows says when each harness last called in, since a skipped hook is otherwise silent.
func (p *pane) callerRows(width int) []string {
	var rows []string
	for _, c := range p.Snapshot.Callers {
		name := p.Text.Render(records.HarnessTitle(p.App, c.Harness))
		when := p.Muted.Render(p.Ago(c.At))
		if full := records.Confinement(p.App, c) + p.Faint.Render(" · ") + when; ui.Width(name+full) < width {
			when = full
		}
		rows = append(rows, ui.Spread(name, when, width))
	}
	for _, name := range p.Snapshot.Connected {
		if !slices.ContainsFunc(p.Snapshot.Callers, func(c wire.LastCall) bool { return c.Harness == name }) {
			rows = append(rows,
				ui.Spread(p.Text.Render(records.HarnessTitle(p.App, name)), p.Warn.Render("no call yet"), width))
		}
	}
	if len(rows) == 0 {
		return p.Prose("None. Try `familiar connect`", width)
	}
	return rows
}

// healthBlocks is the card's facts in full, each fault with its way out.
func (p *pane) healthBlocks() ui.Page {
	if !p.Connected() {
		return ui.Page{ui.Live(func(width int) []string { return linkRows(p.App, width) })}
	}
	s := p.Snapshot
	content := ui.Page{ui.Live(func(width int) []string {
		return append([]string{records.WardState(p.App)}, p.Prose(wardMeaning(s.Ward), width)...)
	})}
	if len(s.Problems) > 0 {
		content = append(content, p.HeadingBlock("Faults"), records.ProblemBlocks(p.App, s.Problems, model.Failed))
	}
	if len(p.Secrets.Exposed) > 0 {
		content = append(content, p.HeadingBlock("Secrets"),
			records.ProblemBlocks(p.App, p.Secrets.Exposed, model.Failed))
	}
	content = append(content, p.HeadingBlock("The contract's five properties"))
	for _, property := range s.Properties {
		content = append(content, ui.Live(func(int) []string { return []string{p.propertyRow(property)} }),
			records.ProblemBlocks(p.App, property.Unmet, model.Pending))
	}
	return append(content, p.HeadingBlock("Agents"), ui.Live(func(width int) []string {
		rows := p.callerRows(width)
		if slices.ContainsFunc(s.Callers, func(c wire.LastCall) bool { return !c.Confined }) {
			rows = append(rows,
				p.Prose("An unconfined agent is checked by the hook alone. "+
					"Start it with `familiar run -- AGENT` to put your files out of its reach.", width)...)
		}
		for _, warning := range records.LiveDrift(p.App) {
			rows = append(rows, ui.Hang(p.Warn.Render("! "), p.Warn, warning, width)...)
		}
		return rows
	}), p.HeadingBlock("Where things are"), ui.Live(func(width int) []string {
		return p.Table(width, [][2]string{
			{"workspace", p.Paths.Workspace}, {"ledger", p.Paths.State}, {"socket", s.AgentSocket},
			{"enforcer", fmt.Sprintf("%s, process %d", s.Enforcer, s.PID)},
		})
	}))
}

func wardMeaning(state wire.WardState) string {
	switch state {
	case wire.WardSealed:
		return "ward.toml is in force, as you last accepted it."
	case wire.WardDrifted:
		return "ward.toml has changed on disk. The version that you accepted stays in force until you keep the new one."
	case wire.WardBroken:
		return "ward.toml does not load, so proposals are refused. The core files stay protected, " +
			"and logs and memory still work."
	}
	return "The core files are still watched, and every proposal comes to you. `familiar init` adds a ward."
}
