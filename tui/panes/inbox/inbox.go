package inbox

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
	"familiar/tui/core"
	"familiar/tui/diffview"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// pane lists all that waits but holds, oldest first.
type pane struct {
	*core.App
	ui.Split[*model.Item]
	ui.Filter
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

	guard core.CursorGuard
	// armed is the revision that has had a first press of approve with its diff unread.
	armed string
	// deciding is the item whose decision the enforcer has not yet answered.
	deciding string
	// returning is an item that undo has reopened, to select when it is listed again.
	returning string

	// closed is the latest decisions, so that what applied by itself stays in sight.
	closed     []model.Event
	closedSlot core.Slot
}

// New returns the Proposals pane.
func New(a *core.App) *pane {
	p := &pane{App: a, Filter: ui.NewFilter("title, file, tier"), loading: map[string]bool{}, picks: map[string]pick{}}
	p.List.ID = func(item *model.Item) string { return item.ID }
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.SnapshotChanged:
		p.searchable = nil
		maps.DeleteFunc(p.cards, func(_ string, c *card) bool { return c != nil && c.failure != nil })
		p.prunePicks()
		p.relist()
	case core.Undone:
		p.returning = msg.Receipt.Item
	case core.ShowItem:
		p.files = nil
		p.Clear()
		p.relist()
		p.List.SelectID(string(msg))
		return p.moved()
	case core.Entered:
		return tea.Batch(p.selectStopped(), p.fetchClosed())
	case core.LedgerChanged:
		return p.fetchClosed()
	case core.ViewToggled:
	default:
		return nil
	}
	if p.returning != "" && p.files == nil && p.List.SelectID(p.returning) {
		p.returning = ""
		p.guard.Expected = true
	}
	item, _ := p.item()
	p.guard.Refreshed(p.App, core.RevisionOf(item), p.Front == keys.InProposals)
	return tea.Batch(p.present(), p.followFiles(item))
}

// followFiles keeps the list of files up to date, and closes it when its item has gone.
func (p *pane) followFiles(item model.Item) tea.Cmd {
	if p.files == nil {
		return nil
	}
	if item.ID == p.files.item.ID {
		return p.files.follow(item)
	}
	// A key that was typed ahead for a file must not decide the next item whole.
	p.files = nil
	p.guard.Ready = p.Now().Add(core.AfterArrival)
	return nil
}

func (p *pane) fetchClosed() tea.Cmd {
	if p.Front != keys.InProposals || !p.Connected() {
		return nil
	}
	ask := core.Request(p.App, wire.Events, wire.EventsParams{Limit: 60})
	return core.LoadLatest(p.App, &p.closedSlot, ask, func(events []model.Event, _ error) tea.Cmd {
		p.closed = slices.DeleteFunc(events, func(e model.Event) bool {
			return e.Item == "" || e.Type == model.ProposalSubmitted || e.Kind == model.KindHold ||
				e.Kind == model.KindBlocked
		})
		return nil
	})
}

