package soul

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/editor"
	"familiar/tui/keys"
	"familiar/tui/markdown"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// The Soul pane's pages. The first three are files.
const (
	soulPage = iota
	identityPage
	userPage
	contextPage
	healthPage
	soulPages

	// From dashboardWidth the pane has a third column, of what is going on.
	dashboardWidth = 150
	// From companionsHeight the other two files show under SOUL.md.
	companionsHeight = 50
)

func soulPageName(page int) string {
	return [...]string{model.SoulFile, model.IdentityFile, model.UserFile, "Context", "Health"}[page]
}

// soulFile is one of the three files as last read.
type soulFile struct {
	text string
	doc  *markdown.Document
	err  error
}

// pane shows who the familiar is. Its files come straight from disk, so it needs no enforcer.
type pane struct {
	*core.App
	files    [contextPage]soulFile
	injected wire.Injection
	// shortfalls are what the harnesses in use would cut from the context.
	shortfalls []wire.Shortfall
	events     []model.Event
	feed       []model.Activity

	page   int
	pagers [soulPages]ui.Pager
	// narrow means that the card has no column, and heads the first page instead.
	narrow, dashboard bool
	// tabEnds holds the column at which each page's name ends, and listed
	// the items in the third column, for clicks.
	tabEnds                            []int
	listed                             []model.Item
	readerFrom, readerTo, readerHeight int

	filesSlot, contextSlot, shortfallsSlot, eventsSlot, feedSlot core.Slot
}

// New returns the Soul pane.
func New(a *core.App) *pane {
	return &pane{App: a}
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.Started:
		return p.readFiles()
	case core.FilesChanged:
		if msg.Has(model.SoulFile) || msg.Has(model.IdentityFile) || msg.Has(model.UserFile) {
			return p.readFiles()
		}
	case core.ViewToggled:
		p.layOut()
	case core.SnapshotChanged:
		p.layOut()
		return tea.Batch(p.fetchContext(), p.fetchShortfalls())
	case tea.WindowSizeMsg:
		p.dashboard = msg.Width >= dashboardWidth
		return tea.Batch(p.fetchEvents(), p.fetchFeed())
	case core.Entered:
		return tea.Batch(p.fetchContext(), p.fetchShortfalls(), p.fetchEvents(), p.fetchFeed())
	case core.LedgerChanged:
		return tea.Batch(p.fetchEvents(), p.fetchShortfalls())
	case core.ActivityChanged:
		return tea.Batch(p.fetchContext(), p.fetchFeed())
	}
	return nil
}

func (p *pane) readFiles() tea.Cmd {
	type read struct {
		files    [contextPage]soulFile
		identity model.Identity
	}
	workspace := p.Paths.Workspace
	return core.LoadLatest(p.App, &p.filesSlot, func(context.Context) (r read, _ error) {
		for i := range r.files {
			content, err := model.ReadFile(filepath.Join(workspace, soulPageName(i)), model.MaxDocumentBytes)
			text := model.Text(content)
			r.files[i] = soulFile{text, markdown.New(text), err}
		}
		r.identity = model.ParseIdentity(r.files[soulPage].text, r.files[identityPage].text, r.files[userPage].text)
		return r, nil
	}, func(r read, _ error) tea.Cmd {
		p.files = r.files
		if !p.Connected() {
			p.Identity = r.identity
		}
		p.layOut()
		return nil
	})
}

// follow refreshes a value from the enforcer while it is on screen.
func follow[P, R any](p *pane, visible bool, s *core.Slot, method wire.Method[P, R], params P, keep func(R)) tea.Cmd {
	if !visible || p.Front != keys.InSoul || !p.Connected() {
		return nil
	}
	return core.LoadLatest(p.App, s, core.Request(p.App, method, params), func(result R, err error) tea.Cmd {
		if err == nil {
			keep(result)
		}
		return nil
	})
}

func (p *pane) fetchContext() tea.Cmd {
	return follow(p, p.page == contextPage, &p.contextSlot, wire.Injected, wire.None{}, func(injected wire.Injection) {
		p.injected = injected
		p.layOut()
	})
}

func (p *pane) fetchShortfalls() tea.Cmd {
	return follow(p, true, &p.shortfallsSlot, wire.Shortfalls, wire.None{}, func(shortfalls []wire.Shortfall) {
		p.shortfalls = shortfalls
		p.layOut()
	})
}

func (p *pane) fetchEvents() tea.Cmd {
	return follow(p, p.dashboard, &p.eventsSlot, wire.Events, wire.EventsParams{Limit: 20},
		func(events []model.Event) { p.events = events })
}

func (p *pane) fetchFeed() tea.Cmd {
	return follow(p, p.dashboard, &p.feedSlot, wire.Activity, wire.None{},
		func(feed []model.Activity) { p.feed = feed })
}

