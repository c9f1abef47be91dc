package activity

import (
	"fmt"
	"slices"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/keys"
	"familiar/tui/ui"
)

const (
	labelWidth = len("Remembered") + len(gap)
	// namedFiles is how many of a session's files are named, unless its page is being read in full.
	namedFiles = 6
)

// labelled is rows with a label beside the first.
func labelled(look *ui.Look, label string, rows []string) []string {
	for i, row := range rows {
		rows[i] = look.Muted.Render(ui.Fit(label, labelWidth)) + row
		label = ""
	}
	return rows
}

// sessionPage tells of a session, with what the person is likeliest to act on first.
func (d *day) sessionPage(s model.Session) ui.Page {
	return ui.Page{ui.Live(func(width int) []string {
		room := width - labelWidth
		parts := [][]string{
			labelled(d.Look, "Stopped", d.repeatedRows(s.Stopped, room)),
			labelled(d.Look, "Remembered", d.noteRows(s, room)),
			labelled(d.Look, "Changed", d.fileRows(s, room)),
			labelled(d.Look, "Commands", d.repeatedRows(s.Commands, room)),
		}
		if len(slices.Concat(parts...)) == 0 {
			parts = [][]string{d.Prose("Nothing was stopped, and no change or command stands out. `"+
				d.Keys.For(keys.Open)+"` lists the calls.", width)}
		}
		about := d.Flow(room, d.Muted.Render(d.SafeLine(model.FromHome(s.Cwd))), d.Muted.Render(d.SafeLine(s.Name)))
		return spaced(append(parts, labelled(d.Look, "Session", about)), d.Detail.Height)
	})}
}

// spaced joins the parts that have rows, with blank rows between them if all that fits a height.
func spaced(parts [][]string, height int) []string {
	var rows []string
	for _, part := range parts {
		if len(rows) > 0 && len(part) > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, part...)
	}
	if len(rows) > height {
		return slices.Concat(parts...)
	}
	return rows
}

func (d *day) repeatedRows(calls []model.RepeatedCall, width int) (rows []string) {
	for _, call := range calls {
		times := ""
		if call.Times > 1 {
			times = d.Muted.Render(fmt.Sprintf("%d×", call.Times))
		}
		line := d.Faint.Render(clockTime(d.App, call.At)) + " " + d.Text.Render(d.SafeLine(call.Line()))
		rows = append(rows, ui.Spread(line, ui.Joined(" ", times, outcome(d.App, call.Activity)), width))
	}
	return rows
}

func (d *day) noteRows(s model.Session, width int) (rows []string) {
	for _, note := range s.Remembered {
		rows = append(rows, ui.Hang(d.Accent.Render("✦ "), d.Text, d.SafeLine(note.Text), width)...)
	}
	return rows
}

func (d *day) fileRows(s model.Session, width int) []string {
	if len(s.Files) == 0 {
		return nil
	}
	named := namedFiles
	if d.Reading {
		named = len(s.Files)
	}
	return ui.Hang("", d.Info, d.Safe(s.NameFiles(named)), width)
}

// dayPage sums up each project of the day.
func (d *day) dayPage() ui.Page {
	var projects []string
	sessions := map[string][]model.Session{}
	for _, s := range d.list.Sessions {
		if sessions[s.Project] == nil {
			projects = append(projects, s.Project)
		}
		sessions[s.Project] = append(sessions[s.Project], s)
	}
	return ui.Page{{N: len(projects), Live: true, Draw: func(i, width int) []string {
		in := sessions[projects[i]]
		all := together(in)
		all.Project = projects[i]
		for _, s := range in {
			all.Files = append(all.Files, s.Files...)
			all.MoreFiles += s.MoreFiles
		}
		slices.Sort(all.Files)
		all.Files = slices.Compact(all.Files)
		counts := ui.Dotted(words.Count(len(in), "session"), words.Count(all.Calls, "call"),
			words.Count(all.Stops, "stop"))
		rows := []string{d.Strong.Render(projectName(d.App, all)) + gap + d.Muted.Render(counts)}
		return slices.Concat(rows, labelled(d.Look, "Changed", d.fileRows(all, width-labelWidth)), []string{""})
	}}}
}
