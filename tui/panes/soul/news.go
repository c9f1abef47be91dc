package soul

import (
	"cmp"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// mostDetails is how many rows a line can have below it.
const mostDetails = 4

// line is one piece of news, and the way to its place.
type line struct {
	// key leads to the place, and show is what the pane there is then told, if anything.
	key  keys.Action
	show tea.Msg
	// text and aside are the left and the right of its row. Like the details, they are styled.
	text, aside string
	details     []detail
	// urgent keeps the first detail on the smallest screen, and calm means that it asks nothing of the person.
	urgent, calm bool
}

type detail struct{ text, aside string }

// news says what has happened, in the order in which it needs the person.
type news struct {
	*core.App
	recent recent
	// shortfalls are what the harnesses in use would cut from the context.
	shortfalls []wire.Shortfall
}

func (n *news) lines() []line {
	if !n.Connected() {
		return nil
	}
	var stopped, asks, holds []*model.Item
	for i := range n.Snapshot.Items {
		switch item := &n.Snapshot.Items[i]; {
		case item.StopsAgent():
			stopped = append(stopped, item)
		case item.Kind == model.KindHold:
			holds = append(holds, item)
		default:
			asks = append(asks, item)
		}
	}
	all := []line{
		n.stopped(stopped), n.held(holds), n.decisions(asks), n.faults(), n.digest(), n.changes(),
		n.outdated(), n.unloaded(), n.cut(), n.sessions(),
	}
	return slices.DeleteFunc(all, func(l line) bool { return l.text == "" })
}

func first[T any](list []T) []T { return list[:min(len(list), mostDetails)] }

// quote is the start of an untrusted text.
func (n *news) quote(text string) string { return n.Muted.Render(n.SafeLine(text)) }

func (n *news) note(section, text string) detail {
	return detail{text: n.Muted.Render(n.PlainLine(n.EntryText(section, text)))}
}

func (n *news) agentOf(item *model.Item) string {
	return cmp.Or(records.HarnessTitle(n.App, item.Harness), "An agent")
}

func (n *news) stopped(items []*model.Item) line {
	if len(items) == 0 {
		return line{}
	}
	slices.SortStableFunc(items, func(a, b *model.Item) int { return a.Stopped.Compare(*b.Stopped) })
	longest := items[0]
	text := n.agentOf(longest) + " is waiting for you"
	if len(items) > 1 {
		text = words.Thousands(len(items)) + " agents are waiting for you"
	}
	l := line{
		key: keys.InProposals.Action(), show: core.ShowItem(longest.ID), urgent: true,
		text: n.Warn.Render("» " + text), aside: n.Warn.Render(n.For(*longest.Stopped)),
	}
	for _, item := range first(items) {
		l.details = append(l.details, detail{n.Text.Render(n.SafeLine(item.Title)), n.project(item.Project)})
	}
	return l
}

func (n *news) project(folder string) string {
	if folder == "" {
		return ""
	}
	return n.Muted.Render("in " + ui.Clip(n.SafeLine(filepath.Base(folder)), 16))
}

func (n *news) held(holds []*model.Item) line {
	if len(holds) == 0 {
		return line{}
	}
	return line{
		key: keys.InHolds.Action(), show: core.ShowItem(holds[0].ID), aside: n.Muted.Render(n.For(holds[0].Created)),
		text: n.Second.Render("‖ ") + n.Strong.Render(words.Count(len(holds), "session")+" on hold"),
	}
}

func (n *news) decisions(items []*model.Item) line {
	if len(items) == 0 {
		return line{}
	}
	l := line{
		key: keys.InProposals.Action(), aside: n.Muted.Render(n.For(items[0].Created)),
		text: n.Accent.Render("● ") + n.Strong.Render(words.Thousands(len(items))+" to decide"),
	}
	for _, item := range first(items) {
		aside := ""
		if item.Deadline != nil {
			aside = n.Muted.Render("applies " + n.Until(*item.Deadline))
		} else if item.Kind != model.KindProposal {
			aside = records.Nature(n.App, *item)
		}
		l.details = append(l.details, detail{n.quote(item.Title), aside})
	}
	return l
}

func (n *news) faults() line {
	problems := n.Snapshot.Problems
	if len(problems) == 0 {
		return line{}
	}
	l := line{key: keys.ShowHealth, urgent: true, text: n.Bad.Render("✗ " + words.Count(len(problems), "fault"))}
	for _, problem := range first(problems) {
		problem.File = filepath.Base(problem.File)
		l.details = append(l.details, detail{text: n.quote(problem.Error())})
	}
	return l
}

func (n *news) digest() line {
	mark := n.Info.Render("✎ ")
	if len(n.Cards) == 0 && n.Unreviewed > 0 {
		text := mark + n.Text.Render(words.Thousands(n.Unreviewed)+" new in the logs")
		return line{key: keys.InLogs.Action(), text: text, calm: true}
	}
	if len(n.Cards) == 0 {
		return line{}
	}
	l := line{key: keys.InDigest.Action(), text: mark + n.Strong.Render(words.Count(len(n.Cards), "card")+" to digest")}
	for _, card := range first(n.Cards) {
		text := card.Text
		if text == "" && card.Note != nil {
			text = "Retire: " + card.Note.Text
		}
		l.details = append(l.details, n.note(card.Section, text))
	}
	return l
}

func (n *news) changes() line {
	events := n.recent.changes
	if len(events) == 0 {
		return line{}
	}
	count := words.Count(len(events), "change")
	if n.recent.partial {
		count = "At least " + count
	}
	l := line{
		key: keys.InHistory.Action(), show: core.ShowItem(events[0].ID), calm: true,
		text: n.Second.Render("◆ ") + n.Text.Render(count+" to its files"), aside: n.Muted.Render(n.Ago(events[0].At)),
	}
	for _, event := range first(events) {
		files := n.SafeLine(words.Few(changedFiles(event)))
		about := n.PlainLine(cmp.Or(event.Label, event.Summary))
		l.details = append(l.details, detail{text: n.Muted.Render(ui.Dotted(files, about))})
	}
	return l
}

func (n *news) outdated() line {
	if len(n.Outdated) == 0 {
		return line{}
	}
	text := words.Count(len(n.Outdated), "note") + " may be out of date"
	l := line{key: keys.CheckMemory, text: n.Warn.Render("! ") + n.Text.Render(text)}
	for _, note := range first(n.Outdated) {
		l.details = append(l.details, n.note(note.Section, note.Text))
	}
	return l
}

func (n *news) unloaded() line {
	file := n.Memory.File
	if file == nil || file.Budget.FirstLost == 0 {
		return line{}
	}
	lost := words.CountOf(file.Budget.LastLost-file.Budget.FirstLost+1, "line of memory is", "lines of memory are")
	return line{
		key: keys.CheckMemory, text: n.Warn.Render("! ") + n.Text.Render(lost+" not loaded"),
		details: []detail{{text: n.quote(file.Path + " is over its budget")}},
	}
}

func (n *news) cut() line {
	if !slices.ContainsFunc(n.shortfalls, n.isUntold) {
		return line{}
	}
	l := line{key: keys.ShowContext, text: n.Warn.Render("! ") + n.Text.Render("Context is cut")}
	for _, shortfall := range first(n.shortfalls) {
		l.details = append(l.details, detail{text: n.quote(shortfall.String())})
	}
	return l
}

// isUntold is false if the cut begins in a memory that is over its budget, which has a line of its own.
func (n *news) isUntold(shortfall wire.Shortfall) bool {
	file := n.Memory.File
	isMemory := func(cut wire.Cut) bool { return cut.Part == file.Path }
	return file == nil || file.Budget.FirstLost == 0 || slices.IndexFunc(shortfall.Cuts, isMemory) != 0
}

func (n *news) sessions() line {
	sessions := n.recent.sessions
	if len(sessions) == 0 {
		return line{}
	}
	l := line{
		key: keys.InActivity.Action(), show: core.ShowDay{At: sessions[0].Last}, calm: true,
		text:  n.Good.Render("○ ") + n.Text.Render(words.Count(len(sessions), "session")+" of work"),
		aside: n.Muted.Render(n.Ago(sessions[0].Last)),
	}
	for _, s := range first(sessions) {
		who := ui.Joined(" ", n.Muted.Render(records.HarnessTitle(n.App, s.Harness)), n.project(s.Project))
		l.details = append(l.details, detail{who, n.Muted.Render(words.Count(s.Calls, "call"))})
	}
	return l
}
