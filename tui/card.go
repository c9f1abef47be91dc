package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/model/words"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// card is the whole of a waiting item, laid out as a page.
type card struct {
	wire.Detail
	edition string
	failure error
	diff    *diff
	page    page
	// verbs says what happened to each file of a burst.
	verbs map[string]string
	// diffAt is the block at which the diff starts, and mustRead the block after its last change.
	diffAt, mustRead int
}

// editionOf changes whenever an item's card would.
func editionOf(item model.Item, style diffStyle) string {
	return fmt.Sprint(item.Revision, item.Updated.UnixNano(), item.Tier, item.Deadline, item.Repeats, item.Stale, item.Checking, item.NeedsRun, item.Alerts,
		len(item.Files), style)
}

// fetchCard is work for a command. The page that it builds reads the app only when drawn.
func (a *app) fetchCard(item model.Item, style diffStyle) func(context.Context) (*card, error) {
	show := asking(a, wire.Show, wire.Ref{ID: item.ID})
	return func(ctx context.Context) (*card, error) {
		detail, err := show(ctx)
		if err != nil {
			detail = wire.Detail{Item: item}
			detail.Alerts = []string{"This item cannot be read: " + err.Error()}
		}
		c := &card{Detail: detail, edition: editionOf(item, style), failure: err, diff: newDiff(detail.Changes, style)}
		c.layOut(a, style.veil)
		return c, nil
	}
}

func (c *card) layOut(a *app, v veil) {
	c.page = page{
		plain(&a.strong, v.safe(c.Title)),
		block(func(width int) []string { return a.byline(c.Item, width) }),
	}
	if c.Why != "" && c.Why != c.Title {
		c.page = append(c.page, fixed(""), plain(&a.text, v.safe(c.Why)))
	}
	if c.Call != "" {
		c.page = append(c.page, a.callBlocks(c.Item, v)...)
	}
	c.page = append(c.page, block(func(width int) []string { return c.cautions(a, width) }))
	if isBurst(c.Item) {
		c.listFiles(a)
	}
	c.diffAt = c.page.size()
	c.page = append(c.page, c.diff.blocks(a.look))
	c.mustRead = c.diffAt + c.diff.changesEnd
	c.page = append(c.page, block(func(width int) []string { return c.outcomes(a, width) }))
	for i, e := range c.Evidence {
		if i == 0 || e.Gate != c.Evidence[i-1].Gate {
			c.page = append(c.page, a.headingBlock(fmt.Sprintf("Gate %d · %s", e.Gate, gateName(e.Gate))))
		}
		c.page = append(c.page, pagerBlocks{n: 1, draw: func(_, width int) []string { return a.evidenceRows(e, width) }})
	}
	if n := len(c.Evidence); c.Kind == model.KindProposal && n > 0 && c.Evidence[n-1].Gate < 4 {
		last := model.Evidence{Check: "to come", Detail: "gates 1 and 2 again, on the final bytes"}
		c.page = append(c.page, a.headingBlock("Gate 4 · "+gateName(4)), block(func(width int) []string { return a.evidenceRows(last, width) }))
	}
}

// listFiles adds every file of a burst to the page. Only the rows in sight are drawn.
func (c *card) listFiles(a *app) {
	c.verbs = make(map[string]string, len(c.Listing))
	for _, file := range c.Listing {
		c.verbs[file.Path] = file.Verb
	}
	c.page = append(c.page, a.headingBlock(words.Thousands(len(c.Listing))+" files"), pagerBlocks{
		n:    len(c.Listing),
		draw: func(i, width int) []string { return []string{a.fileRow(c.Listing[i], width)} },
	})
	if len(c.Changes) < len(c.Listing) {
		c.page = append(c.page, block(func(width int) []string {
			const partial = "The changes to the first %d follow; %s shows any of them."
			return append([]string{""}, hang("", a.muted, fmt.Sprintf(partial, len(c.Changes), a.keys.key(actFiles)), width)...)
		}))
	}
}

