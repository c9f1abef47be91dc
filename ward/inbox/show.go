package inbox

import (
	"slices"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// List returns all that waits, oldest first, with long texts cut short.
func (in *Inbox) List() []model.Item {
	items := []model.Item{}
	for _, item := range in.store.View().Waiting() {
		listed := in.shown(item)
		listed.Call = words.Shorten(listed.Call, store.MaxListedCall)
		listed.Why = words.Shorten(listed.Why, store.MaxListedCall)
		items = append(items, listed)
	}
	return items
}

// shown is an item as the person sees it, with the alerts that follow from its state.
func (in *Inbox) shown(item ledger.Item) model.Item {
	if item.Kind == model.KindAction && item.State == model.Waiting {
		item.Stopped = in.presence.since(item.ID)
		item.Gone = item.Stopped == nil
	}
	if item.Stale && item.State == model.Waiting {
		item.Alerts = append(slices.Clone(item.Alerts),
			words.Few(item.Files)+" changed after this was proposed, so it cannot apply.")
	}
	if len(item.Executable) > 0 {
		item.Alerts = append(slices.Clone(item.Alerts), "It makes "+words.Few(item.Executable)+" executable.")
	}
	return item.Item
}

// Show returns an item with its changes and evidence.
func (in *Inbox) Show(ref wire.Ref) (wire.Detail, error) {
	return in.ShowFiles(wire.Choice{ID: ref.ID})
}

// ShowFiles is Show with the changes of only the chosen files.
func (in *Inbox) ShowFiles(choice wire.Choice) (wire.Detail, error) {
	view := in.store.View()
	item, err := view.Find(choice.ID)
	if err != nil {
		return wire.Detail{}, err
	}
	detail := wire.Detail{
		Item: in.shown(item), Listing: []wire.ListedFile{}, Changes: []model.Change{},
		Evidence: append([]model.Evidence{}, item.Evidence...),
	}
	if item.Kind == model.KindLoss {
		return in.showLoss(view, detail, item, choice.Files)
	}
	versions, _, err := pick(view, item, choice.Files)
	if err != nil {
		return wire.Detail{}, err
	}
	if item.Oversized {
		detail.Listing = []wire.ListedFile{{Path: item.Files[0], Verb: "changed"}}
		return detail, nil
	}
	for _, v := range item.Versions {
		detail.Listing = append(detail.Listing, wire.ListedFile{Path: v.Path, Verb: verbOf(v.Offered, false)})
	}
	size := 0
	for _, v := range versions[:min(len(versions), model.MaxProposalFiles)] {
		// A proposal is always shown whole.
		if size > model.MaxProposalBytes && item.Kind == model.KindDrift {
			break
		}
		changes, err := view.ShownChanges([]model.Version{v})
		if err != nil {
			return wire.Detail{}, err
		}
		detail.Changes = append(detail.Changes, changes...)
		size += len(changes[0].Before) + len(changes[0].After)
	}
	return detail, nil
}