func (p *pane) relist() {
	all := p.Snapshot.Items
	words := strings.Fields(strings.ToLower(p.Query()))
	if len(words) > 0 && p.searchable == nil {
		for _, item := range all {
			about := append([]string{item.ID, item.Title, string(item.Kind), string(item.Tier),
				records.TierName(item.Tier)}, item.Files...)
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
		if len(words) == 0 || ui.HoldsAll(p.searchable[i], words) {
			items = append(items, &all[i])
		}
	}
	p.List.Set(items)
	p.Reading = p.Reading && len(items) > 0
}

// item is the selection, or the zero Item.
func (p *pane) item() (model.Item, bool) {
	if item, ok := p.List.Selected(); ok {
		return *item, true
	}
	return model.Item{}, false
}

// moved follows the person's own change of selection.
func (p *pane) moved() tea.Cmd {
	item, _ := p.item()
	if core.RevisionOf(item) == p.guard.Under {
		return nil
	}
	p.guard.Moved(core.RevisionOf(item))
	p.armed = ""
	p.returning = ""
	return p.present()
}

// card returns the detail of the selection as it now stands, or nil until it has loaded.
func (p *pane) card() *card {
	item, _ := p.item()
	if c := p.cards[item.ID]; c != nil && c.Revision == item.Revision && c.failure == nil {
		return c
	}
	return nil
}

func (p *pane) Loading() bool {
	if p.files != nil {
		return p.files.Loading()
	}
	item, _ := p.item()
	return p.loading[item.ID] && p.card() == nil
}

func (p *pane) diffStyle() diffview.Options {
	return diffview.Options{Masking: p.Masking, Unfolded: p.unfolded}
}

// present shows the selection, and fetches what is missing or out of date around it.
func (p *pane) present() tea.Cmd {
	const mostAtOnce = 4
	near := map[string]*card{}
	var cmds []tea.Cmd
	style := p.diffStyle()
	for _, i := range [...]int{p.List.Cursor, p.List.Cursor + 1, p.List.Cursor - 1} {
		if !p.List.Selectable(i) || !p.Connected() {
			continue
		}
		item := *p.List.Items[i]
		c := p.cards[item.ID]
		edition := editionOf(item, style)
		near[item.ID] = c
		if (c == nil || c.edition != edition) && !p.loading[item.ID] && len(p.loading) < mostAtOnce {
			p.loading[item.ID] = true
			cmds = append(cmds, core.Load(p.App, fetchCard(p.App, item, style), func(c *card, _ error) tea.Cmd {
				delete(p.loading, item.ID)
				p.cards[item.ID] = c
				return p.present()
			}))
		}
	}
	p.cards = near
	if item, ok := p.item(); ok {
		if c := near[item.ID]; c != nil && c.Revision == item.Revision {
			p.Detail.Show(core.RevisionOf(item), c.page)
		} else {
			p.Detail.Show("", ui.Page{
				ui.Live(func(width int) []string { return ui.Hang("", p.Strong, p.SafeLine(item.Title), width) }),
			})
		}
	}
	return tea.Batch(cmds...)
}

func (p *pane) Disabled(act keys.Action) string {
	if p.files != nil {
		return p.files.Disabled(act)
	}
	if len(p.picks) > 0 && isDecision(act) {
		return p.disabledForPicks(act)
	}
	item, ok := p.item()
	switch act {
	case keys.Approve, keys.Always, keys.Veto, keys.VetoNote, keys.RunCheck, keys.Copy, keys.Open,
		keys.ForSession, keys.ForProject, keys.SelectItem, keys.SelectAlike:
		if !ok {
			return "Nothing is waiting here"
		}
	case keys.Filter:
		if p.waiting == 0 {
			return "Nothing is waiting here"
		}
	}
	dismiss := "; " + p.Keys.For(keys.Veto) + " dismisses it"
	switch {
	case act == keys.Files && !item.IsBurst():
		return "Only an outside change of several files can be decided file by file"
	case act == keys.ForSession && (item.Kind != model.KindAction || item.Session == ""):
		return "Only an action of a session can be allowed for that session"
	case act == keys.ForProject && item.Project == "":
		return "Only an action in a project can be allowed for that project"
	case act == keys.Always && item.Pattern == "":
		return "Only an action that matched an ask pattern can be allowed from now on"
	case act == keys.RunCheck && !item.NeedsRun:
		return "No checks are waiting for your key"
	case act == keys.Approve && item.Kind == model.KindBlocked:
		return "An attempt on a protected file cannot be approved" + dismiss
	case act == keys.Approve && item.Stale:
		return "Its files have changed since, so it cannot apply" + dismiss
	case p.card() == nil:
		return (*diffview.Diff)(nil).Lacks(act)
	}
	return p.card().diff.Lacks(act)
}

func (p *pane) Label(act keys.Action, usual string) string {
	if p.files != nil {
		return p.files.Label(act, usual)
	}
	item, _ := p.item()
	switch picked := len(p.picks); {
	case picked > 0 && (act == keys.Approve || act == keys.Veto):
		return usual + " " + words.Thousands(picked)
	case picked > 0 && act == keys.Back:
		return "deselect"
	case act == keys.SelectItem && p.waiting < 2, act == keys.Grants && p.waiting > 0:
		return ""
	case act == keys.Approve && item.Kind == model.KindLoss:
		return keepWord(item.Kind)
	case act == keys.Approve && item.IsBurst():
		return "keep all"
	case act == keys.Veto && item.IsBurst():
		return "restore all"
	case act == keys.Approve && item.Kind == model.KindDrift:
		return keepWord(item.Kind)
	case act == keys.Approve && item.Kind == model.KindAction:
		return "allow once"
	case act == keys.Veto:
		return vetoWord(item.Kind)
	case act == keys.Open && p.Reading, act == keys.VetoNote && (p.Narrow || item.Kind == model.KindLoss):
		return ""
	case act == keys.Back && (p.Reading || p.Query() != ""):
		return "back"
	case act == keys.NextHunk && p.Reading:
		return "next change"
	}
	return usual
}

// keepWord is what approving does to a file that has changed outside.
func keepWord(kind model.Kind) string {
	if kind == model.KindLoss {
		return "let go"
	}
	return "keep"
}

func vetoWord(kind model.Kind) string {
	switch kind {
	case model.KindDrift, model.KindLoss:
		return "restore"
	case model.KindBlocked:
		return "dismiss"
	case model.KindAction:
		return "refuse"
	}
	return "veto"
}

func (p *pane) Act(act keys.Action) tea.Cmd {
	if p.files != nil {
		return p.files.Act(act)
	}
	item, _ := p.item()
	if item.Kind == model.KindLoss && len(p.picks) == 0 && (act == keys.Approve || act == keys.Veto) {
		if !p.guard.Allows(p.App, act) || !p.isFree(item.ID, act) {
			return nil
		}
		return p.decideLoss(item, nil, act)
	}
	if isDecision(act) {
		return p.decide(act)
	}
	c := p.card()
	switch act {
	case keys.Grants:
		return p.openGrants()
	case keys.Files:
		return p.openFiles(item)
	case keys.SelectItem:
		p.togglePicks([]*model.Item{&item})
		p.List.Move(1)
	case keys.SelectAlike:
		p.togglePicks(p.alike())
	case keys.Filter:
		p.Active = true
		p.Reading = false
	case keys.Unfold:
		p.unfolded = !p.unfolded
		return p.present()
	case keys.Copy:
		if c != nil {
			return records.CopyChanges(p.App, c.ID, c.Changes, cmp.Or(c.Call, c.Title))
		}
	default:
		handled := p.Split.Act(act) || (c != nil && c.diff.Act(p.Toast, act, &p.Detail, c.diffAt))
		switch {
		case handled || act != keys.Back:
		case len(p.picks) > 0:
			clear(p.picks)
		case p.Clear():
			p.relist()
		}
	}
	return p.moved()
}

func (p *pane) Typing() bool { return p.Active || (p.files != nil && p.files.Active) }

func (p *pane) Typed(msg tea.Msg) tea.Cmd {
	if p.files != nil {
		return p.files.Typed(msg)
	}
	if p.Take(msg, p.List.Act) {
		p.relist()
	}
	return p.moved()
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	if p.files != nil {
		p.files.Point(at)
		return p.files.moved()
	}
	p.Split.Point(at)
	return p.moved()
}

func (p *pane) Badge() (string, bool) {
	switch {
	case p.Link.State == core.Disconnected:
		return "?", true
	case p.waiting == 0:
		return "", false
	}
	return strconv.Itoa(p.waiting), true
}

func (p *pane) View(width, height int) []string {
	if rows := p.Offline(width, height); rows != nil {
		return rows
	}
	if p.files != nil {
		return p.files.View(width, height)
	}
	item, ok := p.item()
	left := ui.Frame{
		Title: p.Caption(p.Look, "Waiting"), Foot: fmt.Sprintf("%d of %d", p.List.Cursor+1, len(p.List.Items)),
	}
	if p.Query() != "" {
		left.Note = fmt.Sprintf("%d/%d", len(p.List.Items), p.waiting)
	}
	left.Note = ui.Dotted(selectedNote(len(p.picks)), left.Note)
	if !ok {
		left.Foot = ""
		lately := p.lately(width, height/3)
		height -= len(lately)
		return append(p.Box(left, p.emptiness(width-ui.BoxInset, height-2), width, height), lately...)
	}
	right := ui.Frame{Title: item.ID, Note: string(item.Kind)}
	if item.Revision > 1 {
		right.Note = ui.Dotted(right.Note, fmt.Sprintf("revision %d", item.Revision))
	}
	if c := p.card(); c != nil {
		right.Foot = c.diff.Notice(p.Look)
	}
	if p.deciding == item.ID {
		right.Foot = "working…"
	}
	// Items have a blank row between them while they all fit that way.
	rows := 3
	if len(p.List.Items)*rows > height-2 {
		rows = 2
	}
	p.List.Tall = func(*model.Item) int { return rows }
	listWidth, _ := p.Widths(width)
	p.UnderList = nil
	if listWidth > 0 {
		p.UnderList = p.lately(listWidth, min(height-2-len(p.List.Items)*rows, height/2))
	}
	return p.Split.View(p.Look, width, height, left, right, p.rowsOf)
}

func (p *pane) rowsOf(item *model.Item, width int) []string {
	rows := records.ItemRows(p.App, *item, width)
	if p.isPicked(item) {
		rows[0] = ui.Clip(pickMark(p.App)+rows[0], width)
	}
	return rows
}

// lately is a box of the latest decisions, if there are any and height allows.
func (p *pane) lately(width, height int) []string {
	var rows []string
	for _, event := range p.closed[:min(len(p.closed), max(height-2, 0)/2)] {
		rows = append(rows, records.EventRows(p.App, event, width-ui.BoxInset)...)
	}
	if rows == nil {
		return nil
	}
	return p.Box(ui.Frame{Title: "Decided lately"}, rows, width, len(rows)+2)
}

func (p *pane) emptiness(width, height int) []string {
	switch {
	case p.waiting > 0:
		return p.EmptyState("Nothing matches", "`"+p.Keys.For(keys.Back)+"` clears the filter.", width, height)
	case len(p.Snapshot.Connected)+len(p.Snapshot.Callers) == 0:
		return p.EmptyState("Nothing waits for you",
			"No agent is connected yet. After `familiar connect claude` (or codex, gemini and others), "+
				"its changes to its own tools and skills come here first.", width, height)
	}
	return p.EmptyState("Nothing waits for you", "When "+p.Name()+
		" asks to change how it works, or a protected file changes, it shows up here.", width, height)
}
