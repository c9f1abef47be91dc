package activity

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

const (
	callsAtOnce = 300
	// keptLive is how many calls stay listed while the cursor follows the newest.
	keptLive = 3 * callsAtOnce
)

// calls lists the calls of a session on one day, or those of all sessions. The newest come first,
// and older ones are fetched as the cursor nears them.
type calls struct {
	*core.App
	stack[model.RecordedCall]
	ui.Filter
	session model.Session
	day     time.Time
	stopped bool

	// loaded is false until the first answer. newest is the seq of the latest call that the enforcer
	// has looked at for this list, and older is where the next page starts, or zero.
	loaded        bool
	newest, older int64
	// edition rises with each change of filter, so that answers to an earlier one are dropped.
	edition int
	// fetching is true while a page is on its way, and behind if calls were made meanwhile.
	fetching, behind bool
	cause            cause

	pageSlot, causeSlot core.Slot
}

func newCalls(a *core.App, session model.Session, day time.Time, stopped bool) *calls {
	c := &calls{App: a, session: session, day: day, stopped: stopped, Filter: ui.NewFilter("command, file, rule")}
	c.List.ID = func(call model.RecordedCall) string { return strconv.FormatInt(call.Seq, 10) }
	return c
}

// fetch asks for the page between two calls, has it taken in, and goes on to whatever is due next.
func (c *calls) fetch(after, before int64, take func(wire.CallPage)) tea.Cmd {
	params := wire.CallsParams{
		Session: c.session.ID, Stopped: c.stopped, Match: c.Query(), After: after, Before: before, Limit: callsAtOnce,
	}
	params.From, params.To = model.DayOf(c.day)
	edition := c.edition
	c.fetching = true
	ask := core.Request(c.App, wire.Calls, params)
	return core.LoadLatest(c.App, &c.pageSlot, ask, func(page wire.CallPage, err error) tea.Cmd {
		if edition != c.edition {
			return nil
		}
		c.fetching = false
		if err != nil {
			c.Toast.Fail(err)
			return nil
		}
		take(page)
		if c.behind {
			return tea.Batch(c.present(), c.fetchNewer())
		}
		return c.moved()
	})
}

func (c *calls) fetchFirst() tea.Cmd {
	c.edition++
	return c.fetch(0, 0, c.startWith)
}

func (c *calls) startWith(page wire.CallPage) {
	c.loaded = true
	c.newest = page.Start
	c.older = page.Next
	c.List.Set(page.Calls)
	c.List.MoveTo(0)
}

// fetchNewer adds the calls made since. A cursor on the newest call stays on the newest.
func (c *calls) fetchNewer() tea.Cmd {
	if c.behind = c.fetching; c.behind {
		return nil
	}
	return c.fetch(c.newest, 0, func(page wire.CallPage) {
		following := c.List.Cursor == 0 && !c.Reading
		switch {
		case page.Next != 0 && following:
			c.startWith(page)
		case page.Next != 0:
			// More has come than joins up with the list, which stays until the cursor is back at its top.
		default:
			c.newest = max(c.newest, page.Start)
			c.prepend(page.Calls, following)
		}
	})
}

func (c *calls) prepend(newer []model.RecordedCall, following bool) {
	c.loaded = true
	all := slices.Concat(newer, c.List.Items)
	if following && len(all) > keptLive {
		all = all[:keptLive]
		c.older = all[keptLive-1].Seq
	}
	c.List.Set(all)
	if following {
		c.List.MoveTo(0)
	}
}

func (c *calls) moved() tea.Cmd {
	var older tea.Cmd
	if c.older != 0 && !c.fetching && c.List.Cursor > len(c.List.Items)-callsAtOnce/4 {
		older = c.fetch(0, c.older, func(page wire.CallPage) {
			c.older = page.Next
			c.List.Set(append(c.List.Items, page.Calls...))
		})
	}
	if call, _ := c.List.Selected(); call.Seq == c.cause.seq {
		return older
	}
	return tea.Batch(older, c.present())
}

