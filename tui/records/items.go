package records

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/tui/core"
	"familiar/tui/ui"
)

// CallBlocks is the whole of an item's tool call.
func CallBlocks(a *core.App, item model.Item, v ui.Masking) ui.Page {
	p := ui.Page{a.HeadingBlock("The call"), ui.Plain(&a.Info, v.Safe(item.Call))}
	if item.Cwd != "" {
		p = append(p, ui.Plain(&a.Muted, "in "+v.Masker.SafeLine(model.FromHome(item.Cwd))))
	}
	return p
}

// TierName is a tier as words.
func TierName(tier model.Tier) string { return strings.ReplaceAll(string(tier), "_", " ") }

// Nature is an item's tier or kind, with a mark that tells them apart without colour.
func Nature(a *core.App, item model.Item) string {
	switch {
	case item.Kind == model.KindAction:
		return a.Info.Render("» action")
	case item.Kind == model.KindDrift:
		return a.Warn.Render("≠ drift")
	case item.Kind == model.KindLoss:
		return a.Bad.Render("∅ loss")
	case item.Kind == model.KindBlocked && item.Repeats > 0:
		return a.Bad.Render(fmt.Sprintf("✗ blocked ×%d", item.Repeats+1))
	case item.Kind == model.KindBlocked:
		return a.Bad.Render("✗ blocked")
	case item.Kind == model.KindHold:
		return a.Second.Render("‖ hold")
	case item.Tier == model.TierAuto:
		return a.Good.Render("○ auto")
	case item.Tier == model.TierFamiliarReview:
		return a.Info.Render("◔ familiar review")
	case item.Tier == model.TierHumanRequired:
		return a.Bad.Render("● human required")
	}
	return a.Accent.Render("◑ human review")
}

// Progress is what is happening to an item, if anything is.
func Progress(a *core.App, item model.Item, verb string) string {
	switch {
	case item.StopsAgent():
		return a.Warn.Render("stopped " + a.For(*item.Stopped))
	case item.Gone:
		return a.Muted.Render("agent gone")
	case item.Stale:
		return a.Warn.Render("stale")
	case item.Checking:
		return a.Muted.Render("checking…")
	case item.NeedsRun:
		return a.Warn.Render("checks wait")
	case item.Deadline != nil:
		return a.Text.Render(verb + a.Until(*item.Deadline))
	}
	return ""
}

// ItemRows is an item in a list: its title, then what it is and how long it has waited or has left.
func ItemRows(a *core.App, item model.Item, width int) []string {
	nature := Nature(a, item)
	state := Progress(a, item, "applies ")
	if item.ProjectName() != "" {
		nature = a.Info.Render(ui.Clip("» in "+a.SafeLine(item.ProjectName()), max(width-ui.Width(state)-1, 1)))
	}
	room := width - ui.Width(nature) - 1
	if ui.Width(state) > room {
		state = Progress(a, item, "")
	}
	if state == "" {
		state = a.Muted.Render(a.AgoWithin(item.Created, room))
	}
	return []string{ui.Clip(a.Text.Render(a.SafeLine(item.Title)), width), ui.Spread(nature, state, width)}
}

// StoppedAgents says where the agent that has waited longest is stopped, and counts the others.
func StoppedAgents(a *core.App) string {
	var first *model.Item
	count := 0
	for i := range a.Snapshot.Items {
		if item := &a.Snapshot.Items[i]; item.StopsAgent() {
			count++
			if first == nil || item.Stopped.Before(*first.Stopped) {
				first = item
			}
		}
	}
	if first == nil {
		return ""
	}
	text := "» stopped"
	if first.ProjectName() != "" {
		text += " in " + ui.Clip(a.SafeLine(first.ProjectName()), 20)
	}
	text += " · " + a.For(*first.Stopped)
	if count > 1 {
		text += fmt.Sprintf(" · %d more", count-1)
	}
	return a.Warn.Render(text)
}

// CopyChanges copies changes as a patch, or the other text if there are none.
func CopyChanges(a *core.App, id string, changes []model.Change, other string) tea.Cmd {
	if len(changes) == 0 {
		return a.CopyText("the text of "+id, other)
	}
	safe := a.Safe
	return core.Load(a, func(context.Context) (string, error) {
		var patch strings.Builder
		for _, change := range changes {
			patch.WriteString(textdiff.Unified(change, safe))
		}
		return patch.String(), nil
	}, func(patch string, _ error) tea.Cmd {
		a.Toast.Done("Copied the diff of " + id)
		return tea.SetClipboard(patch)
	})
}