// layOut builds the files' pages, and whichever other is showing.
func (p *pane) layOut() {
	for index := range p.files {
		p.pagers[index].Show("", p.fileBlocks(index))
	}
	switch p.page {
	case contextPage:
		p.pagers[p.page].Show("", append(ui.Page{ui.Live(p.shortfallRows)}, p.contextBlocks()...))
	case healthPage:
		p.pagers[p.page].Show("", p.healthBlocks())
	}
}

func (p *pane) fileBlocks(index int) ui.Page {
	file := p.files[index]
	name := soulPageName(index)
	content := ui.Page{ui.Live(func(width int) []string {
		var rows []string
		if p.pagers[index].Height >= 26 {
			rows = []string{""}
		}
		if p.narrow && index == soulPage {
			rows = slices.Concat(rows, p.nameRows(width, true), []string{""}, p.waitingRows(width), []string{""})
		}
		if p.drifted(name) {
			warning := "This is the file on disk, which has changed since you last accepted it. `" +
				p.Keys.For(keys.InProposals.Action()) + "` shows how."
			rows = append(append(rows,
				ui.Hang(p.Warn.Render("≠ "), ui.Style{}, p.Prose(warning, ui.MaxPiece)[0], width)...), "")
		}
		return rows
	})}
	purpose := [...]string{
		"who your familiar is and what it is for", "its name, creature and emoji",
		"who you are, so that it knows whom it serves",
	}[index]
	switch {
	case errors.Is(file.err, fs.ErrNotExist):
		return append(content, p.emptyBlock(index, "No "+name+" yet", "It says "+purpose+". `"+
			p.Keys.For(keys.Edit)+"` writes one; `familiar init` adds all that is missing."))
	case file.err != nil:
		return append(content, p.emptyBlock(index, name+" cannot be read", p.Safe(file.err.Error())))
	case file.doc == nil:
		return content
	case file.text == "":
		return append(content,
			p.emptyBlock(index, name+" is empty", "It says "+purpose+". `"+p.Keys.For(keys.Edit)+"` opens it."))
	}
	return append(content, file.doc.Blocks(p.Look))
}

func (p *pane) emptyBlock(page int, headline, advice string) ui.Blocks {
	return ui.Live(func(width int) []string {
		if p.narrow {
			return p.EmptyState(headline, advice, width, 0)
		}
		return p.EmptyState(headline, advice, width, p.pagers[page].Height-3)
	})
}

func (p *pane) drifted(file string) bool {
	return p.Connected() && slices.ContainsFunc(p.Snapshot.Items, func(item model.Item) bool {
		return item.Kind == model.KindDrift && slices.Contains(item.Files, file)
	})
}

func (p *pane) shortfallRows(width int) []string {
	if len(p.shortfalls) == 0 {
		return nil
	}
	var rows []string
	for _, shortfall := range p.shortfalls {
		rows = append(rows, ui.Hang(p.Warn.Render("! "), p.Warn, p.SafeLine(shortfall.String())+".", width)...)
	}
	return slices.Concat(rows, p.Prose(ui.Sentence(wire.ShortfallAdvice), width), []string{""})
}

func (p *pane) contextBlocks() ui.Page {
	switch in := p.injected; {
	case in.Text != "":
		return ui.Page{
			ui.Live(func(width int) []string {
				return append(ui.Hang("", p.Second, "Exactly what "+records.HarnessTitle(p.App, in.Harness)+
					" was told at its last start, "+p.Ago(in.At)+".", width), "")
			}),
			ui.Plain(&p.Text, p.Safe(in.Text)),
		}
	case !p.Connected():
		return ui.Page{
			p.emptyBlock(contextPage, "Disconnected from the enforcer", "Only it knows what the agent was last told."),
		}
	}
	return ui.Page{
		p.emptyBlock(contextPage, "No agent has started yet",
			"After `familiar connect claude` (or another harness), "+
				"this page shows exactly what the model was told at its last start."),
	}
}

func (p *pane) Disabled(act keys.Action) string {
	switch {
	case act == keys.Edit && p.page == contextPage:
		return "The context is made from the files; edit those"
	case act == keys.Copy && p.pageText() == "":
		return "This page has no text to copy"
	}
	return ""
}

func (p *pane) Label(act keys.Action, usual string) string {
	if act == keys.Down && !p.pagers[p.page].AtEnd() {
		return "scroll"
	}
	if act == keys.InProposals.Action() && p.Connected() && len(p.Snapshot.Items) > 0 {
		return "review"
	}
	if act == keys.InDigest.Action() && p.Cards > 0 {
		return "digest"
	}
	return usual
}

