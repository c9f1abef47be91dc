package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// proposalsPane lists all that waits but holds, oldest first.
type proposalsPane struct {
	*app
	split[*model.Item]
	filter
	// searchable is what the filter looks in, for each of the snapshot's items. It is made at the first letter.
	searchable []string
	waiting    int
	unfolded   bool

	// cards holds the details of the selection and its two neighbours, by id.
	cards   map[string]*card
	loading map[string]bool

	// picks holds the items selected for one decision, by id.
	picks map[string]pick
	// files, if set, is shown in place of the list.
	files *burstFiles

	settler settler
	// armed is the revision that has had a first press of approve with its diff unread.
	armed string
	// deciding is the item whose decision the enforcer has not yet answered.
	deciding string
	// returning is an item that undo has reopened, to select when it is listed again.
	returning string

	// closed is the latest decisions, so that what applied by itself stays in sight.
	closed     []model.Event
	closedSlot slot
}

func newProposalsPane(a *app) *proposalsPane {
	p := &proposalsPane{app: a, filter: newFilter("title, file, tier"), loading: map[string]bool{}, picks: map[string]pick{}}
	p.list.id = func(item *model.Item) string { return item.ID }
	return p
}

func (p *proposalsPane) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case snapshotChanged:
		p.searchable = nil
		maps.DeleteFunc(p.cards, func(_ string, c *card) bool { return c != nil && c.failure != nil })
		p.prunePicks()
		p.relist()
	case undone:
		p.returning = msg.receipt.Item
	case wanted:
		p.files = nil
		p.clear()
		p.relist()
		p.list.selectID(string(msg))
		return p.moved()
	case entered, ledgerChanged:
		return p.fetchClosed()
	case viewToggled:
	default:
		return nil
	}
	if p.returning != "" && p.files == nil && p.list.selectID(p.returning) {
		p.returning = ""
		p.settler.expected = true
	}
	item, _ := p.item()
	p.settler.refreshed(p.app, revisionOf(item), p.front == inProposals)
	return tea.Batch(p.present(), p.followFiles(item))
}

// followFiles keeps the list of files up to date, and closes it when its item has gone.
func (p *proposalsPane) followFiles(item model.Item) tea.Cmd {
	if p.files == nil {
		return nil
	}
	if item.ID == p.files.item.ID {
		return p.files.follow(item)
	}
	// A key that was typed ahead for a file must not decide the next item whole.
	p.files = nil
	p.settler.ready = p.now().Add(afterArrival)
	return nil
}

func (p *proposalsPane) fetchClosed() tea.Cmd {
	if p.front != inProposals || !p.connected() {
		return nil
	}
	return reload(p.app, &p.closedSlot, asking(p.app, wire.Events, wire.EventsParams{Limit: 60}), func(events []model.Event, _ error) tea.Cmd {
		p.closed = slices.DeleteFunc(events, func(e model.Event) bool {
			return e.Item == "" || e.Type == model.ProposalSubmitted || e.Kind == model.KindHold || e.Kind == model.KindBlocked
		})
		return nil
	})
}

// wanted asks a pane to select the item with this id.
type wanted string

func (p *proposalsPane) relist() {
	all := p.snapshot.Items
	words := strings.Fields(strings.ToLower(p.query()))
	if len(words) > 0 && p.searchable == nil {
		for _, item := range all {
			about := append([]string{item.ID, item.Title, string(item.Kind), string(item.Tier), tierName(item.Tier)}, item.Files...)
			p.searchable = append(p.searchable, strings.ToLower(strings.Join(about, " ")))
		}
	}
	items := make([]*model.Item, 0, len(all))
	p.waiting = 0
	for i := range all {
		if all[i].Kind == model.KindHold {
			continue
		}
		p.waiting++
		if len(words) == 0 || holdsAll(p.searchable[i], words) {
			items = append(items, &all[i])
		}
	}
	p.list.set(items)
	p.reading = p.reading && len(items) > 0
}

// item is the selection, or the zero Item.
func (p *proposalsPane) item() (model.Item, bool) {
	if item, ok := p.list.selected(); ok {
		return *item, true
	}
	return model.Item{}, false
}

// moved follows the person's own change of selection.
func (p *proposalsPane) moved() tea.Cmd {
	item, _ := p.item()
	if revisionOf(item) == p.settler.under {
		return nil
	}
	p.settler.moved(revisionOf(item))
	p.armed = ""
	p.returning = ""
	return p.present()
}

