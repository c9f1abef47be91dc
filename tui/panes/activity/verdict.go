package activity

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// cause is what lies behind the verdict on a call.
type cause struct {
	seq int64
	// item is what the call became, as that stands now.
	item model.Item
	// reason is what the rule that stopped it says, if it left no item.
	reason string
}

// outcome marks a call that did not simply pass.
func outcome(a *core.App, call model.Activity) string {
	switch word := call.Outcome(); {
	case call.Effect == model.Allow && call.Item == "":
		return ""
	case call.Effect == model.Allow:
		return a.Good.Render("✓ " + word)
	case call.Effect == model.Ask:
		return a.Warn.Render("? " + word)
	case call.IsHeld():
		return a.Second.Render("‖ " + word)
	case call.IsProposed():
		return a.Info.Render("✎ " + word)
	default:
		return a.Bad.Render("✗ " + word)
	}
}

// present shows the selected call at once, and its cause when that is known.
func (c *calls) present() tea.Cmd {
	call, selected := c.List.Selected()
	if call.Seq != c.cause.seq {
		c.cause = cause{seq: call.Seq}
	}
	c.Detail.Show(c.List.ID(call), ui.Page{ui.Live(func(width int) []string { return c.callRows(call, width) })})
	if !selected || call.Effect == model.Allow && call.Item == "" {
		return nil
	}
	return core.LoadLatest(c.App, &c.causeSlot, findCause(c.App, call), func(found cause, _ error) tea.Cmd {
		if found.seq == c.cause.seq {
			c.cause = found
		}
		return nil
	})
}

func findCause(a *core.App, call model.RecordedCall) func(context.Context) (cause, error) {
	show := core.Request(a, wire.Show, wire.Ref{ID: call.Item})
	explain := core.Request(a, wire.Explain, model.Call{
		Harness: call.Harness, Cwd: call.Cwd, Tool: call.Tool, Kind: call.Kind, Command: call.Text,
	})
	return func(ctx context.Context) (cause, error) {
		found := cause{seq: call.Seq}
		if call.Item != "" {
			detail, err := show(ctx)
			found.item = detail.Item
			return found, err
		}
		// The reason is not recorded. Today's serves only if the same rule still stops the call.
		verdict, err := explain(ctx)
		if call.Kind == model.ToolShell && verdict.Effect == call.Effect && verdict.Rule == call.Rule {
			found.reason = verdict.Reason
		}
		return found, err
	}
}

func (c *calls) callRows(call model.RecordedCall, width int) []string {
	field := func(label string, style ui.Style, safe string) []string {
		if safe == "" {
			return nil
		}
		return labelled(c.Look, label, ui.Hang("", style, safe, width-labelWidth))
	}
	verdict := c.Muted.Render("allowed · how it ended is not recorded")
	if mark := outcome(c.App, call.Activity); mark != "" {
		verdict = mark + c.Muted.Render(" · "+c.SafeLine(ui.Joined(": ", string(call.Layer), call.Rule)))
	}
	files := ""
	if call.Effect == model.Allow {
		files = model.Session{Project: call.Cwd, Files: call.Files}.NameFiles(len(call.Files))
	}
	item := c.cause.item
	return spaced([][]string{
		ui.Hang("", c.Strong, c.Safe(call.Text), width),
		slices.Concat(
			field("Verdict", ui.Style{}, verdict),
			field("Now", c.Text, c.SafeLine(ui.Joined(" is ", item.ID, standing(item)))),
			field("Why", c.Text, c.SafeLine(c.cause.reason)),
			field("Changes", c.Info, c.Safe(files)),
			field("Folder", c.Muted, c.SafeLine(model.FromHome(call.Cwd))),
		),
	}, c.Detail.Height)
}

// standing is an item's state, with what was said when it ended.
func standing(item model.Item) string {
	if item.State == model.Waiting {
		return "waiting"
	}
	return ui.Joined(": ", string(item.State), item.Note)
}

// lead is where a call takes the person, and the footer's word for that. It is zero if it leads nowhere.
type lead struct {
	core.Jump
	label string
}

func (c *calls) lead() lead {
	call, _ := c.List.Selected()
	toItem := func(in keys.Scope) lead {
		return lead{core.Jump{To: in, Msg: core.ShowItem(call.Item)}, "go to " + call.Item}
	}
	waits := slices.ContainsFunc(c.Snapshot.Items, func(item model.Item) bool { return item.ID == call.Item })
	theirs := []model.Layer{model.LayerHabit, model.LayerConstitution, model.LayerPolicy}
	switch {
	case waits && call.IsHeld():
		return toItem(keys.InHolds)
	case waits:
		return toItem(keys.InProposals)
	case call.Item != "" && !call.IsHeld():
		return toItem(keys.InHistory)
	case call.Effect != model.Allow && slices.Contains(theirs, call.Layer):
		return lead{
			core.Jump{To: keys.InHolds, Msg: core.ShowRule{Layer: call.Layer, Rule: call.Rule}}, "go to the rule",
		}
	}
	return lead{}
}
