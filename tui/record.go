package tui

import (
	"cmp"
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// record is the whole of an event, laid out as a page.
type record struct {
	wire.EventDetail
	diff   *diff
	diffAt int
	page   page
}

// newRecord is work for a command. The page that it builds reads the app only when drawn.
func newRecord(a *app, detail wire.EventDetail, style diffStyle) *record {
	r := &record{EventDetail: detail, diff: newDiff(detail.Changes, style)}
	e := r.Event
	safe := style.safe
	title := cmp.Or(r.Title, e.Label, e.Summary)
	r.page = page{plain(&a.strong, safe(title)), block(func(width int) []string {
		did := ""
		if title != e.Summary {
			did = a.text.on(a.safeLine(e.Summary))
		}
		return hang(a.eventMark(e), ink{}, joined(a.faint.on(" · "), did, a.muted.on(a.stamp(e.At))), width)
	})}
	if r.UndoneBy != "" {
		r.page = append(r.page, plain(&a.warn, "↶ Reversed by "+r.UndoneBy))
	}
	if r.Forgotten {
		r.page = append(r.page, plain(&a.warn, "∅ Its content has been erased; the hashes remain."))
	}
	if r.Why != "" && r.Why != title {
		r.page = append(r.page, fixed(""), plain(&a.text, safe(r.Why)))
	}
	if e.Note != "" {
		r.page = append(r.page, a.headingBlock("Note"), plain(&a.second, safe(e.Note)))
	}
	r.diffAt = r.page.size()
	r.page = append(r.page, r.diff.blocks(a.look))
	for _, source := range r.Sources {
		r.page = append(r.page, a.headingBlock(fmt.Sprintf("From %s:%d", redact.SafeLine(source.File), source.Line)), plain(&a.muted, safe(source.Text)))
	}
	r.page = append(r.page, a.headingBlock("On the record"), pagerBlocks{n: 1, draw: func(_, width int) []string { return a.particulars(e, width) }})
	return r
}

func (a *app) particulars(e model.Event, width int) []string {
	const shortHash = 16
	short := func(hash string) string { return hash[:min(len(hash), shortHash)] }
	return a.table(width, [][2]string{
		{"item", e.Item}, {"tier", tierName(e.Tier)}, {"decision", e.Decision}, {"by", e.Approver},
		{"files", strings.Join(e.Files, ", ")}, {"reverses", e.Undoes}, {"erases", e.Forgets},
		{"ward", dotted(e.WardVersion, short(e.WardHash))}, {"hash", short(e.Hash)},
	})
}

// table is names and their untrusted values, leaving out those that have none.
func (l *look) table(width int, fields [][2]string) []string {
	var rows []string
	for _, field := range fields {
		if field[1] != "" {
			rows = append(rows, hang(l.muted.on(fit(field[0], 10)), l.text, l.safeLine(field[1]), width)...)
		}
	}
	return rows
}

// eventRows is an event in a list: what it was about, then what was done and when.
func (a *app) eventRows(e model.Event, width int) []string {
	title := e.Summary
	did := e.ID
	if e.Label != "" {
		title = e.Label
		did = e.Summary
	}
	return []string{
		clip(a.eventMark(e)+a.text.on(a.safeLine(title)), width),
		spread("  "+a.muted.on(a.safeLine(did)), a.muted.on(a.agoWithin(e.At, width/3)), width),
	}
}

func (a *app) eventMark(e model.Event) string {
	switch {
	case e.Kind == model.KindUndo || e.Kind == model.KindRestore:
		return a.warn.on("↶ ")
	case e.Kind == model.KindForget:
		return a.warn.on("∅ ")
	case e.Type == model.MemoryAdmitted:
		return a.second.on("✦ ")
	case e.Type == model.ProposalApproved:
		return a.good.on("✓ ")
	case e.Type == model.ProposalVetoed || e.Type == model.ProposalRejected:
		return a.bad.on("✗ ")
	case e.Type == model.ProposalSubmitted:
		return a.muted.on("○ ")
	case e.Type == model.WardUpdated:
		return a.accent.on("◆ ")
	}
	return a.info.on("✎ ")
}
