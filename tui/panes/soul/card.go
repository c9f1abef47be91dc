package soul

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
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
			rows = p.Sigil(ui.SmallRing, p.Identity.Emoji, p.stars(), width)
		}
		rows = append(rows, p.nameRows(width, rows == nil)...)
		if about := cmp.Or(p.Identity.Purpose, p.Identity.Vibe); plainness == 0 && about != "" {
			lines := ui.Hang("", p.Second, ui.Sentence(p.SafeLine(about)), width)
			rows = slices.Concat(rows, gap, ui.Centred(lines[:min(len(lines), 6)], width, 0))
		}
		rows = slices.Concat(rows, gap, []string{p.Heading("Waiting", width)}, p.waitingRows(width))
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

// waitingRows counts what waits, with the age of the oldest.
func (p *pane) waitingRows(width int) []string {
	switch p.Link.State {
	case core.Connecting:
		return []string{p.Muted.Render("Connecting…")}
	case core.Disconnected:
		return slices.Concat([]string{p.Bad.Render("✗ Unknown: disconnected")},
			ui.Hang("", p.Muted, ui.Sentence(p.Safe(p.Link.Reason.Error())), width))
	}
	var asks, holds []*model.Item
	for i := range p.Snapshot.Items {
		if item := &p.Snapshot.Items[i]; item.Kind == model.KindHold {
			holds = append(holds, item)
		} else {
			asks = append(asks, item)
		}
	}
	var rows []string
	line := func(mark, text string, oldest time.Time) {
		left := mark + " " + p.Strong.Render(text)
		rows = append(rows, ui.Spread(left, p.Muted.Render(p.AgoWithin(oldest, width-ui.Width(left)-1)), width))
	}
	if len(asks) > 0 {
		line(p.Accent.Render("●"), fmt.Sprintf("%d to decide", len(asks)), asks[0].Created)
	}
	if len(holds) > 0 {
		line(p.Second.Render("‖"), words.Count(len(holds), "hold"), holds[0].Created)
	}
	if p.Cards > 0 {
		cards := p.Info.Render("✎") + " " + p.Strong.Render(words.Count(p.Cards, "card")) + p.Text.Render(" to digest")
		key := p.Muted.Render("key ") + p.Key.Render(p.Keys.For(keys.InDigest.Action()))
		rows = append(rows, ui.Spread(cards, key, width))
	} else if p.Unreviewed > 0 {
		rows = append(rows, p.Info.Render("✎")+" "+p.Text.Render(words.Thousands(p.Unreviewed)+" new in the logs"))
	}
	if problems := p.Snapshot.Problems; len(problems) > 0 {
		rows = append(rows, ui.Hang(p.Bad.Render("✗ "), p.Bad,
			ui.Clip(p.SafeLine(problems[0].Error()), 2*width), width)...)
		rows = append(rows, p.Muted.Render("  See the Health page."))
	}
	if len(p.shortfalls) > 0 {
		rows = append(rows, p.Warn.Render("! Context is cut"), p.Muted.Render("  See the Context page."))
	}
	if len(rows) == 0 {
		return []string{p.Muted.Render("Nothing to decide.")}
	}
	return rows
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
		return ui.Page{ui.Live(p.waitingRows)}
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

// goingsOn is the third column of a wide screen.
func (p *pane) goingsOn(width, height int) []string {
	if !p.Connected() {
		return p.Box(ui.Frame{}, nil, width, height)
	}
	inner := width - ui.BoxInset
	p.listed = p.Snapshot.Items[:min(len(p.Snapshot.Items), max(height/3-1, 2)/2+1)]
	var waiting, lately []string
	for _, item := range p.listed {
		waiting = append(waiting, records.ItemRows(p.App, item, inner)...)
	}
	if len(waiting) == 0 {
		waiting = []string{p.Muted.Render("Nothing to decide.")}
	}
	top := min(len(waiting)+2, height)
	f := ui.Frame{Title: "Waiting"}
	if rest := len(p.Snapshot.Items) - len(p.listed); rest > 0 {
		f.Foot = fmt.Sprintf("%d more", rest)
	}
	middle := (height - top) / 4 * 2
	for _, event := range p.events[:min(len(p.events), middle/2)] {
		lately = append(lately, records.EventRows(p.App, event, inner)...)
	}
	bottom := height - top - middle
	return slices.Concat(
		p.Box(f, waiting, width, top),
		p.Box(ui.Frame{Title: "Lately"}, lately, width, middle),
		p.Box(ui.Frame{Title: "Live verdicts"}, records.FeedRows(p.App, p.feed, inner, max(bottom-2, 0)),
			width, bottom))
}
