package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory/notes"
	"familiar/memory/upkeep"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// fitting is the dialog with a plan that brings the memory within its budget, to accept whole or in part.
type fitting struct {
	app  *core.App
	doc  notes.Document
	plan upkeep.Plan
	// moves lists the plan's moves, and declined has the first note of each that the person has left out.
	moves    ui.List[upkeep.Move]
	declined map[string]bool
	busy     bool
	refusal  error
}

// proposeFit opens the dialog at once, and plans in the background.
func proposeFit(a *core.App) tea.Cmd {
	file := a.Memory.File
	layout := a.Memory.Layout
	origins := a.Memory.Origins
	d := &fitting{app: a, doc: file.Parsed, declined: map[string]bool{}, busy: true}
	d.moves.ID = func(move upkeep.Move) string { return move.Notes[0] }
	a.Dialogs.Open(d)
	return core.Load(a, func(context.Context) (upkeep.Plan, error) {
		return upkeep.Fit(layout, file.Content, file.Allowance, origins)
	}, func(plan upkeep.Plan, err error) tea.Cmd {
		if err == nil && len(plan.Moves) == 0 {
			err = errors.New("there is nothing that could be archived")
		}
		if err != nil {
			a.Dialogs.Close(d)
			a.Toast.Fail(err)
			return nil
		}
		d.plan = plan
		d.moves.Set(plan.Moves)
		d.busy = false
		return nil
	})
}

func (d *fitting) isDeclined(move upkeep.Move) bool { return d.declined[move.Notes[0]] }

func (d *fitting) accepted() []upkeep.Move {
	return slices.DeleteFunc(slices.Clone(d.plan.Moves), d.isDeclined)
}

// after is the budget once the accepted moves are made.
func (d *fitting) after() notes.Budget {
	accepted := d.accepted()
	if len(accepted) == len(d.plan.Moves) {
		return d.plan.After
	}
	after := d.plan.Before
	for _, move := range accepted {
		after.Used -= move.Frees
	}
	return after
}

func (d *fitting) Input(msg tea.Msg) tea.Cmd {
	if at, ok := msg.(ui.Pointer); ok {
		d.moves.Move(at.Wheel)
	}
	switch key := ui.KeyOf(msg); {
	case d.busy:
	case key == "enter":
		return d.submit()
	case key == "space":
		move, _ := d.moves.Selected()
		d.declined[move.Notes[0]] = !d.isDeclined(move)
	default:
		if b, ok := d.app.Keys.Lookup(keys.InMemory, key); ok {
			d.moves.Act(b.Action)
		}
	}
	return nil
}

func (d *fitting) submit() tea.Cmd {
	a := d.app
	var params wire.CurateParams
	archived := 0
	for _, move := range d.accepted() {
		archived += len(move.Notes)
		params.Changes = append(params.Changes, wire.MemoryChange{
			Prune: &wire.PruneParams{Op: wire.PruneArchive, IDs: move.Notes, File: move.File},
		})
	}
	if len(params.Changes) == 0 {
		a.Dialogs.Close(d)
		return nil
	}
	d.busy = true
	return core.Write(a, wire.Curate, params, func(receipt wire.Receipt, err error) tea.Cmd {
		d.busy = false
		d.refusal = err
		a.Dialogs.Finish(d, err)
		if err == nil {
			receipt.Message = "Archived " + words.Count(archived, "note")
			a.Writes.Report(receipt, nil)
		}
		return a.Memory.Read()
	})
}

func (d *fitting) View(width, height int) []string {
	const (
		title       = "Make the memory fit"
		chrome      = 4
		leastList   = 5
		mostPreview = 8
	)
	a := d.app
	width = min(width, 96)
	inner := width - ui.BoxInset
	if len(d.plan.Moves) == 0 {
		return a.Dialogs.Box(title, a.Prose("Weighing the sections…", inner), width, height)
	}
	rows := []string{d.gauge(inner)}
	if d.refusal != nil {
		rows = append(rows, ui.Hang("", a.Bad, ui.Sentence(a.SafeLine(d.refusal.Error())), inner)...)
	} else {
		rows = append(rows, a.Prose("Nothing is lost: each goes to a topic file, and leaves a pointer.", inner)...)
	}
	rows = append(rows, "")
	room := max(height-chrome-len(rows), 1)
	listed := min(len(d.plan.Moves), max(room-leastList, min(room, leastList)))
	rows = append(rows, d.moves.View(a.Look, inner, listed, d.drawMove)...)
	rows = append(rows, d.preview(inner, min(room-listed, mostPreview))...)
	return a.Dialogs.Box(title, rows, width, height)
}

func (d *fitting) gauge(width int) string {
	a := d.app
	percent := func(b notes.Budget) string {
		return records.LevelStyle(a, b).Render(fmt.Sprintf("%d%%", b.Percent()))
	}
	after := d.after()
	verdict := a.Good.Render("it fits")
	if after.Percent() > 100 {
		verdict = a.Bad.Render("still over")
	}
	left := percent(d.plan.Before) + a.Muted.Render(" → ") +
		ui.Joined(" ", percent(after), records.Gauge(a, after, width/4), verdict)
	count := fmt.Sprintf("%d of %s", len(d.accepted()), words.Count(len(d.plan.Moves), "move"))
	return ui.Spread(left, a.Muted.Render(count), width)
}

func (d *fitting) drawMove(move upkeep.Move, width int) []string {
	a := d.app
	mark := a.Good.Render("✓")
	text := a.Text
	if d.isDeclined(move) {
		mark = a.Faint.Render("·")
		text = a.Muted
	}
	tail := fmt.Sprintf("%s %8s", words.Count(len(move.Notes), "note"), "−"+words.Thousands(move.Frees))
	name := ui.Clip(a.PlainLine(cmp.Or(move.Section, "Notes under no heading")), max(width-ui.Width(tail)-3, 1))
	return []string{ui.Spread(mark+" "+text.Render(name), a.Muted.Render(tail), width)}
}

// preview says where the selected move goes and why, and shows its first notes. It always has that many rows.
func (d *fitting) preview(width, height int) []string {
	a := d.app
	move, _ := d.moves.Selected()
	why := ui.Dotted("To "+a.SafeLine(move.File), move.Reason)
	rows := []string{"", a.Heading(ui.Clip(why, width-2), width)}
	moved, _ := d.doc.Find(move.Notes[:min(len(move.Notes), height)]) // the plan was made from this file
	for _, note := range moved {
		rows = append(rows, a.Muted.Render(ui.Clip("· "+a.PlainLine(a.EntryText(note.Section, note.Text)), width)))
	}
	return append(rows, make([]string, height)...)[:height]
}

func (d *fitting) Hints() []ui.Hint {
	move, planned := d.moves.Selected()
	if !planned {
		return nil
	}
	toggle := "leave this out"
	if d.isDeclined(move) {
		toggle = "put this back"
	}
	return []ui.Hint{{Key: "enter", Does: "archive"}, {Key: "space", Does: toggle}}
}

func (d *fitting) Unsaved() bool { return false }