// card returns the detail of the selection as it now stands, or nil until it has loaded.
func (p *proposalsPane) card() *card {
	item, _ := p.item()
	if c := p.cards[item.ID]; c != nil && c.Revision == item.Revision && c.failure == nil {
		return c
	}
	return nil
}

func (p *proposalsPane) lagging() bool {
	if p.files != nil {
		return p.files.lagging()
	}
	item, _ := p.item()
	return p.loading[item.ID] && p.card() == nil
}

func (p *proposalsPane) diffStyle() diffStyle { return diffStyle{p.veil, p.unfolded} }

// present shows the selection, and fetches what is missing or out of date around it.
func (p *proposalsPane) present() tea.Cmd {
	const mostAtOnce = 4
	near := map[string]*card{}
	var cmds []tea.Cmd
	style := p.diffStyle()
	for _, i := range [...]int{p.list.cursor, p.list.cursor + 1, p.list.cursor - 1} {
		if !p.list.selectable(i) || !p.connected() {
			continue
		}
		item := *p.list.items[i]
		c := p.cards[item.ID]
		edition := editionOf(item, style)
		near[item.ID] = c
		if (c == nil || c.edition != edition) && !p.loading[item.ID] && len(p.loading) < mostAtOnce {
			p.loading[item.ID] = true
			cmds = append(cmds, load(p.app, p.fetchCard(item, style), func(c *card, _ error) tea.Cmd {
				delete(p.loading, item.ID)
				p.cards[item.ID] = c
				return p.present()
			}))
		}
	}
	p.cards = near
	if item, ok := p.item(); ok {
		if c := near[item.ID]; c != nil && c.Revision == item.Revision {
			p.detail.show(revisionOf(item), c.page)
		} else {
			p.detail.show("", page{block(func(width int) []string { return hang("", p.strong, p.safeLine(item.Title), width) })})
		}
	}
	return tea.Batch(cmds...)
}

func (p *proposalsPane) disabled(act action) string {
	if p.files != nil {
		return p.files.disabled(act)
	}
	if len(p.picks) > 0 && isDecision(act) {
		return p.disabledForPicks(act)
	}
	item, ok := p.item()
	switch act {
	case actApprove, actAlways, actVeto, actVetoNote, actRunCheck, actCopy, actOpen, actSelectItem, actSelectAlike:
		if !ok {
			return "Nothing is waiting here"
		}
	case actFilter:
		if p.waiting == 0 {
			return "Nothing is waiting here"
		}
	}
	dismiss := "; " + p.keys.key(actVeto) + " dismisses it"
	switch {
	case act == actFiles && !isBurst(item):
		return "Only an outside change of several files can be decided file by file"
	case act == actAlways && item.Pattern == "":
		return "Only an action that matched an ask pattern can be allowed from now on"
	case act == actRunCheck && !item.NeedsRun:
		return "No checks are waiting for your key"
	case act == actApprove && item.Kind == model.KindBlocked:
		return "An attempt on a protected file cannot be approved" + dismiss
	case act == actApprove && item.Stale:
		return "Its files have changed since, so it cannot apply" + dismiss
	case p.card() == nil:
		return (*diff)(nil).lacks(act)
	}
	return p.card().diff.lacks(act)
}

func (p *proposalsPane) label(act action, usual string) string {
	if p.files != nil {
		return p.files.label(act, usual)
	}
	item, _ := p.item()
	switch picked := len(p.picks); {
	case picked > 0 && (act == actApprove || act == actVeto):
		return usual + " " + words.Thousands(picked)
	case picked > 0 && act == actBack:
		return "deselect"
	case act == actSelectItem && p.waiting < 2:
		return ""
	case act == actApprove && isBurst(item):
		return "keep all"
	case act == actVeto && isBurst(item):
		return "restore all"
	case act == actApprove && item.Kind == model.KindDrift:
		return "keep"
	case act == actApprove && item.Kind == model.KindAction:
		return "allow once"
	case act == actVeto:
		return vetoWord(item.Kind)
	case act == actOpen && p.reading, act == actVetoNote && p.narrow:
		return ""
	case act == actBack && (p.reading || p.query() != ""):
		return "back"
	case act == actNextHunk && p.reading:
		return "next change"
	}
	return usual
}

func vetoWord(kind model.Kind) string {
	switch kind {
	case model.KindDrift:
		return "restore"
	case model.KindBlocked:
		return "dismiss"
	case model.KindAction:
		return "refuse"
	}
	return "veto"
}

