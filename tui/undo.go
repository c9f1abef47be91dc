package tui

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
	app *app
	// pending counts the writes that the enforcer has yet to answer, and answered the rest.
	pending, answered int
	undos             []undoStep
	// undoNext means that undo was pressed while a write was pending.
	undoNext bool
	// undone, if set, is the step that the last key undid.
	undone *undoStep
}

// callWrite asks the enforcer for a change. The next key, and quitting, wait for the answer.
func callWrite[P, R any](a *app, method wire.Method[P, R], params P, then func(R, error) tea.Cmd) tea.Cmd {
	w := a.writes
	w.pending++
	request := asking(a, method, params)
	return load(a, request, func(result R, err error) tea.Cmd {
		steps := len(w.undos)
		cmd := then(result, err)
		undoable := len(w.undos) > steps
		if redo, ok := any(request).(func(context.Context) (wire.Receipt, error)); ok && undoable {
			w.undos[steps].again = redo
		}
		return tea.Batch(cmd, w.written(undoable))
	})
}

// assume reports a change as made, and only then makes it by the step's Redo.
// It is for changes after which the screen moves on at once.
func (w *writes) assume(message string, step undoStep, failed func(error)) tea.Cmd {
	w.undoable(message, step)
	w.pending++
	return load(w.app, step.again, func(_ wire.Receipt, err error) tea.Cmd {
		if err != nil {
			failed(err)
		}
		return w.written(true)
	})
}

// afterUndo sets what follows if the write that has just been reported is undone.
func (w *writes) afterUndo(receipt wire.Receipt, then func() tea.Cmd) {
	if receipt.Event != "" {
		w.undos[len(w.undos)-1].then = then
	}
}

// undoCount is how many steps can be undone.
func (w *writes) undoCount() int { return len(w.undos) }

// nextKey starts a new key that changes something, so that TakeBack is about that key.
func (w *writes) nextKey() { w.undone = nil }

// lastKeyUndid reports whether the last key that changed something was an undo.
func (w *writes) lastKeyUndid() bool { return w.undone != nil }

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
func (w *writes) did(receipt wire.Receipt, err error) tea.Cmd {
	switch {
	case err != nil:
		w.app.toast.fail(err)
	case receipt.Event == "":
		w.app.toast.say(receipt.Message)
	default:
		w.undoable(receipt.Message, undoStep{event: receipt.Event, work: asking(w.app, wire.Undo, wire.Ref{ID: receipt.Event})})
	}
	return nil
}

// undoable reports something done, with the step that reverses it.
func (w *writes) undoable(message string, step undoStep) {
	w.undos = append(w.undos, step)
	w.app.toast.say(message)
	w.app.toast.undoable = true
}

// written follows each write. An undo pressed while it was on its way was meant for it, not for the step before.
func (w *writes) written(undoable bool) tea.Cmd {
	w.answered++
	w.pending--
	if w.pending > 0 || !w.undoNext {
		return nil
	}
	w.undoNext = false
	if !undoable {
		return nil
	}
	return w.undo()
}

func (w *writes) undo() tea.Cmd {
	w.undoNext = w.pending > 0
	if w.undoNext {
		return nil
	}
	step := w.popUndo()
	return w.reverse(step, func(receipt wire.Receipt) {
		w.app.toast.say(receipt.Message)
		if step.again != nil {
			w.undone = &step
		}
	})
}

// takeBack reverses what the last key did, even if that was an undo.
func (w *writes) takeBack() tea.Cmd {
	report := func(receipt wire.Receipt) {
		w.app.toast.notice("That key began some typing, so it was taken back. " + receipt.Message)
		w.app.toast.lasting = true
	}
	if w.undone == nil {
		return w.reverse(w.popUndo(), report)
	}
	step := *w.undone
	w.undone = nil
	return w.reverse(undoStep{work: step.again}, func(receipt wire.Receipt) {
		if step.event != "" {
			step.event = receipt.Event
			step.work = asking(w.app, wire.Undo, wire.Ref{ID: receipt.Event})
		}
		w.undos = append(w.undos, step)
		report(receipt)
	})
}

func (w *writes) popUndo() undoStep {
	last := len(w.undos) - 1
	step := w.undos[last]
	w.undos = w.undos[:last]
	return step
}

func (w *writes) reverse(step undoStep, report func(wire.Receipt)) tea.Cmd {
	w.pending++
	return load(w.app, step.work, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			// A refusal is final, and must not stand in the way of the steps before it.
			if refusal := new(wire.Refusal); !errors.As(err, &refusal) {
				w.undos = append(w.undos, step)
			}
			w.app.toast.fail(err)
			w.app.toast.lasting = true
			return w.written(false)
		}
		report(receipt)
		next := w.written(len(w.undos) > 0)
		if step.then != nil {
			return tea.Batch(step.then(), next)
		}
		return tea.Batch(send(undone{receipt}), next)
	})
}

func (w *writes) dropUndo(event string) {
	w.undos = slices.DeleteFunc(w.undos, func(step undoStep) bool { return step.event == event })
}
