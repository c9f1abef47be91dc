package model

import (
	"slices"
	"time"
)

// Told is when the person was told of each item that calls for them, by its id.
type Told map[string]time.Time

// News returns what the person knows once they are told of fresh: the items that are new, and the old
// ones at which an agent has stopped again. An item with a stopped agent comes first.
func (before Told) News(items []Item, now time.Time) (told Told, fresh []Item) {
	told = make(Told, len(before))
	for _, item := range items {
		if !item.NeedsAttention(now) {
			continue
		}
		at, known := before[item.ID]
		if !known || item.Stopped != nil && item.Stopped.Sub(at) > time.Minute {
			at = now
			fresh = append(fresh, item)
		}
		told[item.ID] = at
	}
	if at := slices.IndexFunc(fresh, Item.StopsAgent); at > 0 {
		fresh = slices.Concat(fresh[at:], fresh[:at])
	}
	return told, fresh
}

// Headline follows the familiar's name in a notice of the item.
func (i Item) Headline() string {
	headline := "is waiting for you"
	if i.StopsAgent() {
		headline = "is stopped"
	}
	if i.ProjectName() != "" {
		headline += " in " + i.ProjectName()
	}
	return headline
}
