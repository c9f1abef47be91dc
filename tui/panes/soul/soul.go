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

	// From dashboardWidth the pane gives the news a column of its own.
	dashboardWidth = 150
	// leastPage is the rows that the news leaves to the page below it, on all but the smallest screens.
	leastPage = 6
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
	board    board
	// reading means that the person has scrolled, so the news above SOUL.md has made way.
	reading bool

	page   int
	pagers [soulPages]ui.Pager
	// narrow means that the card has no column, and heads the first page instead.
	narrow bool
	// tabEnds holds the column at which each page's name ends, and the rest where the boxes were, for clicks.
	tabEnds                                               []int
	cardTo, readerFrom, readerTop, readerTo, readerHeight int

	filesSlot, contextSlot, shortfallsSlot core.Slot
}

// New returns the Soul pane.
func New(a *core.App) *pane {
	return &pane{App: a, board: board{news: news{App: a, recent: recent{app: a}}}}
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	return tea.Batch(p.follow(msg), p.board.recent.follow(msg))
}

func (p *pane) follow(msg tea.Msg) tea.Cmd {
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
	case core.Entered:
		p.reading = false
		return tea.Batch(p.fetchContext(), p.fetchShortfalls())
	case core.LedgerChanged:
		return p.fetchShortfalls()
	case core.ActivityChanged:
		return p.fetchContext()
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
		p.board.shortfalls = shortfalls
		p.layOut()
	})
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
			rows = slices.Concat(rows, p.nameRows(width, true), []string{""})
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
	if len(p.board.shortfalls) == 0 {
		return nil
	}
	var rows []string
	for _, shortfall := range p.board.shortfalls {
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
	case act == keys.FirstNews && len(p.board.lines()) == 0:
		return "There is no news"
	case act == keys.Copy && p.pageText() == "":
		return "This page has no text to copy"
	}
	return ""
}

func (p *pane) Label(act keys.Action, usual string) string {
	if act == keys.Back && p.reading {
		return "news"
	}
	if act == keys.Down && !p.pagers[p.page].AtEnd() {
		return "scroll"
	}
	if act == keys.InProposals.Action() && p.Connected() && len(p.Snapshot.Items) > 0 {
		return "review"
	}
	if act == keys.InDigest.Action() && len(p.Cards) > 0 {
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
	case act == keys.FirstNews:
		return p.goBy(p.board.lines()[0].key)
	case act == keys.CheckMemory:
		return core.GoTo(keys.InMemory, core.ShowCheck{})
	case act == keys.ShowHealth:
		return p.turnTo(healthPage)
	case act == keys.ShowContext:
		return p.turnTo(contextPage)
	case act == keys.Back:
		p.pagers[soulPage].GoTo(0)
		return p.turnTo(soulPage)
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
		p.scroll(func(pager *ui.Pager) { pager.Act(act) })
	}
	return nil
}

// scroll gives SOUL.md the room of the news on the first step down, and gives it back on a step up from the top.
func (p *pane) scroll(move func(*ui.Pager)) {
	pager := &p.pagers[p.page]
	was := pager.Top
	move(pager)
	switch {
	case p.page != soulPage:
	case p.readerTop > 0 && pager.Top != was:
		p.reading = true
	case pager.Top == was && was.Block == 0:
		p.reading = false
	}
}

// Toward leads a pane's digit to what the news says of that pane.
func (p *pane) Toward(to keys.Scope) tea.Msg {
	for _, l := range p.board.lines() {
		if l.key == to.Action() {
			return l.show
		}
	}
	return nil
}

// goBy does what the key of a line of news does.
func (p *pane) goBy(key keys.Action) tea.Cmd {
	for i := range keys.PaneNames() {
		if to := keys.Scope(1 << i); to.Action() == key {
			return core.GoTo(to, p.Toward(to))
		}
	}
	return p.Act(key)
}

func (p *pane) turnTo(page int) tea.Cmd {
	p.page = page
	p.reading = false
	p.layOut()
	return p.fetchContext()
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	onNews := at.X >= p.cardTo && (at.X < p.readerFrom || at.Y < p.readerTop)
	switch row := at.Y - 1; {
	case at.Wheel != 0:
		p.scroll(func(pager *ui.Pager) { pager.Scroll(at.Wheel * ui.WheelRows) })
	case at.X < p.cardTo:
		return p.turnTo(healthPage)
	case onNews:
		if ways := p.board.keyOfRow; row >= 0 && row < len(ways) && ways[row] != "" {
			return p.goBy(ways[row])
		}
	case at.Y >= p.readerTop+p.readerHeight:
		return p.turnTo(identityPage + (at.X-p.readerFrom)*2/(p.readerTo-p.readerFrom))
	case at.Y == p.readerTop:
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
	p.narrow = width < ui.NarrowWidth
	p.cardTo = 0
	rows := make([]string, height)
	if !p.narrow {
		p.cardTo = min(max(width*32/100, 32), 46)
		rows = p.Box(ui.Frame{}, p.cardRows(p.cardTo-ui.BoxInset, height-2), p.cardTo, height)
	}
	p.readerFrom = p.cardTo
	p.readerTo = width
	var above []string
	switch {
	case width >= dashboardWidth:
		p.readerFrom += (width - p.cardTo) / 2
		rows = ui.Beside(rows, p.board.view(p.readerFrom-p.cardTo, height, height))
	case p.page == soulPage && !p.reading && height > leastPage:
		above = p.board.view(width-p.cardTo, 0, height-max(min(leastPage, height/3), height/4, 3))
	}
	p.readerTop = len(above)
	return ui.Beside(rows, append(above, p.pages(width-p.readerFrom, height-len(above))...))
}

// pages is the reader and, on a tall screen, the other two files under SOUL.md.
func (p *pane) pages(width, height int) []string {
	var below []string
	if p.page == soulPage && height >= companionsHeight {
		below = ui.Beside(p.pageBox(identityPage, ui.Frame{Title: model.IdentityFile}, width/2, height/3),
			p.pageBox(userPage, ui.Frame{Title: model.UserFile}, width-width/2, height/3))
	}
	p.readerHeight = height - len(below)
	return append(p.reader(width, p.readerHeight), below...)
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
	f := ui.Frame{Focused: p.readerTop == 0}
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
