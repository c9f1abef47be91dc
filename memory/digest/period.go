package digest

import (
	"slices"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// earlierDays is how many days before the period are read. They show what is routine,
// and may have gained a line since the last digest.
const earlierDays = 14

// period is the logs that a digest reads.
type period struct {
	workspace string
	masker    redact.Masker
	days      []logs.Day
	// chosenDays is Options.Days, or zero if that makes no difference.
	chosenDays int
	// waiting is the entries to deal from, the newest day first, and earlier is the rest.
	waiting, earlier []memory.Entry
	isWaiting        map[string]bool
	byID             map[string]memory.Entry
	problems         []model.Problem
}

func readPeriod(workspace string, record wire.DigestRecord, o Options) *period {
	p := &period{
		workspace: workspace, masker: o.Masker,
		isWaiting: map[string]bool{}, byID: map[string]memory.Entry{},
	}
	p.days, p.problems = logs.List(workspace)
	review := record.Review
	first := review.Since
	for _, finish := range record.State.Finished {
		if review.Mark(finish.ID) != model.MarkNew {
			first = max(first, finish.Day)
		}
	}
	if o.Days > 0 && len(p.days) > 0 {
		first = p.days[min(o.Days, len(p.days))-1].Label
		review = model.Review{Since: first, Marks: review.Marks}
		if p.daysSince(first) != p.daysSince(record.Review.Since) {
			p.chosenDays = o.Days
		}
	}
	for _, day := range p.days[:min(p.daysSince(first)+earlierDays, len(p.days))] {
		entries, problems := p.read(day)
		p.problems = append(p.problems, problems...)
		for _, e := range entries {
			if _, copied := p.byID[e.ID]; copied {
				continue
			}
			p.byID[e.ID] = e
			if e.Queued(review) {
				p.isWaiting[e.ID] = true
				p.waiting = append(p.waiting, p.masked(e))
			} else {
				p.earlier = append(p.earlier, e)
			}
		}
	}
	return p
}

func (p *period) daysSince(first string) int {
	if at := slices.IndexFunc(p.days, func(day logs.Day) bool { return day.Label < first }); at >= 0 {
		return at
	}
	return len(p.days)
}

func (p *period) read(day logs.Day) (entries []memory.Entry, problems []model.Problem) {
	read, problems := logs.ReadDay(p.workspace, day)
	for _, log := range read {
		entries = append(entries, log.Entries...)
	}
	return entries, problems
}

func (p *period) masked(e memory.Entry) memory.Entry {
	e.Text = p.masker.Mask(e.Masked())
	e.Heading = p.masker.Mask(e.Heading)
	return e
}

func (p *period) waits(id string) bool { return p.isWaiting[id] }

// entry finds a log entry by its whole id, also one from before the period, which a drafter may cite.
func (p *period) entry(id string) (memory.Entry, bool) {
	if e, found := p.byID[id]; found {
		return p.masked(e), true
	}
	if at := slices.IndexFunc(p.days, func(day logs.Day) bool { return day.MayHold(id) }); at >= 0 {
		entries, _ := p.read(p.days[at]) // a log that cannot be read has no match
		if at = slices.IndexFunc(entries, func(e memory.Entry) bool { return e.ID == id }); at >= 0 {
			return p.masked(entries[at]), true
		}
	}
	return memory.Entry{}, false
}
