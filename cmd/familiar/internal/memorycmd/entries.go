package memorycmd

import (
	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/redact"
)

// entryReport is a log entry with what the person decided about it.
type entryReport struct {
	*memory.Entry
	// Text stands in for the entry's own in JSON, masked.
	Text  string     `json:"text"`
	State model.Mark `json:"state"`
	// Queued means that the review queue holds it: it is new, and not from before first sight.
	Queued  bool     `json:"queued"`
	Score   float64  `json:"score,omitempty"`
	Reasons []string `json:"reasons,omitempty"`
}

func reportEntry(entry *memory.Entry, review model.Review) entryReport {
	if entry.InMemory() {
		return entryReport{Entry: entry, State: model.MarkPromoted}
	}
	return entryReport{Entry: entry, State: review.Mark(entry.ID), Queued: entry.Queued(review)}
}

func (r entryReport) stateName() string {
	switch {
	case r.InMemory():
		return string(r.From)
	case r.Queued:
		return "queued"
	}
	return string(r.State)
}

// line is the entry for one row, after who said it or its heading.
func (r entryReport) line(search string) string {
	switch text := excerpt(r.Masked(), search); {
	case r.Kind == memory.KindTurn:
		return r.Speaker + ": " + text
	case r.Heading != "":
		return r.Heading + ": " + text
	default:
		return text
	}
}

func printEntries(c curator, reports []entryReport, none string) error {
	switch {
	case c.out.WantsJSON:
		for i, report := range reports {
			reports[i].Text = report.Masked()
		}
		return c.out.JSON(reports)
	case len(reports) == 0:
		c.out.Note("%s", none)
		return nil
	}
	rows := make([][]string, len(reports))
	for i, report := range reports {
		rows[i] = []string{report.ID, report.stateName(), report.line("")}
	}
	c.out.Table([]string{"ID", "STATE", "ENTRY"}, rows)
	return nil
}

// excerpt returns text for one row, from a little before its first match. It
// masks before it cuts, since half a secret is no longer recognised.
func excerpt(text, search string) string {
	return recall.Query{Text: search, Exact: true}.Excerpt(redact.Mask(text), textCharacters)
}
