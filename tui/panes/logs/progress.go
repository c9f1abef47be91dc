package logs

import (
	"context"
	"maps"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/tui/core"
	"familiar/ward/wire"
)

// progress is how far the review has come. Its maps never change, so commands may read them.
type progress struct {
	app *core.App
	// review is nil until the enforcer has answered.
	review *model.Review
	// earlier holds the marks that were made before this run and still stand.
	earlier model.Review
	reviewCounts
	counted bool

	fetching, counting core.Slot
}

type reviewCounts struct {
	days    map[string]int
	waiting int
	// promoted and skipped count this run's decisions.
	promoted, skipped int
}

func (g *progress) markOf(e *memory.Entry) model.Mark {
	if g.review == nil {
		return model.MarkNew
	}
	return g.review.Mark(e.ID)
}

func (g *progress) isQueued(e *memory.Entry) bool {
	return g.review != nil && !e.InMemory() && e.Queued(*g.review)
}

func (g *progress) isNew(e *memory.Entry) bool { return g.markOf(e) == model.MarkNew }

func (g *progress) isSkipped(e *memory.Entry) bool { return g.markOf(e) == model.MarkSkipped }

// isPromotable is also true of an entry whose promotion has since been retired or lost.
func (g *progress) isPromotable(e *memory.Entry) bool { return !g.app.Memory.Kept[e.ID] }

// fetch asks for the marks. Reopened means that an entry decided before this run is new again.
func (g *progress) fetch(then func(reopened bool) tea.Cmd) tea.Cmd {
	type marks struct{ now, earlier model.Review }
	ask := core.Request(g.app, wire.Review, wire.None{})
	earlier := g.earlier
	first := g.review == nil
	return core.LoadLatest(g.app, &g.fetching, func(ctx context.Context) (marks, error) {
		now, err := ask(ctx)
		if first {
			return marks{now, now}, err
		}
		standing := maps.Clone(earlier.Marks)
		maps.DeleteFunc(standing, func(id string, mark model.Mark) bool { return now.Mark(id) != mark })
		return marks{now, model.Review{Since: now.Since, UnusualSince: now.UnusualSince, Marks: standing}}, err
	}, func(m marks, err error) tea.Cmd {
		if err != nil {
			return nil // the link reports it, and asks again when it is back
		}
		reopened := len(m.earlier.Marks) != len(g.earlier.Marks) || m.earlier.Since != g.earlier.Since
		g.review = &m.now
		g.earlier = m.earlier
		return then(reopened)
	})
}

// count counts in the background, so that no frame walks the entries.
// Resumed means that nothing waited before, and now something does.
func (g *progress) count(index *recall.Index, then func(resumed bool) tea.Cmd) tea.Cmd {
	review := *g.review
	earlier := g.earlier
	return core.LoadLatest(g.app, &g.counting, func(context.Context) (reviewCounts, error) {
		counts := reviewCounts{days: index.Queued(review)}
		for _, queued := range counts.days {
			counts.waiting += queued
		}
		for id, mark := range review.Marks {
			switch {
			case mark == earlier.Mark(id), !isEntryID(id):
			case mark == model.MarkPromoted:
				counts.promoted++
			case mark == model.MarkSkipped:
				counts.skipped++
			}
		}
		return counts, nil
	}, func(counts reviewCounts, _ error) tea.Cmd {
		resumed := g.counted && g.waiting == 0 && counts.waiting > 0
		g.reviewCounts = counts
		g.counted = true
		g.app.Unreviewed = counts.waiting
		return then(resumed)
	})
}

// isEntryID tells a log entry's id, which starts with its day, from that of a note or a card. Those are marked too.
func isEntryID(id string) bool { return strings.IndexFunc(id, unicode.IsDigit) == 0 }

// markAndState is an entry's mark for the margin, and the same in words.
func (g *progress) markAndState(e *memory.Entry) (mark, state string) {
	a := g.app
	switch {
	case e.From == memory.FromTopic:
		return a.Second.Render("✦"), "curated, in a topic file"
	case e.InMemory():
		return a.Second.Render("✦"), "curated"
	case g.markOf(e) == model.MarkPromoted:
		return a.Good.Render("✓"), "promoted"
	case g.markOf(e) == model.MarkSkipped:
		return a.Faint.Render("–"), "skipped"
	case g.isQueued(e):
		return a.Accent.Render("•"), "new"
	}
	return a.Faint.Render("·"), ""
}
