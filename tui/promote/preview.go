package promote

import (
	"fmt"
	"slices"
	"strings"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/records"
	"familiar/tui/ui"
)

// Preview is what a change does to a kept file and to its budget, ready to draw.
type Preview struct {
	before, after notes.Budget
	lines         []previewLine
	// added is the number of the last line that is new, or zero.
	added int
}

// previewLine is a line of the memory file as it would be, with '+' if it is new and '-' if it goes.
type previewLine struct {
	sign byte
	text string
}

// NewPreview has the lines that change, after the last two before them. They are masked
// while the whole file is at hand, so it is for commands only.
func NewPreview(masker redact.Masker, before, after []byte, allowance model.Allowance) Preview {
	const context, most = 2, 200
	was := strings.TrimRight(model.UnixLines(model.Text(before)), "\n") + "\n"
	is := strings.TrimRight(model.UnixLines(model.Text(after)), "\n") + "\n"
	edits := textdiff.LineEdits(was, is)
	o := Preview{before: notes.BudgetOf(before, allowance), after: notes.BudgetOf(after, allowance)}
	if len(edits) == 0 {
		return o
	}
	oldLines := strings.Split(masker.Safe(was), "\n")
	newLines := strings.Split(masker.Safe(is), "\n")
	add := func(sign byte, lines []string, from, to int) {
		for _, line := range lines[min(from, len(lines)):min(to, from+most, len(lines))] {
			if strings.TrimSpace(line) != "" {
				o.lines = append(o.lines, previewLine{sign, line})
			}
		}
	}
	add(' ', oldLines, max(edits[0].BeforeStart-2*context, 0), edits[0].BeforeStart)
	o.lines = o.lines[max(len(o.lines)-context, 0):]
	for _, edit := range edits {
		add('-', oldLines, edit.BeforeStart, edit.BeforeEnd)
		add('+', newLines, edit.AfterStart, edit.AfterEnd)
		if edit.AfterEnd > edit.AfterStart {
			o.added = edit.AfterEnd
		}
	}
	return o
}

// Diff draws the change, with any doubtful words marked in the new lines. Short of height,
// it gives up the lines before the change first, and then the ends of those that go.
func (o Preview) Diff(a *core.App, width, height int, doubtful []string) []string {
	var context, removed, clipped, added []string
	for _, line := range o.lines {
		text := ui.FirstBytes(line.text, ui.MaxPiece)
		switch line.sign {
		case '+':
			added = append(added, signed("+", a.Added, marked(a, text, doubtful), width)...)
		case '-':
			removed = append(removed, signed("-", a.Removed, a.Removed.Render(text), width)...)
			clipped = append(clipped, a.Removed.Render(ui.Fit("- "+words.OneLine(text), width)))
		default:
			context = append(context, a.Faint.Render(ui.Clip("  "+words.OneLine(text), width)))
		}
	}
	if len(removed)+len(added) > height {
		removed = clipped
	}
	changed := slices.Concat(removed, added)
	changed = changed[:min(len(changed), height)]
	return append(context[max(len(context)+len(changed)-height, 0):], changed...)
}

// signed wraps a styled line of a diff, and fills each row to the edge.
func signed(sign string, in ui.Style, styled string, width int) []string {
	room := max(width-ui.Gutter, 1)
	rows := ui.Wrap(styled, room)
	for i, row := range rows {
		rows[i] = in.Render(sign+" ") + row + in.Render(ui.Spaces(room-ui.Width(row)))
		sign = " "
	}
	return rows
}

func marked(a *core.App, text string, doubtful []string) string {
	var styled strings.Builder
	for {
		at := len(text)
		size := 0
		for _, word := range doubtful {
			if i := strings.Index(text, word); word != "" && i >= 0 && i < at {
				at = i
				size = len(word)
			}
		}
		styled.WriteString(a.Added.Render(text[:at]) + a.Match.Render(text[at:at+size]))
		if size == 0 {
			return styled.String()
		}
		text = text[at+size:]
	}
}

// Unloaded reports whether the new words land where the agent does not load.
func (o Preview) Unloaded() bool { return o.added > 0 && o.after.Outside(o.added, o.added) }

// Spending says what the change takes of the budget, or is empty if the file has none.
func (o Preview) Spending(a *core.App) string {
	if o.after.Limit == 0 {
		return ""
	}
	cost := words.Thousands(o.after.Used - o.before.Used)
	if !strings.HasPrefix(cost, "-") {
		cost = "+" + cost
	}
	return a.Strong.Render(cost) + a.Muted.Render(fmt.Sprintf(" %s · %d%% → ", o.after.Unit, o.before.Percent())) +
		records.LevelStyle(a, o.after).Render(fmt.Sprintf("%d%%", o.after.Percent())) +
		a.Muted.Render(" of "+words.Thousands(o.after.Limit))
}

func (o Preview) costRows(a *core.App, width int) []string {
	caption := o.Spending(a)
	if caption == "" {
		return nil
	}
	return []string{ui.Joined("  ", records.Gauge(a, o.after, width-ui.Width(caption)-2), caption)}
}
