package activity

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// pane shows a day, or in front of it some of that day's calls.
type pane struct {
	*core.App
	day *day
	// calls is nil while the day shows.
	calls *calls
}

// New returns the Activity pane.
func New(a *core.App) *pane { return &pane{App: a, day: newDay(a)} }

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	if p.Front != keys.InActivity || !p.Connected() {
		return nil
	}
	switch msg := msg.(type) {
	case core.Entered, core.ActivityChanged, core.LedgerChanged:
		if p.calls != nil {
			return tea.Batch(p.calls.fetchNewer(), p.calls.present())
		}
		return p.day.fetch()
	case core.ShowDay:
		p.calls = nil
		return p.day.turnTo(msg.At)
	case core.ShowSession:
		return p.find(msg.Name)
	}
	return nil
}

// find opens a session on the day of its last call.
func (p *pane) find(name string) tea.Cmd {
	last := core.Request(p.App, wire.Calls, wire.CallsParams{Session: name, Limit: 1})
	return core.Load(p.App, last, func(page wire.CallPage, err error) tea.Cmd {
		if len(page.Calls) == 0 {
			p.Toast.Notice("No call of that session is on record")
			return nil
		}
		from, to := model.DayOf(page.Calls[0].At.In(p.Now().Location()))
		ask := core.Request(p.App, wire.Sessions, wire.SessionsParams{From: from, To: to, Session: name, Brief: true})
		return core.Load(p.App, ask, func(list wire.SessionList, err error) tea.Cmd {
			if len(list.Sessions) == 0 {
				return nil
			}
			turned := p.day.turnTo(from)
			p.day.wanted = list.Sessions[0].ID
			return tea.Batch(turned, p.open(list.Sessions[0], from, false).fetchFirst())
		})
	})
}

func (p *pane) open(session model.Session, day time.Time, stopped bool) *calls {
	p.calls = newCalls(p.App, session, day, stopped)
	return p.calls
}

func (p *pane) Act(act keys.Action) tea.Cmd {
	if c := p.calls; c != nil {
		if (act == keys.Back || act == keys.Left) && !c.Reading && c.Query() == "" {
			p.calls = nil
			return p.day.fetch()
		}
		return c.act(act)
	}
	session, _ := p.day.List.Selected()
	switch act {
	case keys.Open, keys.Stops:
		return p.open(session, p.day.shown, act == keys.Stops).fetchFirst()
	case keys.Filter:
		c := p.open(session, p.day.shown, false)
		c.Active = true
		return c.fetchFirst()
	}
	return p.day.act(act)
}

func (p *pane) Disabled(act keys.Action) string {
	if p.calls != nil {
		return p.calls.disabled(act)
	}
	return p.day.disabled(act)
}

func (p *pane) Label(act keys.Action, usual string) string {
	switch {
	case p.calls != nil:
		return p.calls.label(act, usual)
	case act == keys.Open:
		return "calls"
	case act == keys.Back && p.day.Reading:
		return "back"
	}
	return usual
}

func (p *pane) Typing() bool { return p.calls != nil && p.calls.Typing() }

func (p *pane) Typed(msg tea.Msg) tea.Cmd {
	if p.calls.Take(msg, p.calls.List.Act) {
		return p.calls.fetchFirst()
	}
	return p.calls.moved()
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	if p.calls != nil {
		p.calls.point(at)
		return p.calls.moved()
	}
	p.day.point(at)
	return p.day.moved()
}

func (p *pane) Badge() (string, bool) { return "", false }

func (p *pane) View(width, height int) []string {
	if rows := p.Offline(width, height); rows != nil {
		return rows
	}
	if p.calls != nil {
		return p.calls.view(width, height)
	}
	return p.day.view(width, height)
}