func (c *calls) disabled(act keys.Action) string {
	_, selected := c.List.Selected()
	switch {
	case act == keys.Earlier || act == keys.Later || act == keys.ToNotes:
		return "Go back to the sessions first, with " + c.Keys.For(keys.Back)
	case !selected && (act == keys.Open || act == keys.Copy):
		return "No call is selected"
	}
	return ""
}

func (c *calls) label(act keys.Action, usual string) string {
	switch {
	case act == keys.Open && c.lead().label != "":
		return c.lead().label
	case act == keys.Open && c.Reading:
		return ""
	case act == keys.Back:
		return "back"
	case act == keys.Stops && c.stopped:
		return "all calls"
	}
	return usual
}

func (c *calls) act(act keys.Action) tea.Cmd {
	call, _ := c.List.Selected()
	was := c.List.Cursor
	switch {
	case act == keys.Open && c.lead().label != "":
		return core.GoTo(c.lead().To, c.lead().Msg)
	case act == keys.Stops:
		c.stopped = !c.stopped
		c.Reading = false
		return c.fetchFirst()
	case act == keys.Filter:
		c.Active = true
		c.Reading = false
	case act == keys.Copy:
		return c.CopyText("the call", call.Text)
	case !c.Act(act) && (act == keys.Back || act == keys.Left) && c.Clear():
		return c.fetchFirst()
	case was > 0 && c.List.Cursor == 0:
		return tea.Batch(c.moved(), c.fetchNewer())
	}
	return c.moved()
}

func (c *calls) view(width, height int) []string {
	title := "All sessions"
	if c.session.ID != "" {
		title = sessionTitle(c.App, c.session)
	}
	top := ui.Frame{Title: c.Caption(c.Look, title), Note: dayName(c.App, c.day)}
	if c.stopped {
		top.Note = ui.Dotted("stops only", top.Note)
	}
	call, selected := c.List.Selected()
	if !selected {
		return c.Box(top, c.emptyState(width-ui.BoxInset, height-2), width, height)
	}
	top.Foot = fmt.Sprintf("%d of %d", c.List.Cursor+1, len(c.List.Items))
	if c.older != 0 {
		top.Foot += "+"
	}
	if isLive(c.App, c.List.Items[0].At) {
		top.Foot = c.Good.Render("● live") + c.Muted.Render(" · "+top.Foot)
	}
	// A short list leaves the rest to the detail.
	listHeight := min(height-min(max(height/3, 8), 12), max(len(c.List.Items)+2, height/3))
	return c.boxes(c.Look, layout[model.RecordedCall]{
		top: top, bottom: ui.Frame{Title: c.SafeLine(call.Tool), Note: call.Item},
		width: width, height: height, listHeight: listHeight, draw: c.row,
	})
}

func (c *calls) emptyState(width, height int) []string {
	switch {
	case !c.loaded:
		return nil
	case c.older != 0:
		return c.EmptyState("Looking through older calls…", "", width, height)
	case c.Query() != "":
		return c.EmptyState("No call matches", "`"+c.Keys.For(keys.Back)+"` clears the filter.", width, height)
	}
	return c.EmptyState("Nothing was stopped", "`"+c.Keys.For(keys.Stops)+"` shows all the calls.", width, height)
}

// row dims the calls that only read or name nothing, so that the work stands out.
func (c *calls) row(call model.RecordedCall, width int) []string {
	text := c.Text
	if call.Rule == model.RuleReading || call.Effect == model.Allow && call.Text == call.Tool {
		text = c.Muted
	}
	who := ""
	if c.session.ID == "" {
		who = c.Muted.Render(ui.Fit(agentName(c.App, call.Harness), len("Claude Code")))
	}
	prompt := " "
	if call.Kind == model.ToolShell {
		prompt = c.Faint.Render("$")
	}
	line := ui.Joined(" ", c.Faint.Render(call.At.In(c.Now().Location()).Format(time.TimeOnly)), who, prompt,
		text.Render(c.SafeLine(call.Line())))
	return []string{ui.Spread(line, outcome(c.App, call.Activity), width)}
}
