package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model/words"
	"familiar/ward/wire"
)

// holdersListed is how many other events a question names, so that it fits a small screen.
const holdersListed = 5

// offerToForget asks whether to erase an event's content, and lists the other events that hold its text.
func (a *app) offerToForget(event, title, text string) tea.Cmd {
	return a.askToForget(wire.ForgetParams{ID: event}, title, text)
}

func (a *app) askToForget(params wire.ForgetParams, title, text string) tea.Cmd {
	trial := params
	trial.DryRun = true
	return callWrite(a, wire.Forget, trial, func(plan wire.Forgetting, err error) tea.Cmd {
		if err != nil {
			a.toast.fail(err)
			return nil
		}
		a.dialogs.confirm(title, text+a.reachOf(plan), "erase", func() tea.Cmd { return a.forget(params) })
		return nil
	})
}

// reachOf says what a forget would touch beyond the event itself.
func (a *app) reachOf(plan wire.Forgetting) string {
	var text strings.Builder
	if len(plan.Also) > 0 {
		fmt.Fprintf(&text, " With it goes the content of %s of its item.", words.Count(len(plan.Also), "other event"))
	}
	if len(plan.Others) == 0 {
		return text.String()
	}
	text.WriteString("\n\nOther events hold the same text:")
	for _, other := range plan.Others[:min(len(plan.Others), holdersListed)] {
		fmt.Fprintf(&text, "\n%s %s · %s", other.Event, other.Fate(), clip(a.safeLine(other.Summary), 30))
	}
	if more := len(plan.Others) - holdersListed; more > 0 {
		fmt.Fprintf(&text, "\nand %d more", more)
	}
	if len(plan.Keepers()) > 0 {
		text.WriteString("\nYou are asked next about what they keep.")
	}
	return text.String()
}

// forget erases an event's content. Neither that event nor the erasure can then be undone.
func (a *app) forget(params wire.ForgetParams) tea.Cmd {
	return callWrite(a, wire.Forget, params, func(result wire.Forgetting, err error) tea.Cmd {
		if err == nil {
			a.writes.dropUndo(params.ID)
		}
		told := a.writes.did(wire.Receipt{Message: result.Message}, err)
		if params.Everywhere || len(result.Keepers()) == 0 {
			return told
		}
		params.Everywhere = true
		text := "The same version of a binary file goes from them, for good."
		if result.Lines > 0 {
			text = fmt.Sprintf("They lose nothing else. Its text is %s, starting “%s”.",
				words.Count(result.Lines, "line"), a.safeLine(result.Text[0]))
		}
		return tea.Batch(told, a.askToForget(params, "Erase its text from the other events too?", text))
	})
}
