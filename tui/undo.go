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
	last := len(a.undos) - 1
	step := a.undos[last]
	a.undos = a.undos[:last]
	return load(a, step.work, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			// A refusal is final, and must not stand in the way of the steps before it.
			if refusal := new(wire.Error); !errors.As(err, &refusal) {
				a.undos = append(a.undos, step)
			}
			a.fail(err)
			return nil
		}
		a.say(receipt.Message)
		if step.then != nil {
			return step.then()
		}
		return send(undone{receipt})
	})
}

func (a *app) dropUndo(event string) {
	a.undos = slices.DeleteFunc(a.undos, func(step undoStep) bool { return step.event == event })
}

// forget erases an event's content. Neither that event nor the erasure can then be undone.
func (a *app) forget(event string) tea.Cmd {
	return call(a, wire.Forget, wire.Ref{ID: event}, func(receipt wire.Receipt, err error) tea.Cmd {
		if err == nil {
			a.dropUndo(event)
		}
		return a.did(wire.Receipt{Message: receipt.Message}, err)
	})
}