// headingBlock is a heading with a blank row above it.
func (l *look) headingBlock(name string) pagerBlocks {
	return block(func(width int) []string { return []string{"", l.heading(name, width)} })
}

// callBlocks is the whole of an item's tool call.
func (a *app) callBlocks(item model.Item, v veil) page {
	p := page{a.headingBlock("The call"), plain(&a.info, v.safe(item.Call))}
	if item.Cwd != "" {
		p = append(p, plain(&a.muted, "in "+v.masker.SafeLine(item.Cwd)))
	}
	return p
}

func tierName(tier model.Tier) string { return strings.ReplaceAll(string(tier), "_", " ") }

// nature is an item's tier or kind, with a mark that tells them apart without colour.
func (a *app) nature(item model.Item) string {
	switch {
	case item.Kind == model.KindAction:
		return a.info.on("» action")
	case item.Kind == model.KindDrift:
		return a.warn.on("≠ drift")
	case item.Kind == model.KindBlocked && item.Repeats > 0:
		return a.bad.on(fmt.Sprintf("✗ blocked ×%d", item.Repeats+1))
	case item.Kind == model.KindBlocked:
		return a.bad.on("✗ blocked")
	case item.Kind == model.KindHold:
		return a.second.on("‖ hold")
	case item.Tier == model.TierAuto:
		return a.good.on("○ auto")
	case item.Tier == model.TierFamiliarReview:
		return a.info.on("◔ familiar review")
	case item.Tier == model.TierHumanRequired:
		return a.bad.on("● human required")
	}
	return a.accent.on("◑ human review")
}

// progress is what is happening to an item, if anything is.
func (a *app) progress(item model.Item, verb string) string {
	switch {
	case item.Stale:
		return a.warn.on("stale")
	case item.Checking:
		return a.muted.on("checking…")
	case item.NeedsRun:
		return a.warn.on("checks wait")
	case item.Deadline != nil:
		return a.text.on(verb + a.until(*item.Deadline))
	}
	return ""
}

// itemRows is an item in a list: its title, then what it is and how long it has waited or has left.
func (a *app) itemRows(item model.Item, width int) []string {
	nature := a.nature(item)
	room := width - cellsOf(nature) - 1
	state := a.progress(item, "applies ")
	if cellsOf(state) > room {
		state = a.progress(item, "")
	}
	if state == "" {
		state = a.muted.on(a.agoWithin(item.Created, room))
	}
	return []string{clip(a.text.on(a.safeLine(item.Title)), width), spread(nature, state, width)}
}

func (a *app) byline(item model.Item, width int) []string {
	from := a.ago(item.Created)
	if item.Harness != "" {
		from = a.harnessTitle(item.Harness) + ", " + from
	}
	return a.flow(width, a.nature(item), a.progress(item, "applies "), a.muted.on(from))
}

func (a *app) harnessTitle(name string) string {
	if h, ok := harness.Named(name); ok {
		return h.Title
	}
	if name == "other" {
		return "Other agent"
	}
	return clip(a.safeLine(name), 40)
}

// cautions is what the person should know before the diff: alerts, and how the gates came out.
func (c *card) cautions(a *app, width int) []string {
	alerts := slices.Clone(c.Alerts)
	if c.Stale && len(alerts) == 0 {
		alerts = append(alerts, "A file has changed since this was proposed, so it cannot apply.")
	}
	if c.NeedsRun {
		alerts = append(alerts, "Its checks cannot be confined on this machine. "+a.keys.key(actRunCheck)+" runs them with your rights.")
	}
	if c.Kind == model.KindDrift && !mentions(alerts, "OpenClaw") {
		alerts = append(alerts, a.liveDrift()...)
	}
	var rows []string
	for _, alert := range alerts {
		rows = append(rows, hang(a.warn.on("! "), a.warn, sentence(a.safe(firstBytes(alert, maxPiece))), width)...)
	}
	if len(c.Evidence) > 0 {
		rows = append(rows, wrap(c.gateLine(a), width)...)
	}
	if len(rows) == 0 {
		return nil
	}
	return append([]string{""}, rows...)
}

