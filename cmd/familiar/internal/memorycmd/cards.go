package memorycmd

import (
	"fmt"
	"strings"

	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/digest"
	"familiar/model"
	"familiar/model/textdiff"
	"familiar/model/words"
)

// cardReport is one card of `memory digest --json`.
type cardReport struct {
	ID          string       `json:"id"`
	Op          model.CardOp `json:"op"`
	Text        string       `json:"text"`
	File        string       `json:"file"`
	Section     string       `json:"section"`
	Note        *cardPlace   `json:"note"`
	Sources     []cardPlace  `json:"sources"`
	Nearest     *cardPlace   `json:"nearest"`
	Reasons     []string     `json:"reasons"`
	Drafted     bool         `json:"drafted"`
	Drafter     string       `json:"drafter,omitempty"`
	Unsupported []string     `json:"unsupported,omitempty"`
	Diff        string       `json:"diff"`
	Refusal     string       `json:"refusal,omitempty"`
}

// cardPlace is a log entry or a note that a card points to.
type cardPlace struct {
	ID      string `json:"id,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
	Speaker string `json:"speaker,omitempty"`
}

func cardPlaceOf(e memory.Entry) cardPlace {
	return cardPlace{e.ID, e.File, e.Line, e.EndLine, e.Text, e.Speaker}
}

func (p cardPlace) String() string {
	said := excerpt(p.Text, "")
	if p.Speaker != "" {
		said = p.Speaker + ": " + said
	}
	return fmt.Sprintf("%s:%d  %s", p.File, p.Line, said)
}

func reportCard(c curator, card digest.Card) cardReport {
	report := cardReport{
		ID: card.ID, Op: card.Op, Text: card.Text, File: card.File, Section: card.Section,
		Reasons: output.OrEmpty(card.Reasons), Drafted: card.Drafted, Drafter: card.Drafter,
		Unsupported: card.Unsupported, Refusal: card.Refusal,
	}
	if n := card.Note; n != nil {
		report.Note = &cardPlace{ID: n.ID, File: n.File, Line: n.Line, EndLine: n.EndLine, Text: n.Text}
	}
	if card.Nearest != nil {
		report.Nearest = new(cardPlaceOf(*card.Nearest))
	}
	for _, source := range card.Sources {
		report.Sources = append(report.Sources, cardPlaceOf(source))
	}
	if c.out.WantsJSON { // only that has the diff, for which whole files are masked
		for _, change := range card.Changes {
			report.Diff += textdiff.Unified(change, c.out.Masker.Safe)
		}
	}
	return report
}

func printCards(c curator, d digest.Digest) error {
	reports := make([]cardReport, len(d.Cards))
	memory.ForEach(len(d.Cards), func(i int) { reports[i] = reportCard(c, d.Cards[i]) })
	if c.out.WantsJSON {
		return c.out.JSON(reports)
	}
	for _, report := range reports {
		printCard(c, report)
	}
	switch {
	case len(reports) > 0:
		c.out.Note("%s to decide with `familiar memory accept ID` or `dismiss ID`. "+
			"End with `familiar memory digest --finish`.", words.Count(len(reports), "card"))
	case len(d.Entries) > 0:
		c.out.Note("No card waits. `familiar memory digest --finish` marks the other %s as reviewed.",
			words.Count(len(d.Entries), "entry"))
	default:
		c.out.Note("Nothing is new since the last digest.")
	}
	return nil
}

func printCard(c curator, r cardReport) {
	place := strings.TrimSuffix(r.File+memory.HeadingSeparator+r.Section, memory.HeadingSeparator)
	c.out.Say("%s  %s  %s", r.ID, r.Op, place)
	if r.Note != nil {
		c.out.Say("  - %s", strings.ReplaceAll(r.Note.Text, "\n", "\n  - "))
	}
	if r.Text != "" {
		c.out.Say("  + %s", strings.ReplaceAll(r.Text, "\n", "\n  + "))
	}
	detail := func(label, text string) {
		if text != "" {
			c.out.SayIn(output.Faint, "  %s %s", label, c.out.Masker.SafeLine(text))
		}
	}
	detail("why:", strings.Join(r.Reasons, "; "))
	for _, source := range r.Sources {
		detail("from:", source.String())
	}
	if r.Nearest != nil {
		detail("near:", r.Nearest.String())
	}
	detail("drafted by:", r.Drafter)
	detail("not in its sources:", strings.Join(r.Unsupported, ", "))
	detail("cannot be written:", r.Refusal)
	c.out.Say("")
}
