package memorycmd

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/ward/wire"
)

// noteReport is an entry of MEMORY.md with where it came from.
type noteReport struct {
	notes.Note
	// Loaded is false if any of it falls outside the budget.
	Loaded   bool             `json:"loaded"`
	Secret   bool             `json:"secret"`
	Promoted *time.Time       `json:"promoted,omitempty"`
	Event    string           `json:"event,omitempty"`
	Sources  []model.Citation `json:"sources"`
}

func (r noteReport) remarks() string {
	var remarks []string
	switch {
	case r.Machine:
		remarks = append(remarks, "machine")
	case len(r.Sources) > 0:
		remarks = append(remarks, "from "+r.Sources[0].Day)
	}
	if r.Promoted != nil {
		remarks = append(remarks, "kept "+output.Ago(*r.Promoted))
	}
	if !r.Loaded {
		remarks = append(remarks, "not loaded")
	}
	if r.Secret {
		remarks = append(remarks, "holds a secret")
	}
	if len(remarks) == 0 {
		return ""
	}
	return "[" + strings.Join(remarks, ", ") + "] "
}

func maskNotes(notes []notes.Note) {
	for i, note := range notes {
		notes[i].Text = note.Masked()
	}
}

func showCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "show [ID...]",
		Short: "List MEMORY.md's entries, or show some whole with their sources",
		Example: `  familiar memory show
  familiar memory show m-41d0`,
		ValidArgsFunction: completeFrom(env, noteOffers),
		RunE:              withCurator(env, runShow),
	}
}

func runShow(c curator, ids []string) error {
	doc, err := c.document()
	if err != nil {
		return err
	}
	parsed := notes.Parse(doc)
	kept := parsed.Notes
	if len(ids) > 0 {
		if kept, err = parsed.Find(ids); err != nil {
			return err
		}
	}
	origins, err := wire.Origins.Call(c.ctx, c.enforcer, wire.None{})
	var budget notes.Budget
	if !c.warned("sources and the budget are left out", err) {
		budget, _ = c.measure(doc)
	}
	reports := make([]noteReport, len(kept))
	for i, note := range kept {
		origin, promoted := origins[note.ID]
		reports[i] = noteReport{Note: note, Loaded: !budget.Outside(note.Line, note.EndLine),
			Event: origin.Event, Sources: output.OrEmpty(origin.Sources)}
		reports[i].Text = c.out.Masker.Mask(note.Masked())
		reports[i].Secret = reports[i].Text != note.Text
		if promoted {
			reports[i].Promoted = &origin.At
		}
	}
	switch {
	case c.out.WantsJSON:
		return c.out.JSON(reports)
	case len(reports) == 0:
		c.out.Note("%s holds nothing yet. `familiar memory suggest` shows what could go in.", c.memoryFile)
	case len(ids) > 0:
		printWhole(c, reports)
	default:
		printBySection(c, reports)
	}
	return nil
}

func printBySection(c curator, reports []noteReport) {
	var rows [][]string
	for i, report := range reports {
		rows = append(rows, []string{"  " + report.ID, report.remarks() + excerpt(report.Text, "")})
		if i+1 == len(reports) || reports[i+1].Section != report.Section {
			c.out.SayIn(output.Bold, "%s", cmp.Or(report.Section, c.memoryFile))
			c.out.Table(nil, rows)
			rows = nil
		}
	}
}

func printWhole(c curator, reports []noteReport) {
	for _, report := range reports {
		c.out.SayIn(output.Bold, "%s  %s:%d  %s", report.ID, c.memoryFile, report.Line, report.remarks())
		fields := [][]string{{"section", report.Section}, {"text", report.Text}, {"event", report.Event}}
		fields = append(fields, output.SourceFields(report.Sources)...)
		if report.Cites != nil {
			fields = append(fields, []string{"cites", fmt.Sprintf("%s:%d", report.Cites.File, report.Cites.Line)})
		}
		c.out.Fields(fields)
	}
}
