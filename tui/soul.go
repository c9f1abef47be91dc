package tui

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
	doc  *markdown
	err  error
}

// soulPane shows who the familiar is. Its files come straight from disk, so it needs no enforcer.
type soulPane struct {
	*app
	files    [contextPage]soulFile
	injected wire.Injection
	events   []model.Event
	feed     []model.Activity

	page   int
	pagers [soulPages]pager
	// narrow means that the card has no column, and heads the first page instead.
	narrow, dashboard bool
	// tabEnds holds the column at which each page's name ends, and listed
	// the items in the third column, for clicks.
	tabEnds                            []int
	listed                             []model.Item
	readerFrom, readerTo, readerHeight int

	filesSlot, contextSlot, eventsSlot, feedSlot slot
}

func newSoulPane(a *app) *soulPane {
	return &soulPane{app: a}
}

func (p *soulPane) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case started:
		return p.readFiles()
	case filesChanged:
		if msg.has(model.SoulFile) || msg.has(model.IdentityFile) || msg.has(model.UserFile) {
			return p.readFiles()
		}
	case viewToggled:
		p.layOut()
	case snapshotChanged:
		p.layOut()
		return p.fetchContext()
	case tea.WindowSizeMsg:
		p.dashboard = msg.Width >= dashboardWidth
		return tea.Batch(p.fetchEvents(), p.fetchFeed())
	case entered:
		return tea.Batch(p.fetchContext(), p.fetchEvents(), p.fetchFeed())
	case ledgerChanged:
		return p.fetchEvents()
	case activityChanged:
		return tea.Batch(p.fetchContext(), p.fetchFeed())
	}
	return nil
}

func (p *soulPane) readFiles() tea.Cmd {
	type read struct {
		files    [contextPage]soulFile
		identity model.Identity
	}
	workspace := p.paths.Workspace
	return reload(p.app, &p.filesSlot, func(context.Context) (r read, _ error) {
		for i := range r.files {
			content, err := model.ReadFile(filepath.Join(workspace, soulPageName(i)), model.MaxDocumentBytes)
			text := model.Text(content)
			r.files[i] = soulFile{text, newMarkdown(text), err}
		}
		r.identity = model.ParseIdentity(r.files[soulPage].text, r.files[identityPage].text, r.files[userPage].text)
		return r, nil
	}, func(r read, _ error) tea.Cmd {
		if p.files = r.files; !p.connected() {
			p.identity = r.identity
		}
		p.layOut()
		return nil
	})
}

// follow refreshes a value from the enforcer while it is on screen.
func follow[P, R any](p *soulPane, visible bool, s *slot, method wire.Method[P, R], params P, keep func(R)) tea.Cmd {
	if !visible || p.front != inSoul || !p.connected() {
		return nil
	}
	return reload(p.app, s, asking(p.app, method, params), func(result R, err error) tea.Cmd {
		if err == nil {
			keep(result)
		}
		return nil
	})
}

func (p *soulPane) fetchContext() tea.Cmd {
	return follow(p, p.page == contextPage, &p.contextSlot, wire.Injected, wire.None{}, func(injected wire.Injection) {
		p.injected = injected
		p.layOut()
	})
}

func (p *soulPane) fetchEvents() tea.Cmd {
	return follow(p, p.dashboard, &p.eventsSlot, wire.Events, wire.EventsParams{Limit: 20}, func(events []model.Event) { p.events = events })
}

func (p *soulPane) fetchFeed() tea.Cmd {
	return follow(p, p.dashboard, &p.feedSlot, wire.Activity, wire.None{}, func(feed []model.Activity) { p.feed = feed })
}

// layOut builds the files' pages, and whichever other is showing.
func (p *soulPane) layOut() {
	for index := range p.files {
		p.pagers[index].show("", p.fileBlocks(index))
	}
	switch p.page {
	case contextPage:
		p.pagers[p.page].show("", p.contextBlocks())
	case healthPage:
		p.pagers[p.page].show("", p.healthBlocks())
	}
}