func (p *pane) pageText() string {
	switch p.page {
	case contextPage:
		return p.injected.Text
	case healthPage:
		return ""
	}
	return p.files[p.page].text
}

func (p *pane) Act(act keys.Action) tea.Cmd {
	switch {
	case act == keys.NextFile:
		return p.turnTo((p.page + 1) % soulPages)
	case act == keys.PrevFile:
		return p.turnTo((p.page + soulPages - 1) % soulPages)
	case act == keys.Copy:
		return p.CopyText(soulPageName(p.page), p.pageText())
	case act == keys.Edit && p.page == healthPage:
		editor.ChooseFile(p.App, append(slices.Clone(p.Snapshot.Problems), model.Problem{File: model.WardFile}))
	case act == keys.Edit:
		return editor.File(p.App, soulPageName(p.page), 0, "")
	default:
		p.pagers[p.page].Act(act)
	}
	return nil
}

func (p *pane) turnTo(page int) tea.Cmd {
	p.page = page
	p.layOut()
	return p.fetchContext()
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	switch row := (at.Y - 1) / 2; {
	case at.Wheel != 0:
		p.pagers[p.page].Scroll(at.Wheel * ui.WheelRows)
	case at.X < p.readerFrom:
		return p.turnTo(healthPage)
	case at.X >= p.readerTo && at.Y > 0 && row < len(p.listed):
		if item := p.listed[row]; item.Kind == model.KindHold {
			return core.GoTo(keys.InHolds, core.ShowItem(item.ID))
		}
		return core.GoTo(keys.InProposals, core.ShowItem(p.listed[row].ID))
	case at.X < p.readerTo && at.Y >= p.readerHeight:
		return p.turnTo(identityPage + (at.X-p.readerFrom)*2/(p.readerTo-p.readerFrom))
	case at.Y == 0:
		if page := slices.IndexFunc(p.tabEnds, func(end int) bool { return at.X-p.readerFrom < end }); page >= 0 {
			return p.turnTo(page)
		}
	}
	return nil
}

func (p *pane) Badge() (string, bool) {
	if p.Connected() && len(p.Snapshot.Problems) > 0 {
		return "!", true
	}
	return "", false
}

func (p *pane) View(width, height int) []string {
	p.readerFrom = 0
	p.readerTo = width
	p.readerHeight = height
	p.narrow = width < ui.NarrowWidth
	if p.narrow {
		return p.reader(width, height)
	}
	p.readerFrom = min(max(width*32/100, 32), 46)
	if p.dashboard {
		p.readerTo = width - max(width*28/100, 44)
	}
	card := p.Box(ui.Frame{}, p.cardRows(p.readerFrom-ui.BoxInset, height-2), p.readerFrom, height)
	middle := p.readerTo - p.readerFrom
	var below []string
	if p.page == soulPage && height >= companionsHeight {
		below = ui.Beside(p.pageBox(identityPage, ui.Frame{Title: model.IdentityFile}, middle/2, height/3),
			p.pageBox(userPage, ui.Frame{Title: model.UserFile}, middle-middle/2, height/3))
	}
	p.readerHeight = height - len(below)
	rows := ui.Beside(card, append(p.reader(middle, p.readerHeight), below...))
	if p.dashboard {
		rows = ui.Beside(rows, p.goingsOn(width-p.readerTo, height))
	}
	return rows
}

func (p *pane) pageBox(page int, f ui.Frame, width, height int) []string {
	if page < contextPage && p.files[page].doc != nil {
		// Drawing is what finds out whether anything is hidden.
		p.pagers[page].View(p.Look, width-ui.BoxInset, height-2)
		f.Foot = p.files[page].doc.Notice(p.Look)
	}
	return p.pagers[page].Boxed(p.Look, f, width, height)
}

// reader is the page in a box whose title names all five, or just this one if they do not fit.
func (p *pane) reader(width, height int) []string {
	const titleFrom = 3
	f := ui.Frame{Focused: true}
	p.tabEnds = p.tabEnds[:0]
	for page := range soulPages {
		name := soulPageName(page)
		if width < 58 && page < contextPage && page != p.page {
			name = name[:len(name)-len(".md")]
		}
		if page == p.page {
			name = p.Title.Render("▸" + name)
		} else {
			name = ansi.ResetStyle + p.Muted.Render(name)
		}
		f.Title = ui.Joined("  ", f.Title, name)
		p.tabEnds = append(p.tabEnds, titleFrom+ui.Width(f.Title)+1)
	}
	if ui.Width(f.Title) > width-2*titleFrom {
		f.Title = soulPageName(p.page)
		f.Note = fmt.Sprintf("%d/%d", p.page+1, soulPages)
		p.tabEnds = nil
	}
	return p.pageBox(p.page, f, width, height)
}
