package history

import (
	"cmp"
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/core"
	"familiar/tui/diffview"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// record is the whole of an event, laid out as a page.
type record struct {
	wire.EventDetail
	diff   *diffview.Diff
	diffAt int
	page   ui.Page
}

// newRecord is work for a command. The page that it builds reads the app only when drawn.
func newRecord(a *core.App, detail wire.EventDetail, style diffview.Options) *record {
	r := &record{EventDetail: detail, diff: diffview.New(detail.Changes, style)}
	e := r.Event
	safe := style.Safe
	title := cmp.Or(r.Title, e.Label, e.Summary)
	r.page = ui.Page{ui.Plain(&a.Strong, safe(title)), ui.Live(func(width int) []string {
		did := ""
		if title != e.Summary {
			did = a.Text.Render(a.SafeLine(e.Summary))
		}
		return ui.Hang(records.EventMark(a, e), ui.Style{},
			ui.Joined(a.Faint.Render(" · "), did, a.Muted.Render(a.Stamp(e.At))), width)
	})}
	if r.UndoneBy != "" {
		r.page = append(r.page, ui.Plain(&a.Warn, "↶ Reversed by "+r.UndoneBy))
	}
	if r.Forgotten {
		r.page = append(r.page, ui.Plain(&a.Warn, "∅ Its content has been erased; the hashes remain."))
	}
	if r.Why != "" && r.Why != title {
		r.page = append(r.page, ui.Fixed(""), ui.Plain(&a.Text, safe(r.Why)))
	}
	if e.Note != "" {
		r.page = append(r.page, a.HeadingBlock("Note"), ui.Plain(&a.Second, safe(e.Note)))
	}
	r.diffAt = r.page.Size()
	r.page = append(r.page, r.diff.Blocks(a.Look))
	for _, source := range r.Sources {
		place := fmt.Sprintf("From %s:%d", redact.SafeLine(source.File), source.Line)
		r.page = append(r.page, a.HeadingBlock(place), ui.Plain(&a.Muted, safe(source.Text)))
	}
	r.page = append(r.page, a.HeadingBlock("On the record"),
		ui.Blocks{N: 1, Draw: func(_, width int) []string { return particulars(a, e, width) }})
	return r
}

func particulars(a *core.App, e model.Event, width int) []string {
	const shortHash = 16
	short := func(hash string) string { return hash[:min(len(hash), shortHash)] }
	return a.Table(width, [][2]string{
		{"item", e.Item}, {"tier", records.TierName(e.Tier)}, {"decision", string(e.Decision)}, {"by", e.Approver},
		{"files", strings.Join(e.Files, ", ")}, {"reverses", e.Undoes}, {"erases", e.Forgets},
		{"ward", ui.Dotted(e.WardVersion, short(e.WardHash))}, {"hash", short(e.Hash)},
	})
}