func (p *soulPane) fileBlocks(index int) page {
	file := p.files[index]
	name := soulPageName(index)
	content := page{block(func(width int) []string {
		var rows []string
		if p.pagers[index].height >= 26 {
			rows = []string{""}
		}
		if p.narrow && index == soulPage {
			rows = slices.Concat(rows, p.nameRows(width, true), []string{""}, p.waitingRows(width), []string{""})
		}
		if p.drifted(name) {
			warning := "This is the file on disk, which has changed since you last accepted it. `" + p.keys.key(inProposals.action()) + "` shows how."
			rows = append(append(rows, hang(p.warn.on("≠ "), ink{}, p.prose(warning, maxPiece)[0], width)...), "")
		}
		return rows
	})}
	purpose := [...]string{"who your familiar is and what it is for", "its name, creature and emoji", "who you are, so that it knows whom it serves"}[index]
	switch {
	case errors.Is(file.err, fs.ErrNotExist):
		return append(content, p.calmBlock(index, "No "+name+" yet", "It says "+purpose+". `"+p.keys.key(actEdit)+"` writes one; `familiar init` adds all that is missing."))
	case file.err != nil:
		return append(content, p.calmBlock(index, name+" cannot be read", p.safe(file.err.Error())))
	case file.doc == nil:
		return content
	case file.text == "":
		return append(content, p.calmBlock(index, name+" is empty", "It says "+purpose+". `"+p.keys.key(actEdit)+"` opens it."))
	}
	return append(content, file.doc.blocks(p.look))
}

func (p *soulPane) calmBlock(page int, headline, advice string) pagerBlocks {
	return block(func(width int) []string {
		if p.narrow {
			return p.calm(headline, advice, width, 0)
		}
		return p.calm(headline, advice, width, p.pagers[page].height-3)
	})
}

func (p *soulPane) drifted(file string) bool {
	return p.connected() && slices.ContainsFunc(p.snapshot.Items, func(item model.Item) bool {
		return item.Kind == model.KindDrift && slices.Contains(item.Files, file)
	})
}

func (p *soulPane) contextBlocks() page {
	switch in := p.injected; {
	case in.Text != "":
		return page{
			block(func(width int) []string {
				return append(hang("", p.second, "Exactly what "+p.harnessTitle(in.Harness)+" was told at its last start, "+p.ago(in.At)+".", width), "")
			}),
			plain(&p.text, p.safe(in.Text)),
		}
	case !p.connected():
		return page{p.calmBlock(contextPage, "Disconnected from the enforcer", "Only it knows what the agent was last told.")}
	}
	return page{p.calmBlock(contextPage, "No agent has started yet", "After `familiar connect claude` (or another harness), this page shows exactly what the model was told at its last start.")}
}

func (p *soulPane) disabled(act action) string {
	switch {
	case act == actEdit && p.page == contextPage:
		return "The context is made from the files; edit those"
	case act == actCopy && p.pageText() == "":
		return "This page has no text to copy"
	}
	return ""
}

func (p *soulPane) label(act action, usual string) string {
	if act == actDown && !p.pagers[p.page].atEnd() {
		return "scroll"
	}
	if act == inProposals.action() && p.connected() && len(p.snapshot.Items) > 0 {
		return "review"
	}
	return usual
}

func (p *soulPane) pageText() string {
	switch p.page {
	case contextPage:
		return p.injected.Text
	case healthPage:
		return ""
	}
	return p.files[p.page].text
}

func (p *soulPane) act(act action) tea.Cmd {
	switch {
	case act == actNextFile:
		return p.turnTo((p.page + 1) % soulPages)
	case act == actPrevFile:
		return p.turnTo((p.page + soulPages - 1) % soulPages)
	case act == actCopy:
		return p.copyText(soulPageName(p.page), p.pageText())
	case act == actEdit && p.page == healthPage:
		p.chooseFile(append(slices.Clone(p.snapshot.Problems), model.Problem{File: model.WardFile}))
	case act == actEdit:
		return p.editFile(soulPageName(p.page), 0, "")
	default:
		p.pagers[p.page].act(act)
	}
	return nil
}

