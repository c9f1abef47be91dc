package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/wire"
)

// cardRows is the Soul pane's left column. What does not fit is left out, ornament first.
func (p *soulPane) cardRows(width, height int) []string {
	var rows []string
	for plainness := range 5 {
		gap := []string{""}
		switch rows = nil; plainness {
		case 0:
			rows = slices.Concat(gap, p.sigil(largeRing, p.identity.Emoji, p.stars(), width), gap)
		case 1:
			rows = p.sigil(largeRing, p.identity.Emoji, p.stars(), width)
		case 2:
			rows = p.sigil(smallRing, p.identity.Emoji, p.stars(), width)
		}
		rows = append(rows, p.nameRows(width, rows == nil)...)
		if about := cmp.Or(p.identity.Purpose, p.identity.Vibe); plainness == 0 && about != "" {
			lines := hang("", p.second, sentence(p.safeLine(about)), width)
			rows = slices.Concat(rows, gap, centred(lines[:min(len(lines), 6)], width, 0))
		}
		rows = slices.Concat(rows, gap, []string{p.heading("Waiting", width)}, p.waitingRows(width))
		if p.connected() {
			if plainness == 4 {
				gap = nil
			}
			rows = slices.Concat(rows, gap, []string{p.heading("Contract", width)}, p.propertyRows(),
				gap, []string{p.heading("Agents", width)}, p.callerRows(width))
		}
		if len(rows) <= height {
			break
		}
	}
	return rows
}

// stars says which of the contract's five properties are met.
func (p *soulPane) stars() (lit [5]bool) {
	for i, property := range p.snapshot.Properties[:min(len(p.snapshot.Properties), len(lit))] {
		lit[i] = p.connected() && len(property.Unmet) == 0
	}
	return lit
}

// In a ring, digits are the places of the five stars, and @@ that of the emoji.
const (
	largeRing = `    ·  0  ·
  ·         ·
4             1
·     @@      ·
·             ·
  3         2
    ·  ·  ·`
	smallRing = `   · 0 ·
4   @@    1
  3  ·  2`
)

// sigil is the familiar inside its ward: a ring with a star for each property, lit when it is met.
func (l *look) sigil(shape, emoji string, lit [5]bool, width int) []string {
	ring := strings.Split(shape, "\n")
	across := 0
	for _, row := range ring {
		across = max(across, cellsOf(row))
	}
	swaps := []string{"·", l.faint.on("·"), "@@", fit(l.emblem(emoji), 2)}
	for i, met := range lit {
		star := l.faint.on("✧")
		if met {
			star = l.accent.on("✦")
		}
		swaps = append(swaps, fmt.Sprint(i), star)
	}
	paint := strings.NewReplacer(swaps...)
	for i, row := range ring {
		ring[i] = paint.Replace(fit(row, across))
	}
	return centred(ring, width, 0)
}

// emblem is the familiar's emoji if it is one, and else a moon.
func (l *look) emblem(emoji string) string {
	first, _ := ansi.FirstGraphemeCluster(redact.SafeLine(emoji), ansi.GraphemeWidth)
	if len(first) < 3 {
		return l.second.on(" ☾")
	}
	return first
}

func (p *soulPane) nameRows(width int, withEmblem bool) []string {
	id := p.identity
	name := p.title.on(p.name())
	if withEmblem {
		name = strings.TrimSpace(p.emblem(id.Emoji)) + " " + name
	}
	rows := []string{clip(name, width)}
	if id.Creature != "" {
		creature := hang("", p.text, p.safeLine(id.Creature), width)
		rows = append(rows, creature[:min(len(creature), 3)]...)
	}
	belongs := ""
	if id.Person != "" {
		belongs = "belongs to " + id.Person
	}
	if ties := dotted(id.Pronouns, belongs); ties != "" {
		rows = append(rows, clip(p.muted.on(p.safeLine(ties)), width))
	}
	return centred(rows, width, 0)
}

// waitingRows counts what waits, with the age of the oldest.
func (p *soulPane) waitingRows(width int) []string {
	switch p.link.state {
	case connecting:
		return []string{p.muted.on("Connecting…")}
	case disconnected:
		return slices.Concat([]string{p.bad.on("✗ Unknown: disconnected")}, hang("", p.muted, sentence(p.safe(p.link.reason.Error())), width))
	}
	var asks, holds []*model.Item
	for i := range p.snapshot.Items {
		if item := &p.snapshot.Items[i]; item.Kind == model.KindHold {
			holds = append(holds, item)
		} else {
			asks = append(asks, item)
		}
	}
	var rows []string
	line := func(mark, text string, oldest time.Time) {
		left := mark + " " + p.strong.on(text)
		rows = append(rows, spread(left, p.muted.on(p.agoWithin(oldest, width-cellsOf(left)-1)), width))
	}
	if len(asks) > 0 {
		line(p.accent.on("●"), fmt.Sprintf("%d to decide", len(asks)), asks[0].Created)
	}
	if len(holds) > 0 {
		line(p.second.on("‖"), words.Count(len(holds), "hold"), holds[0].Created)
	}
	if p.unreviewed > 0 {
		rows = append(rows, p.info.on("✎")+" "+p.text.on(words.Thousands(p.unreviewed)+" new in the logs"))
	}
	if problems := p.snapshot.Problems; len(problems) > 0 {
		rows = append(rows, hang(p.bad.on("✗ "), p.bad, clip(p.safeLine(problems[0].Error()), 2*width), width)...)
		rows = append(rows, p.muted.on("  See the Health page."))
	}
	if len(rows) == 0 {
		return []string{p.muted.on("Nothing to decide.")}
	}
	return rows
}

