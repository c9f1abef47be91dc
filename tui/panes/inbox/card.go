package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/diffview"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// card is the whole of a waiting item, laid out as a page.
type card struct {
	wire.Detail
	edition string
	failure error
	diff    *diffview.Diff
	page    ui.Page
	// verbs says what happened to each file of a burst.
	verbs map[string]string
	// diffAt is the block at which the diff starts, and mustRead the block after its last change.
	diffAt, mustRead int
}

// editionOf changes whenever an item's card would.
func editionOf(item model.Item, style diffview.Options) string {
	return fmt.Sprint(item.Revision, item.Updated.UnixNano(), item.Tier, item.Deadline, item.Repeats,
		item.Stale, item.Checking, item.NeedsRun, item.Alerts, len(item.Files), item.Stopped, style)
}

// fetchCard is work for a command. The page that it builds reads the app only when drawn.
func fetchCard(a *core.App, item model.Item, style diffview.Options) func(context.Context) (*card, error) {
	show := core.Request(a, wire.Show, wire.Ref{ID: item.ID})
	return func(ctx context.Context) (*card, error) {
		detail, err := show(ctx)
		if err != nil {
			detail = wire.Detail{Item: item}
			detail.Alerts = []string{"This item cannot be read: " + err.Error()}
		}
		c := &card{
			Detail: detail, edition: editionOf(item, style), failure: err, diff: diffview.New(detail.Changes, style),
		}
		c.layOut(a, style.Masking)
		return c, nil
	}
}

func (c *card) layOut(a *core.App, v ui.Masking) {
	c.page = ui.Page{
		ui.Plain(&a.Strong, v.Safe(c.Title)),
		ui.Live(func(width int) []string { return byline(a, c.Item, width) }),
	}
	if c.Why != "" && c.Why != c.Title {
		above := ui.Fixed("")
		if c.Kind == model.KindBlocked {
			above = a.HeadingBlock("The agent was told")
		}
		c.page = append(c.page, above, ui.Plain(&a.Text, v.Safe(c.Why)))
	}
	if c.Call != "" {
		c.page = append(c.page, records.CallBlocks(a, c.Item, v)...)
	}
	c.page = append(c.page, ui.Live(func(width int) []string { return c.cautions(a, width) }))
	if c.Kind == model.KindLoss {
		c.page = append(c.page, ui.Live(func(width int) []string { return hintRows(a, lossHints(a, c.Item), width) }))
	}
	if c.IsBurst() {
		c.listFiles(a)
	}
	c.diffAt = c.page.Size()
	c.page = append(c.page, c.diff.Blocks(a.Look))
	c.mustRead = c.diffAt + c.diff.ChangesEnd
	c.page = append(c.page, ui.Live(func(width int) []string { return c.outcomes(a, width) }))
	for i, e := range c.Evidence {
		if i == 0 || e.Gate != c.Evidence[i-1].Gate {
			c.page = append(c.page, a.HeadingBlock(fmt.Sprintf("Gate %d · %s", e.Gate, gateName(e.Gate))))
		}
		c.page = append(c.page, ui.Blocks{N: 1, Draw: func(_, width int) []string { return evidenceRows(a, e, width) }})
	}
	if n := len(c.Evidence); c.Kind == model.KindProposal && n > 0 && c.Evidence[n-1].Gate < 4 {
		last := model.Evidence{Check: "to come", Detail: "gates 1 and 2 again, on the final bytes"}
		c.page = append(c.page, a.HeadingBlock("Gate 4 · "+gateName(4)),
			ui.Live(func(width int) []string { return evidenceRows(a, last, width) }))
	}
}

// listFiles adds every file of a burst to the page. Only the rows in sight are drawn.
func (c *card) listFiles(a *core.App) {
	c.verbs = make(map[string]string, len(c.Listing))
	for _, file := range c.Listing {
		c.verbs[file.Path] = file.Verb
	}
	c.page = append(c.page, a.HeadingBlock(words.Thousands(len(c.Listing))+" files"), ui.Blocks{
		N:    len(c.Listing),
		Draw: func(i, width int) []string { return []string{fileRow(a, c.Listing[i], width)} },
	})
	if len(c.Changes) < len(c.Listing) {
		c.page = append(c.page, ui.Live(func(width int) []string {
			const partial = "The changes to the first %d follow; %s shows any of them."
			return append([]string{""},
				ui.Hang("", a.Muted, fmt.Sprintf(partial, len(c.Changes), a.Keys.For(keys.Files)), width)...)
		}))
	}
}

func byline(a *core.App, item model.Item, width int) []string {
	from := a.Ago(item.Created)
	if item.Harness != "" {
		from = records.HarnessTitle(a, item.Harness) + ", " + from
	}
	return a.Flow(width, records.Nature(a, item), records.Progress(a, item, "applies "), a.Muted.Render(from))
}

