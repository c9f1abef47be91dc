package forget

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// holdersListed is how many other events a question names, so that it fits a small screen.
const holdersListed = 5

// Offer asks whether to erase an event's content, and lists the other events that hold its text.
func Offer(a *core.App, event, title, text string) tea.Cmd {
	return ask(a, wire.ForgetParams{ID: event}, title, text)
}

func ask(a *core.App, params wire.ForgetParams, title, text string) tea.Cmd {
	trial := params
	trial.DryRun = true
	return core.Write(a, wire.Forget, trial, func(plan wire.Forgetting, err error) tea.Cmd {
		if err != nil {
			a.Toast.Fail(err)
			return nil
		}
		a.Dialogs.Confirm(title, text+reachOf(a, plan), "erase", func() tea.Cmd { return erase(a, params) })
		return nil
	})
}

// reachOf says what a forget would touch beyond the event itself.
func reachOf(a *core.App, plan wire.Forgetting) string {
	var text strings.Builder
	if len(plan.Also) > 0 {
		fmt.Fprintf(&text, " With it goes the content of %s of its item.", words.Count(len(plan.Also), "other event"))
	}
	if len(plan.Others) == 0 {
		return text.String()
	}
	text.WriteString("\n\nOther events hold the same text:")
	for _, other := range plan.Others[:min(len(plan.Others), holdersListed)] {
		fmt.Fprintf(&text, "\n%s %s · %s", other.Event, other.Fate(), ui.Clip(a.SafeLine(other.Summary), 30))
	}
	if more := len(plan.Others) - holdersListed; more > 0 {
		fmt.Fprintf(&text, "\nand %d more", more)
	}
	if len(plan.Keepers()) > 0 {
		text.WriteString("\nYou are asked next about what they keep.")
	}
	return text.String()
}

// erase erases an event's content. Neither that event nor the erasure can then be undone.
func erase(a *core.App, params wire.ForgetParams) tea.Cmd {
	return core.Write(a, wire.Forget, params, func(result wire.Forgetting, err error) tea.Cmd {
		if err == nil {
			a.Writes.DropUndo(params.ID)
		}
		told := a.Writes.Report(wire.Receipt{Message: result.Message}, err)
		if params.Everywhere || len(result.Keepers()) == 0 {
			return told
		}
		params.Everywhere = true
		text := "The same version of a binary file goes from them, for good."
		if result.Lines > 0 {
			text = fmt.Sprintf("They lose nothing else. Its text is %s, starting “%s”.",
				words.Count(result.Lines, "line"), a.SafeLine(result.Text[0]))
		}
		return tea.Batch(told, ask(a, params, "Erase its text from the other events too?", text))
	})
}

// OfferSecret asks whether a secret that has left the memory file should leave the ledger too.
func OfferSecret(a *core.App, receipt wire.Receipt) tea.Cmd {
	if !receipt.HeldSecret {
		return nil
	}
	return Offer(a, receipt.Event, "Erase the secret from the ledger too?",
		"The text that was removed holds a secret, and the ledger keeps a copy so that this can be undone. "+
			"Erasing the copy is for good. Change the secret as well: the model has seen it.")
}
