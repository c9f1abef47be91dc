package tui

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/ward/wire"
)

// undoStep reverses one thing done in this run.
type undoStep struct {
	// event is the event to reverse, if the step has one.
	event string
	// work runs in a command; its receipt's message becomes the toast.
	work func(context.Context) (wire.Receipt, error)
	// then, if set, runs in Update after the step is undone.
	then func() tea.Cmd
	// again does the thing once more, after it was undone.
	again func(context.Context) (wire.Receipt, error)
}

// undone tells the panes that an event was reversed, so that they can select what came back.
type undone struct{ receipt wire.Receipt }

// did reports the outcome of a write. If it made an event, undo will reverse it.
func (a *app) did(receipt wire.Receipt, err error) tea.Cmd {
	switch {
	case err != nil:
		a.fail(err)
	case receipt.Event == "":
		a.say(receipt.Message)
	default:
		a.undoable(receipt.Message, undoStep{event: receipt.Event, work: asking(a, wire.Undo, wire.Ref{ID: receipt.Event})})
	}
	return nil
}

// undoable reports something done, with the step that reverses it.
func (a *app) undoable(message string, step undoStep) {
	a.undos = append(a.undos, step)
	a.say(message)
	a.toast.undoable = true
}

// written follows each write. An undo pressed while it was on its way was meant for it, not for the step before.
func (a *app) written(undoable bool) tea.Cmd {
	a.writes++
	if a.writing--; a.writing > 0 || !a.undoNext {
		return nil
	}
	if a.undoNext = false; !undoable {
		return nil
	}
	return a.undo()
}

func (a *app) undo() tea.Cmd {
	if a.undoNext = a.writing > 0; a.undoNext {
		return nil
	}
	step := a.popUndo()
	return a.reverse(step, func(receipt wire.Receipt) {
		a.say(receipt.Message)
		if step.again != nil {
			a.undone = &step
		}
	})
}

// takeBack reverses what the last key did, even if that was an undo.
func (a *app) takeBack() tea.Cmd {
	report := func(receipt wire.Receipt) {
		a.notice("That key began some typing, so it was taken back. " + receipt.Message)
		a.toast.lasting = true
	}
	if a.undone == nil {
		return a.reverse(a.popUndo(), report)
	}
	step := *a.undone
	a.undone = nil
	return a.reverse(undoStep{work: step.again}, func(receipt wire.Receipt) {
		if step.event != "" {
			step.event = receipt.Event
			step.work = asking(a, wire.Undo, wire.Ref{ID: receipt.Event})
		}
		a.undos = append(a.undos, step)
		report(receipt)
	})
}

func (a *app) popUndo() undoStep {
	last := len(a.undos) - 1
	step := a.undos[last]
	a.undos = a.undos[:last]
	return step
}

func (a *app) reverse(step undoStep, report func(wire.Receipt)) tea.Cmd {
	a.writing++
	return load(a, step.work, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			// A refusal is final, and must not stand in the way of the steps before it.
			if refusal := new(wire.Refusal); !errors.As(err, &refusal) {
				a.undos = append(a.undos, step)
			}
			a.fail(err)
			a.toast.lasting = true
			return a.written(false)
		}
		report(receipt)
		next := a.written(len(a.undos) > 0)
		if step.then != nil {
			return tea.Batch(step.then(), next)
		}
		return tea.Batch(send(undone{receipt}), next)
	})
}

func (a *app) dropUndo(event string) {
	a.undos = slices.DeleteFunc(a.undos, func(step undoStep) bool { return step.event == event })
}