func (p *proposalsPane) act(act action) tea.Cmd {
	if p.files != nil {
		return p.files.act(act)
	}
	if isDecision(act) {
		return p.decide(act)
	}
	c := p.card()
	item, _ := p.item()
	switch act {
	case actFiles:
		return p.openFiles(item)
	case actSelectItem:
		p.togglePicks([]*model.Item{&item})
		p.list.move(1)
	case actSelectAlike:
		p.togglePicks(p.alike())
	case actFilter:
		p.active = true
		p.reading = false
	case actUnfold:
		p.unfolded = !p.unfolded
		return p.present()
	case actCopy:
		if c != nil {
			return p.copyChanges(c.ID, c.Changes, cmp.Or(c.Call, c.Title))
		}
	default:
		handled := p.split.act(act) || (c != nil && c.diff.act(p.toast, act, &p.detail, c.diffAt))
		switch {
		case handled || act != actBack:
		case len(p.picks) > 0:
			clear(p.picks)
		case p.clear():
			p.relist()
		}
	}
	return p.moved()
}

func (p *proposalsPane) typing() bool { return p.active || (p.files != nil && p.files.active) }

func (p *proposalsPane) typed(msg tea.Msg) tea.Cmd {
	if p.files != nil {
		return p.files.typed(msg)
	}
	if p.take(msg, p.list.act) {
		p.relist()
	}
	return p.moved()
}

func (p *proposalsPane) point(at pointer) tea.Cmd {
	if p.files != nil {
		p.files.point(at)
		return p.files.moved()
	}
	p.split.point(at)
	return p.moved()
}

func (p *proposalsPane) badge() (string, bool) {
	switch {
	case p.link.state == disconnected:
		return "?", true
	case p.waiting == 0:
		return "", false
	}
	return strconv.Itoa(p.waiting), true
}

func (p *proposalsPane) view(width, height int) []string {
	if rows := p.offline(width, height); rows != nil {
		return rows
	}
	if p.files != nil {
		return p.files.view(width, height)
	}
	item, ok := p.item()
	left := frame{title: p.caption(p.look, "Waiting"), foot: fmt.Sprintf("%d of %d", p.list.cursor+1, len(p.list.items))}
	if p.query() != "" {
		left.note = fmt.Sprintf("%d/%d", len(p.list.items), p.waiting)
	}
	left.note = dotted(selectedNote(len(p.picks)), left.note)
	if !ok {
		left.foot = ""
		lately := p.lately(width, height/3)
		height -= len(lately)
		return append(p.box(left, p.emptiness(width-boxInset, height-2), width, height), lately...)
	}
	right := frame{title: item.ID, note: string(item.Kind)}
	if item.Revision > 1 {
		right.note = dotted(right.note, fmt.Sprintf("revision %d", item.Revision))
	}
	if c := p.card(); c != nil {
		right.foot = c.diff.notice(p.look)
	}
	if p.deciding == item.ID {
		right.foot = "working…"
	}
	// Items have a blank row between them while they all fit that way.
	rows := 3
	if len(p.list.items)*rows > height-2 {
		rows = 2
	}
	p.list.tall = func(*model.Item) int { return rows }
	listWidth, _ := p.widths(width)
	p.underList = nil
	if listWidth > 0 {
		p.underList = p.lately(listWidth, min(height-2-len(p.list.items)*rows, height/2))
	}
	return p.split.view(p.look, width, height, left, right, p.rowsOf)
}

func (p *proposalsPane) rowsOf(item *model.Item, width int) []string {
	rows := p.itemRows(*item, width)
	if p.isPicked(item) {
		rows[0] = clip(p.pickMark()+rows[0], width)
	}
	return rows
}

// lately is a box of the latest decisions, if there are any and height allows.
func (p *proposalsPane) lately(width, height int) []string {
	var rows []string
	for _, event := range p.closed[:min(len(p.closed), max(height-2, 0)/2)] {
		rows = append(rows, p.eventRows(event, width-boxInset)...)
	}
	if rows == nil {
		return nil
	}
	return p.box(frame{title: "Decided lately"}, rows, width, len(rows)+2)
}

func (p *proposalsPane) emptiness(width, height int) []string {
	switch {
	case p.waiting > 0:
		return p.calm("Nothing matches", "`"+p.keys.key(actBack)+"` clears the filter.", width, height)
	case len(p.snapshot.Connected)+len(p.snapshot.Callers) == 0:
		return p.calm("Nothing waits for you", "No agent is connected yet. After `familiar connect claude` (or codex, gemini and others), "+
			"its changes to its own tools and skills come here first.", width, height)
	}
	return p.calm("Nothing waits for you", "When "+p.name()+" asks to change how it works, or a protected file changes, it shows up here.", width, height)
}