func (p *soulPane) propertyRows() []string {
	var rows []string
	for _, property := range p.snapshot.Properties {
		rows = append(rows, p.propertyRow(property))
	}
	return rows
}

func (p *soulPane) propertyRow(property model.Property) string {
	if len(property.Unmet) > 0 {
		return p.faint.on("✧ ") + p.muted.on(property.Name)
	}
	return p.accent.on("✦ ") + p.text.on(property.Name)
}

// callerRows says when each harness last called in, since a skipped hook is otherwise silent.
func (p *soulPane) callerRows(width int) []string {
	var rows []string
	for _, c := range p.snapshot.Callers {
		name := p.text.on(p.harnessTitle(c.Harness))
		when := p.muted.on(p.ago(c.At))
		if full := p.confinement(c) + p.faint.on(" · ") + when; cellsOf(name+full) < width {
			when = full
		}
		rows = append(rows, spread(name, when, width))
	}
	for _, name := range p.snapshot.Connected {
		if !slices.ContainsFunc(p.snapshot.Callers, func(c wire.LastCall) bool { return c.Harness == name }) {
			rows = append(rows, spread(p.text.on(p.harnessTitle(name)), p.warn.on("no call yet"), width))
		}
	}
	if len(rows) == 0 {
		return p.prose("None. Try `familiar connect`", width)
	}
	return rows
}

// healthBlocks is the card's facts in full, each fault with its way out.
func (p *soulPane) healthBlocks() page {
	if !p.connected() {
		return page{block(p.waitingRows)}
	}
	s := p.snapshot
	content := page{block(func(width int) []string {
		return append([]string{p.wardState()}, p.prose(wardMeaning(s.Ward), width)...)
	})}
	if len(s.Problems) > 0 {
		content = append(content, p.headingBlock("Faults"), p.problemBlocks(s.Problems, model.Failed))
	}
	if len(p.secrets.exposed) > 0 {
		content = append(content, p.headingBlock("Secrets"), p.problemBlocks(p.secrets.exposed, model.Failed))
	}
	content = append(content, p.headingBlock("The contract's five properties"))
	for _, property := range s.Properties {
		content = append(content, block(func(int) []string { return []string{p.propertyRow(property)} }), p.problemBlocks(property.Unmet, model.Pending))
	}
	return append(content, p.headingBlock("Agents"), block(func(width int) []string {
		rows := p.callerRows(width)
		if slices.ContainsFunc(s.Callers, func(c wire.LastCall) bool { return !c.Confined }) {
			rows = append(rows, p.prose("An unconfined agent is checked by the hook alone. Start it with `familiar run -- AGENT` to put your files out of its reach.", width)...)
		}
		for _, warning := range p.liveDrift() {
			rows = append(rows, hang(p.warn.on("! "), p.warn, warning, width)...)
		}
		return rows
	}), p.headingBlock("Where things are"), block(func(width int) []string {
		return p.table(width, [][2]string{
			{"workspace", p.paths.Workspace}, {"ledger", p.paths.State}, {"socket", s.AgentSocket},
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
		return "ward.toml does not load, so proposals are refused. The core files stay protected, and logs and memory still work."
	}
	return "The core files are still watched, and every proposal comes to you. `familiar init` adds a ward."
}

// goingsOn is the third column of a wide screen.
func (p *soulPane) goingsOn(width, height int) []string {
	if !p.connected() {
		return p.box(frame{}, nil, width, height)
	}
	inner := width - boxInset
	p.listed = p.snapshot.Items[:min(len(p.snapshot.Items), max(height/3-1, 2)/2+1)]
	var waiting, lately []string
	for _, item := range p.listed {
		waiting = append(waiting, p.itemRows(item, inner)...)
	}
	if len(waiting) == 0 {
		waiting = []string{p.muted.on("Nothing to decide.")}
	}
	top := min(len(waiting)+2, height)
	f := frame{title: "Waiting"}
	if rest := len(p.snapshot.Items) - len(p.listed); rest > 0 {
		f.foot = fmt.Sprintf("%d more", rest)
	}
	middle := (height - top) / 4 * 2
	for _, event := range p.events[:min(len(p.events), middle/2)] {
		lately = append(lately, p.eventRows(event, inner)...)
	}
	bottom := height - top - middle
	return slices.Concat(
		p.box(f, waiting, width, top),
		p.box(frame{title: "Lately"}, lately, width, middle),
		p.box(frame{title: "Live verdicts"}, p.feedRows(p.feed, inner, max(bottom-2, 0)), width, bottom))
}
