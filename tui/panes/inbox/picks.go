package inbox

import (
	"fmt"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/ward/wire"
)

// pick is an item selected for a decision on several, as it was then.
type pick struct {
	revision int
	// read means that the end of its diff had been on screen.
	read bool
}

// pickMark stands before a row that is selected.
func pickMark(a *core.App) string { return a.Key.Render("◆ ") }

// togglePicks selects items, or deselects them if all were selected.
func (p *pane) togglePicks(items []*model.Item) {
	all := !slices.ContainsFunc(items, func(item *model.Item) bool { return !p.isPicked(item) })
	shown, _ := p.item()
	for _, item := range items {
		if all {
			delete(p.picks, item.ID)
		} else if !p.isPicked(item) {
			p.picks[item.ID] = pick{revision: item.Revision, read: item.ID == shown.ID && p.isRead()}
		}
	}
	p.armed = ""
}

func (p *pane) Selection() (restore func()) {
	if files := p.files; files != nil {
		picked := maps.Clone(files.picked)
		return func() { files.picked = picked }
	}
	picks := maps.Clone(p.picks)
	return func() {
		p.picks = picks
		p.prunePicks()
	}
}

func (p *pane) isPicked(item *model.Item) bool {
	_, picked := p.picks[item.ID]
	return picked
}

func (p *pane) isRead() bool {
	c := p.card()
	return c != nil && p.Detail.Reached >= c.mustRead
}

// alike is the listed items of the same kind as the one under the cursor.
func (p *pane) alike() []*model.Item {
	shown, _ := p.item()
	return slices.DeleteFunc(slices.Clone(p.List.Items), func(item *model.Item) bool { return item.Kind != shown.Kind })
}

// prunePicks deselects what has since been decided or revised.
func (p *pane) prunePicks() {
	if len(p.picks) == 0 {
		return
	}
	standing := map[string]pick{}
	for _, item := range p.Snapshot.Items {
		was, picked := p.picks[item.ID]
		switch {
		case picked && was.revision == item.Revision:
			standing[item.ID] = was
		case picked:
			p.Toast.Notice(item.ID + " has changed, so it is no longer selected")
		}
	}
	if len(standing) < len(p.picks) && p.deciding == "" {
		// With the last pick gone, a key that was meant for the picks would go to the cursor.
		p.guard.Ready = p.Now().Add(core.AfterArrival)
		p.armed = ""
	}
	p.picks = standing
}

// pickedItems is the selected items, oldest first, whether or not the filter shows them.
func (p *pane) pickedItems() []*model.Item {
	var items []*model.Item
	for i := range p.Snapshot.Items {
		if item := &p.Snapshot.Items[i]; p.isPicked(item) {
			items = append(items, item)
		}
	}
	return items
}

// disabledForPicks says why an action cannot be done to all the selected items.
func (p *pane) disabledForPicks(act keys.Action) string {
	if scopeOf(act) != "" || act == keys.RunCheck {
		return "That takes one item; " + p.Keys.For(keys.Back) + " deselects"
	}
	if act == keys.Approve {
		for _, item := range p.pickedItems() {
			if item.Kind == model.KindLoss {
				return item.ID + " is let go only by itself; deselect it with " + p.Keys.For(keys.SelectItem)
			}
			if item.Kind == model.KindBlocked || item.Stale {
				return item.ID + " cannot be approved; deselect it with " + p.Keys.For(keys.SelectItem)
			}
		}
	}
	return ""
}

// decidePicks decides all the selected items as one step.
func (p *pane) decidePicks(act keys.Action) tea.Cmd {
	const armedForPicks = "picks"
	params := wire.DecideParams{Approve: act == keys.Approve}
	unread := 0
	needsRationale := false
	for _, item := range p.pickedItems() {
		params.Items = append(params.Items, wire.Choice{ID: item.ID, Revision: item.Revision})
		needsRationale = needsRationale || takesRationale(*item)
		if !p.picks[item.ID].read {
			unread++
		}
	}
	items := words.Count(len(params.Items), "item")
	switch {
	case !p.isFree(params.Items[0].ID, act):
	case params.Approve && unread > 0 && p.armed != armedForPicks:
		p.armed = armedForPicks
		p.Toast.Notice(fmt.Sprintf("%d of the %s selected went unread. Press %s again to go ahead", unread,
			items, p.Keys.For(act)))
	case act == keys.VetoNote:
		p.askVetoNote(params, "Veto "+items, "veto", "")
	case params.Approve && needsRationale:
		p.askRationale(params, "Approve "+items, "")
	default:
		return p.send(wire.Decide, params, nil)
	}
	return nil
}
