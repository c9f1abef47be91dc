package logs

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/recall"
	"familiar/tui/core"
	"familiar/tui/excerpts"
	"familiar/tui/keys"
)

const (
	// firstResults is how many results a keystroke asks for. More are fetched as the cursor nears their end.
	firstResults = 20
	lookAhead    = 8
)

// search asks the index, and keeps it up to date in the background.
type search struct {
	app   *core.App
	exact bool
	// before is the list that the search was opened from, and origin the pane, if that was another.
	before logMode
	origin keys.Scope

	asked excerpts.Query
	limit int
	// cancel ends the search under way, whose answer nobody wants once the query has changed.
	cancel   context.CancelFunc
	indexing bool
}

// result is what a search says about an entry, beyond the entry itself.
type result struct {
	recall.Result
	// isNewer means that it is the later of two results that disagree.
	isNewer bool
}

// ask returns the work of answering a query.
func (s *search) ask(query excerpts.Query) func(context.Context) (listing, error) {
	if query != s.asked {
		s.asked = query
		s.limit = firstResults
		if s.cancel != nil {
			s.cancel()
		}
	}
	wanted, cancel := context.WithCancel(context.Background())
	s.cancel = cancel
	searcher := s.app.Searcher
	q := query.Recall()
	q.Limit = s.limit
	if file := s.app.Memory.File; file != nil {
		q.MemoryFile = file.Path
	}
	return func(ctx context.Context) (listing, error) {
		if q.Text == "" {
			return listing{}, nil
		}
		defer context.AfterFunc(ctx, cancel)()
		answer, err := searcher.Search(wanted, q)
		return listingOf(answer, q.Limit), err
	}
}

func listingOf(answer recall.Answer, limit int) listing {
	l := listing{entries: len(answer.Results), behind: answer.Behind}
	if answer.More {
		l.cutAt = limit
	}
	newer := map[string]bool{}
	for _, found := range answer.Results {
		if found.Newer != nil {
			newer[found.Newer.ID] = true
		}
	}
	for _, found := range answer.Results {
		r := &result{Result: found, isNewer: newer[found.ID]}
		l.rows = append(l.rows, logRow{entry: &r.Entry, result: r})
	}
	l.report(answer.Problems)
	return l
}

// widen raises the limit if the cursor is near the end of results that it cut short.
func (s *search) widen(l *listing, cursor int) bool {
	if l.cutAt == 0 || l.cutAt != s.limit || l.subject.query != s.asked || cursor+lookAhead < l.entries {
		return false
	}
	s.limit *= 4
	return true
}

// index brings the index up to date, unless that is under way. Searches go on meanwhile,
// and still answer if it fails.
func (s *search) index() tea.Cmd {
	if s.indexing {
		return nil
	}
	s.indexing = true
	searcher := s.app.Searcher
	update := func(ctx context.Context) (struct{}, error) { return struct{}{}, searcher.Update(ctx) }
	return core.Load(s.app, update, func(struct{}, error) tea.Cmd {
		s.indexing = false
		return nil
	})
}

// openSearch puts the cursor in the query. From another list or pane it starts a new one.
func (p *pane) openSearch(origin keys.Scope) tea.Cmd {
	if p.mode != modeSearch || origin != keys.InLogs {
		p.Clear()
		p.search.origin = origin
	}
	if p.mode != modeSearch {
		p.search.before = p.mode
	}
	p.Active = true
	return tea.Batch(p.switchTo(modeSearch), p.search.index())
}

// leaveSearch returns to where the search was opened.
func (p *pane) leaveSearch() tea.Cmd {
	cmd := p.switchTo(p.search.before)
	if p.search.origin == keys.InLogs {
		return cmd
	}
	return tea.Batch(cmd, core.GoTo(p.search.origin, nil))
}

// visit shows an entry in its place. From a search, going back then leads to the same result.
func (p *pane) visit(row logRow) tea.Cmd {
	e := row.entry
	if e.InMemory() {
		return core.GoTo(keys.InMemory, core.ShowNote{ID: e.ID, File: e.File, Line: e.Line, From: keys.InLogs})
	}
	p.day = e.Day
	p.target = e.Citation()
	if p.mode != modeSearch {
		return p.switchTo(modeDay)
	}
	p.places[p.subject()] = row.id()
	p.mode = modeDay
	p.split.Reading = false
	return p.arrange()
}