// cautions is what the person should know before the diff: alerts, and how the gates came out.
func (c *card) cautions(a *core.App, width int) []string {
	alerts := slices.Clone(c.Alerts)
	if c.Stale && len(alerts) == 0 {
		alerts = append(alerts, "A file has changed since this was proposed, so it cannot apply.")
	}
	if c.Gone {
		alerts = append(alerts, "The agent no longer waits for this.")
	}
	if c.NeedsRun {
		alerts = append(alerts, "Its checks cannot be confined on this machine. "+a.Keys.For(keys.RunCheck)+
			" runs them with your rights.")
	}
	if c.Kind == model.KindDrift && !mentions(alerts, "OpenClaw") {
		alerts = append(alerts, records.LiveDrift(a)...)
	}
	var rows []string
	for _, alert := range alerts {
		rows = append(rows, ui.Hang(a.Warn.Render("! "), a.Warn,
			ui.Sentence(a.Safe(ui.FirstBytes(alert, ui.MaxPiece))), width)...)
	}
	if len(c.Evidence) > 0 {
		rows = append(rows, ui.Wrap(c.gateLine(a), width)...)
	}
	if len(rows) == 0 {
		return nil
	}
	return append([]string{""}, rows...)
}

func mentions(texts []string, word string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, word) })
}

func gateName(gate int) string {
	return [...]string{"", "intake", "paths", "checks", "apply"}[min(max(gate, 0), 4)]
}

// gateLine gives each gate the worst result of its checks. A gate with none is still to come.
func (c *card) gateLine(a *core.App) string {
	order := []model.Result{model.Passed, model.Pending, model.Missing, model.Failed}
	var gates []string
	for gate := 1; gate <= 4; gate++ {
		worst := -1
		for _, e := range c.Evidence {
			if e.Gate == gate {
				worst = max(worst, slices.Index(order, e.Result))
			}
		}
		result := model.Pending
		if worst >= 0 {
			result = order[worst]
		}
		gates = append(gates, records.ResultMark(a, result)+a.Muted.Render(gateName(gate)))
	}
	return strings.Join(gates, "  ")
}

func evidenceRows(a *core.App, e model.Evidence, width int) []string {
	const column = len("regression ")
	mark := records.ResultMark(a, e.Result)
	check := a.Text.Render(a.SafeLine(e.Check))
	if width < 40 || ui.Width(check) >= column {
		return ui.Hang(mark, ui.Style{}, ui.Joined("  ", check, a.Muted.Render(a.Safe(e.Detail))), width)
	}
	return ui.Hang(mark+ui.Fit(check, column), a.Muted, a.Safe(e.Detail), width)
}

// approvals says what each way to approve an action does.
func (c *card) approvals(a *core.App) []ui.Hint {
	var hints []ui.Hint
	add := func(act keys.Action, does string) { hints = append(hints, ui.Hint{Key: a.Keys.For(act), Does: does}) }
	if c.Gone {
		add(keys.Approve, "lets this call through once, if it is made again here within a day.")
	} else {
		add(keys.Approve, "lets this call go on now.")
	}
	allows := "also allows " + a.SafeLine(c.Grantable())
	if c.Session != "" {
		add(keys.ForSession, allows+" in this session.")
		allows = "does so"
	}
	if c.Project != "" {
		add(keys.ForProject, allows+" in the project "+a.SafeLine(c.ProjectName())+".")
		allows = "does so"
	}
	if c.Pattern != "" {
		add(keys.Always, allows+" everywhere, from now on.")
	}
	return hints
}

// outcomes says what the keys will do, for the kinds where approve and veto are not plain.
func (c *card) outcomes(a *core.App, width int) []string {
	var hints []ui.Hint
	add := func(act keys.Action, does string) { hints = append(hints, ui.Hint{Key: a.Keys.For(act), Does: does}) }
	switch {
	case c.Kind == model.KindLoss:
		return nil // its page begins with them
	case c.IsBurst():
		add(keys.Approve, "keeps all the files as they are on disk.")
		add(keys.Veto, "restores your versions, and saves these in History.")
		add(keys.Files, "goes through them one by one.")
	case c.Kind == model.KindDrift:
		add(keys.Approve, "keeps the file as it is on disk.")
		add(keys.Veto, "restores your version, and saves this one in History.")
	case c.Kind == model.KindAction:
		hints = c.approvals(a)
		add(keys.Veto, "refuses it.")
	case c.Kind == model.KindBlocked:
		add(keys.Veto, "dismisses this. Nothing was changed.")
	case c.Deadline != nil && !c.Stale:
		add(keys.Veto, "before "+a.Stamp(*c.Deadline)+" stops it; after that it applies by itself.")
	default:
		return nil
	}
	return hintRows(a, hints, width)
}

func hintRows(a *core.App, hints []ui.Hint, width int) []string {
	rows := []string{""}
	for _, h := range hints {
		rows = append(rows, ui.Hang(a.Key.Render(h.Key)+" ", a.Muted, h.Does, width)...)
	}
	return rows
}
