package activity

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// liveFor is how long after its last call a session is taken to be running.
const liveFor = 2 * time.Minute

// day lists the sessions of one day, newest first. If there are several, a last row with no id stands for them all.
type day struct {
	*core.App
	stack[model.Session]
	// chosen is a moment of the day that the person turned to. While it is zero, the latest day with calls shows.
	chosen time.Time
	// shown is the start of the day that list is about. It is zero until the first answer.
	shown time.Time
	list  wire.SessionList
	// wanted is the id of a session to select when it is listed.
	wanted string
	// told is the selection with its commands, stops and notes.
	told model.Session

	listSlot, toldSlot core.Slot
}

func newDay(a *core.App) *day {
	d := &day{App: a}
	d.List.ID = func(s model.Session) string { return s.ID }
	return d
}

func (d *day) turnTo(at time.Time) tea.Cmd {
	d.chosen = at.In(d.Now().Location())
	if today, _ := model.DayOf(d.Now()); !at.Before(today) {
		d.chosen = time.Time{}
	}
	d.Reading = false
	return d.fetch()
}

func (d *day) fetch() tea.Cmd { return d.fetchDayOf(cmp.Or(d.chosen, d.Now())) }

func (d *day) fetchDayOf(at time.Time) tea.Cmd {
	from, to := model.DayOf(at.In(d.Now().Location()))
	ask := core.Request(d.App, wire.Sessions, wire.SessionsParams{From: from, To: to, Brief: true})
	return core.LoadLatest(d.App, &d.listSlot, ask, func(list wire.SessionList, err error) tea.Cmd {
		switch {
		case err != nil:
			d.Toast.Fail(err)
			return nil
		case d.listSlot.Busy && !from.Equal(d.shown):
			return nil // a later request is on its way
		case len(list.Sessions) == 0 && d.chosen.IsZero() && !list.Earlier.IsZero():
			return d.fetchDayOf(list.Earlier)
		}
		d.relist(from, list)
		return d.fetchTold()
	})
}

func (d *day) relist(from time.Time, list wire.SessionList) {
	if !from.Equal(d.shown) {
		d.List.Set(nil)
	}
	d.shown = from
	d.list = list
	rows := slices.Clone(list.Sessions)
	slices.Reverse(rows)
	if len(rows) > 1 {
		rows = append(rows, together(list.Sessions))
	}
	d.List.Set(rows)
	if d.wanted != "" && d.List.SelectID(d.wanted) {
		d.wanted = ""
	}
}

// together adds sessions up.
func together(sessions []model.Session) model.Session {
	all := model.Session{First: sessions[0].First}
	for _, s := range sessions {
		all.Calls += s.Calls
		all.Stops += s.Stops
		all.Quarters = append(all.Quarters, s.Quarters...)
		if s.Last.After(all.Last) {
			all.Last = s.Last
		}
	}
	return all
}

func (d *day) fetchTold() tea.Cmd {
	session, selected := d.List.Selected()
	if !selected || session.ID == "" {
		d.told = session
		d.Detail.Show("", d.dayPage())
		return nil
	}
	from, to := model.DayOf(d.shown)
	ask := core.Request(d.App, wire.Sessions, wire.SessionsParams{From: from, To: to, Session: session.ID})
	return core.LoadLatest(d.App, &d.toldSlot, ask, func(list wire.SessionList, _ error) tea.Cmd {
		if now, _ := d.List.Selected(); now.ID == session.ID && len(list.Sessions) > 0 {
			d.told = list.Sessions[0]
			d.Detail.Show(session.ID, d.sessionPage(d.told))
		}
		return nil
	})
}

func (d *day) moved() tea.Cmd {
	if session, _ := d.List.Selected(); session.ID == d.told.ID {
		return nil
	}
	return d.fetchTold()
}

