package activity

import (
	"strconv"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/ui"
)

const (
	gap         = "  "
	startWidth  = len("15:04")
	lengthWidth = len("89 min")
	// leastGraph is the narrowest graph worth drawing.
	leastGraph = 12
)

// table lays out the rows of a day's sessions for one frame. A column of no width is left out.
type table struct {
	*core.App
	agent, project, calls, stops int
	timeline                     timeline
	// onlyAgent is set if all the sessions are one harness's, which then needs no column.
	onlyAgent string
}

func newTable(a *core.App, rows []model.Session, width int) table {
	t := table{App: a}
	// The last row is the only session, or else all of them together.
	all := rows[len(rows)-1]
	t.calls = max(len(words.Thousands(all.Calls)), len("calls"))
	t.stops = max(len(strconv.Itoa(all.Stops)), len("stops"))
	t.project = len("project")
	t.agent = len("agent")
	harnesses := map[string]bool{}
	projects := map[string]bool{}
	for _, s := range rows {
		if s.ID != "" && !harnesses[s.Harness] {
			harnesses[s.Harness] = true
			t.agent = max(t.agent, ui.Width(agentName(a, s.Harness)))
		}
		if s.ID != "" && !projects[s.Project] {
			projects[s.Project] = true
			t.project = max(t.project, ui.Width(projectName(a, s)))
		}
	}
	t.agent = min(t.agent, max(width/6, len("Claude Code")))
	if len(harnesses) == 1 {
		t.agent = 0
		t.onlyAgent = agentName(a, rows[0].Harness)
	}
	t.project = min(t.project, max(width/6, len("project")))
	room := width - t.nameWidth() - t.calls - t.stops - 3*len(gap)
	if room >= leastGraph {
		t.timeline = newTimeline(rows, room, a.Now().Location())
	}
	return t
}

// nameWidth is that of the columns before the graph.
func (t table) nameWidth() int {
	return len(ui.Joined(gap, ui.Spaces(startWidth), ui.Spaces(lengthWidth), ui.Spaces(t.agent), ui.Spaces(t.project)))
}

func right(text string, width int) string { return ui.Spaces(width-ui.Width(text)) + text }

func (t table) heads() string {
	return t.Faint.Render(ui.Joined(gap, "start", "length", ui.Fit("agent", t.agent), ui.Fit("project", t.project),
		t.timeline.hours(), right("calls", t.calls), right("stops", t.stops)))
}

func (t table) row(s model.Session, _ int) []string {
	stops := ""
	if s.Stops > 0 {
		stops = t.Warn.Render(strconv.Itoa(s.Stops))
	}
	counts := t.Text.Render(right(words.Thousands(s.Calls), t.calls)) + gap + right(stops, t.stops)
	if s.ID == "" {
		label := ui.Fit("All sessions", t.nameWidth())
		return []string{ui.Joined(gap, t.Muted.Render(label), t.timeline.graph(s, t.Muted, t.Border), counts)}
	}
	length := t.Muted.Render(s.Length())
	bars := t.Accent
	if isLive(t.App, s.Last) {
		length = t.Good.Render("● live")
		bars = t.Good
	}
	return []string{ui.Joined(gap, t.Text.Render(clockTime(t.App, s.First)), right(length, lengthWidth),
		t.Muted.Render(ui.Fit(agentName(t.App, s.Harness), t.agent)),
		t.Strong.Render(ui.Fit(projectName(t.App, s), t.project)), t.timeline.graph(s, bars, t.Border), counts)}
}