func mentions(texts []string, word string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, word) })
}

// liveDrift warns of each harness in use that reads the files from disk, whatever is committed.
func (a *app) liveDrift() (warnings []string) {
	for _, h := range harness.All() {
		called := slices.ContainsFunc(a.snapshot.Callers, func(c wire.LastCall) bool { return c.Harness == h.Name })
		if h.LoadsMarkdown && (called || slices.Contains(a.snapshot.Connected, h.Name)) {
			warnings = append(warnings, h.Title+" reads these files from disk, so drift is live there until you restore it.")
		}
	}
	return warnings
}

func gateName(gate int) string {
	return [...]string{"", "intake", "paths", "checks", "apply"}[min(max(gate, 0), 4)]
}

// gateLine gives each gate the worst result of its checks. A gate with none is still to come.
func (c *card) gateLine(a *app) string {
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
		gates = append(gates, a.resultMark(result)+a.muted.on(gateName(gate)))
	}
	return strings.Join(gates, "  ")
}

func (a *app) resultMark(result model.Result) string {
	switch result {
	case model.Passed:
		return a.good.on("✓ ")
	case model.Failed:
		return a.bad.on("✗ ")
	case model.Missing:
		return a.warn.on("? ")
	}
	return a.faint.on("· ")
}

func (a *app) evidenceRows(e model.Evidence, width int) []string {
	const column = len("regression ")
	mark := a.resultMark(e.Result)
	check := a.text.on(a.safeLine(e.Check))
	if width < 40 || cellsOf(check) >= column {
		return hang(mark, ink{}, joined("  ", check, a.muted.on(a.safe(e.Detail))), width)
	}
	return hang(mark+fit(check, column), a.muted, a.safe(e.Detail), width)
}

// outcomes says what the keys will do, for the kinds where approve and veto are not plain.
func (c *card) outcomes(a *app, width int) []string {
	var hints []hint
	add := func(act action, does string) { hints = append(hints, hint{a.keys.key(act), does}) }
	switch {
	case isBurst(c.Item):
		add(actApprove, "keeps all the files as they are on disk.")
		add(actVeto, "restores your versions, and saves these in History.")
		add(actFiles, "goes through them one by one.")
	case c.Kind == model.KindDrift:
		add(actApprove, "keeps the file as it is on disk.")
		add(actVeto, "restores your version, and saves this one in History.")
	case c.Kind == model.KindAction:
		add(actApprove, "lets this call through once.")
		if c.Pattern != "" {
			add(actAlways, "also allows "+a.safeLine(c.Pattern)+" from now on.")
		}
		add(actVeto, "refuses it.")
	case c.Kind == model.KindBlocked:
		add(actVeto, "dismisses this. Nothing was changed.")
	case c.Deadline != nil && !c.Stale:
		add(actVeto, "before "+a.stamp(*c.Deadline)+" stops it; after that it applies by itself.")
	default:
		return nil
	}
	rows := []string{""}
	for _, h := range hints {
		rows = append(rows, hang(a.key.on(h.key)+" ", a.muted, h.does, width)...)
	}
	return rows
}

// copyChanges copies changes as a patch, or the other text if there are none.
func (a *app) copyChanges(id string, changes []model.Change, other string) tea.Cmd {
	if len(changes) == 0 {
		return a.copyText("the text of "+id, other)
	}
	safe := a.safe
	return load(a, func(context.Context) (string, error) {
		var patch strings.Builder
		for _, change := range changes {
			patch.WriteString(textdiff.Unified(change, safe))
		}
		return patch.String(), nil
	}, func(patch string, _ error) tea.Cmd {
		a.toast.say("Copied the diff of " + id)
		return tea.SetClipboard(patch)
	})
}