func (d *day) disabled(act keys.Action) string {
	session, selected := d.List.Selected()
	switch {
	case act == keys.Earlier && d.list.Earlier.IsZero():
		return "No earlier day has calls"
	case act == keys.Later && d.list.Later.IsZero():
		return "No later day has calls"
	case !selected && slices.Contains([]keys.Action{keys.Open, keys.Stops, keys.Filter}, act):
		return "This day has no calls"
	case act == keys.Stops && session.Stops == 0:
		return "Nothing was stopped"
	case act == keys.ToNotes && len(d.told.Remembered) == 0:
		return "Select a session that remembered something"
	case act == keys.Copy && session.ID == "":
		return "No session is selected"
	}
	return ""
}

func (d *day) act(act keys.Action) tea.Cmd {
	switch act {
	case keys.Earlier:
		return d.turnTo(d.list.Earlier)
	case keys.Later:
		return d.turnTo(d.list.Later)
	case keys.ToNotes:
		note := d.told.Remembered[0]
		source := model.Citation{Day: note.Day, File: note.File, Line: note.Line, Text: note.Text}
		return core.GoTo(keys.InLogs, core.ShowSource{Source: source})
	case keys.Copy:
		session, _ := d.List.Selected()
		return d.CopyText("the session's id", cmp.Or(session.Name, session.ID))
	}
	d.Act(act)
	return d.moved()
}

func (d *day) view(width, height int) []string {
	if d.shown.IsZero() {
		return d.Box(ui.Frame{}, nil, width, height)
	}
	top := ui.Frame{Title: dayName(d.App, d.shown)}
	if len(d.list.Sessions) == 0 {
		return d.Box(top, d.emptyState(width-ui.BoxInset, height-2), width, height)
	}
	table := newTable(d.App, d.List.Items, width-ui.BoxInset-ui.Gutter)
	top.Note = ui.Joined(" of ", words.Count(len(d.list.Sessions), "session"), table.onlyAgent)
	bottom := ui.Frame{Title: "All sessions"}
	if d.told.ID != "" {
		span := clockTime(d.App, d.told.First) + " to " + clockTime(d.App, d.told.Last)
		bottom = ui.Frame{Title: sessionTitle(d.App, d.told), Note: ui.Dotted(span, d.told.ID)}
	}
	const bordersAndHeads = 3
	return d.boxes(d.Look, layout[model.Session]{
		top: top, bottom: bottom, width: width, height: height,
		listHeight: min(len(d.List.Items)+bordersAndHeads, height/2),
		heads:      []string{ui.Spaces(ui.Gutter) + table.heads()},
		draw:       table.row,
	})
}

func (d *day) emptyState(width, height int) []string {
	if d.list.Earlier.IsZero() && d.list.Later.IsZero() {
		return d.EmptyState("No agent has worked here yet", "Once `familiar connect` has put an agent under the ward, "+
			"each of its sessions shows here: what it changed, what it ran and what was stopped.", width, height)
	}
	return d.EmptyState("A quiet day", "No agent made a call. `"+d.Keys.For(keys.Earlier)+"` and `"+
		d.Keys.For(keys.Later)+"` go to the days that have some.", width, height)
}

// dayName is the date of the day that starts at a time, with "Today" or "Yesterday" if it is that.
func dayName(a *core.App, start time.Time) string {
	today, tomorrow := model.DayOf(a.Now())
	a.RedrawAt(tomorrow)
	name := ""
	if _, end := model.DayOf(start); start.Equal(today) {
		name = "Today"
	} else if end.Equal(today) {
		name = "Yesterday"
	}
	return ui.Dotted(name, ui.LongDay(start.Format(time.DateOnly)))
}

func sessionTitle(a *core.App, s model.Session) string {
	return ui.Sentence(agentName(a, s.Harness)) + " in " + projectName(a, s)
}

func agentName(a *core.App, harness string) string {
	return cmp.Or(records.HarnessTitle(a, harness), "An agent")
}

func projectName(a *core.App, s model.Session) string { return a.SafeLine(filepath.Base(s.Project)) }

// isLive reports whether a call is so recent that its session is probably running.
func isLive(a *core.App, lastCall time.Time) bool {
	a.RedrawAt(lastCall.Add(liveFor))
	return a.Now().Sub(lastCall) < liveFor
}

func clockTime(a *core.App, at time.Time) string { return at.In(a.Now().Location()).Format("15:04") }
