package memorycmd

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/words"
)

// The most characters shown of an entry and of its heading.
const textCharacters, headingCharacters = 240, 80

// resultReport is an entry that a search found.
type resultReport struct {
	entryReport
	Score  float64           `json:"score"`
	Source memory.SourceKind `json:"source"`
	// Repeats counts the other entries that say the same.
	Repeats int `json:"repeats"`
	// Newer is a later entry that says otherwise of the same thing.
	Newer *model.Citation `json:"newer,omitempty"`
}

func printAnswer(c curator, query recall.Query, answer recall.Answer, review model.Review) error {
	reports := make([]resultReport, len(answer.Results))
	for i, result := range answer.Results {
		reports[i] = resultReport{
			entryReport: reportEntry(&result.Entry, review),
			Score:       math.Round(result.Score*1e4) / 1e4, Source: result.From, Repeats: result.Repeats,
		}
		reports[i].Text = result.Masked()
		if result.Newer != nil {
			reports[i].Newer = new(result.Newer.Citation())
		}
	}
	switch {
	case c.out.WantsJSON:
		if err := c.out.JSON(reports); err != nil {
			return err
		}
	case len(reports) == 0 && query.Exact:
		c.out.Note("Nothing matches. Without --exact, some of the words are enough, in any form.")
	case len(reports) == 0:
		c.out.Note("Nothing matches. Try other words, in the language of the notes. --exact also looks inside words.")
	case query.Exact:
		rows := make([][]string, len(reports))
		for i, r := range reports {
			rows[i] = []string{r.ID, r.stateName(), r.line(query.Text)}
		}
		c.out.Table([]string{"ID", "STATE", "ENTRY"}, rows)
	default:
		for i, r := range reports {
			if i > 0 {
				c.out.Say("")
			}
			r.print(c.out, query)
		}
	}
	if answer.More && query.Exact {
		c.out.Note("These are the first %d matches; --limit 0 shows all.", query.Limit)
	}
	return nil
}

// print shows where the entry is, and below that what it says.
func (r resultReport) print(out *output.Printer, query recall.Query) {
	paint := func(style output.Style, parts ...string) string {
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		return out.Paint(style, out.Masker.SafeLine(strings.Join(parts, " · ")))
	}
	excerpt := func(text string, characters int) string {
		return out.Masker.SafeLine(query.Excerpt(out.Masker.Mask(text), characters))
	}
	var repeats string
	if r.Repeats > 0 {
		repeats = "said " + words.Count(r.Repeats, "more time")
	}
	heading := excerpt(r.Heading, headingCharacters)
	fmt.Fprintf(out, "%s  %s\n", paint(output.Cyan, placeOf(r.Day, r.File, r.Line), heading),
		paint(output.Faint, r.ID, r.stateName(), repeats))

	text := excerpt(r.Text, textCharacters)
	if r.Speaker != "" {
		text = out.Masker.SafeLine(r.Speaker) + ": " + text
	}
	fmt.Fprint(out, "  ")
	at := 0
	for _, match := range query.Highlights(text) {
		fmt.Fprint(out, text[at:match.Start], out.Paint(output.Bold, text[match.Start:match.End]))
		at = match.End
	}
	fmt.Fprintln(out, text[at:])
	if newer := r.Newer; newer != nil {
		out.SayIn(output.Yellow, "  Newer, %s: %s", out.Masker.SafeLine(placeOf(newer.Day, newer.File, newer.Line)),
			excerpt(newer.Text, textCharacters/2))
	}
}

func placeOf(day, file string, line int) string {
	return strings.TrimSpace(fmt.Sprintf("%s %s:%d", day, file, line))
}
