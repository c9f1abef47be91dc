package digest

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/digest"
	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/promote"
	"familiar/tui/ui"
)

// pane shows the cards that wait, one at a time.
type pane struct {
	app    *core.App
	split  ui.Split[digest.Card]
	digest digest.Digest
	loaded bool
	err    error
	// previews holds what each card would do, by the card's id.
	previews map[string]promote.Preview
	// decided is this sitting's decisions that still stand, in order.
	decided []decision
	// returning is the id of a card whose decision was undone, until it is listed again.
	returning string
	// writes counts decisions. A list that was read during one, or before it, is out of date.
	writes   int
	writing  bool
	guard    core.CursorGuard
	drafting drafting
	// top is the row on which the boxes started in the last frame.
	top int

	fetching core.Slot
}

// New returns the Digest pane.
func New(a *core.App) *pane {
	p := &pane{app: a}
	p.split.List.ID = func(card digest.Card) string { return card.ID }
	p.drafting = drafting{app: a, drafted: p.drafted}
	return p
}

func (p *pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case core.MemoryRead, core.ViewToggled:
		return p.fetch()
	case core.FilesChanged:
		if msg.All || slices.ContainsFunc(msg.Paths, isLog) {
			return p.fetch()
		}
	case core.Entered:
		p.guard.Moved(p.underCursor())
	}
	return nil
}

func isLog(path string) bool {
	_, is := logs.DayOf(path)
	return is
}

func (p *pane) underCursor() string {
	card, _ := p.split.List.Selected()
	return card.ID
}

// dealt is a digest with its cards ready to draw.
type dealt struct {
	digest.Digest
	previews map[string]promote.Preview
}

// fetch reads the digest in the background. It previews every card, so that the next one shows at once.
func (p *pane) fetch() tea.Cmd {
	a := p.app
	main := a.Memory.File
	if !a.Connected() || main == nil || !a.Secrets.Known {
		p.returning = ""
		return nil
	}
	writes := p.writes
	client := a.Client
	layout := a.Memory.Layout
	masker := a.Masker
	return core.LoadLatest(a, &p.fetching, func(ctx context.Context) (d dealt, err error) {
		d.Digest, err = digest.Load(ctx, client, layout, digest.Options{Masker: masker})
		d.previews = map[string]promote.Preview{}
		for _, card := range d.Cards {
			allowance := main.Allowance
			if card.File != main.Path {
				allowance = layout.Allowance(card.File)
			}
			for _, change := range card.Changes {
				if change.Path == card.File {
					d.previews[card.ID] = promote.NewPreview(masker, change.Before, change.After, allowance)
				}
			}
		}
		return d, err
	}, func(d dealt, err error) tea.Cmd {
		if writes == p.writes && !p.writing {
			p.arrived(d, err)
		}
		return nil
	})
}

func (p *pane) arrived(d dealt, err error) {
	returning := p.returning
	p.returning = ""
	p.err = err
	if len(d.Cards) > 0 && d.Decided == 0 {
		p.decided = nil // these are new cards
	}
	first := !p.loaded
	redealt := d.Drafted() != p.digest.Drafted()
	p.loaded = true
	p.digest = d.Digest
	p.previews = d.previews
	p.show(d.Cards)
	list := &p.split.List
	if redealt {
		list.MoveTo(0)
	}
	p.decided = slices.DeleteFunc(p.decided, func(d decision) bool { return list.Index(d.id) >= 0 })
	if list.SelectID(returning) || first {
		p.guard = core.CursorGuard{Under: p.underCursor()}
	}
	p.guard.Refreshed(p.app, p.underCursor(), p.app.Front == keys.InDigest)
}

func (p *pane) show(cards []digest.Card) {
	p.split.List.Set(cards)
	p.split.Reading = p.split.Reading && len(cards) > 0
	p.app.Cards = cards
}

// drafted follows the storing of a drafter's cards.
func (p *pane) drafted() tea.Cmd {
	p.writes++
	return p.fetch()
}

// Loading holds a key back until the card that an undo returns is on screen.
func (p *pane) Loading() bool { return p.returning != "" }

func (p *pane) Act(act keys.Action) tea.Cmd {
	card, _ := p.split.List.Selected()
	switch act {
	case keys.Accept, keys.Dismiss, keys.Finish:
		if p.guard.Allows(p.app, act) {
			return p.decide(act, card)
		}
	case keys.RewordCard, keys.Sentences:
		return p.reword(card, act == keys.Sentences)
	case keys.Draft, keys.Drafter:
		if p.drafting.run == nil {
			return p.drafting.start(p.digest, act == keys.Drafter)
		}
		p.drafting.cancel()
	case keys.ToLog:
		return core.GoTo(keys.InLogs, core.ShowSource{Source: memory.Citations(card.Sources)[0]})
	case keys.Copy:
		return p.app.CopyText("the card's words", gist(card))
	default:
		p.split.Act(act)
		p.guard.Moved(p.underCursor())
	}
	return nil
}

func (p *pane) Disabled(act keys.Action) string {
	card, selected := p.split.List.Selected()
	changes := act == keys.Accept || act == keys.RewordCard || act == keys.Sentences
	onCard := changes || slices.Contains([]keys.Action{keys.Dismiss, keys.ToLog, keys.Copy, keys.Open}, act)
	switch {
	case onCard && !selected:
		return "No card is waiting"
	case changes && p.app.Memory.ReadOnly != nil:
		return p.app.Memory.WhyReadOnly()
	case act == keys.Sentences && card.Op == model.CardRetire:
		return "This card retires a note, so it has no words to pick"
	case act == keys.Accept && card.Refusal != "":
		return "This cannot be written as it is: " + card.Refusal
	case act == keys.Filter:
		return "The digest has no filter; " + p.app.Keys.For(keys.Search) + " searches everything"
	case act == keys.Draft && p.drafting.run != nil:
	case act == keys.Drafter && p.drafting.run != nil, (act == keys.Draft || act == keys.Drafter) && p.drafting.preparing:
		return "A draft is under way"
	case (act == keys.Finish || act == keys.Draft || act == keys.Drafter) && len(p.digest.Entries) == 0:
		return "Nothing is new since the last digest"
	}
	return ""
}

// Label keeps the footer to the keys that a week needs.
func (p *pane) Label(act keys.Action, usual string) string {
	switch {
	case act == keys.Draft && p.drafting.run != nil:
		return "cancel"
	case act == keys.Back && p.split.Reading:
		return "back"
	case act == keys.Search, act == keys.Open && p.split.Reading:
		return ""
	}
	return usual
}

func (p *pane) Point(at ui.Pointer) tea.Cmd {
	if at.Y -= p.top; at.Y >= 0 {
		p.split.Point(at)
		p.guard.Moved(p.underCursor())
	}
	return nil
}

func (p *pane) Badge() (string, bool) {
	if len(p.app.Cards) == 0 {
		return "", false
	}
	return words.Count(len(p.app.Cards), "card"), true
}