func (p *soulPane) turnTo(page int) tea.Cmd {
	p.page = page
	p.layOut()
	return p.fetchContext()
}

func (p *soulPane) point(at pointer) tea.Cmd {
	switch row := (at.y - 1) / 2; {
	case at.wheel != 0:
		p.pagers[p.page].scroll(at.wheel * wheelRows)
	case at.x < p.readerFrom:
		return p.turnTo(healthPage)
	case at.x >= p.readerTo && at.y > 0 && row < len(p.listed):
		if item := p.listed[row]; item.Kind == model.KindHold {
			return goTo(inHolds, wanted(item.ID))
		}
		return goTo(inProposals, wanted(p.listed[row].ID))
	case at.x < p.readerTo && at.y >= p.readerHeight:
		return p.turnTo(identityPage + (at.x-p.readerFrom)*2/(p.readerTo-p.readerFrom))
	case at.y == 0:
		if page := slices.IndexFunc(p.tabEnds, func(end int) bool { return at.x-p.readerFrom < end }); page >= 0 {
			return p.turnTo(page)
		}
	}
	return nil
}

func (p *soulPane) badge() (string, bool) {
	if p.connected() && len(p.snapshot.Problems) > 0 {
		return "!", true
	}
	return "", false
}

func (p *soulPane) view(width, height int) []string {
	p.readerFrom = 0
	p.readerTo = width
	p.readerHeight = height
	if p.narrow = width < narrowWidth; p.narrow {
		return p.reader(width, height)
	}
	p.readerFrom = min(max(width*32/100, 32), 46)
	if p.dashboard {
		p.readerTo = width - max(width*28/100, 44)
	}
	card := p.box(frame{}, p.cardRows(p.readerFrom-boxInset, height-2), p.readerFrom, height)
	middle := p.readerTo - p.readerFrom
	var below []string
	if p.page == soulPage && height >= companionsHeight {
		below = beside(p.pageBox(identityPage, frame{title: model.IdentityFile}, middle/2, height/3),
			p.pageBox(userPage, frame{title: model.UserFile}, middle-middle/2, height/3))
	}
	p.readerHeight = height - len(below)
	rows := beside(card, append(p.reader(middle, p.readerHeight), below...))
	if p.dashboard {
		rows = beside(rows, p.goingsOn(width-p.readerTo, height))
	}
	return rows
}

func (p *soulPane) pageBox(page int, f frame, width, height int) []string {
	if page < contextPage && p.files[page].doc != nil {
		// Drawing is what finds out whether anything is hidden.
		p.pagers[page].view(p.look, width-boxInset, height-2)
		f.foot = p.files[page].doc.notice(p.look)
	}
	return p.pagers[page].boxed(p.look, f, width, height)
}

// reader is the page in a box whose title names all five, or just this one if they do not fit.
func (p *soulPane) reader(width, height int) []string {
	const titleFrom = 3
	f := frame{focused: true}
	p.tabEnds = p.tabEnds[:0]
	for page := range soulPages {
		name := soulPageName(page)
		if width < 58 && page < contextPage && page != p.page {
			name = name[:len(name)-len(".md")]
		}
		if page == p.page {
			name = p.title.on("▸" + name)
		} else {
			name = ansi.ResetStyle + p.muted.on(name)
		}
		f.title = joined("  ", f.title, name)
		p.tabEnds = append(p.tabEnds, titleFrom+cellsOf(f.title)+1)
	}
	if cellsOf(f.title) > width-2*titleFrom {
		f.title = soulPageName(p.page)
		f.note = fmt.Sprintf("%d/%d", p.page+1, soulPages)
		p.tabEnds = nil
	}
	return p.pageBox(p.page, f, width, height)
}
