package memorycmd

import (
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/upkeep"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// findingReport is one row of `memory check --json`.
type findingReport struct {
	Kind      upkeep.Kind  `json:"kind"`
	Note      placedText   `json:"note"`
	Sources   []placedText `json:"sources"`
	Reason    string       `json:"reason"`
	Score     float64      `json:"score"`
	Confident bool         `json:"confident"`
}

// placedText is a note or a line of a log, with its secrets masked.
type placedText struct {
	ID      string `json:"id"`
	Day     string `json:"day,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
}

func checkCommand(env *cli.Env) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "check",
		Short: "List what needs attention in memory, likeliest first",
		Long: `List the notes that hold a secret, are not loaded, are changed or contradicted by
a later line of the logs, or say the same as another. It changes nothing.`,
		Example: `  familiar memory check -n 10`,
		Args:    cobra.NoArgs,
		RunE:    withCurator(env, func(c curator, _ []string) error { return runCheck(c, limit) }),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 0, "show at most `N` findings; 0 shows all")
	return cmd
}

func runCheck(c curator, limit int) error {
	_, found, err := c.check()
	if err != nil {
		return err
	}
	if limit > 0 {
		found = found[:min(len(found), limit)]
	}
	reports := make([]findingReport, len(found))
	for i, f := range found {
		reports[i] = findingReport{
			Kind: f.Kind, Reason: f.Reason, Score: math.Round(f.Score*100) / 100, Confident: f.Confident,
			Note:    placedText{f.Note.ID, "", f.Note.File, f.Note.Line, f.Note.EndLine, f.Note.Masked()},
			Sources: make([]placedText, len(f.Sources)),
		}
		for j, e := range f.Sources {
			reports[i].Sources[j] = placedText{e.ID, e.Day, e.File, e.Line, e.EndLine, e.Masked()}
		}
	}
	switch {
	case c.out.WantsJSON:
		return c.out.JSON(reports)
	case len(reports) == 0:
		c.out.Note("Nothing in %s needs attention.", c.memoryFile)
		return nil
	}
	for _, report := range reports {
		report.print(c.out)
	}
	c.out.Note("`familiar memory promote LINE --replace NOTE` replaces a note, `retire NOTE` removes it,\n" +
		"and `confirm NOTE` says that it is still true. `familiar memory fit` makes room.")
	return nil
}

func (r findingReport) print(out *output.Printer) {
	const mostShown = 3
	out.SayIn(output.Bold, "%s: %s", r.Kind, r.Reason)
	shown := r.Sources[:min(len(r.Sources), mostShown)]
	if r.Kind != upkeep.KindUnloaded {
		shown = append([]placedText{r.Note}, shown...)
	}
	var rows [][]string
	for _, p := range shown {
		rows = append(rows, []string{"  " + p.ID, excerpt(out.Masker.Mask(p.Text), "")})
	}
	out.Table(nil, rows)
	out.Say("")
}

// memoryState returns the memory file with its budget and origins, and its bytes.
func (c curator) memoryState() (upkeep.Memory, []byte, error) {
	doc, err := c.document()
	if err != nil {
		return upkeep.Memory{}, nil, err
	}
	m := upkeep.Memory{Doc: c.layout.File(c.memoryFile).Parse(doc), Masker: c.out.Masker}
	m.Budget, _ = c.measure(doc)
	m.Origins, err = wire.Origins.Call(c.ctx, c.enforcer, wire.None{})
	c.warned("the dates of promoted notes are left out", err)
	return m, doc, nil
}

func (c curator) check() (upkeep.Memory, []upkeep.Finding, error) {
	m, _, err := c.memoryState()
	if err != nil {
		return m, nil, err
	}
	days, err := c.days("")
	if err != nil {
		return m, nil, err
	}
	var entries []memory.Entry
	for _, log := range c.index(upkeep.DaysToCheck(days)).Logs() {
		entries = append(entries, log.Entries...)
	}
	m.Marks = c.review().Marks
	defer output.Busy("Checking the notes")()
	return m, m.Check(entries), nil
}

func confirmCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "confirm ID...",
		Short: "Record that notes of MEMORY.md are still true",
		Long: `The lines that the logs have now will not flag these notes again, though new lines
may. Nor are they listed as duplicates any more. No file changes.`,
		Example:           `  familiar memory confirm m-41d0`,
		Args:              cli.SomeIDs(whereNotesAre),
		ValidArgsFunction: completeFrom(env, noteOffers),
		RunE:              withCurator(env, runConfirm),
	}
}

func runConfirm(c curator, ids []string) error {
	m, found, err := c.check()
	if err != nil {
		return err
	}
	named, err := m.Doc.Find(ids)
	if err != nil {
		return err
	}
	params := wire.MarkParams{Mark: model.MarkSkipped}
	for _, note := range named {
		for _, part := range append(slices.Clone(note.Rows), note) {
			finding := upkeep.Finding{Note: part}
			for _, f := range found {
				if f.Kind == upkeep.KindStale && f.Note.ID == part.ID {
					finding = f
				}
			}
			params.IDs = append(params.IDs, finding.Confirmation(time.Now())...)
		}
	}
	if _, err := wire.SetMarks.Call(c.ctx, c.enforcer, params); err != nil {
		return err
	}
	return c.env.PrintReceipt(wire.Receipt{Message: "Confirmed " + words.Count(len(named), "note")})
}
