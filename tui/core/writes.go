package core

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/ward/wire"
)

// writes counts the changes that are on their way to the enforcer, and keeps the steps that
// reverse those made in this run.
type writes struct {
	app *App
	// Pending counts the writes that the enforcer has yet to answer, and answered the rest.
	Pending, answered int
	undos             []UndoStep
	// undoNext means that undo was pressed while a write was pending.
	undoNext bool
	// undone, if set, is the step that the last key undid.
	undone *UndoStep
}

// Write asks the enforcer for a change. The next key, and quitting, wait for the answer.
func Write[P, R any](a *App, method wire.Method[P, R], params P, then func(R, error) tea.Cmd) tea.Cmd {
	w := a.Writes
	w.Pending++
	request := Request(a, method, params)
	return Load(a, request, func(result R, err error) tea.Cmd {
		steps := len(w.undos)
		cmd := then(result, err)
		undoable := len(w.undos) > steps
		if redo, ok := any(request).(func(context.Context) (wire.Receipt, error)); ok && undoable {
			w.undos[steps].Redo = redo
		}
		return tea.Batch(cmd, w.written(undoable))
	})
}

// Assume reports a change as made, and only then makes it by the step's Redo.
// It is for changes after which the screen moves on at once.
func (w *writes) Assume(message string, step UndoStep, failed func(error)) tea.Cmd {
	w.undoable(message, step)
	w.Pending++
	return Load(w.app, step.Redo, func(_ wire.Receipt, err error) tea.Cmd {
		if err != nil {
			failed(err)
		}
		return w.written(true)
	})
}

// AfterUndo sets what follows if the write that has just been reported is undone.
func (w *writes) AfterUndo(receipt wire.Receipt, then func() tea.Cmd) {
	if receipt.Event != "" {
		w.undos[len(w.undos)-1].Then = then
	}
}

// UndoCount is how many steps can be undone.
func (w *writes) UndoCount() int { return len(w.undos) }

// NextKey starts a new key that changes something, so that TakeBack is about that key.
func (w *writes) NextKey() { w.undone = nil }

// LastKeyUndid reports whether the last key that changed something was an undo.
func (w *writes) LastKeyUndid() bool { return w.undone != nil }

// UndoStep reverses one thing done in this run.
type UndoStep struct {
	// event is the event to reverse, if the step has one.
	event string
	// Work runs in a command; its receipt's message becomes the toast.
	Work func(context.Context) (wire.Receipt, error)
	// Then, if set, runs in Update after the step is undone.
	Then func() tea.Cmd
	// Redo does the thing once more, after it was undone.
	Redo func(context.Context) (wire.Receipt, error)
}

// Report reports the outcome of a write. If it made an event, undo will reverse it.
func (w *writes) Report(receipt wire.Receipt, err error) tea.Cmd {
	switch {
	case err != nil:
		w.app.Toast.Fail(err)
	case receipt.Event == "":
		w.app.Toast.Done(receipt.Message)
	default:
		w.undoable(receipt.Message, UndoStep{
			event: receipt.Event, Work: Request(w.app, wire.Undo, wire.Ref{ID: receipt.Event}),
		})
	}
	return nil
}

// undoable reports something done, with the step that reverses it.
func (w *writes) undoable(message string, step UndoStep) {
	w.undos = append(w.undos, step)
	w.app.Toast.Done(message)
	w.app.Toast.Undoable = true
}

// written follows each write. An undo pressed while it was on its way was meant for it, not for the step before.
func (w *writes) written(undoable bool) tea.Cmd {
	w.answered++
	w.Pending--
	if w.Pending > 0 || !w.undoNext {
		return nil
	}
	w.undoNext = false
	if !undoable {
		return nil
	}
	return w.Undo()
}

func (w *writes) Undo() tea.Cmd {
	w.undoNext = w.Pending > 0
	if w.undoNext {
		return nil
	}
	step := w.popUndo()
	return w.reverse(step, func(receipt wire.Receipt) {
		w.app.Toast.Done(receipt.Message)
		if step.Redo != nil {
			w.undone = &step
		}
	})
}

// TakeBack reverses what the last key did, even if that was an undo.
func (w *writes) TakeBack() tea.Cmd {
	report := func(receipt wire.Receipt) {
		w.app.Toast.Notice("That key began some typing, so it was taken back. " + receipt.Message)
		w.app.Toast.Lasting = true
	}
	if w.undone == nil {
		return w.reverse(w.popUndo(), report)
	}
	step := *w.undone
	w.undone = nil
	return w.reverse(UndoStep{Work: step.Redo}, func(receipt wire.Receipt) {
		if step.event != "" {
			step.event = receipt.Event
			step.Work = Request(w.app, wire.Undo, wire.Ref{ID: receipt.Event})
		}
		w.undos = append(w.undos, step)
		report(receipt)
	})
}

func (w *writes) popUndo() UndoStep {
	last := len(w.undos) - 1
	step := w.undos[last]
	w.undos = w.undos[:last]
	return step
}

func (w *writes) reverse(step UndoStep, report func(wire.Receipt)) tea.Cmd {
	w.Pending++
	return Load(w.app, step.Work, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			// A refusal is final, and must not stand in the way of the steps before it.
			if refusal := new(wire.Refusal); !errors.As(err, &refusal) {
				w.undos = append(w.undos, step)
			}
			w.app.Toast.Fail(err)
			w.app.Toast.Lasting = true
			return w.written(false)
		}
		report(receipt)
		next := w.written(len(w.undos) > 0)
		if step.Then != nil {
			return tea.Batch(step.Then(), next)
		}
		return tea.Batch(send(Undone{receipt}), next)
	})
}

func (w *writes) DropUndo(event string) {
	w.undos = slices.DeleteFunc(w.undos, func(step UndoStep) bool { return step.event == event })
}
